"""Which models resample or reweight the classes, so that their scores are no probabilities."""

from __future__ import annotations

from typing import Any

from sklearn.calibration import CalibratedClassifierCV

from wekabridge._errors import InputError
from wekabridge.estimators._classifiers import BaseWekaClassifier
from wekabridge.schemes import TrainingRows, rebalances

#: How scikit-learn, imbalanced-learn and the boosting libraries are told to favour a class.
_OF_BALANCE = (
    "auto_class_weights",
    "class_weight",
    "class_weights",
    "is_unbalance",
    "priors",
    "class_prior",
    "sampling_strategy",
    "scale_pos_weight",
)


def is_rebalanced(model: Any) -> bool:
    """It looks at any depth, but not below a calibration. The model may be fitted or not."""
    if isinstance(model, list | tuple):
        return any(map(is_rebalanced, model))
    if isinstance(model, type) or not hasattr(model, "get_params"):
        return False
    if isinstance(model, BaseWekaClassifier):
        return _is_rebalanced_in_weka(model)
    if hasattr(model, "best_estimator_"):
        return is_rebalanced(model.best_estimator_)
    if hasattr(model, "_calibrates"):
        return not model._calibrates() and is_rebalanced(model._member())
    if isinstance(model, CalibratedClassifierCV):
        return False
    parameters = model.get_params(deep=False)
    return (
        (hasattr(type(model), "fit_resample") and not hasattr(model, "steps"))
        or any(_favours_a_class(parameters.get(name)) for name in _OF_BALANCE)
        or is_rebalanced(list(parameters.values()))
    )


def _favours_a_class(value: Any) -> bool:
    is_neutral = value is None or value is False or (type(value) in (int, float) and value == 1)
    return not is_neutral


def _is_rebalanced_in_weka(model: BaseWekaClassifier) -> bool:
    if model._python_samplers_and_rest()[0]:
        return True
    if hasattr(model, "_model"):
        return rebalances(model._model.scheme)
    try:
        return rebalances(str(model._scheme(TrainingRows(None))))
    except InputError:  # only the remedies depend on the rows
        return True
