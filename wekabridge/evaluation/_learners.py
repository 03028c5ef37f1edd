"""Learners: what turns the splits of a task into a run, or its rows into a fitted model."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge.data import Dataset, mentioning_infinities
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._task import Task
from wekabridge.jvm import (
    PACKAGE_PREFIX,
    Accelerators,
    Model,
    Scheme,
    Split,
    Template,
    ThreadPool,
    Trials,
    build,
    command_line,
    core_count,
    describe_runtime,
)
from wekabridge.schemes import WEIGHTLESS_ROWS, Recipe, Training, is_smote, prepare, train_model


class SharedTables:
    """A task's training and test tables, with copies in Java that are made once."""

    def __init__(self, task: Task, fits: int | None = None) -> None:
        """``fits`` is how often each scheme is trained, if not once for each split."""
        self.task, design = task, task.design
        self.accelerators = Accelerators(design.training, fits or design.size * len(design.seeds))
        self._lock = threading.Lock()
        self._trials: Trials | None = None

    def in_java(self) -> Trials:
        with self._lock:
            if self._trials is None:
                self._trials = Trials(self.task.design.training, self.task.design.test)
            return self._trials


class FittedModel(Protocol):
    def answers(self, data: Dataset) -> tuple[Floats, Ints]:
        """The score of each declared class and the decision, for each row."""

    def in_weka(self) -> Model | None:
        """The same as a Weka model with its rule, if it is one."""


class Learner(Protocol):
    def run(self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool) -> Run:
        """Train on each split's training rows, and answer for its test rows."""

    def fit(self, task: Task, rows: Ints | None = None) -> FittedModel:
        """Train on these rows of the training table as a fold does, and keep the model."""


@dataclass(frozen=True)
class WekaLearner:
    recipe: Recipe
    #: Train on rows of weight 0 too, as Weka's own test modes do.
    keep_weightless: bool = False
    #: Use no accelerator, whatever the settings say.
    stock: bool = False

    def _training(self, task: Task, split: Split) -> Training:
        rows = task.training_rows(split.train)
        return prepare(self.recipe, rows, keep_weightless=self.keep_weightless)

    def schemes(self, task: Task, splits: Sequence[Split]) -> list[Scheme]:
        """What Weka is given in each split."""
        return [self._training(task, split).scheme for split in splits]

    def run(self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool) -> Run:
        task = tables.task
        schemes: list[Scheme] = []
        templates: dict[Scheme, Template] = {}
        lines: dict[Scheme, str] = {}

        def trainings() -> Iterator[tuple[Scheme, Any, Split]]:
            for split in splits:
                scheme, rows = self._training(task, split)
                if scheme not in templates:
                    lines[scheme] = command_line(stock := build(scheme))
                    templates[scheme] = (
                        Template(stock)
                        if self.stock
                        else tables.accelerators.template(stock, thrown_away=True)
                    )
                schemes.append(scheme)
                yield scheme, templates[scheme].classifier, Split(rows, split.test)

        folds, notes = tables.in_java().run(trainings(), pool)
        notes += dict.fromkeys(note for each in templates.values() for note in each.notes)
        if not (self.keep_weightless or task.design.training.weights.all()):
            notes.append(WEIGHTLESS_ROWS)
        versions = weka_versions(schemes)
        if accelerated := sorted({name for t in templates.values() for name in t.accelerated}):
            versions["accelerators"] = " ".join(accelerated)
        return Run.of(
            task,
            splits,
            np.concatenate([fold.scores for fold in folds]),
            schemes=[lines[scheme] for scheme in schemes],
            versions=versions,
            notes=notes,
            boosting_rounds=[fold.boosting_rounds for fold in folds],
            fits=[fold.fit for fold in folds],
        )

    def fit(self, task: Task, rows: Ints | None = None) -> FittedModel:
        return _FittedInWeka(train_model(self.recipe, task.training_rows(rows)))


@dataclass(frozen=True)
class _FittedInWeka:
    model: Model

    def answers(self, data: Dataset) -> tuple[Floats, Ints]:
        return self.model.answers(data)

    def in_weka(self) -> Model:
        return self.model


def run_task(
    learner: Learner, tables: SharedTables, pool: ThreadPool, seeds: Sequence[int] | None = None
) -> Run:
    """Test a learner by the task's design, and check the scoring against Weka.

    ``seeds`` are those of the repeats to run, if not of all.
    """
    design = tables.task.design
    with mentioning_infinities(design.data):
        run = learner.run(tables, design.all_splits(seeds), pool)
    return replace(run, seeds=tuple(seeds or design.seeds)).checked()


def weka_versions(schemes: Sequence[Scheme]) -> dict[str, str]:
    smotes = {part.name for scheme in schemes for part in scheme.walk() if is_smote(part)}
    return {"weka": describe_runtime()["weka"]} | (
        {"smote": " ".join(sorted(smotes))} if smotes else {}
    )


def name_of(model: Any) -> str:
    """A short name for tables."""
    if isinstance(model, str) or hasattr(model, "jobject"):
        text = model if isinstance(model, str) else command_line(model.jobject)
        return PACKAGE_PREFIX.sub("", " ".join(text.split()))
    return " ".join(repr(model).split())


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, int) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    return n_jobs if n_jobs > 0 else max(1, core_count() + 1 + n_jobs)
