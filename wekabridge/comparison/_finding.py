"""What a comparison found, in words. No scheme is called better unless a test supports it."""

from __future__ import annotations

import math
from typing import NamedTuple

import pandas as pd

from wekabridge._errors import InputError
from wekabridge.comparison._costs import (
    Cheapest,
    best_policy,
    cheapest,
    schemes_in,
    sole_cost_table,
)
from wekabridge.comparison._ranks import Ranks, values_by_dataset
from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import TESTED, delong_tests, t_tests
from wekabridge.evaluation import learned_nothing, run_of
from wekabridge.metrics import implied_threshold
from wekabridge.report import amount, joined
from wekabridge.statistics import least_signed_rank_p

_MOST_WINNERS = 4


class Best(NamedTuple):
    """The scheme that is worth training."""

    scheme: str
    #: What its threshold should follow, as --threshold takes it. None if it needs none.
    threshold: str | None = None


def best_scheme(results: Results) -> Best | None:
    """On one data set. None if it has learned nothing, or costs no less than a trivial policy."""
    if len(results.datasets) > 1 or results.source:
        return None
    if results.metric.needs_costs and (costs := sole_cost_table(results)) is not None:
        plain, decided = cheapest(costs, "total_cost"), cheapest(costs, "threshold_cost")
        is_cheaper = bool(decided.cost < plain.cost)
        best = decided if is_cheaper else plain
        pays = best.cost < best_policy(costs).cost
        return Best(best.name, "costs" if is_cheaper else None) if pays else None
    values = results.metric.sign * values_by_dataset(results).iloc[0].dropna()
    if values.empty:
        return None
    name = values.idxmax()
    run = run_of(results.evaluations()[name])
    if learned_nothing(run.measures):
        return None
    # A metric of the scores says nothing of the decisions, which may miss most of a rare class.
    if results.metric.of_scores and not run.task.is_numeric and run.measures.value("recall") < 0.5:
        return Best(name, "balanced_accuracy" if run.task.costs is None else "costs")
    return Best(name)


def delong_if_any(results: Results) -> pd.DataFrame | None:
    if results.metric.name != "roc_auc" or len(results.schemes) == 1:
        return None
    try:
        return delong_tests(results)
    except InputError:
        return None


def baseline_text(results: Results) -> str:
    first, *others = results.controls
    return "the scheme's own baseline" if others else first


def threshold_text(results: Results) -> str:
    """How the costs of the only data set decide."""
    task = results.tasks[results.datasets[0]]
    cut = None if task.costs is None else implied_threshold(task.costs, task.positive)
    return "by least expected cost" if cut is None else f"at a threshold of {cut:.3g}"


def untestable_text(results: Results) -> str:
    if not (untestable := results.untestable):
        return ""
    is_all = len(untestable) == len(results.datasets)
    design = "This test design" if is_all else f"The design of {joined(list(untestable))}"
    reasons = " or ".join(dict.fromkeys(untestable.values()))
    return f"{design} does not support the corrected t-test, since {reasons}."


def finding(results: Results, ranks: Ranks | None) -> str:
    title, baseline = results.metric.title, baseline_text(results)
    if results.metric.needs_costs and (costs := sole_cost_table(results)) is not None:
        return _on_costs(costs, threshold_text(results))
    if len(results.schemes) == 1:
        return "There is only one scheme, so nothing is tested for significance."
    if len(results.datasets) > 1:
        if ranks is None:
            return f"{title}: too few data sets have results for every scheme to rank them."
        return f"{title}: {_on_ranks(ranks)} {_on_control(results, ranks)}".rstrip()
    delong = delong_if_any(results)
    verdicts = (t_tests(results) if delong is None else delong).verdict.droplevel("dataset")
    if not verdicts.isin(TESTED).any():
        none = f"{title}: no scheme could be tested against {baseline}."
        return f"{none} {untestable_text(results)}".rstrip()
    basis = "" if delong is None else " by DeLong's test on this one split"
    return f"{title}{basis}: {_claims(verdicts, baseline)}."


def _on_costs(table: pd.DataFrame, threshold: str) -> str:
    plain, decided = cheapest(table, "total_cost"), cheapest(table, "threshold_cost")
    policy = best_policy(table)

    def relation(scheme: Cheapest) -> str:
        if scheme.cost >= policy.cost:
            return "no less than"
        words = {"win": "significantly less than", "untested": "less than"}
        return words.get(scheme.verdict, "not significantly less than")

    sentences = [
        f"Total cost: {plain.name} is the cheapest scheme, at {amount(plain.cost)}. That is "
        f"{relation(plain)} the {amount(policy.cost)} of the best trivial policy, '{policy.name}'."
    ]
    costs = schemes_in(table).total_cost
    if plain.cost < policy.cost and (dearer := list(costs.index[costs > policy.cost])):
        verb = "costs" if len(dearer) == 1 else "cost"
        sentences.append(f"{joined(dearer)} {verb} more than that policy.")
    if decided.cost < plain.cost:
        sentences.append(
            f"Deciding {threshold}, {decided.name} costs {amount(decided.cost)}, which is "
            f"{relation(decided)} that policy."
        )
    return " ".join(sentences)


def _on_ranks(ranks: Ranks) -> str:
    count = len(ranks.datasets)
    friedman = "" if math.isnan(ranks.friedman_p) else f"Friedman p = {ranks.friedman_p:.2g}; "
    tests = f"({friedman}Wilcoxon with Holm's correction)"
    if least_signed_rank_p(count) * len(ranks.pairs) > ranks.alpha:
        return (
            f"{count} data sets are too few for any pair of {len(ranks.mean_ranks)} schemes to "
            f"differ significantly, even if one always won {tests}."
        )
    basis = f"over {count} data sets {tests}"
    beaten: dict[str, list[str]] = {}
    for (first, second), winner in ranks.pairs.better[ranks.pairs.better != ""].items():
        beaten.setdefault(winner, []).append(second if winner == first else first)
    if not beaten:
        return f"no pair of schemes differs significantly {basis}."
    if len(beaten) > _MOST_WINNERS:
        best, differing = ranks.mean_ranks.index[0], sum(map(len, beaten.values()))
        return f"{basis}, {best} ranks best; {differing} of {len(ranks.pairs)} pairs differ."
    return f"{basis}, {'; '.join(f'{w} beats {joined(lost)}' for w, lost in beaten.items())}."


def _on_control(results: Results, ranks: Ranks) -> str:
    (control, *more), others = results.controls, len(ranks.mean_ranks) - 1
    if more or others < 2:
        return ""
    if least_signed_rank_p(len(ranks.datasets)) * others > ranks.alpha:
        needed = math.ceil(1 + math.log2(others / ranks.alpha))
        return f"A test against {control} alone would need {needed} data sets."
    claims = _claims(ranks.against(control).verdict, control)
    return f"With {control} as the control, which needs fewer tests, {claims}."


def _claims(verdicts: pd.Series, baseline: str) -> str:
    claims = [
        f"{joined(names)} {'is' if len(names) == 1 else 'are'} significantly {word}"
        for verdict, word in (("win", "better"), ("loss", "worse"))
        if (names := list(verdicts.index[verdicts == verdict]))
    ]
    if not claims:
        return f"no scheme differs significantly from {baseline}"
    return f"{', and '.join(claims)} than {baseline}"
