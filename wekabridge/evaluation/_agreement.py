"""Judging each value: the toolkits agree, differ by a convention that is shown, or disagree."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Protocol

from wekabridge._arrays import Floats
from wekabridge._pickling import pickled
from wekabridge.data import label_text
from wekabridge.evaluation._weka_conventions import WekaConventions
from wekabridge.jvm import weka_numeric_values, weka_values
from wekabridge.metrics import (
    METRICS,
    OVERALL,
    TOLERANCE,
    Key,
    Measures,
    MetricValues,
    NumericMeasures,
    difference,
    native_values,
    numeric_values,
)

AGREES = "agrees"
BY_CONVENTION = "differs by convention"
DISAGREES = "disagrees"


class Conventions(Protocol):
    def explain(self, key: Key, other: Any, native: Any, /) -> str | None: ...


class Verdict(NamedTuple):
    outcome: str
    gap: float
    reason: str = ""


def judge(
    toolkit: str, theirs: MetricValues, native: MetricValues, conventions: Conventions | None = None
) -> dict[Key, Verdict]:
    verdicts = {}
    for key, value in theirs.items():
        gap = difference(value, native[key])
        if gap <= TOLERANCE:
            verdicts[key] = Verdict(AGREES, gap)
        elif conventions and (reason := conventions.explain(key, value, native[key])):
            verdicts[key] = Verdict(BY_CONVENTION, gap, reason)
        else:
            verdicts[key] = Verdict(
                DISAGREES, gap, f"No known convention accounts for {toolkit}'s value."
            )
    return verdicts


def class_of(key: Key, scores: Measures | NumericMeasures) -> str:
    """The class, or the kind of average, that a value is about."""
    return key[1] if isinstance(key[1], str) else label_text(scores.predictions.classes[key[1]])


@pickled
@dataclass(frozen=True)
class Agreement:
    """A tally of verdicts on Weka's values."""

    confirmed: int = 0
    largest_gap: float = 0.0
    by_convention: int = 0
    reasons: tuple[str, ...] = ()
    disagreements: tuple[str, ...] = ()
    #: How many of the verdicts are on the values of single folds.
    per_fold: int = 0

    @classmethod
    def of(cls, verdicts: dict[Key, Verdict], scores: Measures | NumericMeasures) -> Agreement:
        gaps = [v.gap for v in verdicts.values() if v.outcome == AGREES]
        reasons = [v.reason for v in verdicts.values() if v.outcome == BY_CONVENTION]
        wrong = (
            f"{k[0]} ({class_of(k, scores)})" for k, v in verdicts.items() if v.outcome == DISAGREES
        )
        return cls(
            len(gaps),
            max(gaps, default=0.0),
            len(reasons),
            tuple(dict.fromkeys(reasons)),
            tuple(wrong),
        )

    @classmethod
    def total(cls, parts: Iterable[Agreement]) -> Agreement:
        each = list(parts)
        return cls(
            sum(part.confirmed for part in each),
            max((part.largest_gap for part in each), default=0.0),
            sum(part.by_convention for part in each),
            tuple(dict.fromkeys(reason for part in each for reason in part.reasons)),
            tuple(name for part in each for name in part.disagreements),
            sum(part.per_fold for part in each),
        )

    @property
    def ok(self) -> bool:
        return not self.disagreements

    @property
    def count(self) -> int:
        return self.confirmed + self.by_convention + len(self.disagreements)

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "values": self.count, **asdict(self)}

    @property
    def line(self) -> str:
        """It speaks of the sums, and so cannot be taken for praise of a model."""
        if not self.ok:
            return str(self)
        if not self.by_convention:
            return f"Arithmetic check: all {self.count:,} values agree with Weka's."
        return (
            f"Arithmetic check: {self.confirmed:,} values agree with Weka's, and "
            f"{self.by_convention:,} differ by convention."
        )

    def __str__(self) -> str:
        kinds = "pooled and per fold" if self.per_fold else "pooled"
        text = (
            f"Native Python confirmed {self.confirmed:,} of Weka's {self.count:,} values, "
            f"{kinds}, from the same predictions; the largest difference was "
            f"{self.largest_gap:.2g}. This checks the scoring, not the training."
        )
        if self.by_convention:
            text += f" {self.by_convention:,} differ by convention: {' '.join(self.reasons)}"
        if self.disagreements:
            names = ", ".join(list(dict.fromkeys(self.disagreements))[:5])
            text += (
                f" {len(self.disagreements):,} DISAGREE, among them {names}. Do not rely on this "
                "result."
            )
        return text


def agreement_with_weka(measures: Measures, training_sizes: Floats, *, per_fold: bool) -> Agreement:
    """The check that every run gets: Weka and native Python score the same predictions.

    It leaves the curves' points to ``crosscheck``.
    """
    weka = weka_values(measures.predictions, measures.costs, training_sizes, curves=False)
    parts = [_tallied(weka, native_values(measures, training_sizes, curves=False), measures)]
    if per_fold and len(training_sizes) > 1:
        folds = measures.by_fold(len(training_sizes))
        parts += [
            _agreement_in(fold, number) for number, fold in enumerate(folds) if len(fold.rows)
        ]
    return Agreement.total(parts)


def numeric_agreement(measures: NumericMeasures, folds: int) -> Agreement:
    """The same for a numeric class: pooled, and in each of so many folds."""

    def tallied(part: NumericMeasures) -> Agreement:
        verdicts = judge("Weka", weka_numeric_values(part.predictions), numeric_values(part))
        return Agreement.of(verdicts, part)

    by_fold = [
        tallied(fold) for fold in measures.by_fold(folds) if folds > 1 and len(fold.answered)
    ]
    return Agreement.total([tallied(measures), *(replace(a, per_fold=a.count) for a in by_fold)])


def _tallied(weka: MetricValues, native: MetricValues, measures: Measures) -> Agreement:
    verdicts = judge("Weka", weka, native, WekaConventions(measures.predictions))
    return Agreement.of(verdicts, measures)


def _agreement_in(fold: Measures, number: int) -> Agreement:
    """On the values that the tests of significance take from one fold."""
    weka = weka_values(fold.predictions, fold.costs, None, curves=False)
    # Weka has neither of these two, but it has the recalls that they are the means of.
    occurring = [label for label in range(len(fold.sizes)) if weka["confusion", label].any()]
    if recalls := [weka["recall", label] for label in occurring]:
        weka["balanced_accuracy", OVERALL] = sum(recalls) / len(recalls)
        weka["g_mean", OVERALL] = math.prod(recall ** (1 / len(recalls)) for recall in recalls)
    native: MetricValues = {
        (name, fold.positive if METRICS[name].per_class else OVERALL): value
        for name, value in fold.for_positive().items()
    }
    found = _tallied({key: weka[key] for key in native if key in weka}, native, fold)
    wrong = tuple(f"{name} in fold {number}" for name in found.disagreements)
    return replace(found, disagreements=wrong, per_fold=found.count)
