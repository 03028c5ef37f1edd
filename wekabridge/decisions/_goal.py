"""What choose goes by, and how sure a difference in it is."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.evaluation import TaskSummary
from wekabridge.metrics import (
    LEAST_PROBABILITY,
    METRICS,
    Aim,
    Measures,
    Metric,
    Policy,
    Predictions,
    RowCosts,
    Rule,
    class_sizes,
    cost_matrix,
    take_predictions,
)
from wekabridge.schemes import TrainingRows

#: For these, the best decision from true probabilities is known, so no threshold has to be tuned.
_BALANCED = ("balanced_accuracy", "g_mean")


@dataclass(frozen=True)
class Goal:
    metric: Metric
    task: TaskSummary

    def aim(self, rows: TrainingRows, *, calibrate: bool) -> Aim:
        """How to decide from probabilities."""
        aim = Aim(self.task.positive, calibrate=calibrate)
        if self.task.costs is not None or self.metric.name == "accuracy":
            return replace(aim, costs=self.task.costs)
        if self.metric.of_scores or self.metric.name in _BALANCED:
            return replace(aim, costs=cost_matrix("balanced", rows.classes, rows.sizes))
        return replace(aim, metric=self.metric)

    def rule_for(self, policy: Policy, sizes: Floats) -> Rule:
        """The rule by which ZeroR follows a trivial policy. Its scores are never 0 or 1."""
        positive, decision = self.task.positive, policy.decision
        if isinstance(decision, RowCosts):
            return Rule(positive, costs=decision)
        if decision == positive:
            return Rule(positive, threshold=LEAST_PROBABILITY)
        if decision == np.where(np.arange(len(sizes)) == positive, -1, sizes).argmax():
            return Rule(positive, threshold=1.0)
        costs = np.ones((len(sizes), len(sizes)))
        costs[:, decision] = 0
        return Rule(positive, costs=costs)

    def value(self, predictions: Predictions) -> float:
        """A model that never names the class has an F1 of 0 here."""
        value = Measures(predictions, self.task.costs, self.task.positive).value(self.metric)
        return 0.0 if np.isnan(value) and self.metric.needs_a_decision else value

    def merit(self, predictions: Predictions) -> float:
        """Higher is better."""
        value = self.metric.sign * self.value(predictions)
        return -np.inf if np.isnan(value) else value

    def quality(self, predictions: Predictions) -> float:
        """What candidates are picked by. Whatever counts decisions is noisier than the log loss."""
        by = self if self.metric.of_scores else replace(self, metric=METRICS["log_loss"])
        return by.merit(predictions)

    def trivial(self, predictions: Predictions) -> tuple[Policy, Predictions]:
        """The best policy that needs no model, with its decisions for these rows."""
        sizes, policies = class_sizes(predictions), self.task.policies
        # A tie goes to the largest class.
        ordered = [policies[c] for c in np.argsort(-sizes, kind="stable")] + policies[len(sizes) :]
        decided = ((policy, policy.applied_to(predictions)) for policy in ordered)
        return max(decided, key=lambda pair: self.merit(pair[1]))

    def error_of(
        self, own: Predictions, rival: Predictions | None, groups: Ints | None, blocks: int
    ) -> tuple[float, int]:
        """The jackknife's standard error, and its degrees of freedom.

        It is of the value, or of its lead on a rival's predictions for the same rows.
        """
        block_of, values = _dealt(own, groups, blocks), []
        for kept in (block_of != block for block in range(block_of.max() + 1)):
            if own.weights[kept].any():
                value = self.value(take_predictions(own, kept))
                value -= 0 if rival is None else self.value(take_predictions(rival, kept))
                is_total = self.metric.name == "total_cost"  # which shrinks with the rows
                values.append(value * (own.weights.sum() / own.weights[kept].sum()) ** is_total)
        known = [value for value in values if np.isfinite(value)]
        if len(known) < 2:
            return np.inf, 1
        return float(np.sqrt((len(known) - 1) * np.var(known))), len(known) - 1


def _dealt(predictions: Predictions, groups: Ints | None, blocks: int) -> Ints:
    """Each prediction's block. A group, or a row that was tested several times, stays whole."""
    units = predictions.rows if groups is None else groups[predictions.rows]
    _, firsts, unit_of = np.unique(units, return_index=True, return_inverse=True)
    shuffled = np.random.RandomState(0).permutation(len(firsts))
    by_class = shuffled[np.argsort(predictions.actual[firsts][shuffled], kind="stable")]
    return np.asarray((np.argsort(by_class) % blocks)[unit_of])
