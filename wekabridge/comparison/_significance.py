"""Ranks: schemes ranked across data sets."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wekabridge import report
from wekabridge._errors import InputError, unknown
from wekabridge.statistics import (
    critical_difference,
    friedman_p,
    holm,
    least_signed_rank_p,
    normal_p,
    rank_error,
    signed_rank_test,
    true_differences,
    without_rounding_noise,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
        Those that every scheme has a value for. The others are left out.
    """

    mean_ranks: pd.Series
    friedman_p: float
    pairs: pd.DataFrame
    datasets: list[str]
    alpha: float
    #: By data set and scheme, with higher better. None in the first pickles.
    _values: pd.DataFrame | None = field(default=None, repr=False)

    def _repr_html_(self) -> str:
        return str(self.mean_ranks.to_frame()._repr_html_() + self.pairs._repr_html_())

    @property
    def critical_difference(self) -> float:
        """Nemenyi's: two schemes differ if their mean ranks are at least this far apart."""
        return critical_difference(len(self.mean_ranks), len(self.datasets), self.alpha)

    @property
    def _could_differ(self) -> bool:
        """Whether there are enough data sets for any pair to pass Wilcoxon's test with Holm's."""
        return least_signed_rank_p(len(self.datasets)) * len(self.pairs) <= self.alpha

    def against(self, control: str | None = None, test: str = "wilcoxon") -> pd.DataFrame:
        """Test each scheme against one control, with Holm's correction for only those tests.

        Parameters
        ----------
        control : str, optional
            The scheme to test against. By default it is the one that ranks best.
        test : {"wilcoxon", "ranks"}, default="wilcoxon"
            Wilcoxon's signed-rank test of the two schemes alone, or the z test of their mean
            ranks that follows Friedman's test, as Demšar (2006) describes it.

        Returns
        -------
        DataFrame
            By scheme: the ``statistic`` (the sum of signed ranks, or z; above 0 if the scheme
            leads), ``p``, ``p_holm``, and a ``verdict`` of "win", "tie" or "loss" for the scheme.
        """
        ranks = self.mean_ranks
        control = ranks.index[0] if control is None else control
        if control not in ranks:
            raise unknown("scheme", control, ranks.index)
        others, values = ranks.index.drop(control), self._values
        if test == "ranks":
            z = (ranks[control] - ranks[others]) / rank_error(len(ranks), len(self.datasets))
            rows = [(each, normal_p(each)) for each in z]
        elif test != "wilcoxon":
            raise unknown("test", test, ("wilcoxon", "ranks"))
        elif values is None:
            raise InputError(
                "These ranks were pickled without their values. Ask the comparison for them again."
            )
        else:
            rows = [_wilcoxon(values, other, control) for other in others]
        table = pd.DataFrame(rows, others, ["statistic", "p"])
        table["p_holm"] = holm(table.p.to_numpy())
        verdicts = [verdict_of(row.statistic, row.p_holm, self.alpha) for row in table.itertuples()]
        return table.assign(verdict=verdicts)

    def _differing(self, test: str) -> set[frozenset[str]]:
        if test == "wilcoxon":
            return set(map(frozenset, self.pairs.index[self.pairs.better != ""]))
        if test != "nemenyi":
            raise unknown("test", test, ("wilcoxon", "nemenyi"))
        ranks, least = self.mean_ranks, self.critical_difference
        return {frozenset((a, b)) for a, b in self.pairs.index if ranks[b] - ranks[a] >= least}

    def _draw(self, test: str, ax: Axes | None) -> Axes:
        ruler = self.critical_difference if test == "nemenyi" else None
        return report.plot_critical_difference(self.mean_ranks, self._groups(test), ruler, ax)

    def _groups(self, test: str = "wilcoxon") -> list[list[str]]:
        """The longest runs of schemes, by rank, within which no pair differs."""
        names = list(self.mean_ranks.index)
        differing = self._differing(test)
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


def rank(table: pd.DataFrame, alpha: float) -> Ranks:
    """``table`` has a row per data set and a column per scheme; higher is better."""
    rows_of_values = [without_rounding_noise(row, np.abs(row).max()) for row in table.to_numpy()]
    table = pd.DataFrame(rows_of_values, table.index, table.columns)
    mean_ranks = (
        table.rank(axis=1, ascending=False).mean().sort_values(kind="stable").rename("mean_rank")
    )
    friedman, rows = friedman_p(table.to_numpy()), {}
    for first, second in combinations(mean_ranks.index, 2):
        lead, p = _wilcoxon(table, first, second)
        rows[first, second] = (p, first if lead >= 0 else second)
    index = pd.MultiIndex.from_tuples(rows, names=["first", "second"])
    pairs = pd.DataFrame(rows.values(), index, ["p", "better"])
    pairs.insert(1, "p_holm", holm(pairs.p.to_numpy()))
    pairs["better"] = pairs.better.where((pairs.p_holm <= alpha) & (not friedman > alpha), "")
    return Ranks(mean_ranks, friedman, pairs, list(table.index), alpha, table)


def _wilcoxon(values: pd.DataFrame, first: str, second: str) -> tuple[float, float]:
    return signed_rank_test(true_differences(values[first].to_numpy(), values[second].to_numpy()))


def verdict_of(lead: float, p: float, alpha: float) -> str:
    return "tie" if p > alpha else "win" if lead > 0 else "loss"
