"""The class column is named, and the notes on the columns come together."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import lenient, write

ROWS = 40


def table(**columns):
    draw = np.random.default_rng(3)
    return pd.DataFrame(
        {"size": draw.normal(size=ROWS).round(4), "hue": draw.choice(["red", "tan", "sky"], ROWS)}
        | columns
    )


def saved(folder, frame, name="rows.csv"):
    frame.to_csv(folder / name, index=False)
    return folder / name


def warnings_of(call, *arguments, **keywords):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call(*arguments, **keywords)
    return [str(warning.message) for warning in caught]


SICK = ["no", "no", "no", "yes"] * 10
PORT = ["S", "C", "Q", "S", "S"] * 8


def messy():
    return table(
        **{"Unnamed: 0": np.random.default_rng(0).permutation(500)[:ROWS]},
        order=np.random.default_rng(0).permutation(ROWS),
        who=[f"Doe{i}, Mr. John Paul" for i in range(ROWS)],
        code=[f"k{i}" for i in range(ROWS)],
        rate=[np.inf, *np.linspace(0, 1, ROWS - 1)],
        survived=SICK,
        port=PORT,
    )


def test_a_result_and_its_page_say_what_was_done_to_the_table(cli, tmp_path):
    path = saved(tmp_path, messy())
    run = cli("evaluate", path, "--folds", 2, "--report", "page.html")
    assert run.code == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for done in ("Unnamed", "infinite", "survived"):
        assert done in run.out
        assert done in page


def test_text_among_numbers_is_refused_together_with_the_rest(tmp_path):
    strays = {name: ["n.d. 4", *np.linspace(0, 1, ROWS - 1)] for name in ("dose", "mass")}
    path = saved(tmp_path, table(id=range(ROWS), **strays, sick=SICK))
    with pytest.raises(wb.InputError, match=r"(?s)'dose', 'mass'.*--missing 'n.d. 4'"):
        wb.load(path)


@pytest.mark.parametrize(("flag", "keyword"), [("--groups", "groups"), ("--time", "time")])
def test_a_column_that_divides_the_rows_is_not_reported(cli, tmp_path, flag, keyword):
    path = saved(tmp_path, table(visit_id=range(ROWS), sick=SICK))
    assert "'visit_id' is left out" in cli("evaluate", path, "--folds", 2).out
    run = cli("compare", path, "--scheme", "J48", "--folds", 2, flag, "visit_id")
    assert (run.code, run.err) == (0, "")
    assert "left out" not in run.out
    assert warnings_of(wb.evaluate, "J48", path, 2, **{keyword: "VISIT_ID"}) == []
    assert warnings_of(wb.compare, path, ["J48"], folds=2, **{keyword: "visit_id"}) == []


@lenient
def test_notes_are_kept_but_change_no_equality(tmp_path):
    path = saved(tmp_path, table(id=range(ROWS), sick=SICK))
    noted, stated = wb.load(path), wb.load(path, types={"id": "numeric"})
    assert noted == stated
    assert "'id'" in wb.profile(pickle.loads(pickle.dumps(noted))).notes[0]
    assert wb.profile(stated).notes == []
    assert wb.profile(wb.load(noted, types={"id": "ignore"})).notes == []


@lenient
def test_infinite_values_of_an_arff_file_are_kept_until_the_user_says(cli, tmp_path):
    rates = [np.inf, -np.inf] * 3 + list(np.linspace(0, 1, ROWS - 6))
    wb.load(table(rate=rates, sick=SICK)).save(path := tmp_path / "rows.arff")
    run = cli("compare", path, "--folds", 2)
    assert run.code == 0
    assert "Vote skipped: its NaiveBayes needs finite numbers" in run.out
    failed = cli("evaluate", path, "--scheme", "NaiveBayes", "--folds", 2)
    assert failed.code != 0
    assert "rate=finite" in failed.err.splitlines()[-1]
    finite = wb.load(path, types={"rate": "finite"})
    np.testing.assert_array_equal(finite.X.rate.isna(), np.isinf(rates))
    assert set(wb.compare(finite, folds=2).table.status) == {"done"}


@pytest.mark.parametrize(
    "words",
    [
        "evaluate rows.csv --folds 2",
        "compare rows.csv --scheme J48 --folds 2",
        "compare rows.csv other.csv --scheme J48 --folds 2",
        "compare --store kept.sqlite",
        "sweep rows.csv --vary C=0.1,0.2 --folds 2",
        "crosscheck rows.csv --folds 2 --no-rerun",
        "crosscheck rows.csv --methods --folds 2",
        "replay result.txt rows.csv",
        "profile rows.csv",
        "train rows.csv --out new.wbm",
        "predict model.wbm rows.csv",
        "convert rows.csv out.arff",
        "resample rows.csv out.arff --filter SpreadSubsample",
    ],
)
def test_every_command_names_the_class_column(cli, tmp_path, words):
    data = wb.load(saved(tmp_path, table(relapse=SICK)))
    data.save("other.csv")
    write(tmp_path, "result.txt", wb.evaluate("J48", data, 2).summary())
    wb.compare(data, ["J48"], folds=2, store="kept.sqlite")
    wb.WekaClassifier().fit(data.X, data.y).save("model.wbm")
    run = cli(*words.split())
    assert run.code == 0
    assert "relapse" in run.out + run.err
    assert "relapse" in cli(*words.split(), "--json").out


def test_pages_and_notebooks_name_the_class_column(tmp_path):
    data = wb.load(table(relapse=SICK))
    result = wb.evaluate("J48", data, 2)
    wb.compare(data, ["J48"], folds=2, store=tmp_path / "kept")
    stored = wb.open_store(tmp_path / "kept")
    for shown in (result, stored, stored["J48"], wb.crosscheck(result), wb.profile(data)):
        assert "relapse" in shown._repr_html_()
    stored["J48"].save_report(tmp_path / "page.html")
    assert "relapse" in (tmp_path / "page.html").read_text(encoding="utf-8")
