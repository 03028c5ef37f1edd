"""The tables of a comparison's evidence, and those for print and export."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from wekabridge.comparison._costs import best_policy, cheapest, sole_cost_table
from wekabridge.comparison._finding import baseline_text, delong_if_any, untestable_text
from wekabridge.comparison._ranks import (
    TOTALS,
    WITH_COUNTS,
    Ranks,
    pooled_datasets,
    ranks_if_any,
    remedies_by_base,
    shown_values,
    values_by_dataset,
)
from wekabridge.comparison._results import Key, Results
from wekabridge.comparison._significance import intervals, t_tests, wins
from wekabridge.evaluation import TaskSummary
from wekabridge.metrics import Metric
from wekabridge.report import Table, amount, joined, metric_text, number, p_text

_LONGEST_HEADING = 24
_POOLED = "* marks pooled values, where the metric is undefined in some folds."
MARKS = "+ and - mark significantly better and worse than"


def table_for_print(results: Results, ranks: Ranks | None) -> Table:
    """With the deviations, and the best values in bold."""
    if len(results.datasets) > 1:
        return by_dataset(results, ranks, for_print=True)
    (dataset,), schemes = results.datasets, results.schemes
    metrics = [results.metrics[m] for m in dict.fromkeys([*results.headline, results.metric.name])]
    by_folds, means = not results.untestable, results.means.loc[dataset]
    pooled = [m.name for m in metrics if by_folds and pooled_datasets(results.by(m.name))]
    rows, bold = [[scheme] for scheme in schemes], set()
    for column, metric in enumerate(metrics, 1):
        tests, verdicts = (
            t_tests(results.by(metric.name)).loc[dataset],
            baseline_verdicts(results, metric),
        )
        has_spread = by_folds and metric.name not in pooled
        values = tests["mean"] if has_spread else means[metric.name]
        for row, scheme in zip(rows, schemes, strict=True):
            if (status := results.worst((dataset, scheme)).status) != "done":
                row.append(status if column == 1 else "")
            else:
                deviation = tests["std"][scheme] if has_spread else math.nan
                row.append(marked(value_text(metric, values[scheme], deviation), verdicts[scheme]))
        bold |= {(at, column) for at in _best(list(values[schemes]), metric)}
    kind = "The mean over the folds" if results.source else "Pooled predictions"
    if results.designs[dataset].key == WITH_COUNTS:
        kind = "Pooled counts, and otherwise the mean over the folds"
    if by_folds:
        kind = "Mean ± standard deviation over the folds"
    caption = [f"{kind} of {design_text(results)}."]
    if (task := results.tasks.get(dataset)) and not task.is_numeric:
        where = f" in the column {task.target}" if task.target else ""
        caption.append(f"Precision to PRC area are for the class {task.label}{where}.")
    caption += ["The best is in bold.", *([_POOLED] if pooled else [])]
    caption += marks_explained(results, for_print=True)
    header = ["Scheme", *(f"{m.title} *" if m.name in pooled else m.title for m in metrics)]
    return Table(header, rows, " ".join(caption), bold=bold)


def by_dataset(
    results: Results, ranks: Ranks | None, *, for_print: bool = False, has_footer: bool = True
) -> Table:
    metric, schemes, tests = results.metric, results.schemes, t_tests(results)
    values = (values_by_dataset if for_print else shown_values)(results)
    is_total = metric.name in TOTALS and not (for_print or results.source)
    pooled = [] if is_total else pooled_datasets(results)

    def cell(key: Key) -> str:
        if key not in results.repeats:
            return "not run"
        if not results.is_done(key):
            return results.worst(key).status
        deviation = tests["std"][key] if for_print and key[0] not in pooled else math.nan
        return marked(value_text(metric, values.loc[key], deviation), tests.verdict[key])

    rows = [
        [f"{name} *" if name in pooled else name, *(cell((name, s)) for s in schemes)]
        for name in results.datasets
    ]
    best = [_best(list(row), metric) for row in values.to_numpy()]
    if len(complete := values.dropna()) and has_footer:
        rows.append(["Mean", *(marked(value_text(metric, mean)) for mean in complete.mean())])
        best.append(_best(list(complete.mean()), metric))
    if ranks is not None and has_footer:
        mean_ranks = ranks.mean_ranks[schemes]
        rows.append(["Mean rank", *(marked(number(rank, 2)) for rank in mean_ranks)])
        best.append([at for at, rank in enumerate(mean_ranks) if rank == mean_ranks.min()])
    if has_footer and (counts := win_counts(results)):
        rows.append(["Win/tie/loss", *(counts.get(scheme, "") for scheme in schemes)])

    has_spread = tests["std"].notna().any()
    mean = "the mean ± standard deviation" if for_print and has_spread else "the mean"
    kind = "the sum" if is_total else mean
    title = f"{metric.title}: {kind} over the folds of {design_text(results)}"
    if results.source and not has_spread:
        title = f"{metric.title}, from {results.source}"
    caption = [f"{title}.", "The best is in bold."] if for_print else []
    if left_out := list(values.index.difference(complete.index, sort=False)):
        caption.append(
            f"The mean and the ranks leave out {joined(left_out)}, where a value is missing."
        )
    if pooled:
        caption.append(_POOLED)
    short = {s: f"({i})" for i, s in enumerate(schemes, 1) if len(s) > _LONGEST_HEADING}
    caption += marks_explained(results, for_print=for_print)
    caption += [f"{mark} is {scheme}." for scheme, mark in short.items()]
    bold = {(row, at + 1) for row, own in enumerate(best) for at in own} if for_print else set()
    header = ["Data set", *(short.get(scheme, scheme) for scheme in schemes)]
    footer = len(rows) - len(results.datasets)
    title = "" if for_print else title
    return Table(header, rows, " ".join(caption), bold=bold, footer=footer, title=title)


def baseline_verdicts(results: Results, metric: Metric) -> pd.Series:
    """Against the baseline, on the only data set."""
    (dataset,) = results.datasets
    verdicts = t_tests(results.by(metric.name)).verdict[dataset]
    if metric.name == "total_cost" and (costs := sole_cost_table(results)) is not None:
        # To beat the baseline is no merit in a scheme that loses to having no model at all.
        is_dear = results.means.total_cost[dataset] >= best_policy(costs).cost
        return verdicts.mask(is_dear & (verdicts == "win"), "")
    return verdicts


def win_counts(results: Results) -> dict[str, str]:
    if len(results.untestable) == len(results.datasets):
        return {}
    return {s: marked("/".join(map(str, row))) for s, row in wins(results).iterrows()}


def exact_table(results: Results) -> Table:
    """The tests at full precision, for a file that programs read."""
    tests, ends = t_tests(results), intervals(results)
    table = pd.DataFrame(
        {
            "Mean": tests["mean"].map(_exact),
            "Std. dev.": tests["std"].map(_exact),
            "t": tests.t.map(_exact),
            "p": tests.p.map(_exact),
            "Verdict": tests.verdict,
            "Undefined folds": tests.undefined.map(str),
            "Low": ends.low.map(_exact),
            "High": ends.high.map(_exact),
        }
    ).reset_index(names=["Data set", "Scheme"])
    return Table(list(table), table.to_numpy().tolist(), text_columns=(0, 1, 6))


def tests_table(results: Results) -> Table:
    """For one data set. The marks are in the main table, and here is what they rest on."""
    metric, (dataset,) = results.metric, results.datasets
    if (tests := delong_if_any(results)) is not None:
        tests, statistic, test = tests.rename(columns={"roc_auc": "mean"}), "z", "DeLong's test"
        caption = "They allow for the choice of test rows, and not for that of training rows."
    else:
        tests = t_tests(results).join(intervals(results)[["low", "high"]])
        statistic, test, caption = (
            "t",
            "the corrected t-test",
            "They are of the mean over the folds.",
        )
        if metric.name in TOTALS and not results.source:
            scale = next(iter(results.repeats.values()))[0].folds / results.designs[dataset].repeats
            tests[["mean", "low", "high"]] *= scale
            caption = "They follow from how the cost varies over the folds."
        if tests.undefined.any():
            caption += " Folds in which the metric is undefined are left out."
    rows = [
        [
            scheme,
            *("" if math.isnan(v) else value_text(metric, v) for v in row[["mean", "low", "high"]]),
            "" if math.isnan(row.p) else number(row[statistic], 2),
            "" if math.isnan(row.p) else p_text(row.p),
        ]
        for (_, scheme), row in tests.iterrows()
    ]
    return Table(
        ["Scheme", metric.title, "Low", "High", statistic, "p"],
        rows,
        f"Low and high are the ends of the 95% interval. {caption} A mark needs p ≤ 0.05.",
        title=f"{metric.title} against {baseline_text(results)}, by {test}",
    )


def control_table(ranks: Ranks, control: str) -> Table:
    tests = [ranks.against(control, test) for test in ("wilcoxon", "ranks")]
    rows = [
        [
            scheme,
            number(ranks.mean_ranks[scheme], 2),
            *(marked(p_text(test.p_holm[scheme]), test.verdict[scheme]) for test in tests),
        ]
        for scheme in tests[0].index
    ]
    caption = (
        f"p against {control} (mean rank {ranks.mean_ranks[control]:.2f}) over the data sets, "
        "after Holm's correction: of Wilcoxon's test, and of the z test on mean ranks. A mark "
        "needs Friedman's test to agree."
    )
    return Table(
        ["Scheme", "Mean rank", "Wilcoxon", "Ranks"],
        rows,
        caption,
        title=f"Each scheme against {control}",
    )


def bases_table(results: Results) -> Table:
    metric, means = results.metric, remedies_by_base(results, shown_values(results))
    header = ["Remedy", *means.columns]
    rows = [
        [remedy, *(value_text(metric, v) for v in values)] for remedy, values in means.iterrows()
    ]
    if ranks := ranks_if_any(results, "remedy"):
        header.append("Mean rank")
        rows = [[*row, number(ranks.mean_ranks[row[0]], 2)] for row in rows]
    if ranks := ranks_if_any(results, "base"):
        last = ["Mean rank", *(number(ranks.mean_ranks[base], 2) for base in means.columns)]
        rows.append(last + [""] * (len(header) - len(last)))
    over = ", as the mean over the data sets" if results.datasets[1:] else ""
    title = f"{metric.title} by remedy and base{over}"
    return Table(header, rows, footer=len(rows) - len(means), title=title)


def cheapest_table(costs: Mapping[str, pd.DataFrame]) -> Table:
    """For several data sets, whose costs cannot be added up."""
    rows = []
    for dataset, table in costs.items():
        schemes = (cheapest(table, cost) for cost in ("total_cost", "threshold_cost"))
        cells = ["" if math.isnan(s.cost) else f"{s.name}: {amount(s.cost)}" for s in schemes]
        rows.append([dataset, amount(best_policy(table).cost), *cells])
    return Table(
        ["Data set", "Trivial policy", "Cheapest scheme", "Cheapest at threshold"],
        rows,
        "The trivial policy is the cheapest that needs no model. The last column "
        "decides from the same scores by least expected cost, and leaves out resampled or "
        "reweighted models, whose scores are inflated.",
        text_columns=(0, 2, 3),
        title="The least total cost on each data set",
    )


def datasets_table(tasks: Mapping[str, TaskSummary]) -> Table:
    if any(task.is_numeric for task in tasks.values()):
        sizes = [[name, f"{sum(task.counts):,}", str(task.target)] for name, task in tasks.items()]
        return Table(
            ["Data set", "Rows", "Class column"], sizes, text_columns=(0, 2), title="The data sets"
        )
    rows = [
        [
            name,
            f"{sum(task.counts):,}",
            f"1:{max(task.counts) / min(filter(None, task.counts)):.1f}",
            f"{task.counts[task.positive]:,}",
            str(task.label),
            task.target or "not recorded",
        ]
        for name, task in tasks.items()
    ]
    header = ["Data set", "Rows", "Imbalance", "Positives", "Positive class", "Class column"]
    return Table(header, rows, text_columns=(0, 4, 5), title="The data sets")


def design_texts(results: Results) -> dict[str, str]:
    """Each data set's test design, in words."""
    seeds: dict[str, set[tuple[int, ...]]] = {}
    for (dataset, _), cells in results.repeats.items():
        seeds.setdefault(dataset, set()).add(tuple(sorted(cell.seed for cell in cells)))
    texts = {}
    for dataset, (first, *others) in seeds.items():
        design = results.designs[dataset]
        differ = f"{design.name}, with seeds that differ between the results"
        texts[dataset] = differ if others else design.describe(*first)
    return texts


def design_text(results: Results) -> str:
    distinct = list(dict.fromkeys(design_texts(results).values()))
    return joined(distinct) if len(distinct) <= 3 else "each data set's own test design"


def marks_explained(results: Results, *, for_print: bool = False) -> list[str]:
    if len(results.schemes) == 1:
        return []
    sentences = []
    if len(results.untestable) < len(results.datasets):
        detail = " over the folds, p at most 0.05" if for_print else ""
        sentences.append(f"{MARKS} {baseline_text(results)} (corrected t-test{detail}).")
    if results.untestable:
        sentences.append(untestable_text(results))
    return sentences


def value_text(metric: Metric, value: float, deviation: float = math.nan) -> str:
    text = metric_text(metric.name, value)
    return text if math.isnan(deviation) else f"{text} ± {metric_text(metric.name, deviation)}"


def marked(text: str, verdict: str = "") -> str:
    """Blanks keep a value without a mark in line with the others."""
    return text + {"win": " +", "loss": " -"}.get(verdict, "  ")


def _best(values: Sequence[float], metric: Metric) -> list[int]:
    """The positions of all that print as the best one does."""
    known = [metric.sign * value for value in values if not math.isnan(value)]
    best = value_text(metric, metric.sign * max(known)) if known else None
    return [at for at, value in enumerate(values) if value_text(metric, value) == best]


def _exact(value: float) -> str:
    return "" if math.isnan(value) else repr(float(value))
