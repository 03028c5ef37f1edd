"""compare, evaluate and sweep."""

from typing import Annotated, Any

from typer import Argument, Option

import wekabridge as wb
from wekabridge._errors import InputError, unknown
from wekabridge._files import check_writable
from wekabridge.cli import _options as shared
from wekabridge.cli._options import Reading, Showing, command
from wekabridge.cli._printing import agreement_values, picked, tell


@command
def compare(
    reading: Reading,
    showing: Showing,
    data: Annotated[
        list[str] | None, Argument(help=f"{shared.DATA_HELP} Or several, or a folder.")
    ] = None,
    scheme: Annotated[
        list[str] | None, Option(help="In place of the standard remedies. Repeatable.")
    ] = None,
    base: Annotated[str, Option(help="The classifier under the standard remedies.")] = "J48",
    folds: shared.Folds = 10,
    repeats: Annotated[
        int, Option(help="Of the cross-validation, with one seed after another.")
    ] = 1,
    seed: shared.Seed = 1,
    costs: shared.Costs = None,
    metric: Annotated[
        str, Option(help="What the finding, the ranks and --table go by.")
    ] = "roc_auc",
    baseline: Annotated[
        str | None, Option(help="The scheme to test against.  [default: the first]")
    ] = None,
    store: Annotated[
        str | None,
        Option(
            metavar="PATH",
            help="Keep finished cells here, and resume. Without DATA, show what it has.",
        ),
    ] = None,
    table: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Write the table as .csv, .md or .tex. Repeatable."),
    ] = None,
    per_fold: Annotated[
        str | None, Option(metavar="FILE.csv", help="Write every fold's figures.")
    ] = None,
    jobs: shared.Jobs = -1,
    processes: Annotated[
        bool, Option("--processes", help="Run cells in worker processes.")
    ] = False,
    timeout: Annotated[float | None, Option(help="Seconds that one cell may take.")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Compare the imbalance remedies, or other schemes, on the same folds."""
    from wekabridge.experiments._grid.compare import named_datasets
    from wekabridge.experiments._grid.comparison import METRICS
    from wekabridge.experiments._learners import name_of
    from wekabridge.report import _output
    from wekabridge.report._comparison_blocks import ComparisonView

    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    if metric.endswith("_cost") and data and costs is None:
        raise InputError(f"--metric {metric} needs --costs.")
    if scheme and base != "J48":
        raise InputError("--base is for the standard remedies, so it cannot go with --scheme.")
    for path in table or []:
        _output.check_ending(path, _output.TABLE_FORMATS)
    if per_fold is not None:
        _output.check_ending(per_fold, (".csv",))
    if data:
        result = wb.compare(
            named_datasets(data, reading.load),
            scheme or None,
            base=base,
            folds=folds,
            repeats=repeats,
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
        result = wb.open_store(store)
    else:
        raise InputError("Name the data to compare on, as in: wekabridge compare credit-g")
    if store is not None:
        tell(f"{result.computed} cell(s) computed, and {result.reused} taken from {store}.")
    baseline = baseline and name_of(baseline)
    for path in table or []:
        result.save_table(path, metric, baseline)
    if per_fold is not None:
        _output.save_frame(result.per_fold, per_fold)
    view = ComparisonView(result, metric, baseline)

    def values() -> dict[str, Any]:
        return picked(result, "ok positive table pooled per_fold notes") | {
            "significance": result.significance(metric, baseline),
            "finding": view.finding(),
            "crosscheck": agreement_values(result._agreement),
        }

    showing.show(view, values, ok=result.ok)


@command
def evaluate(
    reading: Reading,
    showing: Showing,
    data: shared.Data,
    scheme: shared.Scheme = "J48",
    folds: shared.OptionalFolds = None,
    split: shared.Split = None,
    test: shared.Test = None,
    seed: shared.Seed = 1,
    costs: shared.Costs = None,
    predictions: Annotated[
        str | None, Option(metavar="FILE.csv", help="Write each row's prediction.")
    ] = None,
    jobs: shared.Jobs = -1,
) -> None:
    """Test one Weka classifier, as Weka would."""
    if predictions is not None:
        check_writable(predictions)
    training = reading.load(data)
    result = wb.evaluate(
        scheme,
        training,
        folds,
        seed,
        split=split,
        test=reading.load_like(test, training),
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )
    if predictions is not None:
        result.predictions.to_csv(predictions)

    def values() -> dict[str, Any]:
        about = picked(result, "ok scheme versions test_mode positive") | result._overall
        matrices = {
            "classes": training.classes,
            "confusion": result._confusion,
            "costs": result._costs,
        }
        tables = picked(result, "per_class weighted per_fold notes")
        return about | matrices | tables | {"crosscheck": agreement_values(result._agreement)}

    showing.show(result, values, ok=result.ok)


@command
def sweep(
    reading: Reading,
    showing: Showing,
    data: shared.Data,
    vary: Annotated[
        str,
        Option(
            metavar="NAME=A,B,C",
            help="cost, smote, undersample, threshold, or a Weka option such as C.",
        ),
    ],
    scheme: shared.Scheme = "J48",
    folds: shared.Folds = 10,
    seed: shared.Seed = 1,
    costs: shared.Costs = None,
    jobs: shared.Jobs = -1,
) -> None:
    """Try several settings, and draw them as points of a ROC curve."""
    parameter, equals, texts = vary.partition("=")
    if not equals or not parameter.strip():
        raise InputError("Write --vary as NAME=A,B,C, such as --vary cost=1,2,5,10.")
    values = [shared.typed_value(text.strip()) for text in texts.split(",") if text.strip()]
    result = wb.sweep(
        scheme,
        reading.load(data),
        parameter.strip(),
        values,
        folds=folds,
        seed=seed,
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )
    names = "ok parameter positive points curve hull roc_auc hull_auc breakeven cheapest notes"
    showing.show(result, lambda: picked(result, names), ok=result.ok)
