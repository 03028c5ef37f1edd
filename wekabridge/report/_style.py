"""What all plots share: colours that colour-blind eyes tell apart, and labels that stay text."""

from __future__ import annotations

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from wekabridge.report._document import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Okabe and Ito's palette. Dashes and markers differ too, so colour is never the only cue.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#8c959f"
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")
_DASHES = ("-", "--", "-.", ":")
_RARE_SHARE = 0.04


def line_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}


def literal(value: Any, most: int = 28) -> str:
    """Text that Matplotlib will not take for a formula. A long one keeps both of its ends."""
    text = printable(" ".join(str(value).split()))
    if len(text) > most:
        text = text[: most * 2 // 3] + "…" + text[-(most // 3 - 1) :]
    # A legend hides entries that start with an underscore.
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def literals(values: Sequence[Any]) -> list[str]:
    """Where shortening would make labels alike, their common beginning is cut instead."""
    texts = [str(value) for value in values]
    alike = defaultdict(list)
    for text in texts:
        alike[literal(text)].append(text)

    def distinctive(text: str) -> str:
        group = alike[literal(text)]
        if len(set(group)) == 1:
            return literal(text)
        start = max(0, len(os.path.commonprefix(group)) - 8)  # noqa: RUF071
        return literal(f"…{text[start : start + 26]}" if start else text[:26])

    return list(map(distinctive, texts))


def axes(ax: Axes | None, x: str = "", y: str = "") -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(layout="constrained")[1]
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def unit_square(ax: Axes) -> Axes:
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.grid(alpha=0.25)
    return ax


def legend(ax: Axes, title: str | None = None, drop: float = 36) -> Axes:
    """Below the plot, where it hides nothing. ``drop`` is the points that the x axis needs."""
    from matplotlib.transforms import offset_copy  # a result that is only printed loads none of it

    longest = max(map(len, ax.get_legend_handles_labels()[1]), default=0)
    ax.legend(
        title=title,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(ax.transAxes, ax.get_figure(), y=-drop, units="points"),  # type: ignore[arg-type]
        ncols=2 if longest > 16 else 3,
        fontsize=8 if longest > 28 else 9,
        title_fontsize=9,
        frameon=False,
        borderaxespad=0,
        columnspacing=1.2,
    )
    return ax


def threshold_axis(ax: Axes, share: float) -> None:
    """The scores of a class with a small ``share`` crowd near 0, so they get a log scale."""
    if not 0 < share < _RARE_SHARE:
        ax.set_xlim(-0.02, 1.02)
        return
    smallest = 10.0 ** math.floor(math.log10(share / 5))
    ax.set_xscale("symlog", linthresh=smallest, linscale=0.4)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set(xlim=(-smallest / 10, 1.1), xlabel="Threshold (log scale)")


def named_rows(ax: Axes, names: Sequence[Any]) -> None:
    points = 72 * 0.7 * ax.figure.bbox.height / ax.figure.dpi / len(names)
    ax.set_yticks(range(len(names)), literals(names), fontsize=min(10, 0.8 * points))
    ax.set_ylim(len(names) - 0.5, -0.5)
