"""RegressionEvaluation: the result of testing one model on a numeric class."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge import report
from wekabridge._pickling import pickled
from wekabridge.evaluation._assessment import assessment
from wekabridge.evaluation._base import BaseEvaluation
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._learners import Learner
from wekabridge.evaluation._mistakes import with_own_values
from wekabridge.evaluation._run import NumericRun, Run
from wekabridge.evaluation._sections import closing_blocks
from wekabridge.evaluation._standing import Standing
from wekabridge.evaluation._summary import numeric_summary_of
from wekabridge.evaluation._task import Task
from wekabridge.metrics import NumericPredictions, take_predictions
from wekabridge.report import (
    Block,
    Code,
    Document,
    Heading,
    Medium,
    Plot,
    members,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@pickled
class RegressionEvaluation(BaseEvaluation):
    """Weka's five metrics for a numeric class, with what ran and how it was checked.

    The metrics are those of the pooled predictions, as in Weka's Explorer. The relative errors are
    measured against predicting the mean of each fold's training rows.

    Attributes
    ----------
    schemes : list of str
        The command line that ran in each fold.
    versions : dict
        The versions of the software that computed it.
    test_mode : str
        The test design, in words.

    Examples
    --------
    >>> import wekabridge as wb
    >>> result = wb.evaluate("LinearRegression", wb.load("iris", target="petalwidth"))
    >>> round(result.correlation, 2), result.ok
    (0.97, True)
    """

    _run: NumericRun

    def __repr__(self) -> str:
        return f"<RegressionEvaluation: correlation {self.correlation:.4f}, RMSE {self.rmse:.6g}>"

    @property
    def predictions(self) -> NumericPredictions:
        """The actual and the predicted number for each tested row."""
        return self._run.measures.predictions

    @property
    def correlation(self) -> float:
        """Pearson's correlation of the predicted and the actual numbers; 0 if one is constant."""
        return self._run.measures.correlation()

    @property
    def mae(self) -> float:
        """The mean absolute error."""
        return self._run.measures.mae()

    @property
    def rmse(self) -> float:
        """The root mean squared error."""
        return self._run.measures.rmse()

    @property
    def rae(self) -> float:
        """The relative absolute error, as a fraction. Predicting the mean gives 1."""
        return self._run.measures.rae()

    @property
    def rrse(self) -> float:
        """The root relative squared error, as a fraction. Predicting the mean gives 1."""
        return self._run.measures.rrse()

    @property
    def errors(self) -> pd.DataFrame:
        """The predictions, with the largest errors first.

        The columns are those of ``predictions.to_frame()``, followed by the row's own values if
        the result still has its data.
        """
        rows = self._run.measures.answered
        order = np.argsort(-np.abs(rows.actual - rows.predicted), kind="stable")
        table = None if self._task is None else self._task.design.test
        return with_own_values(take_predictions(rows, order), table)

    def summary(self) -> str:
        """Give the result as text.

        Returns
        -------
        str
            The metrics, laid out like Weka's output.
        """
        return numeric_summary_of(self._run)

    def plot_predictions(self, ax: Axes | None = None) -> Axes:
        """Draw the predicted numbers against the actual ones.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_predicted(self._run.measures.answered, str(self.target), ax)

    def plot_residuals(self, ax: Axes | None = None) -> Axes:
        """Draw the residuals against the predicted numbers.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_residuals(self._run.measures.answered, str(self.target), ax)

    def __json__(self) -> dict[str, Any]:
        return {
            **members(self, "ok scheme versions test_mode target as_is"),
            **self._run.measures.for_positive(),
            **members(self, "per_fold notes"),
            **self._further_values(),
            "crosscheck": self._run.agreement.as_json(),
        }

    def __document__(self, medium: Medium) -> Document:
        if self._expected is not None:
            return assessment(self, numeric_plots(self), medium)
        return Document(Standing(self._run).title, list(self._blocks(medium)))

    def _blocks(self, medium: Medium) -> Iterator[Block]:
        page = medium == "page"
        yield from Standing(self._run).blocks()
        yield from self._subgroup_blocks()
        if medium == "text":
            yield Code(self.summary())
        if page:
            yield Heading("The predictions")
        yield from numeric_plots(self)
        yield from closing_blocks({"The model": self._run}, self.notes, self._task, page=page)


def numeric_plots(result: RegressionEvaluation, of: str = "") -> Iterator[Plot]:
    if len(result._run.measures.answered):
        yield Plot(result.plot_predictions, f"The predictions{of}. On the line, they are exact.")
        yield Plot(result.plot_residuals, f"The residuals{of}.")


def evaluation_of(run: Run, task: Task | None = None, learner: Learner | None = None) -> Any:
    """An Evaluation, or its sibling for a numeric class."""
    return (RegressionEvaluation if run.task.is_numeric else Evaluation)(run, task, learner)
