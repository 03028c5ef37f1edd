"""A document as text. A table that is too wide is given in parts, and no number is cut."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from wekabridge.report._document import (
    Answer,
    Code,
    Document,
    Heading,
    Paragraph,
    Steps,
    Table,
    printable,
)
from wekabridge.report._narrow import in_parts

#: Tables keep to this where there is no terminal to ask.
_USUAL_WIDTH = 80
_PREFIXES = {"note": "- ", "alert": "! "}


def as_text(document: Document, width: int | None = None) -> str:
    """Without a ``width``, each paragraph is one line."""
    parts: list[str] = []
    in_list = False
    for block in document.blocks:
        was_in_list, in_list = in_list, isinstance(block, Paragraph) and block.tone in _PREFIXES
        if isinstance(block, Heading):
            parts.append(f"{block.text}\n{'=' * min(len(block.text), 72)}")
        elif isinstance(block, Answer):
            step = [f"{block.lead}:", f"  {block.command}"] if block.command else []
            parts.append("\n".join([_filled(block.text, width, "" if block.ok else "! "), *step]))
        elif isinstance(block, Code):
            parts.append(block.text.rstrip("\n"))
        elif isinstance(block, Steps):
            items = enumerate(block.items, 1)
            parts.append("\n".join(_filled(item, width, f"{n}. ") for n, item in items))
        elif isinstance(block, Table):
            parts.append(_table(block, width))
        elif isinstance(block, Paragraph):
            text = _filled(block.text, width, _PREFIXES.get(block.tone, ""))
            parts.append(f"{parts.pop()}\n{text}" if in_list and was_in_list else text)
    return printable("\n\n".join(parts))


def _filled(text: str, width: int | None, prefix: str = "") -> str:
    if width is None:
        return prefix + text
    return textwrap.fill(
        text,
        min(width, 100),
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _table(table: Table, width: int | None) -> str:
    from rich.cells import cell_len

    room = width or _USUAL_WIDTH
    rows = [
        [printable(" ".join(cell.splitlines())) for cell in row]
        for row in [table.header, *table.rows]
    ]
    if table.winners:
        for at, row in enumerate(rows, -1):
            row[0] = ("> " if at in table.winners else "  ") + row[0]
    sizes = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rest, last = room - sum(size + 2 for size in sizes[:-1]), len(sizes) - 1
    if width is not None and last in table.text_columns and rest >= 30:
        sizes[last] = min(sizes[last], rest)
        rows = _wrapped(rows, last, sizes[last])
    if 0 in table.text_columns and last and 2 * sizes[0] >= room and sum(sizes) + last > room:
        sizes[0] = max(1, (room - 1) // 2)  # so that each part of the table can repeat the names
        rows = [rows[0], *_wrapped(rows[1:], 0, sizes[0])]
    rule = ["-" * size for size in sizes]
    if table.footer:
        rows.insert(-table.footer, rule)
    rows.insert(1, rule)

    def padded(row: Sequence[str], column: int) -> str:
        padding = " " * (sizes[column] - cell_len(row[column]))
        return row[column] + padding if column in table.text_columns else padding + row[column]

    parts = []
    for columns in in_parts(table, sizes, room, 1):
        gap = "  " if sum(sizes[column] + 2 for column in columns) - 2 <= room else " "
        parts.append("\n".join(gap.join(padded(row, c) for c in columns).rstrip() for row in rows))
    above, below = (_filled(text, width) for text in (table.title, table.caption))
    return "\n".join(filter(None, [above, "\n\n".join(parts), below]))


def _wrapped(rows: list[list[str]], column: int, width: int) -> list[list[str]]:
    """The rest of a long cell goes on further rows, which are otherwise empty."""
    wrapped = []
    for row in rows:
        for at, line in enumerate(textwrap.wrap(row[column], width) or [""]):
            wrapped.append([""] * len(row) if at else list(row))
            wrapped[-1][column] = line
    return wrapped
