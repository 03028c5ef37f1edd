"""Weka's other data formats, made ready for its loaders, and its files that hold no data."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from wekabridge._errors import HeapError, InputError, WekaBridgeError, shown
from wekabridge._files import decode
from wekabridge.data import Dataset, column_cells
from wekabridge.io._limits import MOST_COLUMNS, open_inflated

_HEAD_BYTES = 1 << 14
#: By what a file's start holds.
_NOT_DATA = {
    b"weka.experiment.": (
        "a set-up of Weka's Experimenter, which lists data sets and schemes but holds no data. "
        "Give those to `wekabridge compare`"
    ),
    b"weka.classifiers.": "a saved Weka classifier. Give it as the MODEL of `wekabridge predict`",
}


def _text(path: Path, encoding: str | None) -> str:
    with open_inflated(path) as stream:
        return decode(stream.read(), path, encoding)


def _xrff(path: Path, encoding: str | None) -> list[str]:
    """Java's parser would fetch what a DTD names. Python's fetches nothing, and drops the DTD."""
    from bs4.dammit import EncodingDetector

    with open_inflated(path) as stream:
        raw = stream.read()
    declared = EncodingDetector.find_declared_encoding(raw) or "utf-8"
    # Weka's saver declares UTF-8 whatever it writes, so that claim settles nothing.
    encoding = encoding or (None if declared.startswith("utf") else declared)
    try:
        root = ElementTree.fromstring(decode(raw, path, encoding))
        if root.tag != "dataset":
            raise InputError(f"its root element is {shown(root.tag)}, and not 'dataset'")
        return [ElementTree.tostring(root, encoding="unicode")]
    except (ElementTree.ParseError, RecursionError) as error:
        raise InputError(str(error)) from None


def _json(path: Path, encoding: str | None) -> list[str]:
    text = _text(path, encoding)
    if not re.match(r'\s*\{\s*"(header|data)"', text) or '"attributes"' not in text:
        raise InputError(
            'it has no "header" with "attributes". Read other JSON with pandas.read_json, and '
            "load the DataFrame"
        )
    return [text]


def _lines(text: str, comment: str) -> list[str]:
    return list(filter(None, (line.partition(comment)[0].strip() for line in text.splitlines())))


def _libsvm(path: Path, encoding: str | None) -> list[str]:
    text = "\n".join(_lines(_text(path, encoding), "#"))
    indices = {int(match[1]) for match in re.finditer(r"\s([0-9]{1,18}):", text)}
    if not indices:
        raise InputError("it has no pair such as 1:0.5")
    if max(indices) > MOST_COLUMNS:
        raise InputError(f"it has more columns than the limit of {MOST_COLUMNS:,}")
    if 0 in indices:  # scikit-learn counts from 0, and Weka from 1
        text = re.sub(r"(?<=\s)[0-9]+(?=:)", lambda index: str(int(index[0]) + 1), text)
    return [text]


def _c45(path: Path, encoding: str | None) -> list[str]:
    """Weka's loader takes blanks as part of a value, and a line's end as a list's end."""
    texts = []
    for ending in (".names", ".data"):
        lines = _lines(_text(path.with_suffix(ending), encoding), "|")
        texts.append("".join(f"{_without_blanks(line)}\n" for line in lines))
    names, rows = re.sub("([,:])\n", r"\1", texts[0]), texts[1]
    if not all(":" in line for line in names.splitlines()[1:]):
        raise InputError(
            "its lines are not of the form 'name: type.'. If it only describes the data in words, "
            f"load {path.with_suffix('.data').name} itself"
        )
    if len({line.count(",") for line in rows.splitlines()}) > 1:
        raise InputError(f"the rows of {path.with_suffix('.data').name} differ in length")
    return [names, rows]


def _without_blanks(line: str) -> str:
    return "".join(part.strip() for part in re.split("([,:])", line))


class WekaFormat(NamedTuple):
    title: str
    endings: tuple[str, ...]
    #: What the loader is given.
    texts: Callable[[Path, str | None], list[str]]


WEKA_FORMATS = {
    "xrff": WekaFormat("XRFF", (".xrff",), _xrff),
    "json": WekaFormat("Weka's JSON", (".json",), _json),
    "libsvm": WekaFormat("libsvm", (".libsvm", ".svmlight"), _libsvm),
    "c45": WekaFormat("C4.5's names and data", (".names",), _c45),
}


def read_through_weka(path: Path, format: str, encoding: str | None) -> Dataset:
    from wekabridge.jvm import run_loader

    try:
        data = run_loader(format, *WEKA_FORMATS[format].texts(path, encoding))
        _check_labels(data)
    except HeapError:
        raise
    except WekaBridgeError as error:
        refuse_if_no_data(path)
        reason = str(error).rstrip(".!")
        raise InputError(f"Cannot read {path} as {WEKA_FORMATS[format].title}: {reason}.") from None
    return data if format in ("xrff", "json") else replace(data, relation=path.name.split(".")[0])


def _check_labels(data: Dataset) -> None:
    """Weka's XRFF loader codes a label that was not declared as -1."""
    for index, attribute in enumerate(data.attributes):
        if attribute.kind == "nominal" and (strays := column_cells(data, index) < 0).any():
            raise InputError(
                f"row {strays.argmax() + 1} has a label that {shown(attribute.name)} does not "
                "declare"
            )


def refuse_if_no_data(path: Path) -> None:
    with open_inflated(path) as stream:
        head = stream.read(_HEAD_BYTES)
    if head.startswith(b"\xac\xed") or b"<object " in head:  # Java's serialisation, or Weka's XML
        for mark, what in _NOT_DATA.items():
            if mark in head:
                raise InputError(f"{path} is {what}.")
