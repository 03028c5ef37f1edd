"""The thresholds that plots and sliders offer: at times fewer than the scores, but exact."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.metrics import Measures, Ranking

_MOST_POINTS = 1200


def spread(ranking: Ranking, most: int = _MOST_POINTS) -> Ints:
    """The places of at most ``most`` thresholds, evenly spaced along the ranking's curves."""
    count = len(ranking.thresholds)
    if count <= most:
        return np.arange(count)
    # Precision changes most among the first rows, so the logarithm gives them more places.
    parts = (ranking.tp, ranking.fp, np.log1p(np.arange(count)), -ranking.thresholds)
    distance = np.sum([(part - part[0]) / (np.ptp(part) or 1) for part in parts], axis=0)
    return np.unique(np.searchsorted(distance, np.linspace(0, distance[-1], most)))


def runners_up(measures: Measures) -> Ints:
    """The class that each row gets below the threshold: the best of the others."""
    scores = measures.rows.scores
    others = np.where(np.arange(scores.shape[1]) == measures.positive, -1, scores)
    return np.asarray(others.argmax(axis=1))


def running_cost(measures: Measures, below: Floats, above: Floats) -> Floats:
    """The total with no row called positive, and then at each distinct score from the highest.

    ``below`` and ``above`` are what each row costs on either side of it, weight included.
    """
    places = np.unique(-measures.rows.scores[:, measures.positive], return_inverse=True)[1]
    changes = np.bincount(places, above - below)
    return np.asarray(below.sum() + np.append(0, np.cumsum(changes)))


def shortest_between(lower: float, upper: float, usual: Iterable[float] = ()) -> float:
    """The shortest decimal above ``lower`` and up to ``upper``, which makes the same cut.

    The first of the ``usual`` values that does so comes before it.
    """
    for value in usual:
        if lower < value <= upper:
            return value
    if math.isinf(upper):
        return upper
    exact = Decimal(repr(float(upper)))
    shortened = (float(Context(digits, ROUND_FLOOR).plus(exact)) for digits in range(1, 18))
    return next(value for value in shortened if value > lower)
