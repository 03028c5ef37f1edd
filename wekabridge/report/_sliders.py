"""The values behind the sliders. The page's script only divides and adds them.

A point is a threshold or a model's own rule. Its ``cost`` is the total at the stated costs, so
that it is the page's own number, and ``missed`` is what that gains for each unit more of a miss.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.metrics import (
    Measures,
    Outcome,
    by_counts,
    decide_at,
    f_score,
    implied_threshold,
)
from wekabridge.report._document import Sliders, Table, amount, number
from wekabridge.report._mistakes import mistakes_of
from wekabridge.report._thresholds import runners_up, running_cost, shortest_between, spread

#: All the models of one block share these, so that a page stays small.
_THRESHOLDS, _MISTAKES = 4000, 40_000
#: With more thresholds, the many low scores of a rare class would take up nearly all the slider.
_MOST_THRESHOLDS, _MOST_MISTAKES = 250, 1000
#: The costs of a miss that are offered, in false alarms.
_MULTIPLES = (0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


@dataclass
class SliderValues:
    models: list[dict[str, Any]]
    #: The place of the model that they open on.
    first: int
    #: The costs of a miss, which all the models share.
    costs: list[float]

    def still(self) -> Table:
        """Each model at its own rule, for a page without scripts."""
        rows = []
        for model in self.models:
            own = model["mean"] or model["own"]
            counts = (amount(own[name]) for name in ("tp", "fn", "fp", "tn"))
            rates = (math.nan if own[n] is None else own[n] for n in ("precision", "recall"))
            rows.append([model["name"], *counts, *map(number, rates), amount(own["cost"])])
        return Table(["Model", "TP", "FN", "FP", "TN", "Precision", "Recall", "Total cost"], rows)


class _Stated(NamedTuple):
    """The mean costs of the two kinds of mistake, as the user gave them."""

    miss: float
    alarm: float

    @classmethod
    def of(cls, measures: Measures) -> _Stated:
        matrix, own = measures.mean_costs, measures.positive
        if matrix is None:
            return cls(1.0, 1.0)
        means = (np.delete(costs, own).mean() for costs in (matrix[own], matrix[:, own]))
        return cls(*(float(f"{mean:.12g}") for mean in means))

    def misses_in(self, cost: Any, weight: Any) -> Any:
        """How many mean misses some missed rows are worth."""
        return cost / self.miss if self.miss else weight


def slider_values(block: Sliders) -> SliderValues:
    results = {name: each for name, each in block.results.items() if len(each.rows)}
    if not results:
        return SliderValues([], 0, [])
    first = block.first if block.first in results else next(iter(results))
    stated = {name: _Stated.of(measures) for name, measures in results.items()}
    offered = (float(f"{m * (abs(stated[first].alarm) or 1):.4g}") for m in _MULTIPLES)
    costs = sorted({*offered, *(each.miss for each in stated.values())})
    thresholds = max(20, min(_MOST_THRESHOLDS, _THRESHOLDS // len(results)))
    listed = min(_MOST_MISTAKES, _MISTAKES // len(results))
    models = []
    for name, measures in results.items():
        prices, repeats = stated[name], block.repeats.get(name, ())
        cuts = _cuts(measures.per_repeat, prices, costs, thresholds)
        values = np.array([math.inf if cut is None else cut for cut in cuts["thresholds"]])
        about = {
            "name": name,
            "classes": [str(label) for label in measures.rows.classes],
            "positive": measures.positive,
            "stated": prices.miss,
            "hasCosts": measures.costs is not None,
            "varies": _misses_differ(measures),
            "repeats": len(repeats) or measures.repeats,
            "own": _point([Outcome.of(measures)], prices, measures.repeats),
            "mean": _point(repeats, prices, measures.repeats) if repeats else None,
        }
        models.append(about | cuts | mistakes_of(measures, values, listed))
    return SliderValues(models, list(results).index(first), costs)


def _misses_differ(measures: Measures) -> bool:
    is_positive = measures.rows.actual == measures.positive
    prices = measures.prices[is_positive] / measures.rows.weights[is_positive, None]
    misses = np.delete(prices, measures.positive, axis=1)
    return not np.allclose(misses, misses[:1, :1], atol=0)


def _point(outcomes: Sequence[Outcome], stated: _Stated, repeats: int) -> dict[str, float | None]:
    """The mean of each value, as in a table. Each outcome is a sum over so many ``repeats``."""
    tp, fn, fp, tn, cost, missed = np.array(outcomes).T
    sums = {"tp": tp, "fn": fn, "fp": fp, "tn": tn, "cost": cost}
    sums["missed"] = stated.misses_in(missed, fn)
    rates = by_counts(tp, fn, fp, tn)
    values: dict[str, Any] = {name: total / repeats for name, total in sums.items()}
    values |= {name: rates[name] for name in ("precision", "recall", "fp_rate")}
    values |= {f"f{n}": f_score(rates["precision"], rates["recall"], n) for n in (0.5, 1, 2)}
    means = {name: math.fsum(each) / len(each) for name, each in values.items()}
    return {name: None if math.isnan(mean) else mean for name, mean in means.items()}


def _cuts(measures: Measures, stated: _Stated, costs: list[float], most: int) -> dict[str, Any]:
    """Each list goes from the lowest threshold up, but ``cheapest``, which follows the costs."""
    rows, positive, prices = measures.rows, measures.positive, measures.prices
    ranking, below = measures.ranking(positive), prices[np.arange(len(rows)), runners_up(measures)]
    total = running_cost(measures, below, prices[:, positive])
    misses = stated.misses_in(below, rows.weights) * (rows.actual == positive)
    missed = running_cost(measures, misses, np.zeros(len(rows)))
    cheapest = [np.argmin(total + (cost - stated.miss) * missed) for cost in costs]

    tp, fp = np.append(0, ranking.tp), np.append(0, ranking.fp)
    edges = np.concatenate([[math.inf], ranking.thresholds, [-math.inf]])
    start = np.argmin(np.abs(tp + fp - rows.weights[rows.predicted == positive].sum()))
    usual = _usual_thresholds(measures)
    known = [np.count_nonzero(ranking.thresholds >= value) for value in usual]
    kept = np.unique([0, start, *cheapest, *known, *(spread(ranking, most) + 1)])[::-1]
    places = kept.tolist()
    thresholds = [shortest_between(edges[at + 1], edges[at], usual) for at in places]
    return {
        "thresholds": [None if math.isinf(value) else value for value in thresholds],
        "tp": _short(tp[kept]),
        "fp": _short(fp[kept]),
        "cost": _short(total[kept]),
        "missed": _short(missed[kept]),
        "positives": ranking.positives,
        "negatives": ranking.negatives,
        "cheapest": [places.index(at) for at in cheapest],
        # The threshold that calls about as many rows positive as the model, and if the very same.
        "start": places.index(start),
        "isCut": np.array_equal(decide_at(edges[start], rows.scores, positive), rows.predicted),
    }


def _usual_thresholds(measures: Measures) -> list[float]:
    """Those that a reader knows from the page, which writes that of the costs with three digits."""
    costs = measures.costs
    implied = None if costs is None else implied_threshold(costs, measures.positive)
    return [0.5, *([float(f"{implied:.3g}")] if implied else []), 0.0, 1.0]


def _short(values: Floats) -> list[float]:
    return [int(value) if value.is_integer() else value for value in values.tolist()]
