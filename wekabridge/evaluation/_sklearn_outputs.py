"""What a fitted scikit-learn model gives: scores by declared class, and a record of its fit."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.pipeline import Pipeline

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge.data import class_attribute, has_numeric_class
from wekabridge.estimators import (
    ThresholdClassifier,
    declared_scores,
    in_fold,
    model_in,
    parts_of,
    score_only_once,
    steps_of,
)
from wekabridge.jvm import FitRecord
from wekabridge.metrics import encode_labels
from wekabridge.schemes import TrainingRows

_PAIRWISE = (
    "The decision_function of {} does not give one column for each class, so its classes cannot "
    'be ranked. Give it decision_function_shape="ovr", or wrap it in CalibratedClassifierCV.'
)
_FEWEST_ROWS_TO_JUDGE = 10


def answers(model: Any, X: Any, classes: list[Any]) -> tuple[Floats, Ints]:
    """Those of a fold's model."""
    score_only_once(model)
    with in_fold():
        return answers_as_it_is(model, X, classes)


def answers_as_it_is(model: Any, X: Any, classes: list[Any]) -> tuple[Floats, Ints]:
    """For a numeric class, which has no ``classes``, both are the predicted number."""
    if not classes:
        numbers: Any = np.asarray(model.predict(X), dtype=float).reshape(-1, 1)
        return numbers, numbers[:, 0]
    predicted = encode_labels(model.predict(X), classes)
    scores = declared_scores(model, X, classes)
    if scores is not None:
        return scores, predicted
    scores = np.zeros((len(predicted), len(classes)))
    if hasattr(model, "predict_proba"):
        scores[:, encode_labels(model.classes_, classes)] = model.predict_proba(X)
    elif hasattr(model, "decision_function"):
        scores[:, encode_labels(model.classes_, classes)] = softmax(_margins(model, X), axis=1)
    else:
        scores[np.arange(len(scores)), predicted] = 1
    return scores, predicted


def check_margins(model: Any, scores: Floats, predicted: Ints) -> None:
    """Three classes make three pairs, so only the decisions can show what the columns are."""
    is_ambiguous = scores.any(axis=0).sum() == 3 and len(scores) >= _FEWEST_ROWS_TO_JUDGE
    if is_ambiguous and (scores.argmax(axis=1) == predicted).mean() < 0.5:
        raise InputError(_PAIRWISE.format(type(model).__name__))


def _margins(model: Any, X: Any) -> Floats:
    _ask_for_a_column_per_class(model)
    margins: Floats = np.arcsinh(model.decision_function(X))  # so that large ones do not tie at 1
    if margins.ndim == 1:
        margins = np.column_stack([-margins, margins]) / 2
    if margins.shape[1] != len(model.classes_):
        raise InputError(_PAIRWISE.format(type(model).__name__))
    return margins


def _ask_for_a_column_per_class(model: Any) -> None:
    """The setting changes nothing that a support vector machine learns or predicts."""
    own = vars(model)
    if "decision_function_shape" in own:
        model.decision_function_shape = "ovr"
    if isinstance(model, Pipeline):
        _ask_for_a_column_per_class(model[-1])
    for name in own.keys() & {"best_estimator_", "final_estimator_", "estimator_"}:
        _ask_for_a_column_per_class(own[name])


def record_of_fit(model: Any, seconds: float, rows: TrainingRows) -> FitRecord:
    tuned: dict[str, Any] = {}
    is_sampled = any(hasattr(part, "fit_resample") for part in parts_of(model))
    while True:
        if isinstance(model, Pipeline):
            model = steps_of(model)[-1]
        elif hasattr(model, "best_estimator_"):
            tuned, model = tuned | model.best_params_, model.best_estimator_
        elif isinstance(model, ThresholdClassifier):
            tuned |= {} if model.metric is None else {"threshold": model.threshold_}
            model = model.estimator_
        elif hasattr(model, "best_threshold_"):
            tuned, model = tuned | {"threshold": float(model.best_threshold_)}, model.estimator_
        else:
            break
    if (in_weka := model_in(model)) is not None:
        record = in_weka.record(seconds)
        # Its own counts follow its own order of the classes.
        own = dict(zip(class_attribute(in_weka.header).choices, record.class_counts, strict=False))
        counts = (
            tuple(own.get(c, 0.0) for c in rows.classes)
            if own and set(own) <= set(rows.classes)
            else ()
        )
        record = record._replace(class_counts=counts)
    else:
        trees = [m for m in np.ravel(_members(model)) if hasattr(m, "tree_")]
        nodes = sum(tree.tree_.node_count for tree in trees) or np.nan
        record = FitRecord(
            seconds,
            nodes,
            () if is_sampled or has_numeric_class(rows.table) else tuple(rows.counts * 1.0),
        )
    return record._replace(tuned=", ".join(f"{k}={v}" for k, v in tuned.items()) or record.tuned)


def _members(model: Any) -> Any:
    """As an array of objects, since an ensemble is a sequence and NumPy would unpack it."""
    members = vars(model).get("estimators_", [model])
    return members if isinstance(members, np.ndarray) else np.fromiter(members, object)
