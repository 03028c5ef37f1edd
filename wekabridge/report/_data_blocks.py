"""What reports say of data: a preview, and its imbalance."""

from __future__ import annotations

from wekabridge.data import Dataset, column_cells, take_rows
from wekabridge.report._document import Document, Table

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 8, 12


def preview(data: Dataset) -> Document:
    from wekabridge.data import to_series

    width, head = len(data.attributes), take_rows(data, slice(_PREVIEW_ROWS))
    last = width - 1 if data.target_index is None else data.target_index
    columns = sorted({*range(min(width, _PREVIEW_COLUMNS - 1)), last})
    series = [to_series(head.attributes[i], column_cells(head, i)) for i in columns]
    cells = [each.to_numpy(dtype=object, na_value="?") for each in series]
    caption = f"{data.relation}: {len(data):,} rows and {width:,} columns."
    if data.target_index is not None:
        caption += f" The class is {data.target}."
    rows = [[str(cell)[:60] for cell in row] for row in zip(*cells, strict=True)]
    header = [data.attributes[i].name for i in columns]
    return Document(data.relation, [Table(header, rows, caption, ())])
