"""From whatever the user gives as a model to a learner."""

from __future__ import annotations

from typing import Any

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown
from wekabridge.data import Dataset, column_names
from wekabridge.evaluation._learners import Learner, WekaLearner
from wekabridge.jvm import Scheme, as_text, check_classifies, parse
from wekabridge.metrics import column_numbers
from wekabridge.schemes import WrittenScheme
from wekabridge.splits import Design


def learner_under(design: Design, model: Any, positive: int, costs: Any, encoding: str) -> Learner:
    """The positive class and the columns of costs mean in each fold what they do in the table."""
    data, header = (
        design.data,
        design.data if design.loaded_header is None else design.loaded_header,
    )
    if hasattr(model, "get_params") and not isinstance(model, type):
        from wekabridge.estimators import bound_to_table

        model = bound_to_table(model, data.classes[positive], header)
    elif isinstance(text := as_text(model), str):
        _check_positions(parse(text, "classifier"), header, design.training)
    return as_learner(model, costs, encoding, design.groups)


def _check_positions(scheme: Scheme, loaded: Dataset, given: Dataset) -> None:
    before, after = column_names(loaded), column_names(given)
    for part in scheme.walk():
        for number in column_numbers(part.value_of("-cost-matrix") or ""):
            if before[number - 1 : number] != after[number - 1 : number]:
                raise InputError(
                    f"The cost a{number} counts columns, and this test design or encoding moves "
                    "them. Leave -cost-matrix out of the scheme, and give --costs (costs= in "
                    "Python)."
                )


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
    from wekabridge.evaluation._sklearn_learner import SklearnLearner

    return SklearnLearner(clone(model), encoding, groups)
