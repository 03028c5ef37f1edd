"""The standard remedies, as recipes that are resolved on each fold's training rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._errors import InputError
from wekabridge.data._dataset import Dataset
from wekabridge.data._losses import names_of
from wekabridge.experiments._learners import WekaLearner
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
        return Scheme(_recipes.ADABOOST, ("-I", "10"), self.base(rows.with_new_weights()))

    def _reweighted(self, rows: TrainingRows) -> Scheme:
        costs, sizes = self.costs, rows.sizes
        if costs is None:
            if not sizes[self.positive]:
                raise Inapplicable("a training fold has no row of the positive class")
            costs = {rows.classes[self.positive]: sizes.max() / sizes[self.positive]}
        matrix = cost_matrix(costs, rows.classes, sizes)
        return _recipes.cost_sensitive(self.base(rows.with_new_weights()), matrix)

    def _voted(self, rows: TrainingRows) -> Scheme:
        self._require_no_text(rows)
        bayes = parse("NaiveBayes", "classifier")
        if names_of(rows.table, "date"):  # which it cannot read
            bayes = _recipes.filtered(bayes, parse("DateToNumeric -R first-last", "filter"))
        return _recipes.voting([self.base(rows), bayes, parse("IBk", "classifier")])

    def _require_no_text(self, rows: TrainingRows) -> None:
        if names_of(rows.table, "string") and self.base(rows).reads_text:
            raise Inapplicable("the base reads the text itself, and this remedy needs word counts")

    def _require_rows_for_smote(self, rows: TrainingRows) -> None:
        self._require_no_text(rows)
        if rows.counts[self.positive] < 2:
            raise Inapplicable("SMOTE needs two rows of the positive class in every training fold")
        weights = rows.table.weights
        if weights[0] != 1 and (weights == weights[0]).all():
            raise Inapplicable(
                f"every row weighs {weights[0]:g}, and SMOTE's new rows would weigh 1"
            )

    def _raised(self, rows: TrainingRows) -> Scheme:
        counts = rows.table._class_counts
        if counts[self.positive] == np.max(counts):
            raise Inapplicable("the positive class is already as large as any other")
        self._require_rows_for_smote(rows)
        percentage = rows.percentage_to_reach(self.positive, int(rows.counts.max()))
        smote = _recipes.smote(self.positive, min(percentage, _MOST_SMOTE_PERCENT))
        return _recipes.filtered(self.base(rows.after(smote)), smote)

    def _raised_and_cut(self, rows: TrainingRows) -> Scheme:
        self._require_rows_for_smote(rows)
        filters = _recipes.smote_and_cut(rows, self.positive, percentage=100, ratio=1)
        base = self.base(rows.after(_recipes.chained(filters)))
        return _recipes.filtered(base, *filters, weighted=rows.may_have_weights)


@dataclass(frozen=True)
class _OnWords:
    """Runs a recipe on the words of the text columns, unless it reads text itself."""

    recipe: Recipe

    def __call__(self, rows: TrainingRows) -> Scheme:
        scheme = self.recipe(rows)
        return scheme if scheme.reads_text else _recipes.bag_of_words(scheme)


def on_words(learner: WekaLearner, data: Dataset) -> WekaLearner:
    return WekaLearner(_OnWords(learner.recipe)) if names_of(data, "string") else learner
