"""Notes on values that mislead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import listed
from wekabridge.evaluation._run import NumericRun, Run
from wekabridge.metrics import Measures, NumericMeasures, Predictions, rows_among
from wekabridge.schemes import grown_class_numbers, smallest_class

_ONE_HOT = (
    "The scores are all 0 or 1, as with -M, majority vote or one nearest neighbour, so the ROC "
    "curve has a single point and its area is just the mean of recall and specificity."
)
_FEW_ROWS = "A class has fewer rows than there are folds, so some folds cannot measure it."
_NEVER = "The model never predicts the positive class: its recall is 0 and its precision undefined."
_ONE_ROUND = (
    "AdaBoostM1 stopped after one round, as it does at an error of 0, or of 0.5 and above. "
    "It is then just its base classifier."
)
_OTHER_CLASS = (
    "SMOTE adds to another class than the positive one. Name the class with its option -C, or "
    "label= in Python."
)
_ROUNDED = "The scores were rounded, which makes ties that the model may not have had."

_NOTHING_LEARNED = (
    "The model learns nothing, and gives every row of a fold the same score, as a tree that is "
    "pruned to one leaf does. Try 'J48 -U -A', Logistic or NaiveBayes with a threshold, or let "
    "`wekabridge choose` try several."
)
_MISCALIBRATED = (
    "The mean score is far from the class's true share in the tested rows, so do not read the "
    "scores as their risks."
)
_INFLATED = (
    "The model reweights or resamples the classes, which moves its scores. Calibrate them "
    "(--calibrate, or ThresholdClassifier)."
)
_UNANSWERED = "The model gives no number for some rows, and they are left out of the metrics."
_NOTABLE_ODDS_RATIO = 1.75


class Note(NamedTuple):
    """``general`` is the same for every model, so that a comparison can say it once."""

    general: str
    detail: str = ""
    #: Whether it bears on the test and so on any ranking, on using the model, or on its scores.
    about: Literal["test", "model", "scores"] = "test"

    def __str__(self) -> str:
        return f"{self.general} {self.detail}".strip()


def notes_of(run: Run) -> Iterator[Note]:
    yield from map(Note, run.task.notes)
    if isinstance(run, NumericRun):
        yield from _notes_on_numbers(run.measures)
        return
    yield from _notes_on_smote(run)
    yield from notes_on(run.measures, run.boosting_rounds, is_inflated=run.has_inflated_scores)


def _notes_on_numbers(measures: NumericMeasures) -> Iterator[Note]:
    tested = measures.predictions
    if classless := rows_among(tested, np.isnan(tested.actual) | (tested.weights == 0)):
        yield Note("Rows without a class are left out of the metrics.", f"Here: {classless:,}.")
    if unanswered := rows_among(measures.rows, np.isnan(measures.rows.predicted)):
        yield Note(_UNANSWERED, f"Here: {unanswered:,}.")


def _notes_on_smote(run: Run) -> Iterator[Note]:
    positive, training_sizes, scheme = run.task.positive, run.training_sizes[0], run.schemes[0]
    smallest = smallest_class(training_sizes)
    by_default = smallest if training_sizes[smallest] < training_sizes[positive] else positive
    grown = [number - 1 if number else by_default for number in grown_class_numbers(scheme)]
    if grown and positive not in grown and max(grown) < len(training_sizes):
        yield Note(_OTHER_CLASS, f"Here: {listed(run.task.classes[i] for i in grown)}.")


def gathered(notes_by_name: Mapping[str, Iterable[Note]]) -> list[str]:
    """Each note once, after the names of the results that it applies to, unless that is all."""
    concerned = defaultdict(list)
    for name, notes in notes_by_name.items():
        for note in notes:
            concerned[note.general].append(name)
    of_all: list[str] = []
    of_some: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for text, names in concerned.items():
        (of_all if len(names) == len(notes_by_name) else of_some[tuple(names)]).append(text)
    return of_all + [f"{first_few([*names])}: {' '.join(own)}" for names, own in of_some.items()]


def first_few(names: list[str]) -> str:
    return ", ".join(names[:6]) + (f" and {len(names) - 6} more" if names[6:] else "")


def notes_on(
    measures: Measures, boosting_rounds: Sequence[int] = (), *, is_inflated: bool = False
) -> Iterator[Note]:
    rows, index = measures.rows, measures.positive
    if not len(rows):
        return
    folds = _telling_folds(rows)
    if learned_nothing(measures):
        yield Note(
            _NOTHING_LEARNED, f"Here: in {_flat_folds(rows)} of {len(folds)} folds.", "model"
        )
    elif not (rows.predicted == index).any():
        yield Note(_NEVER, about="model")
    counts = np.bincount(rows.actual)
    if len(scarce := np.flatnonzero((counts > 0) & (counts < len(folds)))):
        yield Note(_FEW_ROWS, f"Here: {listed(rows.classes[i] for i in scarce)}.")
    if 1 in boosting_rounds:
        yield Note(
            _ONE_ROUND,
            f"Here: in {boosting_rounds.count(1)} of {len(boosting_rounds)} fits.",
            "model",
        )
    if np.isin(rows.scores, (0, 1)).all():
        yield Note(_ONE_HOT)
    yield from _notes_on_calibration(measures, is_inflated)
    if rows.decimals is not None:
        ranking = measures.ranking(index)
        area, margin = ranking.roc_auc(), ranking.tied_share() / 2
        yield Note(
            _ROUNDED,
            f"At full precision, the ROC area was between {area - margin:.4f} and "
            f"{area + margin:.4f}.",
        )


def learned_nothing(measures: Measures | NumericMeasures) -> bool:
    """Whether most folds give all their rows the same score, or the mean would do as well."""
    if isinstance(measures, NumericMeasures):
        return not measures.rrse() < 1 - 1e-9
    rows = measures.rows
    folds = len(_telling_folds(rows))
    return folds < len(rows) / 2 and _flat_folds(rows) > folds / 2


def _telling_folds(rows: Predictions) -> Ints:
    """Leave-one-out has nothing to say of single folds, so it counts as one."""
    folds = np.unique(rows.folds)
    return folds[:1] if len(folds) == len(rows) else folds


def _flat_folds(rows: Predictions) -> int:
    folds, scores = _telling_folds(rows), rows.scores
    parts = [scores] if len(folds) == 1 else (scores[rows.folds == fold] for fold in folds)
    return sum(not np.ptp(part, axis=0).any() for part in parts)


def _notes_on_calibration(measures: Measures, is_inflated: bool) -> Iterator[Note]:
    rows, share = measures.rows, measures.sizes[measures.positive] / measures.total_weight
    mean = np.average(rows.scores[:, measures.positive], weights=rows.weights)
    if np.isin(rows.scores, (0, 1)).all() or not 0 < share < 1 or not 0 < mean < 1:
        return
    odds_ratio = mean * (1 - share) / (share * (1 - mean))
    is_beyond_chance = abs(mean - share) > 3 * np.sqrt(
        max(mean * (1 - mean), share * (1 - share)) / len(rows)
    )
    if is_beyond_chance and max(odds_ratio, 1 / odds_ratio) >= _NOTABLE_ODDS_RATIO:
        yield Note(_MISCALIBRATED, f"Here: {mean:.1%} for a true {share:.1%}.", "scores")
        if is_inflated:
            yield Note(_INFLATED, about="scores")
