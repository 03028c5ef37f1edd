"""SMOTE and boosting step by step. Weka runs on a few rows and two columns, so that all is seen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import wekabridge as wb
from wekabridge._arrays import Bools, Floats
from wekabridge.data import class_codes, column_cells, feature_columns, take_rows
from wekabridge.jvm import Model, parse
from wekabridge.lecture import _drawings
from wekabridge.lecture._wording import Wording
from wekabridge.report import Frame, Plot, Stepper

_POSITIVES, _NEGATIVES = 15, 90
_PERCENTAGES, _NEIGHBOURS = (100, 200, 300, 500), (1, 2, 3, 5)
_TRACE = 1e-9
#: The left, bottom, right and top of the plot.
_WHOLE = [-0.03, -0.03, 1.03, 1.03]


@dataclass(frozen=True)
class Plane:
    """Some rows on two columns, scaled to the unit square. The positives come last."""

    points: Floats
    is_positive: Bools
    names: list[str]

    def table(self, *more: Floats) -> wb.Dataset:
        return wb.Dataset.from_arrays(np.hstack([self.points, *more]), self.is_positive)

    def stepper(
        self,
        say: Wording,
        symbols: list[str],
        controls: dict[str, list[str]],
        frames: list[Frame],
        still: Any,
    ) -> Stepper:
        key = {symbol: say(f"key_{symbol}") for symbol in ["negative", "positive", *symbols]}
        points = [
            (x, y, bool(own)) for (x, y), own in zip(self.points, self.is_positive, strict=True)
        ]
        caption = say("plane", rows=len(points))
        plot = Plot(
            partial(_drawings.frame, self.points, self.is_positive, self.names, key, still),
            f"{still.text} {caption}",
        )
        return Stepper(points, self.names, key, controls, frames, caption, plot)


def plane_of(data: wb.Dataset, positive: Any) -> Plane | None:
    """On the two numeric columns that best tell the classes apart, if there are two."""
    codes, label = class_codes(data), data.classes.index(positive)
    draw = np.random.default_rng(1)
    sides = ((codes >= 0) & (codes != label), _NEGATIVES), (codes == label, _POSITIVES)
    rows = np.concatenate([draw.permutation(np.flatnonzero(own))[:most] for own, most in sides])
    few, is_positive = take_rows(data, rows), codes[rows] == label
    numeric = [i for i in feature_columns(few) if few.attributes[i].kind == "numeric"]
    cells = {i: column_cells(few, i) for i in numeric}
    usable = [i for i in numeric if np.isfinite(cells[i]).all() and np.ptp(cells[i])]
    if len(usable) < 2 or is_positive.sum() < 2:
        return None
    columns = sorted(usable, key=lambda i: -abs(wb.metrics.roc_auc(is_positive, cells[i]) - 0.5))[
        :2
    ]
    points = np.column_stack([cells[i] for i in columns])
    points = ((points - points.min(axis=0)) / np.ptp(points, axis=0)).round(3)
    return Plane(points, is_positive, [few.attributes[i].name for i in columns])


def offspring(
    plane: Plane, percentage: int, neighbours: int
) -> list[tuple[int, int, float, float]]:
    """Weka does not say which two rows made a new one, so each gets a column with a trace of it.

    The traces are too faint to change who is whose neighbour.
    """
    positives = np.flatnonzero(plane.is_positive)
    traces = _TRACE * np.eye(len(plane.points))[:, positives]
    grown = wb.SMOTE(percentage, neighbours, label=True).resample(plane.table(traces))
    new = grown.values[len(plane.points) :, :-1]
    parents = positives[np.argsort(new[:, 2:], axis=1)[:, -2:]].tolist()
    return [
        (a, b, x, y) for (a, b), (x, y) in zip(parents, new[:, :2].round(4).tolist(), strict=True)
    ]


def smote_stepper(plane: Plane, say: Wording) -> Stepper:
    positives = int(plane.is_positive.sum())
    neighbours = [k for k in _NEIGHBOURS if k < positives]
    frames = []
    for percentage in _PERCENTAGES:
        for k in neighbours:
            made = offspring(plane, percentage, k)
            frames.append(Frame(say("frame", old=positives, new=len(made), k=k), offspring=made))
    controls = {
        say("percentage"): [f"{percentage}%" for percentage in _PERCENTAGES],
        say("neighbours"): list(map(str, neighbours)),
    }
    return plane.stepper(say, ["new"], controls, frames, frames[2 * len(neighbours) - 1])


def rounds(plane: Plane) -> Iterator[tuple[Model, Floats, Bools]]:
    """Each of AdaBoostM1's stumps, the weights that it was trained on, and the rows it got wrong.

    Weka keeps no weights of rows, but they follow from those that it gave the stumps.
    """
    table, weights = plane.table(), np.ones(len(plane.points))
    boosted = Model.fit(
        parse("AdaBoostM1", "classifier"), table, np.arange(len(table), dtype=np.int32)
    )
    for stump, say in zip(boosted.members(), boosted.boosting_weights(), strict=True):
        is_wrong = stump.scores(table).argmax(axis=1) != plane.is_positive
        yield stump, weights, is_wrong
        weights = weights * np.exp(say * is_wrong)
        weights /= weights.mean()


def _sides(stump: Model, plane: Plane) -> tuple[list[float], list[float]]:
    """A stump's cut, midway between two rows as Weka puts it, and what it calls positive."""
    scores = stump.scores(plane.table())
    is_called, cut, region = scores.argmax(axis=1) == 1, [], list(_WHOLE)
    for axis, values in enumerate(plane.points.T):
        is_low = scores[:, 1] == scores[values.argmin(), 1]
        if not is_low.all() and (below := values[is_low].max()) < (above := values[~is_low].min()):
            cut = list(_WHOLE)
            cut[axis] = cut[axis + 2] = round((below + above) / 2, 4)
            if not is_called.all():
                region[axis + 2 * is_called[is_low].all()] = cut[axis]
            break
    return cut, region if is_called.any() else []


def boosting_stepper(plane: Plane, say: Wording) -> Stepper:
    frames = []
    for stump, weights, is_wrong in rounds(plane):
        cut, region = _sides(stump, plane)
        text = say(
            "frame",
            wrong=is_wrong.sum(),
            error=weights[is_wrong].sum() / len(weights),
            share=plane.is_positive.mean(),
            weight=weights[plane.is_positive].sum() / len(weights),
        )
        if region in ([], _WHOLE):
            text += " " + say("all_called" if region else "none_called")
        marked = np.flatnonzero(is_wrong).tolist()
        frames.append(Frame(text, weights.round(4).tolist(), marked, region=region, cut=cut))
    controls = {say("round"): [str(number + 1) for number in range(len(frames))]}
    return plane.stepper(say, ["marked", "cut", "region"], controls, frames, frames[-1])
