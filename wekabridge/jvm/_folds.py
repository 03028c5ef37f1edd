"""Weka's own splits, and training on them in parallel."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge.jvm._calls import ThreadPool, calls_java, run
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import from_java, ints


class Split(NamedTuple):
    """Row numbers. Their order matters: it is the one in which Weka trains and tests."""

    train: Ints
    test: Ints


def whole_number(value: Any, name: str) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | np.integer)
        or abs(int(value)) >= 2**63
    ):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def check_folds(folds: Any, size: int) -> None:
    if whole_number(folds, "folds") < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if folds > size:
        raise InputError(f"There are more folds ({folds}) than rows ({size}). Ask for fewer folds.")


@calls_java
def cross_validation(codes: Ints, folds: int, seed: int) -> list[Split]:
    check_folds(folds, len(codes))
    drawn = run(java("Folds").crossValidation(ints(codes), int(folds), whole_number(seed, "seed")))
    parts = [from_java(part, np.int32) for part in drawn]
    return list(map(Split, parts[::2], parts[1::2]))


@calls_java
def percentage_split(size: int, percent: float, seed: int) -> list[Split]:
    cut = math.floor(size * percent / 100 + 0.5) if 1 <= percent < 100 else 0
    if not 0 < cut < size:
        raise InputError(
            f"A split of {percent}% leaves no training or no test rows out of {size}. "
            "Give the percentage to train on, from 1 to 99, such as 66."
        )
    order = from_java(java("Folds").shuffled(size, whole_number(seed, "seed")), np.int32)
    return [Split(order[:cut], order[cut:])]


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
