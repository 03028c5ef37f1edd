"""Cross-validation, metrics and the leak, against Weka itself. No outside folder is needed."""

import numpy as np
import pytest

import wekabridge as wb
from support import assert_close, java, lenient, weka_cross_validation, weka_scores

J48, BAYES = "weka.classifiers.trees.J48", "weka.classifiers.bayes.NaiveBayes"
META, MEMBERS = "weka.classifiers.meta.", ["J48", "NaiveBayes", "IBk"]
VOTE = f"{META}Vote -B {J48} -B {BAYES} -B weka.classifiers.lazy.IBk"
PER_CLASS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "fMeasure",
    "fp_rate": "falsePositiveRate",
    "mcc": "matthewsCorrelationCoefficient",
    "roc_auc": "areaUnderROC",
    "prc_auc": "areaUnderPRC",
}
WEIGHTED = {
    "precision": "weightedPrecision",
    "recall": "weightedRecall",
    "f1": "weightedFMeasure",
    "fp_rate": "weightedFalsePositiveRate",
    "mcc": "weightedMatthewsCorrelation",
    "roc_auc": "weightedAreaUnderROC",
    "prc_auc": "weightedAreaUnderPRC",
}


def standard_schemes(costs):
    """Each as Weka's command line, and as our estimator."""
    cost_sensitive = f'{META}CostSensitiveClassifier -cost-matrix "{costs}"'
    spread = "weka.filters.supervised.instance.SpreadSubsample -M 1"
    return {
        "tree": (J48, wb.WekaClassifier("J48")),
        "bayes": (BAYES, wb.WekaClassifier("NaiveBayes")),
        "boosted stumps": (f"{META}AdaBoostM1", wb.AdaBoostM1()),
        "boosted trees": (f"{META}AdaBoostM1 -W {J48}", wb.AdaBoostM1("J48")),
        "reweighted": (f"{cost_sensitive} -W {J48}", wb.CostSensitiveClassifier("J48", costs)),
        "least expected cost": (
            f"{cost_sensitive} -M -W {BAYES}",
            wb.CostSensitiveClassifier("NaiveBayes", costs, minimize_expected_cost=True),
        ),
        "average vote": (f"{VOTE} -R AVG", wb.Vote(MEMBERS)),
        "majority vote": (f"{VOTE} -R MAJ", wb.Vote(MEMBERS, "majority")),
        "under-sampled": (
            f'{META}FilteredClassifier -F "{spread}" -W {J48}',
            wb.FilteredClassifier("J48", [wb.SpreadSubsample(1)]),
        ),
    }


def assert_metrics_are_wekas(ours, weka):
    assert_close(ours.confusion, [list(row) for row in weka.confusionMatrix()])
    assert_close(
        [ours.accuracy, ours.kappa, ours.mae, ours.rmse],
        [
            weka.pctCorrect() / 100,
            weka.kappa(),
            weka.meanAbsoluteError(),
            weka.rootMeanSquaredError(),
        ],
    )
    for name, method in PER_CLASS.items():
        expected = [getattr(weka, method)(label) for label in range(len(ours.confusion))]
        assert_close(ours.per_class[name], expected)
        assert_close(ours.weighted[name], getattr(weka, WEIGHTED[name])())


@lenient
@pytest.mark.parametrize("scheme", standard_schemes(""))
@pytest.mark.parametrize(
    ("sample", "costs"), [("credit-g", "[0 1; 5 0]"), ("iris", "[0 1 2; 7 0 1; 1 4 0]")]
)
def test_cross_validation_is_wekas(sample, costs, scheme):
    data, (line, estimator) = wb.load(sample), standard_schemes(costs)[scheme]
    weka = weka_cross_validation(line, data, 4, 3)
    for model in (line, estimator):
        result = wb.evaluate(model, data, 4, 3)
        assert_close(result.predictions.scores, weka_scores(weka), 0)
        assert_metrics_are_wekas(result, weka)


def binary(*scores):
    return [[1 - score, score] for score in scores]


THREE = [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.4, 0.4, 0.2], [0.1, 0.2, 0.7], [0.3, 0.6, 0.1]]
#: The actual classes, the scores and the weights.
EDGES = {
    "perfect": ("0011", binary(0.1, 0.2, 0.8, 0.9), None),
    "all wrong": ("0011", binary(0.9, 0.8, 0.2, 0.1), None),
    "tied scores": ("010110", binary(0.3, 0.3, 0.7, 0.7, 0.7, 0.1), None),
    "constant scores": ("0001", binary(0.25, 0.25, 0.25, 0.25), None),
    "nearly tied scores": ("0101", binary(0.3, 0.3 + 1e-9, 0.7 + 1e-9, 0.7), None),
    "hard decisions": ("00111", binary(0, 1, 1, 1, 0), None),
    "tied decisions": ("0110", binary(0.5, 0.5, 0.75, 0.25), None),
    "whole weights": ("01011", binary(0.2, 0.4, 0.6, 0.8, 0.1), [3, 1, 2, 5, 1]),
    "fractional weights": ("01011", binary(0.4, 0.4, 0.6, 0.6, 0.1), [0.5, 1.25, 2, 0.75, 1]),
    "a class never predicted": ("0011", binary(0.1, 0.3, 0.2, 0.4), None),
    "an empty class": ("01001", [*THREE[:3], THREE[0], THREE[4]], None),
    "an empty class predicted": ("01011", THREE, None),
    "one class, all right": ("000", binary(0.1, 0.2, 0.3), None),
    "one class, with errors": ("000", binary(0.1, 0.8, 0.3), None),
    "one row": ("1", binary(0.8), None),
    "an unclassified row": ("0110", [*binary(0.2, 0.9), [0, 0], *binary(0.6)], None),
    "three weighted classes": ("01122", THREE, [1, 2, 0.5, 1, 3]),
}


@lenient
@pytest.mark.parametrize("edge", EDGES)
def test_metrics_are_wekas_at_the_edges(edge):
    actual, scores, weights = EDGES[edge]
    classes = [str(label) for label in range(len(scores[0]))]
    costs = (1 - np.eye(len(classes))) * np.arange(1, len(classes) + 1)[:, None]
    arff = f"@relation r\n@attribute c {{{','.join(classes)}}}\n@data\n" + "\n".join(actual)
    rows = java("weka.core.Instances")(java("java.io.StringReader")(arff))
    rows.setClassIndex(0)
    matrix = "[" + "; ".join(" ".join(map(str, row)) for row in costs) + "]"
    weka = java("weka.classifiers.Evaluation")(
        rows, java("weka.classifiers.CostMatrix").parseMatlab(matrix)
    )
    for place, row in enumerate(rows):
        row.setWeight(1 if weights is None else weights[place])
        weka.evaluateModelOnceAndRecordPrediction(np.array(scores[place], dtype=float), row)
    predictions = wb.Predictions.from_arrays(list(actual), scores, classes, weights=weights)
    ours = wb.metrics.Scores(predictions, matrix)
    assert_metrics_are_wekas(ours, weka)
    assert_close([ours.total_cost, ours.average_cost], [weka.totalCost(), weka.avgCost()])


@lenient
def test_replay_gives_wekas_area_with_and_without_a_leak(screening):
    smote = "wekabridge.filters.FastSMOTE -P 900"
    prepared = wb.WekaSampler(smote).resample(screening)
    leaky = weka_cross_validation(J48, prepared)
    fair = weka_cross_validation(f'{META}FilteredClassifier -F "{smote}" -W {J48}', screening)
    text = (
        f"=== Run information ===\n\nScheme: {J48}\nRelation: {prepared.relation}\n"
        "Test mode: 10-fold cross-validation\n\n=== Stratified cross-validation ===\n"
        f"{leaky.toSummaryString(False)}\n{leaky.toClassDetailsString()}\n{leaky.toMatrixString()}"
    )
    replayed = wb.replay(text, screening)
    assert replayed.ok
    assert_metrics_are_wekas(replayed.evaluation, leaky)
    assert_metrics_are_wekas(replayed.without_leak, fair)
    areas = [weka.areaUnderROC(screening.classes.index("positive")) for weka in (leaky, fair)]
    assert areas[0] > areas[1] + 0.1
    assert all(f"{area:.3f}" in replayed.summary() for area in areas)
