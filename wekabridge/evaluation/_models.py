"""From whatever the user gives as a model to a learner."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wekabridge._errors import InputError, listed, shown
from wekabridge.data import Unsettled, column_names, memory_of, type_flag, with_memory
from wekabridge.evaluation._learners import Learner, WekaLearner, name_of, thread_count
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._stacking import keeping_to_design
from wekabridge.evaluation._task import Task
from wekabridge.jvm import (
    History,
    Model,
    Scheme,
    as_text,
    check_suits_class,
    fitting_on,
    is_regressor,
    parse,
)
from wekabridge.metrics import column_numbers
from wekabridge.schemes import WrittenScheme, last_counted_column, remedy_recipe


def learner_for(task: Task, model: Any) -> Learner:
    """In every fold, the positive class and the columns of costs are those of the task."""
    if isinstance(model, WekaLearner):
        return model
    if isinstance(model := as_text(model), str):
        check_suits_class(scheme := parse(model, "classifier"), task.data)
        _check_positions([scheme], task, column_names(task.design.training))
        return WekaLearner(
            keeping_to_design(WrittenScheme(scheme, task.stated_costs), [scheme], task)
        )
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(
            f"Cannot evaluate {shown(model)}. Give a Weka scheme as text, or a classifier object "
            "with fit and predict."
        )
    # Only now, so that a Weka scheme loads neither scikit-learn nor pandas.
    from wekabridge.estimators import bound_to_task, recipe_of, schemes_in
    from wekabridge.evaluation._sklearn import SklearnLearner, check_estimator_suits

    check_estimator_suits(model, task)
    model, names = bound_to_task(model, task.label, task.header), column_names(task.design.training)
    if (recipe := recipe_of(model)) is not None:
        _check_positions(schemes_in(model), task, names)
        return WekaLearner(keeping_to_design(recipe, schemes_in(model), task))
    features = [name for name in names if name != task.data.target]
    _check_positions(schemes_in(model), task, features)
    return SklearnLearner(model)


def remedy_learner(remedy: str, base: Any, task: Task) -> WekaLearner:
    """A row of the table of remedies, over a base."""
    flags = "--scheme LinearRegression --scheme M5P --scheme RandomForest"
    task.require_labels("A remedy", f"name regressors, as with {flags} (models= in Python)")
    learner = learner_for(task, base)
    if not isinstance(learner, WekaLearner):
        raise InputError("The remedies run inside Weka, so their base must be a Weka scheme.")
    return WekaLearner(remedy_recipe(remedy, learner.recipe, task.stated_costs))


def train(model: Any, task: Task, n_jobs: int | None = -1) -> Model:
    """Train a model that runs in Weka on all the rows, as each fold of a test trains it."""
    task = task.on_all_rows()
    with fitting_on(thread_count(n_jobs)):
        trained = learner_for(task, model).fit(task).in_weka()
    if trained is None:
        raise InputError(f"{name_of(model)} is trained in Python, so it is no Weka model.")
    trained.header = with_memory(trained.header, memory_of(task.data))
    sought = None if trained.trained_for is None else trained.trained_for.metric
    trained.trained_for = replace(task.trained_for, metric=sought)
    trained.history = History.of(task.design.training)
    return trained


def record_test(model: Model, run: Run) -> None:
    """Put on a model's card how the procedure that made it did on held-out rows."""
    rows = run.measures.rows
    flagged = None if run.task.is_numeric else float((rows.predicted == run.task.positive).mean())
    model.history = model.history and replace(
        model.history, test_mode=run.test_mode, tested=run.measures.for_positive(), flagged=flagged
    )


def only_regresses(model: Any) -> bool:
    """Whether a model can only predict numbers."""
    if isinstance(text := as_text(model), str):
        return is_regressor(parse(text, "classifier"))
    if not hasattr(model, "__sklearn_tags__") or isinstance(model, type):
        return False
    return bool(model.__sklearn_tags__().estimator_type == "regressor")


def own_positive(model: Any) -> Any:
    """The positive class that an estimator of ours names, if it does."""
    if not hasattr(model, "get_params") or isinstance(model, type):
        return None
    from wekabridge.estimators import named_positive

    return named_positive(model)


def _check_positions(schemes: Sequence[Scheme], task: Task, given: list[str]) -> None:
    """A column's number in a written scheme must mean what it does in the loaded table."""
    loaded = column_names(task.header)
    first_moved = min((loaded.index(name) + 1 for name in task.left_out), default=math.inf)
    for part in (part for scheme in schemes for part in scheme.walk()):
        for number in column_numbers(part.value_of("-cost-matrix") or ""):
            if loaded[number - 1 : number] != given[number - 1 : number]:
                raise InputError(
                    f"The cost a{number} counts columns, and this test design or encoding moves "
                    "them. Leave -cost-matrix out of the scheme, and give --costs (costs= in "
                    "Python)."
                )
        if last_counted_column(part) >= first_moved:
            kinds = {a.name: a.kind for a in task.header.attributes if a.name in task.left_out}
            cause = (
                f"{part.short_name} counts the columns, and {listed(kinds)} would be left out as "
                "an identifier. If the scheme counts without it, state its type as ignore."
            )
            hint = "If it counts the columns of the file, add this (types= of load in Python):"
            raise Unsettled([cause], [type_flag(name, kind) for name, kind in kinds.items()], hint)
