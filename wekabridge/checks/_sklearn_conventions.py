"""Where scikit-learn's values leave ours, shown by recomputing ours under its conventions."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.checks._sklearn_values import DEFAULT_AVERAGE
from wekabridge.metrics import (
    WEIGHTED,
    Key,
    MetricValues,
    Predictions,
    Scores,
    measures_of,
    native_values,
    ratio,
    same,
    weighted_average,
)

UNCLASSIFIED = (
    "Weka leaves a row whose scores are all 0 unclassified, where argmax gives scikit-learn the "
    "first class; drop such rows before calling it to get Weka's per-class values."
)
UNDEFINED = (
    "The value is 0/0, which Weka shows as undefined and scikit-learn as 0; for precision and "
    "recall, zero_division=np.nan gives Weka's answer."
)
SPREAD = (
    "One class's value is undefined, which makes Weka's average undefined, while scikit-learn "
    "counts it as 0; np.average(precision_score(y, p, average=None, zero_division=np.nan), "
    "weights=support) spreads it as Weka does."
)
NO_POSITIVES = (
    "The class has no rows, so recall is undefined in Weka, while scikit-learn takes it as 1."
)
ONE_CLASS = (
    "Only one class occurs and is predicted, which is a kappa of 1 in Weka and undefined in "
    "scikit-learn."
)
PREDICTED_ONLY = (
    "Weka's macro average skips a class that is predicted but never occurs, as does "
    "f1_score(y, p, labels=np.unique(y), average='macro')."
)
ONE_MCC = (
    "Weka averages each class's MCC against the rest, where matthews_corrcoef is one statistic of "
    "the whole matrix; average matthews_corrcoef(y == c, p == c) by class size to get Weka's."
)
MACRO = (
    "Weka weights each class by its size and skips empty ones, where scikit-learn's default is the "
    "plain mean over all classes; average='weighted' gives Weka's number."
)


class SklearnConventions:
    def __init__(self, rows: Predictions) -> None:
        self._rows = rows
        self._by_argmax = Scores(replace(rows, predicted=np.maximum(rows.predicted, 0)))

    @cached_property
    def _ours(self) -> MetricValues:
        return native_values(measures_of(Scores(self._rows)), None, curves=True)

    @cached_property
    def _all_classified(self) -> MetricValues:
        return native_values(measures_of(self._by_argmax), None, curves=True)

    def explain(self, key: Key, sklearn: Any, native: Any) -> str | None:
        """The reasons, only if they lead from our value to scikit-learn's."""
        own_key = (key[0], WEIGHTED) if key[1] == DEFAULT_AVERAGE else key
        if not same(self._ours[own_key], native):
            return None
        value = self._all_classified[own_key]
        reasons = [] if same(value, native) else [UNCLASSIFIED]
        for reason, changed in self._steps(key, value):
            if not same(changed, value):
                reasons.append(reason)
                value = changed
        # With inexact weights, the 0 of an undefined MCC is a quotient of rounding errors.
        blurred = key[0] == "mcc" and self._has_no_spread(key[1]) and not abs(sklearn) > 1e-6
        return " ".join(reasons) if reasons and (same(value, sklearn) or blurred) else None

    def _has_no_spread(self, label: int | str) -> bool:
        if isinstance(label, int):
            return bool(np.isnan(self._all_classified["mcc", label]))
        confusion = measures_of(self._by_argmax).confusion
        return bool(min(np.count_nonzero(confusion.sum(axis=axis)) for axis in (0, 1)) == 1)

    def _steps(self, key: Key, value: Any) -> list[tuple[str, Any]]:
        """Each convention that can touch the metric, with its value once it applies."""
        (name, label), scores = key, self._by_argmax
        actual, called = (
            measures_of(scores).confusion.sum(axis=1),
            measures_of(scores).confusion.sum(axis=0),
        )
        if name == "kappa":
            return [(ONE_CLASS, np.nan)] if np.count_nonzero(actual + called) == 1 else []
        if name == "macro_f1":
            f1 = np.nan_to_num(measures_of(scores).by_class["f1"])
            return [
                (SPREAD, f1[actual > 0].mean()),
                (PREDICTED_ONLY, f1[actual + called > 0].mean()),
            ]
        if name == "pr_curve":
            return [(NO_POSITIVES, np.nan_to_num(value, nan=1))]
        if name not in measures_of(scores).by_class:
            return []
        values = (
            measures_of(scores).by_class[name]
            if name == "roc_auc"
            else np.nan_to_num(measures_of(scores).by_class[name])
        )
        if label == DEFAULT_AVERAGE:
            return [(MACRO, values.mean())]
        if isinstance(label, int):
            return [(UNDEFINED, values[label])]
        steps = [(SPREAD, weighted_average(values, actual))]
        if name == "mcc":
            steps.append(
                (
                    ONE_MCC,
                    0.0
                    if self._has_no_spread(label)
                    else _matrix_mcc(measures_of(scores).confusion),
                )
            )
        return steps


def _matrix_mcc(confusion: Floats) -> float:
    """Gorodkin's statistic."""
    total, actual, called = confusion.sum(), confusion.sum(axis=1), confusion.sum(axis=0)
    spread = np.sqrt((total**2 - called @ called) * (total**2 - actual @ actual))
    return float(ratio(np.trace(confusion) * total - actual @ called, spread))
