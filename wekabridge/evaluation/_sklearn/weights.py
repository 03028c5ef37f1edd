"""Getting row weights to a scikit-learn model."""

from __future__ import annotations

from typing import Any

from sklearn import get_config
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from wekabridge._errors import InputError
from wekabridge.estimators import is_search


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
