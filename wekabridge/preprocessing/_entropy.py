"""Information gain, gain ratio and symmetrical uncertainty, computed without Weka."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from scipy.special import xlogy

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Dataset, class_codes, class_count, is_weighted, take_rows
from wekabridge.jvm import Scheme

#: Weka takes anything smaller for 0.
_SMALL = 1e-6
#: Each from the gain, and the entropies of the column and of the class.
_MERITS: dict[str, Callable[[float, float, float], float]] = {
    "weka.attributeSelection.InfoGainAttributeEval": lambda gain, own, prior: gain,
    "weka.attributeSelection.GainRatioAttributeEval": (
        lambda gain, own, prior: gain / own if own >= _SMALL else 0.0
    ),
    "weka.attributeSelection.SymmetricalUncertAttributeEval": (
        lambda gain, own, prior: 2 * gain / (own + prior) if min(own, prior) >= _SMALL else 0.0
    ),
}


def has_native_merits(evaluator: Scheme, data: Dataset) -> bool:
    """Weka refuses weights for these evaluators, unless it is told not to check."""
    return evaluator.name in _MERITS and not is_weighted(data)


def usable_rows(evaluator: Scheme, data: Dataset) -> Dataset:
    """Weka's search for cuts fails on a row without a class."""
    if evaluator.name not in _MERITS or "-B" in evaluator.options:
        return data
    has_class = class_codes(data) >= 0
    return data if has_class.all() else take_rows(data, has_class)


def native_merits(evaluator: Scheme, data: Dataset, columns: Iterable[int]) -> Iterator[float]:
    classes, codes = class_count(data), class_codes(data)
    values = data.values.tocsc() if data.is_sparse else data.values
    for index in columns:
        cells = values[:, [index]].toarray()[:, 0] if data.is_sparse else values[:, index]
        known = ~np.isnan(cells)
        if data.attributes[index].kind == "nominal":
            bins = cells[known]
        elif "-B" in evaluator.options:
            bins = cells[known] != 0
        else:
            cuts = _cuts(cells[known], codes[known], classes)
            bins = np.searchsorted(cuts, cells[known])
        rows = np.full(len(cells), -1)
        rows[known] = bins
        # The last row and the last column count what is missing.
        table = np.zeros((rows.max() + 2, classes + 1))
        np.add.at(table, (rows, codes), 1)
        table = table if "-M" in evaluator.options else _with_gaps_spread(table)
        own, prior = _entropy(table.sum(axis=1)), _entropy(table.sum(axis=0))
        gain = prior - _entropy(*table)
        yield _MERITS[evaluator.name](float(gain), float(own), float(prior))


def _entropy(*groups: Floats) -> Any:
    """Of the class within the groups, in bits. Each group has its counts along the first axis.

    The terms are added in Weka's order, since rounding decides between cuts that tie.
    """
    terms: Any = 0.0
    for counts in groups:
        for count in counts:
            terms = terms + _x_log_x(count)
        terms = terms - _x_log_x(sum(counts))
    total = sum(sum(counts) for counts in groups)
    return -terms / (np.where(total > 0, total, 1) * np.log(2))


def _x_log_x(counts: Any) -> Any:
    return xlogy(counts, np.where(counts > 0, counts, 1))


def _cuts(cells: Floats, labels: Ints, classes: int) -> list[float]:
    """Fayyad and Irani's cuts: the best one, again and again, while it shortens the description."""
    order = np.argsort(cells, kind="stable")
    cells, counts = cells[order], np.zeros((classes, len(cells)))
    counts[labels[order], np.arange(len(cells))] = 1
    cuts, ranges = [], [(0, len(cells))]
    while ranges:
        start, stop = ranges.pop()
        ends = np.flatnonzero(cells[start:stop][:-1] < cells[start:stop][1:])
        if not len(ends):
            continue
        running = counts[:, start:stop].cumsum(axis=1)
        whole, lefts = running[:, -1], running[:, ends]
        entropies = _entropy(lefts, whole[:, None] - lefts)
        best = entropies.argmin()
        gain, left = _entropy(whole) - entropies[best], lefts[:, best]
        bits = [np.count_nonzero(part > 0) * _entropy(part) for part in (whole, left, whole - left)]
        price = np.log2(3.0 ** np.count_nonzero(whole) - 2) - (bits[0] - bits[1] - bits[2])
        if gain > 0 and gain > (np.log2(len(ends)) + price) / whole.sum():
            middle = start + ends[best] + 1
            cuts.append((cells[middle - 1] + cells[middle]) / 2)
            ranges += [(start, middle), (middle, stop)]
    return sorted(cuts)


def _with_gaps_spread(table: Floats) -> Floats:
    """Share the counts of missing values out, in proportion to those that are known."""
    known = table[:-1, :-1]
    if not (total := known.sum()):
        return table
    spread: Floats = (
        np.outer(known.sum(axis=1), table[-1, :-1])
        + np.outer(table[:-1, -1], known.sum(axis=0))
        + known * table[-1, -1]
    )
    return known + spread / float(total)
