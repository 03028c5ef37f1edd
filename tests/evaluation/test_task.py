"""The model that is tested is the model that is shipped."""

import os
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, assume, given, settings, strategies as st
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekabridge as wb
from support import assert_close, blobs, lenient
from wekabridge.estimators import model_in
from wekabridge.report import Sliders
from wekabridge.report._sliders import slider_values

pytestmark = lenient
COSTS = {"bad": 5}


def table(counts, seed=0):
    X, y = blobs(counts, seed=seed)
    return pd.DataFrame(X.round(4), columns=list("abc")).assign(label=y)


def patients(count=60, visits=6, seed=0):
    """Nothing predicts the class, but a patient's rows are alike and share it."""
    random = np.random.default_rng(seed)
    patient = np.repeat(random.permutation(count), visits)
    X = random.normal(size=(count, 3))[patient] + random.normal(0, 0.03, (len(patient), 3))
    label = np.where(patient % 4 == 0, "ill", "well")
    return pd.DataFrame(X.round(4), columns=list("abc")).assign(patient=patient, label=label)


@pytest.mark.parametrize(
    ("counts", "positive"),
    [((40, 4), "c1"), ((40, 12, 2), "c1"), ((40, 12, 10), "c2"), ((6, 5, 4), "c2")],
)
def test_every_call_has_the_same_default_positive_class(counts, positive):
    data = wb.Dataset.from_frame(table(counts))
    for design in ({"folds": 2}, {"folds": 10}, {"split": 50}, {"folds": 2, "repeats": 6}):
        result = wb.evaluate("ZeroR", data, **design)
        assert result.positive == positive
        assert wb.compare(data, ["ZeroR"], **design).positive == {"data": positive}
    assert wb.metrics.Scores(result.predictions).positive == positive
    assert wb.profile(data).positive == positive
    assert wb.explain("ZeroR", data).positive == positive
    fitted = wb.ThresholdClassifier("ZeroR", 0.1).fit(data.X, data.y)
    assert f"called {positive} " in fitted.describe()


def test_a_class_that_the_default_passes_over_is_named():
    data = table((40, 12, 2))
    for result in (wb.evaluate("J48", data, 2), wb.compare(data, ["J48"], folds=2)):
        assert any("'c2'" in note and "--positive" in note for note in result.notes)
    assert "--positive" not in " ".join(wb.evaluate("J48", data, 2, positive="c1").notes)


@pytest.mark.parametrize(
    "around",
    [
        lambda model: model,
        lambda model: make_pipeline(StandardScaler(), model),
        lambda model: wb.ThresholdClassifier(model, calibrate=True, cv=2),
    ],
)
@pytest.mark.parametrize("sampler", [wb.SMOTE, wb.SMOTEUnderSampler])
def test_a_sampler_helps_the_positive_class_in_every_fold(sampler, around):
    """No fold has ten rows of c1, so a fold by itself would take c2."""
    data = wb.Dataset.from_frame(table((60, 11, 6)))
    plain, named = (
        around(wb.FilteredClassifier("Logistic", [sampler(label=label)])) for label in (None, "c1")
    )
    found, expected = (wb.evaluate(model, data, 3).predictions.scores for model in (plain, named))
    assert_close(found, expected, 0)
    found, expected = (m.fit(data.X, data.y).predict_proba(data.X) for m in (plain, named))
    assert_close(found, expected, 0)


def test_a_model_that_names_its_positive_class_is_tested_for_it():
    model = wb.ThresholdClassifier("NaiveBayes", 0.2, positive="c1")
    assert wb.evaluate(model, table((60, 30, 15)), 2).positive == "c1"


@settings(max_examples=12, phases=[Phase.generate])
@given(st.data())
def test_the_test_the_printed_command_and_fit_give_one_model(cli, choices):
    def draw(*options):
        return choices.draw(st.sampled_from(options))

    frame = table(draw((70, 20), (60, 24, 7), (50, 14, 11)), seed=draw(*range(50)))
    amounts = np.random.default_rng(0).integers(3, 30, len(frame))
    frame = frame.assign(**{"loan amount": amounts}).iloc[:, [0, 1, 2, 4, 3]]
    unit = draw(None, "groups", "time")
    if unit:
        frame.insert(0, "unit", np.arange(len(frame)) // 3)
    frame.to_csv("d.csv", index=False)
    remedy = draw("Baseline", "SMOTE", "CostSensitive", "SMOTE + under-sampling", "RUSBoost")
    by_row = ["c1=loan amount,c0=2"] if frame.label.nunique() == 2 else []
    costs, positive = draw(None, "c1=6", *by_row), draw(None, "c1")
    asked = [*draw(["--folds=3"], ["--folds=5"], ["--split=70"]), "--base=NaiveBayes"]
    asked += [f"--remedy={remedy}", *([f"--{unit}=unit"] if unit else [])]
    asked += [
        f"--{name}={value}"
        for name, value in {"costs": costs, "positive": positive}.items()
        if value
    ]

    compared = cli("compare", "d.csv", *asked).out
    printed = compared.partition("\n  wekabridge train")[2].partition("\n")[0]
    assume(printed)  # no command is offered for a model that does not pay
    words = ["train", *shlex.split(printed, posix=os.name != "nt")]
    words = [word.strip('"') for word in words]
    rule = words[words.index("--threshold") :][:2] if "--threshold" in words else []
    if not rule:
        words += (rule := draw([], ["--threshold", "0.3"], ["--threshold", "f1", "--calibrate"]))
    run = cli("evaluate", "d.csv", *asked, *rule, "--json")
    assume("no row of the positive class" not in run.err)  # in the earliest of the inner folds
    tested = run.json
    assert f"Finding label = {tested['positive']} " in compared
    assert cli(*words).code == 0
    shipped = wb.load_model(words[words.index("--out") + 1])

    data = wb.load("d.csv")
    X, units = data.X.drop(columns="unit", errors="ignore"), {unit: frame.unit} if unit else {}
    model = wb.Remedy(remedy, "NaiveBayes", costs=costs, positive=positive)
    if rule:
        aims = {"costs": {"costs": costs}, "0.3": {"threshold": 0.3}, "f1": {"metric": "f1"}}
        aims["balanced_accuracy"] = {"metric": "balanced_accuracy"}
        calibrate = "--calibrate" in rule
        model = wb.ThresholdClassifier(
            model, **aims[rule[1]], positive=positive, calibrate=calibrate
        )
    fitted = clone(model).fit(X, data.y, **(units if rule else {}))
    assert model_in(shipped).scheme == model_in(fitted).scheme
    assert_close(shipped.predict_proba(X), fitted.predict_proba(X), 0)
    assert shipped.predict(X).tolist() == fitted.predict(X).tolist()
    for each in map(model_in, (shipped, fitted)):
        assert each.header.classes[each.trained_for.positive] == tested["positive"]

    # Tested on its own training rows, the model of a fold is the model that is shipped.
    if not unit:
        on_all = wb.evaluate(model, data, "training", costs=costs, positive=positive).predictions
        assert np.take(on_all.classes, on_all.predicted).tolist() == shipped.predict(X).tolist()


@pytest.mark.parametrize("rule", [[], ["--threshold", "0.3"]])
def test_train_keeps_how_the_file_was_read(cli, rule):
    frame = table((40, 15)).assign(day=[f"{1 + n % 20:02}/03/2024" for n in range(55)])
    frame.iloc[:, [3, 0, 1, 2, 4]].to_csv("d.csv", index=False, sep=";", decimal=",")
    reading = ["--target", "label", "--missing", "-", "--date-format", "dd/MM/yyyy"]
    assert cli("train", "d.csv", *reading, *rule, "--out", "m.wbm").code == 0
    Path("new.csv").write_text("a;b;c;day\n1,5;-;0,5;02/03/2024\n")
    assert cli("predict", "m.wbm", "new.csv").code == 0


def test_train_calibrates_on_folds_that_keep_to_the_groups(cli):
    patients().to_csv("p.csv", index=False)
    words = ["train", "p.csv", "--scheme", "IBk", "--calibrate", "--out", "m.wbm"]
    assert cli(*words, "--groups", "patient").code == 0
    new = patients(200, 1, seed=1)
    scores = wb.load_model("m.wbm").predict_proba(new[list("abc")])
    assert scores[:, 0].max() < 0.6  # a quarter are ill, whatever their columns say
    explained = wb.explain("m.wbm", "p.csv")
    assert "groups of patient" in " ".join(str(explained).split())


def test_inner_folds_go_forward_in_time_when_the_test_does():
    frame = patients().assign(patient=np.arange(360) // 6)
    model = wb.ThresholdClassifier("IBk", calibrate=True)
    result = wb.evaluate(model, frame, split=70, time="patient")
    assert result.predictions.scores[:, 0].max() < 0.6


def test_explain_measures_the_class_that_the_model_was_trained_for(tmp_path):
    data = wb.Dataset.from_frame(table((90, 40, 12)))
    for model in (wb.ThresholdClassifier("J48", 0.3, positive="c1"), wb.Remedy(positive="c1")):
        model.fit(data.X, data.y).save(tmp_path / "m.wbm")
        own, named = (wb.explain(tmp_path / "m.wbm", data, positive=p) for p in (None, "c1"))
        assert own.positive == "c1"
        assert own.importances.equals(named.importances)


def test_explain_trains_as_evaluate_does(credit):
    assert list(wb.explain(GaussianNB(), credit).importances.index).count("checking_status") == 1
    X, y = blobs((60, 30))
    weighted = wb.Dataset.from_arrays(X, y, weights=np.arange(90) % 3 + 1)
    assert (
        len(wb.explain(make_pipeline(StandardScaler(), LogisticRegression()), weighted).importances)
        == 3
    )
    first, again = (wb.explain(RandomForestClassifier(5), weighted, seed=1) for _ in range(2))
    assert first.importances.equals(again.importances)


def test_costs_stay_a_value_from_the_model_to_its_explanation(tmp_path):
    frame = table((60, 30)).assign(label=lambda f: f.label.map({"c0": "A1", "c1": "A2"}))
    frame.insert(1, "loan amount", np.arange(90) % 7 * 10.0 + 20)
    data = wb.Dataset.from_frame(frame)
    model = wb.ThresholdClassifier("NaiveBayes", costs={"A2": "0.5*a2", "A1": 5})
    model.fit(data.X, data.y).save(tmp_path / "m.wbm")
    own = wb.explain(tmp_path / "m.wbm", data, metric="total_cost")
    given = wb.explain(model, data, metric="total_cost", costs={"A2": "0.5*a2", "A1": 5})
    assert own.importances.equals(given.importances)


BENEFITS = "[1 0; 0 5]"
CALLS = {
    "evaluate": lambda data, **more: wb.evaluate("J48", data, **more),
    "compare": lambda data, **more: wb.compare(data, ["J48"], **more),
    "choose": lambda data, **more: wb.choose(data, **more),
    "sweep": lambda data, **more: wb.sweep("J48", data, "M", [2], **more),
    "learning_curve": lambda data, **more: wb.learning_curve("J48", data, **more),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_costs_that_reward_a_mistake_stop_every_test(call):
    frame = table((40, 20)).assign(c=10.0)
    with pytest.raises(wb.InputError, match="cheaper than getting it right"):
        call(frame, costs=BENEFITS)
    refund = table((40, 20), seed=1).assign(c=np.where(np.arange(60) == 7, -500, 10))
    with pytest.raises(wb.InputError, match=r"rewarded on 1 row\(s\) to test"):
        call(frame, costs={"c1": "c", "c0": 2}, test=refund)


def test_they_stop_training_and_scoring_too_but_not_a_replay(credit):
    result = wb.evaluate("ZeroR", credit, 2)
    for call in (
        lambda: wb.crosscheck(result, costs=BENEFITS),
        lambda: wb.crosscheck(result.predictions, costs=BENEFITS),
        lambda: wb.CostSensitiveClassifier("J48", BENEFITS).fit(credit.X, credit.y),
        lambda: wb.explain("J48", credit, metric="total_cost", costs=BENEFITS),
    ):
        with pytest.raises(wb.InputError, match="cheaper than getting it right"):
            call()
    assert wb.replay(result.summary(), credit, costs=BENEFITS).evaluation.total_cost == 700


def test_totals_are_means_over_the_repeats(credit):
    singles = [wb.evaluate("NaiveBayes", credit, 3, seed, costs=COSTS) for seed in (1, 2, 3)]
    design = {"folds": 3, "repeats": 3, "costs": COSTS}
    result = wb.evaluate("NaiveBayes", credit, **design)
    mean = np.mean([single.total_cost for single in singles])
    assert result.total_cost == pytest.approx(mean)
    assert wb.compare(credit, ["NaiveBayes"], **design).table.total_cost.item() == pytest.approx(
        mean
    )
    assert wb.sweep("NaiveBayes", credit, "cost", [1], **design).points.total_cost[
        1
    ] == pytest.approx(mean)
    assert wb.choose(credit, base=["NaiveBayes"], **design).trivial == 700
    assert_close(result.confusion, np.mean([single.confusion for single in singles], axis=0))
    assert result.precision_at(300) == pytest.approx(
        np.mean([s.precision_at(300) for s in singles])
    )
    assert wb.replay(result.summary(), credit).ok
    check = wb.crosscheck(result, rerun=True)
    assert check.ok
    assert check.table.query("metric == 'total_cost'").weka.item() == pytest.approx(mean)
    splitter = RepeatedStratifiedKFold(n_splits=3, n_repeats=4, random_state=0)
    assert wb.evaluate("ZeroR", credit, splitter, costs=COSTS).total_cost == 1500


def test_every_output_numbers_the_rows_of_the_data_alike(tmp_path):
    frame, random = table((30, 10)), np.random.default_rng(0)
    header = "@relation k\n" + "".join(f"@attribute {name} real [-9,9]\n" for name in "abc")
    header += "@attribute label {c0,c1}\n@inputs a,b,c\n@outputs label\n@data\n"
    for repeat in range(5):
        halves = np.split(random.permutation(40), 2)
        for fold, (train, test) in enumerate([halves, halves[::-1]], 2 * repeat + 1):
            for role, rows in (("tra", train), ("tst", test)):
                text = frame.iloc[rows].to_csv(header=False, index=False)
                (tmp_path / f"k-5x2-{fold}{role}.dat").write_text(header + text)
    data = wb.load(tmp_path)
    result = wb.evaluate("NaiveBayes", data)
    assert np.bincount(result.predictions.rows).tolist() == [5] * 40
    errors = result.errors
    assert_close(errors[list("abc")], data.X.iloc[errors.row])
    assert result.confusion.to_numpy().sum() == pytest.approx(40)
    (page,) = slider_values(Sliders({"": wb.metrics.measures_of(result)})).models
    assert {data.y.iloc[row] for row, *_ in page["misses"]["rows"]} == {"c1"}


@pytest.mark.parametrize("command", ["choose --base NaiveBayes --folds 2", "train"])
def test_the_model_is_saved_before_anything_else_can_fail(cli, monkeypatch, command):
    def fail(*_, **__):
        raise wb.WekaBridgeError("The disk is full.")

    monkeypatch.setattr("wekabridge.cli._options.Showing.show", fail)
    name, *words = command.split()
    assert cli(name, "iris", *words, "--out", "m.wbm").code == 1
    assert wb.load_model("m.wbm").n_features_in_ == 4


@pytest.mark.parametrize(
    "words",
    [
        "compare iris --store k.csv --table k.csv",
        "compare iris --table k.csv --per-fold ./k.csv",
        "evaluate iris --errors k.csv --predictions k.csv",
    ],
)
def test_two_outputs_cannot_share_a_file(cli, words):
    Path("k.csv").write_text("kept")
    assert cli(*words.split()).code == 2
    assert Path("k.csv").read_text() == "kept"


def test_a_result_gives_the_json_that_its_command_prints(cli):
    assert cli("evaluate", "iris", "--json").out.strip() == wb.evaluate("J48", "iris").to_json()
    assert cli("profile", "iris", "--json").out.strip() == wb.profile("iris").to_json()
