"""The keys under which a store keeps runs. Equal keys mean equal predictions."""

from __future__ import annotations

import hashlib
import json
import os
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge._errors import WekaBridgeError
from wekabridge.data import content_digest
from wekabridge.evaluation import Learner, Task, WekaLearner, weka_versions
from wekabridge.jvm import OUR_CLASSES, Scheme, Split, code_digest, splits_digest
from wekabridge.metrics import RowCosts, cost_columns, costs_as_json

#: Raise this with any change of ours, in Python or in Java, after which the same model on the same
#: splits predicts otherwise. Stored runs of other revisions are then computed again.
REVISION = 2
_DISPLAY_SETTINGS = ("display", "print_changed_only")


class _Opaque(Exception):
    """A value whose behaviour cannot be told from its description, such as the user's own code."""


def run_key(learner: Learner, task: Task, splits: Sequence[Split]) -> str | None:
    """None if the model cannot be identified."""
    try:
        if isinstance(learner, WekaLearner):
            model = _of_schemes(learner.schemes(task, splits))
        else:
            model = _of_sklearn_learner(learner, task)
    except _Opaque:
        return None
    tables = [content_digest(task.design.training), content_digest(task.design.test)]
    values = [REVISION, tables, splits_digest(splits), model, *cost_columns(task.costs)]
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def model_identity(learner: Learner, task: Task) -> str:
    """The same for every seed. A model that cannot be identified is like no other."""
    everything = np.arange(len(task.design.training))
    try:
        key = run_key(learner, task, [Split(everything, everything)])
    except WekaBridgeError:
        key = None
    return key or str(uuid.uuid4())


def _of_schemes(schemes: Sequence[Scheme]) -> Any:
    """Our own classes count through the revision, and others through their jars."""
    parts = {part for scheme in schemes for part in scheme.walk()}
    jars = {code_digest(part.name) for part in parts if not part.name.startswith(OUR_CLASSES)}
    # A scheme that reads a file, such as stop words, may give other results tomorrow.
    if None in jars or any(_is_file(option) for part in parts for option in part.options):
        raise _Opaque
    return [list(map(str, schemes)), weka_versions(schemes), sorted(map(str, jars))]


def _of_sklearn_learner(learner: Any, task: Task) -> Any:
    # Only now, so that a comparison of Weka's schemes does not load scikit-learn.
    from wekabridge.estimators import copy_for_fold, parts_of
    from wekabridge.evaluation import versions_of

    design, model, data = task.design, learner.model, task.design.training
    described = [
        _plain(copy_for_fold(model, task.summary.classes, task.summary.classes)),
        # The schemes of our estimators bring Weka's version with them.
        {k: v for k, v in versions_of(model).items() if k not in ("wekabridge", "weka")},
        _plain({k: v for k, v in learner.config.items() if k not in _DISPLAY_SETTINGS}),
        learner.encodings(task),
        # A Dataset's digest leaves these out, but a model can select columns by them.
        [str(attribute.dtype) for attribute in data.attributes],
    ]
    has_inner_folds = any("cv" in part.get_params(deep=False) for part in parts_of(model))
    if has_inner_folds and (design.groups is not None or design.times is not None):
        described.append({"groups": _plain(design.groups), "times": _plain(design.times)})
    if any(type(part).__module__.startswith("wekabridge.") for part in parts_of(model)):
        described.append({"positive": task.positive})  # the class that our samplers grow
    return described


def _plain(value: Any) -> Any:
    """A parameter as JSON values."""
    if _is_file(value):
        raise _Opaque
    if value is None or isinstance(value, bool | int | float | str | np.generic):
        return repr(value)
    if isinstance(value, RowCosts):
        return costs_as_json(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return sorted([repr(key), _plain(item)] for key, item in value.items())
    if isinstance(value, np.ndarray) and value.dtype.kind != "O":
        return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, type) and value.__module__ in ("numpy", "builtins"):
        return repr(value)
    return _of_estimator(value)


def _of_estimator(model: Any) -> Any:
    from sklearn.base import BaseEstimator
    from sklearn.frozen import FrozenEstimator

    from wekabridge.estimators import WekaEstimator, written_schemes
    from wekabridge.evaluation import VERSIONED

    module = type(model).__module__
    package = module.partition(".")[0]
    # The parameters of a frozen estimator say nothing of its fit.
    is_known = isinstance(model, BaseEstimator) and not isinstance(model, FrozenEstimator)
    if not is_known or package not in VERSIONED:
        raise _Opaque
    schemes = _of_schemes(written_schemes(model)) if isinstance(model, WekaEstimator) else ()
    # Ours go by the name that users import, wherever their code is.
    where = package if package == "wekabridge" else module
    return [where, type(model).__name__, _plain(model.get_params(deep=False)), schemes]


def _is_file(value: Any) -> bool:
    return isinstance(value, str) and os.path.isfile(os.path.expanduser(value))  # noqa: PTH111
