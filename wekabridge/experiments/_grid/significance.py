"""Tests of whether schemes really differ, on one data set and across several."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats

LOWER_IS_BETTER = frozenset(["fp_rate", "mae", "rmse", "total_cost", "average_cost"])


def corrected_t_test(differences: Floats, test_to_train: float) -> tuple[float, float]:
    """t and the two-sided p of Nadeau and Bengio's test, as in Weka's PairedCorrectedTTester."""
    from scipy.special import stdtr

    if not differences.any():
        return 0.0, 1.0
    variance = differences.var(ddof=1)
    if variance == 0:
        return float(np.copysign(np.inf, differences[0])), 0.0
    t = differences.mean() / np.sqrt((1 / len(differences) + test_to_train) * variance)
    return float(t), float(2 * stdtr(len(differences) - 1, -abs(t)))


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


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
    from scipy import stats

    mean_ranks = (
        figures.rank(axis=1, ascending=False).mean().sort_values(kind="stable").rename("mean_rank")
    )
    friedman = np.nan
    if figures.shape[1] > 2:
        all_tied = (figures.nunique(axis=1) == 1).all()
        friedman = 1.0 if all_tied else float(stats.friedmanchisquare(*figures.to_numpy().T).pvalue)
    rows = {}
    for first, second in combinations(mean_ranks.index, 2):
        gaps = (figures[first] - figures[second]).to_numpy()
        gaps = gaps[gaps != 0]
        leader = first if np.sign(gaps) @ stats.rankdata(np.abs(gaps)) >= 0 else second
        rows[first, second] = (float(stats.wilcoxon(gaps).pvalue) if len(gaps) else 1.0, leader)
    index = pd.MultiIndex.from_tuples(rows, names=["first", "second"])
    pairs = pd.DataFrame(rows.values(), index, ["p", "better"])
    pairs.insert(1, "p_holm", holm(pairs.p.to_numpy()))
    pairs["better"] = pairs.better.where((pairs.p_holm <= alpha) & (not friedman > alpha), "")
    return Ranks(mean_ranks, friedman, pairs, list(figures.index), alpha)
