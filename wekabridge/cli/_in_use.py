"""assess and card."""

from typing import Any

import click

import wekabridge as wb
from wekabridge.cli import _options as shared
from wekabridge.cli._command import StrictCommand
from wekabridge.cli._models import model_for
from wekabridge.cli._next import step
from wekabridge.cli._options import Reading, Showing


@shared.data_command
@click.argument("model")
@click.argument("data")
@shared.by
@shared.costs
@shared.showing
@shared.reading
def assess(
    model: str, data: str, by: str | None, costs: str | None, reading: Reading, showing: Showing
) -> None:
    """Test a saved model as it is, on rows that have their class.

    Nothing is trained. The model decides by its own rule, and is measured for its own positive
    class and costs, beside the values that its card expected.
    """
    from wekabridge.data import column_names, with_target, without_columns
    from wekabridge.decisions import has_importances
    from wekabridge.io import load_like, warn_of_idle_options

    fitted: Any = model_for(model, data, reading)
    rows = load_like(data, fitted.header, reading.options)
    warn_of_idle_options(data, rows, reading.options)
    if reading.target is not None:
        rows, own = with_target(rows, reading.target), fitted.header.target.casefold()
        rivals = [n for n in column_names(rows) if n.casefold() == own and n != rows.target]
        rows = without_columns(rows, rivals)
    result = wb.assess(fitted, rows, by=by, costs=costs, positive=reading.positive)
    then = step("To see what it relies on", "explain", model, data, without=["costs"])
    showing.show(result, ok=result.ok, then=then if has_importances(fitted) else None)


@click.command(cls=StrictCommand)
@click.argument("model")
@shared.json
def card(model: str, json: bool) -> None:
    """Show what a saved model learned from, how it decides, and how well it tested."""
    from wekabridge.jvm import read_model

    Showing(json).show(wb.Card(read_model(model)))
