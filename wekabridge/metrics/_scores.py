"""All metrics of one set of predictions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data import find_label
from wekabridge.metrics._costs import cost_matrix
from wekabridge.metrics._counts import f_score
from wekabridge.metrics._curves import Breakeven, PrecisionRecallCurve, RocCurve
from wekabridge.metrics._predictions import Predictions, scorable, warn_of_unscorable
from wekabridge.metrics._table import Measures
from wekabridge.metrics._tally import class_sizes, default_positive

if TYPE_CHECKING:
    import pandas as pd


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
        warn_of_unscorable(predictions)
        classes = predictions.classes
        matrix = None if costs is None else cost_matrix(costs, classes, class_sizes(predictions))
        if positive is None:
            counts = np.bincount(scorable(predictions).actual, minlength=len(classes))
            index = default_positive(counts, int(predictions.folds.max(initial=0)) + 1)
        else:
            index = find_label(positive, classes)
        self.predictions = predictions
        self._measures = Measures(predictions, matrix, index)

    def __getstate__(self) -> dict[str, Any]:
        # The measures are derived again, so that no pickle depends on how they are computed.
        state = {name: value for name, value in vars(self).items() if name != "_measures"}
        return state | {"_costs": self._measures.costs, "_positive": self._measures.positive}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._measures = Measures(self.predictions, state["_costs"], state["_positive"])

    def __repr__(self) -> str:
        own = {name: self._measures.value(name) for name in ("recall", "roc_auc")}
        return (
            f"<{type(self).__name__}: accuracy {self.accuracy:.4f}; class {self.positive!r}: "
            f"recall {own['recall']:.4f}, ROC area {own['roc_auc']:.4f}>"
        )

    def _repr_html_(self) -> str:
        return str(self.per_class._repr_html_())

    @property
    def positive(self) -> Any:
        """The label of the positive class."""
        return self.predictions.classes[self._measures.positive]

    @property
    def confusion(self) -> pd.DataFrame:
        """Sums of weights: rows are actual classes and columns predicted, in declared order."""
        return self._labelled(self._measures.confusion)

    @property
    def costs(self) -> pd.DataFrame | None:
        """The cost matrix with its labels, laid out as ``confusion``; None without costs."""
        return None if self._measures.costs is None else self._labelled(self._measures.costs)

    @property
    def per_class(self) -> pd.DataFrame:
        """By label: precision, recall, fp_rate, specificity, f1, mcc, roc_auc, prc_auc, support."""
        import pandas as pd

        labels = pd.Index(self.predictions.classes, name="class")
        return pd.DataFrame(
            {**self._measures.by_class, "support": self._measures.sizes}, index=labels
        )

    @property
    def weighted(self) -> dict[str, float]:
        """Weka's "Weighted Avg." of each per-class metric."""
        return self._measures.weighted

    @property
    def accuracy(self) -> float:
        """The share of correct rows. An unclassified row is not correct."""
        return self._measures.value("accuracy")

    @property
    def kappa(self) -> float:
        """Cohen's kappa; 1 if only one class occurs and is always predicted."""
        return self._measures.value("kappa")

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        return self._measures.value("balanced_accuracy")

    @property
    def g_mean(self) -> float:
        """The geometric mean of the recalls of the classes that occur."""
        return self._measures.value("g_mean")

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that occur."""
        return self._measures.value("macro_f1")

    @property
    def mae(self) -> float:
        """The mean absolute error of the scores, over all declared classes."""
        return self._measures.value("mae")

    @property
    def rmse(self) -> float:
        """The root mean squared error of the scores, over all declared classes."""
        return self._measures.value("rmse")

    @property
    def total_cost(self) -> float:
        """NaN without costs. An unclassified row pays the highest cost of its class."""
        return self._measures.value("total_cost")

    @property
    def average_cost(self) -> float:
        """``total_cost`` per unit of weight."""
        return self._measures.value("average_cost")

    def f_score(self, n: float = 1) -> pd.Series:
        """Each class's F_n, in which recall counts ``n`` times as much as precision."""
        table = self.per_class
        return table.assign(f=f_score(table.precision, table.recall, n)).f.rename(f"f{n:g}")

    def roc_curve(self, label: Any = None) -> RocCurve:
        """``(fp_rate, tp_rate, thresholds)`` of a class, by default the positive one."""
        return self._measures.ranking(self._index(label)).roc_curve()

    def precision_recall_curve(self, label: Any = None) -> PrecisionRecallCurve:
        """``(precision, recall, thresholds)`` of a class, by default the positive one."""
        return self._measures.ranking(self._index(label)).precision_recall_curve()

    def breakeven(self, label: Any = None) -> Breakeven:
        """``(value, threshold)`` at which a class's precision equals its recall."""
        return self._measures.ranking(self._index(label)).breakeven()

    def _index(self, label: Any) -> int:
        return (
            self._measures.positive
            if label is None
            else find_label(label, self.predictions.classes)
        )

    def _labelled(self, matrix: Floats) -> pd.DataFrame:
        import pandas as pd

        actual = pd.Index(self.predictions.classes, name="actual")
        return pd.DataFrame(matrix, actual, actual.rename("predicted"), copy=True)


def measures_of(scores: Scores) -> Measures:
    """The arrays behind the scores, which the other packages work on."""
    return scores._measures
