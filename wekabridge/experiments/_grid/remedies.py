"""The standard remedies, as recipes that are resolved on each fold's training rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._errors import InputError
from wekabridge.jvm import _recipes
from wekabridge.jvm._recipes import Recipe, TrainingRows
from wekabridge.jvm._scheme import Scheme, parse
from wekabridge.metrics._costs import cost_matrix

_MOST_SMOTE_PERCENT = 500


class Inapplicable(InputError):
    """This remedy makes no sense for this data."""


@dataclass(frozen=True)
class Remedies:
    base: Recipe
    positive: int
    costs: Any = None

    def recipes(self) -> dict[str, Callable[[TrainingRows], Scheme]]:
        return {
            "Baseline": self.base,
            "AdaBoostM1": self._boosted,
            "CostSensitive": self._reweighted,
            "Vote": self._voted,
            "SMOTE": self._raised,
            "SMOTE + under-sampling": self._raised_and_cut,
        }

    def _boosted(self, rows: TrainingRows) -> Scheme:
        return Scheme(_recipes.ADABOOST, ("-I", "10"), self.base(rows))

    def _reweighted(self, rows: TrainingRows) -> Scheme:
        costs, sizes = self.costs, rows.sizes
        if costs is None:
            if not sizes[self.positive]:
                raise Inapplicable("a training fold has no row of the positive class")
            costs = {rows.classes[self.positive]: sizes.max() / sizes[self.positive]}
        return _recipes.cost_sensitive(self.base(rows), cost_matrix(costs, rows.classes, sizes))

    def _voted(self, rows: TrainingRows) -> Scheme:
        return _recipes.voting(
            [self.base(rows), parse("NaiveBayes", "classifier"), parse("IBk", "classifier")]
        )

    def _size_for_smote(self, rows: TrainingRows) -> int:
        if rows.counts[self.positive] < 2:
            raise Inapplicable("SMOTE needs two rows of the positive class in every training fold")
        return int(rows.counts[self.positive])

    def _raised(self, rows: TrainingRows) -> Scheme:
        counts = rows.table._class_counts
        if counts[self.positive] == np.max(counts):
            raise Inapplicable("the positive class is already as large as any other")
        percentage = _recipes.percentage_to_reach(
            self._size_for_smote(rows), int(rows.counts.max())
        )
        smote = _recipes.smote(self.positive, min(percentage, _MOST_SMOTE_PERCENT))
        return _recipes.filtered(self.base(rows.after(smote)), smote)

    def _raised_and_cut(self, rows: TrainingRows) -> Scheme:
        self._size_for_smote(rows)
        filters = _recipes.smote_and_cut(rows, self.positive, percentage=100, ratio=1)
        return _recipes.filtered(self.base(rows.after(_recipes.chained(filters))), *filters)


@dataclass(frozen=True)
class OnWords:
    """Runs a recipe on the words of the text columns, unless it reads text itself."""

    recipe: Recipe

    def __call__(self, rows: TrainingRows) -> Scheme:
        scheme = self.recipe(rows)
        return scheme if scheme.reads_text else _recipes.bag_of_words(scheme)
