"""learning-curve."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import wekabridge as wb
from wekabridge.cli import _options as shared
from wekabridge.cli._next import comparing
from wekabridge.cli._options import Reading, Showing

if TYPE_CHECKING:
    from wekabridge.splits import DesignRequest


@shared.data_command
@click.argument("data")
@click.option(
    "--percentages",
    default="10,20,40,70,100",
    metavar="A,B,C",
    help="Learn from these percentages of the training rows.",
)
@shared.scheme
@shared.design
@shared.costs
@shared.jobs
@shared.stock
@shared.showing
@shared.reading
def learning_curve(
    data: str,
    percentages: str,
    scheme: str,
    design: DesignRequest,
    costs: str | None,
    jobs: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Train on more and more of the rows, to see whether more data would help."""
    texts = percentages.replace("%", " ").replace(",", " ").split()
    result = wb.learning_curve(
        scheme,
        reading.load(data, design),
        [shared.typed_value(text) for text in texts],
        **design.arguments(reading.options),
        costs=costs,
        positive=reading.positive,
        n_jobs=jobs,
    )
    then = comparing(data, is_numeric=result.positive is None, scheme=scheme)
    showing.show(result, ok=result.ok, then=then)
