"""Demos of the remedies in the algorithm and in the attributes."""

# An experiment is shown without its last line, so it names what it returns.
# ruff: noqa: RET504

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

import wekabridge as wb
from wekabridge import report
from wekabridge.lecture import _drawings, _steppers
from wekabridge.lecture._evidence import beats, beats_chance
from wekabridge.lecture._lesson import Demo, Lesson
from wekabridge.lecture._measures import counts_of


def best_by(values: dict[str, dict[str, float]], metric: str) -> str:
    return max(values, key=lambda name: np.nan_to_num(values[name][metric]))


def _positive_only(data: wb.Dataset, positive: Any) -> Any:
    has_class = data.y.notna()
    label = str(positive)
    labels = np.where(data.y[has_class] == positive, label, f"not {label}")
    binary = wb.Dataset.from_arrays(data.X[has_class], labels)
    alone = wb.evaluate(wb.PositiveOnlyClassifier(positive=label), binary, positive=label)
    both = wb.evaluate("NaiveBayes", data, positive=positive)
    results = {"Positives only": alone, "All classes": both}
    return results


def _present_positive_only(results: Any, lesson: Lesson) -> None:
    alone, both = (own["roc_auc"] for own in lesson.tabulate(results).values())
    lesson.draw(partial(report.plot_roc, results))
    holds = beats_chance(results["Positives only"])
    lesson.conclude(holds, alone=alone, both=both, gap=both - alone)


def _adaboost(data: wb.Dataset, positive: Any) -> Any:
    models = {"DecisionStump": "DecisionStump", "AdaBoostM1": wb.AdaBoostM1("DecisionStump")}
    results = {name: wb.evaluate(m, data, positive=positive) for name, m in models.items()}
    return results


def _present_adaboost(results: Any, lesson: Lesson) -> None:
    single, boosted = (own["roc_auc"] for own in lesson.tabulate(results).values())
    lesson.draw(partial(report.plot_roc, results))
    if plane := _steppers.plane_of(lesson.source.data, lesson.positive):
        lesson.stepper = partial(_steppers.boosting_stepper, plane)
    holds = beats(results["AdaBoostM1"], [results["DecisionStump"]], "roc_auc")
    lesson.conclude(holds, single=single, boosted=boosted, gain=boosted - single)


def _costs(data: wb.Dataset, positive: Any) -> Any:
    costs = {positive: 5}
    models = {
        "ZeroR": "ZeroR",
        "Cheapest single answer": wb.CostSensitiveClassifier(
            "ZeroR", costs, minimize_expected_cost=True
        ),
        "J48": "J48",
        "Least expected cost": wb.CostSensitiveClassifier(
            "J48", costs, minimize_expected_cost=True
        ),
        "Reweighting": wb.CostSensitiveClassifier("J48", costs),
    }
    results = {
        name: wb.evaluate(m, data, costs=costs, positive=positive) for name, m in models.items()
    }
    return results


def _present_costs(results: Any, lesson: Lesson) -> None:
    values = lesson.tabulate(results, ("accuracy", "precision", "recall", "total_cost"))
    _, constant, plain, decided, reweighted = results.values()
    # The others give scores of 0 and 1, or the same score to every row.
    lesson.results = {name: results[name] for name in ("J48", "Reweighting")}
    lesson.draw(partial(report.plot_cost, lesson.results))
    if any(beats(way, [plain, constant], "total_cost", 2) for way in (decided, reweighted)):
        verdicts = ["holds"]
    elif any(beats(way, [plain], "total_cost", 2) for way in (decided, reweighted)):
        verdicts = ["trivial"]
    else:
        verdicts = ["fails"]
    if verdicts != ["fails"]:
        verdicts.append("reweighting" if beats(reweighted, [decided], "total_cost") else "either")
    names = ("constant", "plain", "decided", "reweighted")
    totals = dict(zip(names, [own["total_cost"] for own in values.values()][1:], strict=True))
    missed = counts_of(plain)["fn"]
    others = totals["plain"] - 5 * missed
    lesson.conclude("holds" in verdicts, *verdicts, **totals, missed=missed, others=others)


def _vote(data: wb.Dataset, positive: Any) -> Any:
    members = ["J48", "NaiveBayes", "IBk"]
    models = {**{name: name for name in members}, "Vote": wb.Vote(members, rule="average")}
    results = {name: wb.evaluate(m, data, positive=positive) for name, m in models.items()}
    return results


def _present_vote(results: Any, lesson: Lesson) -> None:
    members = lesson.tabulate(results)
    lesson.draw(partial(report.plot_roc, results))
    voted, best = members.pop("Vote")["roc_auc"], best_by(members, "roc_auc")
    top = members[best]["roc_auc"]
    lesson.conclude(
        beats(results["Vote"], [results[name] for name in members], "roc_auc"),
        voted=voted,
        mean=float(np.mean([own["roc_auc"] for own in members.values()])),
        best=best,
        top=top,
        gain=voted - top,
    )


def _infogain(data: wb.Dataset, positive: Any) -> Any:
    found = wb.select_attributes(data, "InfoGainAttributeEval", "Ranker")
    selector = wb.AttributeSelector("InfoGainAttributeEval", "Ranker -N 3")
    models = {
        "All columns": "NaiveBayes",
        "Best three": wb.FilteredClassifier("NaiveBayes", [selector]),
    }
    results = {name: wb.evaluate(m, data, positive=positive) for name, m in models.items()}
    return results, found


def _present_infogain(found: Any, lesson: Lesson) -> None:
    results, selection = found
    lesson.selection = selection
    before, after = lesson.tabulate(results).values()
    gains = selection.ranking.head(12).to_dict()
    lesson.draw(partial(_drawings.bars, gains, "Information gain (bits)"))
    precision, recall = (after[m] - before[m] for m in ("precision", "recall"))
    lesson.conclude(
        recall < 0 and beats(results["Best three"], [results["All columns"]], "precision"),
        precision=precision,
        recall=recall,
    )


DEMOS = {
    "positive-only": Demo(
        "screening",
        _positive_only,
        _present_positive_only,
        "pd.DataFrame({name: r.per_class.loc[r.positive] for name, r in results.items()}).T",
    ),
    "adaboost": Demo("screening", _adaboost, _present_adaboost),
    "costs": Demo(
        "credit-g",
        _costs,
        _present_costs,
        "pd.Series({name: r.total_cost for name, r in results.items()}, name='total_cost')",
        "ax = results['J48'].plot_cost()",
    ),
    "vote": Demo("screening", _vote, _present_vote),
    "infogain": Demo(
        "credit-g",
        _infogain,
        _present_infogain,
        drawn="ax = found.plot_ranking()",
    ),
}
