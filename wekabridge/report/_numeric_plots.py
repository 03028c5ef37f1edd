"""Plots of the predictions of a numeric class."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.metrics import NumericPredictions
from wekabridge.report._style import COLOURS, GREY, axes, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: More points would only cover one another, and make a page large.
_MOST_POINTS = 3000


def plot_predicted(rows: NumericPredictions, target: str, ax: Axes | None) -> Axes:
    ax = axes(ax, f"Actual {literal(target)}", f"Predicted {literal(target)}")
    _scatter(ax, rows.actual, rows.predicted)
    ax.axline((rows.actual[0], rows.actual[0]), slope=1, color=GREY, linestyle="--", linewidth=1)
    return ax


def plot_residuals(rows: NumericPredictions, target: str, ax: Axes | None) -> Axes:
    ax = axes(ax, f"Predicted {literal(target)}", "Actual − predicted")
    _scatter(ax, rows.predicted, rows.actual - rows.predicted)
    ax.axhline(0, color=GREY, linestyle="--", linewidth=1)
    return ax


def _scatter(ax: Axes, x: Floats, y: Floats) -> None:
    shown = np.unique(np.linspace(0, len(x) - 1, _MOST_POINTS).astype(int))
    shown = np.union1d(shown, [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
    ax.scatter(x[shown], y[shown], s=12, alpha=0.5, color=COLOURS[0], linewidths=0)
    ax.grid(alpha=0.25)
