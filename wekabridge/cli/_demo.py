"""demo."""

from dataclasses import replace

import click

from wekabridge import report
from wekabridge.cli import _options as shared
from wekabridge.cli._command import OutputFile, StrictCommand
from wekabridge.cli._idle import refuse_all_but, refuse_idle
from wekabridge.cli._options import Reading, Showing
from wekabridge.cli._printing import tell


@click.command(cls=StrictCommand)
@click.argument("name", required=False)
@click.option("--lang", default="en", help="Write in this language: en or es.")
@click.option("--data", metavar="FILE", help="Use your own data, in place of the samples.")
@click.option("--slides", type=OutputFile(), metavar="FILE.html", help="Also write slides.")
@click.option(
    "--notebook", type=OutputFile(), metavar="FILE.ipynb", help="Also write a Jupyter notebook."
)
@click.option("--lab", metavar="FOLDER", help="Write ARFF files, a worksheet and its answers.")
@click.option(
    "--seed",
    default=1,
    help="Draw the rows of --lab with this seed. Give each student a different one.",
)
@shared.stock
@shared.showing
@shared.reading
def demo(
    name: str | None,
    lang: str,
    data: str | None,
    slides: str | None,
    notebook: str | None,
    lab: str | None,
    seed: int,
    reading: Reading,
    showing: Showing,
) -> None:
    """Run the demos of a course on class imbalance.

    NAME is one demo, or 'all'. Without a name, the demos are listed.
    """
    from wekabridge import lecture
    from wekabridge.leaks import identifiers_to_leave_out, note_on_identifiers

    if name is None:
        refuse_all_but(
            ["lang", "json", "report", "plot"], "without a NAME, the demos are only listed"
        )
        titles = lecture.demo_titles(lang)
        showing.show(lecture.listing(lang), lambda: titles)
        return
    for path, endings in ((slides, report.PAGE_FORMATS), (notebook, report.NOTEBOOK_FORMATS)):
        if path is not None:
            report.check_ending(path, endings)
    source = None
    if data is not None:
        # Weka must get the columns that the demos learn from.
        ignored = dict.fromkeys(identifiers_to_leave_out(reading.load(data)), "ignore")
        if ignored and not reading.options.as_is:
            tell(note_on_identifiers(list(ignored)))
            types = {**reading.options.types, **ignored}
            reading = replace(reading, options=replace(reading.options, types=types))
        source = lecture.Source(data, reading.load(data), reading.keywords, reading.flags)
    else:
        refuse_idle(reading.keywords, "without --data, each demo has its own sample")
    if lab is None:
        refuse_idle(["seed"], "it draws the rows of --lab")
    else:
        for written in lecture.write_lab(name, lang, source, reading.positive, lab, seed):
            tell(f"Wrote {written}")
        if (slides, notebook, showing) == (None, None, Showing()):
            return
    course = lecture.give(name, lang, source, reading.positive)
    if slides is not None:
        report.save_slides(lecture.slides_of(course), slides)
        tell(f"Wrote {slides}")
    if notebook is not None:
        report.save_notebook(lecture.notebook_of(course), notebook)
        tell(f"Wrote {notebook}")
    values = [lesson.values() for lesson in course.lessons]
    showing.show(course, lambda: values, ok=all(lesson.ok for lesson in course.lessons))
