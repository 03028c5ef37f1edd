"""What an evaluation needs to know of the estimators, ours among them, that make up a model."""

from __future__ import annotations

import sys
from typing import Any, cast

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from wekabridge.data import Dataset
from wekabridge.estimators._base import written_schemes
from wekabridge.estimators._classifiers import BaseWekaClassifier, inherits
from wekabridge.estimators._parts import KnowsClasses, given_labels, outermost, parts_of, steps_of
from wekabridge.estimators._predictor import WekaPredictor
from wekabridge.estimators._regressor import WekaRegressor
from wekabridge.estimators._threshold import ThresholdClassifier
from wekabridge.jvm import Scheme
from wekabridge.metrics import cost_matrix, names_columns
from wekabridge.schemes import Recipe


def weka_classifier_in(model: Any) -> BaseWekaClassifier | None:
    """The Weka classifier that this model is, be it as the only step of a pipeline."""
    # imbalanced-learn is optional, and a subclass of either pipeline may do anything.
    plain = (Pipeline, getattr(sys.modules.get("imblearn.pipeline"), "Pipeline", None))
    while type(model) in plain and len(steps := steps_of(model)) == 1:
        model = steps[0]
    return model if isinstance(model, BaseWekaClassifier) else None


def gives_columns_to_weka(model: Any) -> bool:
    """Whether nothing in Python reads the columns before Weka does."""
    if isinstance(model, ThresholdClassifier):
        model = model._member()
    if isinstance(model, WekaRegressor):
        return True
    classifier = weka_classifier_in(model)
    return classifier is not None and not classifier._python_samplers_and_rest()[0]


def recipe_of(model: Any) -> Recipe | None:
    """What one of our classifiers trains. None for other models, and for one that fits or
    predicts in its own way."""
    if type(model) is WekaRegressor:
        return cast(WekaRegressor, clone(model))._scheme
    classifier = weka_classifier_in(model)
    if classifier is None or not inherits(classifier, "fit", "predict", "predict_proba"):
        return None
    if classifier._python_samplers_and_rest()[0]:
        return None
    described: BaseWekaClassifier = clone(classifier)
    return None if described._scales_weights() else described._with_fixed_seeds()._scheme


def score_only_once(model: Any) -> None:
    """Make a fold's model score its test rows as Weka's Evaluation does, and only once."""
    for part in parts_of(getattr(model, "best_estimator_", model)):
        part = (
            part.estimator_
            if isinstance(part, ThresholdClassifier) and hasattr(part, "estimator_")
            else part
        )
        if isinstance(part, WekaPredictor) and hasattr(part, "_model"):
            part._model.score_as_weka_tests()


def copy_for_fold(model: Any, declared: list[Any], seen: list[Any]) -> Any:
    """A copy that is seeded as Weka's schemes are, in which our estimators know the classes.

    Those that may be handed scikit-learn's codes are told only of the classes that have rows.
    """
    model = clone(model)
    labelled = {id(part) for part in given_labels(model)}
    for part in parts_of(model):
        params = part.get_params(deep=False)
        if params.get("random_state", 0) is None:
            part.set_params(random_state=1)
        if params.get("classes", ()) is None and issubclass(type(part), KnowsClasses):
            part.set_params(classes=declared if id(part) in labelled else seen)
    return model


def bound_to_task(model: Any, positive: Any, header: Dataset) -> Any:
    """A copy whose positive class and columns of costs no longer depend on a fold's table."""
    model = clone(model)
    for part in outermost(model):
        if part._class_parameter == "positive" and part.positive is None:
            part.set_params(positive=positive)
    for part in given_labels(model):
        costs = part.get_params(deep=False).get("costs")
        if costs is not None and names_columns(costs):
            part.set_params(costs=cost_matrix(costs, header.classes, np.ones(0), header))
    return model


def schemes_in(model: Any) -> list[Scheme]:
    """The schemes that Weka's classifiers in a model hold as text."""
    members = (m._member() if isinstance(m, ThresholdClassifier) else m for m in outermost(model))
    return [s for m in members if isinstance(m, WekaPredictor) for s in written_schemes(m)]
