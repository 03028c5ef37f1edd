"""Demos of the remedies: in the algorithm, in the attributes and in the rows."""

from __future__ import annotations

import shlex
from functools import partial
from typing import Any

import numpy as np

import wekabridge as wb
from wekabridge import report
from wekabridge.data import class_codes, column_cells, column_names, feature_columns
from wekabridge.lecture import _drawings
from wekabridge.lecture._lesson import Demo, Lesson


def _best(figures: dict[str, dict[str, float]], metric: str) -> str:
    return max(figures, key=lambda name: np.nan_to_num(figures[name][metric]))


def _show_curves(results: Any, lesson: Lesson) -> dict[str, dict[str, float]]:
    lesson.draw(partial(report.plot_roc, results))
    lesson.in_weka(*results.values())
    return lesson.tabulate(results)


def _positive_only(data: wb.Dataset, positive: Any) -> Any:
    has_class = data.y.notna()
    binary = wb.Dataset.from_arrays(data.X[has_class], data.y[has_class] == positive)
    models = {
        "Positives only": wb.PositiveOnlyClassifier(positive=True),
        "Both classes": "NaiveBayes",
    }
    return {name: wb.evaluate(model, binary, positive=True) for name, model in models.items()}


def _present_positive_only(results: Any, lesson: Lesson) -> None:
    alone, both = lesson.tabulate(results).values()
    lesson.draw(partial(report.plot_roc, results))
    lesson.conclude(alone["roc_auc"] >= 0.7, alone=alone["roc_auc"], both=both["roc_auc"])


def _adaboost(data: wb.Dataset, positive: Any) -> Any:
    models = {"DecisionStump": "DecisionStump", "AdaBoostM1": wb.AdaBoostM1("DecisionStump")}
    return {name: wb.evaluate(model, data, positive=positive) for name, model in models.items()}


def _present_adaboost(results: Any, lesson: Lesson) -> None:
    single, boosted = (own["roc_auc"] for own in _show_curves(results, lesson).values())
    lesson.conclude(boosted > single, single=single, boosted=boosted)


def _costs(data: wb.Dataset, positive: Any) -> Any:
    costs = {positive: 5}
    models = {
        "ZeroR": "ZeroR",
        "J48": "J48",
        "Least expected cost": wb.CostSensitiveClassifier(
            "J48", costs, minimize_expected_cost=True
        ),
        "Reweighting": wb.CostSensitiveClassifier("J48", costs),
    }
    return {
        name: wb.evaluate(m, data, costs=costs, positive=positive) for name, m in models.items()
    }


def _present_costs(results: Any, lesson: Lesson) -> None:
    figures = lesson.tabulate(results, ("accuracy", "precision", "recall", "total_cost"))
    _, plain, decided, reweighted = (own["total_cost"] for own in figures.values())
    lesson.draw(results["J48"].plot_cost)
    lesson.in_weka(*results.values())
    lesson.conclude(
        max(decided, reweighted) < plain, plain=plain, decided=decided, reweighted=reweighted
    )


def _vote(data: wb.Dataset, positive: Any) -> Any:
    members = ["J48", "NaiveBayes", "IBk"]
    models = {**{name: name for name in members}, "Vote": wb.Vote(members, rule="average")}
    return {name: wb.evaluate(model, data, positive=positive) for name, model in models.items()}


def _present_vote(results: Any, lesson: Lesson) -> None:
    members = _show_curves(results, lesson)
    voted, best = members.pop("Vote")["roc_auc"], _best(members, "roc_auc")
    mean = float(np.mean([own["roc_auc"] for own in members.values()]))
    lesson.conclude(voted > mean, voted=voted, mean=mean, best=best, top=members[best]["roc_auc"])


def _infogain(data: wb.Dataset, positive: Any) -> Any:
    selector = wb.InfoGainSelector(k=3).fit(data.X, data.y)
    models = {
        "All columns": "NaiveBayes",
        "Best three": wb.FilteredClassifier("NaiveBayes", [selector]),
    }
    results = {name: wb.evaluate(model, data, positive=positive) for name, model in models.items()}
    return results, dict(zip(data.X.columns, selector.scores_, strict=True))


def _present_infogain(found: Any, lesson: Lesson) -> None:
    results, gains = found
    before, after = lesson.tabulate(results).values()
    ranked = dict(sorted(gains.items(), key=lambda item: -item[1])[:12])
    lesson.draw(partial(_drawings.bars, ranked, "Information gain (bits)"))
    lesson.in_weka(*results.values())
    precision, recall = (after[m] - before[m] for m in ("precision", "recall"))
    lesson.conclude(precision > 0 > recall, precision=precision, recall=recall)


def _sampling(data: wb.Dataset, positive: Any) -> Any:
    samplers = {
        "Over and under, with replacement": wb.Resample(bias=1),
        "Under, without replacement": wb.SpreadSubsample(spread=1),
        "Under, directed: Tomek links": wb.TomekLinks(),
        "Under, directed: edited neighbours": wb.EditedNeighbours(),
        "Over, directed: SMOTE": wb.SMOTE(200, label=positive),
    }
    models = {"No sampling": "J48"} | {
        name: wb.FilteredClassifier("J48", [s]) for name, s in samplers.items()
    }
    return {name: wb.evaluate(model, data, positive=positive) for name, model in models.items()}


def _present_sampling(results: Any, lesson: Lesson) -> None:
    figures = lesson.tabulate(results)
    lesson.draw(partial(_drawings.trade_off, figures))
    lesson.in_weka(*results.values())
    by_recall = _best(figures, "recall")
    lesson.conclude(by_recall != "No sampling", best_recall=by_recall, best_f1=_best(figures, "f1"))


def _smote(data: wb.Dataset, positive: Any) -> Any:
    smote = wb.SMOTE(200, label=positive)
    models = {
        "J48": "J48",
        "SMOTE": wb.FilteredClassifier("J48", [smote]),
        "SMOTE + under-sampling": wb.FilteredClassifier(
            "J48", [wb.SMOTEUnderSampler(200, label=positive)]
        ),
    }
    results = {name: wb.evaluate(model, data, positive=positive) for name, model in models.items()}
    return results, smote.resample(data)


def _present_smote(found: Any, lesson: Lesson) -> None:
    (results, grown), data = found, lesson.source.data
    plain, smoted, cut = (own["recall"] for own in lesson.tabulate(results).values())
    columns = (
        sorted(feature_columns(data), key=lambda i: data.attributes[i].kind != "numeric") * 2
    )[:2]
    points = np.column_stack([column_cells(grown, i) for i in columns])
    old, is_positive = points[: len(data)], class_codes(data) == data.classes.index(lesson.positive)
    groups = {
        "Other classes": old[~is_positive],
        "New rows": points[len(data) :],
        str(lesson.positive): old[is_positive],
    }
    lesson.draw(partial(_drawings.scatter, groups, *(column_names(data)[i] for i in columns)))
    lesson.in_weka(*results.values())
    lesson.conclude(
        smoted > plain, plain=plain, smoted=smoted, cut=cut, added=len(grown) - len(data)
    )


def _leak(data: wb.Dataset, positive: Any) -> Any:
    smote = wb.SMOTE(1000, label=positive)
    before = wb.evaluate("J48", smote.resample(data), positive=positive)
    inside = wb.evaluate(wb.FilteredClassifier("J48", [smote]), data, positive=positive)
    return smote, {"SMOTE before the split": before, "SMOTE inside the folds": inside}


def _present_leak(found: Any, lesson: Lesson) -> None:
    smote, results = found
    before, inside = results.values()
    resample = [
        "wekabridge",
        "resample",
        lesson.source.arff,
        "leaky-demo.arff",
        "--filter",
        smote.command_line(),
    ]
    lesson.preparation.append(shlex.join([*resample, f"--target={lesson.source.data.target}"]))
    lesson.in_weka(before, file="leaky-demo.arff")
    lesson.in_weka(inside)
    lesson.draw(partial(report.plot_roc, results))
    leaky, fair = (own["roc_auc"] for own in lesson.tabulate(results).values())
    lesson.conclude(leaky > fair + 0.01, leaky=leaky, fair=fair)


DEMOS = {
    "positive-only": Demo("screening", _positive_only, _present_positive_only),
    "adaboost": Demo("screening", _adaboost, _present_adaboost),
    "costs": Demo("credit-g", _costs, _present_costs),
    "vote": Demo("screening", _vote, _present_vote),
    "infogain": Demo("credit-g", _infogain, _present_infogain),
    "sampling": Demo("screening", _sampling, _present_sampling),
    "smote": Demo("screening", _smote, _present_smote),
    "leak": Demo("screening", _leak, _present_leak),
}
