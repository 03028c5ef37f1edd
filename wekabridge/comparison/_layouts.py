"""The tables of a comparison, as people read them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wekabridge.comparison._costing import MARKS
from wekabridge.comparison._judgement import Judgement
from wekabridge.comparison._significance import Ranks
from wekabridge.metrics import Metric
from wekabridge.report import Table, joined, metric_text, number

if TYPE_CHECKING:
    import pandas as pd

UNFINISHED = ("skipped", "failed")
_LONGEST_HEADING = 24


def main_table(judged: Judgement, *, for_print: bool = False) -> Table:
    """``for_print`` adds the deviations, and the best values in bold."""
    several = len(judged.result.datasets) > 1
    return (_datasets_table if several else _metrics_table)(judged, for_print)


def _cell(metric: str, value: float, deviation: float | None, verdict: str) -> str:
    spread = (
        "" if deviation is None or math.isnan(deviation) else f" ± {metric_text(metric, deviation)}"
    )
    return metric_text(metric, value) + spread + MARKS.get(verdict, "  ")


def _best(values: Sequence[float], metric: Metric) -> list[int]:
    """All that print as the best one does."""
    known = [metric.sign * value for value in values if not math.isnan(value)]
    best = metric_text(metric.name, metric.sign * max(known)) if known else None
    return [at for at, value in enumerate(values) if metric_text(metric.name, value) == best]


def _metrics_table(judged: Judgement, for_print: bool) -> Table:
    result, (name,) = judged.result, judged.result.datasets
    table, by_folds = result.table, for_print and not judged.untestable
    metrics = list(dict.fromkeys([*result._headline, judged.metric.name]))
    if judged.costing is not None and not for_print:  # the costs have a table of their own
        metrics = [m for m in metrics if not result._known[m].needs_costs]
    is_marked = for_print or not judged.goes_by_cost
    pooled = result.pooled.groupby("scheme", sort=False)
    rows, bold = [[scheme] for scheme in table.index], set()
    for column, metric in enumerate(metrics, 1):
        tests = result.significance(metric, judged.baseline).loc[name]
        values = tests["mean"] if by_folds else pooled[metric].agg(lambda v: v.mean(skipna=False))
        verdicts = tests.verdict if is_marked else tests.verdict.map(lambda _: "")
        if metric == "total_cost" and judged.costing is not None:
            # To beat the baseline is no merit in a scheme that loses to having no model at all.
            is_dear = table.total_cost >= judged.costing.trivial.iloc[0]
            verdicts = verdicts.mask(is_dear & (verdicts == "win"), "")
        for row, scheme in zip(rows, table.index, strict=True):
            deviation = tests["std"][scheme] if by_folds else None
            cell = _cell(metric, values[scheme], deviation, verdicts[scheme])
            status = table.status[scheme]
            row.append(cell if status == "done" else status if column == 1 else "")
        bold |= {(at, column) for at in _best(list(values[table.index]), result._known[metric])}
    kind = "Mean ± standard deviation over the folds" if by_folds else "Pooled predictions"
    if result._framing.source and not by_folds:
        kind = "The mean over the folds"
    caption = f"{kind} of {judged.design}."
    if not result._framing.source:
        where = f" in the column {target}" if (target := result.target[name]) else ""
        caption += f" Precision to PRC area are for the class {result.positive[name]}{where}."
    caption += " The best is in bold." * for_print + judged.marks_explained * is_marked
    header = ["Scheme", *(result._known[metric].title for metric in metrics)]
    return Table(header, rows, caption, bold=bold if for_print else ())


def _datasets_table(judged: Judgement, for_print: bool) -> Table:
    result, metric, tests, ranks = judged.result, judged.metric, judged.tests, judged.ranks
    schemes, (values, is_pooled) = result.schemes, result._values(metric.name)

    def cell(key: tuple[str, str]) -> str:
        if key not in tests.index:
            return "not run"
        verdict = tests.verdict[key]
        deviation = tests["std"][key] if for_print and not is_pooled[key[0]] else None
        return (
            verdict
            if verdict in UNFINISHED
            else _cell(metric.name, values.loc[key], deviation, verdict)
        )

    rows = [
        [name + " *" * bool(is_pooled[name]), *(cell((name, s)) for s in schemes)]
        for name in result.datasets
    ]
    complete = values.dropna()
    best = [_best(list(row), metric) for row in values.to_numpy()]
    if len(complete):
        rows.append(["Mean", *(metric_text(metric.name, mean) + "  " for mean in complete.mean())])
        best.append(_best(list(complete.mean()), metric))
    if ranks is not None:
        rows.append(["Mean rank", *(number(ranks.mean_ranks[s], 2) + "  " for s in schemes)])
        best.append(
            [at for at, s in enumerate(schemes) if ranks.mean_ranks[s] == ranks.mean_ranks.min()]
        )
    if len(judged.untestable) < len(result.datasets):
        wins = result.wins(metric.name, judged.baseline)
        tallies = (
            "/".join(map(str, wins.loc[s])) + "  " if s in wins.index else "" for s in schemes
        )
        rows.append(["Win/tie/loss", *tallies])
    has_spread = for_print and not tests["std"].isna().all()
    mean = "the mean ± standard deviation" if has_spread else "the mean"
    caption = f"{metric.title}: {mean} over the folds of {judged.design}."
    if result._framing.source and tests["std"].isna().all():
        caption = f"{metric.title}, from {result._framing.source}."
    caption += (
        " Class metrics are the positive class's." * metric.per_class
        + " The best is in bold." * for_print
    )
    if len(left_out := values.index.difference(complete.index, sort=False)):
        caption += (
            f" The mean and the ranks leave out {joined(list(left_out))}, where a value is missing."
        )
    if is_pooled.any():
        caption += (
            " * marks pooled values, where the metric is undefined in some folds; the t-test "
            "leaves those folds out."
        )
    long = {s: f"({i})" for i, s in enumerate(schemes, 1) if len(s) > _LONGEST_HEADING}
    caption += judged.marks_explained + "".join(f" {short} is {s}." for s, short in long.items())
    bold = {(row, at + 1) for row, own in enumerate(best) for at in own} if for_print else set()
    header = ["Data set", *(long.get(s, s) for s in schemes)]
    return Table(header, rows, caption, bold=bold, footer=len(rows) - len(result.datasets))


def significance_table(judged: Judgement, *, exact: bool = False) -> Table:
    """``exact`` is for a file that programs read."""
    tests, text = judged.tests, _exact if exact else _short
    intervals = judged.result.intervals(judged.metric.name, judged.baseline)
    undefined = ["Undefined folds"] if exact or tests.undefined.any() else []
    rows = [
        [
            *key,
            *map(text, row[["mean", "std", "t", "p"]]),
            row.verdict,
            *[str(row.undefined)] * len(undefined),
            *map(text, intervals.loc[key, ["low", "high"]]),
        ]
        for key, row in tests.iterrows()
    ]
    header = [
        "Data set",
        "Scheme",
        "Mean",
        "Std. dev.",
        "t",
        "p",
        "Verdict",
        *undefined,
        "Low",
        "High",
    ]
    caption = (
        f"{judged.metric.title} over the folds, and the corrected t-test against {judged.against}. "
        "Low to high is the 95% interval of the mean."
    )
    if exact:
        return Table(header, rows, caption, (0, 1, 6))
    return Table(header[1:], [row[1:] for row in rows], caption, (0, 5))


def delong_table(judged: Judgement, tests: pd.DataFrame) -> Table:
    rows = [
        [scheme, *map(_short, row[["roc_auc", "low", "high", "z", "p"]]), row.verdict]
        for (_, scheme), row in tests.iterrows()
    ]
    caption = (
        f"DeLong's 95% interval, and his test against {judged.against}. They allow for the choice "
        "of test rows, and not for that of training rows."
    )
    return Table(["Scheme", "ROC area", "Low", "High", "z", "p", "Verdict"], rows, caption, (0, 6))


def control_table(judged: Judgement, ranks: Ranks) -> Table:
    by_pairs, by_ranks = (ranks.against(judged.against, test) for test in ("wilcoxon", "ranks"))
    rows = [
        [
            s,
            number(ranks.mean_ranks[s], 2),
            *(f"{t.p_holm[s]:.2g}{MARKS.get(t.verdict[s], '  ')}" for t in (by_pairs, by_ranks)),
        ]
        for s in by_pairs.index
    ]
    caption = (
        f"p against {judged.against} (mean rank {ranks.mean_ranks[judged.against]:.2f}) over the "
        "data sets, after Holm's correction: of Wilcoxon's test, and of the z test on mean ranks."
    )
    return Table(["Scheme", "Mean rank", "Wilcoxon", "Ranks"], rows, caption)


def bases_table(judged: Judgement) -> Table:
    metric, means = judged.metric, judged.result.remedies_by_base(judged.metric.name)
    by_remedy, by_base = judged.ranks_by("remedy"), judged.ranks_by("base")
    rows = [
        [remedy, *(metric_text(metric.name, v) for v in values)]
        for remedy, values in means.iterrows()
    ]
    header = ["Remedy", *means.columns]
    if by_remedy is not None:
        header.append("Mean rank")
        rows = [[*row, number(by_remedy.mean_ranks[row[0]], 2)] for row in rows]
    if by_base is not None:
        ranks = [number(by_base.mean_ranks[base], 2) for base in means.columns]
        rows.append(["Mean rank", *ranks, *[""] * (by_remedy is not None)])
    caption = f"{metric.title} by remedy and base: the mean over the folds and the data sets."
    return Table(header, rows, caption, footer=len(rows) - len(means))


def _short(value: float) -> str:
    return "" if np.isnan(value) else number(value)


def _exact(value: float) -> str:
    return "" if np.isnan(value) else repr(float(value))
