"""Writing CSV that spreadsheets, pandas and Weka's CSV loader all read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data import (
    EXACT_DATE_FORMAT,
    LABEL_GAPS,
    Attribute,
    Dataset,
    DatePattern,
    ReadOptions,
    choose_class,
    class_attribute,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    is_number,
    is_weighted,
    read_anew,
    refuse_relational,
    select_columns,
    target_flag,
    warn_of_losses,
    with_origin,
)
from wekabridge.io._formulas import guard_formula
from wekabridge.io._rendering import Texts, dense_lines
from wekabridge.io._tables.quotes import plain_text

#: To Weka, a bare apostrophe opens a quote, and a bare % a comment.
_NEEDS_QUOTES = re.compile(r"""["'%,;|\t\r\n]|^\s|\s$""")
#: Inside quotes, Weka wants these escaped with a backslash, which no other program would undo.
_BEYOND_WEKA = re.compile(r'["\\\r\n]')


def field(text: str) -> str:
    """Text as a CSV field that a spreadsheet will not run."""
    text = guard_formula(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_delimited(data: Dataset, stream: BinaryIO, separator: str) -> None:
    refuse_relational(data, "CSV")
    if is_weighted(data) or any(attribute.weight != 1 for attribute in data.attributes):
        raise InputError(
            "CSV cannot hold weights, and this data has them. Write an .arff or .parquet file."
        )
    if not _reloads_with_its_class(data):
        data = select_columns(data, [*feature_columns(data), class_index(data)])
    warn_of_losses(data, "CSV", _losses(data))
    if risky := [
        a.name for a in data.attributes if any(guard_formula(t) != t for t in (a.name, *a.labels))
    ]:
        warn(
            f"Text in {listed(risky)} that a spreadsheet would run as a formula got an apostrophe "
            "in front. wekabridge removes it on reading; other programs do not."
        )
    stream.write((separator.join(map(field, column_names(data))) + "\n").encode())
    texts = [_texts(attribute) for attribute in data.attributes]
    stream.writelines(dense_lines(data.values, texts, separator=separator, missing="?"))


def _reloads_with_its_class(data: Dataset) -> bool:
    if data.target_index is None:
        return True
    choice = choose_class(with_origin(data, stated=ReadOptions()), range(len(data.attributes)))
    is_numeric = class_attribute(data).kind == "numeric"
    return choice.column == data.target_index and (is_numeric or not choice.rivals)


def _texts(attribute: Attribute) -> Texts | None:
    if attribute.kind == "date":
        return DatePattern(EXACT_DATE_FORMAT).format
    return None if attribute.kind == "numeric" else lambda cell: field(attribute.labels[int(cell)])


def _losses(data: Dataset) -> Iterator[str]:
    reordered, blurred, respelled, numeric, beyond_weka = [], [], [], [], []
    for index, attribute in enumerate(data.attributes):
        if not attribute.labels:
            continue
        cells = column_cells(data, index)
        codes, firsts = np.unique(cells[~np.isnan(cells)], return_index=True)
        used = [attribute.labels[int(code)] for code in codes[np.argsort(firsts)]]
        all_numbers = all(map(is_number, used))
        on_reading = sorted(used, key=float) if all_numbers else used
        if attribute.kind == "nominal" and on_reading != list(attribute.labels):
            reordered.append(attribute.name)
        if any(plain_text(guard_formula(t)) != t or t.casefold() in LABEL_GAPS for t in used):
            blurred.append(attribute.name)
        if used and all_numbers and index != data.target_index:
            numeric.append(attribute.name)
        if attribute.kind == "nominal" and not all_numbers and attribute.name not in blurred:
            (read, _), _ = read_anew(attribute, cells, None, ReadOptions())
            if read.kind in ("numeric", "date") or len(read.labels) < len(used):
                respelled.append(attribute.name)
        if any(_BEYOND_WEKA.search(text) and _NEEDS_QUOTES.search(text) for text in used):
            beyond_weka.append(attribute.name)
    if beyond_weka:
        yield (
            f"the double quotes, backslashes or line breaks in {listed(beyond_weka, most=4)} so "
            "that Weka's own CSV loader reads them"
        )
    if reordered:
        yield f"the order of the labels, or the unused ones, of {listed(reordered, most=4)}"
    if blurred:
        yield (
            "outer blanks or quotes, or text that looks like a missing value, in "
            f"{listed(blurred, most=4)}"
        )
    if respelled:
        yield f"that the texts in {listed(respelled, most=4)} are labels just as they are spelled"
    if numeric:
        yield f"that the numbers in {listed(numeric, most=4)} are labels"
    if not _reloads_with_its_class(data):
        yield f"that {shown(data.target)} is the class, so load it with {target_flag(data.target)}"
