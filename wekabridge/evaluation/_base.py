"""What the results of testing one model have in common, whatever the kind of class."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from wekabridge.evaluation._learners import Learner
from wekabridge.evaluation._notes import notes_of
from wekabridge.evaluation._run import Run, fits_table
from wekabridge.evaluation._subgroups import subgroup_metrics, subgroup_table
from wekabridge.evaluation._task import Task
from wekabridge.report import Block, Reportable

if TYPE_CHECKING:
    import pandas as pd


_Result = TypeVar("_Result", bound="BaseEvaluation")


class BaseEvaluation(Reportable):
    _subgroups: pd.DataFrame | None = None
    _expected: dict[str, float] | None = None
    #: From ``assess``: the metric that the model was chosen or tuned for.
    _sought: str | None = None

    def __init__(self, run: Run, task: Task | None = None, learner: Learner | None = None) -> None:
        """The task has the rows, and with the learner it can be run again. Neither is stored."""
        self._run, self._task, self._learner = run, task, learner
        self.schemes, self.versions, self.test_mode = run.schemes, run.versions, run.test_mode

    @property
    def target(self) -> str | None:
        """The name of the class column. It is None for a stored result that did not record it."""
        return self._run.task.target

    @property
    def encoding(self) -> str | None:
        """How the model got the columns: "declared", as in ``data.X``, or "one-hot".

        It is None for a stored result that did not record it.
        """
        return self._run.encoding

    @property
    def as_is(self) -> bool:
        """Whether the table was taken as Weka would take it, without guards against leaks."""
        return self._run.task.as_is

    @property
    def scheme(self) -> str:
        """The command line of the first fold."""
        return self.schemes[0]

    @property
    def ok(self) -> bool:
        """Whether Weka and native Python scored these predictions alike."""
        return self._run.agreement.ok

    @property
    def confirmation(self) -> str:
        """What was checked, how many values agreed, and the largest difference."""
        return str(self._run.agreement)

    @property
    def notes(self) -> list[str]:
        """What could mislead in these metrics."""
        return list(map(str, notes_of(self._run)))

    @property
    def per_fold(self) -> pd.DataFrame:
        """One row per fold: its metrics. Those of one class are the positive class's."""
        import pandas as pd

        folds = self._run.measures.by_fold(len(self._run.training_sizes))
        return pd.DataFrame([fold.for_positive() for fold in folds]).rename_axis("fold")

    @property
    def fits(self) -> pd.DataFrame:
        """One row per fold, on its training.

        The columns are the ``seconds`` that it took, the ``size`` of the model in tree nodes and
        rules, the ``class_counts`` after any sampling, and the parameters that were ``tuned``.
        """
        return fits_table(self._run.fits, self._run.task.classes)

    @property
    def subgroups(self) -> pd.DataFrame | None:
        """With ``by``, one row per subgroup: its ``rows``, its ``positives`` and its metrics."""
        return self._subgroups

    @property
    def expected(self) -> dict[str, float] | None:
        """From ``assess``: each metric as the model's card has it. It is empty if untested."""
        return self._expected

    def _further_values(self) -> dict[str, Any]:
        values = {"expected": self._expected, "subgroups": self._subgroups}
        return {name: value for name, value in values.items() if value is not None}

    def _subgroup_blocks(self) -> Iterator[Block]:
        if self._subgroups is not None:
            yield subgroup_table(self._subgroups)


def with_subgroups(result: _Result, subgroups: pd.Series | None) -> _Result:
    """``subgroups`` has the subgroup of each row of the test table."""
    if subgroups is not None:
        result._subgroups = subgroup_metrics(result._run, cast(Task, result._task), subgroups)
    return result


def with_expected(result: _Result, expected: dict[str, float], sought: str | None) -> _Result:
    result._expected, result._sought = expected, sought
    return result


def run_of(result: BaseEvaluation) -> Run:
    return result._run


def task_of(result: BaseEvaluation) -> Task | None:
    """None once the result has been stored or pickled."""
    return result._task


def learner_of(result: BaseEvaluation) -> Learner | None:
    """None if running the learner again would not give this result."""
    return result._learner
