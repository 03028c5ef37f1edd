"""A lab for one student: their own rows, a worksheet for Weka's Explorer, and its answers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._errors import InputError
from wekabridge._files import PathLike, check_writable
from wekabridge._shell import typed
from wekabridge.data import class_codes, take_rows
from wekabridge.lecture._course import Course, give
from wekabridge.lecture._in_weka import Source
from wekabridge.lecture._telling import Telling
from wekabridge.report import Block, Code, Contents, Heading, Paragraph, save_report

#: The least and the greatest share of each class that a student gets.
_KEPT = (0.8, 0.98)


def write_lab(
    name: str, language: str, source: Source | None, positive: Any, folder: PathLike, seed: int
) -> Iterator[Path]:
    """Yield each file once it is written. Every name has the seed, so one folder holds a class."""
    if seed < 0:
        raise InputError(f"The seed of a lab must be 0 or more, not {seed}.")
    home = Path(folder).expanduser()
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    pages = {part: home / f"{part}-{seed}.html" for part in ("worksheet", "answers")}
    check_writable(pages["worksheet"])
    course = give(name, language, source, positive, partial(_drawn_for, seed))
    for file, data in {each.source.name: each.source.data for each in course.lessons}.items():
        data.save(home / file)
        yield home / file
    for part, blocks in (("worksheet", _worksheet(course)), ("answers", _answers(course))):
        title = course.say(part, course=course.title, seed=seed)
        save_report(course.say.document(title, list(blocks)), pages[part])
        yield pages[part]


def _drawn_for(seed: int, source: Source) -> Source:
    """The seed draws rows and not folds, so Weka's defaults serve and even class sizes differ."""
    draw, codes = np.random.default_rng(seed), class_codes(source.data)
    kept = []
    for code in np.unique(codes):
        own = draw.permutation(np.flatnonzero(codes == code))
        kept.append(own[: int(np.ceil(len(own) * draw.uniform(*_KEPT)))])
    data = take_rows(source.data, draw.permutation(np.concatenate(kept)))
    data = replace(data, relation=f"lab{seed}-{data.relation}")
    return Source(f"{source.stem}-lab{seed}.arff", data, is_ready=True)


def _suited(course: Course) -> Iterator[tuple[Heading, Telling]]:
    for telling in course.tellings:
        if telling.lesson.holds is not None:
            yield Heading(telling.say("title"), telling.lesson.name), telling


def _worksheet(course: Course) -> Iterator[Block]:
    yield Paragraph(course.say("lab"))
    yield from [Contents()] * course.is_whole
    yield Heading(course.say("explorer"), "explorer")
    yield from course.getting_ready
    if files := dict.fromkeys(lesson.source.arff for lesson in course.lessons if lesson.runs):
        yield Paragraph(course.say("check"))
        yield from (Code(typed(["wekabridge", "replay", "result.txt", file])) for file in files)
    for heading, telling in _suited(course):
        yield from (heading, telling.idea, *telling.to_do)
        for table in telling.expected:
            blank = [[row[0], *["_____"] * len(row[1:])] for row in table.rows]
            yield replace(table, rows=blank, caption=table.caption and telling.say("fill"))
        yield Paragraph(telling.say("exercise"), "note")
    yield Paragraph(course.say("credit"))


def _answers(course: Course) -> Iterator[Block]:
    yield from [Contents()] * course.is_whole
    for heading, telling in _suited(course):
        yield heading
        yield from telling.expected
        yield Paragraph(telling.say("exercise"), "note")
        yield Paragraph(telling.say("answer"))
        yield Paragraph(telling.finding.text)
