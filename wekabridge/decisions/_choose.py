"""choose: stack or pick models on inner folds, and test the result on outer ones."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Any

import numpy as np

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
from wekabridge.decisions._candidates import (
    NO_MODEL,
    STACKED,
    account_of_columns,
    named_candidates,
    no_model,
    stack_members,
)
from wekabridge.decisions._choice import BEST_MEMBER, Choice
from wekabridge.decisions._entries import Entry, pick, run_of_picks, stack_of
from wekabridge.decisions._goal import Goal
from wekabridge.decisions._nested import NestedFolds
from wekabridge.decisions._verdict import Verdict
from wekabridge.evaluation import (
    Evaluation,
    Run,
    Task,
    WekaLearner,
    record_test,
    thread_count,
    train,
    warn_of,
)
from wekabridge.jvm import Model, parse
from wekabridge.metrics import METRICS, Metric, as_metric, check_worth_seeking
from wekabridge.schemes import STACK
from wekabridge.splits import DesignRequest

if TYPE_CHECKING:
    import pandas as pd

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
    """Build a model with its threshold, estimate how well it does, and fit it on all the rows.

    The model is a stack of Logistic, RandomForest and LogitBoost, whose weights are found on four
    inner folds. Text gets members of its own. All of that is repeated in each outer fold, whose
    test rows take no part in it. If the stack is not shown there to beat the trivial policy, that
    policy is delivered.

    Parameters
    ----------
    data : Dataset, or anything that :func:`load` takes
        The rows. Dates and columns of many labels become numbers.
    costs : dict, str or matrix, optional
        Decide by least expected cost. The costs take any form that :func:`evaluate` does.
    metric : str or callable, optional
        Decide and judge by this metric instead. With neither, it goes by "balanced_accuracy".
    remedies : "all" or list of str, optional
        Pick one of these remedies, in place of the stack. The pick goes by the log loss of the
        calibrated scores, or by ``metric`` if that judges scores. A near tie goes to the first.
    base : str or Weka estimator, or a list of those, optional
        The classifiers under those remedies, or without any, the candidates themselves.
    budget : float, optional
        Seconds. A member or candidate that cannot finish in time is left out, but never the first.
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
        members or candidates.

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
    goal, nested = Goal(aim, task.summary), NestedFolds(task, seed)
    stacks = remedies is None and base is None
    models = stack_members(task.data) if stacks else named_candidates(task, remedies, base)
    recipes = {NO_MODEL: no_model} | models
    deadline = math.inf if budget is None else started + budget
    scored, absent = nested.score_all(recipes, threads, deadline, progress)
    entries = {NO_MODEL: Entry.trivial(scored.pop(NO_MODEL), goal)}
    entries |= {name: Entry.calibrated(each, nested, goal) for name, each in scored.items()}

    def verdict_on(run: Run) -> Verdict:
        return Verdict.on(run.measures.predictions, goal, task.design, nested.splits)

    weights: dict[str, float] = {}
    if stacks:
        stack, found = stack_of(list(scored.values()), nested, goal)
        policy, _ = goal.trivial(stack.run.measures.predictions)
        entries |= {NO_MODEL: Entry.trivial(entries[NO_MODEL].scored, goal, policy), STACKED: stack}
        weights = dict(zip(scored, found / found.sum(), strict=True))
        is_shown = verdict_on(stack.run).beats_trivial
        picks = [STACKED if is_shown else NO_MODEL for _ in nested.training_sets]
    else:
        picks = [pick(entries, number, goal) for number in range(len(nested.training_sets))]
    *outer_picks, winner = picks
    run = run_of_picks(entries, outer_picks).checked()
    warn_of(run)
    fitted = _trained(entries[winner], task, run, aim, threads)
    table = _table(entries, picks, weights, absent, goal).reindex([*(recipes | entries)])
    notes = [] if winner == NO_MODEL else account_of_columns(task.data)
    if budget is not None and (spent := monotonic() - started) > 1.2 * budget:
        notes.append(f"It took {spent:.1f} s, as the budget was too short to finish in.")
    return Choice(fitted, winner, Evaluation(run, task), table, verdict_on(run), notes)


def _checked_metric(metric: Any, costs: Any) -> Metric:
    chosen = as_metric(metric or (_DEFAULT_METRIC if costs is None else "total_cost"))
    if chosen.needs_costs and costs is None:
        raise InputError(f"The metric {chosen.name} needs costs.")
    if costs is not None and not chosen.needs_costs:
        raise InputError("Give either costs or a metric to choose by, and not both.")
    check_worth_seeking(chosen)
    return METRICS["total_cost"] if chosen.of_scores and chosen.needs_costs else chosen


def _trained(entry: Entry, task: Task, tested: Run, metric: Metric, threads: int) -> Model:
    model = train(WekaLearner(entry.scored.recipe), task, threads)
    model.trained_for = replace(task.trained_for, metric=metric.name)
    record_test(model, tested)
    if (scheme := parse(model.scheme, "classifier")).name == STACK:
        # A copy that is trained on other rows has to find weights of its own.
        model.scheme = str(scheme.without("-blend"))
    return model.with_rule(entry.rules[-1])


def _table(
    entries: Mapping[str, Entry],
    picks: Sequence[str],
    weights: Mapping[str, float],
    absent: Mapping[str, str],
    goal: Goal,
) -> pd.DataFrame:
    import pandas as pd

    tested = {name: entry.run.measures for name, entry in entries.items()}
    statuses = {picks[-1]: "chosen"}
    if weights:
        statuses[max(weights, key=lambda name: goal.merit(tested[name].predictions))] = BEST_MEMBER
    rows = {
        name: {
            goal.metric.name: goal.value(entry.inner(-1)),
            "folds_won": picks[:-1].count(name),
            "status": statuses.get(name, ""),
            "outer": goal.value(tested[name].predictions),
            "outer_prc_auc": tested[name].value("prc_auc"),
            "weight": weights.get(name, np.nan),
        }
        for name, entry in entries.items()
    }
    rows |= {name: {"folds_won": 0, "status": why} for name, why in absent.items()}
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="candidate"))
