"""Thresholds and calibration, against Weka's own minimum expected cost and scikit-learn."""

import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import logit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

import wekabridge as wb
from support import FIXTURES, assert_close, blobs, lenient, weka_cross_validation
from wekabridge.metrics._calibration import Calibration
from wekabridge.metrics._rules import Aim
from wekabridge.metrics._table import METRICS


@pytest.mark.parametrize(
    ("data", "base", "matrix"),
    [
        ("credit-g", "trees.J48", "[0 1; 5 0]"),  # whose leaves lie exactly at the threshold
        ("credit-g", "bayes.NaiveBayes", "[0 1000; a5 0]"),
        ("iris", "bayes.NaiveBayes", "[0 1 1; 1 0 9; 1 1 0]"),
    ],
)
def test_costs_decide_as_weka_does_and_the_scores_stay_real(data, base, matrix):
    data, base = wb.load(data), f"weka.classifiers.{base}"
    line = f'weka.classifiers.meta.CostSensitiveClassifier -M -cost-matrix "{matrix}" -W {base}'
    expected = [p.predicted() for p in weka_cross_validation(line, data, 3).predictions()]
    result = wb.evaluate(wb.ThresholdClassifier(base, costs=matrix), data, 3, costs=matrix)
    plain = wb.evaluate(base, data, 3, costs=matrix)
    assert (result.predictions.predicted.tolist(), result.ok) == (expected, True)
    assert_close(result.predictions.scores, plain.predictions.scores, 0)
    assert result.total_cost == pytest.approx(plain.per_fold.threshold_cost.sum())


@pytest.mark.parametrize(
    "member",
    ["Logistic", wb.RUSBoost(n_estimators=2), wb.PositiveOnlyClassifier(), LogisticRegression()],
    ids=str,
)
def test_a_fixed_threshold_is_for_the_smallest_class_of_any_classifier(member):
    X, y = blobs((15, 60))
    model = wb.ThresholdClassifier(member, 0.2).fit(X, y)
    scores = model.estimator_.predict_proba(X)
    assert_close(model.predict_proba(X), scores, 0)
    assert model.predict(X).tolist() == np.where(scores[:, 0] >= 0.2, "c0", "c1").tolist()


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(["f1", "mcc", "balanced_accuracy", "accuracy"]))
def test_no_other_threshold_is_better_than_the_tuned_one(seed, name):
    random = np.random.default_rng(seed)
    y = np.append(random.random(60) < 0.3, [True, False])
    scores = np.clip(random.normal(0.3 + 0.2 * y, 0.15), 0.01, 0.99).round(2)
    tuned = Aim(1, metric=METRICS[name]).rule(wb.Predictions.from_arrays(y, scores)).threshold
    score = {"mcc": metrics.matthews_corrcoef}.get(name) or getattr(metrics, f"{name}_score")
    assert score(y, scores >= tuned) >= max(score(y, scores >= t) for t in {*scores}) - 1e-12


def test_tuning_sees_only_held_out_scores_and_keeps_groups_together():
    X, y = blobs((150, 40))
    y = (y == "c1").astype(int)  # as cross_val_predict gives them: a forest's seed hashes labels
    model = wb.ThresholdClassifier("RandomForest -I 9", metric=metrics.f1_score).fit(X, y)
    forest = wb.WekaClassifier("RandomForest -I 9")
    held_out = cross_val_predict(forest, X, y, cv=wb.WekaKFold(5), method="predict_proba")[:, 1]
    f1 = [metrics.f1_score(y, held_out >= t) for t in (model.threshold_, *set(held_out))]
    assert f1[0] == max(f1)
    # With twins of every row, only folds of whole groups show that the neighbour knows nothing.
    twins = wb.Dataset.from_arrays(np.repeat(X, 3, axis=0), np.repeat(np.roll(y, 7), 3))
    nearest = wb.ThresholdClassifier("IBk", calibrate=True)
    result = wb.evaluate(nearest, twins, 2, groups=np.arange(len(twins)) // 3)
    assert result.predictions.scores[:, 1].max() < 0.5


def test_the_sigmoid_is_a_logistic_regression_on_platts_targets():
    random = np.random.default_rng(0)
    y = random.random(400) < 0.1
    scores = 1 / (1 + np.exp(-random.normal(2 * y, 1)))
    own = Calibration.fit(wb.Predictions.from_arrays(y, scores))(np.c_[1 - scores, scores])
    targets = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))
    odds = logit((scores + 1 / 400) / (1 + 2 / 400))[:, None]
    theirs = LogisticRegression(tol=1e-9).fit(  # weights this large outweigh its penalty
        np.r_[odds, odds], np.repeat([1, 0], 400), 1e9 * np.r_[targets, 1 - targets]
    )
    assert_close(own, theirs.predict_proba(odds), 1e-4)


def test_inflated_scores_get_a_note_and_calibration_ends_it(screening):
    inflated = wb.CostSensitiveClassifier("Logistic")
    before = wb.evaluate(inflated, screening, 3)
    after = wb.evaluate(wb.ThresholdClassifier(inflated, calibrate=True), screening, 3)
    assert [sum("for a true 5.0%" in n for n in r.notes) for r in (before, after)] == [1, 0]
    assert after.brier < before.brier / 2
    assert after.predictions.scores[:, 1].mean() == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("name", ["credit-g", "iris"])
def test_probabilities_and_top_rows_are_scored_as_in_scikit_learn(name):
    result = wb.evaluate("NaiveBayes", name, 3)
    actual, scores = result.predictions.actual, result.predictions.scores
    index = result.predictions.classes.index(result.positive)
    truth, own = actual == index, scores[:, index]
    squares = ((scores - np.eye(scores.shape[1])[actual]) ** 2).sum(axis=1).mean()
    brier = metrics.brier_score_loss(truth, own) if name == "credit-g" else squares
    assert_close([result.brier, result.log_loss], [brier, metrics.log_loss(actual, scores)])
    bins = result.reliability(5)
    expected = calibration_curve(truth, own, n_bins=5, strategy="quantile")
    assert_close([bins.share, bins.mean_score], expected)
    table = wb.crosscheck(result).table.set_index("metric").loc[["brier", "log_loss"]]
    assert (set(table.verdict), table.sklearn.notna().all()) == ({"agrees"}, True)
    assert table.weka.brier == pytest.approx(brier)


def test_gain_lift_and_precision_at_k_share_out_ties():
    predictions = wb.Predictions.from_arrays([1, 0, 1, 0, 0], [0.9, 0.5, 0.5, 0.2, 0.1])
    scores = wb.metrics.Scores(predictions)
    assert_close(scores.gains([2, 0.2]), [[2, 0.4, 0.75, 0.75, 1.875], [1, 0.2, 1, 0.5, 2.5]])
    assert scores.precision_at(3) == pytest.approx(2 / 3)
    with pytest.raises(wb.InputError, match="up to 5"):
        scores.precision_at(6)


def test_the_rule_is_stored_with_the_model_and_needs_no_pickle(cli, credit):
    costs = {"good": 1000, "bad": "credit_amount"}
    model = wb.ThresholdClassifier(wb.Remedy("SMOTE", "NaiveBayes"), costs=costs, calibrate=True)
    model.fit(credit.X, credit.y).save("a.wbm")
    assert json.loads(zipfile.ZipFile("a.wbm").read("model.json"))["rule"]["calibration"]
    flags = ["--costs=good=1000,bad=credit_amount", "--threshold=costs", "--calibrate"]
    cli("train", "credit-g", "--remedy=smote", "--base=NaiveBayes", *flags, "--out=b.wbm")
    shuffled = credit.X[credit.X.columns[::-1]]
    for again in (
        wb.load_model("a.wbm"),
        wb.load_model("b.wbm"),
        pickle.loads(pickle.dumps(model)),
    ):
        assert_close(again.predict_proba(shuffled), model.predict_proba(credit.X), 0)
        assert again.predict(shuffled).tolist() == model.predict(credit.X).tolist()
    printed = pd.DataFrame(cli("predict", "a.wbm", "credit-g", "--json").json)
    by_hand = np.where(
        printed.p_bad * credit.X.credit_amount > printed.p_good * 1000, "bad", "good"
    )
    assert printed.predicted.tolist() == by_hand.tolist() == model.predict(credit.X).tolist()
    with pytest.raises(wb.InputError, match="cannot hold a threshold"):
        model.save("a.model")


def test_a_model_file_of_format_3_opens(screening):
    model = wb.load_model(FIXTURES / "model-3.wbm")
    fresh = wb.ThresholdClassifier(
        wb.RUSBoost(n_estimators=3), costs={"positive": 9}, calibrate=True
    )
    fresh.fit(screening.X, screening.y)
    assert model.threshold_ == pytest.approx(0.1)
    assert_close(model.predict_proba(screening.X), fresh.predict_proba(screening.X), 1e-4)


@lenient
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train --threshold 1.5", "above 0 and at most 1"),
        ("train --threshold nan", "above 0 and at most 1"),
        ("train --threshold soon", "a probability such as 0.05"),
        ("train --threshold costs", "needs --costs"),
        ("train --threshold recall", "only one kind of mistake"),
        ("train --threshold roc_auc", "cannot be tuned"),
        ("train --threshold costs --costs bad=0", "missing 'bad' costs nothing"),
        ("train --costs bad=5", "add --threshold costs"),
        ("train --remedy SMOTE --scheme J48", "either --scheme or --remedy"),
        ("train --remedy RUSBoots", "Did you mean 'RUSBoost'"),
        ("choose --costs bad=-5", "cheaper than getting it right"),
        ("choose --costs bad=credit_amout", "Did you mean 'credit_amount'"),
        ("choose --costs bad=purpose", "does not hold amounts"),
        ("choose --costs bad=5 --metric f1", "either costs or a metric"),
        ("choose --budget 0", "seconds above 0"),
        ("choose --folds training", "cannot test on the training set"),
    ],
)
def test_nonsense_gets_one_plain_message_before_any_training(cli, words, message, monkeypatch):
    monkeypatch.setattr("wekabridge.jvm._calls.ThreadPool.watched_by", pytest.fail)
    monkeypatch.setattr("wekabridge.jvm._model.Model.fit", pytest.fail)
    command, *flags = words.split()
    run = cli(command, "credit-g", *flags, "--out", "a.wbm")
    assert (run.code, run.out, run.err.count("\n"), message in run.err) == (2, "", 1, True), run.err


@lenient
def test_in_folds_the_threshold_is_for_the_positive_class_of_the_evaluation():
    X, y = blobs((101, 99))
    data, design = wb.Dataset.from_arrays(X, y), {"folds": 5, "groups": np.arange(200) // 10}
    for named in (None, "c0"):
        result = wb.evaluate(
            wb.ThresholdClassifier("NaiveBayes", 0.1), data, positive=named, **design
        )
        rows, label = result.predictions, int(named is None)
        assert ((rows.predicted == label) == (rows.scores[:, label] >= 0.1)).all()


def test_calibration_gives_nothing_to_a_class_without_rows():
    X, y = blobs()
    model = wb.ThresholdClassifier(
        "NaiveBayes", costs="c1=5,z=5000", calibrate=True, classes=["c0", "c1", "z"]
    )
    assert set(model.fit(X, y).predict(X)) == {"c0", "c1"}
