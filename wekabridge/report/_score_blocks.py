"""What reports say of the scores of one model."""

from __future__ import annotations

from collections.abc import Iterator

from wekabridge._arrays import Floats
from wekabridge.metrics import Scores, measures_of, titles_of
from wekabridge.report._document import (
    Block,
    Paragraph,
    Table,
    amount,
    figure,
    number,
)


def _matrix_table(scores: Scores, matrix: Floats, caption: str) -> Table:
    labels = list(map(str, scores.predictions.classes))
    return Table(
        ["Actual", *labels],
        [[label, *map(amount, row)] for label, row in zip(labels, matrix, strict=True)],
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
    yield Table(titles_of(overall), [[figure(*item) for item in overall.items()]], text_columns=())
    if len(measures.confusion) <= 8:
        yield _matrix_table(
            result, measures.confusion, "The confusion matrix. Columns are the predicted classes."
        )
        if measures.costs is not None:
            yield _matrix_table(result, measures.costs, "The costs, laid out alike.")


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
