"""The pictures that only the demos need."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from wekabridge._arrays import Bools, Floats
from wekabridge.report import (
    COLOURS,
    GREY,
    MARKERS,
    Frame,
    axes,
    legend,
    literal,
    named_rows,
    plot_lines,
    threshold_axis,
)

_MOST_POINTS = 1500
_DIRECTIONS = ("First principal direction", "Second principal direction")


def by_threshold(curves: Mapping[str, tuple[Any, Any]], share: float, ax: Any) -> None:
    threshold_axis(plot_lines(curves, "Threshold", ax), share)


def running_share(wins: Floats, area: float, ax: Any) -> None:
    drawn = np.unique(np.geomspace(10, len(wins), 300).astype(int))
    shares = np.cumsum(wins)[drawn - 1] / drawn
    curves = {"Share of pairs won": (drawn, shares), "ROC area": (drawn[[0, -1]], [area] * 2)}
    plot_lines(curves, "Pairs drawn", ax).set_xscale("log")
    ax.xaxis.set_major_formatter("{x:.0f}")


def _dots(ax: Any, points: Floats, index: int, label: str, size: Any = None) -> None:
    """The first group is the backdrop."""
    ax.scatter(
        *points.T,
        s=(16 if index else 9) if size is None else size,
        color=COLOURS[(index - 1) % len(COLOURS)] if index else GREY,
        marker=MARKERS[index % len(MARKERS)],
        alpha=0.75,
        linewidths=0,
        label=literal(label),
    )


def _rings(ax: Any, points: Floats, label: str, size: Any = 60) -> None:
    ax.scatter(*points.T, s=size, facecolors="none", edgecolors=COLOURS[1], lw=0.7, label=label)


def scatter(
    groups: Mapping[str, Floats], ax: Any, ringed: Mapping[str, Bools] | None = None
) -> None:
    """Rows on their principal directions. ``ringed`` says which of each group are not safe."""
    ax, rings = axes(ax, *_DIRECTIONS), []
    step = 1 + sum(map(len, groups.values())) // _MOST_POINTS
    for index, (name, points) in enumerate(groups.items()):
        _dots(ax, points[::step], index, name)
        rings += [points[::step][ringed[name][::step]]] if ringed else []
    if rings:
        _rings(ax, np.concatenate(rings), "Not safe")
    legend(ax)


def frame(
    points: Floats, is_positive: Bools, names: list[str], key: dict[str, str], shown: Frame, ax: Any
) -> None:
    """One frame of a stepper, as a picture."""
    ax = axes(ax, *(literal(name, 40) for name in names))
    sizes = 16 * np.array(shown.weights or [1] * len(points))
    for index, (kind, own) in enumerate(
        {"negative": ~is_positive, "positive": is_positive}.items()
    ):
        _dots(ax, points[own], index, key[kind], sizes[own])
    for first, second, *_ in shown.offspring:
        ax.plot(*points[[first, second]].T, color=COLOURS[0], linewidth=0.5)
    if shown.offspring:
        _dots(ax, np.array(shown.offspring)[:, 2:], 2, key["new"])
    if marked := list(shown.marked):
        _rings(ax, points[marked], key["marked"], 3 * sizes[marked] + 20)
    if cut := shown.cut:
        ax.plot(cut[::2], cut[1::2], "--", color="black", linewidth=0.8, label=key["cut"])
    if box := shown.region:
        ax.fill_between(box[::2], *box[1::2], color=COLOURS[0], alpha=0.15, label=key["region"])
    legend(ax)


def bars(values: Mapping[str, float], x: str, ax: Any) -> None:
    ax = axes(ax, x)
    ax.barh(range(len(values)), list(values.values()), color=COLOURS[0])
    named_rows(ax, list(values))


def trade_off(values: Mapping[str, Mapping[str, float]], ax: Any) -> None:
    ax = axes(ax, "Recall", "Precision")
    for index, (name, own) in enumerate(values.items()):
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
