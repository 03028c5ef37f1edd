"""The metrics of one test, for each subgroup of its rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge import data
from wekabridge._errors import InputError, shown
from wekabridge.data import (
    Dataset,
    column_cells,
    column_names,
    find_column,
    origin_of,
)
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._task import Task
from wekabridge.metrics import METRICS, headline_among, take_predictions
from wekabridge.report import Table, amount, metric_text

if TYPE_CHECKING:
    import pandas as pd

_MOST_VALUES, _MOST_SUBGROUPS = 20, 200
_MISSING = "(missing)"


def subgroups_in(table: Dataset, by: Any) -> pd.Series:
    """Each row's subgroup, as a category. Many numbers or dates are cut into quarters."""
    import pandas as pd

    if isinstance(by, str | int):
        values = _column(table, by)
    elif np.ndim(by := data.as_pandas(by)) == 1 and len(by) == len(table):
        values = pd.Series(by).reset_index(drop=True)
    else:
        raise InputError(f"by takes a column's name, or a value for each of {len(table):,} rows.")
    name = "subgroup" if values.name is None else values.name
    if values.dtype.kind in "iufM" and values.nunique() > _MOST_VALUES:
        values = _in_quarters(values)
    elif values.dtype.kind == "f" and not (values.dropna() % 1).any():
        values = values.convert_dtypes()
    values = values.astype("category").cat.remove_unused_categories()
    if (count := len(values.cat.categories)) > _MOST_SUBGROUPS:
        raise InputError(
            f"{shown(name)} would give {count:,} subgroups; the limit is {_MOST_SUBGROUPS}."
        )
    if values.isna().any():
        values = values.cat.set_categories([*dict.fromkeys([*values.cat.categories, _MISSING])])
        values = values.fillna(_MISSING)
    return values.rename(name)


def _column(table: Dataset, name: str | int) -> pd.Series:
    """It may be one that the reader was told to ignore."""
    ignored, width = origin_of(table).ignored or (), len(table.attributes)
    index = find_column(name, [*column_names(table), *(column.name for column, _ in ignored)])
    if index >= width:
        return data.to_series(*ignored[index - width])
    return data.to_series(table.attributes[index], column_cells(table, index))


def _in_quarters(values: pd.Series) -> pd.Series:
    """Each is named for its smallest and its largest value. Equal values stay together."""
    quarters = np.ceil(4 * values.rank(pct=True))
    ends = values.groupby(quarters).agg(["min", "max"])
    form = "%Y-%m-%d %H:%M:%S" if values.dtype.kind == "M" else ".12g"
    names = [
        f"{low:{form}} to {high:{form}}".replace(" 00:00:00", "")
        for low, high in ends.itertuples(index=False)
    ]
    return quarters.astype("category").cat.rename_categories(names)


def subgroup_metrics(run: Run, task: Task, subgroups: pd.Series) -> pd.DataFrame:
    import pandas as pd

    tested, found = run.measures.rows, {}
    codes = subgroups.cat.codes.to_numpy()[tested.rows]
    for code in np.unique(codes):
        own = take_predictions(tested, codes == code)
        counts = {"rows": len(np.unique(own.rows))}
        if not task.is_numeric:
            counts["positives"] = len(np.unique(own.rows[own.actual == task.positive]))
        found[subgroups.cat.categories[code]] = counts | task.measures(own).for_positive()
    return pd.DataFrame(found.values(), pd.Index(found, name=subgroups.name))


def subgroup_table(metrics: pd.DataFrame) -> Table:
    counts = [name for name in ("rows", "positives") if name in metrics]
    names = headline_among(metrics.columns)
    rows = [
        [str(label), *(amount(row[n]) for n in counts), *(metric_text(n, row[n]) for n in names)]
        for label, row in metrics.iterrows()
    ]
    titles = [*map(str.capitalize, counts), *(METRICS[name].title for name in names)]
    caption = f"Values from few {counts[-1]} vary much by chance."
    by = str(metrics.index.name)
    return Table([by, *titles], rows, caption, title=f"The results by {by}")
