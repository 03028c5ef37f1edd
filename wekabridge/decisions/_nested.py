"""Nested cross-validation: each candidate's scores on the inner and the outer folds."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, WekaBridgeError
from wekabridge._imports import BackgroundImport
from wekabridge.data import mentioning_infinities
from wekabridge.decisions._candidates import NO_MODEL
from wekabridge.evaluation import Progress, ProgressItem, Run, SharedTables, Task, WekaLearner
from wekabridge.jvm import Split, ThreadPool
from wekabridge.metrics import Predictions, cost_columns, predictions_on
from wekabridge.schemes import Recipe, TrainingRows
from wekabridge.splits import splits_within

_INNER_FOLDS = 4
#: The time that is kept for a candidate's last training, as a multiple of one in an outer fold.
_RESERVE = 1.5


class Scored(NamedTuple):
    """A candidate's own scores, before any calibration or threshold."""

    recipe: Recipe
    #: On the inner folds of each of the training sets.
    inner: list[Predictions]
    outer: Run


class NestedFolds:
    """Its training sets are those of the outer folds and, last, all the rows."""

    def __init__(self, task: Task, seed: int) -> None:
        design, whole = task.design, task.on_all_rows()
        self.task, self.splits = task, design.all_splits()
        self.training_sets: list[TrainingRows] = [
            *(task.training_rows(split.train) for split in self.splits),
            whole.training_rows(),
        ]
        self._inner = [splits_within(design, s.train, _INNER_FOLDS, seed) for s in self.splits]
        self._last = splits_within(whole.design, np.arange(len(task.data)), _INNER_FOLDS, seed)
        self._outer_tables = self._inner_tables = SharedTables(task, self.fits)
        if design.test is not design.training:
            self._inner_tables = SharedTables(task.within_training(), self.fits)
        is_whole = design.data is design.training
        self._whole_tables = self._inner_tables if is_whole else SharedTables(whole)

    @cached_property
    def fits(self) -> int:
        """How often each candidate is trained."""
        return len(self.splits) + len(self._last) + sum(map(len, self._inner))

    def by_fold(self, scores: Floats) -> list[Floats]:
        """The scores of the outer test rows, for each outer fold."""
        return _divided(scores, [[split] for split in self.splits])

    def score(self, recipe: Recipe, pool: ThreadPool) -> Scored:
        learner = WekaLearner(recipe)
        with mentioning_infinities(self.task.data):
            outer = learner.run(self._outer_tables, self.splits, pool)
            inner = _held_out(learner, self._inner_tables, self._inner, pool)
            last = _held_out(learner, self._whole_tables, [self._last], pool)
        return Scored(recipe, inner + last, outer)

    def score_all(
        self, recipes: Mapping[str, Recipe], threads: int, deadline: float, show: bool | None
    ) -> tuple[dict[str, Scored], dict[str, str]]:
        """Also return why the others took no part. The first model may overrun the deadline."""
        items = [ProgressItem(name, "", self.fits, 1, order) for order, name in enumerate(recipes)]
        scored: dict[str, Scored] = {}
        absent: dict[str, str] = {}
        for_judging = BackgroundImport("scipy.optimize", "pandas")
        with for_judging, Progress(items, threads, show) as progress:
            for item in items:
                name = item.scheme
                reserve = _RESERVE * sum(each.outer.fits[-1].seconds for each in scored.values())
                limit = deadline - reserve if scored.keys() - {NO_MODEL} else math.inf
                try:
                    # Threads of its own, as a scheme that is cancelled may not stop at once.
                    with ThreadPool(threads) as pool:
                        scored[name] = self.score(recipes[name], pool.watched_by(item, limit))
                except TimeoutError:
                    absent[name] = "left out for lack of time"
                except WekaBridgeError as error:
                    if name == NO_MODEL:
                        raise
                    absent[name] = f"failed: {error}"
                progress.finish(item, absent.get(name, "done"))
                for_judging.start()
        if absent and len(scored) == 1:
            raise InputError(" ".join(f"{name} {why}" for name, why in absent.items()))
        return scored, absent


def _held_out(
    learner: WekaLearner, tables: SharedTables, sets: Sequence[list[Split]], pool: ThreadPool
) -> list[Predictions]:
    """The predictions of each set of inner folds. They run together, to keep the threads busy."""
    table, columns = tables.task.design.training, cost_columns(tables.task.costs)
    run = learner.run(tables, [split for splits in sets for split in splits], pool)
    return [
        predictions_on(table, [split.test for split in splits], scores, columns)
        for splits, scores in zip(sets, _divided(run.predictions.scores, sets), strict=True)
    ]


def _divided(scores: Floats, sets: Sequence[list[Split]]) -> list[Floats]:
    sizes = [sum(len(split.test) for split in splits) for splits in sets]
    return np.split(scores, np.cumsum(sizes)[:-1])
