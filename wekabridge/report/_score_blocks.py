"""What reports say of the scores of one model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wekabridge.metrics import TOP_SHARES, Scores, cost_cells, measures_of, titles_of
from wekabridge.report._document import (
    Block,
    Paragraph,
    Table,
    amount,
    metric_text,
    number,
)


def _matrix_table(scores: Scores, matrix: Any, caption: str) -> Table:
    labels = list(map(str, scores.predictions.classes))
    return Table(
        ["Actual", *labels],
        [
            [label, *(c if isinstance(c, str) else amount(c) for c in row)]
            for label, row in zip(labels, matrix, strict=True)
        ],
        caption,
    )


def score_tables(result: Scores) -> Iterator[Block]:
    measures = measures_of(result)
    metrics = list(measures.by_class)
    rows = [
        [str(label), *(number(measures.by_class[m][i]) for m in metrics)]
        for i, label in enumerate(result.predictions.classes)
    ]
    rows.append(["Weighted average", *map(number, result.weighted.values())])
    yield Table(
        ["Class", *titles_of(metrics)],
        rows,
        "From the pooled predictions. ? is undefined.",
    )
    overall = measures.overall
    yield Table(
        titles_of(overall), [[metric_text(*item) for item in overall.items()]], text_columns=()
    )
    if len(measures.confusion) <= 8:
        yield _matrix_table(
            result,
            measures.confusion / measures.repeats,
            "The confusion matrix. Columns are the predicted classes.",
        )
        if measures.costs is not None:
            yield _matrix_table(result, cost_cells(measures.costs), "The costs, laid out alike.")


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
    caption = (
        f"Among the rows with the highest scores for {result.positive}. Gain is the share of that "
        "class which they hold."
    )
    return Table(["Top", "Rows", "Precision", "Gain", "Lift"], rows, caption)


def ranking_blocks(result: Scores) -> Iterator[Block]:
    """How good the scores are for picking the rows to look at first, and as probabilities."""
    total = measures_of(result).per_repeat.total_weight
    if tops := [share for share in TOP_SHARES if share * total >= 1]:
        yield gains_table(result, tops)
    yield Paragraph(
        f"The Brier score is {number(result.brier)}, and the log loss {number(result.log_loss)}."
    )


def score_finding(result: Scores) -> Paragraph:
    measures = measures_of(result)
    own = measures.for_positive()
    return Paragraph(
        f"For the class {result.positive}, recall is {number(own['recall'])}, precision "
        f"{number(own['precision'])} and the ROC area {number(own['roc_auc'])}. Accuracy is "
        f"{number(result.accuracy)}, where always naming the largest class gives "
        f"{number(measures.sizes.max() / measures.sizes.sum())}.",
        "finding",
    )
