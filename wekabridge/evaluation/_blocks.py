"""The parts that the documents of several results share. ``page`` asks for the full form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wekabridge.data import Dataset
from wekabridge.evaluation._agreement import Agreement
from wekabridge.metrics import Scores
from wekabridge.report import Block, Heading, Paragraph, Sliders


def note_blocks(notes: Iterable[str], *, page: bool) -> Iterator[Block]:
    blocks = [Paragraph(note, "note") for note in notes]
    if page and blocks:
        yield Heading("What could mislead")
    yield from blocks


def agreement_blocks(agreement: Agreement, *, page: bool) -> Iterator[Block]:
    if page:
        yield Heading("Cross-check")
    yield Paragraph(str(agreement), "" if agreement.ok else "alert")


def leak_blocks(leaks: Iterable[str | None]) -> Iterator[Block]:
    """For the top of a page, since a leak voids the finding."""
    if any(leaks):
        yield Paragraph(
            "A filter saw the test rows before the split, so these metrics can be far too good. "
            "The notes below say more.",
            "alert",
        )


def slider_blocks(results: Mapping[str, Scores], *, page: bool) -> Iterator[Block]:
    if page and results:
        yield Heading("Move the threshold and the cost")
        yield Sliders(results)


def data_blocks(data: Dataset | None, positive: Any) -> list[Block]:
    from wekabridge.imbalance import profile_section

    return [] if data is None else profile_section(data, positive)


def precise(value: float | None) -> str:
    return "" if value is None else "?" if value != value else f"{value:.9g}"
