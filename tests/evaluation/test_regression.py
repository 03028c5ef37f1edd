"""A numeric class gives Weka's numbers in every call."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import median_absolute_error
from sklearn.model_selection import KFold, cross_val_predict

import wekabridge as wb
from support import (
    REFERENCE,
    assert_close,
    lenient,
    needs_reference,
    weka_command_line,
    weka_cross_validation,
)
from wekabridge.jvm import scheme_names

LINEAR = "weka.classifiers.functions.LinearRegression"
GAPS = (np.inf, np.nan)


def houses(rows=90, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"area": random.uniform(30, 200, rows), "age": random.normal(40, 15, rows)}
    )
    frame["kind"] = random.choice(["flat", "house"], rows)
    noise = random.normal(0, 25, rows)
    return frame.assign(price=3 * frame.area - frame.age + 40 * (frame.kind == "house") + noise)


DATA = wb.Dataset.from_frame(houses(), "price")


def five(result):
    return [result.correlation, result.mae, result.rmse, result.rae, result.rrse]


def wekas_five(evaluation):
    relative = evaluation.relativeAbsoluteError(), evaluation.rootRelativeSquaredError()
    errors = evaluation.meanAbsoluteError(), evaluation.rootMeanSquaredError()
    return [evaluation.correlationCoefficient(), *errors, *(value / 100 for value in relative)]


def assert_is_wekas(scheme, data, folds, seed=1):
    result, weka = (
        wb.evaluate(scheme, data, folds, seed),
        weka_cross_validation(scheme, data, folds, seed),
    )
    assert_close(result.predictions.predicted, [each.predicted() for each in weka.predictions()], 0)
    assert five(result)[:3] == wekas_five(weka)[:3]
    assert_close(five(result), wekas_five(weka), 1e-15)
    assert result.ok


@lenient
@settings(max_examples=15)
@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_random_tables_give_wekas_numbers_to_the_last_digit(seed, weighted, gaps):
    frame, random = houses(40, seed), np.random.default_rng(seed)
    frame = frame.mask(random.random(frame.shape) < 0.1) if gaps else frame
    data = wb.Dataset.from_frame(
        frame, "price", weights=random.uniform(0.5, 3, 40) if weighted else None
    )
    scheme = [LINEAR, "weka.classifiers.trees.REPTree", "weka.classifiers.rules.ZeroR"][seed % 3]
    assert_is_wekas(scheme, data, 2 + seed % 4, seed)
    assert wb.crosscheck(wb.evaluate(scheme, data, 3), rerun=True).ok


@needs_reference
@lenient
def test_every_regressor_of_wekas_equals_weka():
    data, tested = wb.load(REFERENCE / "tables/real/cpu.arff"), []
    for scheme in (name for name in scheme_names("classifier") if name.startswith("weka.")):
        try:
            weka_cross_validation(scheme, data, 2)
        except Exception:
            with pytest.raises(wb.WekaBridgeError):
                wb.evaluate(scheme, data, 2)
            continue
        assert_is_wekas(scheme, data, 2)
        tested.append(scheme)
    assert len(tested) >= 25


DESIGNS = [
    {"folds": "loo"},
    {"folds": "training"},
    {"split": 66, "repeats": 2},
    {"split": 66, "shuffle": False},
    {"test": houses(30, 1)},
    {"folds": 3, "groups": np.arange(90) // 3},
    {"folds": 3, "time": np.arange(90)},
    {"folds": KFold(3)},
]


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: "-".join(design))
def test_every_design_is_rerun_replayed_and_stored(design, tmp_path):
    result = wb.evaluate(LINEAR, DATA, **design)
    assert wb.crosscheck(result, rerun=True).ok
    assert wb.replay(result.summary(), DATA, **design).ok
    first, again = (wb.compare(DATA, [LINEAR], store=tmp_path / "r.db", **design) for _ in "12")
    assert again.computed == 0
    assert_close(first.per_fold.rrse, result.per_fold.rrse, 0)
    assert wb.open_store(tmp_path / "r.db").table.equals(first.table)
    assert five(pickle.loads(pickle.dumps(result))) == five(result)


def test_a_wrong_native_metric_is_caught(monkeypatch):
    monkeypatch.setattr("wekabridge.metrics._numbers.NumericTally.mae", lambda self: 1.0)
    with pytest.warns(wb.WekaBridgeWarning, match="DISAGREE"):
        result = wb.evaluate(LINEAR, DATA, 3)
    assert not wb.crosscheck(result).ok


def test_a_wrong_training_mean_is_caught_by_the_rerun(monkeypatch):
    monkeypatch.setattr("wekabridge.evaluation._run.mean_class", lambda *_: 300.0)
    assert not wb.crosscheck(wb.evaluate(LINEAR, DATA, 3), rerun=True).ok


def test_wekas_own_text_replays_and_a_changed_one_does_not(tmp_path):
    DATA.save(path := tmp_path / "houses.arff")
    text = weka_command_line("weka.classifiers.trees.M5P", "-t", path, home=tmp_path)
    replayed = wb.replay(text, path, scheme="M5P")
    assert replayed.ok
    assert len(replayed.table) == 12  # on the training rows, and by cross-validation
    assert not wb.replay(
        text.replace("error                     ", "error     1"), path, scheme="M5P"
    ).ok


@needs_reference
def test_the_explorers_text_replays():
    assert wb.replay(REFERENCE / "cases/weka/regression.txt", REFERENCE / "tables/real/cpu.arff").ok


def test_scikit_learns_regressors_and_metrics_take_part():
    data = wb.Dataset.from_frame(houses().drop(columns="kind"))
    expected = cross_val_predict(Ridge(), data.X, data.y, cv=KFold(3))
    assert_close(wb.evaluate(Ridge(), data, KFold(3)).predictions.predicted, expected, 1e-9)
    median = wb.metrics.make_metric(median_absolute_error, "median", higher_is_better=False)
    models = {"mean": "ZeroR", "ridge": Ridge(), "weka": wb.WekaRegressor(LINEAR)}
    result = wb.compare(data, models, folds=KFold(3), metrics=["rmse", median])
    assert result.table["median"]["ridge"] == pytest.approx(median_absolute_error(data.y, expected))
    assert result.significance().verdict.tolist() == ["baseline", "win", "win"]


def test_the_commands_lead_from_a_csv_file_to_predictions(cli):
    frame = houses().round().assign(price=lambda f: (f.price // 60).astype(int))
    frame.insert(0, "id", range(90))
    frame.to_csv("h.csv", index=False)
    schemes = ["--scheme", "ZeroR", "--scheme", "LinearRegression"]
    compared = cli("compare", "h.csv", *schemes, "--report", "r.html", "--save-study", "s.toml")
    command = next(
        line for line in compared.out.splitlines() if line.startswith("  wekabridge train")
    )
    assert cli(*command.split()[1:]).code == 0
    rows = frame.drop(columns=["id", "price"])
    expected = wb.WekaRegressor(LINEAR).fit(rows, frame.price).predict(rows)
    assert_close(
        [row["predicted"] for row in cli("predict", "model.wbm", "h.csv", "--json").json], expected
    )
    assert_close(wb.load_model("model.wbm").predict(rows), expected)
    assert cli("explain", "model.wbm", "h.csv", "--json").json["importances"][0]["column"] == "area"
    assert cli("study", "s.toml", "--json").json["differences"] == []
    for words in (
        ["evaluate", "--errors", "e.csv", "--predictions", "p.csv", "--keep", "id", "--show-model"],
        ["learning-curve", "--percentages", "50,100"],
        ["crosscheck"],
    ):
        assert cli(*words, "h.csv", "--scheme", "M5P", "--folds", 2, "--report", "r.html").code == 0
        assert "<svg" in Path("r.html").read_text("utf-8") or "<img" in Path("r.html").read_text(
            "utf-8"
        )
    errors = pd.read_csv("e.csv")
    assert (errors.actual - errors.predicted).abs().is_monotonic_decreasing
    assert errors.id.equals(errors.row)


def test_predictions_are_written_as_numbers(cli):
    frame = houses().assign(price=lambda f: (f.price - 300).mask(f.index == 4))
    frame.to_csv("h.csv", index=False)
    assert cli("evaluate", "h.csv", "--scheme", "M5P", "--predictions", "p.csv").code == 0
    written = pd.read_csv("p.csv")
    assert list(written) == ["row", "fold", "actual", "predicted", "weight"]
    np.testing.assert_allclose(written.actual, frame.price[written.row])
    assert_close(written.predicted, wb.evaluate("M5P", "h.csv").predictions.predicted)


def test_a_model_in_wekas_format_opens_again(tmp_path):
    model = wb.WekaRegressor("M5P").fit(DATA.X, DATA.y)
    model.save(tmp_path / "m.model")
    assert_close(wb.load_model(tmp_path / "m.model").predict(DATA.X), model.predict(DATA.X), 0)


@pytest.mark.parametrize(
    "call",
    [
        lambda: wb.compare(DATA),
        lambda: wb.choose(DATA),
        lambda: wb.profile(DATA),
        lambda: wb.sweep("M5P", DATA, "threshold", [0.5]),
        lambda: wb.evaluate("M5P", DATA, costs="balanced"),
        lambda: wb.evaluate("M5P", DATA, positive=1),
        lambda: wb.evaluate("J48", DATA),
        lambda: wb.evaluate("AdaBoostM1 -W J48", DATA),
        lambda: wb.evaluate(wb.ThresholdClassifier("REPTree", 0.5), DATA),
    ],
)
def test_what_needs_classes_refuses_and_names_the_way_on(call):
    with pytest.raises(wb.InputError, match="price=nominal"):
        call()


@pytest.mark.parametrize("price", [1.5, np.nan])
def test_a_class_with_nothing_to_predict_is_refused(price):
    with pytest.raises(wb.InputError, match="price"):
        wb.evaluate(
            "M5P", wb.load(houses().assign(price=price), "price", types={"price": "numeric"})
        )


def test_a_metric_of_the_other_kind_and_a_mix_of_kinds_are_refused():
    with pytest.raises(wb.InputError, match="roc_auc is for a class with labels"):
        wb.compare(DATA, ["M5P"], metric="roc_auc")
    with pytest.raises(wb.InputError, match="rrse is for a numeric class"):
        wb.compare("iris", ["J48"], metric="rrse")
    with pytest.raises(wb.InputError, match="apart"):
        wb.compare([DATA, "iris"], ["ZeroR"])


def test_leaks_are_guarded_against():
    frame = houses(50).loc[np.repeat(range(50), 8)].reset_index(drop=True)
    frame["price"] = np.repeat(np.random.default_rng(0).normal(size=50), 8)
    frame = frame.drop(columns="kind")
    assert (
        wb.evaluate("IBk", frame).correlation
        < 0.5
        < wb.evaluate("IBk", frame, as_is=True).correlation
    )


def test_an_infinite_class_counts_as_missing_unless_the_table_is_taken_as_it_is():
    frame = houses()
    infinite, missing = (frame.assign(price=frame.price.mask(frame.index == 3, v)) for v in GAPS)
    assert five(wb.evaluate("M5P", infinite, 3)) == five(wb.evaluate("M5P", missing, 3))
    with pytest.raises(wb.InputError, match="row 4"):
        wb.evaluate("M5P", infinite, as_is=True)


def test_a_regressor_settles_that_a_last_column_of_counts_is_the_class():
    counts = np.random.default_rng(0).geometric(0.6, 300) - 1
    frame = houses(300).drop(columns="price").assign(visits=counts)
    assert wb.evaluate("M5P", frame, 2).target == "visits"
    with pytest.raises(wb.InputError, match="visits=nonzero"):
        wb.evaluate("J48", frame, 2)


def test_a_last_column_of_numbers_gives_way_only_to_a_likely_class():
    towns = houses().assign(kind=np.resize(["Ayr", "Bath", "Cork"], 90))
    assert wb.evaluate("REPTree", towns, 2).target == "price"
    with pytest.raises(wb.InputError, match=r"(?s)--target price.*--target kind"):
        wb.evaluate("REPTree", houses(), 2)


def test_a_selection_for_a_numeric_class_replays():
    assert wb.replay(wb.select_attributes(DATA).summary(), houses()).ok
