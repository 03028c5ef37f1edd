"""Comparison: what ``compare`` returns. Its methods are functions of its table of results."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabridge import report
from wekabridge._errors import InputError, listed, unknown
from wekabridge._files import PathLike
from wekabridge._pickling import pickled
from wekabridge._types import MetricLike
from wekabridge.comparison._costs import cost_tables
from wekabridge.comparison._document import confirmation, document, notes_on, summary_values
from wekabridge.comparison._ranks import Ranks, ranks_if_any, ranks_of, remedies_by_base
from wekabridge.comparison._results import INDEX, Results
from wekabridge.comparison._significance import delong_tests, intervals, t_tests, wins
from wekabridge.comparison._tables import exact_table, table_for_print
from wekabridge.evaluation import Evaluation, fits_table
from wekabridge.jvm import FitRecord
from wekabridge.report import TABLE_FORMATS, Document, Medium, Reportable, check_ending, members

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@pickled
class Comparison(Reportable):
    """Results over data sets × schemes × repeats × folds. Class metrics are the positive class's.

    ``comparison["SMOTE"]``, or ``comparison["glass", "SMOTE"]`` with several data sets, is the
    :class:`Evaluation` of the first repeat.

    Examples
    --------
    >>> import wekabridge as wb
    >>> comparison = wb.compare("iris", ["ZeroR", "J48"], folds=2)
    >>> comparison.table.accuracy.idxmax()
    'J48'
    """

    def __init__(self, results: Results) -> None:
        self._results = results

    def __repr__(self) -> str:
        return f"<Comparison of {listed(self.schemes)} on {listed(self.datasets)}>"

    def __getitem__(self, key: str | tuple[str, str]) -> Evaluation:
        dataset, scheme = key if isinstance(key, tuple) else (None, key)
        found = self._results.evaluations(dataset)
        if scheme not in found:
            raise unknown("finished scheme", scheme, found)
        return found[scheme]

    def __document__(self, medium: Medium) -> Document:
        return document(self._results, medium)

    def __json__(self) -> dict[str, Any]:
        tables = members(self, "ok target positive table pooled per_fold notes")
        return tables | summary_values(self._results)

    @property
    def datasets(self) -> list[str]:
        """The names of the data sets."""
        return list(self._results.datasets)

    @property
    def schemes(self) -> list[str]:
        """The names of the schemes."""
        return list(self._results.schemes)

    @property
    def metric(self) -> str:
        """The name of the metric that the finding, the tests and the ranks go by."""
        return self._results.metric.name

    @property
    def baseline(self) -> str | None:
        """What was named to test against. None means each remedy's base, or the first scheme."""
        return self._results.baseline

    @property
    def reused(self) -> int:
        """How many cells came from the store."""
        return self._results.reused

    @property
    def computed(self) -> int:
        """How many cells this call ran."""
        return sum(cell.status == "done" for cell in self._results.cells) - self.reused

    @property
    def ok(self) -> bool:
        """Whether no cell failed, and Weka and native Python scored all predictions alike."""
        results = self._results
        return results.agreement.ok and all(cell.status != "failed" for cell in results.cells)

    @property
    def confirmation(self) -> str:
        """What was checked, how many values agreed, and the largest difference."""
        return confirmation(self._results)

    @property
    def target(self) -> dict[str, str | None]:
        """The class column of each data set, or None if a stored result did not record it."""
        tasks = self._results.tasks
        return {name: tasks[name].target if tasks else None for name in self.datasets}

    @property
    def positive(self) -> dict[str, Any]:
        """The positive class of each data set."""
        return self._results.positive

    @property
    def notes(self) -> list[str]:
        """What could mislead in these results, each with the results that it applies to."""
        return notes_on(self._results)

    @property
    def per_fold(self) -> pd.DataFrame:
        """One row per fold, as in the Experimenter, with its metrics and status."""
        return self._with_status(self._results.per_fold)

    @property
    def pooled(self) -> pd.DataFrame:
        """One row per repeat, from all its folds together, as in the Explorer."""
        return self._with_status(self._results.pooled)

    def _with_status(self, values: pd.DataFrame) -> pd.DataFrame:
        table, positive = values.reset_index(), self.positive
        if not any(task.is_numeric for task in self._results.tasks.values()):
            table.insert(values.index.nlevels, "positive", [positive[n] for n in table.dataset])
        rows = [(c.dataset, c.scheme, c.seed, c.status, c.cause) for c in self._results.cells]
        return table.merge(pd.DataFrame(rows, columns=[*INDEX[:3], "status", "cause"]), "left")

    @property
    def table(self) -> pd.DataFrame:
        """The headline metrics by scheme (and data set): pooled, then averaged over the repeats."""
        results = self._results
        worst = [results.worst(key) for key in results.repeats]
        table = results.means[results.headline].assign(
            status=[cell.status for cell in worst], cause=[cell.cause for cell in worst]
        )
        return table.droplevel("dataset") if len(self.datasets) == 1 else table

    @property
    def fits(self) -> pd.DataFrame:
        """One row per fold, on its training, with the columns of :attr:`Evaluation.fits`."""
        tasks = self._results.tasks
        tables = {
            (cell.dataset, cell.scheme, cell.seed): fits_table(
                cell.fits, tasks[cell.dataset].classes
            )
            for cell in self._results.cells
            if cell.fits
        }
        if not tables:
            return pd.DataFrame(columns=[*INDEX, *FitRecord._fields])
        return pd.concat(tables, names=INDEX).reset_index()

    @property
    def failures(self) -> pd.DataFrame:
        """The cells that failed, with their causes."""
        cells = self.pooled
        return cells.loc[cells.status == "failed", ["dataset", "scheme", "seed", "cause"]]

    @property
    def cost_table(self) -> pd.DataFrame:
        """Each scheme's cost beside that of the two best trivial policies, which need no model.

        ``threshold_cost`` is what the same scores would cost at the threshold that the costs
        imply. The verdicts are those of the corrected t-test against the best trivial policy.
        """
        if not (tables := cost_tables(self._results.by("total_cost"))):
            raise InputError("No cell of this comparison has recorded its trivial costs.")
        table = pd.concat(tables, names=["dataset"])
        return table.droplevel("dataset") if len(self.datasets) == 1 else table

    def significance(
        self, metric: MetricLike | None = None, baseline: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Test each scheme against a baseline, by Weka's corrected resampled t-test.

        As in Weka, folds where the metric is undefined are left out, and p is not adjusted for the
        number of schemes. The test uses the design's own ratio of test rows to training rows.

        Parameters
        ----------
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.
        baseline : str, optional
            A scheme to test against, in place of the comparison's own baseline.
        alpha : float, default=0.05
            The level of significance.

        Returns
        -------
        DataFrame
            By data set and scheme: the ``mean`` and ``std`` over the folds, the number of
            ``undefined`` folds, ``t``, ``p``, and a ``verdict`` of "win", "tie" or "loss". It is
            "untested" for a single split, leave-one-out and the training set, and where the
            pooled values reverse a lead that came from leaving out undefined folds.
        """
        return t_tests(self._results.by(metric, baseline), alpha)

    def intervals(
        self, metric: MetricLike | None = None, baseline: str | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """Confidence intervals for the mean over the folds, and for its lead on a baseline.

        They have the variance of the corrected t-test, so the second leaves out 0 exactly when
        that test is significant. For a single split, see :meth:`delong`.

        Parameters
        ----------
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.
        baseline : str, optional
            A scheme to test against, in place of the comparison's own baseline.
        level : float, default=0.95
            The confidence level.

        Returns
        -------
        DataFrame
            By data set and scheme: ``mean``, ``low`` and ``high``, and then ``difference``,
            ``difference_low`` and ``difference_high``. The ends are NaN without several folds.
        """
        return intervals(self._results.by(metric, baseline), level)

    def delong(self, baseline: str | None = None, alpha: float = 0.05) -> pd.DataFrame:
        """Test each scheme's ROC area against a baseline's on one test set, by DeLong's test.

        It needs a single split of independent rows without weights. It speaks of these trained
        models, and says nothing of how they would vary with other training rows.

        Parameters
        ----------
        baseline : str, optional
            A scheme to test against, in place of the comparison's own baseline.
        alpha : float, default=0.05
            The level of significance.

        Returns
        -------
        DataFrame
            By data set and scheme: ``roc_auc`` with its interval from ``low`` to ``high``, the
            ``difference`` from the baseline, ``z``, ``p`` and the ``verdict``.
        """
        return delong_tests(self._results.by(None, baseline), alpha)

    def wins(
        self, metric: MetricLike | None = None, baseline: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Count the data sets on which each scheme wins, ties and loses against the baseline.

        Parameters
        ----------
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.
        baseline : str, optional
            A scheme to test against, in place of the comparison's own baseline.
        alpha : float, default=0.05
            The level of significance.

        Returns
        -------
        DataFrame
            The columns ``win``, ``tie`` and ``loss``, by scheme.
        """
        return wins(self._results.by(metric, baseline), alpha)

    def remedies_by_base(self, metric: MetricLike | None = None) -> pd.DataFrame:
        """Lay out a metric with a row for each remedy and a column for each base.

        Parameters
        ----------
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.

        Returns
        -------
        DataFrame
            The mean over the folds, and then over the data sets. It is NaN if one of them lacks it.
        """
        return remedies_by_base(self._results.by(metric))

    def ranks(
        self, metric: MetricLike | None = None, alpha: float = 0.05, *, by: str = "scheme"
    ) -> Ranks:
        """Mean ranks across the data sets, with Friedman's test and the tests that follow it.

        Schemes rank by their mean over the folds, or by their pooled value on a data set where
        precision, F1 or MCC is undefined in some fold.

        Parameters
        ----------
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.
        alpha : float, default=0.05
            The level of significance.
        by : {"scheme", "remedy", "base"}, default="scheme"
            What to rank. A remedy's value on a data set is its mean over the bases, and a base's
            is its mean over the remedies, so that each data set still counts once.

        Returns
        -------
        Ranks
            ``mean_ranks``, ``friedman_p``, Wilcoxon's test of all ``pairs``, Nemenyi's
            ``critical_difference``, and ``against(control)``.
        """
        return ranks_of(self._results.by(metric), alpha, by)

    def save_table(
        self, path: PathLike, metric: MetricLike | None = None, baseline: str | None = None
    ) -> None:
        """Write the main table, with significance.

        Parameters
        ----------
        path : path
            A name that ends in ``.tex`` (for booktabs) or ``.md`` gets the table for print, with
            mean ± deviation and the best in bold. One in ``.csv`` gets the tests at full precision.
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.
        baseline : str, optional
            A scheme to test against, in place of the comparison's own baseline.
        """
        results = self._results.by(metric, baseline)
        if check_ending(path, TABLE_FORMATS) == ".csv":
            table = exact_table(results)
        else:
            table = table_for_print(results, ranks_if_any(results))
        report.save_table(table, path)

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
        return report.plot_roc(self._results.evaluations(dataset), ax)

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
        return report.plot_precision_recall(self._results.evaluations(dataset), ax)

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
        return report.plot_cost(self._results.evaluations(dataset), ax)

    def plot_ranks(
        self,
        ax: Axes | None = None,
        *,
        metric: MetricLike | None = None,
        test: str = "wilcoxon",
        by: str = "scheme",
    ) -> Axes:
        """Draw the critical-difference diagram. A bar joins schemes that do not differ.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        metric : str or callable, optional
            A metric in place of the comparison's own, by its name or its function.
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


def results_of(comparison: Comparison) -> Results:
    return comparison._results


def save_folds(comparison: Comparison, path: PathLike) -> None:
    """Write each fold's metrics, with what is known of its training."""
    folds, fits = comparison.per_fold, comparison.fits
    report.save_frame(folds.merge(fits, "left", INDEX) if len(fits) else folds, path)
