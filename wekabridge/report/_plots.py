"""The plots. Each draws on ``ax``, or on a new figure, and returns the axes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.metrics import METRICS, Ranking, Scores, area_under, f_score, measures_of, ratio
from wekabridge.report._document import amount, number
from wekabridge.report._style import (
    COLOURS,
    GREY,
    MARKERS,
    axes,
    legend,
    line_style,
    literal,
    literals,
    named_rows,
    threshold_axis,
    unit_square,
)
from wekabridge.report._thresholds import runners_up, running_cost, spread

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


_FP_RATE, _TP_RATE = "False positive rate", "True positive rate (recall)"
_GUIDE = "guide"


def plot_balance(counts: pd.Series, positive: Any, ax: Axes | None) -> Axes:
    ax = axes(ax, "Rows")
    bars = ax.barh(
        range(len(counts)),
        counts,
        color=[COLOURS[int(label == positive)] for label in counts.index],
    )
    labels = [f"{count:,} ({count / counts.sum():.1%})" for count in counts]
    ax.bar_label(bars, labels, padding=3, fontsize=min(9, 170 / len(counts)))
    ax.set_xlim(0, 1.45 * counts.max())
    named_rows(ax, counts.index)
    return ax


def plot_overlap(shares: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = axes(ax, "Share of the class")
    starts = shares.cumsum(axis=1) - shares
    for kind, colour, hatch in zip(
        shares, ("#0072B2", "#56B4E9", "#E69F00", "#D55E00"), ("", "", "//", "xx"), strict=True
    ):
        ax.barh(
            range(len(shares)),
            shares[kind],
            left=starts[kind],
            color=colour,
            hatch=hatch,
            edgecolor="white",
            label=kind,
        )
    named_rows(ax, shares.index)
    ax.set_xlim(0, 1)
    ax.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=4,
        fontsize=8,
        frameon=False,
        columnspacing=0.8,
    )
    return ax


def plot_confusion(scores: Scores, ax: Axes | None) -> Axes:
    ax, matrix, labels = (
        axes(ax, "Predicted", "Actual"),
        measures_of(scores).per_repeat.confusion,
        scores.predictions.classes,
    )
    shares = np.nan_to_num(ratio(matrix, matrix.sum(axis=1, keepdims=True)))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    size = min(11, 110 / len(labels))
    for (row, column), value in np.ndenumerate(matrix) if len(labels) <= 30 else ():
        if value or len(labels) <= 5:
            colour = "white" if shares[row, column] > 0.6 else "black"
            ax.text(
                column, row, amount(value), ha="center", va="center", color=colour, fontsize=size
            )
    named_rows(ax, labels)
    names = literals(labels)
    slanted: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        if sum(map(len, names)) > 30
        else {}
    )
    ax.set_xticks(range(len(labels)), names, fontsize=min(10, 170 / len(labels)), **slanted)
    return ax


def _positive_ranking(scores: Scores) -> Ranking:
    measures = measures_of(scores)
    return measures.ranking(measures.positive)


def positive_share(scores: Scores) -> float:
    measures = measures_of(scores)
    return float(ratio(measures.sizes[measures.positive], measures.sizes.sum()))


def _guide(ax: Axes, x: Any, y: Any, label: str, dashes: str = "-") -> None:
    """A grey line to compare with, drawn once however many curves are added."""
    if not any(np.array_equal(line.get_xydata().T, [x, y]) for line in ax.lines):  # type: ignore[union-attr]
        ax.plot(x, y, color=GREY, linewidth=0.9, linestyle=dashes, label=label, gid=_GUIDE)


def _curves_on(ax: Axes) -> int:
    return sum(handle.get_gid() != _GUIDE for handle in ax.get_legend_handles_labels()[0])


def plot_roc(results: Mapping[str, Scores], ax: Axes | None) -> Axes:
    ax = unit_square(axes(ax, _FP_RATE, _TP_RATE))
    _guide(ax, [0, 1], [0, 1], "Chance", "--")
    for index, (name, scores) in enumerate(results.items(), _curves_on(ax)):
        ranking = _positive_ranking(scores)
        shown = np.append(0, spread(ranking) + 1)
        ax.plot(
            *(rates[shown] for rates in ranking.roc_curve()[:2]),
            label=f"{literal(name)} ({number(ranking.roc_auc())})",
            **line_style(index),
        )
    return legend(ax, "ROC area")


def plot_precision_recall(results: Mapping[str, Scores], ax: Axes | None) -> Axes:
    ax = unit_square(axes(ax, "Recall", "Precision"))
    _guide(ax, [0, 1], [0, 1], "Precision = recall")
    for share in map(positive_share, results.values()):
        _guide(ax, [0, 1], [round(share, 12)] * 2, f"Chance ({number(share)})", "--")
    for index, (name, scores) in enumerate(results.items(), _curves_on(ax)):
        ranking, style = _positive_ranking(scores), line_style(index)
        precision, recall, _ = _thinned_curve(ranking)
        label = f"{literal(name)} ({number(ranking.prc_auc())})"
        ax.step(
            np.append(0, recall),
            np.append(precision[:1], precision),
            where="pre",
            label=label,
            **style,
        )
        ax.plot(
            *[ranking.breakeven().value] * 2,
            "o",
            color=style["color"],
            markeredgecolor="white",
            zorder=3,
        )
    return legend(ax, "PRC area; ● breakeven")


def _thinned_curve(ranking: Ranking) -> list[Floats]:
    shown = spread(ranking)
    return [values[shown] for values in ranking.precision_recall_curve()]


def plot_thresholds(scores: Scores, ax: Axes | None) -> Axes:
    ax = unit_square(axes(ax, "Threshold"))
    threshold_axis(ax, positive_share(scores))
    precision, recall, cuts = _thinned_curve(_positive_ranking(scores))
    curves = {"Precision": precision, "Recall": recall, "F1": f_score(precision, recall)}
    for index, (name, values) in enumerate(curves.items()):
        ax.step(
            np.append(cuts, 0),
            np.append(values, np.asarray(values)[-1:]),
            where="post",
            label=name,
            **line_style(index),
        )
    return legend(ax)


def plot_cost(results: Mapping[str, Scores], ax: Axes | None) -> Axes:
    """Below the threshold, a row gets the best of the other classes."""
    has_costs = any(measures_of(scores).costs is not None for scores in results.values())
    ax = axes(ax, "Threshold", "Total cost" if has_costs else "Errors")
    threshold_axis(ax, min(map(positive_share, results.values()), default=1))
    for index, (name, scores) in enumerate(results.items(), _curves_on(ax)):
        measures, ranking, style = measures_of(scores), _positive_ranking(scores), line_style(index)
        prices = measures.prices / measures.repeats
        below = prices[np.arange(len(prices)), runners_up(measures)]
        totals = running_cost(measures, below, prices[:, measures.positive])
        cuts = np.append(max(1, np.nextafter(ranking.thresholds[0], 2)), ranking.thresholds)
        best = int(np.argmin(totals))
        shown = np.unique([0, best, *(spread(ranking) + 1)])
        ax.step(
            np.append(cuts[shown], 0),
            np.append(totals[shown], totals[-1]),
            where="post",
            label=f"{literal(name)} ({amount(totals[best])})",
            **style,
        )
        ax.plot(cuts[best], totals[best], "o", color=style["color"], markeredgecolor="white")
    # With a rare class, calling every row positive costs so much that it would flatten the rest.
    heights = [np.asarray(line.get_ydata()) for line in ax.lines] or [np.zeros(1)]
    lowest = min(0, *(each.min() for each in heights))
    highest, idle = max(each.max() for each in heights), max(each[0] for each in heights)
    span = min(highest - lowest, 2.5 * (idle - lowest) or np.inf) or 1
    ax.set_ylim(lowest - 0.02 * span, lowest + 1.05 * span)
    ax.grid(alpha=0.25)
    return legend(ax, "● Least on these rows")


def plot_lines(
    curves: Mapping[str, tuple[Any, Any]], x: str, ax: Axes | None, *, marked: bool = False
) -> Axes:
    ax = axes(ax, x)
    for index, (name, points) in enumerate(curves.items()):
        marker = MARKERS[index] if marked else ""
        ax.plot(*points, label=name, marker=marker, markersize=4, **line_style(index))
    ax.grid(alpha=0.25)
    return legend(ax)


def plot_sweep_roc(points: pd.DataFrame, curve: Floats, hull: Floats, ax: Axes | None) -> Axes:
    """``points`` has fp_rate and recall by setting, and the lines have those two columns."""
    ax = unit_square(axes(ax, _FP_RATE, _TP_RATE))
    _guide(ax, [0, 1], [0, 1], "Chance", "--")
    for index, (name, line) in enumerate({"Curve": curve, "Convex hull": hull}.items()):
        ax.plot(*line.T, label=f"{name} ({number(area_under(*line.T))})", **line_style(index))
    ax.plot(points.fp_rate, points.recall, "o", color=COLOURS[0], markersize=5)
    named: list[tuple[float, float]] = []
    for value, x, y in points[["fp_rate", "recall"]].itertuples():
        if all(abs(x - other_x) > 0.08 or abs(y - other_y) > 0.04 for other_x, other_y in named):
            ax.annotate(
                literal(_setting(value), 12),
                (x, y),
                (6, -9),
                textcoords="offset points",
                fontsize=8,
            )
            named.append((x, y))
    return legend(ax, "ROC area")


def _setting(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def plot_sweep_metrics(points: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = axes(ax, literal(points.index.name, 50))
    for index, metric in enumerate(("precision", "recall", "f1")):
        ax.plot(
            points[metric].to_numpy(),
            marker=MARKERS[index],
            markersize=4,
            label=METRICS[metric].title,
            **line_style(index),
        )
    ax.axvline(points.total_cost.argmin(), color=GREY, linewidth=5, alpha=0.3, label="Cheapest")
    names = [literal(_setting(value), 12) for value in points.index]
    is_slanted = sum(map(len, names)) > 30
    ax.set_xticks(range(len(names)), names, rotation=60 if is_slanted else 0, fontsize=8)
    ax.set_ylim(-0.02, 1.02)
    ax.grid(alpha=0.25)
    return legend(ax, drop=36 + 5 * max(map(len, names)) if is_slanted else 36)
