"""Running a printed clustering again."""

from __future__ import annotations

import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, dropwhile, takewhile
from pathlib import Path
from typing import Any

import pandas as pd

from wekabridge._errors import InputError, listed
from wekabridge._types import DataLike
from wekabridge.checks._replay.command import parse_command
from wekabridge.checks._replay.preparation import check_shape, refiltered
from wekabridge.checks._replay.result_text import ResultText
from wekabridge.data import (
    Dataset,
    ReadOptions,
    class_index,
    column_names,
    with_numeric_class,
    without_columns,
)
from wekabridge.evaluation import cluster, to_cluster
from wekabridge.io import load_with
from wekabridge.jvm import Scheme, clusterer_output, parse

_NUMBER = re.compile(r"(?<![\w.])-?[0-9]+(?:\.[0-9]+)?(?:E-?[0-9]+)?(?!\w)")
_HEADING = re.compile(r"[=* ]*(?:Clustering (?:model|stats)|(?:Model and e|E)valuation on)")
_OTHER_ROWS = re.compile(r".* (?:test(?:ing)? (?:data|set)|test split)[=* ]*")
_CLASS = re.compile(r"^Class attribute: (.*)$", re.MULTILINE)
_FOLDS = re.compile(r"^([0-9]{1,9}) fold CV Log Likelihood", re.MULTILINE)


def replay_clustering(
    text: ResultText, source: DataLike, given: str | None
) -> tuple[pd.DataFrame, str, list[str]]:
    """The table of the printed values, the scheme, and the notes."""
    scheme, whole = _scheme(text, given), "\n".join(text.clustering)
    lines = list(takewhile(lambda line: not _OTHER_ROWS.fullmatch(line), text.clustering))
    loaded = load_with(source, ReadOptions(as_is=text.is_as_is or None), needs_class=False)
    prepared = refiltered(with_numeric_class(loaded), text)
    check_shape(prepared.data, text, None)
    options = text.command.options if text.command else {}
    data = to_cluster(prepared.data, _class_column(whole, text, prepared.data))
    unused = list(dropwhile(lambda name: name != "Ignored:", text.attributes))
    ignored = [name for name in column_names(data) if name.strip() in unused]
    ignored = [name for name in ignored if data.target_index is None or name != data.target]
    if "Clustering stats for" in whole:
        folds = ["-x", found[1]] if (found := _FOLDS.search(whole)) else []
        folds += ["-s", options["-s"]] if "-s" in options else []
        again = _from_command_line(scheme, without_columns(data, ignored), folds)
        lines += [line for line in text.clustering[len(lines) :] if _FOLDS.match(line)]
    else:
        again = cluster(scheme, data, ignored).text
    rows, rest = _compared(lines, again.splitlines())
    if not rows:
        raise InputError("This clustering has no values. Save the Explorer's whole result buffer.")
    notes = list(prepared.notes)
    if any(map(_OTHER_ROWS.fullmatch, text.clustering)):
        notes.append("The clusters of the test rows are not checked.")
    if rest:
        notes.append(f"These lines are not in the rerun, and not checked: {listed(rest, most=3)}.")
    table = pd.DataFrame(rows, columns=["test", "figure", "printed", "replayed", "matches"])
    return table, str(scheme), notes


def _scheme(text: ResultText, given: str | None) -> Scheme:
    named = given or text.fields.get("Scheme") or (text.command.scheme if text.command else None)
    if named is None:
        raise InputError(
            "The text does not name its clusterer. Give it with its options, as in "
            '--scheme "SimpleKMeans -N 3" (scheme= in Python).'
        )
    return parse(named, "clusterer")


def _class_column(whole: str, text: ResultText, data: Dataset) -> str | int | None:
    """A text that is cut short may have lost its table of classes."""
    if named := _CLASS.search(whole):
        return named[1]
    if text.command and (column := text.command.options.get("-c")):
        return int(column) - 1 if column.isdecimal() else column
    has_class = "Classes to clusters" in text.fields.get("Test mode", "")
    return data.target_index if has_class and "Ignored:" not in text.attributes else None


def _from_command_line(scheme: Scheme, data: Dataset, options: list[str]) -> str:
    if data.target_index is not None:
        options = [*options, "-c", str(class_index(data) + 1)]
    with tempfile.TemporaryDirectory() as folder:
        data.save(path := Path(folder, "data.arff"))
        return clusterer_output(scheme, ["-t", str(path), *options])


def _wording(line: str) -> str:
    return "".join(_NUMBER.sub("#", line).split())


def _account(lines: list[str]) -> Iterator[str]:
    """The lines that tell of the clusters: no run information, headings, notes or times."""
    start = max((at for at, line in enumerate(lines) if line.startswith("Test mode:")), default=-1)
    for line in lines[start + 1 :]:
        is_aside = line.startswith(("Class column:", "As is:", "Time taken", "- "))
        if line.strip("=*- \t") and not (is_aside or _HEADING.match(line) or parse_command(line)):
            yield " ".join(line.split())


def _compared(printed: list[str], again: list[str]) -> tuple[list[list[Any]], list[str]]:
    """Each line is set against the next of the rerun with the same words.

    Both are rounded by Weka, so they must be equal. Also gives the lines before the first such
    line and after the last, which may be prose.
    """
    by_wording = defaultdict(list)
    for line in _account(again):
        by_wording[_wording(line)].append(line)
    # Older Weka prints the model twice.
    twins = {wording: cycle(lines) for wording, lines in by_wording.items()}
    rows: list[list[Any]] = []
    strange: list[str] = []
    lines = list(_account(printed))
    before = list(takewhile(lambda line: _wording(line) not in twins, lines))
    for line in lines[len(before) :]:
        if _wording(line) not in twins:
            strange.append(line)
            continue
        rows += [["training data", other, other, math.nan, False] for other in strange]
        strange, numbers = [], _NUMBER.findall(next(twins[_wording(line)]))
        for at, (value, own) in enumerate(zip(_NUMBER.findall(line), numbers, strict=False), 1):
            figure = f"{line[:60]} (value {at})" if numbers[1:] else line[:60]
            is_same = math.isclose(float(value), float(own), rel_tol=1e-12)
            rows.append(["training data", figure, value, float(own), is_same])
    return rows, before + strange
