"""How scores become decisions: at a threshold, or by least expected cost."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge.metrics._calibration import Calibration
from wekabridge.metrics._counts import ratio
from wekabridge.metrics._predictions import (
    Predictions,
    cost_values_of,
    decide,
    decide_at,
)
from wekabridge.metrics._row_costs import (
    Costs,
    RowCosts,
    cost_columns,
    costs_as_json,
    costs_from_json,
    decide_by_cost,
)
from wekabridge.metrics._table import Measures, Metric

_CUTS_AT_ONCE = 48


@pickled
@dataclass(frozen=True)
class Rule:
    """Without a threshold or costs, the largest score decides."""

    positive: int = 0
    threshold: float | None = None
    costs: Costs | None = None
    calibration: Calibration | None = None

    def scores(self, raw: Floats) -> Floats:
        return raw if self.calibration is None else self.calibration(raw)

    def decide(self, scores: Floats, cost_values: Floats | None) -> Ints:
        if self.costs is not None:
            return decide_by_cost(scores, self.costs, cost_values)
        if self.threshold is None:
            return decide(scores)
        return decide_at(self.threshold, scores, self.positive)

    def applied_to(self, predictions: Predictions) -> Predictions:
        scores = self.scores(predictions.scores)
        decisions = self.decide(scores, cost_values_of(predictions))
        return replace(predictions, scores=scores, predicted=decisions)

    @property
    def cut(self) -> float | None:
        """The threshold, also where two classes and fixed costs imply one."""
        return (
            self.threshold if self.costs is None else implied_threshold(self.costs, self.positive)
        )

    def describe(self, classes: Sequence[Any]) -> str:
        score = "score" if self.calibration is None else "calibrated probability"
        if self.cut is not None:
            return f"A row is called {classes[self.positive]} from a {score} of {self.cut:.3g} up."
        if self.costs is None:
            return f"Each row gets the class with the largest {score}."
        columns = "".join(f" and its {name}" for name in cost_columns(self.costs))
        return f"Each row gets the class of least expected cost, by its {score}{columns}."

    def as_json(self) -> dict[str, Any]:
        sigmoid = self.calibration
        return {
            "positive": self.positive,
            "threshold": self.threshold,
            "costs": costs_as_json(self.costs),
            "calibration": sigmoid and {"lines": sigmoid.lines, "smoothing": sigmoid.smoothing},
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Rule:
        stored = values["calibration"]
        calibration = stored and Calibration(
            tuple(map(tuple, stored["lines"])), stored["smoothing"]
        )
        costs = costs_from_json(values["costs"])
        return cls(values["positive"], values["threshold"], costs, calibration)


def implied_threshold(costs: Costs, positive: int) -> float | None:
    """The probability at which both decisions cost the same. None if there is no single one."""
    if isinstance(costs, RowCosts) or len(costs) != 2:
        return None
    miss, alarm = (costs[c, 1 - c] - costs[c, c] for c in (positive, 1 - positive))
    return float(ratio(alarm, alarm + miss))


@dataclass(frozen=True)
class Aim:
    """What the user asks of a rule."""

    positive: int
    threshold: float | None = None
    costs: Costs | None = None
    metric: Metric | None = None
    calibrate: bool = False

    def __post_init__(self) -> None:
        if sum(part is not None for part in (self.threshold, self.costs, self.metric)) > 1:
            raise InputError(
                "Give only one of a threshold, costs and a metric, since each decides alone."
            )
        cut = self.threshold
        is_number = isinstance(cut, numbers.Real) and not isinstance(cut, bool)
        if cut is not None and not (is_number and 0 < cut <= 1):
            raise InputError(
                f"A threshold is a probability above 0 and at most 1, such as 0.05, not {cut!r}."
            )
        if self.metric is not None:
            check_worth_seeking(self.metric)
            if self.metric.of_scores or self.metric.needs_costs:
                advice = "the costs themselves" if self.metric.needs_costs else "one such as f1"
                raise InputError(
                    f"A threshold cannot be tuned for the metric {self.metric.name}. Give {advice}."
                )

    @property
    def needs_held_out_rows(self) -> bool:
        return self.calibrate or self.metric is not None

    def rule(self, held_out: Predictions | None = None) -> Rule:
        threshold = None if self.threshold is None else float(self.threshold)
        rule = Rule(self.positive, threshold, self.costs)
        if held_out is None:
            return rule
        if self.calibrate:
            rule = replace(rule, calibration=Calibration.fit(held_out))
        if self.metric is None:
            return rule
        measures = Measures(rule.applied_to(held_out), None, self.positive)
        return replace(rule, threshold=_best_threshold(measures, self.metric))


def check_worth_seeking(metric: Metric) -> None:
    if metric.one_sided:
        raise InputError(
            f"The metric {metric.name} counts only one kind of mistake, so a useless model can "
            "have its best value. Use costs, or a metric such as f1 or balanced_accuracy."
        )


def _best_threshold(measures: Measures, metric: Metric) -> float:
    """Cuts lie halfway between a positive row's score and the next lower one, or above all."""
    rows, positive = measures.rows, measures.positive
    distinct = np.unique(np.append(rows.scores[:, positive], 0))
    own = np.searchsorted(distinct, np.unique(rows.scores[rows.actual == positive, positive]))
    own = own[own > 0]
    cuts = np.append((distinct[own] + distinct[own - 1]) / 2, min(1, (distinct[-1] + 1) / 2))

    def merit(cut: float) -> float:
        value = measures.deciding(decide_at(cut, rows.scores, positive)).value(metric)
        return -np.inf if np.isnan(value) else metric.sign * value

    while True:  # among many, a coarse search narrows down the range for a finer one
        step = math.ceil(len(cuts) / _CUTS_AT_ONCE)
        merits = np.array([merit(cut) for cut in cuts[::step]])
        tied = np.flatnonzero(merits == merits.max())
        best = step * int(tied[(len(tied) - 1) // 2])
        if step == 1:
            return float(cuts[best])
        cuts = cuts[max(0, best - step) : best + step + 1]
