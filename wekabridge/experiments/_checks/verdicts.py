"""Judging each figure: the toolkits agree, differ by a convention that is shown, or disagree."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Protocol

from wekabridge._arrays import Floats
from wekabridge.data import label_text
from wekabridge.experiments._checks.weka_conventions import WekaConventions
from wekabridge.jvm import weka_figures
from wekabridge.metrics import (
    TOLERANCE,
    Figures,
    Key,
    Scores,
    difference,
    measures_of,
    native_figures,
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
    toolkit: str, theirs: Figures, native: Figures, conventions: Conventions
) -> dict[Key, Verdict]:
    verdicts = {}
    for key, value in theirs.items():
        gap = difference(value, native[key])
        if gap <= TOLERANCE:
            verdicts[key] = Verdict(AGREES, gap)
        elif reason := conventions.explain(key, value, native[key]):
            verdicts[key] = Verdict(BY_CONVENTION, gap, reason)
        else:
            verdicts[key] = Verdict(
                DISAGREES, gap, f"No known convention accounts for {toolkit}'s value."
            )
    return verdicts


def subject(key: Key, scores: Scores) -> str:
    """The class, or the kind of average, that a figure is about."""
    return key[1] if isinstance(key[1], str) else label_text(scores.predictions.classes[key[1]])


@dataclass(frozen=True)
class Agreement:
    """A tally of verdicts on Weka's figures."""

    confirmed: int = 0
    largest_gap: float = 0.0
    by_convention: int = 0
    reasons: tuple[str, ...] = ()
    disagreements: tuple[str, ...] = ()

    @classmethod
    def of(cls, verdicts: dict[Key, Verdict], scores: Scores) -> Agreement:
        gaps = [v.gap for v in verdicts.values() if v.outcome == AGREES]
        reasons = [v.reason for v in verdicts.values() if v.outcome == BY_CONVENTION]
        wrong = (
            f"{k[0]} ({subject(k, scores)})" for k, v in verdicts.items() if v.outcome == DISAGREES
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
        )

    @property
    def ok(self) -> bool:
        return not self.disagreements

    @property
    def figures(self) -> int:
        return self.confirmed + self.by_convention + len(self.disagreements)

    def __str__(self) -> str:
        text = (
            f"Native Python confirmed {self.confirmed:,} of Weka's {self.figures:,} figures; "
            f"the largest difference was {self.largest_gap:.2g}."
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


def agreement_with_weka(scores: Scores, training_sizes: Floats | None) -> Agreement:
    """The check that every run gets. It leaves the curves' points to ``crosscheck``."""
    weka = weka_figures(scores.predictions, measures_of(scores).costs, training_sizes, curves=False)
    native = native_figures(measures_of(scores), training_sizes, curves=False)
    return Agreement.of(judge("Weka", weka, native, WekaConventions(scores.predictions)), scores)


class Checked(Protocol):
    @property
    def _agreement(self) -> Agreement: ...


def agreement_values(result: Checked) -> dict[str, Any]:
    agreement = result._agreement
    return {"ok": agreement.ok, "figures": agreement.figures, **asdict(agreement)}
