"""Parquet, by way of pandas."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from wekabridge._errors import InputError, listed
from wekabridge._files import open_binary
from wekabridge.data import (
    Dataset,
    ReadOptions,
    column_cells,
    column_names,
    features_from,
    is_weighted,
    label_text,
    refuse_relational,
    to_series,
    with_target,
    with_weights,
)
from wekabridge.io._limits import MOST_CELLS
from wekabridge.io._part_files import part_files
from wekabridge.io._tables.frames import read_dataframe

#: Our entry in the file's metadata: what Parquet's own types do not record.
_KEY = b"wekabridge"
_FORMAT = 2
#: The column of the rows' weights, since format 2. Its name tells it even without the metadata.
_WEIGHTS = "wekabridge_weight"


def read_parquet(path: Path, options: ReadOptions) -> Dataset:
    try:
        table = _joined_parts(path) if path.is_dir() else _one_file(path)
        ours = json.loads((table.schema.metadata or {}).get(_KEY, "{}"))
        if ours.get("format", _FORMAT) > _FORMAT:
            raise InputError(f"{path} was written by a newer wekabridge. Upgrade to read it.")
        frame = table.to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a Parquet file that can be read: {error}") from None
    weights = frame.pop(_WEIGHTS) if _WEIGHTS in frame else None
    data = _as_recorded(frame, ours) if ours else read_dataframe(frame, options)
    return replace(with_weights(data, weights), relation=ours.get("relation", path.stem))


def _check_cells(path: Path, cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(f"{path} has more cells than the limit of {MOST_CELLS:,}.")


def _one_file(path: Path) -> Any:
    with open_binary(path) as stream:
        file = pq.ParquetFile(stream)
        _check_cells(path, file.metadata.num_rows * file.metadata.num_columns)
        return file.read()


def _joined_parts(folder: Path) -> Any:
    import pyarrow.dataset as ds

    files = list(map(str, part_files(folder)))
    headers = [pq.read_metadata(file) for file in files]
    _check_cells(folder, sum(header.num_rows * header.num_columns for header in headers))
    schemas = [header.schema.to_arrow_schema() for header in headers]
    for file, schema in zip(files, schemas, strict=True):
        if strangers := set(schema.names) ^ set(schemas[0].names):
            raise InputError(
                f"{files[0]} and {file} are not parts of one table: only one has the column "
                f"{listed(sorted(strangers))}."
            )
    parts = partial(ds.dataset, files, partitioning="hive", partition_base_dir=str(folder))
    # A folder such as year=2020 gives a column. It goes first, as the last may be the class.
    keys = [field for field in parts().schema if field.name not in schemas[0].names]
    own = pa.unify_schemas(schemas, promote_options="permissive")
    return parts(schema=pa.schema([*keys, *own], schemas[0].metadata)).to_table()


def _as_recorded(frame: pd.DataFrame, ours: dict[str, Any]) -> Dataset:
    """A table that we wrote. Another program may have changed its cells and kept the metadata."""
    for name, labels in ours.get("labels", {}).items():
        if name in frame and frame[name].dropna().isin(labels).all():
            frame[name] = pd.Categorical(frame[name].astype(object), categories=labels)
    data, weights = features_from(frame), ours.get("attribute_weights", {})
    attributes = tuple(replace(a, weight=weights.get(a.name, 1.0)) for a in data.attributes)
    data = replace(data, attributes=attributes)
    return with_target(data, ours["target"]) if ours.get("target") in column_names(data) else data


def write_parquet(data: Dataset, stream: BinaryIO) -> None:
    refuse_relational(data, "Parquet")
    if data.is_sparse and len(data) * len(data.attributes) > MOST_CELLS // 20:
        raise InputError(
            "Parquet has no sparse form, and this table is too large to fill in. Use ARFF."
        )
    if _WEIGHTS in column_names(data):
        raise InputError(f"In Parquet, the name {_WEIGHTS} is kept for weights. Rename the column.")
    columns = {_WEIGHTS: pd.Series(data.weights)} if is_weighted(data) else {}
    labels = {}
    for index, attribute in enumerate(data.attributes):
        if attribute.kind == "nominal":
            if len({type(choice) for choice in attribute.choices} - {int, bool, float}) > 0:
                attribute = replace(attribute, originals=tuple(map(label_text, attribute.choices)))
            labels[attribute.name] = attribute.choices
        elif attribute.kind == "string":
            attribute = replace(attribute, dtype=None)
        columns[attribute.name] = to_series(
            attribute, column_cells(data, index), keep_categorical=True
        )
    table = pa.Table.from_pandas(pd.DataFrame(columns), preserve_index=False)
    target = None if data.target_index is None else data.target
    ours = {
        "format": _FORMAT,
        "relation": data.relation,
        "target": target,
        "labels": labels,
        "attribute_weights": {a.name: a.weight for a in data.attributes if a.weight != 1},
    }
    metadata = {**table.schema.metadata, _KEY: json.dumps(ours)}
    pq.write_table(table.replace_schema_metadata(metadata), stream)
