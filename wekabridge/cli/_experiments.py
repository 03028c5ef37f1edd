"""compare, evaluate and sweep."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

import wekabridge as wb
from wekabridge import report
from wekabridge._errors import InputError, unknown
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import warn_of_all_but, warn_of_idle
from wekabridge.cli._options import Reading, Showing, Splitting
from wekabridge.cli._printing import picked, tell


@shared.data_command
@click.argument("data", nargs=-1)
@click.option("--scheme", multiple=True, help="In place of the standard remedies. Repeatable.")
@click.option("--base", default="J48", help="The classifier under the standard remedies.")
@shared.splitting
@shared.seed
@shared.costs
@click.option("--metric", default="roc_auc", help="What the finding, the ranks and --table go by.")
@click.option("--baseline", help="The scheme to test against.  [default: the first]")
@click.option(
    "--store",
    type=OutputFile(),
    metavar="PATH",
    help="Keep finished cells here, and resume. Without DATA, show what it has.",
)
@click.option(
    "--table",
    type=OutputFile(),
    multiple=True,
    metavar="FILE",
    help="Write the table as .csv, .md or .tex. Repeatable.",
)
@click.option(
    "--per-fold", type=OutputFile(), metavar="FILE.csv", help="Write every fold's figures."
)
@shared.jobs
@shared.stock
@click.option("--processes", is_flag=True, help="Run cells in worker processes.")
@click.option("--timeout", type=float, help="Seconds that one cell may take.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@shared.showing
@shared.reading
def compare(
    data: tuple[str, ...],
    scheme: tuple[str, ...],
    base: str,
    splitting: Splitting,
    seed: int,
    costs: str | None,
    metric: str,
    baseline: str | None,
    store: str | None,
    table: tuple[str, ...],
    per_fold: str | None,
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
    from wekabridge.experiments import ComparisonView, agreement_values, name_of, named_datasets
    from wekabridge.metrics import metric_named

    if metric_named(metric).needs_costs and data and costs is None:
        raise InputError(f"--metric {metric} needs --costs.")
    for path in table:
        report.check_ending(path, report.TABLE_FORMATS)
    if per_fold is not None:
        report.check_ending(per_fold, (".csv",))
    baseline = baseline and name_of(baseline)
    if data:
        _check_baseline(baseline, scheme)
        if scheme and base == "J48":  # any other base is refused
            warn_of_idle(["base"], "it is for the standard remedies, and --scheme replaces them")
        if scheduler is not None:
            warn_of_idle(["jobs", "processes"], "the cluster's workers run the cells")
        with _showing_what_finished(showing):
            result = wb.compare(
                named_datasets(list(data), lambda source: reading.load(source, splitting)),
                list(scheme) or None,
                base=base,
                **splitting.keywords(reading),
                seed=seed,
                costs=costs,
                positive=reading.positive,
                store=store,
                n_jobs=jobs,
                processes=processes,
                timeout=timeout,
                client=scheduler,
            )
    elif store is not None:
        warn_of_all_but(
            "store metric baseline table per_fold json report plot".split(),
            "without DATA, the store's results are shown as they were run",
        )
        result = wb.open_store(store)
    else:
        raise InputError("Name the data to compare on, as in: wekabridge compare credit-g")
    if store is not None:
        tell(f"{result.computed} cell(s) computed, and {result.reused} taken from {store}.")
    view = ComparisonView(result, metric, baseline)

    def values() -> dict[str, Any]:
        return picked(result, "ok target positive table pooled per_fold notes") | {
            "test_modes": view.test_modes,
            "significance": result.significance(metric, baseline),
            "finding": view.finding(),
            "crosscheck": agreement_values(result),
        }

    showing.show(view, values)
    for path in table:
        result.save_table(path, metric, baseline)
    if per_fold is not None:
        report.save_frame(result.per_fold, per_fold)
    if not result.ok:
        raise SystemExit(1)


@contextmanager
def _showing_what_finished(showing: Showing) -> Iterator[None]:
    """After Ctrl-C. No file is written, as it would pass for the whole result."""
    from wekabridge.experiments import Interrupted

    try:
        yield
    except Interrupted as stop:
        finished = stop.finished
        Showing(showing.json).show(finished, lambda: {"interrupted": True, "table": finished.table})
        tell(f"Interrupted. The {len(finished.pooled)} cell(s) above had finished.")
        raise


def _check_baseline(baseline: str | None, schemes: tuple[str, ...]) -> None:
    from wekabridge.experiments import named_models
    from wekabridge.schemes import REMEDIES

    names = named_models(schemes) if schemes else REMEDIES
    if baseline is not None and baseline not in names:
        raise unknown("scheme", baseline, names)


@shared.data_command
@click.argument("data")
@shared.scheme
@shared.splitting
@shared.seed
@shared.costs
@click.option(
    "--predictions", type=OutputFile(), metavar="FILE.csv", help="Write each row's prediction."
)
@shared.jobs
@shared.stock
@shared.showing
@shared.reading
def evaluate(
    data: str,
    scheme: str,
    splitting: Splitting,
    seed: int,
    costs: str | None,
    predictions: str | None,
    jobs: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Test one Weka classifier, as Weka would."""
    from wekabridge.experiments import agreement_values
    from wekabridge.metrics import measures_of

    if predictions is not None:
        report.check_ending(predictions, (".csv",))
    result = wb.evaluate(
        scheme,
        reading.load(data, splitting),
        seed=seed,
        **splitting.keywords(reading),
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )

    def values() -> dict[str, Any]:
        about = (
            picked(result, "ok scheme versions test_mode target positive")
            | measures_of(result).overall
        )
        matrices = {
            "classes": result.predictions.classes,
            "confusion": measures_of(result).confusion,
            "costs": measures_of(result).costs,
        }
        tables = picked(result, "per_class weighted per_fold notes")
        return about | matrices | tables | {"crosscheck": agreement_values(result)}

    showing.show(result, values)
    if predictions is not None:
        result.predictions.to_csv(predictions)
    if not result.ok:
        raise SystemExit(1)


@shared.data_command
@click.argument("data")
@click.option(
    "--vary",
    required=True,
    metavar="NAME=A,B,C",
    help="cost, smote, undersample, threshold, or a Weka option such as C.",
)
@shared.scheme
@shared.splitting
@shared.seed
@shared.costs
@shared.jobs
@shared.stock
@shared.showing
@shared.reading
def sweep(
    data: str,
    vary: str,
    scheme: str,
    splitting: Splitting,
    seed: int,
    costs: str | None,
    jobs: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Try several settings, and draw them as points of a ROC curve."""
    parameter, equals, texts = vary.partition("=")
    if not equals or not parameter.strip():
        raise InputError("Write --vary as NAME=A,B,C, such as --vary cost=1,2,5,10.")
    values = [shared.typed_value(text.strip()) for text in texts.split(",") if text.strip()]
    result = wb.sweep(
        scheme,
        reading.load(data, splitting),
        parameter.strip(),
        values,
        **splitting.keywords(reading),
        seed=seed,
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )
    names = (
        "ok parameter target positive points curve hull roc_auc hull_auc breakeven cheapest notes"
    )
    mode = {"test_mode": next(iter(result.evaluations.values())).test_mode}
    showing.show(result, lambda: picked(result, names) | mode, ok=result.ok)
