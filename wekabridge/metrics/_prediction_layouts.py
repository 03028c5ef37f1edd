"""The layouts in which Weka prints predictions: plain text, CSV, HTML and XML.

Each may have a result around it and fold models within it, so none is a whole document, and no
HTML or XML parser can be used. The attributes that Weka can add after the scores are passed over.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from wekabridge._errors import InputError, shown

# Weka quotes the actual class as in ARFF, and leaves the predicted one bare.
_QUOTED = r"'(?:[^'\\]|\\.){0,500}'"
_SCORE = r"\*?[0-9]{1,15}(?:\.[0-9]{1,30})?"
_PREDICTED = r"(?P<predicted>\?|[0-9]{1,3}:.{0,500}?)"


class PrintedRow(NamedTuple):
    #: It starts again at each fold.
    number: int
    #: Such as ``2:bad``, or ``?``.
    actual: str
    predicted: str
    #: Of every class, or only of the predicted one. Empty for an unclassified row.
    scores: list[str]


def printed_rows(text: str) -> list[PrintedRow] | None:
    """None if the text is not Weka's output."""
    text = text.replace("\r\n", "\n")
    for pattern, rows_of in _LAYOUTS:
        if (header := pattern.search(text)) is None:
            continue
        if following := pattern.search(text, header.end()):
            first, second = (text.count("\n", 0, each.start()) + 1 for each in (header, following))
            raise InputError(
                f"There are several sets of predictions, from line {first} and from line {second}, "
                "such as those on the training and on the test data. Keep only the one to score."
            )
        if header.groupdict().get("scores", "") is None or "<actual_value>" in text:
            raise InputError("These are predictions of a number. Only classes can be scored.")
        if not (rows := list(rows_of(text, header))):
            raise InputError("There are no predictions below the header.")
        return rows
    return None


def _scores(cells: list[str]) -> list[str]:
    return [cell.lstrip("*").replace(",", ".") for cell in cells if cell != "?"]


def _lines(
    text: str, header: re.Match[str], start: str, read: Callable[[str], PrintedRow | None]
) -> Iterator[PrintedRow]:
    """The rows that are a line each. Amid other text, a row is known by how it starts."""
    starts_row, is_amid_rows = re.compile(start).match, True
    below = text[header.end() :].split("\n")
    for number, line in enumerate(map(str.strip, below), text.count("\n", 0, header.end()) + 1):
        if line:
            is_amid_rows = bool(starts_row(line)) or (is_amid_rows and line[0].isdigit())
        if line and is_amid_rows:
            if (row := read(line)) is None:
                raise InputError(f"line {number} is not one of Weka's predictions: {shown(line)}.")
            yield row


def _matched(patterns: list[re.Pattern[str]], divider: str, line: str) -> PrintedRow | None:
    match = next(filter(None, (pattern.fullmatch(line) for pattern in patterns)), None)
    if match is None:
        return None
    scores = _scores(re.split(divider, match["scores"]))
    return PrintedRow(int(match["number"]), match["actual"], match["predicted"], scores)


def _plain_text(text: str, header: re.Match[str]) -> Iterator[PrintedRow]:
    start = rf"(?P<number>[0-9]{{1,9}}) +(?P<actual>\?|[0-9]{{1,3}}:(?:{_QUOTED}|.{{0,500}}?)) +"
    divider = " +" if header["scores"].startswith("probability") else ","  # blanks in Weka 3.6
    others = "" if header["scores"] == "prediction" else f"(?:{divider}{_SCORE})*"
    end = rf"(?P<scores>\?|{_SCORE}{others})(?: +\(.*)?"
    # A label may hold blanks and numbers, so Weka's own spacing is tried before a pasted one.
    patterns = [
        re.compile(start + _PREDICTED + error + end)
        for error in (r" {3}[ +] {3}", r" {1,20}(?:\+ +)?")
    ]
    return _lines(text, header, r"[0-9]+ +(?:[0-9]+:|\? )", partial(_matched, patterns, divider))


def _csv(text: str, header: re.Match[str]) -> Iterator[PrintedRow]:
    divider = re.escape(header["divider"])
    after = header["rest"].split(header["divider"])[1:]
    others = after.count("")  # only the first score has a heading
    score = _SCORE if header["divider"] == "," else _SCORE.replace(r"\.", "[.,]")
    cells = [
        "(?P<number>[0-9]{1,9})",
        rf"(?P<actual>\?|[0-9]{{1,3}}:(?:{_QUOTED}|.{{0,500}}?))",
        _PREDICTED,
        r"\+?",
        rf"(?P<scores>\?|{score}(?:{divider}{score}){{{others}}})",
    ]
    attributes = f"(?:{divider}.*)?" if any(after) else f"(?:{divider})*"
    read = partial(_matched, [re.compile(divider.join(cells) + attributes)], divider)
    return _lines(text, header, rf"[0-9]+{divider}(?:[0-9]+:|\?)", read)


def _html(text: str, header: re.Match[str]) -> Iterator[PrintedRow]:
    width = int(header["width"] or 1)

    def read(line: str) -> PrintedRow | None:
        cells = list(map(html.unescape, re.findall("<td[^<>]*>([^<]*)</td>", line)))
        scores = [] if cells[4:5] == ["?"] else cells[4 : 4 + width]
        if len(cells) < 5 or (scores and len(scores) < width):
            return None
        return PrintedRow(int(cells[0]), cells[1], cells[2], _scores(scores))

    return _lines(text, header, "<tr><td>[0-9]{1,9}</td>", read)


def _xml(text: str, header: re.Match[str]) -> Iterator[PrintedRow]:
    parts = re.split('<prediction index="([0-9]{1,9})">', text[header.end() :])
    for number, element in zip(parts[1::2], parts[2::2], strict=True):
        labels = re.findall('<(?:actual|predicted)_label index="([0-9]+)">([^<]*)<', element)
        scores = re.findall("<(?:class_label [^<>]*|prediction)>([^<]*)<", element)
        if len(labels) != 2 or not scores:
            raise InputError(f"Prediction {number} lacks its classes or its scores.")
        actual, predicted = (f"{index}:{html.unescape(label)}" for index, label in labels)
        yield PrintedRow(int(number), actual, predicted, _scores(scores))


_LAYOUTS = [
    (re.compile(header, re.MULTILINE), rows_of)
    for header, rows_of in [
        (
            "<td>inst#</td><td>actual</td><td>predicted</td><td>error</td>"
            '(?:<td(?: colspan="(?P<width>[0-9]{1,4})")?>(?P<scores>distribution|prediction)<)?.*',
            _html,
        ),
        ("<predictions [^<>]*>", _xml),
        (
            "inst#,? +actual,? +predicted,? +error"
            "(?:,? +(?P<scores>(?:probability )?distribution|prediction))?.*",
            _plain_text,
        ),
        (
            r"inst#(?P<divider>.{1,5}?)actual\1predicted\1error"
            r"(?:\1(?P<scores>distribution|prediction))?(?P<rest>.*?) {0,99}$",
            _csv,
        ),
    ]
]
