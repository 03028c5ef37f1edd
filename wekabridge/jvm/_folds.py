"""Weka's own splits, and training on them in parallel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.jvm._calls import ThreadPool, calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import from_java, ints


class Split(NamedTuple):
    """Row numbers. Their order matters: it is the one in which Weka trains and tests."""

    train: Ints
    test: Ints


class WekaFolds(Sequence[Split]):
    """The folds of Weka's stratified cross-validation, each drawn when it is read."""

    @calls_java
    def __init__(self, codes: Ints, count: int, seed: int) -> None:
        self._count = count
        self._folds = run(java("Folds").crossValidation(ints(codes), count, seed))

    def __len__(self) -> int:
        return self._count

    @calls_java
    def __getitem__(self, fold: Any) -> Any:
        if isinstance(fold, slice):
            return [self[each] for each in range(self._count)[fold]]
        fold = range(self._count)[fold]
        parts = (self._folds.training(fold), self._folds.test(fold))
        return Split(*(from_java(part, np.int32) for part in parts))


@calls_java
def weka_shuffle(size: int, seed: int) -> Ints:
    """The order in which Weka's percentage split takes the rows."""
    order: Ints = from_java(java("Folds").shuffled(size, seed), np.int32)
    return order


@calls_java
def run_folds(
    folds: Iterable[tuple[Any, Split]], training: Any, test: Any, pool: ThreadPool
) -> tuple[list[Floats], list[int], list[str]]:
    """Train each template on its split. Returns scores, boosting rounds and Weka's complaints."""
    done, remarks = pool.run(
        java("Learning").fold(template, training, ints(split.train), test, ints(split.test))
        for template, split in folds
    )
    scores = [from_java(fold.scores).reshape(-1, training.numClasses()) for fold in done]
    return scores, [int(fold.boostingRounds) for fold in done], remarks
