"""Parquet, by way of pandas."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from wekabridge._errors import InputError
from wekabridge._files import open_binary
from wekabridge.data import (
    Dataset,
    column_cells,
    column_names,
    features_from,
    label_text,
    refuse_relational,
    to_series,
    warn_of_losses,
    with_target,
)
from wekabridge.io._limits import MOST_CELLS

#: Our entry in the file's metadata: what Parquet's own types do not record.
_KEY = b"wekabridge"
_FORMAT = 1


def read_parquet(path: Path) -> Dataset:
    with open_binary(path) as stream:
        try:
            file = pq.ParquetFile(stream)
            if file.metadata.num_rows * file.metadata.num_columns > MOST_CELLS:
                raise InputError(f"{path} has more cells than the limit of {MOST_CELLS:,}.")
            table = file.read()
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} is not a Parquet file that can be read: {error}") from None
    frame = table.to_pandas()
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    ours = json.loads((table.schema.metadata or {}).get(_KEY, "{}"))
    if ours.get("format", _FORMAT) > _FORMAT:
        raise InputError(f"{path} was written by a newer wekabridge. Upgrade to read it.")
    for name, labels in ours.get("labels", {}).items():
        # Another program may have changed the cells and kept the metadata.
        if name in frame and frame[name].dropna().isin(labels).all():
            frame[name] = pd.Categorical(frame[name].astype(object), categories=labels)
    data = replace(features_from(frame), relation=ours.get("relation", path.stem))
    return with_target(data, ours["target"]) if ours.get("target") in column_names(data) else data


def write_parquet(data: Dataset, stream: BinaryIO) -> None:
    refuse_relational(data, "Parquet")
    if data.is_sparse and len(data) * len(data.attributes) > MOST_CELLS // 20:
        raise InputError(
            "Parquet has no sparse form, and this table is too large to fill in. Use ARFF."
        )
    warn_of_losses(data, "Parquet")
    columns, labels = {}, {}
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
    ours = {"format": _FORMAT, "relation": data.relation, "target": target, "labels": labels}
    metadata = {**table.schema.metadata, _KEY: json.dumps(ours)}
    pq.write_table(table.replace_schema_metadata(metadata), stream)
