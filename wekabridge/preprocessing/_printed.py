"""The values in the text of an attribute selection."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

NUMBER = r"-?(?:[0-9]+(?:[.,][0-9]+)?(?:E-?[0-9]+)?|NaN|Infinity)"

_STATED = re.compile(
    rf"(Total number of subsets evaluated|Merit of best subset found): *({NUMBER})"
)
_SELECTED = re.compile(r"Selected attributes: *([0-9,]*) *: *([0-9]+)")
_SPREAD = rf"({NUMBER}) *\+- *({NUMBER})"
#: By the start of a table's heading: the pattern of its rows, and the names of their values.
_TABLES = {
    "Ranked attributes": (rf"({NUMBER})", ["Merit"]),
    "number of folds": (r"([0-9]+) *\( *([0-9]+) *%\)", ["Folds", "Folds (%)"]),
    "average merit": (
        rf"{_SPREAD} +{_SPREAD}",
        ["Average merit", "Deviation of the merit", "Average rank", "Deviation of the rank"],
    ),
}
#: Those of principal components.
_MATRICES = ("Correlation matrix", "Covariance matrix", "eigenvalue", "Eigenvectors")


def printed_values(lines: Iterable[str]) -> dict[str, str]:
    """Each value as it is printed, by a name that is the same in any run on the same columns."""
    values: dict[str, str] = {}
    heading, row = "", 0
    for line in (" ".join(line.split()) for line in lines):
        if stated := _STATED.fullmatch(line):
            values[stated[1]] = stated[2]
        elif selected := _SELECTED.fullmatch(line):
            numbers = enumerate(filter(None, selected[1].split(",")), 1)
            values |= {f"Selected attribute {place}": number for place, number in numbers}
            values["Number of selected attributes"], heading = selected[2], ""
        elif found := dict(_in_row(heading, line, row + 1)):
            values |= found
            row += 1
        elif title := next(filter(line.startswith, [*_TABLES, *_MATRICES]), None):
            heading, row = title, 0
    return values


def _in_row(heading: str, line: str, row: int) -> Iterator[tuple[str, str]]:
    if heading in _TABLES:
        pattern, names = _TABLES[heading]
        if match := re.fullmatch(rf"{pattern} +([0-9]+) ?(.*)", line):
            *texts, number, column = match.groups()
            for name, text in zip(names, texts, strict=True):
                yield f"{name} of {column} (attribute {number})", text
    elif heading:
        numbers = list(takewhile(re.compile(NUMBER).fullmatch, line.split()))
        for place, text in enumerate(numbers[:3] if heading == "eigenvalue" else numbers, 1):
            yield f"{heading.capitalize()}, row {row}, column {place}", text


def as_number(text: str | None) -> float:
    """A value that is absent equals no other."""
    return float("inf" if text is None else text.replace(",", "."))
