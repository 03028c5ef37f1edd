"""Turning scores into probabilities, and seeing how far they are from being any."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Bools, Floats
from wekabridge._errors import InputError, whole_number
from wekabridge._pickling import pickled
from wekabridge.metrics._predictions import Predictions, scorable

#: Any slope above 0 keeps the order of the rows.
_LEAST_SLOPE = 1e-3
#: Log odds whose probability rounds to 0, for a class that has no rows.
_NEVER = -1000.0
_BLAS_LOCK = threading.Lock()


@pickled
@dataclass(frozen=True)
class Calibration:
    """Platt's sigmoid on the log odds of each class's score."""

    #: A slope and an intercept for each class; with two classes, only for the second.
    lines: tuple[tuple[float, float], ...]
    #: Added to both sides of the odds, since n rows are no evidence for a score below 1 / n.
    smoothing: float

    @classmethod
    def fit(cls, held_out: Predictions) -> Calibration:
        """From the scores of rows that the model was not trained on."""
        rows = scorable(held_out)
        smoothing, weights = 1 / len(rows), rows.weights / rows.weights.mean()
        odds = _log_odds(rows.scores, smoothing)
        labels = [1] if len(rows.classes) == 2 else range(len(rows.classes))
        return cls(tuple(_line(odds[:, c], rows.actual == c, weights) for c in labels), smoothing)

    def __call__(self, scores: Floats) -> Floats:
        slopes, intercepts = np.array(self.lines).T
        odds = _log_odds(scores[:, -len(slopes) :], self.smoothing) * slopes + intercepts
        shares = np.exp(-np.logaddexp(0, -odds if len(slopes) > 1 else odds * [1, -1]))
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _log_odds(scores: Floats, smoothing: float) -> Floats:
    return np.asarray(np.log((scores + smoothing) / (np.abs(1 - scores) + smoothing)))


def _line(odds: Floats, is_own: Bools, weights: Floats) -> tuple[float, float]:
    from scipy.optimize import minimize
    from scipy.special import expit, logit

    if not is_own.any():
        return _LEAST_SLOPE, _NEVER
    # Platt's targets stop short of 0 and 1, so that a few rows cannot make the sigmoid a step.
    own, others = is_own.sum(), (~is_own).sum()
    targets = np.where(is_own, (own + 1) / (own + 2), 1 / (others + 2))

    def loss(line: Floats) -> tuple[float, Floats]:
        fitted = line[0] * odds + line[1]
        errors = weights * (expit(fitted) - targets)
        total = (weights * (np.logaddexp(0, fitted) - targets * fitted)).sum()
        return total, np.array([(errors * odds).sum(), errors.sum()])

    start = [0.5, logit(targets.mean()) - 0.5 * odds.mean()]
    bounds = [(_LEAST_SLOPE, None), (None, None)]
    with _one_blas_thread():
        slope, intercept = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return float(slope), float(intercept)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """L-BFGS-B wakes OpenBLAS's threads even for two unknowns, and they then spin beside Java's.

    Without the lock, one thread could take another's limit for the user's, and restore that.
    """
    with _BLAS_LOCK, _blas_libraries().limit(limits=1):
        yield


@cache
def _blas_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class Reliability(NamedTuple):
    """For each bin of scores, from the lowest up."""

    mean_score: Floats
    share: Floats
    weight: Floats


def reliability(rows: Predictions, label: int, bins: int) -> Reliability:
    """The bins hold equally many rows as far as ties allow, which suits a rare class."""
    if whole_number(bins, "bins") < 1:
        raise InputError(f"bins must be at least 1, not {bins}.")
    scores = rows.scores[:, label]
    places = np.searchsorted(np.percentile(scores, np.linspace(0, 100, bins + 1)[1:-1]), scores)
    weight, total, own = (
        np.bincount(places, rows.weights * values) for values in (1, scores, rows.actual == label)
    )
    used = weight > 0
    return Reliability(
        total[used] / weight[used], own[used] / weight[used], weight[used].astype(float)
    )
