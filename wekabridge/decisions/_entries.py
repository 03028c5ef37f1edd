"""Entries: candidates that decide. One is calibrated alone, stacks others, or picks among them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.decisions._candidates import NO_MODEL
from wekabridge.decisions._goal import Goal
from wekabridge.decisions._nested import NestedFolds, Scored
from wekabridge.evaluation import Run
from wekabridge.jvm import Blend, FitRecord, Scheme, build, command_line
from wekabridge.metrics import Policy, Predictions, Rule, class_sizes, take_predictions
from wekabridge.schemes import TrainingRows, prepare, stacked

#: An earlier candidate wins if it has all but this share of the best one's gain on ZeroR.
_NEAR_TIE = 0.02


@dataclass(frozen=True)
class Entry:
    scored: Scored
    #: For each training set, from its inner folds alone.
    rules: list[Rule]

    @classmethod
    def calibrated(cls, scored: Scored, folds: NestedFolds, goal: Goal) -> Entry:
        pairs = zip(folds.training_sets, scored.inner, strict=True)
        return cls(scored, [goal.aim(rows, calibrate=True).rule(own) for rows, own in pairs])

    @classmethod
    def trivial(cls, zero_r: Scored, goal: Goal, policy: Policy | None = None) -> Entry:
        """It follows the policy, or else the best one for each training set."""
        policies = [policy or goal.trivial(own)[0] for own in zero_r.inner]
        sizes = class_sizes(zero_r.inner[-1])
        return cls(zero_r, [goal.rule_for(each, sizes) for each in policies])

    def inner(self, training_set: int) -> Predictions:
        return self.rules[training_set].applied_to(self.scored.inner[training_set])

    @cached_property
    def run(self) -> Run:
        """Each outer fold decides by its own rule."""
        raw = self.scored.outer
        return _run_of(raw, [self.fold(number) for number in range(len(raw.fits))])

    def fold(self, number: int) -> Predictions:
        tested = self.scored.outer.predictions
        return self.rules[number].applied_to(take_predictions(tested, tested.folds == number))


def _run_of(like: Run, folds: Sequence[Predictions]) -> Run:
    scores = np.concatenate([fold.scores for fold in folds])
    decisions = np.concatenate([fold.predicted for fold in folds])
    return replace(like, predictions=replace(like.predictions, scores=scores, predicted=decisions))


def _together(runs: Sequence[Run]) -> Run:
    """The first, with the versions and notes of all."""
    return replace(
        runs[0],
        versions={name: number for run in runs for name, number in run.versions.items()},
        notes=list(dict.fromkeys(note for run in runs for note in run.notes)),
    )


def stack_of(members: Sequence[Scored], folds: NestedFolds, goal: Goal) -> tuple[Entry, Floats]:
    """The stack, and its final weights. It is made of the members' scores, with no training."""
    held_out = list(zip(*(member.inner for member in members), strict=True))
    blends = [Blend(each) for each in held_out]
    inner = [
        replace(each[0], scores=blend([member.scores for member in each]))
        for blend, each in zip(blends, held_out, strict=True)
    ]

    def scheme(rows: TrainingRows, blend: Blend = blends[-1]) -> Scheme:
        return stacked([prepare(member.recipe, rows).scheme for member in members], blend.text)

    runs = [member.outer for member in members]
    tested = zip(*(folds.by_fold(run.predictions.scores) for run in runs), strict=True)
    scores = np.concatenate([blend(each) for blend, each in zip(blends, tested, strict=False)])
    outer = replace(
        _together(runs),
        predictions=replace(runs[0].predictions, scores=scores),
        schemes=[
            command_line(build(scheme(rows, blend)))
            for rows, blend in zip(folds.training_sets[:-1], blends, strict=False)
        ],
        fits=[_total(fits) for fits in zip(*(run.fits for run in runs), strict=True)],
    )
    pairs = zip(folds.training_sets, inner, strict=True)
    rules = [goal.aim(rows, calibrate=False).rule(own) for rows, own in pairs]
    return Entry(Scored(scheme, inner, outer), rules), blends[-1].weights


def _total(fits: Sequence[FitRecord]) -> FitRecord:
    size = float(np.nansum([fit.size for fit in fits])) or np.nan
    return fits[0]._replace(seconds=sum(fit.seconds for fit in fits), size=size)


def pick(entries: Mapping[str, Entry], training_set: int, goal: Goal) -> str:
    """The first that is the best or nearly so, unless it does no better than ZeroR decides."""
    decided = {name: entry.inner(training_set) for name, entry in entries.items()}
    quality = {name: goal.quality(own) for name, own in decided.items()}
    best, least = max(quality.values()), quality.pop(NO_MODEL)
    if not best > least:
        return NO_MODEL
    name = next(n for n, own in quality.items() if own >= best - _NEAR_TIE * (best - least))
    return name if goal.merit(decided[name]) > goal.merit(decided[NO_MODEL]) else NO_MODEL


def run_of_picks(entries: Mapping[str, Entry], picks: Sequence[str]) -> Run:
    """Each outer fold is answered by the entry that is named for it."""
    folds, schemes, fits = [], [], []
    for number, name in enumerate(picks):
        entry = entries[name]
        raw, cut = entry.scored.outer, entry.rules[number].cut
        tuned = name if cut is None or name == NO_MODEL else f"{name}, threshold={cut}"
        folds.append(entry.fold(number))
        schemes.append(raw.schemes[number])
        fits.append(raw.fits[number]._replace(tuned=tuned))
    used = _together([entries[name].scored.outer for name in dict.fromkeys(picks)])
    return replace(_run_of(used, folds), schemes=schemes, fits=fits, boosting_rounds=())
