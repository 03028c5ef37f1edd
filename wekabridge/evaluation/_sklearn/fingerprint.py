"""What decides a scikit-learn model's results, as JSON values for the store."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator

from wekabridge.data import Dataset
from wekabridge.estimators import WekaEstimator, copy_for_fold, parts_of, written_schemes
from wekabridge.evaluation._learners import fingerprint_of, released_fingerprint_of
from wekabridge.jvm import Scheme, describe_runtime
from wekabridge.metrics import RowCosts

#: The packages whose code a version number stands for.
_VERSIONED = {"sklearn": "scikit-learn", "imblearn": "imbalanced-learn", "wekabridge": "wekabridge"}
_DISPLAY_SETTINGS = ("display", "print_changed_only")


def versions_of(model: Any) -> dict[str, str]:
    packages = {"sklearn", *map(_package_of, parts_of(model))} & set(_VERSIONED)
    versions = {_VERSIONED[p]: sys.modules[p].__version__ for p in sorted(packages)}
    return versions | {"numpy": np.__version__, "weka": describe_runtime()["weka"]}


def fingerprint(model: Any, config: dict[str, Any], data: Dataset, encodings: list[str]) -> Any:
    """Groups need no place in it: they reach only a splitter, and a model with one gets None."""
    # The schemes of our estimators bring Weka's version with them.
    versions = {k: v for k, v in versions_of(model).items() if k not in ("wekabridge", "weka")}
    settings = {key: value for key, value in config.items() if key not in _DISPLAY_SETTINGS}
    # A Dataset's digest leaves these out, but a model can select columns by them.
    dtypes = [str(attribute.dtype) for attribute in data.attributes]
    plain = _Describer(fingerprint_of).plain
    try:
        described = plain(copy_for_fold(model, data.classes, data.classes))
        return [described, versions, plain(settings), encodings, dtypes]
    except _Opaque:
        return None


def released_fingerprint(model: Any, config: dict[str, Any], data: Dataset) -> Any:
    """The fingerprint under which the first release stored its cells."""
    if any(getattr(part, "scale_weights", False) for part in parts_of(model)):
        return None
    plain = _Describer(released_fingerprint_of, left_out=("scale_weights",)).plain
    try:
        described = plain(copy_for_fold(model, data.classes, data.classes))
        return [described, versions_of(model), plain(config)]
    except _Opaque:
        return None


def _package_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


class _Opaque(Exception):
    """A value whose behaviour cannot be told from its description, such as the user's own code."""


@dataclass(frozen=True)
class _Describer:
    of_schemes: Callable[[Sequence[Scheme]], Any]
    #: Parameters that are not described.
    left_out: tuple[str, ...] = ()

    def plain(self, value: Any) -> Any:
        if isinstance(value, str) and os.path.isfile(os.path.expanduser(value)):  # noqa: PTH111
            raise _Opaque
        if value is None or isinstance(value, bool | int | float | str | np.generic | RowCosts):
            return repr(value)
        if isinstance(value, list | tuple):
            return [self.plain(item) for item in value]
        if isinstance(value, dict):
            return sorted([repr(key), self.plain(item)] for key, item in value.items())
        if isinstance(value, np.ndarray) and value.dtype.kind != "O":
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, type) and value.__module__ in ("numpy", "builtins"):
            return repr(value)
        if isinstance(value, BaseEstimator) and _package_of(value) in _VERSIONED:
            return self._estimator(value)
        raise _Opaque

    def _estimator(self, model: Any) -> Any:
        if isinstance(model, FrozenEstimator):  # its parameters say nothing of its fit
            raise _Opaque
        is_weka = isinstance(model, WekaEstimator)
        written = self.of_schemes(written_schemes(model)) if is_weka else ()
        if written is None:
            raise _Opaque
        params = {k: v for k, v in model.get_params(deep=False).items() if k not in self.left_out}
        return [type(model).__module__, type(model).__name__, self.plain(params), written]
