"""All metrics of one set of predictions."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data._attribute import find_label
from wekabridge.metrics import _counts
from wekabridge.metrics._costs import cost_matrix
from wekabridge.metrics._counts import ratio, running_sum, weighted_average
from wekabridge.metrics._curves import Breakeven, PrecisionRecallCurve, Ranking, RocCurve
from wekabridge.metrics._predictions import Predictions

if TYPE_CHECKING:
    import pandas as pd


def default_positive(counts: Any, folds: int) -> int:
    """The smallest minority class with a row for every fold; failing that, with any row."""
    usable = counts >= folds
    usable[np.argsort(counts, kind="stable")[-1]] = False
    return int(np.argmin(np.where(usable if usable.any() else counts > 0, counts, np.inf)))


class Scores:
    """Every metric of some predictions, as Weka defines it. Undefined is NaN.

    Rows with a missing class or no weight are left out, with a warning.

    Parameters
    ----------
    predictions : Predictions
    costs : optional
        In any form that :func:`wekabridge.evaluate` takes.
    positive : label, optional
        The class that the curves are for. By default the smallest with a row for every fold.
    """

    def __init__(self, predictions: Predictions, costs: Any = None, positive: Any = None) -> None:
        predictions._warn_of_unscorable()
        classes, rows = predictions.classes, predictions._scorable()
        self.predictions = predictions
        self._rows = rows
        self._sizes = np.bincount(rows.actual, rows.weights, len(classes)).astype(float)
        self._costs = None if costs is None else cost_matrix(costs, classes, self._sizes)
        if positive is None:
            counts = np.bincount(rows.actual, minlength=len(classes))
            self._positive = default_positive(counts, int(predictions.folds.max(initial=0)) + 1)
        else:
            self._positive = find_label(positive, classes)

    def __repr__(self) -> str:
        own = {name: self._by_class[name][self._positive] for name in ("recall", "roc_auc")}
        return (
            f"<{type(self).__name__}: accuracy {self.accuracy:.4f}; class {self.positive!r}: "
            f"recall {own['recall']:.4f}, ROC area {own['roc_auc']:.4f}>"
        )

    def _repr_html_(self) -> str:
        return str(self.per_class._repr_html_())

    @property
    def positive(self) -> Any:
        """The label of the positive class."""
        return self.predictions.classes[self._positive]

    @property
    def confusion(self) -> pd.DataFrame:
        """Sums of weights: rows are actual classes and columns predicted, in declared order."""
        return self._labelled(self._confusion)

    @property
    def costs(self) -> pd.DataFrame | None:
        """The cost matrix with its labels, laid out as ``confusion``; None without costs."""
        return None if self._costs is None else self._labelled(self._costs)

    @property
    def per_class(self) -> pd.DataFrame:
        """By label: precision, recall, fp_rate, specificity, f1, mcc, roc_auc, prc_auc, support."""
        import pandas as pd

        labels = pd.Index(self.predictions.classes, name="class")
        return pd.DataFrame({**self._by_class, "support": self._sizes}, index=labels)

    @property
    def weighted(self) -> dict[str, float]:
        """Weka's "Weighted Avg." of each per-class metric."""
        sizes = self._confusion.sum(axis=1)
        return {name: weighted_average(values, sizes) for name, values in self._by_class.items()}

    @property
    def accuracy(self) -> float:
        """The share of correct rows. An unclassified row is not correct."""
        return float(ratio(np.trace(self._confusion), self._total_weight))

    @property
    def kappa(self) -> float:
        """Cohen's kappa; 1 if only one class occurs and is always predicted."""
        return _counts.kappa(self._confusion)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        return self._mean_over_classes(self._by_counts["recall"])

    @property
    def g_mean(self) -> float:
        """The geometric mean of the recalls of the classes that occur."""
        with np.errstate(divide="ignore"):
            return float(np.exp(self._mean_over_classes(np.log(self._by_counts["recall"]))))

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that occur."""
        return self._mean_over_classes(self._by_counts["f1"])

    @property
    def mae(self) -> float:
        """The mean absolute error of the scores, over all declared classes."""
        return self._mean_error(self._rows.scores, 1, self._classified_weight)

    @property
    def rmse(self) -> float:
        """The root mean squared error of the scores, over all declared classes."""
        return float(np.sqrt(self._mean_error(self._rows.scores, 2, self._classified_weight)))

    @property
    def total_cost(self) -> float:
        """NaN without costs. An unclassified row pays the highest cost of its class."""
        if self._costs is None:
            return np.nan
        with_unclassified = np.column_stack([self._costs, self._costs.max(axis=1)])
        rows = self._rows
        return running_sum(rows.weights * with_unclassified[rows.actual, rows.predicted])

    @property
    def average_cost(self) -> float:
        """``total_cost`` per unit of weight."""
        return float(ratio(self.total_cost, self._total_weight))

    def f_score(self, n: float = 1) -> pd.Series:
        """Each class's F_n, in which recall counts ``n`` times as much as precision."""
        table = self.per_class
        return table.assign(f=_counts.f_score(table.precision, table.recall, n)).f.rename(f"f{n:g}")

    def roc_curve(self, label: Any = None) -> RocCurve:
        """``(fp_rate, tp_rate, thresholds)`` of a class, by default the positive one."""
        return self._ranking(self._index(label)).roc_curve()

    def precision_recall_curve(self, label: Any = None) -> PrecisionRecallCurve:
        """``(precision, recall, thresholds)`` of a class, by default the positive one."""
        return self._ranking(self._index(label)).precision_recall_curve()

    def breakeven(self, label: Any = None) -> Breakeven:
        """``(value, threshold)`` at which a class's precision equals its recall."""
        return self._ranking(self._index(label)).breakeven()

    def _index(self, label: Any) -> int:
        return self._positive if label is None else find_label(label, self.predictions.classes)

    def _labelled(self, matrix: Floats) -> pd.DataFrame:
        import pandas as pd

        actual = pd.Index(self.predictions.classes, name="actual")
        return pd.DataFrame(matrix, actual, actual.rename("predicted"), copy=True)

    def _ranking(self, index: int) -> Ranking:
        rows = self._rows
        return Ranking(rows.actual == index, rows.scores[:, index], rows.weights)

    @cached_property
    def _confusion(self) -> Floats:
        rows = self._rows
        return _counts.tally(rows.actual, rows.predicted, rows.weights, len(rows.classes))

    @property
    def _total_weight(self) -> float:
        return running_sum(self._rows.weights)

    @property
    def _classified_weight(self) -> float:
        return running_sum(self._rows.weights[self._rows.predicted >= 0])

    @cached_property
    def _by_counts(self) -> dict[str, Floats]:
        return _counts.by_class(self._confusion)

    @cached_property
    def _by_class(self) -> dict[str, Floats]:
        rankings = map(self._ranking, range(len(self._sizes)))
        roc, prc = np.array([(r.roc_auc(), r.prc_auc()) for r in rankings]).T
        return {**self._by_counts, "roc_auc": roc, "prc_auc": prc}

    def _mean_over_classes(self, values: Floats) -> float:
        occurring = values[self._confusion.sum(axis=1) > 0]
        return float(ratio(running_sum(occurring), len(occurring)))

    def _mean_error(self, scores: Floats, power: int, total: float) -> float:
        rows = self._rows
        errors = scores.copy()
        errors[np.arange(len(rows)), rows.actual] -= 1
        per_row = np.cumsum(np.abs(errors) ** power, axis=1)[:, -1]
        terms = (rows.weights * per_row / len(rows.classes))[rows.predicted >= 0]
        return float(ratio(running_sum(terms), total))

    def _relative_errors(self, training_sizes: Floats) -> tuple[float, float]:
        """MAE and RMSE in percent of those of each fold's Laplace-smoothed class shares."""
        priors = (training_sizes + 1) / (training_sizes + 1).sum(axis=1, keepdims=True)
        absolute, squared = (
            self._mean_error(priors[self._rows.folds], power, self._total_weight)
            for power in (1, 2)
        )
        return float(ratio(100 * self.mae, absolute)), float(
            ratio(100 * self.rmse, np.sqrt(squared))
        )

    @property
    def _overall(self) -> dict[str, float]:
        names = ["accuracy", "kappa", "balanced_accuracy", "g_mean", "macro_f1", "mae", "rmse"]
        names += ["total_cost", "average_cost"] if self._costs is not None else []
        return {name: getattr(self, name) for name in names}

    def _for_positive(self) -> dict[str, float]:
        """One row of a results table: the positive class's metrics, then the overall ones."""
        ranking = self._ranking(self._positive)
        own = {name: float(values[self._positive]) for name, values in self._by_counts.items()}
        return {**own, "roc_auc": ranking.roc_auc(), "prc_auc": ranking.prc_auc(), **self._overall}
