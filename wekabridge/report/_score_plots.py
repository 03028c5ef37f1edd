"""Plots of what scores are good for besides deciding: as probabilities, and for picking rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from wekabridge.metrics import Scores, measures_of, ratio, reliability
from wekabridge.report._document import number
from wekabridge.report._style import GREY, MARKERS, axes, legend, line_style, literal, unit_square

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 400


def plot_reliability(results: Mapping[str, Scores], ax: Axes | None) -> Axes:
    ax, reach = axes(ax, "Mean score", "True share of the class"), 0.0
    for index, (name, scores) in enumerate(results.items()):
        measures = measures_of(scores)
        bins = reliability(measures.rows, measures.positive, 10)
        label = f"{literal(name)} (Brier score {number(scores.brier)})"
        marker = MARKERS[index % len(MARKERS)]
        ax.plot(
            bins.mean_score,
            bins.share,
            marker=marker,
            markersize=4,
            label=label,
            **line_style(index),
        )
        reach = max(reach, bins.mean_score.max(), bins.share.max())
    reach = 1.05 * reach or 1  # a rare class fills only a corner of the unit square
    ax.plot([0, reach], [0, reach], color=GREY, linewidth=0.7, label="True probabilities")
    ax.grid(alpha=0.25)
    return legend(ax)


def plot_gain(results: Mapping[str, Scores], ax: Axes | None) -> Axes:
    ax = unit_square(axes(ax, "Share of all rows, from the highest score down", "Gain (recall)"))
    shares = np.linspace(0, 1, _MOST_POINTS) ** 2  # the curve changes most among the first rows
    for index, (name, scores) in enumerate(results.items()):
        measures = measures_of(scores)
        ranking = measures.ranking(measures.positive)
        gains = ratio(ranking.hits_among(shares * measures.total_weight), ranking.positives)
        ax.plot(shares, gains, label=literal(name), **line_style(index))
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.7, label="Chance")
    return legend(ax)
