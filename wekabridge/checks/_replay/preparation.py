"""Bringing the data to the state that Weka had it in, and checking that it is the same data."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from wekabridge._errors import InputError, listed, shown
from wekabridge.checks._replay.relation import comparable, recorded_filters, recover
from wekabridge.checks._replay.result_text import QUOTE_MARKS, ResultText, Section
from wekabridge.data import (
    Dataset,
    class_attribute,
    class_codes,
    class_index,
    column_cells,
    column_names,
    is_weighted,
    with_columns,
    with_numeric_class,
    with_target,
)
from wekabridge.jvm import Scheme, apply_filter
from wekabridge.leaks import leaking_filters

_MOST_CLASS_COLUMNS = 10


@dataclass(frozen=True)
class Prepared:
    #: The data as Weka had it.
    data: Dataset
    #: The same before any leak, and the filters from the leak on.
    before_leak: Dataset
    leaking: list[Scheme]
    notes: list[str]


def preparations(data: Dataset, text: ResultText) -> list[Prepared]:
    """One for each column that can be the text's class, the likeliest first."""
    if text.command and (column := text.command.options.get("-c")):
        data = with_target(data, int(column) - 1 if column.isdecimal() else column)
    section = text.sections[-1]
    data = with_numeric_class(data) if section.is_numeric else data
    if not _pending_filters(data, text):
        return [Prepared(own, own, [], _class_note(own, data)) for own in _by_class(data, section)]
    # A supervised filter needs its class beforehand, but any filter can change the labels.
    start = with_target(data, _class_columns(data, section)[0])
    start = data if _can_be_class(data, class_index(data), section) else start
    filtered = refiltered(start, text)
    return [
        replace(filtered, data=own, notes=[*filtered.notes, *_class_note(own, data)])
        for own in _by_class(filtered.data, section)
    ]


def _class_note(chosen: Dataset, given: Dataset) -> list[str]:
    is_same = chosen.target == given.target
    return [] if is_same else [f"The class is the column {shown(chosen.target)}."]


def _can_be_class(data: Dataset, index: int, section: Section) -> bool:
    attribute = data.attributes[index]
    if section.is_numeric:
        return attribute.kind == "numeric"
    if not section.classes:
        return index == class_index(data) or attribute.kind == "nominal"
    return sorted(attribute.labels) == sorted(section.classes)


def _class_columns(data: Dataset, section: Section) -> list[int]:
    columns = dict.fromkeys([class_index(data), *reversed(range(len(data.attributes)))])
    return [i for i in columns if _can_be_class(data, i, section)] or [class_index(data)]


def _by_class(data: Dataset, section: Section) -> list[Dataset]:
    """Columns whose class sizes are those of the confusion matrix come first."""

    def has_other_sizes(index: int) -> bool:
        cells, labels = column_cells(data, index), data.attributes[index].labels
        sizes = section.class_sizes
        return any(sizes.get(label) != (cells == code).sum() for code, label in enumerate(labels))

    columns = _class_columns(data, section)
    columns = sorted(columns, key=has_other_sizes) if section.class_sizes else columns
    return [_with_class(data, index, section.classes) for index in columns[:_MOST_CLASS_COLUMNS]]


def _with_class(data: Dataset, index: int, printed: list[str]) -> Dataset:
    """Take the order of the labels from the text, as Weka orders a CSV file's otherwise."""
    data = data if index == data.target_index else with_target(data, index)
    attribute = data.attributes[index]
    if list(attribute.labels) == printed or sorted(attribute.labels) != sorted(printed):
        return data
    codes = np.array([*map(printed.index, attribute.labels), np.nan])
    cells = codes[np.nan_to_num(column_cells(data, index), nan=-1).astype(int)]
    reordered = replace(attribute, labels=tuple(printed), originals=None)
    return with_columns(data, {index: (reordered, cells)})


def _pending_filters(data: Dataset, text: ResultText) -> list[str]:
    wanted = list(map(comparable, recorded_filters(text.fields.get("Relation", ""))))
    done = list(map(comparable, recorded_filters(data.relation)))
    if "Relation" in text.fields and wanted[: len(done)] != done:
        raise InputError(
            f"This is not the result's data: it went through other filters. Its relation is "
            f"{data.relation}, and the text's is {text.fields['Relation']}."
        )
    return wanted[len(done) :]


def refiltered(data: Dataset, text: ResultText) -> Prepared:
    before_leak, notes = data, []
    leaking: list[Scheme] = []
    for entry in _pending_filters(data, text):
        filter = recover(entry)
        if leaking or leaking_filters(entry):
            leaking.append(filter)
        # The Explorer's filters may drop the class column; it then takes the last one.
        data = apply_filter(filter, data)
        data = data if data.target_index is not None else with_target(data, "last")
        before_leak = before_leak if leaking else data
        notes.append(f"Applied again, from the relation name: {filter}")
    return Prepared(data, before_leak, leaking, notes)


def check_shape(data: Dataset, text: ResultText, whole: Section | None) -> None:
    """``whole`` is a section that tests each row once, and so tells how many there are."""
    rows, columns = text.number("Instances"), text.number("Attributes")
    total = None if whole is None else whole.value("total")
    if rows is None and total and total.is_integer() and not is_weighted(data):
        rows = total + int((class_codes(data) < 0).sum())
    names = [name for name in text.attributes if not name.startswith("[list of attributes")]
    own = [name.strip().lstrip(QUOTE_MARKS) for name in column_names(data)]
    faults = []
    if rows not in (None, len(data)):
        faults.append(f"the text has {rows:.0f} rows and the data {len(data)}")
    if columns not in (None, len(own)):
        faults.append(f"the text has {columns:.0f} columns and the data {len(own)}")
    elif len(names) == len(own) and names != own:
        printed, given = next(pair for pair in zip(names, own, strict=True) if pair[0] != pair[1])
        faults.append(f"the text has the column {shown(printed)} where the data has {shown(given)}")
    classes, labels = (
        text.sections[-1].classes,
        [label.strip() for label in class_attribute(data).labels],
    )
    if classes and classes != labels:
        faults.append(
            f"the text has the classes {listed(classes)} and the data {listed(labels) or 'none'}"
        )
    if faults:
        raise InputError(f"This is not the result's data: {'; '.join(faults)}.")
