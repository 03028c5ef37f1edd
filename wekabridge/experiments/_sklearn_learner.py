"""scikit-learn classifiers and imbalanced-learn pipelines on Weka's splits."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from scipy.special import softmax
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, WekaBridgeError, listed
from wekabridge.data import (
    Dataset,
    class_codes,
    column_cells,
    feature_columns,
    is_weighted,
    names_of,
    select_columns,
)
from wekabridge.estimators import WekaEstimator, written_schemes
from wekabridge.experiments._learners import FoldScores, SharedTables, fingerprint_of, name_of
from wekabridge.jvm import Split, ThreadPool, describe_runtime
from wekabridge.metrics import encode_labels

_VERSIONED = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn", "wekabridge": "wekabridge"}
#: By the words of scikit-learn's message that call for it.
_ADVICE = {
    "could not convert string": ". Encode the labels first, as WekaFilter('NominalToBinary') does.",
    "intermediate steps": ". A sampler needs imbalanced-learn's Pipeline, or FilteredClassifier.",
}
_FRAME_READERS = ("ColumnTransformer", "FunctionTransformer")


@dataclass(frozen=True)
class SklearnLearner:
    model: Any
    #: scikit-learn's settings, which other threads and processes would not see.
    config: dict[str, Any] = field(default_factory=get_config)

    def __post_init__(self) -> None:
        if not is_classifier(self.model):
            raise InputError(
                f"{type(self.model).__name__} is not a classifier. Wrap a one-class model in "
                "PositiveOnlyClassifier."
            )

    def run(self, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool) -> FoldScores:
        data, model = tables.data, self.model
        encode = not _reads_categories(model)
        X = _features(data, encode=encode)
        X_test = X if tables.test is data else _features(tables.test, encode=encode)

        def answer(split: Split) -> tuple[Floats, Ints]:
            seen = np.unique(class_codes(data)[split.train])
            prepared = self._prepared([data.classes[code] for code in seen[seen >= 0]])
            with config_context(**self.config):
                return _fit_and_score(prepared, data, X, X_test, split)

        answers = Parallel(pool.size, prefer="threads")(map(delayed(answer), splits))
        scores, predicted = map(np.concatenate, zip(*answers, strict=True))
        remarks = []
        if not hasattr(model, "predict_proba"):
            remarks.append(
                f"{type(model).__name__} gives no probabilities, so its scores are only good for "
                "ranking: ignore MAE and RMSE."
            )
        return FoldScores(
            scores, predicted, [name_of(model)] * len(splits), self._versions(), remarks, []
        )

    def _prepared(self, classes: list[Any]) -> Any:
        """A copy, seeded as Weka's schemes are, that can map scikit-learn's codes to classes."""
        model = clone(self.model)
        for part in _parts(model):
            params = part.get_params(deep=False)
            if params.get("random_state", 0) is None:
                part.set_params(random_state=1)
            if (
                type(part).__module__.startswith("wekabridge.")
                and params.get("classes", ()) is None
            ):
                part.set_params(classes=classes)
        return model

    def _versions(self) -> dict[str, str]:
        packages = {"sklearn"} | {
            type(part).__module__.partition(".")[0] for part in _parts(self.model)
        }
        versions = {
            _VERSIONED[p]: sys.modules[p].__version__ for p in sorted(packages & set(_VERSIONED))
        }
        return versions | {"numpy": np.__version__, "weka": describe_runtime()["weka"]}

    def fingerprint(self, data: Dataset, splits: Sequence[Split]) -> Any:
        try:
            return [_plain(self._prepared(data.classes)), self._versions(), _plain(self.config)]
        except _Opaque:
            return None


class _Opaque(Exception):
    """A value whose behaviour cannot be told from its description, such as the user's own code."""


def _plain(value: Any) -> Any:
    if isinstance(value, str) and os.path.isfile(os.path.expanduser(value)):  # noqa: PTH111
        raise _Opaque
    if value is None or isinstance(value, bool | int | float | str | np.generic):
        return repr(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return sorted([repr(key), _plain(item)] for key, item in value.items())
    if isinstance(value, np.ndarray) and value.dtype.kind != "O":
        return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, type) and value.__module__ in ("numpy", "builtins"):
        return repr(value)
    if isinstance(value, BaseEstimator) and type(value).__module__.partition(".")[0] in _VERSIONED:
        if type(value).__name__ == "FrozenEstimator":  # its parameters say nothing of its fit
            raise _Opaque
        written = fingerprint_of(written_schemes(value)) if isinstance(value, WekaEstimator) else ()
        if written is None:
            raise _Opaque
        params = _plain(value.get_params(deep=False))
        return [type(value).__module__, type(value).__name__, params, written]
    raise _Opaque


def _parts(model: Any) -> Iterator[Any]:
    yield model
    yield from (value for value in model.get_params().values() if isinstance(value, BaseEstimator))


def _reads_categories(model: Any) -> bool:
    """Whether the first step that meets the columns can take them as they are."""
    if isinstance(model, Pipeline):
        steps = [step for _, step in model.steps if isinstance(step, BaseEstimator)]
        return _reads_categories(steps[0]) and all(
            _reads_categories(after)
            for step, after in pairwise(steps)
            if hasattr(step, "fit_resample")
        )
    if isinstance(model, WekaEstimator) or type(model).__name__ in _FRAME_READERS:
        return True
    if type(model).__module__.partition(".")[0] not in _VERSIONED:
        return True  # the user's own class, or another library's: not ours to second-guess
    params = model.get_params(deep=False)
    inner = [
        params[name]
        for name in ("estimator", "regressor")
        if isinstance(params.get(name), BaseEstimator)
    ]
    inner += [
        member for _, member in params.get("estimators", ()) if isinstance(member, BaseEstimator)
    ]
    if inner:
        return all(map(_reads_categories, inner))
    return bool(get_tags(model).input_tags.categorical) or "categorical_features" in params


def _features(data: Dataset, *, encode: bool) -> Any:
    """``data.X``; with ``encode``, numbers only, with one 0/1 column per declared label."""
    features = select_columns(data, feature_columns(data))
    if not names_of(features, "nominal", "string", "date", "relational"):
        return sparse.csr_matrix(features.values) if data.is_sparse else data.X
    if not encode:
        return data.X
    if text := names_of(features, "string", "relational"):
        raise InputError(
            f"This model needs numbers, but {listed(text)} is not. Start its pipeline with "
            "WekaFilter('StringToWordVector'), or with a ColumnTransformer."
        )
    frame = data.X
    for index, attribute in enumerate(features.attributes):
        if attribute.kind == "date":
            frame[attribute.name] = column_cells(features, index)
        elif attribute.kind == "nominal":
            frame[attribute.name] = pd.Categorical(frame[attribute.name], attribute.choices)
    return pd.get_dummies(frame, prefix_sep="=", dtype=float)


def _rows(X: Any, numbers: Ints) -> Any:
    return X.iloc[numbers] if isinstance(X, pd.DataFrame) else X[numbers]


def _weight_parameter(model: Any) -> str:
    if isinstance(model, Pipeline) and not any(
        hasattr(step, "fit_resample") for _, step in model.steps
    ):
        name, last = model.steps[-1]
        return f"{name}__{_weight_parameter(last)}"
    if hasattr(model, "param_grid") or hasattr(model, "param_distributions"):
        return _weight_parameter(model.estimator)  # a search passes it on
    if not has_fit_parameter(model, "sample_weight"):
        raise InputError(
            f"The data has row weights, which cannot travel through {type(model).__name__}. "
            "Use a model that takes sample_weight, or Weka's FilteredClassifier."
        )
    return "sample_weight"


def _fit_and_score(
    model: Any, data: Dataset, X: Any, X_test: Any, split: Split
) -> tuple[Floats, Ints]:
    train = split.train[class_codes(data)[split.train] >= 0]
    weights = {_weight_parameter(model): data.weights[train]} if is_weighted(data) else {}
    test, classes = _rows(X_test, split.test), data.classes
    try:
        model.fit(_rows(X, train), np.asarray(classes)[class_codes(data)[train]], **weights)
        predicted = encode_labels(model.predict(test), classes)
        scores = np.zeros((len(split.test), len(classes)))
        if hasattr(model, "predict_proba"):
            scores[:, encode_labels(model.classes_, classes)] = model.predict_proba(test)
        elif hasattr(model, "decision_function"):
            margins = np.arcsinh(
                model.decision_function(test)
            )  # so that large ones do not tie at 1
            margins = np.column_stack([-margins, margins]) / 2 if margins.ndim == 1 else margins
            scores[:, encode_labels(model.classes_, classes)] = softmax(margins, axis=1)
        else:
            scores[np.arange(len(scores)), predicted] = 1
    except WekaBridgeError:
        raise
    except (ValueError, TypeError) as error:
        advice = "".join(text for words, text in _ADVICE.items() if words in str(error))
        raise InputError(f"{type(model).__name__} cannot use this data: {error}{advice}") from error
    return scores, predicted
