"""From whatever the user gives as a model to a learner."""

from __future__ import annotations

from typing import Any

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown
from wekabridge.experiments._learners import Learner, WekaLearner
from wekabridge.jvm import as_text, check_classifies, parse
from wekabridge.schemes import WrittenScheme


def as_learner(
    model: Any, costs: Any = None, encoding: str = "auto", groups: Ints | None = None
) -> Learner:
    if isinstance(model, WekaLearner):
        return model
    if isinstance(model := as_text(model), str):
        check_classifies(scheme := parse(model, "classifier"))
        return WekaLearner(WrittenScheme(scheme, costs))
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(
            f"Cannot evaluate {shown(model)}. Give a Weka scheme as text, or a classifier object "
            "with fit and predict."
        )
    from sklearn.base import clone

    from wekabridge.estimators import recipe_of

    if (recipe := recipe_of(model)) is not None:
        return WekaLearner(recipe)
    from wekabridge.experiments._sklearn_learner import SklearnLearner

    return SklearnLearner(clone(model), encoding, groups)
