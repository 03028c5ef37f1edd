"""Scores that another program computed, in one shape, with what they leave open."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from wekabridge._shell import typed
from wekabridge.data import Unsettled


class Question(NamedTuple):
    """What only the user can know. The cause names every answer, and ``answer`` is the first."""

    cause: str
    #: Keywords of ``read_results``.
    answer: Mapping[str, Any]


@dataclass
class OutsideScores:
    #: A row for each data set, scheme, seed and fold, and a column for each metric.
    values: pd.DataFrame
    #: By metric: 1 if higher is better, -1 if lower is, and 0 if that is not known.
    signs: dict[str, int]
    #: By data set, if the source has the sizes of its splits.
    test_to_training: pd.Series | None = None
    #: Whether the source calls its splits folds, as those of cross-validation are called.
    has_folds: bool = False
    #: Why no design would allow the t-test.
    untestable: str = ""
    #: By data set, scheme and seed: the metrics that the source's counts allow to be pooled.
    pooled: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def unsettled(questions: list[Question]) -> Unsettled:
    answers = {key: value for question in questions for key, value in question.answer.items()}
    words = []
    for key, value in answers.items():
        if key == "lower_is_better":
            words.append("--lower-is-better" if value else "--higher-is-better")
        elif key == "schemes":
            words += [word for scheme in value for word in ("--scheme", scheme)]
        else:
            words += [f"--{key}", str(value)]
    keywords = ", ".join(f"{key}={value!r}" for key, value in answers.items())
    hint = f"If the first reading is the right one, add this (in Python, {keywords}):"
    return Unsettled([question.cause for question in questions], [typed(words)], hint)
