"""The forms in which a scikit-learn model can be given the columns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from wekabridge._arrays import Ints
from wekabridge.data import Dataset, column_names, feature_columns, one_hot, select_columns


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
    return [*matrix, Form("declared", lambda table: table.X), *encoded * (encoding == "auto")]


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
