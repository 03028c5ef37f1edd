"""Weka's own Evaluation of given predictions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.jvm._calls import calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import doubles, from_java, ints
from wekabridge.metrics import (
    LEAST_PROBABILITY,
    OVERALL,
    WEIGHTED,
    Costs,
    MetricValues,
    NumericPredictions,
    Predictions,
    RowCosts,
    cost_values_of,
    decide,
    matrix_text,
)

#: Our name: Evaluation's methods for one class and for the weighted average.
_FROM_DECISIONS = {
    "precision": ("precision", "weightedPrecision"),
    "recall": ("recall", "weightedRecall"),
    "fp_rate": ("falsePositiveRate", "weightedFalsePositiveRate"),
    "specificity": ("trueNegativeRate", "weightedTrueNegativeRate"),
    "f1": ("fMeasure", "weightedFMeasure"),
    "mcc": ("matthewsCorrelationCoefficient", "weightedMatthewsCorrelation"),
}
_FROM_SCORES = {
    "roc_auc": ("areaUnderROC", "weightedAreaUnderROC"),
    "prc_auc": ("areaUnderPRC", "weightedAreaUnderPRC"),
}


def _scorer(
    predictions: Predictions,
    scores: Floats,
    costs: Costs | None,
    sizes: Floats | None,
    curves: bool,
) -> Any:
    task = java("Scorer").score(
        len(predictions.classes),
        ints(predictions.actual),
        doubles(scores),
        doubles(predictions.weights),
        ints(predictions.folds),
        doubles([] if sizes is None else sizes),
        None
        if costs is None
        else matrix_text(costs.cells if isinstance(costs, RowCosts) else costs.tolist()),
        doubles(cost_values_of(predictions) if isinstance(costs, RowCosts) else []),
        curves,
    )
    return run(task)


@calls_java
def weka_values(
    predictions: Predictions, costs: Costs | None, training_sizes: Floats | None, *, curves: bool
) -> MetricValues:
    """Every row goes to Weka, also those without a class or a weight."""
    size = len(predictions.classes)
    by_scores = by_decisions = _scorer(
        predictions, predictions.scores, costs, training_sizes, curves
    )
    if (predictions.predicted != decide(predictions.scores)).any():
        # Weka decides by the largest score, so other decisions reach it as one-hot scores.
        one_hot = (predictions.predicted[:, None] == np.arange(size)).astype(float)
        by_decisions = _scorer(predictions, one_hot, costs, None, False)
    found = values_of(
        by_decisions, by_scores, has_costs=costs is not None, has_priors=training_sizes is not None
    )
    # Weka's floor on a score is far lower than scikit-learn's, which is ours.
    if (
        predictions.scores[np.arange(len(predictions)), predictions.actual] >= LEAST_PROBABILITY
    ).all():
        found["log_loss", OVERALL] = float(by_scores.SFMeanSchemeEntropy()) * math.log(2)
    for label in range(size * curves):
        # One point per distinct score, from the top down, without Weka's closing point.
        points = len(np.unique(predictions.scores[:, label]))
        thresholds, fp_rate, tp_rate, precision = (
            from_java(c)[:points][::-1] for c in by_scores.curve(label)
        )
        found["roc_curve", label] = np.column_stack([thresholds, fp_rate, tp_rate])
        found["pr_curve", label] = np.column_stack([thresholds, tp_rate, precision])
    return found


def values_of(
    by_decisions: Any, by_scores: Any, *, has_costs: bool, has_priors: bool
) -> MetricValues:
    """What Weka's Evaluation says; of the decisions, and of the scores, which may be the same."""
    confusion = [from_java(row) for row in by_decisions.confusionMatrix()]
    size = len(confusion)
    found: MetricValues = {}
    for scorer, methods in ((by_decisions, _FROM_DECISIONS), (by_scores, _FROM_SCORES)):
        for name, (per_class, average) in methods.items():
            found |= {
                (name, label): float(getattr(scorer, per_class)(label)) for label in range(size)
            }
            found[name, WEIGHTED] = float(getattr(scorer, average)())
    overall = {
        "accuracy": by_decisions.pctCorrect() / 100,
        "kappa": by_decisions.kappa(),
        "macro_f1": by_decisions.unweightedMacroFmeasure(),
        "mae": by_scores.meanAbsoluteError(),
        "rmse": by_scores.rootMeanSquaredError(),
        "brier": by_scores.rootMeanSquaredError() ** 2 * (size if size > 2 else 1),
    }
    if has_costs:
        overall |= {"total_cost": by_decisions.totalCost(), "average_cost": by_decisions.avgCost()}
    if has_priors:
        overall["relative_mae"] = by_scores.relativeAbsoluteError()
        overall["relative_rmse"] = by_scores.rootRelativeSquaredError()
    found |= {(name, OVERALL): float(value) for name, value in overall.items()}
    return found | {("confusion", label): row for label, row in enumerate(confusion)}


@calls_java
def weka_numeric_values(predictions: NumericPredictions) -> MetricValues:
    arrays = (predictions.actual, predictions.predicted, predictions.weights, predictions.means)
    return numeric_values_of(run(java("Scorer").scoreNumbers(*map(doubles, arrays))))


def numeric_values_of(evaluation: Any) -> MetricValues:
    found = {
        "correlation": evaluation.correlationCoefficient(),
        "mae": evaluation.meanAbsoluteError(),
        "rmse": evaluation.rootMeanSquaredError(),
        "rae": evaluation.relativeAbsoluteError() / 100,
        "rrse": evaluation.rootRelativeSquaredError() / 100,
    }
    return {(name, OVERALL): float(value) for name, value in found.items()}


@calls_java
def sort_order(values: Floats) -> Ints:
    """The order in which Weka's unstable sort leaves the values, ties included."""
    order: Ints = from_java(java("weka.core.Utils").sort(doubles(values)), np.int32)
    return order
