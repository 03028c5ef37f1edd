"""choose: pick a model and a threshold on inner folds, and test the picking on outer ones."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError
from wekabridge._types import (
    ColumnLike,
    CostsLike,
    DataLike,
    FoldsLike,
    Label,
    MetricLike,
    ModelLike,
    OneOrMore,
)
from wekabridge.decisions._candidates import account_of_columns, candidates, on_usable_columns
from wekabridge.decisions._choice import Choice, Verdict
from wekabridge.decisions._contest import Contest
from wekabridge.decisions._goal import Goal
from wekabridge.decisions._race import Race
from wekabridge.estimators import estimator_of
from wekabridge.evaluation import (
    Evaluation,
    Run,
    SharedTables,
    Task,
    WekaLearner,
    record_test,
    thread_count,
    train,
    warn_of,
)
from wekabridge.jvm import Split, ThreadPool
from wekabridge.metrics import (
    METRICS,
    Metric,
    as_metric,
    check_worth_seeking,
    take_predictions,
)
from wekabridge.schemes import Recipe
from wekabridge.splits import DesignRequest

_DEFAULT_METRIC = "balanced_accuracy"


def choose(
    data: DataLike,
    *,
    costs: CostsLike | None = None,
    metric: MetricLike | None = None,
    remedies: str | Sequence[str] | None = None,
    base: OneOrMore[ModelLike] | None = None,
    budget: float | None = None,
    folds: FoldsLike | None = None,
    seed: int = 1,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    positive: Label | None = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
    as_is: bool = False,
) -> Choice:
    """Choose a model and its threshold, estimate how well that choosing does, and fit the winner.

    The candidates are NaiveBayes, Logistic, J48 with and without reweighting, BalancedRandomForest
    and RandomForest. Each is calibrated and judged on four inner folds. Among near ties the simpler
    one wins, and if none beats the trivial policy, ZeroR does. The whole choosing is repeated in
    each outer fold, whose test rows take no part in it.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
        The rows. Dates and columns of many labels become numbers.
    costs : dict, str or matrix, optional
        Choose by total cost. The forms are those of :func:`evaluate`, costs by row among them.
    metric : str or callable, optional
        Choose by this metric instead. With neither, it goes by "balanced_accuracy".
    remedies : "all" or list of str, optional
        Try these remedies in place of the usual candidates. Put the simpler ones first.
    base : str or Weka estimator, or a list of those, optional
        The classifiers under those remedies, or without any, the candidates themselves.
    budget : float, optional
        Seconds. A candidate that cannot finish in time is left out, though the first always runs.
    folds, seed, split, shuffle, repeats, test, groups, time : optional
        The outer test design, as for :func:`evaluate`. The inner folds keep to groups and times.
    positive : label, optional
        The class of interest, as for :func:`evaluate`.
    n_jobs : int, default=-1
        How many models to train at once. Without a budget, the result does not depend on it.
    progress : bool, optional
        Whether to show progress, as for :func:`compare`.
    as_is : bool, default=False
        Take the table as Weka would, as for :func:`evaluate`.

    Returns
    -------
    Choice
        The fitted ``model``, the ``estimate`` with its ``interval``, and the ``table`` of
        candidates.

    Examples
    --------
    >>> choice = choose("credit-g", costs={"bad": 5}, base=["NaiveBayes", "J48"])
    >>> choice.winner, choice.beats_trivial, choice.trivial
    ('NaiveBayes', True, 700.0)
    """
    started, threads, aim = monotonic(), thread_count(n_jobs), _checked_metric(metric, costs)
    if budget is not None and not (isinstance(budget, int | float) and budget > 0):
        raise InputError(f"The budget must be a number of seconds above 0, not {budget!r}.")
    request = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    task = Task.of(data, request, costs, positive, as_is=as_is)
    task.require_labels("choose")
    if task.design.summary.key == "training":
        raise InputError(
            "choose needs test rows that take no part in it, so it cannot test on the training set."
        )
    design, goal, tables = task.design, Goal(aim, task.summary), SharedTables(task)
    plain = candidates(task, remedies, base)
    recipes: dict[str, Recipe] = {n: partial(on_usable_columns, r) for n, r in plain.items()}
    splits = design.all_splits()
    inner, whole = _tables_within(tables)
    contests = [Contest(inner, each.train, goal, seed) for each in splits]
    final = Contest(whole, np.arange(len(design.data)), goal, seed)
    deadline = math.inf if budget is None else started + budget
    absent = Race([final, *contests], recipes, threads, deadline).run(progress)
    if absent and len(absent) == len(recipes) - 1:
        raise InputError(" ".join(f"{name} {why}" for name, why in absent.items()))

    run = _tested(contests, splits, recipes, tables, threads).checked()
    warn_of(run)
    estimate = Evaluation(run, task)
    model = train(WekaLearner(recipes[final.winner]), task)
    record_test(model, run)
    fitted = estimator_of(model.with_rule(final.finished[final.winner].rule))
    table = _table(final, contests, goal, list(recipes), absent)
    notes = account_of_columns(design.data)
    if budget is not None and (spent := monotonic() - started) > 1.2 * budget:
        notes.append(f"It took {spent:.1f} s, as the budget was too short to finish in.")
    return Choice(
        fitted,
        final.winner,
        estimate,
        table,
        Verdict.on(estimate.predictions, goal, design, splits),
        notes,
    )


def _checked_metric(metric: Any, costs: Any) -> Metric:
    chosen = as_metric(metric or (_DEFAULT_METRIC if costs is None else "total_cost"))
    if chosen.needs_costs and costs is None:
        raise InputError(f"The metric {chosen.name} needs costs.")
    if costs is not None and not chosen.needs_costs:
        raise InputError("Give either costs or a metric to choose by, and not both.")
    check_worth_seeking(chosen)
    return METRICS["total_cost"] if chosen.of_scores and chosen.needs_costs else chosen


def _tables_within(tables: SharedTables) -> tuple[SharedTables, SharedTables]:
    """For inner folds of the outer training rows, and for those of all rows."""
    task, design = tables.task, tables.task.design
    if design.test is not design.training:
        tables = SharedTables(replace(task, design=replace(design, test=design.training)))
    return tables, tables if design.data is design.training else SharedTables(task.on_all_rows())


def _tested(
    contests: Sequence[Contest],
    splits: Sequence[Split],
    recipes: Mapping[str, Recipe],
    tables: SharedTables,
    threads: int,
) -> Run:
    """Each outer fold's winner, trained on that fold's rows and deciding by that fold's rule."""
    winners, runs = [contest.winner for contest in contests], {}
    with ThreadPool(threads) as pool:
        for name in dict.fromkeys(winners):
            won = [split for split, winner in zip(splits, winners, strict=True) if winner == name]
            runs[name] = WekaLearner(recipes[name]).run(tables, won, pool)
    decided, schemes, fits, turns = [], [], [], Counter[str]()
    for contest, name in zip(contests, winners, strict=True):
        run, rule, turn = runs[name], contest.finished[name].rule, turns[name]
        decided.append(
            rule.applied_to(take_predictions(run.predictions, run.predictions.folds == turn))
        )
        schemes.append(run.schemes[turn])
        fits.append(
            run.fits[turn]._replace(
                tuned=name + ("" if rule.cut is None else f", threshold={rule.cut}")
            )
        )
        turns[name] += 1
    return Run.of(
        tables.task,
        splits,
        np.concatenate([fold.scores for fold in decided]),
        np.concatenate([fold.predicted for fold in decided]),
        schemes=schemes,
        versions={name: number for run in runs.values() for name, number in run.versions.items()},
        notes=list(dict.fromkeys(note for run in runs.values() for note in run.notes)),
        fits=fits,
    )


def _table(
    final: Contest,
    contests: Sequence[Contest],
    goal: Goal,
    names: list[str],
    absent: Mapping[str, str],
) -> pd.DataFrame:
    winner, won = final.winner, Counter(contest.winner for contest in contests)
    rows = {}
    for name in names:
        if name in final.finished:
            rows[name] = [
                goal.value(final.finished[name].decided),
                won[name],
                "chosen" if name == winner else "",
            ]
        else:
            dropped = f"dropped after {len(final.scores[name])} of {len(final.splits)} inner folds"
            rows[name] = [np.nan, won[name], absent.get(name, dropped)]
    return pd.DataFrame(
        rows.values(), pd.Index(rows, name="candidate"), [goal.metric.name, "folds_won", "status"]
    )
