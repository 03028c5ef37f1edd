"""Where Weka's values leave ours, shown by redoing its arithmetic step by step."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.jvm import sort_order
from wekabridge.metrics import (
    WEIGHTED,
    Key,
    MetricValues,
    Predictions,
    f_score,
    ratio,
    running_sum,
    same,
    scorable,
)

MISSING_CLASS = (
    "In its curves, Weka counts a row whose class is missing as a negative of every class, where "
    "we leave it out; in scikit-learn, keep such rows as negatives to get Weka's number."
)
ZERO_WEIGHT = (
    "Weka keeps rows of weight 0 as points of its curves, and two of them at the top scores put "
    "0/0 into its PRC area, where we leave them out."
)
ROUNDING = (
    "Weka finds some counts by subtracting from running totals, so with these weights a count that "
    "should be 0, or very small, comes out as a rounding error."
)


class WekaConventions:
    def __init__(self, predictions: Predictions) -> None:
        self._all = predictions

    @cached_property
    def _as_weka(self) -> MetricValues:
        return _redo(self._all, exact=False)

    @cached_property
    def _without_rounding(self) -> MetricValues:
        return _redo(self._all, exact=True)

    @cached_property
    def _without_conventions(self) -> MetricValues:
        return _redo(scorable(self._all), exact=True)

    def explain(self, key: Key, weka: Any, native: Any) -> str | None:
        """The reason, only if the conventions give Weka's value and their absence gives ours."""
        if key not in self._as_weka or not same(self._as_weka[key], weka):
            return None
        if not same(self._without_conventions.get(key), native):
            return None
        if same(self._without_rounding[key], native):
            return ROUNDING
        causes = {MISSING_CLASS: self._all.actual < 0, ZERO_WEIGHT: self._all.weights == 0}
        return " ".join(sentence for sentence, rows in causes.items() if rows.any())


def _sums(groups: Any, weights: Any, size: int) -> Any:
    sums = np.zeros(size, dtype=weights.dtype)
    np.add.at(sums, groups, weights)
    return sums


def _total(weights: Any) -> Any:
    return np.cumsum(weights)[-1] if len(weights) else 0


def _floats(values: Any) -> Floats:
    return np.asarray(values, dtype=float)


def _redo(rows: Predictions, *, exact: bool) -> MetricValues:
    """Weka's operations in Weka's order; with ``exact``, on fractions in place of doubles."""
    size, weights = len(rows.classes), rows.weights
    if not len(rows):
        return {}
    if exact and (weights != np.round(weights)).any():
        weights = np.array([Fraction(weight) for weight in weights.tolist()], dtype=object)
    known, decided = rows.actual >= 0, rows.predicted >= 0
    counted = known & decided
    confusion = _sums((rows.actual * size + rows.predicted)[counted], weights[counted], size * size)
    confusion = confusion.reshape(size, size)
    classified = _total(weights[known]) - _total(weights[known & ~decided])
    actual, called = np.cumsum(confusion, axis=1)[:, -1], np.cumsum(confusion, axis=0)[-1]
    hits = np.diag(confusion)
    negatives = classified - actual
    tp, fp, fn, tn = map(_floats, (hits, called - hits, actual - hits, negatives - (called - hits)))
    precision, recall = ratio(tp, _floats(called)), ratio(tp, _floats(actual))
    with np.errstate(invalid="ignore"):
        spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    by_class = {
        "precision": precision,
        "recall": recall,
        "f1": f_score(precision, recall),
        "fp_rate": ratio(fp, _floats(negatives)),
        "specificity": ratio(tn, _floats(negatives)),
        "mcc": ratio(tp * tn - fp * fn, spread),
    }
    found: MetricValues = {}
    for label in range(size):
        found |= _redo_curve(rows, weights, label, exact=exact)
    for name in ("roc_auc", "prc_auc"):
        by_class[name] = np.array([found[name, label] for label in range(size)])
    for name, values in by_class.items():
        found |= {(name, label): value for label, value in enumerate(values)}
        with np.errstate(invalid="ignore"):
            terms = (values * _floats(actual))[_floats(actual) > 0]
            found[name, WEIGHTED] = ratio(running_sum(terms), float(classified))
    return found


def _redo_curve(rows: Predictions, weights: Any, label: int, *, exact: bool) -> MetricValues:
    """ThresholdCurve: from the lowest score up, it subtracts each score's rows from the totals."""
    scores = rows.scores[:, label]
    order = np.argsort(scores) if exact else sort_order(scores)
    thresholds, groups = np.unique(scores[order], return_inverse=True)
    above, below, totals = [], [], []
    for side in (rows.actual == label, rows.actual != label):
        totals.append(_total(weights[side]))
        steps = _sums(groups[side[order]], weights[order][side[order]], len(thresholds))[:-1]
        above.append(np.subtract.accumulate(np.concatenate([[totals[-1]], steps])))
        below.append(np.cumsum(np.concatenate([[0], steps])))
    if [counts[-1] for counts in below] != totals:
        above = [np.append(counts, 0) for counts in above]
        below = [np.append(counts, total) for counts, total in zip(below, totals, strict=True)]
    (tp, fp), (fn, tn) = map(_floats, above), map(_floats, below)

    def share(part: Floats, rest: Floats) -> Floats:
        return np.where(part + rest == 0, np.nan, ratio(part, part + rest))

    recall, fp_rate, precision = share(tp, fn), share(fp, tn), share(tp, fp)
    gained, lost = -np.diff(tp, append=0), -np.diff(fp, append=0)
    outranked = np.cumsum(np.append(0, lost[:-1]))
    prc = running_sum((precision[:-1] * -np.diff(recall))[::-1])
    points = slice(len(thresholds) - 1, None, -1)
    return {
        ("roc_auc", label): ratio(running_sum(gained * (outranked + 0.5 * lost)), fp[0] * tp[0]),
        ("prc_auc", label): prc or np.nan,
        ("roc_curve", label): np.column_stack([thresholds[::-1], fp_rate[points], recall[points]]),
        ("pr_curve", label): np.column_stack([thresholds[::-1], recall[points], precision[points]]),
    }
