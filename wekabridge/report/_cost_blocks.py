"""What reports say of the costs that several models share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from wekabridge.metrics import Scores, cost_cells, measures_of
from wekabridge.report._document import Block
from wekabridge.report._score_blocks import _matrix_table

_MOST_CLASSES = 8


def cost_matrix_blocks(scores: Scores) -> Iterator[Block]:
    measures = measures_of(scores)
    if measures.costs is not None and len(measures.sizes) <= _MOST_CLASSES:
        caption = "The costs. Columns are the predicted classes."
        yield _matrix_table(scores, cost_cells(measures.costs), caption)


def confusion_blocks(scores: Scores) -> Iterator[Block]:
    measures = measures_of(scores)
    if len(measures.sizes) <= _MOST_CLASSES:
        matrix = measures.confusion / measures.repeats
        table = _matrix_table(scores, matrix, "Columns are the predicted classes.")
        yield replace(table, title="The confusion matrix")
