"""A model at one of a sweep's settings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge._errors import InputError, shown
from wekabridge.data._dataset import Dataset
from wekabridge.experiments._grid.remedies import on_words
from wekabridge.experiments._learners import WekaLearner, as_learner
from wekabridge.jvm import _recipes
from wekabridge.jvm._recipes import Recipe, TrainingRows
from wekabridge.jvm._scheme import Scheme
from wekabridge.metrics._costs import cost_matrix, matrix_text

SHORT_NAMES = ("cost", "smote", "undersample", "threshold")
_UNDER_SAMPLERS = ("ClassSubsample", "SpreadSubsample", "Resample")


def check_amount(parameter: str, value: Any) -> None:
    if not isinstance(value, int | float | np.number) or not np.isfinite(value):
        raise InputError(f"Each value of {parameter} must be a number, not {shown(value)}.")
    if (
        value < 0
        or (value == 0 and parameter in ("cost", "undersample"))
        or (value > 1 and parameter == "threshold")
    ):
        limits = {"threshold": "from 0 to 1", "smote": "0 or more"}.get(parameter, "above 0")
        raise InputError(f"Each value of {parameter} must be {limits}, not {value}.")


def for_text(model: Any, data: Dataset, costs: Any) -> Any:
    learner = as_learner(model, costs)
    return on_words(learner, data) if isinstance(learner, WekaLearner) else model


def varied(model: Any, parameter: str, value: Any, positive: int, costs: Any) -> Any:
    head = parameter.partition("__")[0]
    if parameter not in SHORT_NAMES and hasattr(model, "get_params") and head in model.get_params():
        from sklearn.base import clone

        return clone(model).set_params(**{parameter: value})
    if parameter == "smote" and hasattr(model, "_parts"):
        model = _with_smote_percentage(model, value)
    # A CostSensitiveClassifier needs some matrix until the sweep puts in its own.
    learner = as_learner(model, "balanced" if parameter == "cost" else costs)
    if not isinstance(learner, WekaLearner):
        raise InputError(
            f"{type(model).__name__} has no parameter {shown(parameter)}. Of the short names, only "
            "'threshold' applies to a model that does not run in Weka."
        )
    return WekaLearner(
        _Setting(learner.recipe, parameter.removeprefix("options__"), value, positive)
    )


def _with_smote_percentage(model: Any, percentage: float) -> Any:
    """Set it in the estimator, so that what depends on it, such as a cut or costs, follows."""
    from sklearn.base import clone

    from wekabridge.estimators._smote import SMOTE, SMOTEUnderSampler

    model = clone(model)
    for part in model._parts():
        if isinstance(part, SMOTE):
            part.set_params(percentage=percentage, ratio=None)
        elif isinstance(part, SMOTEUnderSampler):
            part.set_params(percentage=percentage)
    return model


@dataclass(frozen=True)
class _Setting:
    recipe: Recipe
    parameter: str
    value: Any
    positive: int

    def __call__(self, rows: TrainingRows) -> Scheme:
        scheme = self.recipe(rows)
        if self.parameter == "cost":
            costs = cost_matrix({rows.classes[self.positive]: self.value}, rows.classes, rows.sizes)
            if any(part.name == _recipes.COST_SENSITIVE for part in scheme.walk()):
                return _setting_in(
                    scheme,
                    lambda part: part.name == _recipes.COST_SENSITIVE,
                    "cost-matrix",
                    matrix_text(costs),
                )
            return _innermost(scheme, lambda base: _recipes.cost_sensitive(base, costs))
        if self.parameter == "smote":
            if any(part.is_smote for part in scheme.walk()):
                return _setting_in(scheme, lambda part: part.is_smote, "P", self.value)
            return _innermost(
                scheme,
                lambda base: _recipes.filtered(base, _recipes.smote(self.positive, self.value)),
            )
        if self.parameter == "undersample":
            if own := [p.short_name for p in scheme.walk() if p.short_name in _UNDER_SAMPLERS]:
                raise InputError(
                    f"This model under-samples already, with {own[0]}. Leave that out, or sweep "
                    "over its own parameter."
                )
            kept = max(1, round(100 * rows.counts[self.positive] / self.value))
            cut = _recipes.subsample(rows.largest_besides(self.positive), kept)
            return _innermost(scheme, lambda base: _recipes.filtered(base, cut))
        return _recipes.with_checked_costs(
            scheme.with_option(self.parameter, self.value), rows.classes
        )


def _setting_in(
    scheme: Scheme, is_wanted: Callable[[Scheme], bool], flag: str, value: Any
) -> Scheme:
    scheme = scheme.map_members(lambda member: _setting_in(member, is_wanted, flag, value))
    return scheme.with_option(flag, value) if is_wanted(scheme) else scheme


def _innermost(scheme: Scheme, wrap: Callable[[Scheme], Scheme]) -> Scheme:
    """Add a remedy after the model's own filters, so that they still see the rows they expect."""
    if scheme.name == _recipes.FILTERED and scheme.base is not None:
        return replace(scheme, base=_innermost(scheme.base, wrap))
    return wrap(scheme)
