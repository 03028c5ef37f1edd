"""Labels and dates as numbers, for models that can use nothing else."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import Dataset, column_cells, feature_columns
from wekabridge.data._subsets import select_columns


def one_hot(data: Dataset) -> Dataset:
    """With a 0/1 column for each declared label, and dates as milliseconds since 1970.

    As in pandas' ``get_dummies``, the new columns follow the others, and a missing label is 0 in
    all of them. The class comes last. Text stays. If nothing changes, ``data`` itself is returned.
    """
    kinds = {index: data.attributes[index].kind for index in feature_columns(data)}
    if not {"nominal", "date"} & set(kinds.values()):
        return data
    kept = select_columns(data, [index for index, kind in kinds.items() if kind != "nominal"])
    target = select_columns(data, [] if data.target_index is None else [data.target_index])
    attributes = [
        Attribute(a.name, weight=a.weight) if a.kind == "date" else a for a in kept.attributes
    ]
    taken = {attribute.name for attribute in (*kept.attributes, *target.attributes)}
    blocks = [kept.values]
    for index in (index for index, kind in kinds.items() if kind == "nominal"):
        source, cells = data.attributes[index], column_cells(data, index)
        for label in source.choices:
            name = f"{source.name}={label}"
            while name in taken:
                name += "_"
            taken.add(name)
            attributes.append(Attribute(name, weight=source.weight))
        if data.is_sparse:
            from scipy.sparse import csr_array

            rows = np.flatnonzero(~np.isnan(cells))
            ones = (np.ones(len(rows)), (rows, cells[rows].astype(int)))
            blocks.append(csr_array(ones, shape=(len(data), len(source.labels))))
        else:
            blocks.append(cells[:, None] == np.arange(len(source.labels)))
    if data.is_sparse:
        from scipy.sparse import csr_array, hstack

        values = csr_array(hstack([*blocks, target.values], format="csr"))
    else:
        values = np.hstack([*blocks, target.values], dtype=float)
    return replace(
        data,
        attributes=(*attributes, *target.attributes),
        values=values,
        target_index=None if data.target_index is None else len(attributes),
    )
