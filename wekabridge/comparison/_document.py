"""A comparison as a document, and as JSON values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

from wekabridge import report
from wekabridge.comparison import _tables as tables
from wekabridge.comparison._answer_table import answer_table, other_metrics_table
from wekabridge.comparison._costs import cost_tables, sole_cost_table
from wekabridge.comparison._finding import Finding, delong_if_any, finding_of, ranks_text
from wekabridge.comparison._ranks import Ranks, ranks_if_any
from wekabridge.comparison._results import Results
from wekabridge.comparison._significance import intervals, t_tests
from wekabridge.comparison._sliders import sliders_of
from wekabridge.evaluation import (
    Note,
    RegressionEvaluation,
    checked,
    closing_blocks,
    first_few,
    gathered,
    in_sentence,
    note_blocks,
    notes_of,
    numeric_plots,
    run_of,
    sought,
    task_of,
)
from wekabridge.report import (
    Block,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Plot,
    Table,
    joined,
)

_RANK_TESTS = {
    "nemenyi": "A bar joins schemes that lie within Nemenyi's critical difference.",
    "wilcoxon": "A bar joins schemes that do not differ by Wilcoxon's test with Holm's correction.",
}
_MIXED_ENCODINGS = (
    "The labels were encoded as 0/1 columns (one-hot), while the other models got them as "
    "declared, so a difference may come from the encoding alone. To give all the same columns, "
    "pass encoding='one-hot'."
)
_NESTED = (
    "Each training set holds the earlier ones, which the corrected t-test does not allow for, so "
    "its p-values are rough."
)
_PICKED = "The winner was picked on these very tests, so it may do worse on new rows."


def document(results: Results, medium: Medium) -> Document:
    return Document(_title(results), list(_blocks(results, medium)))


def _title(results: Results) -> str:
    names, metric = results.datasets, results.metric
    where = joined(names) if len(names) <= 3 else f"{len(names)} data sets"
    if metric.needs_costs:
        return f"{where}: which scheme costs least?"
    if len(results.tasks) != 1:
        return f"{where}: which scheme has the best {in_sentence(metric)}?"
    (task,) = results.tasks.values()
    return (
        f"{where}: which scheme {'predicts' if task.is_numeric else 'finds'} {sought(task)} best?"
    )


def summary_values(results: Results) -> dict[str, Any]:
    """What the document says, for JSON."""
    ranks = ranks_if_any(results)
    values = {
        "test_modes": tables.design_texts(results),
        "metric": results.metric.name,
        "significance": t_tests(results),
        "intervals": intervals(results),
        "finding": finding_of(results).text,
        "rank_tests": ranks and ranks_text(results, ranks),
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


def notes_on(results: Results, only_for: Finding | None = None) -> list[str]:
    """Each once. With a finding, they are only those that could change it."""
    runs = {key: run_of(evaluation) for key, evaluation in results.first_repeats.items()}
    notes = [*(results.differences or ()), *results.notes]
    as_declared = {dataset for (dataset, _), run in runs.items() if run.encoding == "declared"}
    one_hot = [key for key, run in runs.items() if run.encoding == "one-hot"]
    if apart := [results.name_of(key) for key in one_hot if key[0] in as_declared]:
        notes.append(f"{first_few(apart)}: {_MIXED_ENCODINGS}")
    if any(design.key == "time" for design in results.designs.values()) and not results.untestable:
        notes.append(_NESTED)

    def matters(note: Note, scheme: str) -> bool:
        if only_for is None or note.about == "test":
            return True
        is_used = note.about == "model" or only_for.threshold == "costs"
        return scheme == only_for.best and is_used

    of_data = {dataset: run.task.notes for (dataset, _), run in runs.items()}
    of_runs = {
        results.name_of(key): [
            n for n in notes_of(run) if n.general not in run.task.notes and matters(n, key[1])
        ]
        for key, run in runs.items()
    }
    notes += gathered({name: map(Note, own) for name, own in of_data.items()})
    return list(dict.fromkeys(notes + gathered(of_runs)))


def rank_plots(results: Results, ranks: Ranks | None) -> Iterator[Plot]:
    """Nemenyi's diagram, and then the one by Wilcoxon's tests."""
    if ranks is None:
        return
    for test, words in _RANK_TESTS.items():
        size = report.rank_plot_size(ranks.mean_ranks, ranks._groups(test))
        yield Plot(
            partial(ranks._draw, test),
            f"Mean ranks by {in_sentence(results.metric)}. {words}",
            size,
        )


def _blocks(results: Results, medium: Medium) -> Iterator[Block]:
    page, ranks = medium == "page", ranks_if_any(results)
    found = finding_of(results)
    yield checked(found.text, results.agreement)
    yield (main := answer_table(results, ranks, found))
    yield from _unfinished(results)
    if len({role.base for role in results.roles.values()}) > 1:
        yield tables.bases_table(results)
    if len(results.datasets) > 1:
        yield from _across_datasets(results, ranks)
    elif medium != "text" and sole_cost_table(results) is not None:
        yield from report.cost_matrix_blocks(next(iter(results.first_repeats.values())))
    if medium != "text" and (details := list(_details(results, ranks, main))):
        yield Folded("The tests of significance, and further figures", details)
    if len(results.datasets) == 1 and (curves := list(_curves(results, found))):
        yield from [Heading("The plots"), *curves] if page else curves
    notes = notes_on(results, found if medium == "text" else None)
    if found.pays and len(results.schemes) > 1 and len(results.datasets) == 1:
        notes.append(_PICKED)
    yield from _ending(results, found, notes, page=page)


def _across_datasets(results: Results, ranks: Ranks | None) -> Iterator[Block]:
    if ranks is not None:
        yield Heading("On each data set")
        yield tables.by_dataset(results, ranks, has_footer=False)
    for other in (results.by(name) for name in results.asked if name != results.metric.name):
        yield tables.by_dataset(other, ranks_if_any(other))
    if costs := cost_tables(results):
        yield tables.cheapest_table(costs)
    if results.tasks:
        yield tables.datasets_table(results.tasks)
    if ranks is not None:
        yield Heading("Across the data sets")
        yield Paragraph(ranks_text(results, ranks))
        yield from rank_plots(results, ranks)


def _details(results: Results, ranks: Ranks | None, main: Table) -> Iterator[Block]:
    """What only a referee needs."""
    if len(results.datasets) > 1:
        if ranks is not None and len(results.controls) == 1:
            yield tables.control_table(ranks, results.controls[0])
        return
    if not results.untestable or delong_if_any(results) is not None:
        yield tables.tests_table(results)
    if others := other_metrics_table(results, main):
        yield others


def _unfinished(results: Results) -> Iterator[Block]:
    for (dataset, scheme), cells in results.repeats.items():
        where = f" on {dataset}" if len(results.datasets) > 1 else ""
        for status, cause in dict.fromkeys((cell.status, cell.cause) for cell in cells):
            if status != "done":
                text = f"{scheme} {status}{where}: {cause}"
                yield Paragraph(text, "alert" if status == "failed" else "note")


def _curves(results: Results, found: Finding) -> Iterator[Block]:
    if not (curves := results.evaluations()):
        return
    (task,) = results.tasks.values()
    if task.is_numeric:
        name = found.best or next(iter(curves))
        yield from numeric_plots(cast(RegressionEvaluation, curves[name]), f" of {name}")
        return
    is_repeated = len(results.cells) > len(results.repeats)
    which = f"for {sought(task)}{', from the first repeat' if is_repeated else ''}."
    size = (5.4, 4.2 + 0.1 * len(curves))  # the legend takes a line for every two
    yield Plot(partial(report.plot_roc, curves), f"ROC curves {which}", size)
    yield Plot(
        partial(report.plot_precision_recall, curves), f"Precision-recall curves {which}", size
    )
    if task.costs is not None:
        caption = f"The total cost at each threshold on the score {which}"
        yield Plot(partial(report.plot_cost, curves), caption, size)


def _ending(results: Results, found: Finding, notes: list[str], *, page: bool) -> Iterator[Block]:
    if results.source:
        yield from note_blocks([*notes, confirmation(results)], page=page)
        return
    evaluations = results.first_repeats
    runs = {results.name_of(key): run_of(evaluation) for key, evaluation in evaluations.items()}
    # Only a single data set that is still at hand gets a section with its profile.
    task = next(map(task_of, evaluations.values()), None) if len(results.datasets) == 1 else None
    sliders = sliders_of(results, found) if page else None
    yield from closing_blocks(
        runs, notes, task, page=page, sliders=sliders, agreement=results.agreement
    )
