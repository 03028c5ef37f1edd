"""learning_curve: one model trained on more and more of each split's training rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge import report
from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label, ModelLike
from wekabridge.data import Dataset, class_codes
from wekabridge.evaluation._agreement import Agreement
from wekabridge.evaluation._blocks import (
    agreement_blocks,
    data_blocks,
    leak_blocks,
    note_blocks,
    slider_blocks,
)
from wekabridge.evaluation._evaluate import Trial
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._learners import SharedTables
from wekabridge.evaluation._notes import gathered
from wekabridge.evaluation._provenance import provenance_blocks
from wekabridge.jvm import Split
from wekabridge.metrics import HEADLINE, METRICS, measures_of, titles_of
from wekabridge.report import (
    Block,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Reportable,
    Table,
    amount,
    class_sentence,
    metric_text,
    number,
)
from wekabridge.splits import Design, DesignRequest

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DRAWN = ("roc_auc", "prc_auc", "recall")


class LearningCurve(Reportable):
    """A model's results on the same test rows, as it is given more rows to learn from.

    Attributes
    ----------
    points : DataFrame
        By percentage: the mean number of training rows and of positives among them, then the
        pooled accuracy, precision, recall, f1, roc_auc and prc_auc, and total_cost with costs.
    evaluations : dict
        The :class:`Evaluation` at each percentage.
    positive : label
        The class that the metrics are for.

    Examples
    --------
    >>> curve = learning_curve("NaiveBayes", "screening", [20, 100])
    >>> curve.points.positives.tolist()
    [9.0, 45.0]
    """

    def __init__(
        self, evaluations: dict[float, Evaluation], sizes: list[Any], data: Dataset
    ) -> None:
        self.evaluations, self._data = evaluations, data
        self._last = evaluations[max(evaluations)]
        self.positive = self._last.positive
        metrics = [*HEADLINE, *["total_cost"] * (measures_of(self._last).costs is not None)]
        rows = [
            [*size, *map(measures_of(result).value, metrics)]
            for size, result in zip(sizes, evaluations.values(), strict=True)
        ]
        index = pd.Index(list(evaluations), name="percentage")
        self.points = pd.DataFrame(rows, index, ["rows", "positives", *metrics])

    def __repr__(self) -> str:
        return f"<LearningCurve: {len(self.points)} points>"

    @property
    def _agreement(self) -> Agreement:
        return Agreement.total(result._agreement for result in self.evaluations.values())

    @property
    def _named(self) -> dict[str, Evaluation]:
        return {f"{size:g}%": result for size, result in self.evaluations.items()}

    @property
    def ok(self) -> bool:
        """Whether Weka and native Python scored the predictions of every size alike."""
        return self._agreement.ok

    @property
    def notes(self) -> list[str]:
        """What could mislead in these results."""
        return list(gathered((name, result._notes()) for name, result in self._named.items()))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the ROC area, the PRC area and recall against the number of training rows.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.
        """
        curves = {METRICS[m].title: (self.points.rows, self.points[m]) for m in _DRAWN}
        ax = report.plot_lines(curves, "Training rows", ax, marked=True)
        ax.set_ylim(-0.02, 1.02)
        return ax

    def __document__(self, medium: Medium) -> Document:
        title = f"Learning curve on {self._data.relation}"
        return Document(title, list(self._blocks(page=medium == "page")))

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        first, last = self.points.iloc[0], self.points.iloc[-1]
        yield Paragraph(
            f"From {first.rows:,.0f} to {last.rows:,.0f} training rows, the ROC area of "
            f"{self.positive} goes from {number(first.roc_auc)} to {number(last.roc_auc)}, and its "
            f"PRC area from {number(first.prc_auc)} to {number(last.prc_auc)}.",
            "finding",
        )
        if page:
            yield from leak_blocks([self._last._leak])
            yield Heading("Results")
        metrics = list(self.points.columns[2:])
        rows = [
            [
                name,
                amount(row.rows),
                amount(row.positives),
                *(metric_text(m, row[m]) for m in metrics),
            ]
            for name, (_, row) in zip(self._named, self.points.iterrows(), strict=True)
        ]
        caption = (
            f"For the class {self.positive}, from the pooled predictions of {self._last.test_mode}."
            f" The training rows and positives are means over the splits."
        ) + class_sentence(self._data.target)
        yield Table(["Share", "Training rows", "Positives", *titles_of(metrics)], rows, caption)
        yield Plot(self.plot, f"The metrics of {self.positive} as the training rows grow.")
        yield from slider_blocks(self._named, page=page)
        yield from note_blocks(self.notes, page=page)
        if page:
            yield from data_blocks(self._data, self.positive)
        yield from agreement_blocks(self._agreement, page=page)
        if page:
            yield from provenance_blocks(self._named)


def learning_curve(
    model: ModelLike,
    data: DataLike,
    percentages: Iterable[float] = (10, 20, 40, 70, 100),
    *,
    folds: FoldsLike | None = None,
    seed: int = 1,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    encoding: str = "auto",
    costs: CostsLike | None = None,
    positive: Label | None = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
) -> LearningCurve:
    """Train a model on growing parts of the training rows, and test each on the same rows.

    A part keeps the share of each class, with at least one row of it, and holds all the smaller
    parts. At 100 percent, the result is that of :func:`evaluate`.

    Parameters
    ----------
    model, data : object
        As for :func:`evaluate`.
    percentages : iterable of float, default=(10, 20, 40, 70, 100)
        How much of each split's training rows to learn from.
    folds, seed, split, shuffle, repeats, test, groups, time : optional
        The test design, as for :func:`evaluate`. The seed also draws the parts.
    encoding, costs, positive, n_jobs, progress : optional
        As for :func:`evaluate`.

    Returns
    -------
    LearningCurve
        The result at each percentage.

    Examples
    --------
    >>> learning_curve("J48", "credit-g", [50, 100]).points.accuracy[100].item()
    0.705
    """
    sizes = _checked(percentages)
    request = DesignRequest(folds, split, shuffle, test, groups, time)
    trial = Trial.planned(data, request, seed, repeats, costs, positive, encoding)
    trial.warn_of_leak()
    codes, label = (
        class_codes(trial.design.training),
        trial.design.data.classes.index(trial.positive),
    )
    evaluations, counts = {}, []
    for size in sizes:
        design = _trained_on_part(trial.design, size)
        own = replace(trial, design=design, tables=SharedTables(design))
        (evaluations[size],) = own.evaluate_each([(f"{size:g}%", model)], n_jobs, progress)
        trained = (codes[each.train] for each in design.splits(seed))
        counts.append(np.mean([(len(rows), (rows == label).sum()) for rows in trained], axis=0))
    return LearningCurve(evaluations, counts, trial.design.data)


def _checked(percentages: Iterable[float]) -> list[float]:
    sizes = list(percentages) if isinstance(percentages, Iterable) else [percentages]
    for size in sizes:
        if not isinstance(size, int | float | np.number) or not 0 < size <= 100:
            raise InputError(f"Each percentage must be above 0 and at most 100, not {shown(size)}.")
    if len(set(sizes)) < 2:
        raise InputError("A learning curve needs at least two percentages, such as 50 and 100.")
    if max(sizes) <= 1:
        raise InputError("The sizes are percentages, not fractions: write 50 for one half.")
    return sorted(set(sizes))


def _trained_on_part(design: Design, percentage: float) -> Design:
    if percentage == 100:
        return design
    codes = class_codes(design.training)

    def splits(seed: int) -> list[Split]:
        priority = np.random.default_rng(seed % 2**32).permutation(len(codes))
        return [
            Split(train[_part(codes[train], priority[train], percentage)], test)
            for train, test in design.splits(seed)
        ]

    name = f"{design.summary.name}, training on {percentage:g}% of each split's rows"
    summary = replace(design.summary, name=name)
    return replace(design, summary=summary, splits=splits, weka_mode=None)


def _part(codes: Ints, priority: Ints, percentage: float) -> Ints:
    """The places of the first rows of each class by priority, in the order that they had."""
    kept = []
    for code in np.unique(codes):
        own = np.flatnonzero(codes == code)
        kept.append(own[np.argsort(priority[own])][: max(1, round(len(own) * percentage / 100))])
    return np.sort(np.concatenate(kept))
