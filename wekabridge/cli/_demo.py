"""demo."""

import shlex
from typing import Annotated

from typer import Argument, Option

from wekabridge.cli._options import Reading, Showing, command


@command
def demo(
    reading: Reading,
    showing: Showing,
    name: Annotated[
        str | None, Argument(help="A demo, or all. Without it, they are listed.")
    ] = None,
    lang: Annotated[str, Option(help="en or es.")] = "en",
    data: Annotated[
        str | None, Option(metavar="FILE", help="Your own data, in place of the samples.")
    ] = None,
) -> None:
    """Run the demos of a lecture on class imbalance."""
    from wekabridge.lecture import _course
    from wekabridge.lecture._lesson import Source

    if name is None:
        titles = _course.titles(lang)
        showing.show(_course.listing(lang), lambda: titles)
        return
    source = None
    if data is not None:
        source = Source(data, reading.load(data), reading.keywords, shlex.join(reading.flags))
    lessons = _course.give(name, lang, source, reading.positive)
    values = [lesson.values() for lesson in lessons]
    showing.show(
        _course.handout(lessons, lang), lambda: values, ok=all(lesson.ok for lesson in lessons)
    )
