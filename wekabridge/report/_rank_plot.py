"""The critical-difference diagram."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from wekabridge.report._style import COLOURS, axes, literal

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LONGEST_NAME = 40


def rank_plot_size(means: pd.Series, groups: list[list[str]]) -> tuple[float, float]:
    """In inches, with room for the names on both sides of the axis."""
    longest = min(_LONGEST_NAME, max(len(str(name)) for name in means.index)) + len(" (10.00)")
    width = max(3.5, 0.27 * len(means)) + 0.15 * longest
    return width, 1.7 + 0.13 * len(means) + 0.1 * len(groups)


def plot_critical_difference(
    means: pd.Series, groups: list[list[str]], ruler: float | None, ax: Axes | None
) -> Axes:
    """``means`` has the mean ranks, best first. A bar joins the schemes of each group."""
    if ax is None:
        ax = axes(None)
        cast("Figure", ax.figure).set_size_inches(rank_plot_size(means, groups))
    ax = axes(ax)
    count, half = len(means), (len(means) + 1) // 2
    for position, (name, value) in enumerate(means.items()):
        is_left = position < half
        depth = 0.4 * len(groups) + 1 + (position if is_left else count - 1 - position)
        end = 0.9 if is_left else count + 0.1
        ax.plot([value, value, end], [0, depth, depth], color="black", linewidth=0.8)
        ax.annotate(
            f"{literal(name, _LONGEST_NAME)} ({value:.2f})",
            (end, depth),
            (-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            fontsize=9,
            annotation_clip=False,
        )
    for level, group in enumerate(groups, 1):
        ax.plot(
            [means[group[0]] - 0.04, means[group[-1]] + 0.04],
            [0.4 * level] * 2,
            color=COLOURS[0],
            linewidth=3,
            solid_capstyle="butt",
        )
    if ruler is not None:
        foot = 0.4 * len(groups) + half + 1
        ax.plot([1, 1 + min(ruler, count - 1)], [foot] * 2, "|-", color=COLOURS[1], clip_on=False)
        text = f"Critical difference {ruler:.2f}"
        ax.annotate(text, (1, foot), (0, -5), textcoords="offset points", va="top", fontsize=9)
    ax.set(
        xlim=(0.9, count + 0.1),
        ylim=(0.4 * len(groups) + half + (0.6 if ruler is None else 2), 0),
        xticks=range(1, count + 1),
        yticks=[],
    )
    ax.set_xlabel("Mean rank (1 is best)")
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    return ax
