"""What reports say of an evaluation and of a sweep. ``page`` asks for the full version."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from wekabridge.report._data_blocks import profile_section
from wekabridge.report._document import (
    TITLES,
    Block,
    Code,
    Heading,
    Paragraph,
    Plot,
    Table,
    amount,
    figure,
    number,
)
from wekabridge.report._provenance import provenance_blocks

if TYPE_CHECKING:
    from wekabridge.experiments._checks.verdicts import Agreement
    from wekabridge.experiments._evaluation import Evaluation
    from wekabridge.experiments._sweep import Sweep
    from wekabridge.metrics._scores import Scores


def note_blocks(notes: Iterable[str], *, page: bool) -> Iterator[Block]:
    blocks = [Paragraph(note, "note") for note in notes]
    if page and blocks:
        yield Heading("What could mislead")
    yield from blocks


def leak_blocks(results: Iterable[Evaluation]) -> Iterator[Block]:
    """For the top of a page, since a leak voids the finding."""
    if any(result._leak for result in results):
        yield Paragraph(
            "A filter saw the test rows before the split, so these figures can be far too good. "
            "The notes below say more.",
            "alert",
        )


def agreement_blocks(agreement: Agreement, *, page: bool) -> Iterator[Block]:
    if page:
        yield Heading("Cross-check")
    yield Paragraph(str(agreement), "" if agreement.ok else "alert")


def matrix_table(
    scores: Scores, matrix: np.ndarray[tuple[int, ...], np.dtype[np.float64]], caption: str
) -> Table:
    labels = list(map(str, scores.predictions.classes))
    return Table(
        ["Actual", *labels],
        [[label, *map(amount, row)] for label, row in zip(labels, matrix, strict=True)],
        caption,
    )


def evaluation_tables(result: Evaluation) -> Iterator[Block]:
    metrics = list(result._by_class)
    rows = [
        [str(label), *(number(result._by_class[m][i]) for m in metrics)]
        for i, label in enumerate(result.predictions.classes)
    ]
    rows.append(["Weighted average", *map(number, result.weighted.values())])
    yield Table(
        ["Class", *(TITLES[m] for m in metrics)],
        rows,
        "From the pooled predictions. ? is undefined.",
    )
    overall = result._overall
    yield Table(
        [TITLES[m] for m in overall], [[figure(*item) for item in overall.items()]], text_columns=()
    )
    if len(result._confusion) <= 8:
        yield matrix_table(
            result, result._confusion, "The confusion matrix. Columns are the predicted classes."
        )
        if result._costs is not None:
            yield matrix_table(result, result._costs, "The costs, laid out alike.")


def evaluation_finding(result: Evaluation) -> Paragraph:
    own = result._for_positive()
    return Paragraph(
        f"For the class {result.positive}, recall is {number(own['recall'])}, precision "
        f"{number(own['precision'])} and the ROC area {number(own['roc_auc'])}. Accuracy is "
        f"{number(result.accuracy)}, where always naming the largest class gives "
        f"{number(result._sizes.max() / result._sizes.sum())}.",
        "finding",
    )


def evaluation_blocks(result: Evaluation, *, page: bool) -> Iterator[Block]:
    if page:
        yield evaluation_finding(result)
        yield from leak_blocks([result])
        if result._data is not None:
            yield from profile_section(result._data, result.positive)
        yield Heading(f"Results of {result.test_mode}")
        yield from evaluation_tables(result)
    else:
        yield Code(result.summary())
    classes = len(result._confusion)
    yield Plot(result.plot_roc, f"The ROC curve of {result.positive}.")
    yield Plot(result.plot_precision_recall, f"The precision-recall curve of {result.positive}.")
    yield Plot(
        result.plot_thresholds, f"Metrics against the threshold on the score of {result.positive}."
    )
    yield Plot(result.plot_cost, "The cost of each threshold.")
    yield Plot(
        result.plot_confusion,
        "The confusion matrix, shaded by row.",
        (8, 7) if classes > 8 else (5.4, 4.4),
    )
    yield from note_blocks(result.notes, page=page)
    yield from agreement_blocks(result._agreement, page=page)
    if page:
        yield from provenance_blocks({"The model": result})


def sweep_table(sweep: Sweep) -> Table:
    metrics = list(sweep.points.columns.drop("on_hull"))
    titles = TITLES | ({"total_cost": "Errors"} if sweep._first._costs is None else {})
    rows = [
        [
            f"{value:g}" if isinstance(value, float) else str(value),
            *(figure(m, row[m]) for m in metrics),
            ("yes" if row.on_hull else ""),
        ]
        for value, row in sweep.points.iterrows()
    ]
    caption = (
        f"For the class {sweep.positive}, from the pooled predictions of {sweep._first.test_mode}."
    )
    return Table([sweep.parameter, *(titles[m] for m in metrics), "On hull"], rows, caption)


def sweep_blocks(sweep: Sweep, *, page: bool) -> Iterator[Block]:
    least = amount(sweep.points.total_cost.min())
    price = f"{least} errors" if sweep._first._costs is None else f"a total cost of {least}"
    yield Paragraph(
        f"The cheapest setting on these folds is {sweep.parameter} = {sweep.cheapest}, with "
        f"{price}. The ROC curve through the points has an area of {number(sweep.roc_auc)}, and "
        f"its convex hull {number(sweep.hull_auc)}. Precision and recall break even at "
        f"{number(sweep.breakeven)}.",
        "finding",
    )
    if page:
        yield from leak_blocks([sweep._first])
        yield from profile_section(sweep._data, sweep.positive)
        yield Heading("Operating points")
    yield sweep_table(sweep)
    yield Plot(sweep.plot_roc, f"Each value of {sweep.parameter} as a point of a ROC curve.")
    yield Plot(sweep.plot_metrics, f"The metrics of {sweep.positive} at each value.")
    yield from note_blocks(sweep.notes, page=page)
    yield from agreement_blocks(sweep._agreement, page=page)
    if page:
        yield from provenance_blocks(
            {f"{sweep.parameter} = {value}": r for value, r in sweep.evaluations.items()}
        )
