"""The values behind the sliders. The page's script only divides and adds them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.metrics import Measures, RowCosts, ratio
from wekabridge.report._document import Sliders, Table, amount, number
from wekabridge.report._thresholds import runners_up, running_cost, shortest_between, spread

#: All the models of one block share these, so that a page stays small.
_THRESHOLDS, _MISTAKES = 4000, 1200
_MOST_THRESHOLDS, _MOST_MISTAKES = 1000, 200
#: The costs of a miss that are offered, in false alarms.
_MULTIPLES = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


@dataclass
class SliderValues:
    models: list[dict[str, Any]]
    #: The most mistakes of each kind that are listed.
    listed: int
    #: Whether the costs differ between rows or classes, so that the sliders use their mean.
    has_mean_costs: bool

    def still(self) -> Table:
        """Where the sliders start, for a page without scripts."""
        rows = []
        for model in self.models:
            at, positives = model["start"], model["positives"]
            tp, fp = model["tp"][at], model["fp"][at]
            cost = model["rest"][at] + model["costs"][model["cost"]] * (positives - tp)
            counts = map(amount, (tp, positives - tp, fp, model["negatives"] - fp))
            rates = (number(ratio(tp, total)) for total in (tp + fp, positives))
            cut = model["thresholds"][at]
            rows.append(
                [model["name"], "> 1" if cut is None else str(cut), *counts, *rates, amount(cost)]
            )
        header = ["Model", "Threshold", "TP", "FN", "FP", "TN", "Precision", "Recall", "Total cost"]
        return Table(header, rows)


def slider_values(block: Sliders) -> SliderValues:
    measured = {name: each.per_repeat for name, each in block.results.items() if len(each.rows)}
    count = max(1, len(measured))
    thresholds = max(20, min(_MOST_THRESHOLDS, _THRESHOLDS // count))
    listed = max(5, min(_MOST_MISTAKES, _MISTAKES // count))
    models = [
        {"name": name, **_cuts(measures, thresholds), **_mistakes(measures, listed)}
        for name, measures in measured.items()
    ]
    return SliderValues(models, listed, any(map(_has_mean_costs, measured.values())))


def _matrix(measures: Measures) -> Floats:
    costs = measures.mean_costs
    return 1 - np.eye(len(measures.sizes)) if costs is None else costs


def _has_mean_costs(measures: Measures) -> bool:
    misses = np.delete(_matrix(measures)[measures.positive], measures.positive)
    return len(set(misses)) > 1 or isinstance(measures.costs, RowCosts)


def _cuts(measures: Measures, most: int) -> dict[str, Any]:
    """Each list goes from the lowest threshold up. ``rest`` is the cost of all but the misses."""
    rows, ranking = measures.rows, measures.ranking(measures.positive)
    matrix, is_positive = _matrix(measures), rows.actual == measures.positive
    below, above = matrix[rows.actual, runners_up(measures)], matrix[rows.actual, measures.positive]
    rest = running_cost(measures, rows.weights * ~is_positive * below, rows.weights * above)
    miss = _mean(below[is_positive], rows.weights[is_positive])
    alarm = _mean(above[~is_positive], rows.weights[~is_positive])
    costs = sorted({miss, *(float(f"{m * (abs(alarm) or 1):.4g}") for m in _MULTIPLES)})

    tp, fp = np.append(0, ranking.tp), np.append(0, ranking.fp)
    edges = np.concatenate([[math.inf], ranking.thresholds, [-math.inf]])
    start = np.count_nonzero(ranking.thresholds >= _own_threshold(measures))
    cheapest = [np.argmin(rest - cost * tp) for cost in costs]
    kept = np.unique([0, start, *cheapest, *(spread(ranking, most) + 1)])[::-1]
    places = kept.tolist()
    thresholds = [shortest_between(edges[at + 1], edges[at]) for at in places]
    return {
        "thresholds": [None if math.isinf(value) else value for value in thresholds],
        "tp": _short(tp[kept]),
        "fp": _short(fp[kept]),
        "rest": _short(rest[kept]),
        "positives": ranking.positives,
        "negatives": ranking.negatives,
        "start": places.index(start),
        "costs": costs,
        "cost": costs.index(miss),
        "cheapest": [places.index(at) for at in cheapest],
        "positive": str(rows.classes[measures.positive]),
    }


def _own_threshold(measures: Measures) -> float:
    """The cut that gives the model's own decisions, so that the sliders start at its results."""
    rows = measures.rows
    scores, is_called = rows.scores[:, measures.positive], rows.predicted == measures.positive
    lowest = float(scores[is_called].min(initial=math.inf))
    return lowest if (scores[~is_called] < lowest).all() else 0.5


def _mean(costs: Floats, weights: Floats) -> float:
    if not len(costs):
        return 1.0
    return float(np.average(costs, weights=weights) if np.ptp(costs) else costs[0])


def _short(values: Floats) -> list[float]:
    return [int(value) if value.is_integer() else value for value in values.tolist()]


def _mistakes(measures: Measures, most: int) -> dict[str, Any]:
    """At any threshold, the misses are the first of one list and the false alarms of the other."""
    rows = measures.rows
    scores = rows.scores[:, measures.positive]
    order = np.argsort(scores, kind="stable")
    is_positive = rows.actual[order] == measures.positive

    def listing(chosen: Ints) -> list[tuple[int, int, float]]:
        return [(int(rows.rows[i]), int(rows.actual[i]), float(scores[i])) for i in chosen]

    return {
        "classes": [str(label) for label in rows.classes],
        "misses": listing(order[is_positive][:most]),
        "alarms": listing(order[~is_positive][::-1][:most]),
    }
