"""crosscheck and replay."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

import wekabridge as wb
from wekabridge._errors import InputError
from wekabridge.cli import _options as shared
from wekabridge.cli._idle import refuse_idle
from wekabridge.cli._next import comparing, step
from wekabridge.cli._options import Reading, Showing

if TYPE_CHECKING:
    from wekabridge.splits import DesignRequest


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
@shared.design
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
    design: DesignRequest,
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
        if (
            methods
            or design.mode
            or design.columns
            or design.repeats > 1
            or not design.shuffle
            or data is not None
            or scheme is not None
        ):
            raise InputError("--predictions needs no data, scheme or folds. Give one or the other.")
        refuse_idle(["seed", "repeats", "partitioning"], "the predictions are already made")
        made = wb.Predictions.from_csv(
            predictions, positive=reading.positive, target=reading.target, **reading.options.given()
        )
        check = wb.crosscheck(made, costs=costs, positive=reading.positive)
    elif data is None:
        raise InputError("Give DATA and --scheme, or --predictions FILE.")
    elif methods:
        if scheme is not None:
            raise InputError("--methods runs its own schemes, so it takes no --scheme.")
        both = wb.side_by_side(
            reading.load(data, design),
            **design.arguments(reading.options),
            costs=costs or "balanced",
            positive=reading.positive,
        )
        showing.show(both, ok=both.ok, then=comparing(data))
        return
    else:
        result = wb.evaluate(
            scheme or "J48",
            reading.load(data, design),
            **design.arguments(reading.options),
            costs=costs,
            positive=reading.positive,
        )
        check = wb.crosscheck(result, rerun=rerun is not False)
    then = None if data is None else step("To see how good the model is", "evaluate", data)
    showing.show(check, ok=check.ok, then=then)


@shared.data_command
@click.argument("result", metavar="RESULT.txt")
@click.argument("data")
@click.option("--scheme", help="Rerun this Weka scheme, if the text does not name one.")
@shared.design
@shared.costs
@shared.showing
@shared.reading
def replay(
    result: str,
    data: str,
    scheme: str | None,
    design: DesignRequest,
    costs: str | None,
    reading: Reading,
    showing: Showing,
) -> None:
    """Rerun a result that Weka printed, and check each value.

    RESULT.txt is text from Weka's Explorer or command line. Weka does not print its seed, so
    without --seed, other usual seeds are tried if 1 does not reproduce the text.
    """
    from pathlib import Path

    from wekabridge.checks import read_result
    from wekabridge.io import format_of

    if format_of(result) in ("arff", "keel", "xlsx", "parquet"):
        raise InputError(f"{result} is data. Give the result's text first, and then the data.")
    if read_result(Path(result)).is_as_is:
        reading = replace(reading, options=replace(reading.options, as_is=True))
    replayed = wb.replay(
        Path(result),
        reading.load(data, design),
        scheme=scheme,
        **design.arguments(reading.options),
        costs=costs,
        positive=reading.positive,
    )
    then = None
    if isinstance(tested := replayed.evaluation, wb.Evaluation | wb.RegressionEvaluation):
        then = comparing(data, is_numeric=isinstance(tested, wb.RegressionEvaluation))
    showing.show(replayed, ok=replayed.ok, then=then)
