"""What reports say of a cross-check, a side-by-side run and a replay."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from wekabridge.report._data_blocks import profile_section
from wekabridge.report._document import TITLES, Block, Heading, Paragraph, Plot, Table, number
from wekabridge.report._provenance import provenance_blocks, toolkits_in_use
from wekabridge.report._result_blocks import note_blocks

if TYPE_CHECKING:
    from wekabridge.experiments._checks.counterparts import SideBySide
    from wekabridge.experiments._checks.crosscheck import CrossCheck
    from wekabridge.experiments._replay.replay import Replay


def _precise(value: float | None) -> str:
    return "" if value is None else "?" if value != value else f"{value:.9g}"


def _curve(name: str, scores: Any, ax: Any) -> Any:
    from wekabridge.report import _plots

    return getattr(_plots, name)({str(scores.positive): scores}, ax)


def crosscheck_blocks(check: CrossCheck, *, page: bool) -> Iterator[Block]:
    scores, verdict = check._scores, Paragraph(check.summary(), "finding" if check.ok else "alert")
    if page:
        yield verdict
        if (data := getattr(scores, "_data", None)) is not None:
            yield from profile_section(data, scores.positive)
        yield Heading("The figures")
    reasons = {text: n for n, text in enumerate(filter(None, check.table.explanation.unique()), 1)}
    rows = [
        [
            metric,
            label,
            *map(_precise, values),
            outcome + (f" [{reasons[reason]}]" if reason else ""),
        ]
        for metric, label, *values, _, outcome, reason in check.table.itertuples(index=False)
    ]
    caption = (
        "? is undefined. A curve is compared point by point and shown as its number of points; a "
        "row of the confusion matrix, as its sum."
    )
    yield Table(
        ["Metric", "Class", "Weka", "Native", "scikit-learn", "Verdict"], rows, caption, (0, 1, 5)
    )
    yield from (Paragraph(f"[{n}] {text}", "note") for text, n in reasons.items())
    yield Plot(partial(_curve, "roc", scores), f"The ROC curve of {scores.positive}.")
    yield Plot(
        partial(_curve, "precision_recall", scores),
        f"The precision-recall curve of {scores.positive}.",
    )
    yield from note_blocks(check.notes, page=page)
    if page:
        models: dict[str, Any] = {"The model": scores} if hasattr(scores, "schemes") else {}
        yield from provenance_blocks(models, toolkits_in_use())
    else:
        yield verdict


def side_by_side_blocks(result: SideBySide, *, page: bool) -> Iterator[Block]:
    words = "Every combination rule, recomputed natively from its members, equals Weka's."
    verdict = (
        Paragraph(words, "finding")
        if result.ok
        else Paragraph("A recomputed combination DISAGREES with Weka.", "alert")
    )
    if page:
        yield verdict
    metrics = [name.removesuffix("_gap") for name in result.table if name.endswith("_gap")]
    rows = [
        [
            method,
            f"{row.equal_decisions:.1%}",
            *(f"{number(row[f'weka_{m}'])} / {number(row[f'sklearn_{m}'])}" for m in metrics),
        ]
        for method, row in result.table.dropna(subset="equal_decisions").iterrows()
    ]
    caption = f"Weka / scikit-learn, on identical folds, for the class {result.positive}."
    yield Table(["Method", "Equal decisions", *(TITLES[m] for m in metrics)], rows, caption)
    yield from (
        Paragraph(f"{method}: {reason}", "note") for method, reason in result.table.reason.items()
    )
    rows = [
        [name, f"{gap:.2g}", "yes" if equal else "NO"]
        for name, gap, equal in result.recomputed.itertuples()
    ]
    yield Table(["Recomputed from its members", "Largest difference", "Equal"], rows)
    yield from provenance_blocks({}, toolkits_in_use()) if page else [verdict]


def replay_blocks(result: Replay, *, page: bool) -> Iterator[Block]:
    verdict = Paragraph(result.summary(), "finding" if result.ok else "alert")
    if page:
        yield verdict
    yield Paragraph(f"Replayed {result.evaluation.scheme} by {result.evaluation.test_mode}.")
    shown = result.table if page else result.table[~result.table.matches]
    if len(shown):
        rows = [
            [name, test, text, _precise(value), "yes" if same else "NO"]
            for test, name, text, value, same in shown.itertuples(index=False)
        ]
        yield Table(["Figure", "Test", "Printed", "Replayed", "Matches"], rows, text_columns=(0, 1))
    if result.without_leak is not None:
        metrics = ["roc_auc", "prc_auc", "recall", "precision"]
        runs = {
            "Filter before the split": result.evaluation,
            "Filter inside the folds": result.without_leak,
        }
        rows = [
            [name, *(number(run._for_positive()[m]) for m in metrics)] for name, run in runs.items()
        ]
        yield Table(
            ["Run", *(TITLES[m] for m in metrics)],
            rows,
            f"For the class {result.without_leak.positive}.",
        )
    yield from (Paragraph(note, "note") for note in result.notes)
    yield from provenance_blocks({"The model": result.evaluation}) if page else [verdict]
