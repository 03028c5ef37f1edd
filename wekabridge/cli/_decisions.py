"""choose and explain."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import wekabridge as wb
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile
from wekabridge.cli._idle import refuse_all_but, refuse_idle
from wekabridge.cli._models import model_for
from wekabridge.cli._next import step, unused
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import tell

if TYPE_CHECKING:
    from wekabridge.splits import DesignRequest

_NOT_FOR_A_ROW = ("metric", "costs", "groups", "time", "seed")


@shared.data_command
@click.argument("data")
@shared.costs
@click.option(
    "--metric", help="Choose by this metric, in place of --costs.  [default: balanced_accuracy]"
)
@click.option(
    "--out", type=OutputFile(), metavar="MODEL", help="Write the chosen model, as a .wbm file."
)
@click.option(
    "--budget",
    type=float,
    metavar="SECONDS",
    help="Leave out the models that cannot finish within this many seconds.",
)
@click.option(
    "--remedy",
    multiple=True,
    metavar="NAME",
    help="Pick among remedies, in place of the stack. Repeatable.",
)
@click.option(
    "--base", multiple=True, help="Pick among classifiers, alone or under the remedies. Repeatable."
)
@shared.design
@shared.jobs
@shared.stock
@shared.showing
@shared.reading
def choose(
    data: str,
    costs: str | None,
    metric: str | None,
    out: str | None,
    budget: float | None,
    remedy: tuple[str, ...],
    base: tuple[str, ...],
    design: DesignRequest,
    jobs: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Build a model with its threshold, and estimate fairly how well it will do.

    It stacks Logistic, RandomForest and LogitBoost on inner folds, and tests the stack on outer
    folds. If that is not shown to beat the trivial policy, the policy is delivered.
    """
    from wekabridge.decisions import delivered_by
    from wekabridge.jvm import check_model_path, save_model

    if out is not None:
        check_model_path(out, has_rule=True)
    choice = wb.choose(
        reading.load(data, design),
        costs=costs,
        metric=metric,
        remedies=list(remedy) or None,
        base=list(base) or None,
        budget=budget,
        **design.arguments(reading.options),
        positive=reading.positive,
        n_jobs=jobs,
    )
    if out is not None:  # first, so that no failure to show the result loses the model
        save_model(delivered_by(choice), out)
        tell(f"Wrote {out}")
    if not choice.beats_trivial:
        then = step("To see what makes the classes hard to tell apart", "profile", data)
    elif out is None:
        then = step("To save it", "choose", data, flags=["--out", unused("model.wbm")])
    else:
        divided = ["metric", "costs", "groups", "time", "seed"]
        then = step("To see what it goes by", "explain", out, data, without=divided)
    showing.show(choice, ok=choice.estimate.ok, then=then)


@shared.data_command
@click.argument("model")
@click.argument("data", required=False)
@click.option("--row", type=int, metavar="N", help="Give the reasons for this row, counted from 0.")
@click.option(
    "--metric",
    help="Measure a column's importance as a loss in this metric.  [default: roc_auc; total_cost "
    "with --costs; rmse for a numeric class]",
)
@shared.costs
@shared.explaining_design
@shared.showing
@shared.reading
def explain(
    model: str,
    data: str | None,
    row: int | None,
    metric: str | None,
    costs: str | None,
    design: DesignRequest,
    reading: Reading,
    showing: Showing,
) -> None:
    """Show a model's tree, and how much it relies on each column.

    MODEL is a model file. Importances need DATA, and are measured on held-out rows: if the model
    may have been trained on DATA, copies of it are trained and tested in five folds. With --row,
    it shows what each column added to that row's score, and DATA needs no class.
    """
    from wekabridge.data import with_target
    from wekabridge.estimators import estimator_of
    from wekabridge.io import load_like
    from wekabridge.jvm import read_model

    rows = None
    if data is None:
        refuse_all_but(["json", "report", "plot"], "without DATA, only the tree is shown")
        fitted, costs, metric = read_model(model), None, None
    else:
        fitted = model_for(model, data, reading)
        rows = load_like(data, fitted.header, reading.options)
        rows = rows if reading.target is None else with_target(rows, reading.target)
    if row is not None:
        refuse_idle(_NOT_FOR_A_ROW, "one row is explained")
    if costs is not None and metric is None:
        metric = "total_cost"
    result = wb.explain(
        estimator_of(fitted),
        rows,
        row=row,
        metric=metric,
        costs=costs,
        positive=reading.positive,
        **design.arguments(),
        as_is=bool(reading.options.as_is),
    )
    then = None
    if data is not None and row is not None:
        flags = ["--reasons", "3", "--out", unused("predictions.csv")]
        then = step("For the reasons of every row", "predict", model, data, flags=flags)
    elif data is not None and result.flagged is not None and len(result.flagged):
        flags, idle = ["--row", str(result.flagged.index[0])], _NOT_FOR_A_ROW
        then = step("For its surest row", "explain", model, data, flags=flags, without=idle)
    showing.show(result, then=then)
