"""Evaluation: the result of testing one model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wekabridge import report
from wekabridge._pickling import pickled
from wekabridge.data import find_label
from wekabridge.evaluation._assessment import assessment
from wekabridge.evaluation._base import BaseEvaluation
from wekabridge.evaluation._learners import Learner
from wekabridge.evaluation._mistakes import misclassified
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._sections import closing_blocks
from wekabridge.evaluation._standing import Standing
from wekabridge.evaluation._summary import summary_of
from wekabridge.evaluation._task import Task
from wekabridge.metrics import (
    Measures,
    Predictions,
    Scores,
    cost_cells,
    cost_values,
    decide_at,
    measures_of,
    warn_of_unscorable,
    with_cost_values,
)
from wekabridge.report import (
    Block,
    Code,
    Document,
    Folded,
    Heading,
    Medium,
    Plot,
    Sliders,
    members,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@pickled
class Evaluation(BaseEvaluation, Scores):
    """The metrics of :class:`wekabridge.metrics.Scores`, with what ran and how it was checked.

    Metrics are those of the pooled predictions, as in Weka's Explorer. ``per_fold`` has the
    values that the Experimenter and ``cross_val_score`` average.

    Attributes
    ----------
    schemes : list of str
        The command line that ran in each fold, with data-dependent settings resolved.
    versions : dict
        The versions of the software that computed it. "smote" says whether Weka's package or our
        filter ran.
    test_mode : str
        The test design, in words.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate("ZeroR", "credit-g", folds=2)
    >>> result.accuracy, result.positive, result.ok
    (0.7, 'bad', True)
    """

    def __init__(self, run: Run, task: Task | None = None, learner: Learner | None = None) -> None:
        super().__init__(run, task, learner)
        warn_of_unscorable(self.predictions)

    @cached_property
    def _measures(self) -> Measures:
        return self._run.measures

    @cached_property
    def predictions(self) -> Predictions:  # type: ignore[override]
        """The scores and the decision for each tested row."""
        return self._measures.predictions

    @property
    def notes(self) -> list[str]:
        """What could mislead in these metrics."""
        repeats = self._run.repeats
        means = [f"Counts and total costs are means over the {repeats} repeats."]
        return super().notes + (means if repeats > 1 else [])

    @property
    def errors(self) -> pd.DataFrame:
        """The misclassified predictions, with the surest mistakes first.

        The columns are those of ``predictions.to_frame()``, followed by the row's own values if
        the result still has its data.
        """
        table = None if self._task is None else self._task.design.test
        return misclassified(self.predictions, table)

    def summary(self) -> str:
        """Give the result as text.

        Returns
        -------
        str
            The metrics and the confusion matrix, laid out like Weka's output.
        """
        return summary_of(self._run)

    def plot_confusion(self, ax: Axes | None = None) -> Axes:
        """Draw the confusion matrix, shaded by the share of each actual class.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_confusion(self, ax)

    def plot_roc(self, ax: Axes | None = None, *, name: str | None = None) -> Axes:
        """Draw the positive class's ROC curve.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The curve's entry in the legend. By default it is the positive class.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_roc({name or str(self.positive): self}, ax)

    def plot_precision_recall(self, ax: Axes | None = None, *, name: str | None = None) -> Axes:
        """Draw the positive class's precision-recall curve, with its breakeven point.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The curve's entry in the legend. By default it is the positive class.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_precision_recall({name or str(self.positive): self}, ax)

    def plot_thresholds(self, ax: Axes | None = None) -> Axes:
        """Draw precision, recall and F1 against the threshold on the positive class's score.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_thresholds(self, ax)

    def plot_cost(self, ax: Axes | None = None) -> Axes:
        """Draw the total cost against the threshold; without costs, the number of errors.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_cost({str(self.positive): self}, ax)

    def plot_reliability(self, ax: Axes | None = None) -> Axes:
        """Draw the positive class's true share against its mean score, in ten bins of rows.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_reliability({str(self.positive): self}, ax)

    def plot_gain(self, ax: Axes | None = None) -> Axes:
        """Draw the share of the positive class that is found against the share of rows looked at.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_gain({str(self.positive): self}, ax)

    def __json__(self) -> dict[str, Any]:
        measures = self._run.measures
        return {
            **members(self, "ok scheme versions test_mode target positive as_is"),
            **measures.overall,
            "classes": self.predictions.classes,
            "confusion": measures.confusion / measures.repeats,
            "costs": None if measures.costs is None else cost_cells(measures.costs),
            **members(self, "per_class weighted per_fold notes"),
            **self._further_values(),
            "crosscheck": self._run.agreement.as_json(),
        }

    def __document__(self, medium: Medium) -> Document:
        if self._expected is not None:
            plots = [
                Plot(self.plot_precision_recall, f"The precision-recall curve of {self.positive}."),
                Plot(self.plot_reliability, "Whether the scores are still probabilities."),
            ]
            return assessment(self, plots, medium)
        return Document(Standing(self._run).title, list(self._blocks(medium)))

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        page, standing = medium == "page", Standing(self._run)
        yield from standing.blocks()
        yield from self._subgroup_blocks()
        if medium == "text":
            yield Code(self.summary())
        else:
            yield from [Heading("The model as it was tested")] if page else []
            yield from report.confusion_blocks(self)
            yield from report.cost_matrix_blocks(self)
        yield from report.ranking_blocks(self)
        if medium != "text":
            yield Folded("Every metric", list(report.score_tables(self)))
        if page:
            yield Heading("The curves")
        yield Plot(self.plot_roc, f"The ROC curve of {self.positive}.")
        yield Plot(self.plot_precision_recall, f"The precision-recall curve of {self.positive}.")
        yield Plot(
            self.plot_thresholds, f"Metrics against the threshold on the score of {self.positive}."
        )
        yield Plot(self.plot_cost, "The cost of each threshold.")
        yield Plot(
            self.plot_reliability, f"Whether the scores of {self.positive} are probabilities."
        )
        yield Plot(self.plot_gain, f"How much of {self.positive} the highest scores hold.")
        is_large = len(self.predictions.classes) > 8
        if is_large or not page:  # which has a small one as a table
            size = (8, 7) if is_large else (5.4, 4.4)
            yield Plot(self.plot_confusion, "The confusion matrix, shaded by row.", size)
        runs, sliders = {"The model": self._run}, Sliders(standing.ways, list(standing.ways)[-1])
        yield from closing_blocks(runs, self.notes, self._task, page=page, sliders=sliders)


def rescored(result: Evaluation, costs: Any = None, positive: Any = None) -> Evaluation:
    """The same predictions under other costs, or for another positive class."""
    run, task = result._run, result._task
    summary, predictions = run.task, run.predictions
    if positive is not None:
        summary = replace(summary, positive=find_label(positive, summary.classes))
    if costs is not None and task is None:
        summary = replace(summary, costs=measures_of(Scores(predictions, costs)).costs)
    elif costs is not None and task is not None:
        task = task.with_costs(costs)
        summary = replace(summary, costs=task.costs)
        values = cost_values(task.costs, task.design.test)
        if values is not None:
            predictions = with_cost_values(predictions, values[predictions.rows])
    run = replace(run, task=summary, predictions=predictions)
    return Evaluation(run.checked(), task, result._learner)


def decided_at(result: Evaluation, threshold: float) -> Evaluation:
    """The same scores, with the positive class called from this threshold up."""
    run = result._run
    decisions = decide_at(threshold, run.predictions.scores, run.task.positive)
    run = replace(run, predictions=replace(run.predictions, predicted=decisions))
    return Evaluation(run.checked(), result._task)
