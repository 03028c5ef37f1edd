"""Reading a file as a plain table, in which no column is the class."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError, listed
from wekabridge._files import PathLike
from wekabridge.data import ReadOptions, column_names, find_column, origin_of, refuse, to_frame
from wekabridge.io._formats import read
from wekabridge.io._loading import read_source

if TYPE_CHECKING:
    import pandas as pd


def read_frame(path: PathLike, options: ReadOptions) -> pd.DataFrame:
    if not Path(path).expanduser().is_file():
        raise InputError(f"There is no file {path}.")
    data = read(Path(path).expanduser(), options)
    refuse(origin_of(data).notes)
    return to_frame(data, list(range(len(data.attributes))))


def columns_as_typed(
    source: Any, names: Sequence[str], options: ReadOptions, size: int
) -> pd.DataFrame:
    """Columns of the ``size`` rows that were loaded from ``source``, with "007" still "007"."""
    as_text = replace(options, types=dict.fromkeys(names, "string"), missing=[], trained_types={})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they were given when the rows were loaded
        data = read_source(source, as_text)[0]
    if len(data) != size:
        raise InputError(f"Cannot keep {listed(names)}: read as text, the table has other rows.")
    return to_frame(data, [find_column(name, column_names(data)) for name in names])
