"""Ranks: schemes ranked across data sets."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wekabridge import report
from wekabridge._errors import InputError, listed, unknown
from wekabridge._pickling import pickled
from wekabridge.comparison._names import Role
from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import ALPHA, check_alpha, verdict_of
from wekabridge.statistics import (
    critical_difference,
    friedman_p,
    holm,
    normal_p,
    rank_error,
    signed_rank_test,
    true_differences,
    without_rounding_noise,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: The key of the design of results from elsewhere that came with their confusion matrices.
WITH_COUNTS = "read with counts"
#: The metrics that grow with the number of rows.
TOTALS = ("total_cost", "threshold_cost")


@pickled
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
    #: By data set and scheme, with higher better, if they are known.
    _values: pd.DataFrame | None = field(repr=False)

    def _repr_html_(self) -> str:
        return str(self.mean_ranks.to_frame()._repr_html_() + self.pairs._repr_html_())

    @property
    def critical_difference(self) -> float:
        """Nemenyi's: two schemes differ if their mean ranks are at least this far apart."""
        return critical_difference(len(self.mean_ranks), len(self.datasets), self.alpha)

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
            As for ``pairs``, it is "tie" unless Friedman's p is within ``alpha`` too.
        """
        ranks = self.mean_ranks
        control = ranks.index[0] if control is None else control
        if control not in ranks:
            raise unknown("scheme", control, ranks.index)
        others = ranks.index.drop(control)
        if test == "ranks":
            z = (ranks[control] - ranks[others]) / rank_error(len(ranks), len(self.datasets))
            rows = [(each, normal_p(each)) for each in z]
        elif test == "wilcoxon":
            if self._values is None:
                raise InputError(
                    "These ranks lack their values. Ask the comparison for them again."
                )
            rows = [_wilcoxon(self._values, other, control) for other in others]
        else:
            raise unknown("test", test, ("wilcoxon", "ranks"))
        table = pd.DataFrame(rows, others, ["statistic", "p"])
        table["p_holm"] = holm(table.p.to_numpy())
        gated = np.fmax(table.p_holm, self.friedman_p)
        verdicts = [
            verdict_of(*row, self.alpha) for row in zip(table.statistic, gated, strict=True)
        ]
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


def pooled_datasets(results: Results) -> list[str]:
    """Those on which the mean over the folds would mislead, so that pooled values stand in.

    A mean over only the folds where precision or F1 is defined would flatter a scheme that
    seldom predicts the class, and leave-one-out has no metric of a single fold.
    """
    found = set()
    for (dataset, scheme), values in results.folds.items():
        undefined = values.isna()
        flatters = undefined.any() and (results.metric.needs_a_decision or undefined.all())
        has_folds = results.repeats[dataset, scheme][0].folds > 1
        if flatters or (has_folds and results.designs[dataset].untestable):
            found.add(dataset)
    if results.source:  # it has no predictions, and only counts of decisions can be pooled
        found = {name for name in found if results.designs[name].key == WITH_COUNTS}
        found = found if results.metric.needs_a_decision else set()
    return [name for name in results.datasets if name in found]


def values_by_dataset(results: Results) -> pd.DataFrame:
    """The mean over the folds, with a row for each data set and a column for each scheme."""
    is_pooled = set(pooled_datasets(results))
    pooled = results.means[results.metric.name]
    values = {
        key: pooled[key] if key[0] in is_pooled and results.is_done(key) else folds.mean()
        for key, folds in results.folds.items()
    }
    table = pd.Series(values).rename_axis(["dataset", "scheme"]).unstack()
    return table.loc[results.datasets, results.schemes]


def shown_values(results: Results) -> pd.DataFrame:
    """The same for a reader, who meets a total cost as that of all the rows, and not of a fold."""
    if results.source or results.metric.name not in TOTALS:
        return values_by_dataset(results)
    return results.means[results.metric.name].unstack().loc[results.datasets, results.schemes]


def _values_by_role(results: Results, values: pd.DataFrame | None = None) -> pd.DataFrame:
    roles = {scheme: results.roles[scheme] for scheme in results.schemes if scheme in results.roles}
    if not roles:
        raise InputError("This comparison is of models, and has no remedies and bases.")
    columns = pd.MultiIndex.from_tuples(roles.values(), names=Role._fields)
    values = values_by_dataset(results) if values is None else values
    return values[list(roles)].set_axis(columns, axis=1)


def remedies_by_base(results: Results, values: pd.DataFrame | None = None) -> pd.DataFrame:
    means = _values_by_role(results, values).mean(skipna=False)
    return means.unstack().loc[means.index.unique("remedy"), means.index.unique("base")]


def ranks_of(results: Results, alpha: float = ALPHA, by: str = "scheme") -> Ranks:
    check_alpha(alpha)
    if by not in ("scheme", *Role._fields):
        raise unknown("thing to rank called", by, ("scheme", *Role._fields))
    values = values_by_dataset(results) if by == "scheme" else _values_by_role(results)
    means, lacking = values.dropna(), values.columns[values.isna().any()]
    if by != "scheme":
        means = means.T.groupby(level=by, sort=False).mean().T
    if min(means.shape) < 2:
        raise InputError(
            "Ranks need two or more schemes with results on two or more data sets."
            + (f" {listed(lacking)} has no {results.metric.name} on some." if len(lacking) else "")
        )
    return rank(results.metric.sign * means, alpha)


def ranks_if_any(results: Results, by: str = "scheme") -> Ranks | None:
    try:
        return ranks_of(results, by=by)
    except InputError:
        return None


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
