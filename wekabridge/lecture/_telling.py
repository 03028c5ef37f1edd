"""A lesson in words. The page, the slides, the notebook and the lab are made of these parts."""

from __future__ import annotations

from wekabridge.lecture._in_weka import WekaRun
from wekabridge.lecture._lesson import Lesson
from wekabridge.lecture._wording import Wording
from wekabridge.metrics import measures_of
from wekabridge.report import Block, Code, Paragraph, Plot, Sliders, Stepper, Table


class Telling:
    def __init__(self, lesson: Lesson, language: str) -> None:
        source = lesson.source
        about = {"data": source.name, "file": source.arff, "target": source.data.target}
        self.lesson = lesson
        self.say = Wording(language, lesson.name, {**lesson.facts, **about})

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
    def steps(self) -> list[str]:
        """What to do in Weka's Explorer."""
        say, source, runs = self.say, self.lesson.source, self.lesson.runs
        steps = [say(need) for need in sorted({need for run in runs for need in run.needs})]
        if not source.is_ready:
            steps.append(say("convert", command=source.conversion))
        steps.append(say("open"))
        if runs:
            steps.append(say("test_mode"))
            steps += [say("cost_matrix", matrix=run.costs) for run in runs[:1] if run.costs]
            steps.append(say("paste"))
        return [*steps, *([say("look")] if "look" in say else [])]

    @property
    def configurations(self) -> list[Block]:
        return [block for run in self.lesson.runs for block in self.configuration(run)]

    def configuration(self, run: WekaRun) -> list[Block]:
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
        runs, say = self.lesson.runs, self.say
        if not runs:
            return []
        rows = [[say.label(run.name), *run.expected.values()] for run in runs]
        return [Table([say.label("Model"), *runs[0].expected], rows, say("expected"))]
