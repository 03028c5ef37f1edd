"""What a comparison found: one winner, beside the trivial policy and one rival."""

from __future__ import annotations

import math
from typing import NamedTuple

import pandas as pd

from wekabridge._errors import InputError
from wekabridge.comparison._costs import sole_cost_table
from wekabridge.comparison._ranks import Ranks, ranks_if_any
from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import delong_tests, verdict_on
from wekabridge.comparison._trivial import best_policies
from wekabridge.evaluation import (
    ON_TRAINING_ROWS,
    Lead,
    in_sentence,
    learned_nothing,
    relation,
    run_of,
    standing,
    threshold_for_recall,
    threshold_text,
)
from wekabridge.report import joined, number, p_text
from wekabridge.statistics import least_signed_rank_p

_MOST_WINNERS = 4


class Finding(NamedTuple):
    text: str
    #: The scheme that did best, if any has a value.
    best: str | None = None
    #: False if it has learned nothing, or does no better than the trivial policy.
    pays: bool = False
    #: What its threshold should follow, as --threshold takes it. None if it needs none.
    threshold: str | None = None
    #: Whether its value is the cost at that threshold, and not as the scheme itself decides.
    is_by_costs: bool = False


def finding_of(results: Results) -> Finding:
    found = _on_one(results) if len(results.datasets) == 1 else _on_several(results)
    if found.pays and any(design.key == "training" for design in results.designs.values()):
        return Finding(
            f"{found.text} {ON_TRAINING_ROWS}", found.best, is_by_costs=found.is_by_costs
        )
    return found


def _on_one(results: Results) -> Finding:
    (dataset,), names = results.datasets, [results.metric.name]
    # With costs, each scheme competes both as it decides and at the threshold that they imply.
    if results.metric.needs_costs and sole_cost_table(results) is not None:
        names = names if names == ["threshold_cost"] else ["total_cost", "threshold_cost"]
        results = results.by("total_cost")
    metric, means = results.metric, results.means.loc[dataset]
    merits = (metric.sign * means[names]).unstack().dropna()
    if merits.empty:
        return Finding(f"No scheme has a value of {in_sentence(metric)}, so none can be advised.")
    (column, best), *others = merits.sort_values(ascending=False, kind="stable").index
    value, folds, leads = means[column][best], results.by(column).folds[dataset, best], []
    delong, is_by_costs = delong_if_any(results), column == "threshold_cost"
    how = (
        f", deciding {threshold_text(results.tasks[dataset])}"
        if is_by_costs and results.tasks
        else ""
    )

    if policy := best_policies(results).get(dataset):
        verdict = verdict_on(results, (dataset, best), folds, policy.folds)
        if delong is not None:
            verdict = "win" if delong.low[dataset, best] > policy.value else "tie"
        leads.append(Lead(metric, value, policy.name, policy.value, verdict, is_trivial=True))
    run = run_of(each) if (each := results.first_repeats.get((dataset, best))) else None
    is_beaten = policy is not None and leads[0].sign <= 0 and not metric.one_sided
    if is_beaten or (run is not None and learned_nothing(run.measures)):
        text = f"Use none of these. {best} came closest{how}. Its {standing(metric, value, leads)}"
        return Finding(text, best, is_by_costs=is_by_costs)

    named = [each for each in others if each[1] == results.baseline != best]
    if rivals := named or [each for each in others if each[1] != best]:
        theirs, rival = rivals[0]
        if delong is not None:
            verdict = delong_tests(results.by(None, rival)).verdict[dataset, best]
        else:
            other = results.by(theirs).folds[dataset, rival]
            verdict = verdict_on(results, (dataset, best), folds, other)
        leads.append(Lead(metric, value, rival, means[theirs][rival], verdict))
    threshold = "costs" if is_by_costs else None
    if not is_by_costs and run is not None and (threshold := threshold_for_recall(run, metric)):
        how = ", but give it a threshold to raise its recall"
    pick = f"{best} did best" if others and results.schemes[1:] else f"{best} is the only scheme"
    if policy is not None and all(lead.is_shown for lead in leads):
        pick = f"Use {best}"
    text = f"{pick}{how}. Its {standing(metric, value, leads)}"
    if delong is not None:
        text += " That is by DeLong's test on this one split."
    return Finding(text, best, True, threshold, is_by_costs)


def _on_several(results: Results) -> Finding:
    title, ranks = in_sentence(results.metric), ranks_if_any(results)
    if len(results.schemes) == 1:
        best = results.schemes[0]
        text = f"{best} is the only scheme, so nothing is ranked by {title}."
    elif ranks is None:
        return Finding(f"Too few data sets have the {title} of every scheme to rank them.")
    else:
        best, rival, *_ = ranks.mean_ranks.index
        if results.baseline != best and results.baseline in ranks.mean_ranks:
            rival = results.baseline
        own, other = ranks.mean_ranks[[best, rival]]
        verdict = "win" if ranks.pairs.better[best, rival] == best else "tie"
        words = relation(int(own < other), verdict)
        text = (
            f"{best} ranks best by {title} over {len(ranks.datasets)} data sets. Its mean rank of "
            f"{number(own, 2)} is {words} the {number(other, 2)} of {rival}."
        )
    leads = [
        Lead(
            results.metric,
            results.means[results.metric.name][key],
            policy.name,
            policy.value,
            verdict_on(results, key, results.folds[key], policy.folds),
        )
        for dataset, policy in best_policies(results).items()
        if (key := (dataset, best)) in results.repeats and results.is_done(key)
    ]
    if not leads:
        return Finding(text, best, True)
    ahead, shown = sum(lead.sign > 0 for lead in leads), sum(lead.is_shown for lead in leads)
    text += f" It is ahead of the trivial policy on {ahead} of {len(leads)} data sets"
    text += f", significantly so on {shown}." if shown else "."
    return Finding(text, best, ahead > 0 or results.metric.one_sided)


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


def untestable_text(results: Results) -> str:
    if not (untestable := results.untestable):
        return ""
    is_all = len(untestable) == len(results.datasets)
    design = "This test design" if is_all else f"The design of {joined(list(untestable))}"
    reasons = " or ".join(dict.fromkeys(untestable.values()))
    return f"{design} does not support the corrected t-test, since {reasons}."


def ranks_text(results: Results, ranks: Ranks) -> str:
    """What the tests across the data sets show."""
    return f"{_on_ranks(ranks)} {_on_control(results, ranks)}".rstrip()


def _on_ranks(ranks: Ranks) -> str:
    count = len(ranks.datasets)
    friedman = (
        "" if math.isnan(ranks.friedman_p) else f"Friedman's p is {p_text(ranks.friedman_p)}; "
    )
    tests = f"({friedman}Wilcoxon with Holm's correction)"
    if least_signed_rank_p(count) * len(ranks.pairs) > ranks.alpha:
        return (
            f"{count} data sets are too few for any pair of {len(ranks.mean_ranks)} schemes to "
            f"differ significantly, even if one always won {tests}."
        )
    basis = f"Over the data sets {tests}"
    beaten: dict[str, list[str]] = {}
    for (first, second), winner in ranks.pairs.better[ranks.pairs.better != ""].items():
        beaten.setdefault(winner, []).append(second if winner == first else first)
    if not beaten:
        return f"{basis}, no pair of schemes differs significantly."
    if len(beaten) > _MOST_WINNERS:
        return f"{basis}, {sum(map(len, beaten.values()))} of {len(ranks.pairs)} pairs differ."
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
