"""Demos of the measures: accuracy, precision and recall, F, and the ROC curve."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

import wekabridge as wb
from wekabridge.lecture import _drawings
from wekabridge.lecture._lesson import Demo, Lesson
from wekabridge.report import Table, number


def _accuracy(data: wb.Dataset, positive: Any) -> Any:
    return {name: wb.evaluate(name, data, positive=positive) for name in ("ZeroR", "NaiveBayes")}


def _present_accuracy(results: Any, lesson: Lesson) -> None:
    lazy, real = lesson.tabulate(results).values()
    lesson.draw(results["ZeroR"].plot_confusion)
    lesson.in_weka(*results.values())
    holds = lazy["recall"] == 0 and lazy["accuracy"] >= 0.6
    lesson.conclude(
        holds,
        accuracy=lazy["accuracy"],
        recall=lazy["recall"],
        real_accuracy=real["accuracy"],
        real_recall=real["recall"],
    )


def _precision_recall(data: wb.Dataset, positive: Any) -> Any:
    result = wb.evaluate("NaiveBayes", data, positive=positive)
    thresholds = [0, 0.05, 0.2, 0.5, 0.8]
    swept = wb.sweep("NaiveBayes", data, "threshold", thresholds, positive=positive)
    return result, swept.points, result.breakeven()


def _present_precision_recall(found: Any, lesson: Lesson) -> None:
    result, points, breakeven = found
    rows = [
        [f"{cut:g}", number(row.precision), number(row.recall)] for cut, row in points.iterrows()
    ]
    lesson.tables.append(Table(["Threshold", "Precision", "Recall"], rows))
    lesson.tabulate({"NaiveBayes": result})
    lesson.draw(partial(result.plot_precision_recall, name="NaiveBayes"))
    lesson.in_weka(result)
    lenient, strict = points.iloc[0], points.dropna(subset="precision").iloc[-1]
    holds = strict.precision > lenient.precision and strict.recall < lenient.recall
    lesson.conclude(
        holds, precision=lenient.precision, breakeven=breakeven.value, threshold=breakeven.threshold
    )


def _f_measure(data: wb.Dataset, positive: Any) -> Any:
    result = wb.evaluate("NaiveBayes", data, positive=positive)
    curve = result.precision_recall_curve()
    return (
        result,
        curve,
        {n: wb.metrics.f_score(curve.precision, curve.recall, n) for n in (0.5, 1, 2)},
    )


def _present_f_measure(found: Any, lesson: Lesson) -> None:
    result, curve, scores = found
    best = {n: int(np.argmax(values)) for n, values in scores.items()}
    rows = [
        [
            f"F{n:g}",
            *(number(v[at]) for v in (scores[n], curve.thresholds, curve.precision, curve.recall)),
        ]
        for n, at in best.items()
    ]
    lesson.tables.append(Table(["Measure", "Best value", "Threshold", "Precision", "Recall"], rows))
    lesson.tabulate({"NaiveBayes": result})
    lesson.draw(
        partial(
            _drawings.lines,
            {f"F{n:g}": (curve.thresholds, v) for n, v in scores.items()},
            "Threshold",
            "",
        )
    )
    lesson.in_weka(result)
    low, high = curve.recall[best[0.5]], curve.recall[best[2]]
    lesson.conclude(high > low, low=low, high=high)


def _roc(data: wb.Dataset, positive: Any) -> Any:
    result = wb.evaluate("NaiveBayes", data, positive=positive)
    return result, result.per_class.loc[positive]


def _present_roc(found: Any, lesson: Lesson) -> None:
    result, own = found
    lesson.tabulate({"NaiveBayes": result}, ("recall", "fp_rate", "precision", "roc_auc"))
    lesson.draw(partial(result.plot_roc, name="NaiveBayes"))
    lesson.in_weka(result)
    lesson.conclude(
        own.roc_auc > 0.55,
        area=own.roc_auc,
        recall=own.recall,
        fp_rate=own.fp_rate,
        discovery=1 - own.precision,
    )


def _auc(data: wb.Dataset, positive: Any) -> Any:
    result = wb.evaluate("NaiveBayes", data, positive=positive)
    rows = result.predictions.to_frame().dropna()
    is_positive, score = rows.actual == positive, f"p_{positive}"
    first, second = (
        rows[side]
        .sample(100_000, replace=True, weights="weight", random_state=seed)[score]
        .to_numpy()
        for seed, side in enumerate([is_positive, ~is_positive])
    )
    return result, (first > second) + 0.5 * (first == second)


def _present_auc(found: Any, lesson: Lesson) -> None:
    result, wins = found
    area = lesson.tabulate({"NaiveBayes": result}, ["roc_auc"])["NaiveBayes"]["roc_auc"]
    rows = [[f"{count}", number(wins[:count].mean())] for count in (100, 1000, 10_000, 100_000)]
    lesson.tables.append(Table(["Pairs drawn", "Share of pairs won"], rows))
    lesson.draw(partial(_drawings.running_share, wins, area))
    lesson.in_weka(result)
    lesson.conclude(
        abs(wins.mean() - area) <= 4 * wins.std() / np.sqrt(len(wins)) + 1e-4,
        share=wins.mean(),
        area=area,
    )


DEMOS = {
    "accuracy": Demo("screening", _accuracy, _present_accuracy),
    "precision-recall": Demo("screening", _precision_recall, _present_precision_recall),
    "f-measure": Demo("screening", _f_measure, _present_f_measure),
    "roc": Demo("screening", _roc, _present_roc),
    "auc": Demo("screening", _auc, _present_auc),
}
