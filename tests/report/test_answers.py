"""compare, evaluate and choose give one answer first, and say each thing once."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wekabridge as wb
from wekabridge import report
from wekabridge.report import Answer, Folded, Table
from wekabridge.statistics import corrected_verdict

REMEDIES = ["Baseline", "CostSensitive", "Vote"]


def tables_in(blocks):
    for block in blocks:
        if isinstance(block, Folded):
            yield from tables_in(block.blocks)
        elif isinstance(block, Table):
            yield block


def opening(result, medium="text"):
    answer, table, *rest = result.__document__(medium).blocks
    assert not any(isinstance(block, Answer) for block in rest)
    return answer.text, table


def marked(table):
    return [table.rows[at][0] for at in table.winners]


def next_command(run):
    assert run.code == 0, run.err
    (line,) = re.findall(r"^  wekabridge (.*)", run.out, re.MULTILINE)
    return shlex.split(line)


def rare_table(size=400):
    """One row in ten is ill, which the age shows in part."""
    random = np.random.default_rng(0)
    ill = np.arange(size) % 10 == 3
    columns = {"age": random.normal(50 + 12 * ill, 10), "noise": random.normal(size=size)}
    return pd.DataFrame({"id": np.arange(size), **columns, "ill": np.where(ill, "yes", "no")})


@pytest.fixture(scope="module")
def by_cost():
    return wb.compare("credit-g", remedies=REMEDIES, costs={"bad": 5})


@pytest.fixture(scope="module")
def chosen():
    days = np.random.default_rng(1).integers(0, 60, 300)
    table = rare_table(300).assign(seen=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))
    return wb.choose(wb.Dataset.from_frame(table, target="ill"), split=60, metric="roc_auc")


@pytest.mark.parametrize("medium", ["text", "page", "notebook"])
def test_with_costs_there_is_one_winner_beside_the_trivial_policy_and_one_rival(by_cost, medium):
    costs = by_cost.cost_table
    assert costs.total_cost.idxmin() == "CostSensitive"  # but a threshold makes Vote cheaper still
    text, table = opening(by_cost, medium)
    assert re.findall("|".join(REMEDIES), text) == ["Vote", "CostSensitive"]
    assert re.findall(r"(?<!\.)\b\d{3}\b", text) == ["572", "700", "658"]
    assert marked(table) == ["Vote"]
    assert [row[0] for row in table.rows] == [*REMEDIES, "Always bad"]


def test_a_cost_has_one_scale_and_a_verdict_one_sign(by_cost):
    tables = list(tables_in(by_cost.__document__("page").blocks))
    assert all(table.title for table in tables)
    costs = [t for t in tables if "Total cost" in t.header]
    assert [t.rows[0][t.header.index("Total cost")].split()[0] for t in costs] == ["1027"] * 2
    assert not {"win", "tie", "loss"} & {cell for t in tables for row in t.rows for cell in row}
    (tests,) = (table for table in tables if "p" in table.header)
    assert tests.rows[1][-1] == "< 0.001"


@pytest.mark.parametrize("metric", ["roc_auc", "accuracy", "recall"])
def test_a_lead_is_called_significant_only_if_the_t_test_shows_it(metric):
    result = wb.compare("credit-g", ["NaiveBayes", "Logistic", "OneR"], metric=metric, folds=5)
    best, rival = result.table[metric].nlargest(2).index
    verdict = result.significance(baseline=rival).verdict["credit-g", best]
    words = "significantly better" if verdict == "win" else "not significantly better"
    assert re.search(rf"(and|but) {words} than the [\d.]+ of {rival}\.", opening(result)[0])


def test_the_quick_verdict_is_that_of_students_distribution():
    random = np.random.default_rng(0)
    for size in [2, 3, 5, 10, 100]:
        noise = stats.zscore(random.normal(size=size), ddof=1)
        critical = stats.t.ppf(0.975, size - 1) * np.sqrt(1 / size + 1 / 9)
        leads = [noise + share * critical for share in (-3, -1.001, -0.999, 0, 0.999, 1.001, 3)]
        verdicts = [corrected_verdict(each, 1 / 9) for each in leads]
        assert verdicts == ["loss"] * 2 + ["tie"] * 3 + ["win"] * 2


def test_compare_prints_its_table_and_at_most_ten_other_lines(cli, monkeypatch):
    rare_table().to_csv("patients.csv", index=False)
    monkeypatch.setattr("wekabridge.cli._options.print_text", lambda r: print(report.plain_text(r)))
    run = cli("compare", "patients.csv", "--folds=3")
    answer, table, *rest = run.out.split("\n\n")
    assert "Baseline" in table
    assert len("\n".join([answer, *rest]).splitlines()) + run.err.count("warning") <= 10
    assert run.out.count("'id'") == run.out.count("Weka") == 1


def test_a_note_is_given_once_and_printed_only_if_it_bears_on_the_answer():
    models = {"plain": "Logistic", "deep": wb.Remedy("AdaBoostM1"), "more": wb.Remedy("RUSBoost")}
    result = wb.compare(rare_table(), models | {"flat": "ZeroR"}, folds=3)
    sentences = [s for note in result.notes for s in note.rpartition(": ")[2].split(". ")]
    assert len(sentences) == len(set(sentences))
    for words in ("mean score", "learns nothing"):
        assert sum(words in note for note in result.notes) == 1
        assert words not in " ".join(str(result).split())


def test_evaluate_says_that_a_model_costs_more_than_refusing_everyone(cli):
    run = cli("evaluate", "credit-g", "--costs", "bad=5")
    assert re.search("1027 is significantly worse than the 700", run.out.splitlines()[0])
    assert re.search("^> Always bad", run.out, re.MULTILINE)
    assert next_command(run) == ["choose", "credit-g", "--costs", "bad=5"]


def test_the_cost_that_evaluate_promises_at_a_threshold_is_that_of_the_advised_model(cli):
    words = ["credit-g", "--scheme", "NaiveBayes", "--costs", "bad=5"]
    run = cli("evaluate", *words)
    command = next_command(run)
    assert command == ["train", *words, "--threshold", "costs", "--out", "model.wbm"]
    cost = cli("evaluate", *command[1:-2], "--json").json["total_cost"]
    assert f"costs {cost:.0f}," in run.out.splitlines()[0]
    assert re.search(rf"^> .*0\.167.* {cost:.0f}\b", run.out, re.MULTILINE)


@pytest.mark.parametrize(
    ("typed", "following"),
    [
        ("evaluate a.csv --scheme Logistic", ["evaluate", "train"]),
        ("evaluate a.csv --scheme IBk --folds training", ["evaluate"]),
        ("evaluate a.csv --scheme ZeroR --target age --folds 2", ["compare"]),
        ("compare a.csv --scheme IBk --scheme J48 --folds training", ["compare"]),
        ("compare a.csv iris --scheme OneR --scheme NaiveBayes --folds 2", ["train"]),
        ("choose a.csv --base NaiveBayes --folds 3", ["choose", "explain"]),
        ("choose a.csv --base DecisionStump --type age=ignore --folds 3", ["profile"]),
    ],
)
def test_each_next_command_works_when_it_is_pasted(cli, typed, following):
    rare_table().to_csv("a.csv", index=False)
    run = cli(*typed.split())
    for name in following:
        command = next_command(run)
        assert command[0] == name
        assert "training" not in command
        run = cli(*command)
    assert run.code == 0, run.err


def test_a_store_and_a_study_lead_on_too(cli):
    words = ["iris", "--scheme=OneR", "--scheme=NaiveBayes", "--folds=2", "--store=s.sqlite"]
    first = next_command(cli("compare", *words, "--save-study=s.toml"))
    assert next_command(cli("study", "s.toml")) == first
    assert cli(*next_command(cli("compare", "--store=s.sqlite"))).code == 0
    assert Path("table.tex").exists()


def test_no_scheme_is_advised_that_loses_to_the_trivial_policy():
    text, table = opening(wb.compare("credit-g", ["J48", "OneR"], costs={"bad": 20}, folds=3))
    assert text.startswith("Use none")
    assert marked(table) == ["Always bad"]


def test_choose_gives_the_prc_area_and_weights_that_add_up(chosen):
    _, table = opening(chosen)
    columns = dict(zip(table.header, zip(*table.rows, strict=True), strict=True))
    assert marked(table) == ["Stack"]
    assert columns["PRC area"][table.winners[0]] == f"{chosen.prc_auc:.3f}"
    assert sum(round(100 * float(cell)) for cell in columns["Weight"] if cell) == 100
    assert chosen.table.weight.sum() == pytest.approx(1)


def test_a_date_is_not_said_to_be_a_number(chosen):
    (note,) = (note for note in chosen.notes if "seen" in note and "The column" in note)
    assert "millisecond" not in note


@pytest.mark.parametrize("kind", ["comparison", "evaluation", "regression", "choice"])
def test_a_page_can_be_handed_on(kind, by_cost, chosen, tmp_path, opened):
    result, names = {
        "comparison": lambda: (by_cost, ["credit-g"]),
        "evaluation": lambda: (by_cost["credit-g", "Baseline"], ["credit", "J48", "bad"]),
        "regression": lambda: (wb.evaluate("M5P", wb.load("iris", target=0)), ["iris", "M5P"]),
        "choice": lambda: (chosen, ["ill = yes"]),
    }[kind]()
    document = result.__document__("page")
    assert document.title.endswith("?")
    assert all(name in document.title for name in names)
    assert all(table.title for table in tables_in(document.blocks))
    assert len(marked(opening(result, "page")[1])) == 1

    result.save_report(tmp_path / "page.html")
    page = opened(tmp_path / "page.html")
    assert page.get_by_text("Brier").count() <= 1
    faults = r"`|class column is class|first repeat|\.\d{6}|weka\.classifiers|Native Python"
    assert not re.findall(faults, page.inner_text("body"))


def test_repeats_count_a_row_without_a_class_once(cli):
    table = rare_table(100)
    table.assign(ill=table.ill.mask(table.id < 7)).to_csv("a.csv", index=False)
    table.assign(age=table.age.mask(table.id < 7)).to_csv("b.csv", index=False)
    for words in (["a.csv"], ["b.csv", "--target=age", "--scheme=M5P"]):
        run = cli("evaluate", *words, "--folds=2", "--repeats=2")
        (line,) = (line for line in (run.err + run.out).splitlines() if "of the metrics" in line)
        assert re.findall(r"\d+", line) == ["7"]


def test_only_a_result_with_p_values_calls_them_rough_under_time(cli):
    rare_table().to_csv("a.csv", index=False)
    words = ["a.csv", "--time=id", "--folds=3", "--scheme=NaiveBayes"]
    assert "t-test" not in cli("evaluate", *words).out
    assert cli("compare", *words, "--scheme=OneR").out.count("p-values are rough") == 1


def test_train_names_the_positive_class_once(cli):
    rare_table().to_csv("a.csv", index=False)
    run = cli("train", "a.csv", "--remedy=SMOTE", "--threshold=0.3", "--out=m.wbm")
    assert len(re.findall("positive class|ill = yes", run.out + run.err)) == 1
