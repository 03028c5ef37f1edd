"""Demos of the remedies in the rows."""

# An experiment is shown without its last line, so it names what it returns.
# ruff: noqa: RET504

from __future__ import annotations

from functools import partial
from typing import Any

import wekabridge as wb
from wekabridge import report
from wekabridge.data import class_counts
from wekabridge.lecture import _drawings, _steppers
from wekabridge.lecture._evidence import beats
from wekabridge.lecture._in_weka import WekaRun
from wekabridge.lecture._lesson import Demo, Lesson
from wekabridge.lecture._measures import counts_of
from wekabridge.lecture._remedies import best_by
from wekabridge.metrics import titles_of

_METRICS = ("precision", "recall", "f1", "balanced_accuracy", "roc_auc")


def _judged(results: dict[str, wb.Evaluation]) -> tuple[str, str]:
    """The verdict on the samplers, which follow plain J48 and J48 with a lower threshold.

    Any sampler raises recall, but so does the threshold, which is therefore the fair rival.
    """
    plain, thresholded, *_ = results.values()
    samplers = sorted(list(results)[2:], key=lambda name: -results[name].balanced_accuracy)
    for verdict, rivals in (("holds", [plain, thresholded]), ("threshold", [plain])):
        for name in samplers:
            if beats(results[name], rivals, "balanced_accuracy", len(samplers)):
                return verdict, name
    return "fails", samplers[0]


def _tree(data: wb.Dataset, positive: Any) -> Any:
    tree = wb.WekaClassifier("REPTree -L 2 -P")
    models = {
        "No sampling": tree,
        "Random under-sampling": wb.FilteredClassifier(tree, [wb.SpreadSubsample(spread=1)]),
    }
    results = {name: wb.evaluate(m, data, positive=positive) for name, m in models.items()}
    trees = [wb.explain(model.fit(data.X, data.y)) for model in models.values()]
    return results, trees


def _present_tree(found: Any, lesson: Lesson) -> None:
    results, trees = found
    facts = {}
    for name, own, result, tree in zip(
        ("plain", "cut"), lesson.tabulate(results).values(), results.values(), trees, strict=True
    ):
        lesson.draw(tree.plot_tree, f"{name}_plot", width=8.4)
        counts = counts_of(result)
        facts[name], facts[f"{name}_precision"] = own["recall"], own["precision"]
        facts[f"{name}_called"] = counts["tp"] + counts["fp"]
    plain, cut = results.values()
    calls_more = facts["cut_called"] > facts["plain_called"]
    lesson.conclude(calls_more and beats(cut, [plain], "recall"), **facts)


def _sampling(data: wb.Dataset, positive: Any) -> Any:
    sizes = data.y.value_counts().loc[lambda size: size > 0]
    # The class of least expected cost is a plain threshold on J48's own scores.
    costs = (sizes.max() / sizes).round(1).to_dict()
    models = {
        "No sampling": "J48",
        "Plain threshold": wb.CostSensitiveClassifier("J48", costs, minimize_expected_cost=True),
    }
    full = round(100 * len(sizes) * sizes.max() / sizes.sum())
    samplers = {
        "Random over-sampling": wb.Resample(bias=1, percentage=full),
        "Random under-sampling": wb.SpreadSubsample(spread=1),
        "Random, over and under": wb.Resample(bias=1),
        "Tomek links": wb.TomekLinks(),
        "Edited neighbours": wb.EditedNeighbours(),
        "SMOTE": wb.SMOTE(200, label=positive),
    }
    models |= {name: wb.FilteredClassifier("J48", [s]) for name, s in samplers.items()}
    results = {name: wb.evaluate(m, data, positive=positive) for name, m in models.items()}
    return results


def _present_sampling(results: Any, lesson: Lesson) -> None:
    values = lesson.tabulate(results, _METRICS)
    lesson.draw(partial(_drawings.trade_off, values))
    del lesson.results["Plain threshold"]  # its scores are all 0 or 1
    (verdict, best), by_recall = _judged(results), best_by(values, "recall")
    lesson.conclude(
        verdict == "holds",
        verdict,
        best=best,
        top=values[best]["balanced_accuracy"],
        plain=values["No sampling"]["balanced_accuracy"],
        rival=values["Plain threshold"]["balanced_accuracy"],
        best_recall=by_recall,
        best_f1=best_by(values, "f1"),
        its_recall=values[by_recall]["recall"],
        its_precision=values[by_recall]["precision"],
    )


def _smote(data: wb.Dataset, positive: Any) -> Any:
    sizes = data.y.value_counts().loc[lambda size: size > 0]
    costs = (sizes.max() / sizes).round(1).to_dict()
    smote = wb.SMOTE(200, label=positive)
    both = [smote, wb.SpreadSubsample(spread=1)]
    if len(sizes) > 2 or data.y.isna().any():  # Weka's filter would cut every class, or refuse
        both = [wb.SMOTEUnderSampler(200, label=positive)]
    models = {
        "No sampling": "J48",
        "Plain threshold": wb.CostSensitiveClassifier("J48", costs, minimize_expected_cost=True),
        "SMOTE": wb.FilteredClassifier("J48", [smote]),
        "SMOTE + under-sampling": wb.FilteredClassifier("J48", both),
    }
    results = {name: wb.evaluate(m, data, positive=positive) for name, m in models.items()}
    return results, smote


def _present_smote(found: Any, lesson: Lesson) -> None:
    (results, smote), data = found, lesson.source.data
    values = lesson.tabulate(results, _METRICS)
    plain, rival, smoted, cut = (own["recall"] for own in values.values())
    lesson.draw(partial(_drawings.trade_off, values))
    del lesson.results["Plain threshold"]
    if plane := _steppers.plane_of(data, lesson.positive):
        lesson.stepper = partial(_steppers.smote_stepper, plane)
    verdict, best = _judged(results)
    added = len(smote.resample(data)) - len(data)
    before = int(class_counts(data)[data.classes.index(lesson.positive)])
    lesson.conclude(
        verdict == "holds",
        verdict,
        best=best,
        plain=plain,
        rival=rival,
        smoted=smoted,
        cut=cut,
        before=before,
        added=added,
        after=before + added,
    )


def _leak(data: wb.Dataset, positive: Any) -> Any:
    smote = wb.SMOTE(1000, label=positive)
    inside = wb.evaluate(wb.FilteredClassifier("J48", [smote]), data, positive=positive, as_is=True)
    before = wb.evaluate("J48", smote.resample(data), positive=positive, as_is=True)
    results = {"SMOTE inside the folds": inside, "SMOTE before the split": before}
    return smote, results


def _present_leak(found: Any, lesson: Lesson) -> None:
    smote, results = found
    fair, leaky = (own["roc_auc"] for own in lesson.tabulate(results).values())
    last = lesson.runs.pop()
    lesson.runs.append(WekaRun(last.name, last.result, smote.command_line()))
    lesson.draw(partial(report.plot_roc, results))
    tested = len(last.result.predictions)
    made = tested - len(lesson.source.data)
    lesson.conclude(leaky > fair + 0.01, leaky=leaky, fair=fair, tested=tested, made=made)


def _learning_curve(data: wb.Dataset, positive: Any) -> Any:
    curve = wb.learning_curve("NaiveBayes", data, [5, 10, 20, 50, 100], positive=positive)
    return curve


def _present_learning_curve(curve: Any, lesson: Lesson) -> None:
    metrics = ["recall", "roc_auc", "prc_auc"]
    rows = [
        [f"{size}%", f"{row.rows:.0f}", f"{row.positives:.0f}", *map(report.number, row[metrics])]
        for size, row in curve.points.iterrows()
    ]
    header = ["Share", "Training rows", "Positives", *titles_of(metrics)]
    lesson.tables.append(report.Table(header, rows))
    lesson.draw(curve.plot)
    least, *_, half, whole = curve.evaluations.values()
    lesson.record({"NaiveBayes": whole})
    lesson.results = {f"{size}%": result for size, result in reversed(curve.evaluations.items())}
    verdicts = ["fails"]
    if beats(whole, [least], "roc_auc"):
        verdicts = ["holds", "rising" if beats(whole, [half], "roc_auc") else "level"]
    first, last = curve.points.iloc[0], curve.points.iloc[-1]
    lesson.conclude(
        "holds" in verdicts,
        *verdicts,
        few=first.positives,
        many=last.positives,
        low=first.roc_auc,
        high=last.roc_auc,
    )


DEMOS = {
    "tree": Demo(
        "screening", _tree, _present_tree, drawn="for each in trees:\n    each.plot_tree()"
    ),
    "sampling": Demo("screening", _sampling, _present_sampling),
    "smote": Demo("screening", _smote, _present_smote),
    "leak": Demo("screening", _leak, _present_leak),
    "learning-curve": Demo(
        "credit-g", _learning_curve, _present_learning_curve, "curve.points", "ax = curve.plot()"
    ),
}
