"""A comparison with costs: each scheme against the policies that need no model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats
from wekabridge.comparison._entries import Entry
from wekabridge.comparison._inference import GridTests
from wekabridge.comparison._significance import verdict_of
from wekabridge.metrics import Costs, costs_from_json, implied_threshold
from wekabridge.report import Table, amount, joined
from wekabridge.statistics import corrected_t_test, true_differences

MARKS = {"win": " +", "loss": " -"}
_WAYS = ("total_cost", "threshold_cost")


class Pick(NamedTuple):
    """The scheme that is worth training."""

    scheme: str
    at_threshold: bool = False


@dataclass(frozen=True)
class Costing:
    """For one data set. Costs are pooled over the folds, and averaged over the repeats."""

    result: GridTests
    dataset: str

    @cached_property
    def _done(self) -> dict[str, list[Entry]]:
        groups = {s: g for (d, s), g in self.result._groups.items() if d == self.dataset}
        return {
            scheme: entries
            for scheme, entries in groups.items()
            if all(entry.trivial is not None for entry in entries)
        }

    def __bool__(self) -> bool:
        return bool(self._done)

    @cached_property
    def trivial(self) -> pd.Series:
        """The cost of always naming each class, by its index, with the cheapest first."""
        entries = next(iter(self._done.values()))
        totals = np.mean([cast(Floats, entry.trivial)[0] for entry in entries], axis=0)
        return pd.Series(totals).sort_values(kind="stable")

    def _policy(self, label: int) -> str:
        return f"Always {self.result._subjects[self.dataset].classes[label]}"

    def _verdict(self, scheme: str, metric: str) -> str:
        if self.result._why_untestable(self.dataset):
            return "untested"
        entries, label = self._done[scheme], self.trivial.index[0]
        own = np.concatenate([entry.values(metric)[1:] for entry in entries])
        trivial = np.concatenate([cast(Floats, entry.trivial)[1:, label] for entry in entries])
        t, p = corrected_t_test(
            true_differences(trivial, own), self.result._ratio((self.dataset, scheme))
        )
        return verdict_of(t, p, 0.05)

    @cached_property
    def frame(self) -> pd.DataFrame:
        rows: dict[str, list[Any]] = {}
        for scheme, entries in self._done.items():
            costs = [np.mean([entry.values(way)[0] for entry in entries]) for way in _WAYS]
            rows[scheme] = [*costs, *(self._verdict(scheme, way) for way in _WAYS)]
        for label, cost in self.trivial.iloc[:2].items():
            rows[self._policy(label)] = [cost, np.nan, "trivial", "trivial"]
        index = pd.Index(list(rows), name="scheme")
        return pd.DataFrame(list(rows.values()), index, [*_WAYS, "verdict", "threshold_verdict"])

    @property
    def _threshold(self) -> str:
        subject = self.result._subjects[self.dataset]
        cut = implied_threshold(cast(Costs, costs_from_json(subject.costs)), subject.positive)
        return "by least expected cost" if cut is None else f"at a threshold of {cut:.3g}"

    def table(self) -> Table:
        def cell(cost: float, verdict: str) -> str:
            return "" if np.isnan(cost) else amount(cost) + MARKS.get(verdict, "  ")

        rows = [
            [
                name,
                cell(row.total_cost, row.verdict),
                cell(row.threshold_cost, row.threshold_verdict),
            ]
            for name, row in self.frame.iterrows()
        ]
        caption = (
            f"The last column decides from the same scores {self._threshold}, as the costs imply."
        )
        if not self.result._why_untestable(self.dataset):
            caption += (
                " + and - mark significantly cheaper and dearer than "
                f"'{self._policy(self.trivial.index[0])}' (corrected t-test, p at most 0.05)."
            )
        return Table(
            ["Scheme", "Total cost", "Cost at threshold"],
            rows,
            caption,
            footer=len(rows) - len(self._done),
        )

    def _cheapest(self, way: str) -> tuple[str, float]:
        costs = self.frame[way].iloc[: len(self._done)]
        return costs.idxmin(), costs.min()

    @property
    def pick(self) -> Pick | None:
        """None if nothing is cheaper than the trivial policy."""
        (plain, cost), (decided, less) = map(self._cheapest, _WAYS)
        if min(cost, less) >= self.trivial.iloc[0]:
            return None
        return Pick(decided, at_threshold=True) if less < cost else Pick(plain)

    def finding(self) -> str:
        (plain, cost), (decided, less) = map(self._cheapest, _WAYS)
        bar, policy = self.trivial.iloc[0], self._policy(self.trivial.index[0])

        def standing(cost: float, verdict: str) -> str:
            if cost >= bar:
                return "no less than"
            return {"win": "significantly less than", "untested": "less than"}.get(
                verdict, "not significantly less than"
            )

        sentences = [
            f"Total cost: {plain} is the cheapest scheme, at {amount(cost)}. That is "
            f"{standing(cost, self.frame.verdict[plain])} the {amount(bar)} of the best trivial "
            f"policy, '{policy}'."
        ]
        dearer = [name for name in self._done if self.frame.total_cost[name] > bar]
        if dearer and cost < bar:
            sentences.append(
                f"{joined(dearer)} cost{'s' * (len(dearer) == 1)} more than that policy."
            )
        if less < cost:
            sentences.append(
                f"Deciding {self._threshold}, {decided} costs {amount(less)}, which is "
                f"{standing(less, self.frame.threshold_verdict[decided])} that policy."
            )
        return " ".join(sentences)


def cheapest_table(costings: Sequence[Costing]) -> Table:
    """For several data sets, whose costs cannot be added up."""
    rows = []
    for each in costings:
        cheapest = (each._cheapest(way) for way in _WAYS)
        cells = [f"{name}: {amount(cost)}" for name, cost in cheapest]
        rows.append([each.dataset, amount(each.trivial.iloc[0]), *cells])
    return Table(
        ["Data set", "Trivial policy", "Cheapest scheme", "Cheapest at threshold"],
        rows,
        "Total costs. The trivial policy gives every row the cheapest class. The last column "
        "decides from the same scores by least expected cost.",
        text_columns=(0, 2, 3),
    )
