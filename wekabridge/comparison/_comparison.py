"""Comparison: the results of a grid, with their plots and their document."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from wekabridge import report
from wekabridge._errors import InputError, listed
from wekabridge._files import PathLike
from wekabridge._types import MetricLike
from wekabridge.comparison._costing import Costing
from wekabridge.comparison._entries import Entry
from wekabridge.comparison._inference import GridTests
from wekabridge.comparison._view import ComparisonView
from wekabridge.report import Document, Medium, Reportable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The first pickles look for Entry here.
__all__ = ["Comparison", "Entry"]


class Comparison(Reportable, GridTests):
    """Results over data sets × schemes × repeats × folds. Class metrics are the positive class's.

    ``comparison["SMOTE"]``, or ``comparison["glass", "SMOTE"]`` with several data sets, is the
    :class:`Evaluation` of the first repeat.

    Attributes
    ----------
    datasets, schemes : list of str
        The names of the data sets and of the schemes.
    computed, reused : int
        How many cells this call ran, and how many came from the store.

    Examples
    --------
    >>> import wekabridge as wb
    >>> comparison = wb.compare("iris", ["ZeroR", "J48"], folds=2)
    >>> comparison.table.accuracy.idxmax()
    'J48'
    """

    def __repr__(self) -> str:
        return f"<Comparison of {listed(self.schemes)} on {listed(self.datasets)}>"

    def save_table(
        self, path: PathLike, metric: str = "roc_auc", baseline: str | None = None
    ) -> None:
        """Write the main table, with significance.

        Parameters
        ----------
        path : path
            A name that ends in ``.tex`` (for booktabs) or ``.md`` gets the table for print, with
            mean ± deviation and the best in bold. One in ``.csv`` gets the tests at full precision.
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.
        baseline : str, optional
            The scheme to test against. By default it is each remedy's own base, or else the
            first scheme.
        """
        ComparisonView(self, metric, baseline).save_table(path)

    @property
    def cost_table(self) -> pd.DataFrame:
        """Each scheme's cost beside that of the trivial policies, which always name one class.

        ``threshold_cost`` is what the same scores would cost at the threshold that the costs
        imply. The verdicts are those of the corrected t-test against the best trivial policy.
        """
        self._metric("total_cost")
        costings = {
            name: costing.frame for name in self.datasets if (costing := Costing(self, name))
        }
        if not costings:
            raise InputError("No cell of this comparison has recorded its trivial costs.")
        table = pd.concat(costings, names=["dataset"])
        return table.droplevel("dataset") if len(self.datasets) == 1 else table

    def __document__(self, medium: Medium) -> Document:
        return ComparisonView(self).__document__(medium)

    def plot_roc(self, ax: Axes | None = None, *, dataset: str | None = None) -> Axes:
        """Draw each scheme's ROC curve, from the first repeat.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        dataset : str, optional
            The data set to draw. It is needed if there are several.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_roc(self._evaluations(dataset), ax)

    def plot_precision_recall(self, ax: Axes | None = None, *, dataset: str | None = None) -> Axes:
        """Draw each scheme's precision-recall curve and breakeven point, from the first repeat.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        dataset : str, optional
            The data set to draw. It is needed if there are several.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_precision_recall(self._evaluations(dataset), ax)

    def plot_cost(self, ax: Axes | None = None, *, dataset: str | None = None) -> Axes:
        """Draw each scheme's total cost against the threshold, from the first repeat.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        dataset : str, optional
            Which data set, if there are several.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on. Without costs, they show the number of errors.
        """
        return report.plot_cost(self._evaluations(dataset), ax)

    def plot_ranks(
        self,
        ax: Axes | None = None,
        *,
        metric: MetricLike = "roc_auc",
        test: str = "wilcoxon",
        by: str = "scheme",
    ) -> Axes:
        """Draw the critical-difference diagram. A bar joins schemes that do not differ.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        metric : str or callable, default="roc_auc"
            The metric, by its name or by the function that was given to :func:`compare`.
        test : {"wilcoxon", "nemenyi"}, default="wilcoxon"
            The bars follow Wilcoxon's test with Holm's correction, or Nemenyi's critical
            difference, which is then drawn too.
        by : {"scheme", "remedy", "base"}, default="scheme"
            What to rank, as for :meth:`ranks`.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return self.ranks(metric, by=by)._draw(test, ax)
