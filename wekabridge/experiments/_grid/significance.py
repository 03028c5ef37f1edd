"""Ranks: schemes ranked across data sets."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from wekabridge.statistics import friedman_p, holm, signed_rank_test


@dataclass(frozen=True, eq=False)
class Ranks:
    """Schemes ranked across data sets.

    Attributes
    ----------
    mean_ranks : Series
        Best first; 1 is the best possible.
    friedman_p : float
        For the hypothesis that all schemes rank alike. NaN with only two schemes.
    pairs : DataFrame
        For each pair: Wilcoxon's signed-rank p, the same after Holm's correction, and ``better``.
        That names a scheme only if both Friedman's and the corrected p are within ``alpha``.
    datasets : list of str
        Those that every scheme has a figure for. The others are left out.
    """

    mean_ranks: pd.Series
    friedman_p: float
    pairs: pd.DataFrame
    datasets: list[str]
    alpha: float

    def _repr_html_(self) -> str:
        return str(self.mean_ranks.to_frame()._repr_html_() + self.pairs._repr_html_())

    def _groups(self) -> list[list[str]]:
        """The longest runs of schemes, by rank, within which no pair differs."""
        names = list(self.mean_ranks.index)
        differing = {frozenset(pair) for pair in self.pairs.index[self.pairs.better != ""]}
        groups: list[list[str]] = []
        for start in range(len(names)):
            end = start + 1
            while end < len(names) and not any(
                {name, names[end]} in differing for name in names[start:end]
            ):
                end += 1
            if end - start > 1 and not (groups and names[end - 1] in groups[-1]):
                groups.append(names[start:end])
        return groups


def rank(figures: pd.DataFrame, alpha: float) -> Ranks:
    """``figures`` has a row per data set and a column per scheme; higher is better."""
    mean_ranks = (
        figures.rank(axis=1, ascending=False).mean().sort_values(kind="stable").rename("mean_rank")
    )
    friedman, rows = friedman_p(figures.to_numpy()), {}
    for first, second in combinations(mean_ranks.index, 2):
        lead, p = signed_rank_test((figures[first] - figures[second]).to_numpy())
        rows[first, second] = (p, first if lead >= 0 else second)
    index = pd.MultiIndex.from_tuples(rows, names=["first", "second"])
    pairs = pd.DataFrame(rows.values(), index, ["p", "better"])
    pairs.insert(1, "p_holm", holm(pairs.p.to_numpy()))
    pairs["better"] = pairs.better.where((pairs.p_holm <= alpha) & (not friedman > alpha), "")
    return Ranks(mean_ranks, friedman, pairs, list(figures.index), alpha)
