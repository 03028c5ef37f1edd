"""The table of remedies. Each is a recipe over a base, resolved on each fold's training rows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wekabridge._errors import InputError
from wekabridge.data import advice_on_infinities, class_counts, infinite_columns, names_of
from wekabridge.jvm import Scheme, parse
from wekabridge.schemes._combining import boosted, chained, filtered, voting
from wekabridge.schemes._costs import cost_sensitive
from wekabridge.schemes._rows import Recipe, TrainingRows
from wekabridge.schemes._sampling import must_count_rows, smote, smote_and_cut, smote_to_ratio
from wekabridge.schemes._text import reads_text

_MOST_SMOTE_PERCENT = 500


class Inapplicable(InputError):
    """This remedy makes no sense for this data."""


class Problem(NamedTuple):
    """What a remedy is to help, and with which class."""

    base: Recipe
    positive: int
    costs: Any = None


def _unaided(problem: Problem, rows: TrainingRows) -> Scheme:
    return problem.base(rows)


def _boosted(problem: Problem, rows: TrainingRows) -> Scheme:
    return boosted(problem.base(rows.with_new_weights(may_resample=False)))


def _reweighted(problem: Problem, rows: TrainingRows) -> Scheme:
    costs, sizes = problem.costs, rows.sizes
    if costs is None:
        if not sizes[problem.positive]:
            raise Inapplicable("a training fold has no row of the positive class")
        costs = {rows.classes[problem.positive]: sizes.max() / sizes[problem.positive]}
    return cost_sensitive(problem.base(rows.with_new_weights(may_resample=False)), costs, rows)


def _voted(problem: Problem, rows: TrainingRows) -> Scheme:
    _require_no_text(problem, rows)
    if infinite := infinite_columns(rows.table):
        raise Inapplicable(f"its NaiveBayes needs finite numbers. {advice_on_infinities(infinite)}")
    bayes = parse("NaiveBayes", "classifier")
    if names_of(rows.table, "date"):  # which it cannot read
        bayes = filtered(bayes, parse("DateToNumeric -R first-last", "filter"))
    return voting([problem.base(rows), bayes, parse("IBk", "classifier")])


def _raised(problem: Problem, rows: TrainingRows) -> Scheme:
    counts = class_counts(rows.table)
    if counts[problem.positive] == np.max(counts):
        raise Inapplicable("the positive class is already as large as any other")
    _require_rows_for_smote(problem, rows)
    percentage = rows.percentage_to_reach(problem.positive, int(rows.counts.max()))
    grow = smote(problem.positive, min(percentage, _MOST_SMOTE_PERCENT))
    if must_count_rows(rows, problem.positive):
        grow = smote_to_ratio(problem.positive, 1, _MOST_SMOTE_PERCENT)
    return filtered(problem.base(rows.after(grow)), grow)


def _raised_and_cut(problem: Problem, rows: TrainingRows) -> Scheme:
    _require_rows_for_smote(problem, rows)
    filters = smote_and_cut(rows, problem.positive, percentage=100, ratio=1)
    base = problem.base(rows.after(chained(filters)))
    return filtered(base, *filters, weighted=rows.may_have_weights)


def _require_no_text(problem: Problem, rows: TrainingRows) -> None:
    if names_of(rows.table, "string") and reads_text(problem.base(rows)):
        raise Inapplicable("the base reads the text itself, and this remedy needs word counts")


def _require_rows_for_smote(problem: Problem, rows: TrainingRows) -> None:
    _require_no_text(problem, rows)
    if rows.counts[problem.positive] < 2:
        raise Inapplicable("SMOTE needs two rows of the positive class in every training fold")
    weights = rows.table.weights[rows.table.weights > 0]
    if weights[0] != 1 and (weights == weights[0]).all():
        raise Inapplicable(f"every row weighs {weights[0]:g}, and SMOTE's new rows would weigh 1")


REMEDIES: dict[str, Callable[[Problem, TrainingRows], Scheme]] = {
    "Baseline": _unaided,
    "AdaBoostM1": _boosted,
    "CostSensitive": _reweighted,
    "Vote": _voted,
    "SMOTE": _raised,
    "SMOTE + under-sampling": _raised_and_cut,
}


def remedy_recipe(name: str, problem: Problem) -> Recipe:
    return partial(REMEDIES[name], problem)
