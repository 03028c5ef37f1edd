"""Reading a result that Weka printed, as people save or paste it."""

from __future__ import annotations

import math
import os
import re
from dataclasses import dataclass, field
from typing import Literal

from wekabridge._errors import InputError
from wekabridge._files import PathLike, read_text
from wekabridge.checks._replay.command import Command, parse_command
from wekabridge.evaluation import CLASS_COLUMNS
from wekabridge.metrics import OVERALL, WEIGHTED

Mode = Literal["folds", "split", "training", "test"]

#: Mail clients, forums and knitr put these before each line.
QUOTE_MARKS = "># \t"

_MOST_LINE_CHARACTERS = 100_000
#: One run of Weka prints up to three tests, and each one costs a search.
_MOST_TESTS = 10
_NUMBER = r"(?:-?[0-9]{1,15}(?:[.,][0-9]{1,17})?|\?|NaN)"
#: Weka's label: our name for its value, and for the percentage that follows it.
_SUMMARY_LINES = {
    "Correctly Classified Instances": ("correct", "percent_correct"),
    "Incorrectly Classified Instances": ("incorrect", "percent_incorrect"),
    "UnClassified Instances": ("unclassified", "percent_unclassified"),
    "Correlation coefficient": ("correlation",),
    "Kappa statistic": ("kappa",),
    "Total Cost": ("total_cost",),
    "Average Cost": ("average_cost",),
    "Mean absolute error": ("mae",),
    "Root mean squared error": ("rmse",),
    "Relative absolute error": ("relative_mae",),
    "Root relative squared error": ("relative_rmse",),
    "Total Number of Instances": ("total",),
    "Ignored Class Unknown Instances": ("ignored",),
}
_UNCHECKED_LINES = (
    "K&B ",
    "Class complexity",
    "Complexity improvement",
    "Coverage of cases",
    "Mean rel. region",
)
#: The first words that occur decide.
_MODES: dict[str, Mode] = {
    "fold(s)": "folds",
    "pair(s)": "folds",
    "% train": "split",
    "cross-validation": "folds",
    "folds forward": "folds",
    "partitions": "folds",
    "split": "split",
    "training set": "training",
    "training data": "training",
    "test set": "test",
    "test data": "test",
}
#: Headings, in lower case and without their rules of = or *, which wikis and forums eat.
_TEST_HEADING = re.compile(
    r"(?:stratified )?cross-validation|"
    r"(?:error|evaluation|re-evaluation) on (?:test split|(?:training|test) (?:set|data))"
)
#: What follows these is not one of the run's tests, though it can look like one.
_ASIDE_HEADING = re.compile(r"classifier model.*|out-of-bag estimates|error on training split")
_FIELD = re.compile(
    r"(Scheme|Relation|Instances|Attributes|Test mode|Options"
    r"|Settings|Class column|Positive|Left out|As is|Evaluator|Search|Evaluation mode):(.*)"
)
_SELECTION_HEADING = re.compile(r"(?i)[=* ]*attribute selection (on all input|[0-9]+ fold cross)")
_CLUSTERING_HEADING = re.compile(
    r"[=* ]*(Clustering model \(|Clustering stats for training|Clustered Instances$)"
)
#: Weka's tasks that are left to the wrapper, by a line that only their output has.
_OTHER_TASKS = {
    r"Associator model.*|Best rules found:|FPGrowth found [0-9]+ rules.*": "association rules",
    r"Performance information": "incremental learning",
    r"Transformed training data:|Future predictions from end of .*": "a time series forecast",
}
_MATRIX_ROW = re.compile(r"([^|]*)\| *[a-z]+ = (.*)")
_CLASS_HEADINGS = re.compile("|".join(CLASS_COLUMNS))


@dataclass(frozen=True)
class Printed:
    """One value. ``place`` is a class's position, a cell of the matrix, WEIGHTED or OVERALL."""

    title: str
    metric: str
    place: int | tuple[int, int] | str
    text: str
    #: Weka drops trailing zeros, so this can be more than the text shows.
    decimals: int

    @property
    def value(self) -> float:
        return float(self.text.replace(",", ".").replace("?", "nan"))

    @property
    def shown_decimals(self) -> int:
        return len(self.text.replace(",", ".").partition(".")[2])


@dataclass
class Section:
    mode: Mode | None
    printed_values: list[Printed] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    #: The heading, if it is not that of a test.
    aside: str = ""

    def value(self, metric: str) -> float | None:
        values = (printed.value for printed in self.printed_values if printed.metric == metric)
        return next(filter(math.isfinite, values), None)

    @property
    def is_numeric(self) -> bool:
        """Whether it is the test of a numeric class."""
        return any(printed.metric == "correlation" for printed in self.printed_values)

    @property
    def class_sizes(self) -> dict[str, float]:
        """The sums of the confusion matrix's rows."""
        sizes: dict[str, float] = {}
        for printed in self.printed_values:
            if isinstance(printed.place, tuple):
                label = self.classes[printed.place[0]]
                sizes[label] = sizes.get(label, 0) + printed.value
        return sizes

    @property
    def total(self) -> float | None:
        """The weight of the tested rows, from whichever values tell it."""
        if total := self.value("total") or sum(self.class_sizes.values()):
            return total if math.isfinite(total) else None
        for name in ("correct", "incorrect"):
            if (count := self.value(name)) and (percent := self.value(f"percent_{name}")):
                return 100 * count / percent
        return None


@dataclass
class ResultText:
    fields: dict[str, str] = field(default_factory=dict)
    attributes: list[str] = field(default_factory=list)
    costs: list[list[str]] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    command: Command | None = None
    #: All its lines, if it is an attribute selection.
    selection: list[str] = field(default_factory=list)
    #: All its lines, if it is a clustering.
    clustering: list[str] = field(default_factory=list)

    @property
    def is_ours(self) -> bool:
        """Whether it is the ``summary()`` of an evaluation, and not Weka's."""
        return "Positive" in self.fields or "Class column" in self.fields

    @property
    def is_as_is(self) -> bool:
        """Whether its table was read as Weka reads it."""
        return not self.is_ours or "As is" in self.fields

    def test_mode_of(self, section: Section) -> str:
        line = self.fields.get("Test mode", "")
        return line if _mode_of(line) == section.mode else ""

    def number(self, name: str) -> float | None:
        match = re.search("[0-9]{1,15}", self.fields.get(name, ""))
        return float(match[0]) if match else None


def _mode_of(text: str) -> Mode | None:
    return next((mode for words, mode in _MODES.items() if words in text.lower()), None)


def read_result(result: PathLike) -> ResultText:
    """From a file, or from the text itself."""
    is_text = isinstance(result, str) and "\n" in result
    if not is_text and not isinstance(result, str | os.PathLike):
        raise InputError(f"Expected a path or the text of a result, not {type(result).__name__}.")
    return parse_result(str(result) if is_text else read_text(result))


def parse_result(text: str) -> ResultText:
    joined = re.sub(r" [\\^]\r?\n", " ", text.replace("\xa0", " "))  # a command over several lines
    lines = [line.lstrip(QUOTE_MARKS).rstrip() for line in joined.splitlines()]
    if any(len(line) > _MOST_LINE_CHARACTERS for line in lines):
        raise InputError(f"The result has a line of over {_MOST_LINE_CHARACTERS:,} characters.")
    _refuse_other_tasks(lines)
    parser = _Parser()
    for line in lines:
        parser.take(line)
    result = parser.result
    found = [section for section in result.sections if section.printed_values]
    result.sections = [section for section in found if not section.aside] or found
    result.unchecked = [title for section in result.sections for title in section.unchecked]
    result.unchecked += [s.aside for s in found if s not in result.sections]
    if len(result.sections) > _MOST_TESTS:
        raise InputError(
            f"The text holds {len(result.sections):,} tests, over the limit of {_MOST_TESTS}. "
            "Replay one result at a time."
        )
    if not result.sections and (headings := list(filter(_SELECTION_HEADING.match, lines))):
        if len(set(headings)) < len(headings):
            raise InputError("This text holds several results. Replay them one at a time.")
        result.selection, result.sections = lines, [Section(None)]
    if not result.sections and any(map(_CLUSTERING_HEADING.match, lines)):
        if sum(line.strip("=* ") == "Run information" for line in lines) > 1:
            raise InputError("This text holds several results. Replay them one at a time.")
        result.clustering, result.sections = lines, [Section(None)]
    if not result.sections:
        raise InputError(
            "This text has none of Weka's values, such as 'Correctly Classified Instances'. "
            "Save the Explorer's whole result buffer."
        )
    last = result.sections[-1]
    last.mode = last.mode or _mode_of(result.fields.get("Test mode", "")) or _mode_asked(result)
    return result


def _refuse_other_tasks(lines: list[str]) -> None:
    for pattern, task in _OTHER_TASKS.items():
        if any(map(re.compile(pattern).fullmatch, (line.strip("=* ") for line in lines))):
            raise InputError(
                f"This is Weka's output for {task}, which wekabridge does not run. To run it "
                "again, use Weka or python-weka-wrapper3."
            )


def _mode_asked(result: ResultText) -> Mode | None:
    options = result.command.options if result.command else {}
    modes: dict[str, Mode] = {"-T": "test", "-split-percentage": "split", "-no-cv": "training"}
    return next((mode for flag, mode in modes.items() if flag in options), None)


class _Parser:
    def __init__(self) -> None:
        self.result = ResultText(sections=[Section(None)])
        #: What the lines that follow belong to.
        self._within = ""
        self._columns: list[str] = []
        self._row = 0

    @property
    def _section(self) -> Section:
        return self.result.sections[-1]

    def _start(self, mode: Mode | None = None, aside: str = "") -> None:
        self.result.sections.append(Section(mode, aside=aside))
        self._within = ""

    def _heading(self, line: str) -> bool:
        words = line.strip("=* ").casefold()
        if words == "run information" and any(s.printed_values for s in self.result.sections):
            raise InputError("This text holds several results. Replay them one at a time.")
        if _TEST_HEADING.fullmatch(words):
            self._start(_mode_of(words))
        elif _ASIDE_HEADING.fullmatch(words):
            self._start(aside=line.strip("=* "))
        elif self._section.aside and words.startswith(("summary", "time taken to build")):
            self._start()
        else:
            return False
        return True

    def _takes_field(self, name: str) -> bool:
        """Below a test's heading, Instances and the like describe a test file."""
        is_above = self._section.mode is None and not self._section.aside
        return name not in self.result.fields and (is_above or name in ("Scheme", "Test mode"))

    def take(self, line: str) -> None:
        if not line:
            if self._within == "Attributes":
                self._within = "Attributes" if not self.result.attributes else ""
        elif self._heading(line):
            pass
        elif self.result.command is None and (command := parse_command(line)):
            self.result.command = command
        elif (match := _FIELD.match(line)) and self._takes_field(match.group(1)):
            self.result.fields[match.group(1)] = match.group(2).strip()
            self._within = match.group(1)
        elif line.lstrip("= ").casefold().startswith("evaluation cost matrix"):
            self._within = "costs"
        elif line.startswith("TP Rate"):
            self._within, self._columns, self._row = "classes", _CLASS_HEADINGS.findall(line), 0
        elif line.endswith("<-- classified as") and self._within != "costs":
            self._within, self._row = "confusion", 0
        elif line.startswith("=="):
            self._within = ""
        elif not self._summary_line(line):
            self._continuation(line)

    def _summary_line(self, line: str) -> bool:
        if line.startswith(_UNCHECKED_LINES):
            self._section.unchecked.append(re.split(r"\s{2}", line)[0])
        title = next((title for title in _SUMMARY_LINES if line.startswith(title)), None)
        if title is None:
            return False
        numbers = line[len(title) :].replace("%", " ").split()
        if not numbers or not all(re.fullmatch(_NUMBER, number) for number in numbers):
            return False  # prose that starts with the same words
        if self._section.value(_SUMMARY_LINES[title][0]) is not None:
            self._start(aside=self._section.aside)  # a further test, without its heading
        for metric, text in zip(_SUMMARY_LINES[title], numbers, strict=False):
            suffix = " (%)" if metric.startswith("percent") else ""
            self._section.printed_values.append(Printed(title + suffix, metric, OVERALL, text, 4))
        return True

    def _continuation(self, line: str) -> None:
        if self._within == "Attributes":
            self.result.attributes.append(line)
        elif self._within in ("Scheme", "Relation") and not self._section.printed_values:
            # A long line that was wrapped when pasted.
            self.result.fields[self._within] += (" " if self._within == "Scheme" else "") + line
        elif self._within == "costs":
            cells = line.partition("|")[0].replace(",", ".").split()
            if all(re.fullmatch(_NUMBER, cell) for cell in cells):
                self.result.costs.append(cells)
            elif not line.endswith("<-- classified as"):
                self._within = ""
        elif self._within == "classes":
            self._class_line(line)
        elif self._within == "confusion":
            self._confusion_line(line)

    def _class_line(self, line: str) -> None:
        is_average = line.startswith("Weighted Avg.")
        cells = line.removeprefix("Weighted Avg.").split(maxsplit=len(self._columns))
        numbers = cells[: len(self._columns)]
        if len(numbers) < len(self._columns) or not all(re.fullmatch(_NUMBER, n) for n in numbers):
            self._within = ""
            return
        label = "Weighted Avg." if is_average else "".join(cells[len(numbers) :])
        for heading, text in zip(self._columns, numbers, strict=True):
            place = WEIGHTED if is_average else self._row
            self._section.printed_values.append(
                Printed(f"{heading} of {label}", CLASS_COLUMNS[heading], place, text, 3)
            )
        if not is_average:
            self._note_class(label)

    def _confusion_line(self, line: str) -> None:
        match = _MATRIX_ROW.fullmatch(line)
        cells = match.group(1).split() if match else []
        if match is None or not all(re.fullmatch(_NUMBER, cell) for cell in cells):
            self._within = ""
            return
        for column, text in enumerate(cells):
            title = f"Confusion matrix, {match.group(2)}, column {column + 1}"
            self._section.printed_values.append(
                Printed(title, "confusion", (self._row, column), text, 2)
            )
        self._note_class(match.group(2))

    def _note_class(self, label: str) -> None:
        if self._row == len(self._section.classes):
            self._section.classes.append(label)
        self._row += 1
