"""Evaluation: the result of testing one model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wekabridge import report
from wekabridge._arrays import Floats
from wekabridge.data import Dataset
from wekabridge.experiments._blocks import agreement_blocks, data_blocks, leak_blocks, note_blocks
from wekabridge.experiments._checks.verdicts import Agreement, agreement_with_weka
from wekabridge.experiments._leaks import leak_message
from wekabridge.experiments._notes import Note, notes_on, notes_on_smote
from wekabridge.experiments._provenance import provenance_blocks
from wekabridge.experiments._runs import Run
from wekabridge.experiments._summary import summary_of
from wekabridge.metrics import Scores, measures_of
from wekabridge.report import (
    Block,
    Code,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    score_finding,
    score_tables,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Evaluation(Reportable, Scores):
    """The metrics of :class:`wekabridge.metrics.Scores`, with what ran and how it was checked.

    Metrics are those of the pooled predictions, as in Weka's Explorer. ``per_fold`` has the
    figures that the Experimenter and ``cross_val_score`` average.

    Attributes
    ----------
    predictions : Predictions
    schemes : list of str
        The command line that ran in each fold, with data-dependent settings resolved.
    versions : dict
        Of what computed it. "smote" says whether Weka's package or our filter ran.
    test_mode : str
    """

    def __init__(
        self,
        run: Run,
        relation: str,
        test_mode: str,
        costs: Floats | None,
        positive: Any,
        agreement: Agreement | None = None,
        data: Dataset | None = None,
    ) -> None:
        super().__init__(run.predictions, costs, positive)
        self.schemes, self.versions, self.test_mode = run.schemes, run.versions, test_mode
        self._run, self._relation, self._data = run, relation, data
        self._agreement = agreement or agreement_with_weka(self, run.training_sizes)

    @property
    def scheme(self) -> str:
        """The command line of the first fold."""
        return self.schemes[0]

    @property
    def ok(self) -> bool:
        """Whether native Python confirmed Weka's figures."""
        return self._agreement.ok

    @property
    def confirmation(self) -> str:
        """How many of Weka's figures native Python confirmed, and the largest difference."""
        return str(self._agreement)

    @property
    def notes(self) -> list[str]:
        """What could mislead in these figures."""
        return list(map(str, self._notes()))

    def _notes(self) -> Iterator[Note]:
        if self._leak is not None:
            yield Note(self._leak)
        yield from notes_on_smote(self, self.scheme, self._run.training_sizes[0])
        yield from notes_on(self, self._run.boosting_rounds)

    @property
    def _leak(self) -> str | None:
        is_split = not self.test_mode.startswith("supplied")
        return leak_message(self._relation) if is_split else None

    @property
    def per_fold(self) -> pd.DataFrame:
        """One row per fold: the positive class's metrics, then the overall ones."""
        import pandas as pd

        return pd.DataFrame(self._fold_figures).rename_axis("fold")

    @cached_property
    def _fold_figures(self) -> list[dict[str, float]]:
        folds = measures_of(self).by_fold(len(self._run.training_sizes))
        return [fold.for_positive() for fold in folds]

    def summary(self) -> str:
        """The result as text, laid out like Weka's output."""
        return summary_of(measures_of(self), self._run, self._relation, self.test_mode)

    def plot_confusion(self, ax: Axes | None = None) -> Axes:
        """Draw the confusion matrix, shaded by the share of each actual class."""
        return report.plot_confusion(self, ax)

    def plot_roc(self, ax: Axes | None = None, *, name: str | None = None) -> Axes:
        """Draw the positive class's ROC curve. ``name`` is its legend entry."""
        return report.plot_roc({name or str(self.positive): self}, ax)

    def plot_precision_recall(self, ax: Axes | None = None, *, name: str | None = None) -> Axes:
        """Draw the positive class's precision-recall curve, with its breakeven point."""
        return report.plot_precision_recall({name or str(self.positive): self}, ax)

    def plot_thresholds(self, ax: Axes | None = None) -> Axes:
        """Draw precision, recall and F1 against the threshold on the positive class's score."""
        return report.plot_thresholds(self, ax)

    def plot_cost(self, ax: Axes | None = None) -> Axes:
        """Draw the total cost against the threshold; without costs, the number of errors."""
        return report.plot_cost(self, ax)

    def __document__(self, medium: Medium) -> Document:
        return Document(f"Evaluation on {self._relation}", list(self._blocks(medium)))

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        page = medium == "page"
        if page:
            yield score_finding(self)
            yield from leak_blocks([self._leak])
            yield from data_blocks(self._data, self.positive)
            yield Heading(f"Results of {self.test_mode}")
        elif medium == "notebook":
            yield Paragraph(f"{self.scheme}, by {self.test_mode}")
        yield from [Code(self.summary())] if medium == "text" else score_tables(self)
        yield Plot(self.plot_roc, f"The ROC curve of {self.positive}.")
        yield Plot(self.plot_precision_recall, f"The precision-recall curve of {self.positive}.")
        yield Plot(
            self.plot_thresholds, f"Metrics against the threshold on the score of {self.positive}."
        )
        yield Plot(self.plot_cost, "The cost of each threshold.")
        size = (8, 7) if len(self.predictions.classes) > 8 else (5.4, 4.4)
        yield Plot(self.plot_confusion, "The confusion matrix, shaded by row.", size)
        yield from note_blocks(self.notes, page=page)
        yield from agreement_blocks(self._agreement, page=page)
        if page:
            yield from provenance_blocks({"The model": self})
