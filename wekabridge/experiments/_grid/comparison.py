"""Comparison: the results of a grid, with their plots and their document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wekabridge import report
from wekabridge._errors import listed
from wekabridge._files import PathLike
from wekabridge.experiments._grid.entries import Entry
from wekabridge.experiments._grid.tables import GridTables
from wekabridge.experiments._grid.view import ComparisonView
from wekabridge.report import Document, Medium, Reportable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The first pickles look for Entry here.
__all__ = ["Comparison", "Entry"]


class Comparison(Reportable, GridTables):
    """Results over data sets × schemes × repeats × folds. Class metrics are the positive class's.

    ``comparison["SMOTE"]``, or ``comparison["glass", "SMOTE"]`` with several data sets, is the
    :class:`Evaluation` of the first repeat.

    Attributes
    ----------
    datasets, schemes : list of str
    computed, reused : int
        How many cells this call ran, and how many came from the store.
    """

    def __repr__(self) -> str:
        return f"<Comparison of {listed(self.schemes)} on {listed(self.datasets)}>"

    def save_table(
        self, path: PathLike, metric: str = "roc_auc", baseline: str | None = None
    ) -> None:
        """Write the main table, with significance, as ``.csv``, ``.md`` or ``.tex``."""
        ComparisonView(self, metric, baseline).save_table(path)

    def __document__(self, medium: Medium) -> Document:
        return ComparisonView(self).__document__(medium)

    def plot_roc(self, ax: Axes | None = None, *, dataset: str | None = None) -> Axes:
        """Draw each scheme's ROC curve, from the first repeat."""
        return report.plot_roc(self._evaluations(dataset), ax)

    def plot_precision_recall(self, ax: Axes | None = None, *, dataset: str | None = None) -> Axes:
        """Draw each scheme's precision-recall curve and breakeven point, from the first repeat."""
        return report.plot_precision_recall(self._evaluations(dataset), ax)

    def plot_ranks(self, ax: Axes | None = None, *, metric: str = "roc_auc") -> Axes:
        """Draw the critical-difference diagram. A bar joins schemes that do not differ."""
        ranks = self.ranks(metric)
        return report.plot_critical_difference(ranks.mean_ranks, ranks._groups(), ax)
