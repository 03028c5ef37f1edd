"""From a document to a screen or a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge._errors import InputError
from wekabridge._files import PathLike, check_writable, replacing, write_text
from wekabridge.report._document import (
    Block,
    Code,
    Described,
    Document,
    Folded,
    Plot,
    Sliders,
    Table,
)
from wekabridge.report._terminal import as_text

PAGE_FORMATS = (".html", ".htm")
NOTEBOOK_FORMATS = (".ipynb",)
PLOT_FORMATS = (".png", ".svg", ".pdf")
TABLE_FORMATS = (".csv", ".md", ".tex")


def plain_text(result: Described, width: int | None = 80) -> str:
    return as_text(result.__document__("text"), width)


def notebook_html(result: Described) -> str:
    from wekabridge.report._html import as_html

    def light(blocks: Sequence[Block]) -> list[Block]:
        kept = [block for block in blocks if not isinstance(block, Plot | Sliders)]
        return [replace(b, blocks=light(b.blocks)) if isinstance(b, Folded) else b for b in kept]

    return as_html(Document("", light(result.__document__("notebook").blocks)), "blocks.html")


def check_ending(path: PathLike, endings: tuple[str, ...]) -> str:
    check_writable(path)
    ending = Path(path).suffix.lower()
    if ending not in endings:
        raise InputError(f"Cannot write {path}: its name must end in {' or '.join(endings)}.")
    return ending


def save_report(result: Described, path: PathLike, command: str | None = None) -> None:
    from wekabridge.report._html import as_html

    check_ending(path, PAGE_FORMATS)
    document = result.__document__("page")
    blocks = list(document.blocks)
    if command:
        blocks.append(Folded("The command that made this page", [Code(command)]))
    write_text(path, as_html(replace(document, blocks=blocks), "page.html"))


def save_slides(slides: Document, path: PathLike) -> None:
    """Each block of the document is a Slide."""
    from wekabridge.report._html import as_html

    check_ending(path, PAGE_FORMATS)
    write_text(path, as_html(slides, "slides.html"))


def save_notebook(document: Document, path: PathLike) -> None:
    """The document has headings, paragraphs, steps and code."""
    from wekabridge.report._notebook import as_notebook

    check_ending(path, NOTEBOOK_FORMATS)
    write_text(path, as_notebook(document))


def save_plots(result: Described, path: PathLike) -> None:
    from wekabridge.report._images import render

    ending = check_ending(path, PLOT_FORMATS)
    plots = [block for block in result.__document__("text").blocks if isinstance(block, Plot)]
    if not plots:
        raise InputError(f"This result has no plot to write to {path}.")
    content = render(plots, ending[1:])
    with replacing(path) as stream:
        stream.write(content)


def frame_as_csv(frame: Any) -> str:
    from wekabridge.io import guard_formula

    guarded = frame.copy()
    for name in frame.columns.difference(frame.select_dtypes("number").columns):
        guarded[name] = [
            guard_formula(cell) if isinstance(cell, str) else cell for cell in frame[name]
        ]
    header = [guard_formula(str(name)) for name in frame.columns]
    return str(guarded.to_csv(header=header, index=False, lineterminator="\n"))


def save_frame(frame: Any, path: PathLike) -> None:
    write_text(path, frame_as_csv(frame))


def save_table(table: Table, path: PathLike) -> None:
    from wekabridge.report._table_files import as_csv, as_latex, as_markdown

    writers = {".csv": as_csv, ".md": as_markdown, ".tex": as_latex}
    write_text(path, writers[check_ending(path, TABLE_FORMATS)](table))
