"""Evaluation: the result of testing one model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from wekabridge import report
from wekabridge._arrays import Ints
from wekabridge.data import Dataset
from wekabridge.evaluation._agreement import Agreement, agreement_with_weka
from wekabridge.evaluation._blocks import (
    agreement_blocks,
    data_blocks,
    leak_blocks,
    note_blocks,
    slider_blocks,
)
from wekabridge.evaluation._leaks import leak_message
from wekabridge.evaluation._mistakes import misclassified
from wekabridge.evaluation._notes import Note, notes_on, notes_on_smote
from wekabridge.evaluation._provenance import provenance_blocks
from wekabridge.evaluation._runs import Experiment, Run, fits_table, priced
from wekabridge.evaluation._summary import summary_of
from wekabridge.metrics import Costs, Scores, cost_values, measures_of, with_cost_values
from wekabridge.report import (
    Block,
    Code,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    class_sentence,
    ranking_blocks,
    score_finding,
    score_tables,
)
from wekabridge.splits import DesignSummary

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Evaluation(Reportable, Scores):
    """The metrics of :class:`wekabridge.metrics.Scores`, with what ran and how it was checked.

    Metrics are those of the pooled predictions, as in Weka's Explorer. ``per_fold`` has the
    values that the Experimenter and ``cross_val_score`` average.

    Attributes
    ----------
    predictions : Predictions
        The scores and the decision for each tested row.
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

    _target: str | None = None

    def __init__(
        self,
        run: Run,
        relation: str,
        design: DesignSummary,
        seed: int,
        costs: Costs | None,
        positive: Any,
        agreement: Agreement | None = None,
        data: Dataset | None = None,
        experiment: Experiment | None = None,
        target: str | None = None,
    ) -> None:
        super().__init__(run.predictions, costs, positive)
        self.schemes, self.versions = run.schemes, run.versions
        self.test_mode = design.describe(seed)
        self._run, self._relation, self._data = run, relation, data
        self._design, self._experiment, self._target = design, experiment, target
        self._agreement = agreement or self._checked()

    def _checked(self) -> Agreement:
        per_fold = not self._design.untestable
        return agreement_with_weka(measures_of(self), self._run.training_sizes, per_fold=per_fold)

    def __getstate__(self) -> dict[str, Any]:
        # The experiment may hold the user's own code, which a result must not depend on.
        return super().__getstate__() | {"_experiment": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_design" not in state:  # the first pickles have only the sentence
            holds_out = not self.test_mode.startswith("supplied")
            self._design = DesignSummary(self.test_mode, seeded=False, holds_out=holds_out)
            self._experiment = None

    def _rescored(self, costs: Any, positive: Any, predicted: Ints | None = None) -> Evaluation:
        """The same run with other costs, another positive class, or other decisions."""
        run, experiment = self._run, self._experiment
        if predicted is not None:
            run = replace(run, predictions=replace(run.predictions, predicted=predicted))
            experiment = None
        elif experiment is not None and costs is not measures_of(self).costs:
            design, stated, costs = priced(experiment.design, experiment.design.data, costs)
            experiment = replace(experiment, design=design, costs=stated)
            if (values := cost_values(costs, design.test)) is not None:
                predictions = with_cost_values(run.predictions, values[run.predictions.rows])
                run = replace(run, predictions=predictions)
        summary = replace(self._design, name=self.test_mode, seeded=False)
        return Evaluation(
            run,
            self._relation,
            summary,
            1,
            costs,
            positive,
            None,
            self._data,
            experiment,
            self.target,
        )

    @property
    def target(self) -> str | None:
        """The name of the class column. It is None for a stored result that did not record it."""
        return self._target if self._data is None else self._data.target

    @property
    def encoding(self) -> str | None:
        """How the model got the columns: "declared", as in ``data.X``, or "one-hot".

        It is None for a stored result that did not record it.
        """
        return self._run.encoding or None

    @property
    def scheme(self) -> str:
        """The command line of the first fold."""
        return self.schemes[0]

    @property
    def ok(self) -> bool:
        """Whether Weka and native Python scored these predictions alike."""
        return self._agreement.ok

    @property
    def confirmation(self) -> str:
        """What was checked, how many values agreed, and the largest difference."""
        return str(self._agreement)

    @property
    def notes(self) -> list[str]:
        """What could mislead in these metrics."""
        return list(map(str, self._notes()))

    def _notes(self) -> Iterator[Note]:
        yield from map(Note, cautions_of(self))
        yield from notes_on_smote(self, self.scheme, self._run.training_sizes[0])
        yield from notes_on(self, self._run.boosting_rounds)

    @property
    def _leak(self) -> str | None:
        return leak_message(self._relation) if self._design.holds_out else None

    @property
    def per_fold(self) -> pd.DataFrame:
        """One row per fold: the positive class's metrics, then the overall ones."""
        import pandas as pd

        return pd.DataFrame(self._fold_values).rename_axis("fold")

    @property
    def fits(self) -> pd.DataFrame:
        """One row per fold, on its training.

        The columns are the ``seconds`` that it took, the ``size`` of the model in tree nodes and
        rules, the ``class_counts`` after any sampling, and the parameters that were ``tuned``.
        """
        return fits_table(self._run.fits, self.predictions.classes)

    @property
    def errors(self) -> pd.DataFrame:
        """The misclassified predictions, with the surest mistakes first.

        The columns are those of ``predictions.to_frame()``, followed by the row's own values if
        the result still has its data.
        """
        return misclassified(
            self.predictions, None if self._experiment is None else self._experiment.design.test
        )

    @property
    def _fold_values(self) -> list[dict[str, float]]:
        folds = measures_of(self).by_fold(len(self._run.training_sizes))
        return [fold.for_positive() for fold in folds]

    def summary(self) -> str:
        """Give the result as text.

        Returns
        -------
        str
            The metrics and the confusion matrix, laid out like Weka's output.
        """
        return summary_of(measures_of(self), self._run, self._relation, self.test_mode, self.target)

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

    def __document__(self, medium: Medium) -> Document:
        return Document(f"Evaluation on {self._relation}", list(self._blocks(medium)))

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        page = medium == "page"
        if page:
            yield score_finding(self)
            yield from leak_blocks([self._leak])
            yield Heading(f"Results of {self.test_mode}")
        if medium == "notebook":
            yield Paragraph(f"{self.scheme}, by {self.test_mode}.{class_sentence(self.target)}")
        elif page and self._data is None and self.target is not None:
            yield Paragraph(class_sentence(self.target).strip())
        yield from [Code(self.summary())] if medium == "text" else score_tables(self)
        yield from ranking_blocks(self)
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
        size = (8, 7) if len(self.predictions.classes) > 8 else (5.4, 4.4)
        yield Plot(self.plot_confusion, "The confusion matrix, shaded by row.", size)
        yield from slider_blocks({"The model": self}, page=page)
        yield from note_blocks(self.notes, page=page)
        if page:
            yield from data_blocks(self._data, self.positive)
        yield from agreement_blocks(self._agreement, page=page)
        if page:
            yield from provenance_blocks({"The model": self})


def cautions_of(result: Evaluation) -> list[str]:
    """The notes that are about the data and the design, and hold for any model."""
    return [text for text in (result._leak, result._design.caution) if text]


def tested_data(result: Evaluation) -> Dataset:
    """Of a result of ``evaluate``: the data, without the columns that divided the rows."""
    return cast(Dataset, result._data)
