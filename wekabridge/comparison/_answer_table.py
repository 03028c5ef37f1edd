"""The table that a comparison's answer comes from."""

from __future__ import annotations

import math
from collections.abc import Iterator

import pandas as pd

from wekabridge.comparison._costs import sole_cost_table
from wekabridge.comparison._finding import Finding, baseline_text, delong_if_any, untestable_text
from wekabridge.comparison._ranks import (
    TOTALS,
    WITH_COUNTS,
    Ranks,
    shown_values,
)
from wekabridge.comparison._results import Results
from wekabridge.comparison._tables import (
    MARKS,
    baseline_verdicts,
    by_dataset,
    design_text,
    marked,
    marks_explained,
    value_text,
    win_counts,
)
from wekabridge.comparison._trivial import best_policies
from wekabridge.evaluation import in_sentence, table_title
from wekabridge.metrics import Metric
from wekabridge.report import Table, number

_AT_THRESHOLD = "The cost at threshold is of the same scores, unless a remedy inflates them."


def answer_table(results: Results, ranks: Ranks | None, found: Finding) -> Table:
    """The table that the answer comes from, with its winner marked."""
    if len(results.datasets) == 1:
        return metrics_table(results, found)
    if ranks is None:
        return by_dataset(results, ranks)
    complete, counts = shown_values(results).dropna(), win_counts(results)
    rows = [
        [s, number(rank, 2), value_text(results.metric, complete[s].mean()), counts.get(s, "")]
        for s, rank in ranks.mean_ranks.items()
    ]
    header = ["Scheme", "Mean rank", f"Mean {in_sentence(results.metric)}", "Win/tie/loss"]
    width = len(header) if counts else -1
    return Table(
        header[:width],
        [row[:width] for row in rows],
        f"Wins and losses are significant ones, against {baseline_text(results)}."
        if counts
        else "",
        bold={(0, 1)},
        title=f"The schemes, ranked on {len(ranks.datasets)} data sets",
        winners=[0] if found.pays else [],
    )


def metrics_table(results: Results, found: Finding) -> Table:
    """For one data set: the schemes, and below them the best trivial policy."""
    (dataset,), schemes, main = results.datasets, results.schemes, results.metric.name
    names = [*results.headline, main]
    if costs := _costs_that_decide(results):
        names = [*TOTALS, "precision", "recall", "roc_auc", *results.asked]
        main = "threshold_cost" if found.is_by_costs else "total_cost"
    metrics = [results.metrics[name] for name in dict.fromkeys(names)]
    means, delong = results.means.loc[dataset], delong_if_any(results)
    policy = best_policies(results.by("total_cost") if costs else results).get(dataset)
    tested = costs if delong is None else {"roc_auc": delong.verdict[dataset]}

    def column(metric: Metric) -> Iterator[str]:
        verdicts = tested.get(metric.name, {}) if tested else baseline_verdicts(results, metric)
        for scheme in schemes:
            value, status = means[metric.name][scheme], results.worst((dataset, scheme)).status
            if status != "done":
                yield status if metric is metrics[0] else ""
            elif metric.name == "threshold_cost" and math.isnan(value):
                yield ""
            else:
                yield marked(value_text(metric, value), verdicts.get(scheme, ""))
        if policy is not None:
            value = policy.means[metric.name]
            yield "" if math.isnan(value) else marked(value_text(metric, value))

    labels = [*schemes, *([policy.name] if policy else [])]
    caption = marks_explained(results)
    if delong is not None:
        caption = [f"{MARKS} {baseline_text(results)} (DeLong's test).", untestable_text(results)]
    elif costs and policy:
        caption = [untestable_text(results) or f"{MARKS} {policy.name}.", _AT_THRESHOLD]
    if results.source:
        is_pooled = results.designs[dataset].key == WITH_COUNTS
        kind = "pooled counts, and otherwise the mean" if is_pooled else "the mean"
        title = f"{dataset}: {kind} over the folds of {design_text(results)}"
    else:
        title = table_title(results.tasks[dataset], design_text(results))
    winners = [len(schemes)] if policy else []
    if found.best is not None and found.pays:
        winners = [schemes.index(found.best)]
    at = 1 + [metric.name for metric in metrics].index(main)
    return Table(
        ["Scheme", *(metric.title for metric in metrics)],
        [list(row) for row in zip(labels, *map(column, metrics), strict=True)],
        " ".join(filter(None, caption)),
        bold={(row, at) for row in winners},
        footer=len(labels) - len(schemes),
        title=title,
        winners=winners,
    )


def _costs_that_decide(results: Results) -> dict[str, pd.Series]:
    """The verdicts on both kinds of cost against the trivial policy, if the answer goes by them."""
    costs = sole_cost_table(results) if results.metric.needs_costs else None
    if costs is None:
        return {}
    return {"total_cost": costs.verdict, "threshold_cost": costs.threshold_verdict}


def other_metrics_table(results: Results, shown: Table) -> Table | None:
    """The headline metrics of the only data set that ``shown`` has no room for."""
    metrics = [m for n in results.headline if (m := results.metrics[n]).title not in shown.header]
    rows = [
        [scheme, *(value_text(metric, values[metric.name]) for metric in metrics)]
        for (_, scheme), values in results.means.iterrows()
    ]
    header = ["Scheme", *(metric.title for metric in metrics)]
    return Table(header, rows, title="Other metrics") if metrics else None
