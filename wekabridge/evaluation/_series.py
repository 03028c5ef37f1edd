"""What a sweep and a learning curve share: one model's results at several settings."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, cast

from wekabridge._pickling import pickled
from wekabridge._types import Label
from wekabridge.evaluation._base import run_of, task_of
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._notes import gathered, notes_of
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._sections import closing_blocks, sliders_for
from wekabridge.report import Block, Reportable, Sliders, class_name, data_name, model_name


@pickled
class EvaluationSeries(Reportable):
    #: The Evaluation at each setting.
    evaluations: dict[Hashable, Evaluation]

    def _name(self, setting: Any) -> str:
        raise NotImplementedError

    @property
    def _runs(self) -> dict[str, Run]:
        return {self._name(key): run_of(result) for key, result in self.evaluations.items()}

    @property
    def _last(self) -> Evaluation:
        return list(self.evaluations.values())[-1]

    @property
    def target(self) -> str | None:
        """The name of the class column."""
        return self._last.target

    @property
    def positive(self) -> Label:
        """The label of the positive class. A numeric class has none."""
        return cast(Label, run_of(self._last).task.label)

    @property
    def ok(self) -> bool:
        """Whether Weka and native Python scored the predictions of every setting alike."""
        return all(result.ok for result in self.evaluations.values())

    @property
    def notes(self) -> list[str]:
        """What could mislead in these results."""
        shared = run_of(self._last).task.notes
        own = {
            name: [note for note in notes_of(run) if note.general not in shared]
            for name, run in self._runs.items()
        }
        return [*shared, *gathered(own)]

    def _title(self, question: str) -> str:
        """The question ends in the model's name."""
        run = run_of(self._last)
        return f"{data_name(run.task.relation)}: {question} {model_name(run.schemes[0])}?"

    def _caption(self) -> str:
        mode = self._last.test_mode
        if self.positive is None:
            return f"For {self.target}, from the pooled predictions of {mode}."
        return (
            f"For {class_name(self.target, self.positive)}, from the pooled predictions of {mode}."
        )

    def _sliders(self) -> Sliders:
        return sliders_for(self._runs, list(self._runs)[-1])

    def _closing_blocks(self, *, page: bool) -> Iterator[Block]:
        task = task_of(self._last)
        return closing_blocks(self._runs, self.notes, task, page=page, sliders=self._sliders())
