"""A model at one of a sweep's settings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from wekabridge._errors import InputError, shown
from wekabridge.evaluation._learners import WekaLearner
from wekabridge.evaluation._models import learner_for
from wekabridge.evaluation._task import Task
from wekabridge.jvm import Scheme
from wekabridge.schemes import (
    COST_SENSITIVE,
    FILTERED,
    Recipe,
    TrainingRows,
    cost_sensitive,
    effect_of,
    filtered,
    has_costs,
    is_smote,
    names_a_class,
    smote,
    subsample,
    with_checked_costs,
    with_costs,
)

SHORT_NAMES = ("cost", "smote", "undersample", "threshold")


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


def varied(model: Any, parameter: str, value: Any, task: Task) -> Any:
    head = parameter.partition("__")[0]
    if parameter not in SHORT_NAMES and hasattr(model, "get_params") and head in model.get_params():
        from sklearn.base import clone

        return clone(model).set_params(**{parameter: value})
    if parameter == "smote" and not isinstance(model, str):
        from wekabridge.estimators import with_smote_percentage

        model = with_smote_percentage(model, value, task.label)
    # A CostSensitiveClassifier needs some matrix until the sweep puts in its own.
    learner = learner_for(task.with_costs("balanced") if parameter == "cost" else task, model)
    if not isinstance(learner, WekaLearner):
        raise InputError(
            f"{type(model).__name__} has no parameter {shown(parameter)}. Of the short names, only "
            "'threshold' applies to a model that does not run in Weka."
        )
    return WekaLearner(_Setting(learner.recipe, parameter.removeprefix("options__"), value))


@dataclass(frozen=True)
class _Setting:
    recipe: Recipe
    parameter: str
    value: Any

    def __call__(self, rows: TrainingRows) -> Scheme:
        scheme, positive = self.recipe(rows), rows.class_to_help()
        if self.parameter == "cost":
            costs = {rows.classes[positive]: self.value}
            if has_costs(scheme):
                return _changing(
                    scheme,
                    lambda part: part.name == COST_SENSITIVE,
                    partial(with_costs, costs=costs, rows=rows),
                )
            return _innermost(scheme, lambda base: cost_sensitive(base, costs, rows))
        if self.parameter == "smote":
            if any(is_smote(part) for part in scheme.walk()):
                return _changing(scheme, is_smote, partial(_growing, positive, self.value))
            return _innermost(
                scheme,
                lambda base: filtered(base, smote(rows, positive, self.value)),
            )
        if self.parameter == "undersample":
            if own := [p.short_name for p in scheme.walk() if effect_of(p) == "under-samples"]:
                raise InputError(
                    f"This model under-samples already, with {own[0]}. Leave that out, or sweep "
                    "over its own parameter."
                )
            kept = max(1, round(100 * rows.counts[positive] / self.value))
            cut = subsample(rows.largest_besides(positive), kept)
            return _innermost(scheme, lambda base: filtered(base, cut))
        return with_checked_costs(scheme.with_option(self.parameter, self.value), rows.classes)


def _changing(
    scheme: Scheme, is_wanted: Callable[[Scheme], bool], change: Callable[[Scheme], Scheme]
) -> Scheme:
    scheme = scheme.map_members(lambda member: _changing(member, is_wanted, change))
    return change(scheme) if is_wanted(scheme) else scheme


def _growing(positive: int, percentage: float, smote: Scheme) -> Scheme:
    """A SMOTE that names no class gets the positive one."""
    aimed = smote if names_a_class(smote) else smote.with_option("C", positive + 1)
    return aimed.without("-R").with_option("P", percentage)


def _innermost(scheme: Scheme, wrap: Callable[[Scheme], Scheme]) -> Scheme:
    """Add a remedy after the model's own filters, so that they still see the rows they expect."""
    if scheme.name == FILTERED and scheme.base is not None:
        return replace(scheme, base=_innermost(scheme.base, wrap))
    return wrap(scheme)
