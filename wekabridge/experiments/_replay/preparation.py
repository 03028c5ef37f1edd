"""Bringing the data to the state that Weka had it in, and checking that it is the same data."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wekabridge._errors import InputError, listed, shown
from wekabridge.data import (
    Dataset,
    class_attribute,
    class_codes,
    class_index,
    column_cells,
    column_names,
    is_weighted,
    with_columns,
    with_target,
)
from wekabridge.experiments._leaks import leaking_filters
from wekabridge.experiments._replay.relation import comparable, recorded_filters, recover
from wekabridge.experiments._replay.result_text import ResultText
from wekabridge.jvm import Scheme, apply_filter
from wekabridge.splits import Design


def with_printed_classes(data: Dataset, text: ResultText) -> Dataset:
    """Take the class column and its order from the text, as Weka orders a CSV file's otherwise."""
    printed = text.sections[-1].classes
    columns = [class_index(data), *range(len(data.attributes))]
    found = next(
        (i for i in columns if printed and sorted(data.attributes[i].labels) == sorted(printed)),
        None,
    )
    if found is None or recorded_filters(text.fields.get("Relation", "")) != recorded_filters(
        data.relation
    ):
        return data
    attribute, cells = data.attributes[found], column_cells(data, found)
    codes = np.array([*map(printed.index, attribute.labels), np.nan])[
        np.nan_to_num(cells, nan=-1).astype(int)
    ]
    reordered = replace(attribute, labels=tuple(printed), originals=None)
    return with_columns(with_target(data, found), {found: (reordered, codes)})


def refiltered(
    data: Dataset, text: ResultText, notes: list[str]
) -> tuple[Dataset, Dataset, list[Scheme]]:
    """The data as Weka had it, the same before any leak, and the filters from the leak on."""
    wanted = list(map(comparable, recorded_filters(text.fields.get("Relation", ""))))
    done = list(map(comparable, recorded_filters(data.relation)))
    if "Relation" in text.fields and wanted[: len(done)] != done:
        raise InputError(
            f"This is not the result's data: it went through other filters. Its relation is "
            f"{data.relation}, and the text's is {text.fields['Relation']}."
        )
    before_leak = data
    leaking: list[Scheme] = []
    for entry in wanted[len(done) :]:
        filter = recover(entry)
        if leaking or leaking_filters(entry):
            leaking.append(filter)
        # The Explorer's filters may drop the class column; it then takes the last one.
        data = apply_filter(filter, data)
        data = data if data.target_index is not None else with_target(data, "last")
        before_leak = before_leak if leaking else data
        notes.append(f"Applied again, from the relation name: {filter}")
    return (
        with_printed_classes(data, replace(text, fields={"Relation": data.relation})),
        before_leak,
        leaking,
    )


def check_shape(data: Dataset, design: Design, text: ResultText) -> None:
    mode = design.weka_mode
    tests_each_row = mode is not None and mode.kind == "folds" and mode.repeats == 1
    whole = [
        f
        for s in text.sections
        if s.mode == "training" or (s.mode == "folds" and tests_each_row)
        for f in s.figures
        if f.metric == "total"
    ]
    rows, columns = text.number("Instances"), text.number("Attributes")
    if rows is None and whole and whole[0].text.isdecimal() and not is_weighted(data):
        rows = int(whole[0].text) + int((class_codes(data) < 0).sum())
    names = [name for name in text.attributes if not name.startswith("[list of attributes")]
    own = [name.strip() for name in column_names(data)]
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
