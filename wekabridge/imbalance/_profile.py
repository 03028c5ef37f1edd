"""profile: the degree of imbalance, and the two problems that make it hurt."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown
from wekabridge._reportable import Reportable
from wekabridge.data._attribute import find_label
from wekabridge.data._dataset import Dataset
from wekabridge.data._loading import load
from wekabridge.imbalance._advice import advice_for
from wekabridge.imbalance._disjuncts import disjuncts_of
from wekabridge.imbalance._overlap import KINDS, NEIGHBOURS, kinds_of
from wekabridge.imbalance._space import Space, embed, principal_directions
from wekabridge.metrics._scores import default_positive

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NEIGHBOUR_ROWS = 50_000
_MOST_ROWS_PER_CLASS = 2000


class Profile(Reportable):
    """How imbalanced a data set is. Sizes count rows, and empty classes are left out of them.

    Attributes
    ----------
    counts : Series
        The rows of each declared class.
    ratio : float
        M in 1:M: the largest class over the smallest.
    base, peak : int
        The smallest and the largest class size.
    mean, std : float
        Of the class sizes. ``std`` is the population's, with the number of classes as divisor.
    majority_baseline : float
        The accuracy of always naming the largest class.
    positive : label
    """

    def __init__(self, data: Dataset, positive: Any = None) -> None:
        self._data = data
        self.counts = pd.Series(
            data._class_counts, pd.Index(data.classes, name="class"), name="rows"
        )
        sizes = self.counts[self.counts > 0]
        if sizes.empty:
            raise InputError(f"No row has a class in column {shown(data.target)}.")
        self.base, self.peak = int(sizes.min()), int(sizes.max())
        self.ratio = self.peak / self.base
        self.mean, self.std = float(sizes.mean()), float(sizes.std(ddof=0))
        self.majority_baseline = self.peak / int(sizes.sum())
        self._positive = (
            default_positive(data._class_counts, 10)
            if positive is None
            else find_label(positive, data.classes)
        )
        self.positive = data.classes[self._positive]

    def __repr__(self) -> str:
        return f"<Profile of {shown(self._data.relation)}: 1:{self.ratio:.3g}>"

    @cached_property
    def missing(self) -> pd.Series:
        """The number of missing cells in each column that has any."""
        data = self._data
        if data.is_sparse:
            counts = np.bincount(
                data.values.indices[np.isnan(data.values.data)], minlength=len(data.attributes)
            )
        else:
            counts = np.isnan(data.values).sum(axis=0)
        by_column = pd.Series(counts, pd.Index(data._names, name="column"), name="missing")
        return by_column[by_column > 0]

    @cached_property
    def _sample(self) -> tuple[Ints, Ints]:
        """The rows that are embedded, neighbours first; and the positions of those to judge."""
        codes = self._data._codes
        shuffled = np.random.default_rng(0).permutation(np.flatnonzero(codes >= 0))
        rank_in_class = pd.Series(shuffled).groupby(codes[shuffled]).cumcount().to_numpy()
        judged = rank_in_class < _MOST_ROWS_PER_CLASS
        embedded = judged | (np.arange(len(shuffled)) < _MOST_NEIGHBOUR_ROWS)
        return shuffled[embedded], np.flatnonzero(judged[embedded])

    @property
    def sampling(self) -> str:
        """Which rows ``overlap`` and ``disjuncts`` rest on."""
        if self.peak <= _MOST_ROWS_PER_CLASS and self.counts.sum() <= _MOST_NEIGHBOUR_ROWS:
            return "Overlap and disjuncts are measured on all rows."
        pool = (
            "all rows"
            if self.counts.sum() <= _MOST_NEIGHBOUR_ROWS
            else f"{_MOST_NEIGHBOUR_ROWS:,} random rows"
        )
        return (
            f"Overlap and disjuncts are measured on at most {_MOST_ROWS_PER_CLASS:,} random rows "
            f"of each class, with neighbours from {pool}."
        )

    @cached_property
    def _space(self) -> Space:
        return embed(self._data._take(self._sample[0]))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """For each measured row, by its number in the data: its class, kind and disjunct."""
        embedded, judged = self._sample
        codes, space = self._data._codes[embedded], self._space
        kinds = np.full(len(judged), -1)
        if len(embedded) > NEIGHBOURS and space.points.shape[1]:
            kinds = np.asarray(kinds_of(judged, space.points, codes, _MOST_NEIGHBOUR_ROWS))
        disjuncts = np.zeros(len(judged), dtype=int)
        for code in np.unique(codes):
            own = codes[judged] == code
            disjuncts[own] = disjuncts_of(space, judged[own])
        columns = {
            "class": pd.Categorical.from_codes(codes[judged], self._data.classes),
            "kind": pd.Categorical.from_codes(kinds, KINDS),
            "disjunct": disjuncts,
        }
        return pd.DataFrame(columns, pd.Index(embedded[judged], name="row")).sort_index()

    @property
    def overlap(self) -> pd.DataFrame:
        """Each class's shares of safe, borderline, rare and outlier rows.

        Those have 4 or 5, 2 or 3, 1 and 0 rows of their own class among their 5 nearest.
        """
        flags = pd.get_dummies(self.rows.kind, dtype=float).where(self.rows.kind.notna())
        shares = flags.groupby(self.rows["class"], observed=True).mean()
        return shares.set_axis(list(KINDS), axis=1).set_axis(
            pd.Index(list(shares.index), name="class")
        )

    @property
    def disjuncts(self) -> dict[Any, list[int]]:
        """The sizes of each class's sub-clusters among the measured rows, largest first."""
        groups = self.rows.groupby("class", observed=True).disjunct
        return {label: np.bincount(numbers).tolist() for label, numbers in groups}

    @property
    def advice(self) -> list[str]:
        """What follows from the figures."""
        return list(advice_for(self))

    @property
    def _map(self) -> Floats:
        """``rows`` on two principal directions, of the numbers alone if there are two or more."""
        data = self._data._take(self.rows.index.to_numpy())
        numeric = [i for i in data._features if data.attributes[i].kind == "numeric"]
        # Labels would draw the plot as a few far islands.
        points = embed(data._select([*numeric, data._class_index]) if numeric[1:] else data).points
        points = np.column_stack([points, np.zeros((len(points), 2))])
        return np.asarray(points @ principal_directions(points, 2))

    def plot_balance(self, ax: Axes | None = None) -> Axes:
        """Draw the size of each class."""
        from wekabridge.report import _plots

        return _plots.balance(self.counts, self.positive, ax)

    def plot_overlap(self, ax: Axes | None = None) -> Axes:
        """Draw each class's shares of safe, borderline, rare and outlier rows."""
        from wekabridge.report import _plots

        return _plots.overlap(self.overlap, ax)


def profile(data: Any, *, positive: Any = None) -> Profile:
    """Measure imbalance, overlap and disjuncts. docs/lecture.md names the methods.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
    positive : label, optional
        The class that the advice is about. By default the smallest with at least ten rows.

    Examples
    --------
    >>> profile("screening").ratio
    19.0
    """
    return Profile(load(data), positive)
