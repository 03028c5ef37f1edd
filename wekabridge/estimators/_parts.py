"""Finding the estimators, ours among them, that make up a model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from wekabridge._errors import InputError
from wekabridge.metrics import default_positive
from wekabridge.schemes import TrainingRows


class KnowsClasses:
    """Marks our estimators. Each can be told the declared classes, as ``classes``."""

    #: The parameter that names the class that it helps, if it has one.
    _class_parameter: ClassVar[str | None] = None


def parts_of(model: Any) -> Iterator[Any]:
    """The model and every estimator in its parameters, at any depth."""
    yield model
    yield from (value for value in model.get_params().values() if isinstance(value, BaseEstimator))


def steps_of(pipeline: Pipeline) -> list[Any]:
    return [step for _, step in pipeline.steps if step not in (None, "passthrough")]


def is_search(model: Any) -> bool:
    return hasattr(model, "param_grid") or hasattr(model, "param_distributions")


def weight_route(model: Any) -> tuple[str, bool]:
    """The argument of ``fit`` that takes the weights, and whether metadata routing must be on.

    Requests for the weights are followed. Without any, the weights go to the last step, as they
    do when routing is off.
    """
    is_routed = get_config()["enable_metadata_routing"]
    if is_routed and get_routing_for_object(model).consumes("fit", ["sample_weight"]):
        return "sample_weight", True
    return _last_step_parameter(model), False


def _last_step_parameter(model: Any) -> str:
    if isinstance(model, Pipeline) and not any(
        hasattr(step, "fit_resample") for _, step in model.steps
    ):
        name, last = model.steps[-1]
        return f"{name}__{_last_step_parameter(last)}"
    if is_search(model):
        return _last_step_parameter(model.estimator)  # a search passes it on
    if not has_fit_parameter(model, "sample_weight"):
        raise InputError(
            f"The data has row weights, which cannot travel through {type(model).__name__}. "
            "Use a model that takes sample_weight, or Weka's FilteredClassifier."
        )
    return "sample_weight"


def outermost(model: Any) -> Iterator[Any]:
    """Our estimators that y reaches as it is, and that are no members of another of ours."""
    if isinstance(model, Pipeline):
        for step in steps_of(model):
            yield from outermost(step)
    elif is_search(model):
        yield from outermost(model.estimator)
    elif isinstance(model, KnowsClasses):
        yield model


def given_labels(model: Any) -> Iterator[Any]:
    """The estimators that y reaches as it is, and not as scikit-learn's codes."""
    return (part for outer in outermost(model) for part in parts_of(outer))


def named_positive(model: Any) -> Any:
    """The class that the model itself names as its positive one, if any."""
    named = (part.positive for part in outermost(model) if part._class_parameter == "positive")
    return next((label for label in named if label is not None), None)


def keep_class_to_grow(model: Any, rows: TrainingRows) -> None:
    """Tell the class to each remedy that names none, if these rows alone suggest another."""
    index = rows.class_to_grow()
    if index == default_positive(rows.counts):
        return
    for part in given_labels(model):
        parameter = getattr(part, "_class_parameter", None)
        is_free = getattr(part, "sampling_strategy", None) is None
        if parameter is not None and getattr(part, parameter) is None and is_free:
            part.set_params(**{parameter: rows.classes[index]})
