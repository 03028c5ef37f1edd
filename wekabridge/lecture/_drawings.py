"""The pictures that only the demos need."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.report import COLOURS, GREY, MARKERS, axes, legend, line_style, literal, named_rows

_MOST_POINTS = 1500


def lines(curves: Mapping[str, tuple[Any, Any]], x: str, y: str, ax: Any) -> None:
    ax = axes(ax, x, y)
    for index, (name, points) in enumerate(curves.items()):
        ax.plot(*points, label=name, **line_style(index))
    ax.grid(alpha=0.25)
    legend(ax)


def running_share(wins: Floats, area: float, ax: Any) -> None:
    drawn = np.unique(np.geomspace(10, len(wins), 300).astype(int))
    shares = np.cumsum(wins)[drawn - 1] / drawn
    lines(
        {"Share of pairs won": (drawn, shares), "ROC area": (drawn[[0, -1]], [area] * 2)},
        "Pairs drawn",
        "",
        ax,
    )
    ax.set_xscale("log")


def scatter(groups: Mapping[str, Floats], x: str, y: str, ax: Any) -> None:
    """The first group is the backdrop."""
    ax = axes(ax, literal(x, 40), literal(y, 40))
    for index, (name, points) in enumerate(groups.items()):
        colour = COLOURS[(index - 1) % len(COLOURS)] if index else GREY
        shown = points[:: 1 + len(points) // _MOST_POINTS]
        ax.scatter(
            *shown.T,
            s=16 if index else 9,
            color=colour,
            marker=MARKERS[index % len(MARKERS)],
            alpha=0.75,
            linewidths=0,
            label=literal(name),
        )
    legend(ax)


def bars(values: Mapping[str, float], x: str, ax: Any) -> None:
    ax = axes(ax, x)
    ax.barh(range(len(values)), list(values.values()), color=COLOURS[0])
    named_rows(ax, list(values))


def trade_off(figures: Mapping[str, Mapping[str, float]], ax: Any) -> None:
    ax = axes(ax, "Recall", "Precision")
    for index, (name, own) in enumerate(figures.items()):
        ax.scatter(
            own["recall"],
            own["precision"],
            s=60,
            color=COLOURS[index % len(COLOURS)],
            marker=MARKERS[index],
            label=name,
        )
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.grid(alpha=0.25)
    legend(ax)
