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
from wekabridge.data import class_codes
from wekabridge.evaluation._base import run_of
from wekabridge.evaluation._evaluate import evaluate_each
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._models import only_regresses, own_positive
from wekabridge.evaluation._series import EvaluationSeries
from wekabridge.evaluation._task import Task
from wekabridge.jvm import Split
from wekabridge.metrics import METRICS, Metric, headline_among, titles_of
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Heading,
    Medium,
    Plot,
    Table,
    amount,
    members,
    metric_text,
)
from wekabridge.splits import Design, DesignRequest
from wekabridge.statistics import corrected_t_test

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DRAWN = ("roc_auc", "prc_auc", "recall", "correlation", "rrse")
_SIZES = {"rows": "Training rows", "positives": "Positives"}


class LearningCurve(EvaluationSeries):
    """A model's results on the same test rows, as it is given more rows to learn from.

    Attributes
    ----------
    points : DataFrame
        By percentage: the mean number of training rows and of positives among them, then the
        pooled accuracy, precision, recall, f1, roc_auc and prc_auc, and total_cost with costs.
        A numeric class has no positives, and its own five metrics.
    evaluations : dict
        The :class:`Evaluation` at each percentage.

    Examples
    --------
    >>> curve = learning_curve("NaiveBayes", "screening", [20, 100])
    >>> curve.points.positives.tolist()
    [9.0, 45.0]
    """

    def __init__(self, evaluations: dict[Any, Evaluation], sizes: list[Any]) -> None:
        self.evaluations = evaluations
        values = [run_of(result).measures.for_positive() for result in evaluations.values()]
        index = pd.Index(list(evaluations), name="percentage")
        self.points = pd.DataFrame(sizes, index, ["rows", "positives"])
        self.points = self.points.join(pd.DataFrame(values, index)[headline_among(values[0])])
        if self.positive is None:
            del self.points["positives"]

    def __repr__(self) -> str:
        return f"<LearningCurve: {len(self.points)} points>"

    def _name(self, setting: Any) -> str:
        return f"{setting:g}%"

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the ROC area, the PRC area and recall against the number of training rows.

        For a numeric class, it draws the correlation and the root relative squared error.

        Parameters
        ----------
        ax : Axes, optional
            Where to draw. By default, a new figure.

        Returns
        -------
        Axes
            The axes that were drawn on.
        """
        curves = {
            METRICS[m].title: (self.points.rows, self.points[m]) for m in _DRAWN if m in self.points
        }
        ax = report.plot_lines(curves, "Training rows", ax, marked=True)
        low, high = ax.get_ylim()
        ax.set_ylim(min(low, -0.02), max(high, 1.02))
        return ax

    def __json__(self) -> dict[str, Any]:
        return members(self, "ok positive points notes")

    def __document__(self, medium: Medium) -> Document:
        title = self._title("would more rows help")
        return Document(title, list(self._blocks(page=medium == "page")))

    def _answer(self) -> Answer:
        metric = METRICS["rmse" if self.positive is None else "roc_auc"]
        first, before, last = (self.points.iloc[at] for at in (0, -2, -1))
        start, end = (metric_text(metric.name, point[metric.name]) for point in (first, last))
        trivial = "where guessing gives 0.500"
        if self.positive is None:
            trivial = f"which is {last.rrse:.0%} of that of predicting the mean"
        step = f"the last step, from {before.rows:,.0f} rows"
        verdict = (
            f"It still improved in {step}, so more rows may help."
            if self._last_step_helps(metric)
            else f"This test does not show a gain in {step}."
        )
        return Answer(
            f"From {first.rows:,.0f} to {last.rows:,.0f} training rows, the {metric.title} goes "
            f"from {start} to {end}, {trivial}. {verdict}"
        )

    def _last_step_helps(self, metric: Metric) -> bool:
        """By the corrected t-test on the folds."""
        *_, before, last = self.evaluations.values()
        gains = metric.sign * (last.per_fold[metric.name] - before.per_fold[metric.name]).dropna()
        run = run_of(last)
        if len(gains) < 2 or run.task.design.untestable:
            return False
        t, p = corrected_t_test(gains.to_numpy(), run.test_to_training)
        return t > 0 and p < 0.05

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        yield self._answer()
        sizes = {key: title for key, title in _SIZES.items() if key in self.points}
        metrics = list(self.points.columns.drop(list(sizes)))
        rows = [
            [name, *(amount(row[key]) for key in sizes), *(metric_text(m, row[m]) for m in metrics)]
            for name, (_, row) in zip(self._runs, self.points.iterrows(), strict=True)
        ]
        caption = f"{self._caption()} The numbers of rows are means over the splits."
        header = ["Share", *sizes.values(), *titles_of(metrics)]
        title = "The results as the training rows grow"
        yield Table(header, rows, caption, title=title, winners=[len(rows) - 1])
        if page:
            yield Heading("The learning curve")
        yield Plot(self.plot, "A curve that has gone flat gains little from more rows.")
        yield from self._closing_blocks(page=page)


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
    as_is: bool = False,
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
    as_is : bool, default=False
        Take the table as Weka would, as for :func:`evaluate`.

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
    request = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    positive = own_positive(model) if positive is None else positive
    task = Task.of(
        data, request, costs, positive, encoding, as_is=as_is, for_regressor=only_regresses(model)
    )
    codes, evaluations, counts = class_codes(task.design.training), {}, []
    for size in sizes:
        part = replace(task, design=_trained_on_part(task.design, size))
        (evaluations[size],) = evaluate_each(part, [(f"{size:g}%", model)], n_jobs, progress)
        trained = (codes[each.train] for each in part.design.all_splits())
        counts.append(np.mean([(len(c), (c == task.positive).sum()) for c in trained], axis=0))
    return LearningCurve(evaluations, counts)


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
