"""ROC and precision-recall curves, all from one table of counts per distinct score."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Bools, Floats
from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge.metrics._counts import ratio, running_sum
from wekabridge.metrics._predictions import checked_weights


@pickled
class RocCurve(NamedTuple):
    """Points from (0, 0), whose threshold is infinite, to (1, 1)."""

    fp_rate: Floats
    tp_rate: Floats
    thresholds: Floats


@pickled
class PrecisionRecallCurve(NamedTuple):
    """One point per distinct score, from the highest down."""

    precision: Floats
    recall: Floats
    thresholds: Floats


@pickled
class Breakeven(NamedTuple):
    """Where precision equals recall, and the threshold that reaches it."""

    value: float
    threshold: float


class Ranking:
    """The weight of positives and negatives at or above each distinct score, highest first."""

    def __init__(self, is_positive: Bools, scores: Floats, weights: Floats | None = None) -> None:
        if weights is None or (weights == 1).all():
            # Sorting values is several times faster than sorting indices.
            ranked = np.sort(scores)
            starts = np.flatnonzero(np.concatenate([[len(ranked) > 0], ranked[1:] != ranked[:-1]]))
            distinct = ranked[starts]
            places = np.searchsorted(distinct, np.sort(np.compress(is_positive, scores)))
            self.tp: Floats = np.cumsum(np.bincount(places, minlength=len(distinct))[::-1]).astype(
                float
            )
            self.fp: Floats = (len(ranked) - starts[::-1]) - self.tp
        else:
            counted = weights > 0
            distinct, places = np.unique(scores[counted], return_inverse=True)
            self.tp, self.fp = (
                np.cumsum(
                    np.bincount(places, (weights * side)[counted], len(distinct))[::-1], dtype=float
                )
                for side in (is_positive, ~is_positive)
            )
        self.thresholds: Floats = distinct[::-1]
        self.positives = float(self.tp[-1]) if len(distinct) else 0.0
        self.negatives = float(self.fp[-1]) if len(distinct) else 0.0

    def roc_curve(self) -> RocCurve:
        return RocCurve(
            ratio(np.append(0, self.fp), self.negatives),
            ratio(np.append(0, self.tp), self.positives),
            np.append(np.inf, self.thresholds),
        )

    def precision_recall_curve(self) -> PrecisionRecallCurve:
        precision = ratio(self.tp, self.tp + self.fp)
        return PrecisionRecallCurve(precision, ratio(self.tp, self.positives), self.thresholds)

    def roc_auc(self) -> float:
        if not self.positives or not self.negatives:
            return np.nan
        widths, heights = np.diff(self.fp), self.tp[1:] + self.tp[:-1]
        twice = self.fp[0] * self.tp[0] + np.einsum("i,i", widths, heights)
        return float(twice / 2 / (self.negatives * self.positives))

    def tied_share(self) -> float:
        """The share of (positive, negative) pairs whose scores tie."""
        tied = np.diff(self.tp, prepend=0) * np.diff(self.fp, prepend=0)
        return float(ratio(tied.sum(), self.positives * self.negatives))

    def prc_auc(self) -> float:
        precision, recall, _ = self.precision_recall_curve()
        return running_sum(precision * np.diff(recall, prepend=0)) if self.positives else np.nan

    def hits_among(self, called: ArrayLike) -> Any:
        """The positives among the rows with the highest scores. Ties are shared out evenly."""
        return np.interp(np.asarray(called), np.append(0, self.tp + self.fp), np.append(0, self.tp))

    def breakeven(self) -> Breakeven:
        if not self.positives:
            return Breakeven(np.nan, np.nan)
        # Precision equals recall when as many rows are called positive as there are positives.
        called, hits = self.tp + self.fp, self.hits_among(self.positives)
        reached = self.thresholds[np.searchsorted(called, self.positives)]
        return Breakeven(float(hits / self.positives), float(reached))


def areas(is_positive: Bools, scores: Floats, weights: Floats | None) -> tuple[float, float]:
    """Under the ROC curve and the precision-recall curve."""
    has_weights = weights is not None and (weights != 1).any()
    if has_weights or is_positive.all() or not is_positive.any():
        ranking = Ranking(is_positive, scores, weights)
        return ranking.roc_auc(), ranking.prc_auc()
    # Both grow only at the scores of positives, so the same digits come without the whole table.
    ranked, positives = np.sort(scores), np.sort(scores.compress(is_positive))
    starts = np.flatnonzero(np.append(True, positives[1:] != positives[:-1]))
    steps, sizes = positives[starts], np.diff(starts, append=len(positives))
    below = np.searchsorted(ranked, steps)
    ties = np.zeros_like(sizes)
    has_ties = ranked.take(below + sizes, mode="clip") == steps
    ties[has_ties] = np.searchsorted(ranked, steps[has_ties], "right") - (below + sizes)[has_ties]
    pairs = len(positives) * (len(ranked) - len(positives))
    roc = (sizes * (2 * (below - starts) + ties)).sum() / 2 / pairs
    tp, called = len(positives) - starts[::-1], len(ranked) - below[::-1]
    return float(roc), running_sum(tp / called * np.diff(tp / len(positives), prepend=0))


def area_under(x: Floats, y: Floats) -> float:
    """By trapezoids."""
    return float((np.diff(x) * (y[1:] + y[:-1]) / 2).sum())


def checked_ranking(
    is_positive: ArrayLike, scores: ArrayLike, weights: ArrayLike | None
) -> tuple[Bools, Floats, Floats | None]:
    truth, values = np.asarray(is_positive), np.asarray(scores, dtype=float, order="C")
    if truth.ndim != 1 or truth.shape != values.shape:
        raise InputError(
            f"Expected two flat arrays of one length, not {truth.shape} and {values.shape}."
        )
    if truth.dtype != bool and not ((truth == 0) | (truth == 1)).all():
        raise InputError("is_positive must hold True/False or 1/0. Pass `y == label`.")
    if np.isnan(values).any():
        raise InputError("The scores hold NaN, which cannot be ranked.")
    checked = None if weights is None else checked_weights(weights, len(truth))
    return truth.astype(bool, copy=False), values, checked


def roc_auc(is_positive: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Compute the area under the ROC curve.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each row belongs to the class.
    scores : array-like of float
        The score of each row, on any scale on which higher means more likely positive.
    weights : array-like of shape (n,), optional
        The weight of each row. By default each row weighs 1.

    Returns
    -------
    float
        The chance that a positive row outranks a negative one, with a tie counting half. It is NaN
        if either kind of row is absent.

    Examples
    --------
    >>> roc_auc([True, False, True, False], [0.9, 0.8, 0.7, 0.1])
    0.75
    """
    return areas(*checked_ranking(is_positive, scores, weights))[0]


def prc_auc(is_positive: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Compute the area under the precision-recall curve, as Weka does.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each row belongs to the class.
    scores : array-like of float
        The score of each row, on any scale on which higher means more likely positive.
    weights : array-like of shape (n,), optional
        The weight of each row. By default each row weighs 1.

    Returns
    -------
    float
        The sum of steps that is also called average precision. It is NaN without positive rows.

    Examples
    --------
    >>> round(prc_auc([True, False, True, False], [0.9, 0.8, 0.7, 0.1]), 3)
    0.833
    """
    return areas(*checked_ranking(is_positive, scores, weights))[1]


def roc_curve(
    is_positive: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
) -> RocCurve:
    """Compute the points of the ROC curve.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each row belongs to the class.
    scores : array-like of float
        The score of each row, on any scale on which higher means more likely positive.
    weights : array-like of shape (n,), optional
        The weight of each row. By default each row weighs 1.

    Returns
    -------
    tuple of ndarray
        The ``fp_rate``, ``tp_rate`` and ``thresholds``. The first point is (0, 0), with an infinite
        threshold, and one point for each distinct score follows.

    Examples
    --------
    >>> roc_curve([True, False, True, False], [0.9, 0.8, 0.7, 0.1]).tp_rate.tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    return Ranking(*checked_ranking(is_positive, scores, weights)).roc_curve()


def precision_recall_curve(
    is_positive: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
) -> PrecisionRecallCurve:
    """Compute the points of the precision-recall curve.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each row belongs to the class.
    scores : array-like of float
        The score of each row, on any scale on which higher means more likely positive.
    weights : array-like of shape (n,), optional
        The weight of each row. By default each row weighs 1.

    Returns
    -------
    tuple of ndarray
        The ``precision``, ``recall`` and ``thresholds``, with one point for each distinct score,
        from the highest down.

    Examples
    --------
    >>> curve = precision_recall_curve([True, False, True, False], [0.9, 0.8, 0.7, 0.1])
    >>> curve.precision.round(2).tolist()
    [1.0, 0.5, 0.67, 0.5]
    """
    return Ranking(*checked_ranking(is_positive, scores, weights)).precision_recall_curve()


def breakeven(
    is_positive: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
) -> Breakeven:
    """Find the point at which precision equals recall.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each row belongs to the class.
    scores : array-like of float
        The score of each row, on any scale on which higher means more likely positive.
    weights : array-like of shape (n,), optional
        The weight of each row. By default each row weighs 1.

    Returns
    -------
    tuple of float
        The ``value`` of both there, and the ``threshold`` that reaches it. Tied scores are shared
        out evenly.

    Examples
    --------
    >>> breakeven([True, False, True, False], [0.9, 0.8, 0.7, 0.1])
    Breakeven(value=0.5, threshold=0.8)
    """
    return Ranking(*checked_ranking(is_positive, scores, weights)).breakeven()
