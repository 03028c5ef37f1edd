"""Reading a result that Weka printed, as people save or paste it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from wekabridge._errors import InputError
from wekabridge.experiments._summary import CLASS_COLUMNS
from wekabridge.metrics import OVERALL, WEIGHTED

Mode = Literal["folds", "split", "training", "test"]

_MOST_LINE_CHARACTERS = 100_000
_NUMBER = r"(?:-?[0-9]{1,15}(?:[.,][0-9]{1,17})?|\?|NaN)"
#: Weka's label: our name for its figure, and for the percentage that follows it.
_SUMMARY_LINES = {
    "Correctly Classified Instances": ("correct", "percent_correct"),
    "Incorrectly Classified Instances": ("incorrect", "percent_incorrect"),
    "UnClassified Instances": ("unclassified", "percent_unclassified"),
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
_MODES: dict[str, Mode] = {
    "cross-validation": "folds",
    "split": "split",
    "training set": "training",
    "training data": "training",
    "test set": "test",
    "test data": "test",
}
_HEADING = re.compile(
    r"=== (?:Stratified |Error on |Evaluation on )?"
    r"(cross-validation|test split|training (?:set|data)|test (?:set|data)) ===",
    re.IGNORECASE,
)
_FIELD = re.compile(r"(Scheme|Relation|Instances|Attributes|Test mode|Options|Settings):(.*)")
_MATRIX_ROW = re.compile(r"([^|]*)\| *[a-z]+ = (.*)")
_CLASS_HEADINGS = re.compile("|".join(CLASS_COLUMNS))


@dataclass(frozen=True)
class Printed:
    """One figure. ``place`` is a class's position, a cell of the matrix, WEIGHTED or OVERALL."""

    title: str
    metric: str
    place: int | tuple[int, int] | str
    text: str
    #: Weka drops trailing zeros, so this can be more than the text shows.
    decimals: int


@dataclass
class Section:
    mode: Mode | None
    figures: list[Printed] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)


@dataclass
class ResultText:
    fields: dict[str, str] = field(default_factory=dict)
    attributes: list[str] = field(default_factory=list)
    costs: list[list[str]] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def number(self, name: str, pattern: str = r"([0-9]{1,15})") -> float | None:
        match = re.search(pattern, self.fields.get(name, ""))
        return float(match.group(1).replace(",", ".")) if match else None


def _mode_of(text: str) -> Mode | None:
    return next((mode for words, mode in _MODES.items() if words in text.lower()), None)


def parse_result(text: str) -> ResultText:
    # Mail clients and forums add quote marks and no-break spaces.
    lines = [line.replace("\xa0", " ").lstrip("> \t").rstrip() for line in text.splitlines()]
    if any(len(line) > _MOST_LINE_CHARACTERS for line in lines):
        raise InputError(f"The result has a line of over {_MOST_LINE_CHARACTERS:,} characters.")
    parser = _Parser()
    for line in lines:
        parser.take(line)
    result = parser.result
    result.sections = [section for section in result.sections if section.figures]
    if not result.sections:
        raise InputError(
            "This text has none of Weka's figures, such as 'Correctly Classified Instances'. "
            "Save the Explorer's whole result buffer."
        )
    for section in result.sections:
        section.mode = section.mode or _mode_of(result.fields.get("Test mode", ""))
    return result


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

    def take(self, line: str) -> None:
        if not line:
            if self._within == "Attributes":
                self._within = "Attributes" if not self.result.attributes else ""
        elif line == "=== Run information ===" and any(s.figures for s in self.result.sections):
            raise InputError("This text holds several results. Replay them one at a time.")
        elif heading := _HEADING.fullmatch(line):
            self.result.sections.append(Section(_mode_of(heading.group(1))))
            self._within = ""
        elif (match := _FIELD.match(line)) and match.group(1) not in self.result.fields:
            self.result.fields[match.group(1)] = match.group(2).strip()
            self._within = match.group(1)
        elif line.startswith(("Evaluation cost matrix", "=== Evaluation Cost Matrix")):
            self._within = "costs"
        elif line.startswith("TP Rate"):
            self._within, self._columns, self._row = "classes", _CLASS_HEADINGS.findall(line), 0
        elif line.endswith("<-- classified as") and self._within != "costs":
            self._within, self._row = "confusion", 0
        elif line.startswith("==="):
            self._within = ""
        elif not self._summary_line(line):
            self._continuation(line)

    def _summary_line(self, line: str) -> bool:
        if line.startswith(_UNCHECKED_LINES):
            self.result.unchecked.append(re.split(r"\s{2}", line)[0])
        title = next((title for title in _SUMMARY_LINES if line.startswith(title)), None)
        if title is None:
            return False
        numbers = line[len(title) :].replace("%", " ").split()
        if not numbers or not all(re.fullmatch(_NUMBER, number) for number in numbers):
            return False  # prose that starts with the same words
        for metric, text in zip(_SUMMARY_LINES[title], numbers, strict=False):
            suffix = " (%)" if metric.startswith("percent") else ""
            self._section.figures.append(Printed(title + suffix, metric, OVERALL, text, 4))
        return True

    def _continuation(self, line: str) -> None:
        if self._within == "Attributes":
            self.result.attributes.append(line)
        elif self._within in ("Scheme", "Relation") and not self._section.figures:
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
            self._section.figures.append(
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
            self._section.figures.append(Printed(title, "confusion", (self._row, column), text, 2))
        self._note_class(match.group(2))

    def _note_class(self, label: str) -> None:
        if self._row == len(self._section.classes):
            self._section.classes.append(label)
        self._row += 1
