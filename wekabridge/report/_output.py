"""From any result to its document, and from there to a screen or a file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from wekabridge._errors import InputError
from wekabridge._files import PathLike, check_writable, replacing, write_text
from wekabridge.report import _check_blocks, _data_blocks, _result_blocks
from wekabridge.report._comparison_blocks import ComparisonView
from wekabridge.report._document import Code, Document, Paragraph, Plot, joined
from wekabridge.report._terminal import as_text

PAGE_FORMATS = (".html", ".htm")
PLOT_FORMATS = (".png", ".svg", ".pdf")
TABLE_FORMATS = (".csv", ".md", ".tex")


def document_of(result: Any, *, page: bool) -> Document:
    """By class name, so that showing one kind of result does not import all the others."""
    match type(result).__name__:
        case "Document":
            document: Document = result
            return document.with_conclusion_first() if page else document
        case "Comparison":
            return document_of(ComparisonView(result), page=page)
        case "ComparisonView":
            names = result.result.datasets
            where = joined(names) if len(names) <= 3 else f"{len(names)} data sets"
            return Document(f"Comparison on {where}", list(result.blocks(page=page)))
        case "Evaluation":
            return Document(
                f"Evaluation on {result._relation}",
                list(_result_blocks.evaluation_blocks(result, page=page)),
            )
        case "Sweep":
            return Document(
                f"Sweep of {result.parameter}", list(_result_blocks.sweep_blocks(result, page=page))
            )
        case "CrossCheck":
            return Document("Cross-check", list(_check_blocks.crosscheck_blocks(result, page=page)))
        case "SideBySide":
            return Document(
                "Weka beside scikit-learn",
                list(_check_blocks.side_by_side_blocks(result, page=page)),
            )
        case "Replay":
            return Document(
                "Replay of a Weka result", list(_check_blocks.replay_blocks(result, page=page))
            )
        case "Profile":
            return Document(
                f"Profile of {result._data.relation}", list(_data_blocks.profile_blocks(result))
            )
    return Document(result.relation, list(_data_blocks.dataset_blocks(result)))


def plain_text(result: Any, width: int | None = 100) -> str:
    return as_text(document_of(result, page=False), width)


def notebook_html(result: Any) -> str:
    from wekabridge.report._html import as_html

    # A replay's short form lists only the figures that differ.
    blocks = document_of(result, page=type(result).__name__ == "Replay").blocks
    if type(result).__name__ == "Evaluation":
        blocks[:1] = [
            Paragraph(f"{result.scheme}, by {result.test_mode}"),
            *_result_blocks.evaluation_tables(result),
        ]
    return as_html(
        Document("", [block for block in blocks if not isinstance(block, Plot)]), "blocks.html"
    )


def check_ending(path: PathLike, endings: tuple[str, ...]) -> str:
    check_writable(path)
    ending = Path(path).suffix.lower()
    if ending not in endings:
        raise InputError(f"Cannot write {path}: its name must end in {' or '.join(endings)}.")
    return ending


def save_report(result: Any, path: PathLike, command: str | None = None) -> None:
    from wekabridge.report._html import as_html

    check_ending(path, PAGE_FORMATS)
    document = document_of(result, page=True)
    blocks = [*document.blocks, *([Code(command)] if command else [])]
    write_text(path, as_html(Document(document.title, blocks, document.language), "page.html"))


def save_plots(result: Any, path: PathLike) -> None:
    from wekabridge.report._figures import render

    ending = check_ending(path, PLOT_FORMATS)
    plots = [block for block in document_of(result, page=False).blocks if isinstance(block, Plot)]
    if not plots:
        raise InputError(f"This result has no plot to write to {path}.")
    content = render(plots, ending[1:])
    with replacing(path) as stream:
        stream.write(content)


def save_table(comparison: Any, path: PathLike, metric: str, baseline: str | None) -> None:
    from wekabridge.report import _table_files

    ending, view = check_ending(path, TABLE_FORMATS), ComparisonView(comparison, metric, baseline)
    if ending == ".csv":
        write_text(path, _table_files.as_csv(view.tests_table(exact=True)))
    else:
        write_text(
            path,
            (_table_files.as_markdown if ending == ".md" else _table_files.as_latex)(
                view.main_table()
            ),
        )


def frame_as_csv(frame: Any) -> str:
    from wekabridge.data._losses import guard_formula

    guarded = frame.copy()
    for name in frame.columns.difference(frame.select_dtypes("number").columns):
        guarded[name] = [
            guard_formula(cell) if isinstance(cell, str) else cell for cell in frame[name]
        ]
    return str(guarded.to_csv(index=False, lineterminator="\n"))


def save_frame(frame: Any, path: PathLike) -> None:
    write_text(path, frame_as_csv(frame))
