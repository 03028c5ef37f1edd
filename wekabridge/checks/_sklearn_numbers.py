"""scikit-learn's values for the predictions of a numeric class."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.feature_selection import r_regression

from wekabridge.metrics import (
    OVERALL,
    Key,
    MetricValues,
    NumericMeasures,
    NumericPredictions,
    ratio,
    same,
)

_ONE_PASS = (
    "Weka takes the correlation from running sums of squares, which lose digits where the numbers "
    "are far from 0 or hardly vary. scikit-learn centres them first."
)


def sklearn_numeric_values(measures: NumericMeasures) -> MetricValues:
    """Its correlation takes no weights, and it has no notion of a row without an answer."""
    rows = measures.answered
    if not len(rows):
        return {}
    losses = {"mae": metrics.mean_absolute_error, "rmse": metrics.root_mean_squared_error}
    found = {
        name: loss(rows.actual, rows.predicted, sample_weight=rows.weights)
        for name, loss in losses.items()
    }
    if len(rows) == len(measures.rows):
        for relative, name in (("rae", "mae"), ("rrse", "rmse")):
            of_mean = losses[name](rows.actual, rows.means, sample_weight=rows.weights)
            found[relative] = float(ratio(found[name], of_mean))
    if not np.ptp(rows.weights):
        found["correlation"] = _correlation(rows)
    return {(name, OVERALL): float(value) for name, value in found.items()}


def _correlation(rows: NumericPredictions) -> float:
    centred = rows.predicted - rows.predicted.mean()
    return float(r_regression(centred[:, None], rows.actual)[0]) if len(rows) > 1 else 0.0


@dataclass(frozen=True)
class OnePassCorrelation:
    measures: NumericMeasures

    def explain(self, key: Key, other: Any, native: Any, /) -> str | None:
        """The reason, only if Weka's formula gives scikit-learn's value on centred numbers."""
        if key != ("correlation", OVERALL):
            return None
        rows = self.measures.answered
        actual, predicted = (values - values.mean() for values in (rows.actual, rows.predicted))
        centred = NumericMeasures(replace(rows, actual=actual, predicted=predicted))
        return _ONE_PASS if same(centred.correlation(), other) else None
