"""Running the demos, and the course as text or as one long page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from wekabridge._errors import InputError, unknown
from wekabridge.data import Unsettled, class_counts
from wekabridge.evaluation import toolkits_in_use, version_list
from wekabridge.io import load
from wekabridge.lecture import _measures, _problems, _remedies, _sampling
from wekabridge.lecture._in_weka import Source
from wekabridge.lecture._lesson import Lesson
from wekabridge.lecture._telling import Telling
from wekabridge.lecture._wording import Wording, words
from wekabridge.metrics import positive_class
from wekabridge.report import (
    Block,
    Code,
    Contents,
    Document,
    Folded,
    Heading,
    Medium,
    Paragraph,
    Steps,
    Table,
)

DEMOS = _problems.OPENING | _measures.DEMOS | _problems.DEMOS | _remedies.DEMOS | _sampling.DEMOS


def demo_titles(language: str) -> dict[str, str]:
    return {name: Wording(language, name)("title") for name in DEMOS}


def listing(language: str) -> Document:
    say = Wording(language)
    table = Table(say.each("columns"), list(demo_titles(language).items()), say("usage"), (0, 1))
    return say.document(say("title"), [table])


def give(
    name: str,
    language: str,
    source: Source | None,
    positive: Any,
    adapted: Callable[[Source], Source] = lambda source: source,
) -> Course:
    """Run one demo, or all. In a whole course, one that does not suit the data is passed over."""
    words(language)
    if name != "all" and name not in DEMOS:
        raise unknown("demo", name, [*DEMOS, "all"])
    if positive is not None and source is None and name == "all":
        raise InputError(
            "The samples have different classes, so --positive needs --data or one demo."
        )

    @cache
    def source_for(sample: str) -> Source:
        return adapted(source or Source(sample, load(sample)))

    lessons = []
    for each in DEMOS if name == "all" else [name]:
        demo = DEMOS[each]
        own = source_for(source.name if source else demo.sample)
        label = own.data.classes[positive_class(positive, own.data.classes, class_counts(own.data))]
        lesson = Lesson(each, demo, own, label)
        try:
            demo.present(demo.experiment(own.data, label), lesson)
        except Unsettled:
            raise
        except InputError as error:
            if name != "all":
                raise
            lesson = Lesson(each, demo, own, label, facts={"reason": str(error)})
        lessons.append(lesson)
    return Course(lessons, language)


@dataclass(frozen=True)
class Course:
    """One demo, or all of them with an opening and conclusions."""

    lessons: list[Lesson]
    language: str

    @property
    def say(self) -> Wording:
        return Wording(self.language)

    @property
    def is_whole(self) -> bool:
        return len(self.lessons) > 1

    @property
    def tellings(self) -> list[Telling]:
        return [Telling(lesson, self.language, self.lessons) for lesson in self.lessons]

    @property
    def title(self) -> str:
        return (self if self.is_whole else self.tellings[0]).say("title")

    @property
    def getting_ready(self) -> list[Block]:
        """The steps in Weka's Explorer that the demos share."""
        lessons = [lesson for lesson in self.lessons if lesson.holds is not None]
        runs = [run for lesson in lessons for run in lesson.runs]
        keys = [*sorted({need for run in runs for need in run.needs}), "open"]
        steps = Steps([self.say(key) for key in keys + ["test_mode", "paste"] * bool(runs)])
        lines = dict.fromkeys(e.source.conversion for e in lessons if not e.source.is_ready)
        return [Paragraph(self.say("convert")), Code("\n".join(lines)), steps] if lines else [steps]

    def __document__(self, medium: Medium) -> Document:
        return self.say.document(self.title, list(self._blocks(page=medium == "page")))

    def _blocks(self, *, page: bool) -> Iterator[Block]:
        say = self.say
        if self.is_whole:
            yield Paragraph(say("teaches"), "finding")
            yield Paragraph(say("credit"))
            yield Paragraph(say("evidence"))
            yield Contents()
            yield Heading(say("explorer"), "explorer")
            yield from self.getting_ready
        for telling in self.tellings:
            if self.is_whole or not page:
                yield Heading(telling.say("title"), telling.lesson.name)
            yield from self._lesson_blocks(telling, page=page)
        if self.is_whole:
            yield Heading(say("conclusions_title"), "conclusions")
            yield Steps(say.each("conclusions"))
        else:
            yield Paragraph(say("credit"))
        yield Paragraph(f"{say('versions')} {version_list(toolkits_in_use())}.")

    def _lesson_blocks(self, telling: Telling, *, page: bool) -> Iterator[Block]:
        lesson, say = telling.lesson, telling.say
        if lesson.holds is None:
            yield from (telling.idea, telling.skipped)
            return
        leads = page and not self.is_whole
        yield from [telling.finding, telling.idea] if leads else [telling.idea, telling.finding]
        yield from telling.tables
        yield from telling.plots
        if stepper := telling.stepper:
            yield stepper if page else stepper.still
        yield from telling.sliders
        yield from telling.remarks
        ready = [] if self.is_whole else self.getting_ready
        folds: dict[str, list[Block]] = {
            say("explorer"): [*ready, *telling.to_do, *telling.expected],
            say("python"): [Code(lesson.code)],
        }
        if (script := lesson.script) and not telling.told_in:
            folds[say("shell")] = [Code(script)]
        for summary, blocks in folds.items():
            yield from [Folded(summary, blocks)] if page else [Paragraph(f"{summary}:"), *blocks]
