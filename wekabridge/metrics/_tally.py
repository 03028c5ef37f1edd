"""The counts and sums from which every metric of some predictions follows."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.metrics._counts import one_against_rest, ratio, running_sum, summed_by_cell
from wekabridge.metrics._curves import Ranking
from wekabridge.metrics._predictions import Predictions, scorable


def default_positive(counts: Any, folds: int) -> int:
    """The smallest minority class with a row for every fold; failing that, with any row."""
    usable = counts >= folds
    usable[np.argsort(counts, kind="stable")[-1]] = False
    return int(np.argmin(np.where(usable if usable.any() else counts > 0, counts, np.inf)))


class Tally:
    """``costs`` is a matrix with rows actual, and ``positive`` an index into the classes."""

    def __init__(self, predictions: Predictions, costs: Floats | None, positive: int) -> None:
        self.predictions = predictions
        #: The predictions that have both a class and a weight.
        self.rows = scorable(predictions)
        self.costs = costs
        self.positive = positive
        self.sizes = class_sizes(self.rows)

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
            ranking = self.ranking(label)
            self._areas[label] = ranking.roc_auc(), ranking.prc_auc()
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

    def total_cost(self) -> float:
        if self.costs is None:
            return np.nan
        with_unclassified = np.column_stack([self.costs, self.costs.max(axis=1)])
        rows = self.rows
        return running_sum(rows.weights * with_unclassified[rows.actual, rows.predicted])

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
