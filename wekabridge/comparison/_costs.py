"""A comparison with costs: each scheme against the policies that need no model."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import ALPHA, differences, verdict_of
from wekabridge.statistics import corrected_t_test

#: As the scheme decides, and at the threshold that the costs imply. Each has a column of verdicts.
_VERDICTS = {"total_cost": "verdict", "threshold_cost": "threshold_verdict"}
_TRIVIAL = "trivial"


class Cheapest(NamedTuple):
    name: str
    cost: float
    verdict: str


def cost_tables(results: Results) -> dict[str, pd.DataFrame]:
    """For each data set with costs: the schemes that finished, then the best trivial policies."""
    if not results.policies:
        return {}
    policies = replace(results, cells=results.policies).by("total_cost")
    folds = {cost: results.by(cost).folds for cost in _VERDICTS}
    tables = {}
    for dataset in policies.datasets:
        trivial = policies.means.total_cost[dataset].sort_values(kind="stable")
        best = policies.folds[dataset, trivial.index[0]]
        rows: dict[str, list[Any]] = {}
        for key in results.repeats:
            if key[0] == dataset and results.is_done(key):
                savings = (differences(best, folds[cost][key]) for cost in _VERDICTS)
                verdicts = [_verdict(results, key, each) for each in savings]
                rows[key[1]] = [*results.means.loc[key, list(_VERDICTS)], *verdicts]
        if rows:
            rows |= {name: [cost, np.nan, _TRIVIAL, _TRIVIAL] for name, cost in trivial[:2].items()}
            index = pd.Index(list(rows), name="scheme")
            columns = [*_VERDICTS, *_VERDICTS.values()]
            tables[dataset] = pd.DataFrame(list(rows.values()), index, columns)
    return tables


def _verdict(results: Results, key: tuple[str, str], savings: Any) -> str:
    if key[0] in results.untestable or len(savings) < 2 or np.isnan(savings).all():
        return "untested"
    return verdict_of(*corrected_t_test(savings, results.test_to_training(key)), ALPHA)


def sole_cost_table(results: Results) -> pd.DataFrame | None:
    """None unless there is one data set, and it has costs."""
    return cost_tables(results).get(results.datasets[0]) if len(results.datasets) == 1 else None


def schemes_in(table: pd.DataFrame) -> pd.DataFrame:
    return table[table.verdict != _TRIVIAL]


def cheapest(table: pd.DataFrame, cost: str) -> Cheapest:
    """Its cost is NaN if no scheme has one."""
    name = schemes_in(table)[cost].fillna(np.inf).idxmin()
    return Cheapest(name, table[cost][name], table[_VERDICTS[cost]][name])


def best_policy(table: pd.DataFrame) -> Cheapest:
    first = table.iloc[len(schemes_in(table))]
    return Cheapest(first.name, first.total_cost, _TRIVIAL)
