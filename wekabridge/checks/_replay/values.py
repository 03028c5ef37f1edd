"""The printed values against their rerun."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from wekabridge.checks._replay.result_text import Printed, Section
from wekabridge.evaluation import Evaluation, NumericRun, run_of
from wekabridge.jvm import weka_values
from wekabridge.metrics import WEIGHTED, NumericMeasures, measures_of, ratio, weighted_average

_OLD_ZEROS = (
    "Older Weka prints 0 for a value that is undefined, and averages it as 0; the text is "
    "compared under that convention."
)
_ROUNDED_COSTS = (
    "The printed cost matrix is rounded, and the printed costs lie within what that allows. To "
    "check all their digits, give the exact matrix with --costs."
)
_SHORTENED = (
    "No value has as many decimals as Weka prints, so they are compared at the decimals shown."
)
_CLASSLESS = (
    "Weka's curves count rows without a class as negatives of every class; the text's ROC and PRC "
    "areas are compared under that convention."
)
_COST_DECIMALS = 2


class Checked(NamedTuple):
    printed: Printed
    value: float
    matches: bool
    #: The allowance under which it matches, if it needs one.
    note: str = ""


def checked_values(section: Section, result: Evaluation, costs: list[list[str]]) -> list[Checked]:
    """``costs`` is the printed matrix, if the rerun had no better one."""
    if isinstance(run := run_of(result), NumericRun):
        return [_checked_number(printed, run.measures) for printed in section.printed_values]
    is_shortened = all(
        printed.shown_decimals < printed.decimals
        for printed in section.printed_values
        if printed.metric != "confusion"
    )
    slack = _cost_slack(result, costs)
    wekas: dict[Any, Any] = {}
    if (result.predictions.actual < 0).any():
        wekas = weka_values(result.predictions, None, None, curves=False)
    return [
        _checked(printed, result, slack, wekas, is_shortened) for printed in section.printed_values
    ]


def _checked_number(printed: Printed, measures: NumericMeasures) -> Checked:
    weights, repeats = measures.predictions.weights, measures.repeats
    values = measures.for_positive() | {
        "relative_mae": 100 * measures.rae(),
        "relative_rmse": 100 * measures.rrse(),
        "total": measures.total_weight / repeats,
        "unclassified": (measures.total_weight - measures.answered_weight) / repeats,
        "percent_unclassified": 100 * (1 - measures.answered_weight / measures.total_weight),
        "ignored": weights[np.isnan(measures.predictions.actual)].sum() / repeats,
    }
    value = values.get(printed.metric, np.inf)
    tolerance = _half_unit(max(printed.decimals, printed.shown_decimals)) + 1e-15 * abs(value)
    is_undefined = bool(np.isnan(value) and np.isnan(printed.value))
    return Checked(printed, value, is_undefined or abs(value - printed.value) <= tolerance < np.inf)


def _checked(
    printed: Printed, result: Evaluation, slack: float, wekas: dict[Any, Any], is_shortened: bool
) -> Checked:
    value, measures = _replayed(printed, result), measures_of(result).per_repeat
    tolerance = _half_unit(max(printed.decimals, printed.shown_decimals))
    ways = [(value, tolerance, "")]
    if np.isnan(value) and printed.metric in measures.by_counts:
        zeroed = np.nan_to_num(measures.by_counts[printed.metric])
        average = weighted_average(zeroed, measures.confusion.sum(axis=1))
        ways.append((average if printed.place == WEIGHTED else 0.0, tolerance, _OLD_ZEROS))
    if printed.metric in ("roc_auc", "prc_auc") and (printed.metric, printed.place) in wekas:
        ways.append((float(wekas[printed.metric, printed.place]), tolerance, _CLASSLESS))
    if printed.metric in ("total_cost", "average_cost"):
        rows = measures.total_weight if printed.metric == "average_cost" else 1
        ways.append((value, tolerance + float(ratio(slack, rows)), _ROUNDED_COSTS))
    if is_shortened and printed.shown_decimals:
        ways.append((value, _half_unit(printed.shown_decimals), _SHORTENED))
    for own, allowed, note in ways:
        if abs(own - printed.value) <= allowed or (np.isnan(own) and np.isnan(printed.value)):
            return Checked(printed, own, True, note)
    return Checked(printed, value, False)


def _half_unit(decimals: int) -> float:
    return 0.5 * 10.0**-decimals + 1e-12


def _cost_slack(result: Evaluation, costs: list[list[str]]) -> float:
    """How far the rounding of the printed matrix can move the total. Whole costs count as exact."""
    if not costs:
        return 0.0
    decimals = np.array([[len(cell.partition(".")[2]) for cell in row] for row in costs])
    rounded = measures_of(result).per_repeat.confusion[decimals > 0].sum()
    return float(rounded) * _half_unit(max(_COST_DECIMALS, int(decimals.max())))


def _replayed(printed: Printed, result: Evaluation) -> float:
    measures, place = measures_of(result).per_repeat, printed.place
    size = len(measures.confusion)
    if isinstance(place, tuple):
        return float(measures.confusion[place]) if max(place) < size else np.inf
    if isinstance(place, int):
        return float(measures.by_class[printed.metric][place]) if place < size else np.inf
    if place == WEIGHTED:
        return measures.weighted[printed.metric]
    if printed.metric in measures.overall:
        return measures.overall[printed.metric]
    total, correct, rows = measures.total_weight, np.trace(measures.confusion), measures.predictions
    counts = {
        "correct": correct,
        "incorrect": measures.confusion.sum() - correct,
        "unclassified": total - measures.classified_weight,
    }
    known = counts | {f"percent_{name}": 100 * ratio(n, total) for name, n in counts.items()}
    known |= {"total": total, "ignored": rows.weights[rows.actual < 0].sum()}
    relative = measures.relative_errors(run_of(result).training_sizes)
    known["relative_mae"], known["relative_rmse"] = relative
    return float(known[printed.metric])
