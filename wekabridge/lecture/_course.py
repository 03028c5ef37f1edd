"""Running demos, and putting their outcomes into words."""

from __future__ import annotations

import tomllib
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from typing import Any

from wekabridge._errors import InputError, unknown
from wekabridge.data import load
from wekabridge.experiments import positive_index, toolkits_in_use, version_list
from wekabridge.lecture import _measures, _problems, _remedies
from wekabridge.lecture._lesson import Lesson, Source
from wekabridge.report import Block, Code, Document, Heading, Paragraph, Plot, Table

DEMOS = _problems.OPENING | _measures.DEMOS | _problems.DEMOS | _remedies.DEMOS
LANGUAGES = ("en", "es")


@cache
def words(language: str) -> dict[str, Any]:
    if language not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    return tomllib.loads(
        files(__package__).joinpath(f"{language}.toml").read_text(encoding="utf-8")
    )


def demo_titles(language: str) -> dict[str, str]:
    return {name: words(language)[name]["title"] for name in DEMOS}


def listing(language: str) -> Document:
    text = words(language)["course"]
    table = Table(text["columns"], list(demo_titles(language).items()), text["usage"], (0, 1))
    return Document(text["title"], [table], language)


def give(name: str, language: str, source: Source | None, positive: Any) -> list[Lesson]:
    """Run one demo, or all. In a whole course, one that does not suit the data is passed over."""
    words(language)
    if name != "all" and name not in DEMOS:
        raise unknown("demo", name, [*DEMOS, "all"])
    if positive is not None and source is None and name == "all":
        raise InputError(
            "The samples have different classes, so --positive needs --data or one demo."
        )
    lessons = []
    for each in DEMOS if name == "all" else [name]:
        demo = DEMOS[each]
        own = source or Source(demo.sample, load(demo.sample))
        label = own.data.classes[positive_index(own.data, positive, 10)]
        lesson = Lesson(each, own, label, demo.code(own, label))
        try:
            with warnings.catch_warnings():
                if each == "leak":  # it leaks on purpose
                    warnings.filterwarnings("ignore", "The relation name shows")
                demo.present(demo.experiment(own.data, label), lesson)
        except InputError as error:
            if name != "all":
                raise
            lesson = Lesson(each, own, label, lesson.code, facts={"reason": str(error)})
        lessons.append(lesson)
    return lessons


def handout(lessons: list[Lesson], language: str) -> Document:
    text = words(language)
    blocks = [block for lesson in lessons for block in _blocks(lesson, text)]
    if len(lessons) > 1:
        blocks.append(Paragraph(_tally(lessons, text), "finding"))
    blocks.append(Paragraph(f"{text['course']['versions']} {version_list(toolkits_in_use())}."))
    return Document(text["course"]["title"], blocks, language)


def _tally(lessons: list[Lesson], text: dict[str, Any]) -> str:
    course, held = text["course"], sum(bool(lesson.holds) for lesson in lessons)
    sentences = [course["held"].format(held=held, given=len(lessons))]
    for outcome, sentence in ((False, "failed"), (None, "unsuited")):
        if names := [f"“{text[each.name]['title']}”" for each in lessons if each.holds is outcome]:
            sentences.append(course[sentence].format(titles=", ".join(names)))
    return " ".join(sentences)


def _blocks(lesson: Lesson, text: dict[str, Any]) -> Iterator[Block]:
    own, course, labels = text[lesson.name], text["course"], text.get("labels", {})

    def filled(template: str) -> str:
        facts = {
            name: labels.get(v, v) if name.startswith("best") and isinstance(v, str) else v
            for name, v in lesson.facts.items()
        }
        return " ".join(template.split()).format(**facts, data=lesson.source.name)

    yield Heading(own["title"])
    yield Paragraph(" ".join(own["idea"].split()))
    if lesson.holds is None:
        yield Paragraph(filled(course["skipped"]), "alert")
        return
    caption = course[
        "synthetic" if lesson.source.data.relation.endswith("-synthetic") else "source"
    ]
    for table in lesson.tables:
        rows = [[labels.get(row[0], row[0]), *row[1:]] for row in table.rows]
        yield replace(
            table,
            header=[labels.get(t, t) for t in table.header],
            rows=rows,
            caption=filled(caption),
        )
    for plot in lesson.plots:
        yield Plot(partial(_translated, plot, labels), filled(own["plot"]), plot.size)
    yield Paragraph(
        f"{filled(own['figures'])} {filled(own['holds' if lesson.holds else 'fails'])}", "finding"
    )
    if "slip" in own:
        yield Paragraph(f"{course['slip']} {filled(own['slip'])}", "note")
    yield Paragraph(course["python"])
    yield Code(lesson.code)
    if lesson.commands:
        yield Paragraph(course["weka"])
        yield Code(lesson.script)


def _translated(plot: Plot, labels: dict[str, str], ax: Any) -> None:
    from matplotlib.text import Text

    plot.draw(ax)
    for item in ax.findobj(Text):
        name, bracket, rest = item.get_text().partition(" (")
        item.set_text(labels.get(item.get_text()) or labels.get(name, name) + bracket + rest)
