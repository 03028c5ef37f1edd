"""One printed figure against its rerun."""

from __future__ import annotations

import numpy as np

from wekabridge.experiments._evaluation import Evaluation
from wekabridge.experiments._replay.result_text import Printed
from wekabridge.metrics import WEIGHTED, measures_of, ratio, weighted_average

_OLD_ZEROS = (
    "Older Weka prints 0 for a figure that is undefined, and averages it as 0; the text is "
    "compared under that convention."
)


def compared(printed: Printed, result: Evaluation, notes: list[str]) -> tuple[float, bool]:
    text = printed.text.replace(",", ".")
    expected = np.nan if text in ("?", "NaN") else float(text)
    tolerance = 0.5 * 10.0 ** -max(printed.decimals, len(text.partition(".")[2])) + 1e-12

    def matches(value: float) -> bool:
        return bool(abs(value - expected) <= tolerance or (np.isnan(value) and np.isnan(expected)))

    value = _replayed(printed, result)
    if np.isnan(value) and printed.metric in measures_of(result).by_counts and not matches(value):
        zeroed = np.nan_to_num(measures_of(result).by_counts[printed.metric])
        old = (
            weighted_average(zeroed, measures_of(result).confusion.sum(axis=1))
            if printed.place == WEIGHTED
            else 0.0
        )
        if matches(old):
            notes.append(_OLD_ZEROS)
            return old, True
    return value, matches(value)


def _replayed(printed: Printed, result: Evaluation) -> float:
    place, size = printed.place, len(measures_of(result).confusion)
    if isinstance(place, tuple):
        return float(measures_of(result).confusion[place]) if max(place) < size else np.inf
    if isinstance(place, int):
        return (
            float(measures_of(result).by_class[printed.metric][place]) if place < size else np.inf
        )
    if place == WEIGHTED:
        return result.weighted[printed.metric]
    if printed.metric in measures_of(result).overall:
        return measures_of(result).overall[printed.metric]
    total, correct, everything = (
        measures_of(result).total_weight,
        np.trace(measures_of(result).confusion),
        result.predictions,
    )
    counts = {
        "correct": correct,
        "incorrect": measures_of(result).confusion.sum() - correct,
        "unclassified": total - measures_of(result).classified_weight,
    }
    figures = counts | {
        f"percent_{name}": 100 * ratio(count, total) for name, count in counts.items()
    }
    figures |= {"total": total, "ignored": everything.weights[everything.actual < 0].sum()}
    figures["relative_mae"], figures["relative_rmse"] = measures_of(result).relative_errors(
        result._run.training_sizes
    )
    return float(figures[printed.metric])
