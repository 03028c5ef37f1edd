"""crosscheck and replay."""

import click

import wekabridge as wb
from wekabridge._errors import InputError
from wekabridge.cli import _options as shared
from wekabridge.cli._idle import warn_of_idle
from wekabridge.cli._options import Reading, Showing, Splitting
from wekabridge.cli._printing import picked


@shared.data_command
@click.argument("data", required=False)
@click.option("--scheme", help=f"{shared.SCHEME_HELP}  [default: J48]")
@click.option(
    "--predictions",
    metavar="FILE",
    help="Check the predictions in this CSV file, in place of DATA.",
)
@click.option(
    "--methods",
    is_flag=True,
    help="Run each remedy in both Weka and scikit-learn, in place of one scheme.",
)
@click.option(
    "--rerun/--no-rerun",
    default=None,
    help="Have Weka read the data as ARFF, and divide, train and score it again.  [default: "
    "with DATA and a scheme]",
)
@shared.splitting
@shared.seed
@shared.costs
@shared.stock
@shared.showing
@shared.reading
def crosscheck(
    data: str | None,
    scheme: str | None,
    predictions: str | None,
    methods: bool,
    rerun: bool | None,
    splitting: Splitting,
    seed: int,
    costs: str | None,
    reading: Reading,
    showing: Showing,
) -> None:
    """Say whether Weka, native Python and scikit-learn agree.

    All three score the same predictions. With DATA, Weka also runs the whole experiment again.
    """
    if rerun and (predictions is not None or methods):
        raise InputError("--rerun is for DATA and --scheme, not for --predictions or --methods.")
    if predictions is not None:
        if methods or splitting.is_given or data is not None or scheme is not None:
            raise InputError("--predictions needs no data, scheme or folds. Give one or the other.")
        warn_of_idle(["seed", "repeats", "partitioning"], "the predictions are already made")
        made = wb.Predictions.from_csv(
            predictions, positive=reading.positive, target=reading.target, **vars(reading.options)
        )
        check = wb.crosscheck(made, costs=costs, positive=reading.positive)
    elif data is None:
        raise InputError("Give DATA and --scheme, or --predictions FILE.")
    elif methods:
        if scheme is not None:
            raise InputError("--methods runs its own schemes, so it takes no --scheme.")
        both = wb.side_by_side(
            reading.load(data, splitting),
            seed=seed,
            **splitting.keywords(reading),
            costs=costs or "balanced",
            positive=reading.positive,
        )
        showing.show(
            both, lambda: picked(both, "ok test_mode target positive table recomputed"), ok=both.ok
        )
        return
    else:
        result = wb.evaluate(
            scheme or "J48",
            reading.load(data, splitting),
            seed=seed,
            **splitting.keywords(reading),
            costs=costs,
            positive=reading.positive,
        )
        check = wb.crosscheck(result, rerun=rerun is not False)
    showing.show(
        check,
        lambda: picked(check, "ok target table notes") | {"summary": check.summary()},
        ok=check.ok,
    )


@shared.data_command
@click.argument("result", metavar="RESULT.txt")
@click.argument("data")
@click.option("--scheme", help="Rerun this Weka classifier, if the text does not name one.")
@click.option(
    "--seed",
    type=int,
    help="Divide the rows with this seed, which Weka does not print.  [default: 1]",
)
@shared.splitting
@shared.costs
@shared.showing
@shared.reading
def replay(
    result: str,
    data: str,
    scheme: str | None,
    seed: int | None,
    splitting: Splitting,
    costs: str | None,
    reading: Reading,
    showing: Showing,
) -> None:
    """Rerun a result that Weka printed, and check each value.

    RESULT.txt is text from Weka's Explorer or command line.
    """
    from pathlib import Path

    from wekabridge.io import format_of
    from wekabridge.metrics import measures_of

    if format_of(result) in ("arff", "keel", "xlsx", "parquet"):
        raise InputError(f"{result} is data. Give the result's text first, and then the data.")
    replayed = wb.replay(
        Path(result),
        reading.load(data, splitting),
        scheme=scheme,
        seed=seed,
        **splitting.keywords(reading),
        costs=costs,
        positive=reading.positive,
    )
    runs = {"as_run": replayed.evaluation, "without_leak": replayed.without_leak}
    showing.show(
        replayed,
        lambda: (
            picked(replayed, "ok table notes")
            | {"target": replayed.evaluation.target}
            | {name: run and measures_of(run).for_positive() for name, run in runs.items()}
        ),
        ok=replayed.ok,
    )
