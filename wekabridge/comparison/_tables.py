"""The tables of a comparison, as people read them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from wekabridge.comparison._costs import best_policy, cheapest, schemes_in, sole_cost_table
from wekabridge.comparison._finding import baseline_text, threshold_text, untestable_text
from wekabridge.comparison._ranks import (
    WITH_COUNTS,
    Ranks,
    pooled_datasets,
    ranks_if_any,
    remedies_by_base,
    values_by_dataset,
)
from wekabridge.comparison._results import Key, Results
from wekabridge.comparison._significance import intervals, t_tests, wins
from wekabridge.evaluation import TaskSummary
from wekabridge.metrics import Metric
from wekabridge.report import Table, amount, joined, metric_text, number

_LONGEST_HEADING = 24
_POOLED = "* marks pooled values, where the metric is undefined in some folds."


def main_table(results: Results, ranks: Ranks | None, *, for_print: bool = False) -> Table:
    """``for_print`` adds the deviations, and the best values in bold."""
    if len(results.datasets) > 1:
        return _by_dataset(results, ranks, for_print)
    return _by_metric(results, for_print)


def _by_metric(results: Results, for_print: bool) -> Table:
    (dataset,), schemes = results.datasets, results.schemes
    costs = sole_cost_table(results)
    metrics = [results.metrics[m] for m in dict.fromkeys([*results.headline, results.metric.name])]
    if costs is not None and not for_print:  # the costs have a table of their own
        metrics = [metric for metric in metrics if not metric.needs_costs]
    by_folds = for_print and not results.untestable
    is_marked = for_print or costs is None or not results.metric.needs_costs
    means = results.means.loc[dataset]
    pooled = [m.name for m in metrics if by_folds and pooled_datasets(results.by(m.name))]
    rows, bold = [[scheme] for scheme in schemes], set()
    for column, metric in enumerate(metrics, 1):
        tests = t_tests(results.by(metric.name)).loc[dataset]
        has_spread = by_folds and metric.name not in pooled
        values = tests["mean"] if has_spread else means[metric.name]
        verdicts = tests.verdict
        if metric.name == "total_cost" and costs is not None:
            # To beat the baseline is no merit in a scheme that loses to having no model at all.
            is_dear = means.total_cost >= best_policy(costs).cost
            verdicts = verdicts.mask(is_dear & (verdicts == "win"), "")
        for row, scheme in zip(rows, schemes, strict=True):
            if (status := results.worst((dataset, scheme)).status) != "done":
                row.append(status if column == 1 else "")
            else:
                text = _value(
                    metric, values[scheme], tests["std"][scheme] if has_spread else math.nan
                )
                row.append(_marked(text, verdicts[scheme] if is_marked else ""))
        bold |= {(at, column) for at in _best(list(values[schemes]), metric)}
    kind = "The mean over the folds" if results.source else "Pooled predictions"
    if results.designs[dataset].key == WITH_COUNTS:
        kind = "Pooled counts, and otherwise the mean over the folds"
    if by_folds:
        kind = "Mean ± standard deviation over the folds"
    caption = [f"{kind} of {_design_text(results)}."]
    if (task := results.tasks.get(dataset)) and not task.is_numeric:
        where = f" in the column {task.target}" if task.target else ""
        caption.append(f"Precision to PRC area are for the class {task.label}{where}.")
    if for_print:
        caption.append("The best is in bold.")
    if pooled:
        caption.append(_POOLED)
    if is_marked:
        caption += _marks_explained(results)
    header = ["Scheme", *(f"{m.title} *" if m.name in pooled else m.title for m in metrics)]
    return Table(header, rows, " ".join(caption), bold=bold if for_print else ())


def _by_dataset(results: Results, ranks: Ranks | None, for_print: bool) -> Table:
    metric, schemes, tests = results.metric, results.schemes, t_tests(results)
    values, pooled = values_by_dataset(results), pooled_datasets(results)

    def cell(key: Key) -> str:
        if key not in results.repeats:
            return "not run"
        if not results.is_done(key):
            return results.worst(key).status
        deviation = tests["std"][key] if for_print and key[0] not in pooled else math.nan
        return _marked(_value(metric, values.loc[key], deviation), tests.verdict[key])

    rows = [
        [f"{name} *" if name in pooled else name, *(cell((name, s)) for s in schemes)]
        for name in results.datasets
    ]
    best = [_best(list(row), metric) for row in values.to_numpy()]
    if len(complete := values.dropna()):
        rows.append(["Mean", *(_marked(_value(metric, mean)) for mean in complete.mean())])
        best.append(_best(list(complete.mean()), metric))
    if ranks is not None:
        mean_ranks = ranks.mean_ranks[schemes]
        rows.append(["Mean rank", *(_marked(number(rank, 2)) for rank in mean_ranks)])
        best.append([at for at, rank in enumerate(mean_ranks) if rank == mean_ranks.min()])
    if len(results.untestable) < len(results.datasets):
        counts = {s: _marked("/".join(map(str, row))) for s, row in wins(results).iterrows()}
        rows.append(["Win/tie/loss", *(counts.get(scheme, "") for scheme in schemes)])

    has_spread = tests["std"].notna().any()
    mean = "the mean ± standard deviation" if for_print and has_spread else "the mean"
    caption = [f"{metric.title}: {mean} over the folds of {_design_text(results)}."]
    if results.source and not has_spread:
        caption = [f"{metric.title}, from {results.source}."]
    if for_print:
        caption.append("The best is in bold.")
    if left_out := list(values.index.difference(complete.index, sort=False)):
        caption.append(
            f"The mean and the ranks leave out {joined(left_out)}, where a value is missing."
        )
    if pooled:
        caption.append(_POOLED)
    short = {s: f"({i})" for i, s in enumerate(schemes, 1) if len(s) > _LONGEST_HEADING}
    caption += [*_marks_explained(results), *(f"{mark} is {s}." for s, mark in short.items())]
    bold = {(row, at + 1) for row, own in enumerate(best) for at in own} if for_print else set()
    header = ["Data set", *(short.get(scheme, scheme) for scheme in schemes)]
    footer = len(rows) - len(results.datasets)
    return Table(header, rows, " ".join(caption), bold=bold, footer=footer)


def significance_table(results: Results, *, exact: bool = False) -> Table:
    """``exact`` is for a file that programs read."""
    tests, ends, text = t_tests(results), intervals(results), _exact if exact else _short
    table = pd.DataFrame(
        {
            "Mean": tests["mean"].map(text),
            "Std. dev.": tests["std"].map(text),
            "t": tests.t.map(text),
            "p": tests.p.map(text),
            "Verdict": tests.verdict,
            "Undefined folds": tests.undefined.map(str),
            "Low": ends.low.map(text),
            "High": ends.high.map(text),
        }
    ).reset_index(names=["Data set", "Scheme"])
    if not exact:
        idle = [] if tests.undefined.any() else ["Undefined folds"]
        table = table.drop(columns=["Data set", *idle])
    caption = (
        f"{results.metric.title} over the folds, and the corrected t-test against "
        f"{baseline_text(results)}. Low to high is the 95% interval of the mean."
    )
    return Table(list(table), table.to_numpy().tolist(), caption, (0, 1, 6) if exact else (0, 5))


def delong_table(results: Results, tests: pd.DataFrame) -> Table:
    rows = [
        [scheme, *map(_short, row[["roc_auc", "low", "high", "z", "p"]]), row.verdict]
        for (_, scheme), row in tests.iterrows()
    ]
    caption = (
        f"DeLong's 95% interval, and his test against {baseline_text(results)}. They allow for "
        "the choice of test rows, and not for that of training rows."
    )
    return Table(["Scheme", "ROC area", "Low", "High", "z", "p", "Verdict"], rows, caption, (0, 6))


def control_table(ranks: Ranks, control: str) -> Table:
    tests = [ranks.against(control, test) for test in ("wilcoxon", "ranks")]
    rows = [
        [
            scheme,
            number(ranks.mean_ranks[scheme], 2),
            *(_marked(f"{test.p_holm[scheme]:.2g}", test.verdict[scheme]) for test in tests),
        ]
        for scheme in tests[0].index
    ]
    caption = (
        f"p against {control} (mean rank {ranks.mean_ranks[control]:.2f}) over the data sets, "
        "after Holm's correction: of Wilcoxon's test, and of the z test on mean ranks. A mark "
        "needs Friedman's test to agree."
    )
    return Table(["Scheme", "Mean rank", "Wilcoxon", "Ranks"], rows, caption)


def bases_table(results: Results) -> Table:
    metric, means = results.metric, remedies_by_base(results)
    header = ["Remedy", *means.columns]
    rows = [[remedy, *(_value(metric, v) for v in values)] for remedy, values in means.iterrows()]
    if ranks := ranks_if_any(results, "remedy"):
        header.append("Mean rank")
        rows = [[*row, number(ranks.mean_ranks[row[0]], 2)] for row in rows]
    if ranks := ranks_if_any(results, "base"):
        last = ["Mean rank", *(number(ranks.mean_ranks[base], 2) for base in means.columns)]
        rows.append(last + [""] * (len(header) - len(last)))
    caption = f"{metric.title} by remedy and base: the mean over the folds and the data sets."
    return Table(header, rows, caption, footer=len(rows) - len(means))


def costs_table(results: Results, costs: pd.DataFrame) -> Table:
    def cell(cost: float, verdict: str) -> str:
        return "" if math.isnan(cost) else _marked(amount(cost), verdict)

    rows = [
        [name, cell(row.total_cost, row.verdict), cell(row.threshold_cost, row.threshold_verdict)]
        for name, row in costs.iterrows()
    ]
    caption = (
        f"The last column decides from the same scores {threshold_text(results)}, as the costs "
        "imply."
    )
    if schemes_in(costs).threshold_cost.isna().any():
        caption += " It is empty for resampled or reweighted models, whose scores are inflated."
    if not results.untestable:
        caption += (
            f" + and - mark significantly cheaper and dearer than '{best_policy(costs).name}' "
            "(corrected t-test, p at most 0.05)."
        )
    header = ["Scheme", "Total cost", "Cost at threshold"]
    return Table(header, rows, caption, footer=len(rows) - len(schemes_in(costs)))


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
        "Total costs. The trivial policy is the cheapest that needs no model. The last column "
        "decides from the same scores by least expected cost, and leaves out resampled or "
        "reweighted models, whose scores are inflated.",
        text_columns=(0, 2, 3),
    )


def datasets_table(tasks: Mapping[str, TaskSummary]) -> Table:
    if any(task.is_numeric for task in tasks.values()):
        sizes = [[name, f"{sum(task.counts):,}", str(task.target)] for name, task in tasks.items()]
        return Table(["Data set", "Rows", "Class column"], sizes, text_columns=(0, 2))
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
    return Table(header, rows, text_columns=(0, 4, 5))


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


def _design_text(results: Results) -> str:
    distinct = list(dict.fromkeys(design_texts(results).values()))
    return joined(distinct) if len(distinct) <= 3 else "each data set's own test design"


def _marks_explained(results: Results) -> list[str]:
    if len(results.schemes) == 1:
        return []
    sentences = []
    if len(results.untestable) < len(results.datasets):
        sentences.append(
            f"+ and - mark significantly better and worse than {baseline_text(results)} "
            "(corrected t-test over the folds, p at most 0.05)."
        )
    if results.untestable:
        sentences.append(untestable_text(results))
    return sentences


def _value(metric: Metric, value: float, deviation: float = math.nan) -> str:
    text = metric_text(metric.name, value)
    return text if math.isnan(deviation) else f"{text} ± {metric_text(metric.name, deviation)}"


def _marked(text: str, verdict: str = "") -> str:
    """Blanks keep a value without a mark in line with the others."""
    return text + {"win": " +", "loss": " -"}.get(verdict, "  ")


def _best(values: Sequence[float], metric: Metric) -> list[int]:
    """The positions of all that print as the best one does."""
    known = [metric.sign * value for value in values if not math.isnan(value)]
    best = _value(metric, metric.sign * max(known)) if known else None
    return [at for at, value in enumerate(values) if _value(metric, value) == best]


def _short(value: float) -> str:
    return "" if math.isnan(value) else number(value)


def _exact(value: float) -> str:
    return "" if math.isnan(value) else repr(float(value))
