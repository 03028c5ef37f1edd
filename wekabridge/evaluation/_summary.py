"""An evaluation as text in Weka's layout, which `replay` reads back."""

from __future__ import annotations

import string
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data import label_text
from wekabridge.evaluation._run import NumericRun, Run
from wekabridge.metrics import Measures, cost_cells

#: Weka's headings of the per-class table, and the metric under each.
CLASS_COLUMNS = {
    "TP Rate": "recall",
    "FP Rate": "fp_rate",
    "Precision": "precision",
    "Recall": "recall",
    "F-Measure": "f1",
    "MCC": "mcc",
    "ROC Area": "roc_auc",
    "PRC Area": "prc_auc",
}
_NUMERIC_LINES = {
    "Correlation coefficient": "correlation",
    "Mean absolute error": "mae",
    "Root mean squared error": "rmse",
    "Relative absolute error": "rae",
    "Root relative squared error": "rrse",
}
_FIRST_FOLD = "(first fold; settings follow each fold's rows)"
_WIDTHS = (9, 9, 11, 9, 11, 9, 10, 10)


def _run_information(run: Run) -> list[str]:
    task = run.task
    fields = {
        "Scheme": run.schemes[0],
        "Relation": task.relation,
        "Test mode": run.test_mode,
        "Class column": task.target,
        "Positive": task.label,
        "Left out": ", ".join(task.left_out) or None,
        "As is": "yes" if task.as_is else None,
        "Settings": _FIRST_FOLD if len(set(run.schemes)) > 1 else None,
    }
    lines = (f"{name + ':':<14}{value}" for name, value in fields.items() if value is not None)
    return ["=== Run information ===", "", *lines]


def numeric_summary_of(run: NumericRun) -> str:
    measures = run.measures
    lines = [*_run_information(run), "", "=== Summary ===", ""]
    for title, name in _NUMERIC_LINES.items():
        is_relative = name in ("rae", "rrse")
        value = _aligned(measures.value(name) * (100 if is_relative else 1))
        lines.append(f"{title:<35}{value} %" if is_relative else f"{title:<35}{value}")
    total = _aligned(measures.total_weight / measures.repeats)
    return "\n".join([*lines, f"{'Total Number of Instances':<35}{total}", ""])


def summary_of(run: Run) -> str:
    measures, lines = run.measures.per_repeat, _run_information(run)
    labels = [label_text(label) for label in run.predictions.classes]
    if measures.costs is not None:
        lines += ["Evaluation cost matrix:", *_matrix(cost_cells(measures.costs), labels, 4)]
    lines += ["", "=== Summary ===", "", *_overall(measures, run.training_sizes)]
    lines += ["", "=== Detailed Accuracy By Class ===", "", *_by_class(measures, labels)]
    lines += [
        "",
        "=== Confusion Matrix ===",
        "",
        *_matrix(measures.confusion.tolist(), labels, 2),
        "",
    ]
    return "\n".join(lines)


def rounded_as_weka(value: float, decimals: int, *, exact: bool = False) -> str:
    """Half up, like Java: DecimalFormat from the exact double, printf from its shortest text."""
    if not np.isfinite(value):
        return "?"
    number = Decimal(float(value) if exact else repr(float(value)))
    return str(number.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=400)))


def _trimmed(value: float, decimals: int) -> str:
    text = rounded_as_weka(value, decimals, exact=True)
    return text.rstrip("0").rstrip(".") if "." in text else text


def _aligned(value: float) -> str:
    whole, point, fraction = _trimmed(value, 4).partition(".")
    return f"{whole:>7}{point + fraction:<5}"


def _overall(measures: Measures, training_sizes: Floats) -> Iterator[str]:
    total, correct = measures.total_weight, float(np.trace(measures.confusion))
    unclassified = total - measures.classified_weight
    relative_mae, relative_rmse = measures.relative_errors(training_sizes)

    def share(name: str, weight: float) -> str:
        return (
            f"{name:<35}{_aligned(weight)}     "
            f"{_aligned(100 * weight / total if total else np.nan)} %"
        )

    yield share("Correctly Classified Instances", correct)
    yield share("Incorrectly Classified Instances", measures.confusion.sum() - correct)
    values = {"Kappa statistic": measures.value("kappa")}
    if measures.costs is not None:
        values |= {
            "Total Cost": measures.value("total_cost"),
            "Average Cost": measures.value("average_cost"),
        }
    values |= {
        "Mean absolute error": measures.value("mae"),
        "Root mean squared error": measures.value("rmse"),
    }
    yield from (f"{name:<35}{_aligned(value)}" for name, value in values.items())
    yield f"{'Relative absolute error':<35}{_aligned(relative_mae)} %"
    yield f"{'Root relative squared error':<35}{_aligned(relative_rmse)} %"
    if unclassified > 0:
        yield share("UnClassified Instances", unclassified)
    yield f"{'Total Number of Instances':<35}{_aligned(total)}"


def _by_class(measures: Measures, labels: list[str]) -> Iterator[str]:
    def row(start: str, cells: list[str], end: str) -> str:
        return (
            f"{start:<17}" + "".join(f"{c:<{w}}" for c, w in zip(cells, _WIDTHS, strict=True)) + end
        )

    metrics, weighted = CLASS_COLUMNS.values(), measures.weighted
    yield row("", list(CLASS_COLUMNS), "Class")
    for index, label in enumerate(labels):
        yield row(
            "", [rounded_as_weka(measures.by_class[name][index], 3) for name in metrics], label
        )
    yield row("Weighted Avg.", [rounded_as_weka(weighted[name], 3) for name in metrics], "")


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + string.ascii_lowercase[index % 26]


def _matrix(matrix: list[list[Any]], labels: list[str], decimals: int) -> Iterator[str]:
    cells = [[c if isinstance(c, str) else _trimmed(c, decimals) for c in row] for row in matrix]
    names = [_letters(index) for index in range(len(labels))]
    width = max(len(text) for row in [*cells, names] for text in row)
    yield "".join(f" {name:>{width}}" for name in names) + "   <-- classified as"
    for row, name, label in zip(cells, names, labels, strict=True):
        yield "".join(f" {text:>{width}}" for text in row) + f" | {name:>{width}} = {label}"
