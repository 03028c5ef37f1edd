"""demo."""

import shlex

import click

from wekabridge.cli import _options as shared
from wekabridge.cli._command import StrictCommand
from wekabridge.cli._idle import warn_of_all_but, warn_of_idle
from wekabridge.cli._options import Reading, Showing


@click.command(cls=StrictCommand)
@click.argument("name", required=False)
@click.option("--lang", default="en", help="en or es.")
@click.option("--data", metavar="FILE", help="Your own data, in place of the samples.")
@shared.stock
@shared.showing
@shared.reading
def demo(name: str | None, lang: str, data: str | None, reading: Reading, showing: Showing) -> None:
    """Run the demos of a lecture on class imbalance.

    NAME is a demo, or all. Without it, they are listed.
    """
    from wekabridge.lecture import Source, demo_titles, give, handout, listing

    if name is None:
        warn_of_all_but(
            ["lang", "json", "report", "plot"], "without a NAME, the demos are only listed"
        )
        titles = demo_titles(lang)
        showing.show(listing(lang), lambda: titles)
        return
    source = None
    if data is not None:
        source = Source(data, reading.load(data), reading.keywords, shlex.join(reading.flags))
    else:
        warn_of_idle(reading.keywords, "without --data, each demo has its own sample")
    lessons = give(name, lang, source, reading.positive)
    values = [lesson.values() for lesson in lessons]
    showing.show(handout(lessons, lang), lambda: values, ok=all(lesson.ok for lesson in lessons))
