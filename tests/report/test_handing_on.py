"""Every kind of page can be handed on unedited, and every answer leads to a command that works."""

import io
import os
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.decomposition import PCA
from sklearn.metrics import f1_score
from sklearn.preprocessing import scale

import wekabridge as wb
from support import CLIPPED, lenient
from wekabridge.cli import main

pytestmark = lenient

LONG_NAME = "YearsSinceTheLastReview"
#: DATA has the columns hours, LONG_NAME, team and class. NUMBERS has a numeric class.
PAGES = {
    "compare": "compare DATA --folds 2 --costs late=5 --scheme J48 --scheme NaiveBayes",
    "compare regressors": "compare NUMBERS --folds 2 --scheme M5P --scheme LinearRegression",
    "choose": "choose DATA --folds 2 --budget 1",
    "evaluate": "evaluate DATA --folds 2 --costs late=5 --by team",
    "regression": "evaluate NUMBERS --folds 2 --scheme M5P",
    "sweep": "sweep DATA --folds 2 --vary cost=1,4",
    "learning curve": "learning-curve DATA --folds 2",
    "profile": "profile DATA",
    "select": "select DATA --evaluator InfoGainAttributeEval",
    "principal components": "select DATA --evaluator PrincipalComponents",
    "assess": "assess MODEL DATA --by team",
    "assess a regressor": "assess REGRESSOR NUMBERS",
    "explain": "explain MODEL DATA --groups team",
    "reasons": "explain MODEL DATA --row FLAGGED",
    "crosscheck": "crosscheck DATA --folds 2",
    "side by side": "crosscheck DATA --folds 2 --methods",
    "replay": "replay PRINTED DATA",
}
WITHOUT_PAGE = {
    "train": "train DATA --out m.wbm",
    "predict": "predict MODEL DATA --out p.csv",
    "cluster": "cluster DATA --target class",
    "convert": "convert DATA c.arff",
    "resample": "resample DATA r.arff --remedy SMOTE",
}
FAULTS = {
    "a sentence that says nothing": r"class column is class\b",
    "a backtick": "`",
    "a repeat, where there is one": "first repeat",
    "too many decimals": r"\.\d{7}",
    "a negative zero": r"-0\.0+\b",
    "a p of zero": r"\bp = 0\.0+\b",
    "a spelled-out scheme": r"(?m)^(?!wekabridge ).*weka\.classifiers\.",
    "a missing value": r"\b(nan|None)\b",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("private"), np.random.default_rng(0)
    hours, years = draw.normal(size=(2, 120)).round(2)
    columns = pd.DataFrame({"hours": hours, LONG_NAME: years, "team": draw.choice([*"abc"], 120)})
    delay = (hours + years + draw.normal(0, 0.4, 120)).round(2)
    paths = {
        "DATA": folder / "orders.csv",
        "NUMBERS": folder / "orders-delay.csv",
        "MODEL": folder / "tree.wbm",
        "REGRESSOR": folder / "line.wbm",
        "PRINTED": folder / "printed.txt",
    }
    late = np.where(delay > 1, "late", "prompt")
    columns.assign(**{"class": late}).to_csv(paths["DATA"], index=False)
    columns.assign(**{"class": delay}).to_csv(paths["NUMBERS"], index=False)
    for data, model, scheme in (("DATA", "MODEL", "J48"), ("NUMBERS", "REGRESSOR", "M5P")):
        with pytest.raises(SystemExit):
            main(["train", str(paths[data]), "--scheme", scheme, "--out", str(paths[model])])
    paths["PRINTED"].write_text(wb.evaluate("J48", paths["DATA"], 2).summary(), encoding="utf-8")
    return paths | {"FLAGGED": delay.argmax()}


def words(command, files):
    return [files.get(word, word) for word in command.split()]


def assert_leads_on(run, cli):
    (command,) = re.findall(r"(?m)^ +wekabridge (.*)", run.out + run.err)
    if os.name == "posix":
        name, *rest = shlex.split(command)
        is_slow = name in ("compare", "choose") and "--folds" not in rest
        assert cli(name, *rest, *["--folds=2"] * is_slow).code == 0


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_can_be_handed_on_unedited(kind, files, cli, opened, tmp_path):
    run = cli(*words(PAGES[kind], files), "--report", path := tmp_path / "page.html")
    assert run.code == 0
    page = opened(path)

    assert re.fullmatch(r"orders[\w-]*: [^:]+\?", page.title())
    assert page.locator(".answer").count() == 1
    answer = page.inner_text("h1 + .answer > p:first-child")
    assert " ".join(run.out.split()).startswith(answer)
    assert page.locator(".table:not(.sliders *):not(:has(> h3))").all_inner_texts() == []
    if kind not in ("principal components", "crosscheck", "side by side", "replay"):
        assert "winner" in page.locator(".table").first.inner_html()

    shown = page.inner_text("body")
    assert [fault for fault, sign in FAULTS.items() if re.search(sign, shown)] == []
    assert shown.count("Brier") <= 1
    assert "Versions:" not in shown
    paragraphs = page.locator("body > p").all_inner_texts()
    assert len(set(paragraphs)) == len(paragraphs)
    assert files["DATA"].parent.name not in path.read_text(encoding="utf-8")

    page.evaluate("document.querySelectorAll('details.folded').forEach(d => d.open = true)")
    for width in (1400, 390):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(CLIPPED) == [], width
    assert_leads_on(run, cli)


@pytest.mark.parametrize("kind", WITHOUT_PAGE)
def test_a_command_without_a_page_leads_on(kind, files, cli):
    assert_leads_on(cli(*words(WITHOUT_PAGE[kind], files)), cli)


def test_a_model_is_judged_by_what_it_was_tuned_for(files, cli):
    cli("train", files["DATA"], "--threshold", "f1", "--out", "m.wbm")
    rows = pd.read_csv(io.StringIO(cli("predict", "m.wbm", files["DATA"]).out))
    f1 = f1_score(rows.actual, rows.predicted, pos_label="late")
    late = (rows.actual == "late").mean()
    answer = cli("assess", "m.wbm", files["DATA"]).out.partition("\n")[0]
    assert re.findall(r"\d\.\d+", answer) == [f"{f1:.3f}", f"{2 * late / (1 + late):.3f}"]


def test_a_long_scheme_is_folded_in_a_card_and_an_assessment(files, cli):
    members = " ".join(f'-B "J48 -M {size}"' for size in range(2, 9))
    cli("train", files["DATA"], "--scheme", f"Vote {members}", "--out", "m.wbm")
    assert len(scheme := cli("card", "m.wbm", "--json").json["scheme"]) > 300
    for run in (cli("card", "m.wbm"), cli("assess", "m.wbm", files["DATA"])):
        assert run.code == 0
        assert scheme not in run.out


def test_the_reasons_are_the_last_columns_of_predictions(files, cli):
    header = cli("predict", files["MODEL"], files["DATA"], "--reasons", 2).out.partition("\n")[0]
    assert header.split(",")[-3:] == ["line", "reason_1", "reason_2"]


def test_a_drawn_tree_breaks_a_long_name_between_its_words(files):
    ax = wb.explain(files["MODEL"]).plot_tree(Figure().add_subplot())
    assert "YearsSinceTheLast\nReview" in {text.get_text() for text in ax.texts}


@pytest.mark.parametrize("count", [1, 2])
def test_principal_components_say_how_much_variance_they_keep(count):
    X = wb.load("iris").to_frame().iloc[:, :4]
    kept = PCA(count).fit(scale(X)).explained_variance_ratio_.sum()
    found = wb.select_attributes("iris", "PrincipalComponents", f"Ranker -N {count}")
    assert f"{kept:.1%}" in str(found).partition("\n\n")[0]


def test_principal_components_are_no_leak(files, cli):
    for evaluator, is_leak in (("PrincipalComponents", False), ("CfsSubsetEval", True)):
        cli("select", files["DATA"], "--evaluator", evaluator, "--out", "few.arff")
        run = cli("evaluate", "few.arff", "--folds", 2)
        assert (run.code != 0 or "supervised filter" in run.out + run.err) == is_leak


def test_an_assessment_on_training_rows_says_so_in_its_answer_and_only_there():
    loans = wb.load("credit-g").to_frame()
    old, new = loans[:500], loans[500:]
    model = wb.WekaClassifier("NaiveBayes").fit(old.drop(columns="class"), old["class"])
    pages = [wb.assess(model, rows)._repr_html_() for rows in (old, new)]
    assert [page.count("equal a training row") for page in pages] == [1, 0]
    assert pages[0].index("equal a training row") < pages[0].index("<table")
