"""Dense rows as lines of text, a block at a time, for ARFF and CSV alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.io._arff.tokens import format_number

#: Gives the text of one cell that is not missing.
Texts = Callable[[float], str]

_CELLS_PER_BLOCK = 250_000
_BULK_FROM_ROWS = 200


def dense_lines(
    values: Any, texts: Sequence[Texts | None], *, separator: str, missing: str
) -> Iterator[bytes]:
    """Yield UTF-8 lines. A column whose ``texts`` entry is None holds plain numbers."""
    size, width = values.shape
    step = max(1, _CELLS_PER_BLOCK // width)
    render = _with_arrow if min(size, step) >= _BULK_FROM_ROWS else _cell_by_cell

    def block(start: int) -> bytes:
        rows = values[start : start + step]
        return render(
            rows if isinstance(rows, np.ndarray) else rows.toarray(), texts, separator, missing
        )

    starts = range(0, size, step)
    if len(starts) <= 1:
        yield from map(block, starts)
        return
    with ThreadPoolExecutor(4) as pool:
        for first in range(0, len(starts), 8):  # in batches, so that finished text never piles up
            yield from pool.map(block, starts[first : first + 8])


def _text(texts: Texts | None, missing: str, cell: float) -> str:
    return missing if cell != cell else (texts or format_number)(cell)


def _cell_by_cell(
    rows: Floats, texts: Sequence[Texts | None], separator: str, missing: str
) -> bytes:
    return "".join(
        separator.join(_text(rule, missing, cell) for rule, cell in zip(texts, row, strict=True))
        + "\n"
        for row in rows.tolist()
    ).encode()


def _with_arrow(rows: Floats, texts: Sequence[Texts | None], separator: str, missing: str) -> bytes:
    import pyarrow as pa
    import pyarrow.compute as pc

    string = pa.large_string()
    columns = []
    for rule, cells in zip(texts, np.ascontiguousarray(rows.T), strict=True):
        if rule is None and not np.isinf(cells).any():
            numbers = pc.cast(pa.array(cells, mask=np.isnan(cells)), string)
            columns.append(numbers.fill_null(missing) if numbers.null_count else numbers)
        else:
            # Compared as bits, so that 0 and -0 stay apart.
            bits, indices = np.unique(cells.view(np.int64), return_inverse=True)
            distinct = map(partial(_text, rule, missing), bits.view(np.float64).tolist())
            columns.append(pa.array(distinct, string).take(indices))
    nothing, comma, newline = (pa.scalar(text, string) for text in ("", separator, "\n"))
    columns[-1] = pc.binary_join_element_wise(columns[-1], nothing, newline)
    lines = pc.binary_join_element_wise(*columns, comma)
    _, offsets, content = lines.buffers()
    return bytes(content[: np.frombuffer(offsets, np.int64)[len(lines)]])
