"""A comparison as a document, and as JSON values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

from wekabridge import report
from wekabridge.comparison import _tables as tables
from wekabridge.comparison._costs import cost_tables, sole_cost_table
from wekabridge.comparison._finding import best_scheme, delong_if_any, finding
from wekabridge.comparison._ranks import Ranks, ranks_if_any
from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import intervals, t_tests
from wekabridge.comparison._sliders import sliders_of
from wekabridge.evaluation import (
    RegressionEvaluation,
    closing_blocks,
    first_few,
    gathered,
    note_blocks,
    notes_of,
    numeric_plots,
    run_of,
    task_of,
)
from wekabridge.report import Block, Code, Document, Heading, Medium, Paragraph, Plot, joined

_RANK_TESTS = {
    "nemenyi": "A bar joins schemes that lie within Nemenyi's critical difference.",
    "wilcoxon": "A bar joins schemes that do not differ by Wilcoxon's test with Holm's correction.",
}
_MIXED_ENCODINGS = (
    "The labels were encoded as 0/1 columns (one-hot), while the other models got them as "
    "declared, so a difference may come from the encoding alone. To give all the same columns, "
    "pass encoding='one-hot'."
)


def document(results: Results, medium: Medium) -> Document:
    names = results.datasets
    where = joined(names) if len(names) <= 3 else f"{len(names)} data sets"
    return Document(f"Comparison on {where}", list(_blocks(results, page=medium == "page")))


def summary_values(results: Results) -> dict[str, Any]:
    """What the document says, for JSON."""
    ranks = ranks_if_any(results)
    values = {
        "test_modes": tables.design_texts(results),
        "metric": results.metric.name,
        "significance": t_tests(results),
        "intervals": intervals(results),
        "finding": finding(results, ranks),
        "crosscheck": results.agreement.as_json(),
        "cost_table": sole_cost_table(results),
        "delong": delong_if_any(results),
        "mean_ranks": ranks and ranks.mean_ranks,
        "differences": results.differences,
    }
    return {name: value for name, value in values.items() if value is not None}


def confirmation(results: Results) -> str:
    if results.source:
        return f"The values were read from {results.source}, and were not checked."
    return str(results.agreement)


def notes_on(results: Results) -> list[str]:
    runs = {key: run_of(evaluation) for key, evaluation in results.first_repeats.items()}
    notes = [*(results.differences or ()), *results.notes]
    as_declared = {dataset for (dataset, _), run in runs.items() if run.encoding == "declared"}
    one_hot = [key for key, run in runs.items() if run.encoding == "one-hot"]
    if apart := [results.name_of(key) for key in one_hot if key[0] in as_declared]:
        notes.append(f"{first_few(apart)}: {_MIXED_ENCODINGS}")
    return notes + gathered((results.name_of(key), notes_of(run)) for key, run in runs.items())


def rank_plots(results: Results, ranks: Ranks | None) -> Iterator[Plot]:
    """Nemenyi's diagram, and then the one by Wilcoxon's tests."""
    if ranks is None:
        return
    for test, words in _RANK_TESTS.items():
        size = report.rank_plot_size(ranks.mean_ranks, ranks._groups(test))
        yield Plot(
            partial(ranks._draw, test), f"Mean ranks by {results.metric.title}. {words}", size
        )


def _blocks(results: Results, *, page: bool) -> Iterator[Block]:
    ranks = ranks_if_any(results)
    found = Paragraph(finding(results, ranks), "finding")
    if page:
        yield found
        yield Heading("Results")
        yield from _tables(results, ranks, page=page)
    else:
        yield from _data_in_brief(results)
        yield from _tables(results, ranks, page=page)
        yield found
    if results.command and (best := best_scheme(results)):
        yield Paragraph(
            f"{best.scheme} did best here, and the command below trains it. It was picked on "
            "these very tests, so it may do worse on new rows."
        )
        if best.threshold and results.metric.of_scores and not results.metric.needs_costs:
            yield Paragraph(
                "As tested, it misses most of the positive class, so the command adds a threshold."
            )
        yield Code(results.command)
    yield from rank_plots(results, ranks)
    yield from _curves(results)
    yield from _ending(results, page=page)


def _tables(results: Results, ranks: Ranks | None, *, page: bool) -> Iterator[Block]:
    has_several = len(results.datasets) > 1
    yield tables.main_table(results, ranks)
    if (costs := cost_tables(results)) and has_several:
        yield tables.cheapest_table(costs)
    elif costs:
        yield tables.costs_table(results, costs[results.datasets[0]])
        yield from report.cost_matrix_blocks(next(iter(results.first_repeats.values())))
    yield from _unfinished(results)
    if len({role.base for role in results.roles.values()}) > 1:
        yield tables.bases_table(results)
    if len(results.schemes) == 1:
        return
    if has_several:
        if page and ranks is not None and len(results.controls) == 1:
            yield tables.control_table(ranks, results.controls[0])
        for other in (results.by(name) for name in results.asked if name != results.metric.name):
            yield tables.main_table(other, ranks_if_any(other))
    elif (delong := delong_if_any(results)) is not None:
        yield tables.delong_table(results, delong)
    elif not results.untestable and (page or len(results.cells) > len(results.schemes)):
        yield tables.significance_table(results)


def _unfinished(results: Results) -> Iterator[Block]:
    for (dataset, scheme), cells in results.repeats.items():
        where = f" on {dataset}" if len(results.datasets) > 1 else ""
        for status, cause in dict.fromkeys((cell.status, cell.cause) for cell in cells):
            if status != "done":
                text = f"{scheme} {status}{where}: {cause}"
                yield Paragraph(text, "alert" if status == "failed" else "note")


def _curves(results: Results) -> Iterator[Block]:
    if len(results.datasets) > 1 or not (curves := results.evaluations()):
        return
    (task,) = results.tasks.values()
    if task.is_numeric:
        name = best.scheme if (best := best_scheme(results)) else next(iter(curves))
        yield from numeric_plots(cast(RegressionEvaluation, curves[name]), f" of {name}")
        return
    which = f"of {task.label}, from the first repeat."
    size = (5.4, 4.2 + 0.1 * len(curves))  # the legend takes a line for every two
    yield Plot(partial(report.plot_roc, curves), f"ROC curves {which}", size)
    yield Plot(
        partial(report.plot_precision_recall, curves), f"Precision-recall curves {which}", size
    )
    if task.costs is not None:
        caption = f"The total cost at each threshold on the score {which}"
        yield Plot(partial(report.plot_cost, curves), caption, size)


def _data_in_brief(results: Results) -> Iterator[Block]:
    if len(results.tasks) > 1:
        yield tables.datasets_table(results.tasks)
    elif results.tasks:
        ((name, task),) = results.tasks.items()
        yield Paragraph(
            f"{name}: {sum(task.counts):,} rows, with the numeric class {task.target}."
            if task.is_numeric
            else report.imbalance_text(name, task.target, task.classes, task.counts, task.label)
        )


def _ending(results: Results, *, page: bool) -> Iterator[Block]:
    if results.source:
        yield from note_blocks(notes_on(results), page=page)
        return
    evaluations = results.first_repeats
    runs = {results.name_of(key): run_of(evaluation) for key, evaluation in evaluations.items()}
    # Only a single data set that is still at hand gets a section with its profile.
    task = next(map(task_of, evaluations.values()), None) if len(results.datasets) == 1 else None
    if page and task is None:
        yield Heading("The data")
        yield from _data_in_brief(results)
    sliders = sliders_of(results) if page else None
    yield from closing_blocks(
        runs, notes_on(results), task, page=page, sliders=sliders, agreement=results.agreement
    )
