"""The shapes in which pandas and scikit-learn leave scores, each as one flat frame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError
from wekabridge.comparison._directions import sign_by_name
from wekabridge.data import as_pandas

#: Every result of ``cross_validate`` has this key.
FIT_TIME = "fit_time"


def flat_frame(source: Any) -> pd.DataFrame:
    """With one level of columns, and one value in each cell."""
    try:
        table = _frame(source)
        if table.columns.nlevels == 2:  # frames side by side, as from concat(axis=1)
            has_metrics_above = all(sign_by_name(str(name)) for name in table.columns.unique(0))
            table = table.swaplevel(axis=1) if has_metrics_above else table
            table = pd.concat({n: table[n] for n in table.columns.unique(0)}, names=["scheme"])
        if FIT_TIME in table.index.to_flat_index():  # a column for each model
            table = table.T.rename_axis("scheme").infer_objects()
        if arrays := [name for name in _holding_arrays(table) if name != "estimator"]:
            table = table.explode(arrays).astype(dict.fromkeys(arrays, float))
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        raise InputError(f"Cannot make a table of these results: {error}.") from None
    return table


def _frame(source: Any) -> pd.DataFrame:
    if not isinstance(source, Mapping):
        if not isinstance(table := as_pandas(source), pd.DataFrame):
            raise InputError(
                "Give the results as a file, a DataFrame, or a dict of what cross_validate returns."
            )
        return table
    if source and all(isinstance(each, Mapping | pd.DataFrame) for each in source.values()):
        return pd.concat({str(name): _frame(each) for name, each in source.items()})
    columns = {name: each for name, each in source.items() if name not in ("estimator", "indices")}
    for part, rows in source.get("indices", {}).items():
        columns[f"n_{part}"] = list(map(len, rows))
    return pd.DataFrame(columns)


def _holding_arrays(table: pd.DataFrame) -> list[Any]:
    first_row = table.iloc[0].items() if len(table) else ()
    return [name for name, cell in first_row if isinstance(cell, np.ndarray | list)]
