"""A comparison with costs: each scheme against the policies that need no model."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import verdict_on
from wekabridge.comparison._trivial import ranked_policies

#: As the scheme decides, and at the threshold that the costs imply. Each has a column of verdicts.
_VERDICTS = {"total_cost": "verdict", "threshold_cost": "threshold_verdict"}
_TRIVIAL = "trivial"


class Cheapest(NamedTuple):
    name: str
    cost: float


def cost_tables(results: Results) -> dict[str, pd.DataFrame]:
    """For each data set with costs: the schemes that finished, then the best trivial policies."""
    if not results.policies or "total_cost" not in results.metrics:
        return {}
    by_cost = {cost: results.by(cost) for cost in _VERDICTS}
    tables = {}
    for dataset, policies in ranked_policies(by_cost["total_cost"]).items():
        rows: dict[str, list[Any]] = {}
        for key in results.repeats:
            if key[0] == dataset and results.is_done(key):
                best = policies[0].folds
                verdicts = [verdict_on(own, key, own.folds[key], best) for own in by_cost.values()]
                rows[key[1]] = [*results.means.loc[key, list(_VERDICTS)], *verdicts]
        if rows:
            rows |= {each.name: [each.value, np.nan, _TRIVIAL, _TRIVIAL] for each in policies[:2]}
            index = pd.Index(list(rows), name="scheme")
            columns = [*_VERDICTS, *_VERDICTS.values()]
            tables[dataset] = pd.DataFrame(list(rows.values()), index, columns)
    return tables


def sole_cost_table(results: Results) -> pd.DataFrame | None:
    """None unless there is one data set, and it has costs."""
    return cost_tables(results).get(results.datasets[0]) if len(results.datasets) == 1 else None


def schemes_in(table: pd.DataFrame) -> pd.DataFrame:
    return table[table.verdict != _TRIVIAL]


def cheapest(table: pd.DataFrame, cost: str) -> Cheapest:
    """Its cost is NaN if no scheme has one."""
    name = schemes_in(table)[cost].fillna(np.inf).idxmin()
    return Cheapest(name, table[cost][name])


def best_policy(table: pd.DataFrame) -> Cheapest:
    first = table.iloc[len(schemes_in(table))]
    return Cheapest(first.name, first.total_cost)
