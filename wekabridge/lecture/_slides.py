"""The course as slides, with one idea to a screen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wekabridge.lecture._course import Course
from wekabridge.lecture._telling import Telling
from wekabridge.report import Block, Code, Contents, Document, Paragraph, Slide, Steps, Table

#: Text is larger on a smaller figure, since the slide scales it up.
_PLOT_SIZE = (6.6, 3.7)
#: What fits on a slide: the rows of a table alone and above a finding, and lines of configurations.
_ROWS, _ROWS_WITH_FINDING, _LINES, _LINE_WIDTH = 10, 5, 17, 95


def slides_of(course: Course) -> Document:
    say = course.say
    teaches = [Paragraph(say("teaches"))] if course.is_whole else []
    slides: list[Block] = [
        Slide(course.title, [*teaches, Paragraph(say("credit"), "note")]),
        Slide(say.label("Contents"), [Contents()]),
    ]
    if course.is_whole:
        slides.append(Slide(say("evidence_title"), _points(say("evidence"))))
        slides.append(Slide(say("explorer"), course.getting_ready, "explorer"))
    for telling in course.tellings:
        first, *others = _lesson_slides(telling, [] if course.is_whole else course.getting_ready)
        slides.append(first)
        for before, slide in pairwise([first, *others]):
            # With one demo, the contents list its parts.
            is_listed = not course.is_whole and slide.title != before.title
            slides.append(replace(slide, anchor=f"part-{len(slides) + 1}" if is_listed else ""))
    if course.is_whole:
        slides.append(
            Slide(say("conclusions_title"), [Steps(say.each("conclusions"))], "conclusions")
        )
    return say.document(course.title, slides)


def _points(text: str) -> list[Block]:
    """A sentence at a time, which a room can read."""
    return [Paragraph(sentence, "point") for sentence in re.split(r"(?<=\.) (?=[A-Z¿])", text)]


def _lesson_slides(telling: Telling, getting_ready: list[Block]) -> Iterator[Slide]:
    say, name = telling.say, telling.lesson.name

    def slide(part: str, *blocks: Block) -> Slide:
        return Slide(f"{say('title')}: {say(f'{part}_slide')}", blocks)

    yield Slide(say("title"), _points(telling.idea.text), name)
    if telling.lesson.holds is None:
        yield slide("results", telling.skipped)
        return
    if stepper := telling.stepper:
        yield slide("steps", replace(stepper, still=replace(stepper.still, size=_PLOT_SIZE)))
    for plot in telling.plots:
        size = (max(plot.size[0], _PLOT_SIZE[0]), _PLOT_SIZE[1])
        yield slide("results", replace(plot, size=size))
    tables = [
        replace(table, rows=table.rows[start : start + _ROWS])
        for table in telling.tables
        for start in range(0, len(table.rows), _ROWS)
    ]
    beside = [tables.pop()] if tables and len(tables[-1].rows) <= _ROWS_WITH_FINDING else []
    yield from (slide("results", table) for table in tables)
    yield slide("results", *beside, telling.finding)
    yield from (slide("remark", *_points(remark.text)) for remark in telling.remarks)
    if not telling.told_in:
        yield from (slide("sliders", sliders) for sliders in telling.sliders)
    if getting_ready:
        yield slide("weka", *getting_ready)
    if telling.configurations:
        yield from (slide("weka", *blocks) for blocks in _screenfuls(telling))
    elif "look" in say:
        yield slide("weka", *_points(telling.task.text))


def _height(block: Block) -> int:
    """In lines."""
    if isinstance(block, Table):
        return 5 + 3 * len(block.rows) // 2
    assert isinstance(block, Code | Paragraph)
    return 1 + isinstance(block, Code) + len(block.text) // _LINE_WIDTH


def _screenfuls(telling: Telling) -> Iterator[list[Block]]:
    """The task, the configurations and the values to expect, as many at a time as fit."""
    parts: list[list[Block]] = [[telling.task], *telling.configurations]
    parts += ([table] for table in telling.expected)
    screen: list[Block] = []
    used = 0
    for part in parts:
        height = sum(map(_height, part))
        if screen and used + height > _LINES:
            yield screen
            screen, used = [], 0
        screen, used = screen + part, used + height
    if screen:
        yield screen
