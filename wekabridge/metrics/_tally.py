"""The counts and sums from which every metric of some predictions follows."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.metrics._counts import one_against_rest, ratio, running_sum, summed_by_cell
from wekabridge.metrics._curves import Ranking, areas
from wekabridge.metrics._predictions import (
    Predictions,
    cost_values_of,
    repeats_of,
    scorable,
)
from wekabridge.metrics._row_costs import Costs, RowCosts, costs_of_class, decide_by_cost

#: Log loss takes no score as lower than this, as in scikit-learn.
LEAST_PROBABILITY = float(np.finfo(float).eps)


class Tally:
    """``costs`` is a matrix with rows actual, and ``positive`` an index into the classes."""

    def __init__(self, predictions: Predictions, costs: Costs | None, positive: int) -> None:
        self.predictions = predictions
        #: The predictions that have both a class and a weight.
        self.rows = scorable(predictions)
        self.costs = costs
        self.positive = positive
        self.sizes = class_sizes(self.rows)
        #: How often the rows were tested over. The sums in a tally cover all those repeats.
        self.repeats = repeats_of(predictions)

    @cached_property
    def confusion(self) -> Floats:
        rows = self.rows
        return summed_by_cell(rows.actual, rows.predicted, rows.weights, len(rows.classes))

    @cached_property
    def by_counts(self) -> dict[str, Floats]:
        """The metrics that follow from the confusion matrix, for each class."""
        return one_against_rest(self.confusion)

    @property
    def total_weight(self) -> float:
        return running_sum(self.rows.weights)

    @property
    def classified_weight(self) -> float:
        return running_sum(self.rows.weights[self.rows.predicted >= 0])

    def ranking(self, label: int) -> Ranking:
        return Ranking(self.rows.actual == label, self.rows.scores[:, label], self.rows.weights)

    def areas(self, label: int) -> tuple[float, float]:
        """The areas under a class's ROC and precision-recall curves."""
        if label not in self._areas:
            rows = self.rows
            self._areas[label] = areas(rows.actual == label, rows.scores[:, label], rows.weights)
        return self._areas[label]

    @cached_property
    def _areas(self) -> dict[int, tuple[float, float]]:
        return {}

    def mean_over_classes(self, values: Floats) -> float:
        occurring = values[self.confusion.sum(axis=1) > 0]
        return float(ratio(running_sum(occurring), len(occurring)))

    def g_mean(self) -> float:
        with np.errstate(divide="ignore"):
            return float(np.exp(self.mean_over_classes(np.log(self.by_counts["recall"]))))

    def mae(self) -> float:
        return self._mean_error(self.rows.scores, 1, self.classified_weight)

    def rmse(self) -> float:
        return float(np.sqrt(self._mean_error(self.rows.scores, 2, self.classified_weight)))

    def brier(self) -> float:
        """With two classes, the two squared errors of a row are one and the same."""
        size = len(self.sizes)
        return self._mean_error(self.rows.scores, 2, self.classified_weight) * (
            size if size > 2 else 1
        )

    def log_loss(self) -> float:
        rows = self.rows
        own = np.maximum(rows.scores[np.arange(len(rows)), rows.actual], LEAST_PROBABILITY)
        losses = (rows.weights * -np.log(own))[rows.predicted >= 0]
        return float(ratio(running_sum(losses), self.classified_weight))

    @cached_property
    def prices(self) -> Floats:
        """For each of ``rows``, what each decision would cost, its weight included.

        Without costs, each mistake costs 1.
        """
        rows, values = self.rows, cost_values_of(self.rows)
        costs = 1 - np.eye(len(self.sizes)) if self.costs is None else self.costs
        prices = np.empty(rows.scores.shape)
        for actual in np.unique(rows.actual):
            own = np.flatnonzero(rows.actual == actual)
            amounts = None if values is None else values[own]
            prices[own] = costs_of_class(costs, actual, amounts, len(own))
        return rows.weights[:, None] * prices

    @property
    def mean_costs(self) -> Floats | None:
        """Costs by row are averaged over the rows of the class that pays them."""
        if not isinstance(self.costs, RowCosts):
            return self.costs
        totals = np.zeros((len(self.sizes), len(self.sizes)))
        np.add.at(totals, self.rows.actual, self.prices)
        return np.asarray(np.nan_to_num(ratio(totals, self.sizes[:, None])))

    def paid_for(self, decisions: Ints) -> Floats:
        """What each of ``rows`` pays. An unclassified one pays the most that it could."""
        prices = self.prices
        own = prices[np.arange(len(prices)), decisions]
        return np.where(decisions < 0, prices.max(axis=1), own)

    def cost_of(self, decisions: Ints) -> float:
        return np.nan if self.costs is None else running_sum(self.paid_for(decisions))

    def total_cost(self) -> float:
        return self.cost_of(self.rows.predicted) / self.repeats

    def average_cost(self) -> float:
        return float(ratio(self.cost_of(self.rows.predicted), self.total_weight))

    def threshold_cost(self) -> float:
        """The total cost if each row got the class of least expected cost under its scores."""
        if self.costs is None:
            return np.nan
        return self.cost_of(self.least_cost_decisions()) / self.repeats

    def least_cost_decisions(self) -> Ints:
        assert self.costs is not None
        return decide_by_cost(self.rows.scores, self.costs, cost_values_of(self.rows))

    def relative_errors(self, training_sizes: Floats) -> tuple[float, float]:
        """MAE and RMSE in percent of those of each fold's Laplace-smoothed class shares."""
        priors = (training_sizes + 1) / (training_sizes + 1).sum(axis=1, keepdims=True)
        absolute, squared = (
            self._mean_error(priors[self.rows.folds], power, self.total_weight) for power in (1, 2)
        )
        relative_mae = float(ratio(100 * self.mae(), absolute))
        return relative_mae, float(ratio(100 * self.rmse(), np.sqrt(squared)))

    def _mean_error(self, scores: Floats, power: int, total: float) -> float:
        rows = self.rows
        errors = scores.copy()
        errors[np.arange(len(rows)), rows.actual] -= 1
        per_row = np.cumsum(np.abs(errors) ** power, axis=1)[:, -1]
        terms = (rows.weights * per_row / len(rows.classes))[rows.predicted >= 0]
        return float(ratio(running_sum(terms), total))


def class_sizes(predictions: Predictions) -> Floats:
    """The weight of each actual class."""
    rows = scorable(predictions)
    return np.bincount(rows.actual, rows.weights, len(rows.classes)).astype(float)
