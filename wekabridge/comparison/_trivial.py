"""The policies that need no model, which a comparison's schemes have to beat."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from wekabridge.comparison._results import Results


class TrivialPolicy(NamedTuple):
    name: str
    #: By the comparison's metric: pooled, and by seed and fold.
    value: float
    folds: pd.Series
    #: Each metric, pooled.
    means: pd.Series


def ranked_policies(results: Results) -> dict[str, list[TrivialPolicy]]:
    """For each data set on which the metric was recorded for them, with the best first."""
    name = results.metric.name
    if not (cells := [cell for cell in results.policies if name in cell.values]):
        return {}
    own = replace(results, cells=cells)
    found: dict[str, list[TrivialPolicy]] = {}
    merits = (results.metric.sign * own.means[name]).dropna()
    for key in merits.sort_values(ascending=False, kind="stable").index:
        policy = TrivialPolicy(key[1], own.means[name][key], own.folds[key], own.means.loc[key])
        found[key[0]] = [*found.get(key[0], []), policy]
    return {dataset: found[dataset] for dataset in results.datasets if dataset in found}


def best_policies(results: Results) -> dict[str, TrivialPolicy]:
    return {dataset: policies[0] for dataset, policies in ranked_policies(results).items()}
