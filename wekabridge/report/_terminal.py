"""A document as text. Numbers are never cut to fit."""

from __future__ import annotations

import textwrap

from wekabridge.report._document import Code, Document, Heading, Paragraph, Table, printable

_PREFIXES = {"note": "- ", "alert": "! "}


def as_text(document: Document, width: int | None = None) -> str:
    """Without a ``width``, each paragraph is one line."""
    parts: list[str] = []
    in_list = False
    for block in document.blocks:
        was_in_list, in_list = in_list, isinstance(block, Paragraph) and block.tone in _PREFIXES
        if isinstance(block, Heading):
            parts.append(f"{block.text}\n{'=' * min(len(block.text), 72)}")
        elif isinstance(block, Code):
            parts.append(block.text.rstrip("\n"))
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

    rows = [
        [printable(" ".join(cell.splitlines())) for cell in row]
        for row in [table.header, *table.rows]
    ]
    sizes = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    indent = sum(sizes[:-1]) + 2 * (len(sizes) - 1)
    wraps = width is not None and len(sizes) - 1 in table.text_columns and width - indent >= 30
    if width is not None and wraps:
        sizes[-1] = min(sizes[-1], width - indent)
    rows.insert(1, ["-" * size for size in sizes])
    lines = []
    for row in rows:
        last, *more = (textwrap.wrap(row[-1], sizes[-1]) if wraps else []) or [row[-1]]
        cells = []
        for position, (cell, size) in enumerate(zip([*row[:-1], last], sizes, strict=True)):
            padding = " " * (size - cell_len(cell))
            cells.append(cell + padding if position in table.text_columns else padding + cell)
        lines += ["  ".join(cells).rstrip(), *(" " * indent + line for line in more)]
    return "\n".join(lines + ([_filled(table.caption, width)] if table.caption else []))
