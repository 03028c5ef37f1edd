"""Contest: one choosing, on the inner folds of one set of training rows."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.data import class_codes
from wekabridge.decisions._candidates import NO_MODEL
from wekabridge.decisions._goal import Goal
from wekabridge.evaluation import SharedTables
from wekabridge.jvm import Split
from wekabridge.metrics import Predictions, Rule, cost_columns, predictions_on
from wekabridge.splits import splits_within

_INNER_FOLDS = 4
#: A simpler model wins if it has all but this share of the best one's gain on the trivial policy.
_NEAR_TIE = 0.02
#: A candidate is dropped once it trails by this many standard errors, on enough rows to tell.
_HOPELESS = 2
_FEWEST_RARE_ROWS = 20
_BLOCKS = 10


class Standing(NamedTuple):
    rule: Rule
    decided: Predictions
    merit: float


class Contest:
    def __init__(self, tables: SharedTables, rows: Ints, goal: Goal, seed: int) -> None:
        """``tables`` tests on its own training table."""
        self.tables, self._goal = tables, goal
        self.splits = splits_within(tables.task.design, rows, _INNER_FOLDS, seed)
        self._aim = goal.aim(tables.task.training_rows(rows))
        #: Each candidate's scores, for as many of the inner folds as it has run.
        self.scores: dict[str, list[Floats]] = defaultdict(list)
        self.dropped: set[str] = set()
        self.finished: dict[str, Standing] = {}

    def _standing(self, name: str, folds: int) -> Standing:
        task = self.tables.task
        tests = [split.test for split in self.splits[:folds]]
        scores = np.concatenate(self.scores[name][:folds])
        held_out = predictions_on(task.design.training, tests, scores, cost_columns(task.costs))
        rule = self._aim.rule(held_out)
        decided = rule.applied_to(held_out)
        return Standing(rule, decided, self._goal.merit(decided))

    def waiting(self, name: str, up_to: int | None) -> list[Split]:
        return [] if name in self.dropped else self.splits[len(self.scores[name]) : up_to]

    def judge(self, name: str) -> None:
        """After a stage: finish the candidate, or drop it if it is hopeless."""
        folds = len(self.scores[name])
        if name in self.dropped or name in self.finished:
            return
        if folds == len(self.splits):
            self.finished[name] = self._standing(name, folds)
        elif self.finished and self._is_hopeless(name, folds):
            self.dropped.add(name)

    def _is_hopeless(self, name: str, folds: int) -> bool:
        task = self.tables.task
        tested = np.concatenate([split.test for split in self.splits[:folds]])
        positives = (class_codes(task.design.training)[tested] == task.positive).sum()
        if min(positives, len(tested) - positives) < _FEWEST_RARE_ROWS:
            return False
        leader = max(self.finished, key=lambda each: self.finished[each].merit)
        own, best = self._standing(name, folds), self._standing(leader, folds)
        if own.merit >= best.merit:
            return False
        error, _ = self._goal.error_of(
            own.decided, best.decided, self.tables.task.design.groups, _BLOCKS
        )
        return best.merit - own.merit > _HOPELESS * error

    def withdraw(self, name: str) -> None:
        self.finished.pop(name, None)
        self.dropped.add(name)

    @property
    def winner(self) -> str:
        """The first, and so the simplest, that is as good as the best or nearly so."""
        standings = self.finished
        best = max(standing.merit for standing in standings.values())
        _, trivial = self._goal.trivial(standings[NO_MODEL].decided)
        gain = best - self._goal.merit(trivial)
        if not gain > 0:
            return NO_MODEL
        return next(n for n, s in standings.items() if s.merit >= best - _NEAR_TIE * gain)
