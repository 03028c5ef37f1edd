"""What reports say of the costs that several models share."""

from __future__ import annotations

from collections.abc import Iterator

from wekabridge.metrics import Scores, cost_cells, measures_of
from wekabridge.report._document import Block
from wekabridge.report._score_blocks import _matrix_table

_MOST_CLASSES = 8


def cost_matrix_blocks(scores: Scores) -> Iterator[Block]:
    measures = measures_of(scores)
    if measures.costs is not None and len(measures.sizes) <= _MOST_CLASSES:
        yield _matrix_table(scores, cost_cells(measures.costs), "The costs")


def confusion_blocks(scores: Scores) -> Iterator[Block]:
    measures = measures_of(scores)
    if len(measures.sizes) <= _MOST_CLASSES:
        yield _matrix_table(scores, measures.confusion / measures.repeats, "The confusion matrix")
