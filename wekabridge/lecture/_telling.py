"""A lesson in words. The page, the slides, the notebook and the lab are made of these parts."""

from __future__ import annotations

from collections.abc import Sequence

from wekabridge.data import class_index
from wekabridge.lecture._in_weka import WekaRun, first_ranked
from wekabridge.lecture._lesson import Lesson
from wekabridge.lecture._wording import Wording
from wekabridge.metrics import measures_of
from wekabridge.report import Block, Code, Paragraph, Plot, Sliders, Stepper, Table


class Telling:
    """``course`` holds the lesson and those around it, so that nothing is told twice."""

    def __init__(self, lesson: Lesson, language: str, course: Sequence[Lesson]) -> None:
        source = lesson.source
        about = {"data": source.name, "file": source.arff, "target": source.data.target}
        self.lesson = lesson
        self.say = Wording(language, lesson.name, {**lesson.facts, **about})
        first = next(each for each in course if each.models == lesson.models)
        is_repeat = lesson.runs and first is not lesson
        #: The title of an earlier lesson with the very same models.
        self.told_in = Wording(language, first.name)("title") if is_repeat else None

    @property
    def idea(self) -> Paragraph:
        return Paragraph(self.say("idea"))

    @property
    def skipped(self) -> Paragraph:
        return Paragraph(self.say("skipped"), "alert")

    @property
    def finding(self) -> Paragraph:
        return Paragraph(" ".join(map(self.say, ["values", *self.lesson.verdicts])), "finding")

    @property
    def remarks(self) -> list[Paragraph]:
        return [Paragraph(self.say("remark"), "note")] if "remark" in self.say else []

    @property
    def tables(self) -> list[Table]:
        is_synthetic = self.lesson.source.data.relation.endswith("-synthetic")
        caption = self.say("synthetic" if is_synthetic else "source")
        return [self.say.table(table, caption) for table in self.lesson.tables]

    @property
    def plots(self) -> list[Plot]:
        return [self.say.plot(plot, self.say(key)) for key, plot in self.lesson.plots.items()]

    @property
    def stepper(self) -> Stepper | None:
        return self.lesson.stepper(self.say) if self.lesson.stepper else None

    @property
    def sliders(self) -> list[Sliders]:
        results = {self.say.label(name): result for name, result in self.lesson.results.items()}
        return [Sliders({n: measures_of(r) for n, r in results.items()})] if results else []

    @property
    def task(self) -> Paragraph:
        """What to do in Weka's Explorer, once it is ready."""
        say, runs, data = self.say, self.lesson.runs, self.lesson.source.data
        if self.told_in:
            steps = [say("same_run", demo=self.told_in)]
        else:
            steps = [say("run" if runs else "file")]
            if runs and class_index(data) < len(data.attributes) - 1:
                steps.append(say("other_class"))
            steps += [say("cost_matrix", matrix=run.costs) for run in runs[:1] if run.costs]
        return Paragraph(" ".join([*steps, *([say("look")] if "look" in say else [])]))

    @property
    def configurations(self) -> list[list[Block]]:
        """The lines to paste, run by run."""
        parts = [] if self.told_in else list(map(self._configuration, self.lesson.runs))
        if found := self.lesson.selection:
            parts.append([Paragraph(self.say("select")), Code(found.evaluator), Code(found.search)])
        return parts

    @property
    def to_do(self) -> list[Block]:
        return [self.task, *(block for part in self.configurations for block in part)]

    def _configuration(self, run: WekaRun) -> list[Block]:
        name = self.say.label(run.name)
        if not run.prefilter:
            return [Paragraph(name), Code(run.configuration)]
        return [
            Paragraph(self.say("prefilter", name=name)),
            Code(run.filter_configuration),
            Paragraph(self.say("then_classify")),
            Code(run.configuration),
        ]

    @property
    def expected(self) -> list[Table]:
        """Weka's headings stay in English, as they are on its screen."""
        runs, say, tables = self.lesson.runs, self.say, []
        if runs and not self.told_in:
            rows = [[say.label(run.name), *run.expected.values()] for run in runs]
            tables.append(Table([say.label("Model"), *runs[0].expected], rows, say("expected")))
        if found := self.lesson.selection:
            rows, title = first_ranked(found), "Ranked attributes"
            tables.append(Table(say.each("ranked"), rows, text_columns=(1,), title=title))
        return tables
