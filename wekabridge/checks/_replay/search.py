"""Looking for the run that a section came from, among those that its text leaves open."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from wekabridge._errors import InputError, WekaBridgeWarning, shown
from wekabridge.checks._replay.designs import TRAINING, split_by_totals, stated_design
from wekabridge.checks._replay.preparation import Prepared, check_shape
from wekabridge.checks._replay.result_text import ResultText, Section
from wekabridge.checks._replay.values import Checked, checked_values
from wekabridge.data import Dataset, partitions_of
from wekabridge.evaluation import Evaluation, Task, WekaLearner, evaluate_each
from wekabridge.jvm import Scheme
from wekabridge.schemes import WrittenScheme
from wekabridge.splits import DesignRequest

_SEEDS = (*range(1, 11), 0, 42, 100, 123, 1234)
_FOLD_COUNTS = (5, 3, 2, 4, 20)
_MOST_SECONDS = 60
#: These depend on every score, so another run all but never has three of them alike.
_TELLING = ("mae", "rmse", "relative_mae", "relative_rmse")


class Candidate(NamedTuple):
    prepared: Prepared
    design: DesignRequest
    #: How it differs from the first candidate, such as ("the seed", "7").
    change: tuple[str, str] | None = None
    #: The text allows it; or it is one of so many that one may fit by chance; or it goes against
    #: what the text or the user says.
    standing: Literal["open", "guess", "contrary"] = "open"


class Attempt(NamedTuple):
    candidate: Candidate
    evaluation: Evaluation
    checked: list[Checked]

    @property
    def is_exact(self) -> bool:
        return all(value.matches for value in self.checked)

    @property
    def telling(self) -> list[bool]:
        return [value.matches for value in self.checked if value.printed.metric in _TELLING]

    @property
    def is_same_run(self) -> bool:
        return self.is_exact or sum(self.telling) >= 3


@dataclass(frozen=True)
class Search:
    text: ResultText
    scheme: Scheme
    given: DesignRequest
    #: Those that the user gave, in place of the text's.
    costs: Any
    positive: Any

    def run(self, scheme: Scheme, data: Dataset, design: DesignRequest) -> Evaluation:
        costs = (self.text.costs or None) if self.costs is None else self.costs
        learner = WekaLearner(
            WrittenScheme(scheme), keep_weightless=not self.text.is_ours, stock=True
        )
        with warnings.catch_warnings():  # only those of the run that is kept matter
            warnings.simplefilter("ignore", WekaBridgeWarning)
            task = Task.of(data, design, None, self.positive, as_is=True)
            task = task.with_costs(costs, checked=False)
            return evaluate_each(task, [("", learner)])[0]

    def best(self, section: Section, tables: Sequence[Prepared]) -> tuple[Attempt, list[str]]:
        """The run to report, and notes on what was found. Without a find, it is the plain one."""
        candidates = self._candidates(section, tables)
        first = self._attempt(section, next(candidates))
        if first.is_same_run or "Settings" in self.text.fields:
            return first, _assumed(first, section) + self._unexplained(first, [])
        tried: list[tuple[str, str]] = []
        deadline = time.monotonic() + _MOST_SECONDS
        for candidate in candidates:
            if time.monotonic() > deadline:
                break
            try:
                attempt = self._attempt(section, candidate)
            except InputError:  # such as more folds than rows
                continue
            if attempt.is_same_run:
                return self._judged(first, attempt)
            tried += filter(None, [candidate.change])
        return first, _assumed(first, section) + self._unexplained(first, tried)

    def _attempt(self, section: Section, candidate: Candidate) -> Attempt:
        data = candidate.prepared.data
        check_shape(data, self.text, section if _tests_each_row(candidate) else None)
        evaluation = self.run(self.scheme, data, candidate.design)
        costs = self.text.costs if self.costs is None else []
        return Attempt(candidate, evaluation, checked_values(section, evaluation, costs))

    def _candidates(self, section: Section, tables: Sequence[Prepared]) -> Iterator[Candidate]:
        """The likeliest first."""
        plain, *others = tables
        design = stated_design(self.given, section, self.text, plain.data)
        yield Candidate(plain, design)
        is_open = section.mode is None and self.given.mode is None
        if design.split is not None and design.shuffle and _is_ungrouped(design):
            in_order = replace(design, shuffle=False, seed=None)
            yield Candidate(plain, in_order, ("the order", "preserved (--preserve-order)"))
        if design.time is not None and (percent := split_by_totals(section, plain.data)):
            closer = replace(design, folds=None, split=percent)
            yield Candidate(plain, closer, ("a split of", f"{percent:g}%"))
        on_training = Candidate(plain, TRAINING, ("a test on", "the training data"))
        if is_open and design.split is None:
            yield on_training
        for other in others:
            column = ("the class column", shown(other.data.target))
            yield Candidate(other, design, column, "open" if section.classes else "guess")
        if design.mode is None and partitions_of(plain.data) is None:
            for folds in _FOLD_COUNTS:
                change = ("the fold count", str(folds))
                yield Candidate(plain, replace(design, folds=folds), change, "guess")
        if self.text.is_ours and design.seed is not None and self.given.seed is None:
            return  # our summary prints the mode and the seed that ran
        if _is_seeded(design, plain.data):
            own = 1 if design.seed is None else design.seed
            for seed in (seed for seed in _SEEDS if seed != own):
                candidate = Candidate(plain, replace(design, seed=seed), ("the seed", str(seed)))
                yield candidate._replace(standing="guess" if design.seed is None else "contrary")
        if design.mode == "training":
            yield Candidate(plain, DesignRequest(10), ("a test by", "cross-validation"), "contrary")
        elif not is_open:
            yield on_training._replace(standing="contrary")

    def _judged(self, first: Attempt, found: Attempt) -> tuple[Attempt, list[str]]:
        change, standing = " ".join(found.candidate.change or ()), found.candidate.standing
        what = "every printed value" if found.is_exact else "the printed errors of the scores"
        if standing == "guess" and not found.telling:
            return first, [
                f"The cause is not known. A rerun with {change} gives the printed values, but "
                "they are so few that this may be chance. Give the whole result."
            ]
        if standing == "contrary":
            return first, [f"With {change}, and not as stated, the rerun gives {what}."]
        note = f"Replayed with {change}, which the text does not say, and which gives {what}."
        return found, [note, *self._unexplained(found, [])]

    def _unexplained(self, attempt: Attempt, tried: list[tuple[str, str]]) -> list[str]:
        if attempt.is_exact:
            return []
        note = "The cause of the differences is not known."
        if "Settings" in self.text.fields:
            return [
                f"{note} The text gives only its first fold's settings, which followed each "
                "fold's rows. Rerun the call that made it instead."
            ]
        if self.text.is_ours and self.text.fields.get("Test mode") != attempt.evaluation.test_mode:
            note += f" The text's own test mode is: {self.text.fields.get('Test mode')}."
        kinds = {kind: [value for k, value in tried if k == kind] for kind, _ in tried}
        if changes := "; ".join(f"{kind} {', '.join(values)}" for kind, values in kinds.items()):
            note += f" Nor is the text reproduced with {changes}."
        return [note]


def _assumed(attempt: Attempt, section: Section) -> list[str]:
    design = attempt.candidate.design
    has_partitions = partitions_of(attempt.candidate.prepared.data) is not None
    if section.mode is not None and (design.mode is not None or has_partitions):
        return []
    return [f"The text does not give its whole test mode. This is {attempt.evaluation.test_mode}."]


def _is_ungrouped(design: DesignRequest) -> bool:
    return design.groups is None and design.time is None


def _is_seeded(design: DesignRequest, data: Dataset) -> bool:
    if design.mode is None:
        return design.time is None and partitions_of(data) is None
    draws = isinstance(design.folds, int) or design.split is not None
    return draws and design.shuffle and design.time is None


def _tests_each_row(candidate: Candidate) -> bool:
    design = candidate.design
    if design.repeats > 1 or design.time is not None:
        return False
    if design.mode is None:
        return partitions_of(candidate.prepared.data) is None
    return isinstance(design.folds, int) or design.mode == "training"
