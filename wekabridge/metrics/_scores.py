"""All metrics of one set of predictions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from wekabridge._errors import InputError, listed
from wekabridge._pickling import pickled
from wekabridge._types import CostsLike, Label
from wekabridge.data import find_label
from wekabridge.metrics._calibration import reliability
from wekabridge.metrics._costs import check_costs, cost_matrix
from wekabridge.metrics._counts import f_score
from wekabridge.metrics._curves import Breakeven, PrecisionRecallCurve, RocCurve
from wekabridge.metrics._positive import default_positive
from wekabridge.metrics._predictions import Predictions, cost_values_of, warn_of_unscorable
from wekabridge.metrics._row_costs import cost_cells
from wekabridge.metrics._table import Measures
from wekabridge.metrics._tally import class_sizes

if TYPE_CHECKING:
    import pandas as pd


TOP_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)


@pickled
class Scores:
    """Every metric of some predictions, as Weka defines it. An undefined value is NaN.

    Rows with a missing class or no weight are left out, with a warning. If the test was repeated,
    counts and total costs are means over the repeats.

    Parameters
    ----------
    predictions : Predictions
        The predictions to score.
    costs : dict, str or matrix, optional
        The cost of each error, in any form that :func:`wekabridge.evaluate` takes.
    positive : label, optional
        The class that the curves are for. The default is that of :func:`wekabridge.evaluate`.

    Examples
    --------
    >>> import wekabridge as wb
    >>> predictions = wb.Predictions.from_arrays([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1])
    >>> scores = wb.metrics.Scores(predictions, costs={0: 5})
    >>> scores.accuracy, scores.total_cost
    (0.75, 5.0)
    """

    def __init__(
        self,
        predictions: Predictions,
        costs: CostsLike | None = None,
        positive: Label | None = None,
    ) -> None:
        classes, matrix = predictions.classes, None
        if costs is not None:
            matrix = cost_matrix(costs, classes, class_sizes(predictions))
            check_costs(matrix, classes, cost_values_of(predictions))
        if positive is None:
            rows = next(Measures(predictions, None, 0).by_repeat()).rows
            index = default_positive(np.bincount(rows.actual, minlength=len(classes)))
        else:
            index = find_label(positive, classes)
        warn_of_unscorable(predictions)
        self.predictions, self._costs, self._positive = predictions, matrix, index

    @cached_property
    def _measures(self) -> Measures:
        return Measures(self.predictions, self._costs, self._positive)

    def __repr__(self) -> str:
        own = {name: self._measures.value(name) for name in ("recall", "roc_auc")}
        return (
            f"<{type(self).__name__}: accuracy {self.accuracy:.4f}; class {self.positive!r}: "
            f"recall {own['recall']:.4f}, ROC area {own['roc_auc']:.4f}>"
        )

    def _repr_html_(self) -> str:
        return str(self.per_class._repr_html_())

    @property
    def positive(self) -> Label:
        """The label of the positive class."""
        return cast(Label, self.predictions.classes[self._measures.positive])

    @property
    def confusion(self) -> pd.DataFrame:
        """Sums of weights: rows are actual classes and columns predicted, in declared order."""
        return self._labelled(self._measures.confusion / self._measures.repeats)

    @property
    def costs(self) -> pd.DataFrame | None:
        """The cost matrix with its labels, laid out as ``confusion``; None without costs."""
        return (
            None
            if self._measures.costs is None
            else self._labelled(cost_cells(self._measures.costs))
        )

    @property
    def per_class(self) -> pd.DataFrame:
        """By label: precision, recall, fp_rate, specificity, f1, mcc, roc_auc, prc_auc, support."""
        import pandas as pd

        labels = pd.Index(self.predictions.classes, name="class")
        support = self._measures.sizes / self._measures.repeats
        return pd.DataFrame({**self._measures.by_class, "support": support}, index=labels)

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
    def brier(self) -> float:
        """The Brier score: the scores' mean squared error, summed over three or more classes."""
        return self._measures.value("brier")

    @property
    def log_loss(self) -> float:
        """The mean negative natural logarithm of the true class's score, as in scikit-learn."""
        return self._measures.value("log_loss")

    @property
    def total_cost(self) -> float:
        """The sum of the costs, or NaN without any. An unclassified row pays its highest cost."""
        return self._measures.value("total_cost")

    @property
    def average_cost(self) -> float:
        """``total_cost`` per unit of weight."""
        return self._measures.value("average_cost")

    def f_score(self, n: float = 1) -> pd.Series:
        """Compute each class's F-measure.

        Parameters
        ----------
        n : float, default=1
            Recall counts this many times as much as precision.

        Returns
        -------
        Series
            The F-measure by label.
        """
        table = self.per_class
        return table.assign(f=f_score(table.precision, table.recall, n)).f.rename(f"f{n:g}")

    def roc_curve(self, label: Label | None = None) -> RocCurve:
        """Compute the points of a class's ROC curve.

        Parameters
        ----------
        label : label, optional
            The class. By default it is the positive one.

        Returns
        -------
        tuple of ndarray
            The ``fp_rate``, ``tp_rate`` and ``thresholds``. The first point is (0, 0), with an
            infinite threshold, and one point for each distinct score follows.
        """
        return self._measures.ranking(self._index(label)).roc_curve()

    def precision_recall_curve(self, label: Label | None = None) -> PrecisionRecallCurve:
        """Compute the points of a class's precision-recall curve.

        Parameters
        ----------
        label : label, optional
            The class. By default it is the positive one.

        Returns
        -------
        tuple of ndarray
            The ``precision``, ``recall`` and ``thresholds``, with one point for each distinct
            score, from the highest down.
        """
        return self._measures.ranking(self._index(label)).precision_recall_curve()

    def breakeven(self, label: Label | None = None) -> Breakeven:
        """Find the point at which a class's precision equals its recall.

        Parameters
        ----------
        label : label, optional
            The class. By default it is the positive one.

        Returns
        -------
        tuple of float
            The ``value`` of both there, and the ``threshold`` that reaches it. Tied scores are
            shared out evenly.
        """
        return self._measures.ranking(self._index(label)).breakeven()

    def precision_at(self, k: float, label: Label | None = None) -> float:
        """The precision among the rows with the highest scores.

        Parameters
        ----------
        k : int or float
            A number of rows, or below 1 a share of them. Tied scores are shared out evenly.
        label : label, optional
            The class. By default it is the positive one.

        Returns
        -------
        float
            The share of those rows that belong to the class.
        """
        return float(self.gains([k], label).precision.iloc[0])

    def gains(self, tops: Sequence[float] = TOP_SHARES, label: Label | None = None) -> pd.DataFrame:
        """What is found by looking only at the rows with the highest scores.

        Parameters
        ----------
        tops : sequence of numbers, default=(0.01, 0.05, 0.1, 0.2, 0.5)
            Each is a number of rows, or below 1 a share of them.
        label : label, optional
            The class. By default it is the positive one.

        Returns
        -------
        DataFrame
            For each top: its ``rows``, their ``share`` of all rows, their ``precision``, the
            ``gain`` (the share of the class that they hold) and the ``lift`` (gain over share).
        """
        import pandas as pd

        total = self._measures.total_weight / self._measures.repeats
        given = np.asarray(tops, dtype=float)
        rows = np.where(given < 1, given * total, given)
        if not ((rows > 0) & (rows <= total)).all():
            raise InputError(
                f"A top is a share below 1, or a number of rows up to {total:g}, not "
                f"{listed(tops)}."
            )
        return pd.DataFrame(self._measures.gains(rows, self._index(label)))

    def reliability(self, bins: int = 10, label: Label | None = None) -> pd.DataFrame:
        """Whether the scores can be read as probabilities.

        Parameters
        ----------
        bins : int, default=10
            The rows are sorted by score, and cut into this many bins of about equal size.
        label : label, optional
            The class. By default it is the positive one.

        Returns
        -------
        DataFrame
            For each bin: its ``mean_score``, the class's true ``share`` of it, and its ``weight``.
        """
        import pandas as pd

        return pd.DataFrame(reliability(self._measures.rows, self._index(label), bins)._asdict())

    def _index(self, label: Any) -> int:
        return (
            self._measures.positive
            if label is None
            else find_label(label, self.predictions.classes)
        )

    def _labelled(self, matrix: Any) -> pd.DataFrame:
        import pandas as pd

        actual = pd.Index(self.predictions.classes, name="actual")
        return pd.DataFrame(matrix, actual, actual.rename("predicted"), copy=True)


def measures_of(scores: Scores) -> Measures:
    """The arrays behind the scores, which the other packages work on."""
    return scores._measures
