"""What can be told of the training of a scikit-learn model."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from wekabridge.estimators import ThresholdClassifier, model_in, parts_of, steps_of
from wekabridge.jvm import FitRecord
from wekabridge.schemes import TrainingRows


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
        own = dict(zip(in_weka.header.classes, record.class_counts, strict=False))
        counts = (
            tuple(own.get(c, 0.0) for c in rows.classes)
            if own and set(own) <= set(rows.classes)
            else ()
        )
        record = record._replace(class_counts=counts)
    else:
        trees = [m for m in np.ravel(_members(model)) if hasattr(m, "tree_")]
        nodes = sum(tree.tree_.node_count for tree in trees) or np.nan
        record = FitRecord(seconds, nodes, () if is_sampled else tuple(rows.counts * 1.0))
    return record._replace(tuned=", ".join(f"{k}={v}" for k, v in tuned.items()) or record.tuned)


def _members(model: Any) -> Any:
    """As an array of objects, since an ensemble is a sequence and NumPy would unpack it."""
    members = vars(model).get("estimators_", [model])
    return members if isinstance(members, np.ndarray) else np.fromiter(members, object)
