"""What reports say of the scores of one model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wekabridge.metrics import TOP_SHARES, Scores, measures_of, titles_of
from wekabridge.report._document import (
    Block,
    Table,
    amount,
    metric_text,
    number,
)


def _matrix_table(scores: Scores, matrix: Any, title: str) -> Table:
    labels = list(map(str, scores.predictions.classes))
    return Table(
        ["Actual", *labels],
        [
            [label, *(c if isinstance(c, str) else amount(c) for c in row)]
            for label, row in zip(labels, matrix, strict=True)
        ],
        "Columns are the predicted classes.",
        title=title,
    )


def score_tables(result: Scores) -> Iterator[Block]:
    """Every metric, of each class and of all."""
    measures = measures_of(result)
    metrics = list(measures.by_class)
    rows = [
        [str(label), *(number(measures.by_class[m][i]) for m in metrics)]
        for i, label in enumerate(result.predictions.classes)
    ]
    rows.append(["Weighted average", *map(number, result.weighted.values())])
    caption = "? is undefined." if any("?" in row[1:] for row in rows) else ""
    yield Table(["Class", *titles_of(metrics)], rows, caption, footer=1, title="By class")
    overall = measures.overall
    rows = [[*titles_of([name]), metric_text(name, value)] for name, value in overall.items()]
    yield Table(["Metric", "Value"], rows, title="Over all classes")


def gains_among(result: Scores, tops: Sequence[float]) -> list[dict[str, float]]:
    """Each top is a number of rows, or below 1 a share of them. A top past the end is all rows."""
    measures = measures_of(result)
    total = measures.total_weight / measures.repeats
    sizes = np.array([top * total if top < 1 else min(top, total) for top in tops], dtype=float)
    gains = measures.gains(sizes, measures.positive)
    return [dict(zip(gains, row, strict=True)) for row in zip(*gains.values(), strict=True)]


def gains_table(result: Scores, tops: Sequence[float]) -> Table:
    found = (row.values() for row in gains_among(result, tops))
    rows = [
        [f"{100 * share:.3g}%", amount(size), number(precision), number(gain), number(lift, 2)]
        for size, share, precision, gain, lift in found
    ]
    return Table(
        ["Top", "Rows", "Precision", "Gain", "Lift"],
        rows,
        "Gain is the share of that class which they hold.",
        title=f"The rows with the highest scores for {result.positive}",
    )


def ranking_blocks(result: Scores) -> Iterator[Block]:
    """How good the scores are for picking the rows to look at first."""
    total = measures_of(result).per_repeat.total_weight
    if tops := [share for share in TOP_SHARES if share * total >= 1]:
        yield gains_table(result, tops)
