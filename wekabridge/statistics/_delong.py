"""DeLong, DeLong and Clarke-Pearson's variance of ROC areas on one set of test rows."""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge.metrics import checked_ranking
from wekabridge.statistics._tests import normal_p


@pickled
class DeLong(NamedTuple):
    """Two ROC areas, the confidence interval of the first less the second, and its test."""

    first: float
    second: float
    low: float
    high: float
    z: float
    p: float


def delong_test(
    is_positive: ArrayLike, first: ArrayLike, second: ArrayLike, level: float = 0.95
) -> DeLong:
    """Test whether two models have the same ROC area, from their scores for the same rows.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each test row belongs to the class.
    first : array-like of float
        One model's score for each row.
    second : array-like of float
        The other model's score for each row.
    level : float, default=0.95
        The confidence level of the interval.

    Returns
    -------
    tuple
        The areas ``first`` and ``second``, the interval ``low`` to ``high`` of their difference,
        ``z``, and the two-sided ``p``.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988). "Comparing the Areas under Two or More Correlated
    Receiver Operating Characteristic Curves". Biometrics, 44(3).

    Examples
    --------
    >>> test = delong_test([1, 1, 1, 0, 0, 0], [9, 8, 7, 3, 2, 1], [9, 2, 7, 3, 8, 1])
    >>> test.first, round(test.second, 3), round(test.p, 3)
    (1.0, 0.667, 0.221)
    """
    own, other = (_placements(is_positive, scores) for scores in (first, second))
    areas = float(own[0].mean()), float(other[0].mean())
    error, gap = _standard_error(own[0] - other[0], own[1] - other[1]), areas[0] - areas[1]
    z = gap / error if error else math.copysign(math.inf, gap) if gap else 0.0
    margin = _quantile(level) * error
    return DeLong(*areas, gap - margin, gap + margin, z, normal_p(z))


def delong_interval(
    is_positive: ArrayLike, scores: ArrayLike, level: float = 0.95
) -> tuple[float, float]:
    """Give DeLong's confidence interval for a ROC area.

    Parameters
    ----------
    is_positive : array-like of bool
        Whether each test row belongs to the class.
    scores : array-like of float
        The model's score for each row.
    level : float, default=0.95
        The confidence level.

    Returns
    -------
    tuple of float
        The two ends, kept between 0 and 1.

    Examples
    --------
    >>> [round(end, 3) for end in delong_interval([1, 1, 1, 0, 0, 0], [9, 2, 7, 3, 8, 1])]
    [0.133, 1.0]
    """
    placements = _placements(is_positive, scores)
    area, margin = float(placements[0].mean()), _quantile(level) * _standard_error(*placements)
    return max(0.0, area - margin), min(1.0, area + margin)


def _quantile(level: float) -> float:
    check_level(level)
    return NormalDist().inv_cdf((1 + level) / 2)


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"A confidence level is between 0 and 1, such as 0.95, not {level}.")


def _placements(is_positive: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """For each row, the share of the other class that it is rightly ranked against."""
    truth, values, _ = checked_ranking(is_positive, scores, None)
    positives, negatives = values[truth], values[~truth]
    if min(len(positives), len(negatives)) < 2:
        raise InputError("DeLong's variance needs two positive and two negative rows.")

    def share_below(queries: Floats, others: Floats) -> Floats:
        ranked = np.sort(others)
        twice = np.searchsorted(ranked, queries) + np.searchsorted(ranked, queries, "right")
        return np.asarray(twice / (2 * len(others)))

    return share_below(positives, negatives), 1 - share_below(negatives, positives)


def _standard_error(of_positives: Floats, of_negatives: Floats) -> float:
    return math.sqrt(sum(part.var(ddof=1) / len(part) for part in (of_positives, of_negatives)))
