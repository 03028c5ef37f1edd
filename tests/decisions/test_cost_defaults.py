"""A cost lands on the class that it names, and is paid once."""

import shlex
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekabridge as wb
from support import assert_close, blobs, lenient, write
from wekabridge.jvm._runtime import java
from wekabridge.splits import DesignRequest

pytestmark = lenient

RANDOM = np.random.default_rng(4)
IS_RARE = RANDOM.random(500) < 0.12
X = RANDOM.normal(size=(500, 2)) + IS_RARE[:, None]
Y = np.where(IS_RARE, "ill", "well")
DATA = wb.Dataset.from_arrays(X, Y)
COSTS = {"ill": 6}


@pytest.mark.parametrize(
    "make",
    [
        lambda **k: wb.CostSensitiveClassifier("NaiveBayes", {1: 6}, **k),
        lambda **k: wb.ThresholdClassifier("NaiveBayes", costs={1: 6}, **k),
        lambda **k: wb.ThresholdClassifier("NaiveBayes", 0.2, positive=1, **k),
        lambda **k: wb.Remedy("CostSensitive", "NaiveBayes", costs={1: 6}, **k),
        lambda **k: wb.FilteredClassifier("NaiveBayes", [wb.SMOTE(300, label=1)], **k),
    ],
)
def test_a_label_is_not_mistaken_for_a_code(make):
    y, how = np.where(IS_RARE, 1, 2), {"cv": 2, "method": "predict_proba"}
    with pytest.raises(wb.InputError, match="classes="):
        cross_val_predict(make(), X, y, **how)
    declared = cross_val_predict(make(classes=[1, 2]), X, y, **how)
    assert_close(declared[:, 0], cross_val_predict(make(), X, 1 * IS_RARE, **how)[:, 1], 0.2)


def test_costs_that_name_every_code_are_obeyed():
    model = wb.ThresholdClassifier("NaiveBayes", costs={0: 3, 1: 1}, positive=1)
    assert model.fit(X, 1 * IS_RARE).threshold_ == 0.75


@pytest.mark.parametrize("costs", ["ill=fee", {("ill", "well"): "2*fee"}])
def test_an_amount_is_not_set_against_a_cost_that_nobody_gave(costs):
    frame = pd.DataFrame({"x": X[:, 0], "fee": np.exp(X[:, 1] + 5), "class": Y})
    with pytest.raises(wb.InputError, match="'well' has no cost"):
        wb.evaluate("ZeroR", frame, costs=costs)


@pytest.mark.parametrize(
    ("member", "is_inflated"),
    [
        (wb.Remedy("Random under-sampling", "NaiveBayes"), True),
        (wb.Remedy("CostSensitive", "NaiveBayes"), True),
        (wb.UnderBagging("NaiveBayes", n_estimators=2), True),
        ("FilteredClassifier -F ClassBalancer -W NaiveBayes", True),
        (make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")), True),
        (make_pipeline(StandardScaler(), wb.Remedy("SMOTE", "NaiveBayes")), True),
        (wb.Remedy("Baseline", "NaiveBayes"), False),
        ("FilteredClassifier -F Standardize -W NaiveBayes", False),
        (make_pipeline(StandardScaler(), LogisticRegression()), False),
    ],
    ids=range(9),
)
def test_inflated_scores_are_calibrated_before_costs_decide(member, is_inflated):
    def scores(**how):
        return wb.ThresholdClassifier(member, costs=COSTS, **how).fit(X, Y).predict_proba(X)[:, 0]

    assert_close(scores(), scores(calibrate=is_inflated))
    assert abs(scores().mean() - IS_RARE.mean()) < 0.03
    table = wb.compare(DATA, {"m": member}, costs=COSTS, folds=2).cost_table
    assert np.isnan(table.threshold_cost["m"]) == is_inflated


@pytest.mark.parametrize(
    "scheme", ["NaiveBayes", 'FilteredClassifier -F "SMOTE -P 50" -W NaiveBayes']
)
def test_the_printed_command_costs_what_compare_shows(scheme, cli):
    """After so mild a sampler, a threshold on the raw scores would look the cheaper choice."""
    DATA.save("a.arff")
    words = ["a.arff", "--costs=ill=6", "--scheme", scheme, "--folds=3", "--store=r.db"]
    shown = cli("compare", *words).out
    (line,) = (line for line in shown.splitlines() if line.startswith("  wekabridge train"))
    options = shlex.split(line)[2:-2]
    options += [] if "--costs" in options else ["--costs=ill=6"]
    assert cli("evaluate", *options, "--folds=3", "--predictions=p.csv").code == 0
    rows = pd.read_csv("p.csv").query("actual != predicted")
    table = wb.open_store("r.db").cost_table
    paid = np.where(rows.actual == "ill", 6, 1).sum()
    assert paid == table[["total_cost", "threshold_cost"]].iloc[0].min()


@pytest.mark.parametrize(
    ("counts", "scorer"),
    [
        ((60, 20), metrics.make_scorer(metrics.f1_score, pos_label="c0")),
        ((60, 20), metrics.make_scorer(metrics.fbeta_score, beta=2, pos_label="c1")),
        ((60, 20), metrics.get_scorer("roc_auc")),
        ((60, 20), metrics.make_scorer(metrics.zero_one_loss, greater_is_better=False)),
        ((40, 20, 20), metrics.get_scorer("f1_macro")),
        ((40, 20, 20), metrics.get_scorer("roc_auc_ovr")),
    ],
)
def test_a_scorer_gives_what_it_does_in_scikit_learn(counts, scorer):
    features, y = blobs(counts)
    model, data = LogisticRegression(), wb.Dataset.from_arrays(features, y)
    metric = wb.metrics.make_metric(scorer, "own")
    found = wb.compare(data, [model], metrics=[metric], folds="training").table.own.iloc[0]
    assert_close(metric.sign * found, scorer(model.fit(features, y), features, y), 1e-9)


def test_a_threshold_is_tuned_for_a_scorer():
    scorer = metrics.make_scorer(metrics.f1_score, pos_label="ill")
    own, ours = (wb.ThresholdClassifier("NaiveBayes", metric=m).fit(X, Y) for m in (scorer, "f1"))
    assert own.threshold_ == ours.threshold_


def test_weights_reach_the_last_step_of_a_pipeline():
    weights, pipeline = 1 + 3.0 * IS_RARE, make_pipeline(StandardScaler(), LogisticRegression())
    model = wb.ThresholdClassifier(pipeline, metric="f1").fit(X, Y, sample_weight=weights)
    pipeline.fit(X, Y, logisticregression__sample_weight=weights)
    assert_close(model.predict_proba(X), pipeline.predict_proba(X))


def test_a_cost_file_of_the_old_format_is_read_as_weka_reads_it(tmp_path):
    text = "% actual, predicted, cost\n0 1 4\n1 0 2.5\n"
    matrix = java("weka.classifiers.CostMatrix")(3)
    matrix.readOldFormat(java("java.io.StringReader")(text))
    expected = [[matrix.getElement(a, c) for c in range(3)] for a in range(3)]
    result = wb.evaluate("ZeroR", "iris", 2, costs=write(tmp_path, "a.cost", text))
    assert result.costs.to_numpy().tolist() == expected
    with pytest.raises(wb.InputError, match="no class 3"):
        wb.evaluate("ZeroR", "iris", costs=write(tmp_path, "b.cost", "3 0 2\n"))


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] >> 20
    finally:
        tracemalloc.stop()


def test_costs_by_row_take_no_memory_for_the_square_of_the_classes():
    labels = [f"k{i % 80}" for i in range(2000)]
    frame = pd.DataFrame({"fee": np.exp(RANDOM.normal(size=2000)), "class": labels})
    costs = dict.fromkeys(labels, 2) | {"k1": "fee"}
    wb.evaluate("ZeroR", DATA, 2)
    assert peak_megabytes(lambda: wb.evaluate("ZeroR", frame, 2, costs=costs)) < 40  # of 100


def test_many_folds_take_no_memory_for_each_one_s_training_rows():
    data = wb.Dataset.from_arrays(*blobs((3000, 1000)))
    request = DesignRequest(np.arange(4000) // 2)
    assert peak_megabytes(lambda: request.design_for(data)) < 20  # of 60


def test_one_cost_can_stand_for_all_the_other_mistakes():
    rest = wb.evaluate("ZeroR", "iris", 2, costs="Iris-virginica=petalwidth,*=3")
    width = wb.load("iris").X.petalwidth[100:].sum()
    assert rest.total_cost == pytest.approx(50 * 3 + width)
    assert wb.crosscheck(rest, rerun=True).ok
