"""crosscheck and replay."""

from typing import Annotated

from typer import Argument, Option

import wekabridge as wb
from wekabridge._errors import InputError
from wekabridge.cli import _options as shared
from wekabridge.cli._options import Reading, Showing, command
from wekabridge.cli._printing import picked


@command
def crosscheck(
    reading: Reading,
    showing: Showing,
    data: Annotated[str | None, Argument(help=shared.DATA_HELP)] = None,
    scheme: Annotated[str | None, Option(help=f"{shared.SCHEME_HELP}  [default: J48]")] = None,
    predictions: Annotated[
        str | None, Option(metavar="FILE", help="In place of DATA: a CSV file of predictions.")
    ] = None,
    methods: Annotated[
        bool, Option("--methods", help="In place of a scheme: run each remedy in both toolkits.")
    ] = False,
    folds: shared.OptionalFolds = None,
    split: shared.Split = None,
    test: shared.Test = None,
    seed: shared.Seed = 1,
    costs: shared.Costs = None,
) -> None:
    """Say whether Weka, native Python and scikit-learn agree, and why not."""
    if predictions is not None:
        if methods or any(given is not None for given in (data, scheme, folds, split, test)):
            raise InputError("--predictions needs no data, scheme or folds. Give one or the other.")
        check = wb.crosscheck(predictions, costs=costs, positive=reading.positive)
    elif data is None:
        raise InputError("Give DATA and --scheme, or --predictions FILE.")
    elif methods:
        if any(given is not None for given in (scheme, split, test)):
            raise InputError(
                "--methods cross-validates its own schemes, so it takes no --scheme, --split or "
                "--test."
            )
        both = wb.side_by_side(
            reading.load(data),
            folds or 10,
            seed,
            costs=costs or "balanced",
            positive=reading.positive,
        )
        showing.show(both, lambda: picked(both, "ok positive table recomputed"), ok=both.ok)
        return
    else:
        training = reading.load(data)
        result = wb.evaluate(
            scheme or "J48",
            training,
            folds,
            seed,
            split=split,
            test=reading.load_like(test, training),
            costs=costs,
            positive=reading.positive,
        )
        check = wb.crosscheck(result)
    showing.show(check, lambda: picked(check, "ok table notes"), ok=check.ok)


@command
def replay(
    reading: Reading,
    showing: Showing,
    result: Annotated[
        str, Argument(metavar="RESULT.txt", help="Text from Weka's Explorer or command line.")
    ],
    data: shared.Data,
    scheme: Annotated[str | None, Option(help="If the text does not name it.")] = None,
    seed: Annotated[int | None, Option(help="Weka does not print it.  [default: 1]")] = None,
    folds: shared.OptionalFolds = None,
    split: shared.Split = None,
    test: shared.Test = None,
    costs: shared.Costs = None,
) -> None:
    """Rerun a result that Weka printed, and check each figure."""
    from pathlib import Path

    replayed = wb.replay(
        Path(result),
        reading.load(data),
        scheme=scheme,
        seed=seed,
        folds=folds,
        split=split,
        test=test,
        costs=costs,
        positive=reading.positive,
    )
    runs = {"as_run": replayed.evaluation, "without_leak": replayed.without_leak}
    showing.show(
        replayed,
        lambda: (
            picked(replayed, "ok table notes")
            | {name: run and run._for_positive() for name, run in runs.items()}
        ),
        ok=replayed.ok,
    )
