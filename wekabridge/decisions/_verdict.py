"""Verdict: how well the outer folds were decided, and how sure that is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekabridge._pickling import pickled
from wekabridge.decisions._goal import Goal
from wekabridge.jvm import Split
from wekabridge.metrics import METRICS, Measures, Predictions
from wekabridge.splits import Design

_BLOCKS = 40


@pickled
class Verdict(NamedTuple):
    """The metric on the outer folds, beside that of the best trivial policy."""

    metric: str
    title: str
    value: float
    interval: tuple[float, float]
    trivial: float
    #: What the trivial policy does, as words that follow "the trivial policy of".
    trivial_policy: str
    beats_trivial: bool

    @classmethod
    def on(
        cls, tested: Predictions, goal: Goal, design: Design, splits: Sequence[Split]
    ) -> Verdict:
        from scipy.special import stdtrit

        # As in Nadeau and Bengio's test, this allows for the training rows that the folds share.
        widening = np.sqrt(
            1 + len(np.unique(tested.rows)) / np.mean([len(s.train) for s in splits])
        )

        def margin(rival: Predictions | None, level: float) -> float:
            error, freedom = goal.error_of(tested, rival, design.groups, _BLOCKS)
            return float(stdtrit(freedom, level) * error * widening)

        (policy, trivial), metric = goal.trivial(tested), goal.metric
        return cls(
            metric.name,
            metric.title,
            goal.value(tested),
            _interval(tested, goal, margin(None, 0.975)),
            goal.value(trivial),
            "giving every row the same scores" if metric.of_scores else policy.description,
            bool(goal.merit(tested) - goal.merit(trivial) > margin(trivial, 0.95)),
        )


def _interval(tested: Predictions, goal: Goal, reach: float) -> tuple[float, float]:
    """``reach`` is the half width that the interval would have if the metric were normal."""
    value, metric = goal.value(tested), goal.metric
    if metric.name in ("total_cost", "average_cost") and np.isfinite(reach):
        measures = Measures(tested, goal.task.costs, goal.task.positive)
        prices, rows = measures.prices, measures.rows
        if (prices >= 0).all():
            paid = prices[np.arange(len(rows)), rows.predicted]
            misses = prices[rows.actual == goal.task.positive].max(axis=1)
            dearest = max(paid.max(), misses.sum() / max(1, len(misses)))
            if metric.name == "average_cost":
                dearest *= measures.repeats / measures.total_weight
            return _gamma_interval(value, (reach / 1.96) ** 2, dearest)
    is_share = metric.name in METRICS and metric.higher_is_better  # these cannot pass 1
    return value - reach, min(value + reach, 1) if is_share else value + reach


def _gamma_interval(total: float, variance: float, dearest: float) -> tuple[float, float]:
    """Fay and Feuer's, for a sum of rare amounts. Its top allows for one more dear mistake."""
    from scipy.special import gammaincinv

    def quantile(mean: float, spread: float, level: float) -> float:
        if not (mean and spread):
            return mean
        return float(gammaincinv(mean**2 / spread, level) * spread / mean)

    return quantile(total, variance, 0.025), quantile(total + dearest, variance + dearest**2, 0.975)
