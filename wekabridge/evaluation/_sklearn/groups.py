"""Getting the rows' groups to a model's own cross-validation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.metadata_routing import get_routing_for_object

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge.estimators import ThresholdClassifier, WekaKFold, parts_of


def bind_groups(model: Any, rows: Ints, codes: Ints, groups: NDArray[Any]) -> None:
    """Give each inner ``cv`` that takes groups those of the training rows.

    Passing them to ``fit`` would reach only a search, unless metadata routing were on.
    """
    for part in parts_of(model):
        cv = part.get_params(deep=False).get("cv")
        if isinstance(part, ThresholdClassifier) and isinstance(cv, int):
            cv = WekaKFold(min(cv, len(np.unique(groups[rows]))))
        if _takes_groups(cv):
            part.set_params(cv=_WithGroups(cv, rows, codes[rows], groups[rows]))


def _takes_groups(cv: Any) -> bool:
    if not hasattr(cv, "get_n_splits"):
        return False
    if isinstance(cv, WekaKFold) or not hasattr(cv, "get_metadata_routing"):
        return True
    return bool(get_routing_for_object(cv).consumes("split", ["groups"]))


@dataclass(frozen=True, eq=False)
class _WithGroups:
    cv: Any
    rows: Ints
    codes: Ints
    groups: NDArray[Any]

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Any:
        return self.cv.split(X, y, self._groups_of(X, y))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> Any:
        return self.cv.get_n_splits(X, y, self.groups if X is None else self._groups_of(X, y))

    def _groups_of(self, X: Any, y: Any) -> NDArray[Any]:
        positions = np.arange(len(self.rows))
        if np.shape(X)[0] != len(positions) and isinstance(X, pd.DataFrame):
            # An outer search took some of the rows, and the index still numbers them.
            by_row = pd.Series(positions, self.rows).groupby(level=0).first()
            positions = by_row.reindex(X.index, fill_value=-1).to_numpy()
        are_known = np.shape(X)[0] == len(positions) and (positions >= 0).all()
        if not are_known or not (y is None or _same_classes(y, self.codes[positions])):
            raise InputError(
                f"The rows that reach the inner {type(self.cv).__name__} are not the training "
                "rows, so their groups are unknown. Put any sampler inside the model that it "
                "cross-validates."
            )
        return self.groups[positions]


def _same_classes(y: Any, codes: Ints) -> bool:
    return np.array_equal(pd.factorize(np.ravel(y))[0], pd.factorize(codes)[0])
