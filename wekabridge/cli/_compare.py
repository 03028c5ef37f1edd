"""compare and study."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import click

import wekabridge as wb
from wekabridge import report
from wekabridge._errors import InputError
from wekabridge._shell import as_argument
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile, StrictCommand
from wekabridge.cli._idle import refuse_all_but, refuse_idle, typed_options
from wekabridge.cli._modelling import learns_from_costs
from wekabridge.cli._next import Step, holding_out, looking_further, step, unused
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import print_json, print_text, tell
from wekabridge.cli._short_jobs import expect_standard_remedies

if TYPE_CHECKING:
    from wekabridge.comparison import Study
    from wekabridge.splits import DesignRequest

#: The options that still apply to results which are only shown.
_OF_SHOWING = "metric baseline table per_fold json report plot".split()
_OF_RESULTS = "results lower_is_better scheme folds split".split()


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
@shared.design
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
    " set, scheme and score. --scheme then picks among its schemes, and --folds or --split says"
    " how it was tested.",
)
@click.option(
    "--lower-is-better/--higher-is-better",
    default=None,
    help="Say which way the scores of --results are better, if their name does not.",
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
    design: DesignRequest,
    costs: str | None,
    metric: str,
    baseline: str | None,
    store: str | None,
    results: str | None,
    lower_is_better: bool | None,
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
    from wekabridge import comparison  # whose names load at first use, and some of them pandas
    from wekabridge.evaluation import name_of

    for path, endings in [(per_fold, (".csv",)), (save_study, (".toml",))]:
        if path is not None:
            report.check_ending(path, endings)
    for path in table:
        report.check_ending(path, report.TABLE_FORMATS)
    asked = metric if "metric" in typed_options() else None
    baseline, study = baseline and name_of(baseline), None
    if results is not None:
        if data or store:
            raise InputError(
                "--results takes the place of DATA and --store. Give only one of them."
            )
        options = reading.options.given()
        refuse_all_but([*_OF_SHOWING, *_OF_RESULTS, *options], "the results are already made")
        options |= {
            key: getattr(design, key) for key in typed_options().keys() & {"folds", "split"}
        }
        result = wb.read_results(
            results,
            metric=asked,
            baseline=baseline,
            lower_is_better=lower_is_better,
            schemes=scheme or None,
            **options,
        )
    elif data:
        refuse_idle(["lower_is_better"], "it is for --results")
        if scheduler is not None:
            refuse_idle(["jobs", "processes"], "the cluster's workers run the cells")
        if scheme and not remedy and base == ("J48",):  # any other base is refused
            refuse_idle(["base"], "it is for the standard remedies, and --scheme replaces them")
        files = {"per_fold": per_fold, "report": showing.report, "plot": showing.plot}
        study = comparison.Study(
            data,
            _named(scheme),
            remedy,
            base,
            metrics=[] if asked is None else [asked],
            baseline=baseline,
            costs=costs,
            positive=reading.positive,
            as_is=bool(reading.options.as_is),
            design=design,
            partitioning=reading.partitioning,
            reading=reading.options,
            target=reading.target,
            store=store,
            outputs={"table": table} | {key: (path,) for key, path in files.items() if path},
        )
        tables = study.load()
        if not (scheme or remedy or processes or scheduler) and base == ("J48",):
            expect_standard_remedies(tables.values(), design)
        with _showing_what_finished(json=showing.json):
            result = study.run(
                tables, n_jobs=jobs, processes=processes, timeout=timeout, client=scheduler
            )
    elif store is not None:
        refuse_all_but(
            ["store", *_OF_SHOWING], "without DATA, the store's results are shown as they were run"
        )
        result = wb.open_store(store, metric=asked, baseline=baseline)
    else:
        raise InputError("Name the data to compare on, as in: wekabridge compare credit-g")
    if store is not None:
        tell(f"{result.computed} cell(s) computed, and {result.reused} taken from {store}.")
    showing.show(result, then=_after(result, study) or _to_write(data, store))
    for path in table:
        result.save_table(path)
        tell(f"Wrote {path}")
    if per_fold is not None:
        comparison.save_folds(result, per_fold)
        tell(f"Wrote {per_fold}")
    if save_study is not None and study is not None:
        study.save(save_study, result)
        tell(f"Wrote {save_study}")
    if not result.ok:
        raise SystemExit(1)


def _named(schemes: Sequence[str]) -> dict[str, str]:
    """From texts of the form [NAME=]SCHEME."""
    from wekabridge.comparison import distinctly_named
    from wekabridge.evaluation import name_of

    pairs = []
    for text in schemes:
        name, equals, rest = text.partition("=")
        is_named = equals and name.strip() and " -" not in name  # or = is inside an option
        pairs.append((name.strip(), rest.strip()) if is_named else (name_of(text), text))
    return distinctly_named(pairs)


def _after(result: wb.Comparison, study: Study | None) -> Step | None:
    from wekabridge.comparison import finding_of, results_of

    if study is None:
        return None
    results, data = results_of(result), study.data[0]
    found, is_typed = finding_of(results), study.file is None
    if is_typed and any(design.key == "training" for design in results.designs.values()):
        return holding_out("compare", *study.data)
    if len(results.datasets) != len(study.data) or os.path.isdir(data):
        return None
    if found.best is not None and found.pays:
        where = f" on {results.datasets[0]}" if study.data[1:] else ""
        return Step(f"To train it{where}", _train_command(study, found.best, found.threshold))
    is_numeric = any(task.is_numeric for task in results.tasks.values())
    if not is_typed or study.data[1:] or (is_numeric and "RandomForest" in results.schemes):
        return None
    return looking_further(data, is_numeric=is_numeric)


def _to_write(data: Sequence[str], store: str | None) -> Step | None:
    """Where there is no one model to train. With a store, it computes nothing again."""
    kept = ["--store", store] if store else []
    for option, name in [("table", "table.tex"), ("report", "report.html")]:
        if option not in typed_options():
            flags = [*kept, f"--{option}", unused(name)]
            return step(f"To write the {option}", "compare", *data, flags=flags)
    return None


def _train_command(study: Study, scheme: str, threshold: str | None) -> list[str]:
    """It states the same task in the user's own words, so it trains the model that was tested."""
    from wekabridge.splits import Column

    model, design = study.named_schemes()[scheme], study.design
    if isinstance(model, str):
        options: dict[str, str | None] = {"--scheme": model}
        uses_costs = learns_from_costs(model, None)
    else:
        options = {"--remedy": model.remedy, "--base": None if model.base == "J48" else model.base}
        uses_costs = learns_from_costs(model.base, model.remedy)
    options |= {
        "--costs": study.costs if uses_costs or threshold == "costs" else None,
        "--threshold": threshold,
        "--positive": study.positive,
        "--groups": design.groups,
        "--time": design.time,
        "--fold-column": design.folds.name if isinstance(design.folds, Column) else None,
    }
    words = [
        word for flag, value in options.items() if value is not None for word in (flag, str(value))
    ]
    reading = replace(study.reading, as_is=study.as_is or None)
    words += Reading(study.target, None, reading, study.partitioning).flags
    return ["wekabridge", "train", as_argument(study.data[0]), *words, "--out", unused("model.wbm")]


@contextmanager
def _showing_what_finished(*, json: bool) -> Iterator[None]:
    """After Ctrl-C. No file is written, as it would pass for the whole result."""
    from wekabridge.comparison import Interrupted

    try:
        yield
    except Interrupted as stop:
        if json:
            print_json({"interrupted": True, "table": stop.finished.table})
        else:
            print_text(stop.finished)
        tell(f"Interrupted. The {len(stop.finished.pooled)} cell(s) above had finished.")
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
    from wekabridge.comparison import Study, results_of

    study = Study.read(source)
    with _showing_what_finished(json=json):
        result = study.run(fresh=fresh, n_jobs=jobs)
    if not fresh:
        tell(f"{result.computed} cell(s) computed, and {result.reused} taken from {study.store}.")
    Showing(json).show(result, then=_after(result, study))
    if study.file and study.file.table("record") and not results_of(result).differences:
        tell("The versions, the data and the results are those of the record.")
    for path in study.write_outputs(result):
        tell(f"Wrote {path}")
    if not result.ok:
        raise SystemExit(1)
