"""Evaluation: the result of testing one model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wekabridge._arrays import Floats
from wekabridge._reportable import Reportable
from wekabridge.data._dataset import Dataset
from wekabridge.experiments._checks.verdicts import Agreement, agreement_with_weka
from wekabridge.experiments._leaks import leak_message
from wekabridge.experiments._notes import Note, notes_on, notes_on_smote
from wekabridge.experiments._runs import Run
from wekabridge.experiments._summary import summary_of
from wekabridge.metrics._scores import Scores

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
        rows, figures = self._rows, []
        for fold in range(len(self._run.training_sizes)):
            scores = Scores(rows._take(rows.folds == fold), positive=self.positive)
            scores._costs = self._costs
            figures.append(scores._for_positive())
        return figures

    def summary(self) -> str:
        """The result as text, laid out like Weka's output."""
        return summary_of(self)

    def plot_confusion(self, ax: Axes | None = None) -> Axes:
        """Draw the confusion matrix, shaded by the share of each actual class."""
        from wekabridge.report import _plots

        return _plots.confusion(self, ax)

    def plot_roc(self, ax: Axes | None = None, *, name: str | None = None) -> Axes:
        """Draw the positive class's ROC curve. ``name`` is its legend entry."""
        from wekabridge.report import _plots

        return _plots.roc({name or str(self.positive): self}, ax)

    def plot_precision_recall(self, ax: Axes | None = None, *, name: str | None = None) -> Axes:
        """Draw the positive class's precision-recall curve, with its breakeven point."""
        from wekabridge.report import _plots

        return _plots.precision_recall({name or str(self.positive): self}, ax)

    def plot_thresholds(self, ax: Axes | None = None) -> Axes:
        """Draw precision, recall and F1 against the threshold on the positive class's score."""
        from wekabridge.report import _plots

        return _plots.thresholds(self, ax)

    def plot_cost(self, ax: Axes | None = None) -> Axes:
        """Draw the total cost against the threshold; without costs, the number of errors."""
        from wekabridge.report import _plots

        return _plots.cost(self, ax)
