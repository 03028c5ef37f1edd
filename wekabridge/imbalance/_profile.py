"""profile: the degree of imbalance, and the two problems that make it hurt."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge import report
from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown
from wekabridge._pickling import pickled
from wekabridge._types import DataLike, Label
from wekabridge.data import (
    Dataset,
    class_codes,
    class_counts,
    class_index,
    column_names,
    column_notes,
    feature_columns,
    select_columns,
    sentences_of,
    take_rows,
    without_columns,
)
from wekabridge.imbalance._advice import advice_for
from wekabridge.imbalance._disjuncts import disjuncts_of
from wekabridge.imbalance._overlap import KINDS, NEIGHBOURS, kinds_of
from wekabridge.imbalance._space import Space, embed, principal_directions
from wekabridge.io import load
from wekabridge.leaks import find_leaks, identifiers, identifiers_to_leave_out, note_on_identifiers
from wekabridge.metrics import positive_class
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Table,
    class_name,
    data_name,
    number,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NEIGHBOUR_ROWS = 50_000
_MOST_ROWS_PER_CLASS = 2000


@pickled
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
        The class that the advice is about.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.profile("credit-g").counts.to_dict()
    {'good': 700, 'bad': 300}
    """

    def __init__(self, data: Dataset, positive: Label | None = None) -> None:
        self._data = data
        self.counts = pd.Series(
            class_counts(data), pd.Index(data.classes, name="class"), name="rows"
        )
        sizes = self.counts[self.counts > 0]
        if sizes.empty:
            raise InputError(f"No row has a class in column {shown(data.target)}.")
        self.base, self.peak = int(sizes.min()), int(sizes.max())
        self.ratio = self.peak / self.base
        self.mean, self.std = float(sizes.mean()), float(sizes.std(ddof=0))
        self.majority_baseline = self.peak / int(sizes.sum())
        self._positive = positive_class(positive, data.classes, class_counts(data))
        self.positive = data.classes[self._positive]

    def __repr__(self) -> str:
        return f"<Profile of {shown(self._data.relation)}: 1:{self.ratio:.3g}>"

    @property
    def target(self) -> str:
        """The name of the class column."""
        return self._data.target

    @cached_property
    def notes(self) -> list[str]:
        """How the columns were read, and the leaks that would stop a test of this data."""
        left_out = identifiers_to_leave_out(self._data)
        notes = sentences_of(column_notes(self._data))
        notes += [note_on_identifiers(left_out)] if left_out else []
        return [*notes, *map(str, find_leaks(without_columns(self._data, left_out)))]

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
        by_column = pd.Series(counts, pd.Index(column_names(data), name="column"), name="missing")
        return by_column[by_column > 0]

    @cached_property
    def _sample(self) -> tuple[Ints, Ints]:
        """The rows that are embedded, neighbours first; and the positions of those to judge."""
        codes = class_codes(self._data)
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
        names = [self._data.attributes[index].name for index in identifiers(self._data)]
        return embed(take_rows(without_columns(self._data, names), self._sample[0]))

    @cached_property
    def _kinds(self) -> pd.DataFrame:
        """Apart from the disjuncts, which take far longer to find."""
        embedded, judged = self._sample
        codes, space = class_codes(self._data)[embedded], self._space
        kinds = np.full(len(judged), -1)
        if len(embedded) > NEIGHBOURS and space.points.shape[1]:
            kinds = np.asarray(kinds_of(judged, space.points, codes, _MOST_NEIGHBOUR_ROWS))
        columns = {
            "class": pd.Categorical.from_codes(codes[judged], self._data.classes),
            "kind": pd.Categorical.from_codes(kinds, KINDS),
        }
        return pd.DataFrame(columns, pd.Index(embedded[judged], name="row"))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """For each measured row, by its number in the data: its class, kind and disjunct."""
        judged, codes = self._sample[1], self._kinds["class"].cat.codes.to_numpy()
        disjuncts = np.zeros(len(judged), dtype=int)
        for code in np.unique(codes):
            disjuncts[codes == code] = disjuncts_of(self._space, judged[codes == code])
        return self._kinds.assign(disjunct=disjuncts).sort_index()

    @property
    def overlap(self) -> pd.DataFrame:
        """Each class's shares of safe, borderline, rare and outlier rows.

        Those have 4 or 5, 2 or 3, 1 and 0 rows of their own class among their 5 nearest. But a row
        with one is borderline if that one has another such neighbour.
        """
        flags = pd.get_dummies(self._kinds.kind, dtype=float).where(self._kinds.kind.notna())
        shares = flags.groupby(self._kinds["class"], observed=True).mean()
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
        """The advice that follows from these measurements."""
        has_gaps = self.missing.drop(self._data.target, errors="ignore").any()
        return list(advice_for(self.counts, self.positive, self.overlap, self.disjuncts, has_gaps))

    def plot_balance(self, ax: Axes | None = None) -> Axes:
        """Draw the size of each class.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_balance(self.counts, self.positive, ax)

    def plot_overlap(self, ax: Axes | None = None) -> Axes:
        """Draw each class's shares of safe, borderline, rare and outlier rows.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_overlap(self.overlap, ax)

    def __json__(self) -> dict[str, Any]:
        return report.members(
            self,
            "counts ratio base peak mean std majority_baseline target positive missing overlap "
            "disjuncts sampling advice notes",
        )

    def __document__(self, medium: Medium) -> Document:
        (first, *advice), page = self.advice, medium == "page"
        count, total = self.counts.iloc[self._positive], self.counts.sum()
        answer = (
            f"Of {total:,} rows, {count:,} ({count / total:.1%}) have "
            f"{class_name(self.target, self.positive)}, the positive class. {first}"
        )
        blocks: list[Block] = [Answer(answer), *self._tables()]
        for heading, lines in (("What follows", advice), ("What could mislead", self.notes)):
            blocks += [Heading(heading)] if page and lines else []
            blocks += [Paragraph(line, "note") for line in lines]
        blocks += [Heading("Size and overlap")] if page else []
        title = f"{data_name(self._data.relation)}: how imbalanced are the classes?"
        return Document(title, [*blocks, *self._plots()])

    def _tables(self) -> Iterator[Table]:
        data, total, missing = self._data, int(self.counts.sum()), self.missing
        overlap, disjuncts, rows = self.overlap, self.disjuncts, []
        for label, count in self.counts.items():
            shares = [number(share, 2) for share in overlap.loc[label]] if count else [""] * 4
            parts = disjuncts.get(label, [])
            found = " + ".join(map(str, parts)) if len(parts) > 1 else "none" if parts else ""
            rows.append([str(label), f"{count:,}", f"{count / total:.1%}", *shares, found])
        caption = (
            "Safe, borderline, rare and outlier rows have 4-5, 2-3, 1 and 0 rows of their own "
            f"class among their 5 nearest. Disjuncts are the sizes of sub-clusters. {self.sampling}"
        )
        header = ["Class", "Rows", "Share", "Safe", "Borderline", "Rare", "Outlier", "Disjuncts"]
        title = "The classes and their overlap"
        yield Table(header, rows, caption, (0, 7), title=title, winners=[self._positive])
        gaps = (
            f"{missing.sum():,} in {len(missing)} column(s), most in {missing.idxmax()}"
            if len(missing)
            else "none"
        )
        rows = [
            ["Rows, columns", f"{len(data):,}, {len(data.attributes):,}"],
            ["Imbalance, 1:M", f"1:{self.ratio:.1f}"],
            ["(base:peak)", f"({self.base}:{self.peak})"],
            [
                "(μ, σ) of the class sizes",
                f"({self.mean:.1f}, {self.std:.1f}), with the population σ",
            ],
            ["Missing values", gaps],
        ]
        yield Table(["Measure", "Value"], rows, text_columns=(0, 1), title="The table as a whole")

    def _plots(self) -> Iterator[Plot]:
        size = _tall_enough(len(self.counts))
        yield Plot(self.plot_balance, "The size of each class.", size)
        yield Plot(self.plot_overlap, "How far each class overlaps the others.", size)


def profile(data: DataLike, *, positive: Label | None = None) -> Profile:
    """Measure imbalance, overlap and disjuncts.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
        The rows to measure.
    positive : label, optional
        The class that the advice is about. By default the smallest with at least ten rows.

    Returns
    -------
    Profile
        The class sizes, the overlap of the classes and their small disjuncts, with advice.

    Examples
    --------
    >>> profile("screening").ratio
    19.0
    """
    return Profile(load(data), positive)


def _tall_enough(classes: int) -> tuple[float, float]:
    return 5.4, min(7, max(2.6, 1.2 + 0.26 * classes))


def profile_section(data: Dataset, positive: Any) -> list[Block]:
    """The profile as a part of another result's page."""
    found = Profile(data, positive)
    return [Folded("The data", [*found._tables(), *found._plots()])]


def map_of(profile: Profile) -> Floats:
    """Its ``rows`` on two principal directions, of the numbers alone if there are two or more."""
    data = take_rows(profile._data, profile.rows.index.to_numpy())
    numeric = [i for i in feature_columns(data) if data.attributes[i].kind == "numeric"]
    # Labels would draw the plot as a few distant clusters.
    points = embed(
        select_columns(data, [*numeric, class_index(data)]) if numeric[1:] else data
    ).points
    points = np.column_stack([points, np.zeros((len(points), 2))])
    return np.asarray(points @ principal_directions(points, 2))
