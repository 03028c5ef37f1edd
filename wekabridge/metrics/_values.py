"""Metrics as a flat mapping, in which the toolkits' answers can be laid side by side."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.metrics._predictions import with_repeats
from wekabridge.metrics._table import Measures, NumericMeasures

WEIGHTED = "weighted average"
OVERALL = "overall"

#: A metric's name, and a class index, WEIGHTED or OVERALL.
Key = tuple[str, int | str]
#: Each value is a number, a row of the confusion matrix, or the points of a curve.
MetricValues = dict[Key, Any]

TOLERANCE = 1e-9


def native_values(
    measures: Measures, training_sizes: Floats | None, *, curves: bool
) -> MetricValues:
    """Counts and total costs are sums over all the predictions, as in the other toolkits."""
    if measures.repeats > 1:
        measures = Measures(
            with_repeats(measures.predictions, 1), measures.costs, measures.positive
        )
    found: MetricValues = {(name, OVERALL): value for name, value in measures.overall.items()}
    if training_sizes is not None:
        relative = measures.relative_errors(training_sizes)
        found["relative_mae", OVERALL], found["relative_rmse", OVERALL] = relative
    for name, average in measures.weighted.items():
        found |= {
            (name, label): value for label, value in enumerate(measures.by_class[name].tolist())
        }
        found[name, WEIGHTED] = average
    found |= {("confusion", label): row for label, row in enumerate(measures.confusion)}
    for label in range(len(measures.confusion) * curves):
        ranking = measures.ranking(label)
        fp_rate, tp_rate, _ = ranking.roc_curve()
        precision, recall, thresholds = ranking.precision_recall_curve()
        found["roc_curve", label] = np.column_stack([thresholds, fp_rate[1:], tp_rate[1:]])
        found["pr_curve", label] = np.column_stack([thresholds, recall, precision])
    return found


def numeric_values(measures: NumericMeasures) -> MetricValues:
    return {(name, OVERALL): value for name, value in measures.for_positive().items()}


def difference(first: Any, second: Any) -> float:
    """The largest gap; relative for values above 1. NaN equals NaN and nothing else."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if a.shape != b.shape:
        return np.inf
    with np.errstate(invalid="ignore"):
        gaps = np.abs(a - b) / np.maximum(1, np.minimum(np.abs(a), np.abs(b)))
    alike = (a == b) | (np.isnan(a) & np.isnan(b))
    return float(np.where(alike, 0, np.where(np.isnan(gaps), np.inf, gaps)).max(initial=0))


def same(first: Any, second: Any) -> bool:
    return difference(first, second) <= TOLERANCE
