"""compare and study."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import click

import wekabridge as wb
from wekabridge import report
from wekabridge._errors import InputError
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile, StrictCommand
from wekabridge.cli._idle import typed_options, warn_of_all_but, warn_of_idle
from wekabridge.cli._lineup import Lineup
from wekabridge.cli._options import Reading, Showing, Splitting
from wekabridge.cli._printing import picked, tell

if TYPE_CHECKING:
    from wekabridge.comparison import ComparisonView

#: The options that still apply to results which are only shown.
_OF_SHOWING = "metric baseline table per_fold json report plot".split()


@shared.data_command
@click.argument("data", nargs=-1)
@click.option(
    "--remedy",
    multiple=True,
    metavar="NAME",
    help="Run this remedy, or 'all' of them. `wekabridge schemes` lists them. Repeatable.  "
    "[default: the six standard remedies]",
)
@click.option(
    "--base",
    default=["J48"],
    multiple=True,
    help="Apply the remedies to this Weka classifier. Repeatable.",
)
@click.option(
    "--scheme",
    multiple=True,
    metavar="[NAME=]SCHEME",
    help="Test this Weka classifier in place of the six standard remedies. Repeatable.",
)
@shared.splitting
@shared.seed
@shared.costs
@click.option(
    "--metric",
    default="roc_auc",
    help="Base the finding, the ranks and --table on this metric. With --costs, the default "
    "is total_cost.",
)
@click.option(
    "--baseline", help="Test the other schemes against this one.  [default: Baseline, or the first]"
)
@click.option(
    "--store",
    type=OutputFile(),
    metavar="PATH",
    help="Keep each finished run in this file, and resume from it. Without DATA, show the "
    "results that it holds.",
)
@click.option(
    "--results",
    metavar="FILE",
    help="Read results in place of DATA: a file from Weka's Experimenter, or a table of data"
    " set, scheme and score.",
)
@click.option(
    "--lower-is-better", is_flag=True, help="Say that the scores of --results are losses."
)
@click.option(
    "--table",
    type=OutputFile(),
    multiple=True,
    metavar="FILE",
    help="Write the table as .csv, .md or .tex. Repeatable.",
)
@click.option(
    "--per-fold",
    type=OutputFile(),
    metavar="FILE.csv",
    help="Write every fold's metrics, training time and model size.",
)
@click.option(
    "--save-study",
    type=OutputFile(),
    metavar="FILE.toml",
    help="Write a study file, from which `wekabridge study` runs the comparison again.",
)
@shared.jobs
@shared.stock
@click.option(
    "--processes",
    is_flag=True,
    help="Run the models in worker processes, so that a crash does not stop the rest.",
)
@click.option(
    "--timeout",
    type=float,
    help="Give up on a run (one data set, scheme and repeat) after this many seconds.",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster whose scheduler has this address.",
)
@shared.showing
@shared.reading
def compare(
    data: tuple[str, ...],
    remedy: tuple[str, ...],
    base: tuple[str, ...],
    scheme: tuple[str, ...],
    splitting: Splitting,
    seed: int,
    costs: str | None,
    metric: str,
    baseline: str | None,
    store: str | None,
    results: str | None,
    lower_is_better: bool,
    table: tuple[str, ...],
    per_fold: str | None,
    save_study: str | None,
    jobs: int,
    processes: bool,
    timeout: float | None,
    scheduler: str | None,
    reading: Reading,
    showing: Showing,
) -> None:
    """Compare the remedies, or other schemes, on the same folds.

    DATA is one data set, several, or a folder of them.
    """
    from wekabridge.comparison import (
        ComparisonView,
        named_datasets,
        per_fold_with_fits,
        write_study,
    )
    from wekabridge.data import column_names
    from wekabridge.evaluation import name_of
    from wekabridge.metrics import metric_named, names_columns, with_columns_as

    endings = [
        (per_fold, (".csv",)),
        (save_study, (".toml",)),
        *((t, report.TABLE_FORMATS) for t in table),
    ]
    for path, allowed in endings:
        if path is not None:
            report.check_ending(path, allowed)
    asked = metric if "metric" in typed_options() else None
    baseline = baseline and name_of(baseline)
    lineup, command = Lineup(remedy, base, scheme), None
    if results is not None:
        if data or store:
            raise InputError(
                "--results takes the place of DATA and --store. Give only one of them."
            )
        options = {k: v for k, v in reading.keywords.items() if k not in ("target", "partitioning")}
        warn_of_all_but(
            [*_OF_SHOWING, "results", "lower_is_better", *options], "the results are already made"
        )
        result = wb.read_results(results, lower_is_better=lower_is_better, **options)
    elif data:
        lineup.check(baseline)
        warn_of_idle(["lower_is_better"], "it is for --results")
        if scheduler is not None:
            warn_of_idle(["jobs", "processes"], "the cluster's workers run the cells")
        if metric_named(metric).needs_costs and costs is None:
            raise InputError(f"--metric {metric} needs --costs.")
        datasets = named_datasets(list(data), lambda source: reading.load(source, splitting))
        with _showing_what_finished(showing):
            result = wb.compare(
                datasets,
                **lineup.keywords,
                **splitting.keywords(reading),
                seed=seed,
                costs=costs,
                positive=reading.positive,
                metrics=asked,
                store=store,
                n_jobs=jobs,
                processes=processes,
                timeout=timeout,
                client=scheduler,
            )
        typed = costs
        if costs is not None and splitting.columns and names_columns(costs):
            # train leaves the design's columns out, so that a5 would be another column.
            names = column_names(next(iter(datasets.values())))
            typed = with_columns_as(costs, lambda number: names[number - 1])
        command = partial(lineup.training_command, data[0], typed, reading, splitting)
    elif store is not None:
        warn_of_all_but(
            ["store", *_OF_SHOWING], "without DATA, the store's results are shown as they were run"
        )
        result = wb.open_store(store)
    else:
        raise InputError("Name the data to compare on, as in: wekabridge compare credit-g")
    if store is not None:
        tell(f"{result.computed} cell(s) computed, and {result.reused} taken from {store}.")
    view = ComparisonView(result, asked, baseline, command)
    showing.show(view, partial(_values, result, view))
    for path in table:
        view.save_table(path)
        tell(f"Wrote {path}")
    if per_fold is not None:
        report.save_frame(per_fold_with_fits(result), per_fold)
        tell(f"Wrote {per_fold}")
    if save_study is not None and data:
        outputs = {
            "table": table,
            "per_fold": per_fold,
            "store": store,
            "report": showing.report,
            "plot": showing.plot,
        }
        study = {
            "data": data,
            **lineup.study,
            "metrics": [view.metric.name],
            "baseline": baseline,
            "costs": costs,
        }
        write_study(
            save_study, study | _as_study(reading, splitting, seed) | {"outputs": outputs}, result
        )
        tell(f"Wrote {save_study}")
    if not result.ok:
        raise SystemExit(1)


def _as_study(reading: Reading, splitting: Splitting, seed: int) -> dict[str, Any]:
    keywords = reading.keywords
    design = vars(splitting) | {"seed": seed, "partitioning": keywords.pop("partitioning", None)}
    design["shuffle"] = False if design.pop("preserve_order") else None
    design["folds"] = splitting.folds and shared.typed_value(splitting.folds)
    return {"positive": reading.positive, "design": design, "reading": keywords}


def _values(result: wb.Comparison, view: ComparisonView) -> dict[str, Any]:
    from wekabridge.evaluation import agreement_values

    values = picked(result, "ok target positive table pooled per_fold notes") | {
        "test_modes": view.test_modes,
        "metric": view.metric.name,
        "significance": view.tests,
        "intervals": result.intervals(view.metric.name, view.baseline),
        "finding": view.finding(),
        "crosscheck": agreement_values(result),
    }
    optional = {
        "cost_table": view.costing.frame if view.costing else None,
        "delong": view.delong,
        "mean_ranks": view.ranks and view.ranks.mean_ranks,
    }
    return values | {name: value for name, value in optional.items() if value is not None}


@contextmanager
def _showing_what_finished(showing: Showing) -> Iterator[None]:
    """After Ctrl-C. No file is written, as it would pass for the whole result."""
    from wekabridge.comparison import Interrupted

    try:
        yield
    except Interrupted as stop:
        finished = stop.finished
        Showing(showing.json).show(finished, lambda: {"interrupted": True, "table": finished.table})
        tell(f"Interrupted. The {len(finished.pooled)} cell(s) above had finished.")
        raise


@click.command(cls=StrictCommand)
@click.argument("source", metavar="STUDY.toml")
@click.option(
    "--fresh", is_flag=True, help="Compute every result again, and leave the store alone."
)
@shared.jobs
@shared.stock
@shared.json
def study(source: str, fresh: bool, jobs: int, json: bool) -> None:
    """Run or resume a study file, and write its outputs.

    If the file records an earlier run, the command says what differs from it.
    """
    from wekabridge.comparison import Study

    plan, showing = Study(source), Showing(json)
    with _showing_what_finished(showing):
        result = plan.run(fresh=fresh, n_jobs=jobs)
    if not fresh:
        tell(f"{result.computed} cell(s) computed, and {result.reused} taken from {plan.store}.")
    view = plan.view(result)
    showing.show(view, lambda: _values(result, view) | {"differences": plan.differences})
    if plan.file.table("record") and not plan.differences:
        tell("The versions, the data and the results are those of the record.")
    for path in plan.write_outputs(result):
        tell(f"Wrote {path}")
    if not result.ok:
        raise SystemExit(1)
