"""What a scikit-learn model is given: a form of the columns, weights, and groups or times."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.metadata_routing import get_routing_for_object

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge.data import (
    Dataset,
    class_codes,
    column_names,
    feature_columns,
    one_hot,
    select_columns,
)
from wekabridge.estimators import (
    ForwardInTime,
    InnerFolds,
    ThresholdClassifier,
    WekaKFold,
    parts_of,
)
from wekabridge.splits import Design


class Form(NamedTuple):
    encoding: str
    features: Callable[[Dataset], Any]


def forms_to_try(data: Dataset, encoding: str, *, for_weka: bool) -> list[Form]:
    """In order of preference."""
    kinds = {data.attributes[index].kind for index in feature_columns(data)}
    encoded = [Form("one-hot", _encoded)] if kinds & {"nominal", "date"} else []
    if encoded and encoding == "one-hot":
        return encoded
    if for_weka:
        return [Form("declared", _typed)]
    # The matrix has the same columns, and its rows are far quicker to take.
    matrix = [Form("declared", _matrix)] if data.is_sparse and kinds == {"numeric"} else []
    declared = [*matrix, Form("declared", lambda table: table.X)]
    return declared + encoded if encoding == "auto" else declared


def rows_of(X: Any, numbers: Ints) -> Any:
    return X.iloc[numbers] if isinstance(X, pd.DataFrame) else X[numbers]


def _matrix(data: Dataset) -> Any:
    return sparse.csr_matrix(select_columns(data, feature_columns(data)).values)


def _typed(data: Dataset) -> pd.DataFrame:
    """In dtypes that hold the whole declaration, as plain strings do not."""
    return replace(data, attributes=tuple(replace(a, dtype=None) for a in data.attributes)).X


def _encoded(data: Dataset) -> pd.DataFrame:
    frame = one_hot(data).X
    if data.is_sparse:  # many models refuse a frame whose columns are all sparse
        for name in frame.columns.difference(column_names(data)):
            frame[name] = np.asarray(frame[name])
    return frame


def bind_inner_folds(model: Any, design: Design, rows: Ints) -> None:
    """Make each inner ``cv`` keep to the groups or the times of these training rows.

    Passing them to ``fit`` would reach only a search, unless metadata routing were on.
    """
    units, by_time = design.times if design.groups is None else design.groups, design.groups is None
    for part in parts_of(model) if units is not None else ():
        cv = part.get_params(deep=False).get("cv")
        if isinstance(part, ThresholdClassifier) and isinstance(cv, int):
            cv = InnerFolds(cv, by_time=by_time)
        elif not (isinstance(cv, ForwardInTime) if by_time else _takes_groups(cv)):
            continue
        codes = class_codes(design.training)[rows]
        part.set_params(cv=_WithGroups(cv, rows, codes, cast(Ints, units)[rows]))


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
    return np.array_equal(
        pd.factorize(np.ravel(y))[0], pd.factorize(np.where(codes < 0, np.nan, codes))[0]
    )
