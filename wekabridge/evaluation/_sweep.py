"""Sweep: a model's settings as points of a ROC curve."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge import report
from wekabridge.evaluation._answer import standing, untested_lead
from wekabridge.evaluation._base import run_of
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._sections import sliders_for
from wekabridge.evaluation._series import EvaluationSeries
from wekabridge.metrics import METRICS, Measures, area_under, measures_of, titles_of
from wekabridge.report import (
    Answer,
    Block,
    Document,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Sliders,
    Table,
    members,
    metric_text,
    number,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OPTIMISM = (
    "A setting picked on these folds looks better on them than it will on new data. For a fair "
    "estimate, tune it inside the folds, as `wekabridge choose` and GridSearchCV do."
)


class Sweep(EvaluationSeries):
    """The result of :func:`sweep`: a model's operating points, one for each setting.

    Attributes
    ----------
    parameter : str
        The name of what was varied.
    points : DataFrame
        By value: the positive class's pooled fp_rate, recall, precision and f1, then accuracy,
        roc_auc, total_cost (the number of errors, without costs) and on_hull.
    curve, hull : DataFrame
        fp_rate and recall of the ROC curve through the points, from (0, 0) to (1, 1), and of its
        convex hull.
    roc_auc, hull_auc : float
        The areas under those two, by trapezoids.
    evaluations : dict
        The :class:`Evaluation` at each value.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.sweep("J48", "iris", "M", [2, 20], folds=2).points.index.tolist()
    [2, 20]
    """

    def __init__(self, parameter: str, evaluations: dict[Hashable, Evaluation]) -> None:
        self.parameter, self.evaluations = parameter, evaluations
        rows = [_point(measures_of(result)) for result in evaluations.values()]
        columns = ["fp_rate", "recall", "precision", "f1", "accuracy", "roc_auc", "total_cost"]
        self.points = pd.DataFrame(
            rows, pd.Index(list(evaluations), name=parameter, tupleize_cols=False), columns
        )
        operating = list(zip(self.points.fp_rate, self.points.recall, strict=True))
        curve = sorted({(0.0, 0.0), (1.0, 1.0), *(p for p in operating if not np.isnan(p).any())})
        hull = _upper_hull(curve)
        self.points["on_hull"] = [point in hull for point in operating]
        self.curve, self.hull = (
            pd.DataFrame(points, columns=["fp_rate", "recall"]) for points in (curve, hull)
        )
        self.roc_auc, self.hull_auc = (area_under(*np.array(points).T) for points in (curve, hull))

    def __repr__(self) -> str:
        return (
            f"<Sweep of {self.parameter}: {len(self.points)} points, ROC area {self.roc_auc:.4f}>"
        )

    def _name(self, setting: Any) -> str:
        return f"{self.parameter} = {setting}"

    @property
    def cheapest(self) -> Hashable:
        """The value with the least total cost on these folds. See ``notes``."""
        return list(self.evaluations)[int(self.points.total_cost.argmin())]

    @property
    def breakeven(self) -> float:
        """The recall at which the curve through the points has the same precision."""
        sizes = measures_of(self._last).sizes
        negatives_per_positive = sizes.sum() / sizes[measures_of(self._last).positive] - 1
        recall = self.curve.recall.to_numpy()
        # They are equal where as many rows are called positive as there are positives.
        called = recall + self.curve.fp_rate.to_numpy() * negatives_per_positive
        after = int(np.argmax(called >= 1))
        return float(np.interp(1, called[after - 1 : after + 1], recall[after - 1 : after + 1]))

    @property
    def notes(self) -> list[str]:
        """What could mislead, such as that the cheapest setting looks better than it is."""
        return [*super().notes, OPTIMISM]

    def plot_roc(self, ax: Axes | None = None) -> Axes:
        """Draw the operating points, the curve through them and its convex hull.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_sweep_roc(self.points, self.curve.to_numpy(), self.hull.to_numpy(), ax)

    def plot_metrics(self, ax: Axes | None = None) -> Axes:
        """Draw precision, recall and F1 at each setting, and mark the cheapest.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.
        """
        return report.plot_sweep_metrics(self.points, ax)

    def __json__(self) -> dict[str, Any]:
        names = "ok parameter target positive points curve hull roc_auc hull_auc breakeven cheapest"
        return members(self, names) | {"notes": self.notes, "test_mode": self._last.test_mode}

    def __document__(self, medium: Medium) -> Document:
        title = self._title(f"which {self.parameter} suits")
        return Document(title, list(self._blocks(page=medium == "page")))

    def _answer(self) -> Answer:
        run = run_of(self.evaluations[self.cheapest])
        lead = untested_lead(run, METRICS["accuracy" if run.task.costs is None else "total_cost"])
        best = "makes the fewest errors" if run.task.costs is None else "is the cheapest"
        found = f"On these folds, {self._name(self.cheapest)} {best}."
        return Answer(f"{found} Its {standing(lead.metric, lead.value, [lead])}")

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        yield self._answer()
        yield self._table()
        if page:
            yield Heading("The settings as a ROC curve")
        yield Paragraph(
            f"The ROC curve through the points has an area of {number(self.roc_auc)}, and its "
            f"convex hull {number(self.hull_auc)}. Precision and recall break even at "
            f"{number(self.breakeven)}."
        )
        yield Plot(self.plot_roc, f"Each value of {self.parameter} as a point of a ROC curve.")
        yield Plot(self.plot_metrics, f"The metrics of {self.positive} at each value.")
        yield from self._closing_blocks(page=page)

    def _sliders(self) -> Sliders:
        return sliders_for(self._runs, self._name(self.cheapest))

    def _table(self) -> Table:
        metrics = list(self.points.columns.drop("on_hull"))
        titles = dict(zip(metrics, titles_of(metrics), strict=True))
        if self._last.costs is None:
            titles["total_cost"] = "Errors"
        rows = [
            [
                f"{value:g}" if isinstance(value, float) else str(value),
                *(metric_text(m, row[m]) for m in metrics),
                ("yes" if row.on_hull else ""),
            ]
            for value, row in self.points.iterrows()
        ]
        header = [self.parameter, *(titles[m] for m in metrics), "On hull"]
        title, cheapest = "The results at each setting", int(self.points.total_cost.argmin())
        return Table(header, rows, self._caption(), title=title, winners=[cheapest])


def _point(measures: Measures) -> dict[str, float]:
    """Without costs, the total cost is the number of errors."""
    errors = (1 - measures.value("accuracy")) * measures.total_weight / measures.repeats
    return {"total_cost": round(errors, 9)} | measures.for_positive()


def _upper_hull(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of points sorted by x, then y."""
    hull: list[tuple[float, float]] = []
    for x, y in points:
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (x1 - x0) * (y - y0) <= (y1 - y0) * (x - x0):
                break
            hull.pop()
        hull.append((x, y))
    return hull
