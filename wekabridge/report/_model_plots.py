"""Plots of what a model has learned: its tree, and the columns that it relies on."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import cycle
from typing import TYPE_CHECKING

from wekabridge.report._style import COLOURS, GREY, axes, literal, named_rows
from wekabridge.report._tree import TreeNode

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

#: In characters of text: the width of a test, of a level with its conditions, and of a leaf.
_TEST, _LEVEL, _LEAF = 17, 40, 24
_CHARACTERS_PER_INCH = 15


def tree_size(root: TreeNode) -> tuple[float, float]:
    """The inches that it needs."""
    ends, depth = _extent(root)
    return max(5.4, (_LEVEL * depth + _LEAF) / _CHARACTERS_PER_INCH), 0.8 + 0.42 * ends


def _extent(node: TreeNode) -> tuple[int, int]:
    parts = [_extent(child) for _, child in node.branches]
    return sum(ends for ends, _ in parts) or 1, max((depth + 1 for _, depth in parts), default=0)


def _lines(text: str, width: int) -> list[str]:
    """At most two. A long name is broken between its words, as in YearsAt|Company, or else cut."""
    lines = [""]
    for word in re.split(r"(?<=[ _./-])(?=[^\d ])|(?<=[a-z])(?=[A-Z])|(?<= )(?=\d)", text):
        if lines[-1] and len(lines[-1] + word.rstrip()) > width and len(lines) < 2:
            lines.append("")
        lines[-1] += word
    return [literal(line, width) for line in lines]


def plot_tree(root: TreeNode, ax: Axes | None) -> Axes:
    """From left to right, so that every label lies flat."""
    if ax is None:
        ax = axes(None)
        ax.figure.set_size_inches(tree_size(root))  # type: ignore[union-attr]
    (ends, levels), drawn = _extent(root), 0
    colours = dict(zip(sorted(root.outcomes), cycle(COLOURS)))
    inches = ax.get_position().width / 0.775 * ax.figure.bbox.width / ax.figure.dpi
    size = min(11, 8 * inches * _CHARACTERS_PER_INCH / (_LEVEL * levels + _LEAF))

    def draw(node: TreeNode, depth: int) -> float:
        nonlocal drawn
        x, rows = depth * _LEVEL, [draw(child, depth + 1) for _, child in node.branches]
        y, drawn = (min(rows) + max(rows)) / 2 if rows else drawn, drawn + (not rows)
        for (condition, _), row in zip(node.branches, rows, strict=True):
            fork = x + _TEST + 1
            ax.plot(
                [x, fork, fork, x + _LEVEL], [y, y, row, row], color=GREY, linewidth=0.9, zorder=1
            )
            ax.annotate(
                literal(condition, 22),
                (fork, row),
                (3, 2),
                textcoords="offset points",
                fontsize=0.9 * size,
            )
        outcome = node.outcomes.most_common(1)[0][0] if node.outcomes and not rows else ""
        box = {
            "facecolor": "white",
            "edgecolor": colours.get(outcome, "black"),
            "linestyle": "--" if node.is_folded else "-",
        }
        lines = _lines(node.text, _TEST if rows else _LEAF)
        text = "\n".join(lines)
        ax.text(
            x,
            y,
            text,
            va="center",
            fontsize=size,
            bbox=box | {"boxstyle": "square" if rows else "round"},
        )
        return y

    draw(root, 0)
    ax.set(xlim=(-1, _LEVEL * levels + _LEAF), ylim=(ends - 0.4, -0.6))
    ax.set_axis_off()
    return ax


def bars_size(count: int) -> tuple[float, float]:
    """The inches that so many named bars need."""
    return 4.8, 1 + 0.3 * max(count, 3)


def plot_importances(table: pd.DataFrame, title: str, ax: Axes | None) -> Axes:
    ax = axes(ax, f"Importance, in {literal(title)}")
    ax.barh(range(len(table)), table.importance, xerr=table["std"], color=COLOURS[0], ecolor=GREY)
    ax.axvline(0, color="black", linewidth=0.7)
    ax.locator_params("x", nbins=5)
    named_rows(ax, table.index)
    return ax


def plot_ranking(merits: pd.Series, selected: Collection[str], ax: Axes | None) -> Axes:
    ax = axes(ax, str(merits.name))
    colours = [COLOURS[0] if name in selected else GREY for name in merits.index]
    ax.barh(range(len(merits)), merits, color=colours)
    ax.locator_params("x", nbins=5)
    named_rows(ax, list(merits.index))
    return ax
