"""Weka's own splits, and training on them in parallel."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._pickling import pickled
from wekabridge.data import Dataset, class_count
from wekabridge.jvm._calls import ThreadPool, calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import Scheme
from wekabridge.jvm._transfer import from_java, ints, strings, to_instances


class Split(NamedTuple):
    """Row numbers. Their order matters: it is the one in which Weka trains and tests."""

    train: Ints
    test: Ints


class WekaFolds(Sequence[Split]):
    """The folds of Weka's cross-validation, each drawn when it is read."""

    @calls_java
    def __init__(self, codes: Ints, count: int, seed: int, *, stratify: bool = True) -> None:
        self._count = count
        self._folds = run(java("Folds").crossValidation(ints(codes), count, seed, stratify))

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


@pickled
class FitRecord(NamedTuple):
    """What is known of one training."""

    seconds: float = math.nan
    #: The nodes of its trees, and its rules.
    size: float = math.nan
    #: The rows of each class that the learner was given, after any sampling.
    class_counts: Sequence[float] = ()
    tuned: str = ""


def record_of(fit: Any) -> FitRecord:
    counts = () if fit.classCounts is None else tuple(from_java(fit.classCounts).tolist())
    return FitRecord(float(fit.seconds), int(fit.size) or math.nan, counts, str(fit.tuned))


class Fold(NamedTuple):
    scores: Floats
    boosting_rounds: int
    fit: FitRecord


class Trials:
    """A training and a test table in Java, on whose folds no scheme is trained twice."""

    @calls_java
    def __init__(self, training: Dataset, test: Dataset) -> None:
        instances = to_instances(training)
        self._trials = java("Trials")(
            instances, instances if test is training else to_instances(test)
        )
        self._classes = class_count(training)

    @property
    def trained(self) -> int:
        return int(self._trials.trained())

    @property
    def filtered(self) -> int:
        return int(self._trials.filtered())

    @calls_java
    def run(
        self, folds: Iterable[tuple[Scheme, Any, Split]], pool: ThreadPool
    ) -> tuple[list[Fold], list[str]]:
        """Train each scheme's template on its split. Also return what Weka complained of."""
        text = cache(str)

        def task(scheme: Scheme, template: Any, split: Split) -> Any:
            rows = splits_digest([split])
            keys = strings([f"{rows} {text(part)}" for part in (scheme, *scheme.members)])
            return self._trials.fold(template, keys, ints(split.train), ints(split.test))

        done, notes = pool.run(task(*fold) for fold in folds)
        return list(map(self._fold, done)), notes

    def _fold(self, done: Any) -> Fold:
        scores = from_java(done.scores).reshape(-1, self._classes)
        return Fold(scores, int(done.boostingRounds), record_of(done.fit))


def splits_digest(splits: Iterable[Split]) -> str:
    digest = hashlib.sha256()
    for rows in (rows for split in splits for rows in split):
        digest.update(np.append(len(rows), rows).astype("<i8").tobytes())
    return digest.hexdigest()
