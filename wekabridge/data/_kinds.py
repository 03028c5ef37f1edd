"""Deciding and changing column types where the source does not declare them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, unknown, warn
from wekabridge.data._attribute import Attribute, nominal
from wekabridge.data._dataset import (
    Dataset,
    class_attribute,
    class_counts,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    find_column,
    with_columns,
)
from wekabridge.data._limits import MOST_CLASSES
from wekabridge.data._subsets import select_columns

_CHOOSABLE = ("numeric", "nominal", "string", "date", "ignore")
_IDENTIFIER_NAME = re.compile(r"(?i:^(id|index|row|no|key)$|[\W_]id$|^id[\W_])|[a-z]I[dD]$")


def looks_like_prose(distinct: Sequence[str]) -> bool:
    """Whether strings are free text: over 20 different ones, of four words or more on average."""
    return len(distinct) > 20 and sum(text.count(" ") for text in distinct) >= 3 * len(distinct)


def labels_from_numbers(attribute: Attribute, cells: Floats) -> tuple[Attribute, Floats]:
    distinct = np.unique(cells[~np.isnan(cells)])
    choices = [int(value) if value.is_integer() else value for value in distinct.tolist()]
    codes = np.where(np.isnan(cells), np.nan, np.searchsorted(distinct, cells))
    labelled = nominal(attribute.name, choices, attribute.dtype)
    return replace(labelled, weight=attribute.weight), codes


def with_nominal_class(data: Dataset) -> Dataset:
    """Read a class of short texts or whole numbers as labels, unless it seems a quantity."""
    if class_attribute(data).kind == "string" and not looks_like_prose(
        class_attribute(data).labels
    ):
        return retyped(data, {data.target: "nominal"})
    if class_attribute(data).kind != "numeric":
        return data
    cells = column_cells(data, class_index(data))
    distinct = np.unique(cells[~np.isnan(cells)])
    whole = np.isfinite(distinct).all() and (distinct == np.round(distinct)).all()
    if not whole or len(distinct) > min(MOST_CLASSES, max(20, len(cells) / 2)):
        return data
    return with_columns(
        data, {class_index(data): labels_from_numbers(class_attribute(data), cells)}
    )


def chosen_kinds(types: Mapping[str, str], names: list[str]) -> dict[int, str]:
    """The user's choice of types, by column position."""
    for kind in types.values():
        if kind not in _CHOOSABLE:
            raise unknown("column type", kind, _CHOOSABLE)
    return {find_column(name, names): kind for name, kind in types.items()}


def retyped(data: Dataset, types: Mapping[str, str]) -> Dataset:
    """Give columns the chosen types, and drop those to ignore."""
    kinds = chosen_kinds(types, column_names(data))
    changes = {}
    for index, kind in kinds.items():
        attribute = data.attributes[index]
        if kind in (attribute.kind, "ignore"):
            continue
        cells = column_cells(data, index)
        if (attribute.kind, kind) == ("numeric", "nominal"):
            changes[index] = labels_from_numbers(attribute, cells)
        elif {attribute.kind, kind} == {"nominal", "string"}:
            other = Attribute(attribute.name, "nominal" if kind == "nominal" else "string")
            changes[index] = replace(other, labels=attribute.labels, weight=attribute.weight), cells
        else:
            raise InputError(
                f"Column {shown(attribute.name)} is {attribute.kind} and cannot become {kind}."
            )
    data = with_columns(data, changes)
    kept = [i for i in range(len(data.attributes)) if kinds.get(i) != "ignore"]
    if not kept:
        raise InputError("Every column is ignored.")
    return data if len(kept) == len(data.attributes) else select_columns(data, kept)


def warn_of_identifiers(data: Dataset, chosen: Mapping[str, str]) -> None:
    """Warn of columns that name each row, from which a model can only learn the file's order."""
    if len(data) < 10:
        return
    skipped = chosen_kinds({n: k for n, k in chosen.items() if k != "ignore"}, column_names(data))
    for index in feature_columns(data):
        attribute = data.attributes[index]
        if attribute.kind == "numeric" and not data.is_sparse:
            head = data.values[:1000, index]
            counting = np.isfinite(head).all() and (np.diff(head) == 1).all()
            suspect = counting or bool(_IDENTIFIER_NAME.search(attribute.name))
        else:
            suspect = attribute.kind == "nominal" and len(attribute.labels) >= 0.9 * len(data)
        if (
            suspect
            and index not in skipped
            and len(np.unique(column_cells(data, index))) >= 0.9 * len(data)
        ):
            warn(
                f"Column {shown(attribute.name)} looks like an identifier, from which a model can "
                f"learn the order of the file. Leave it out with --type "
                f"{shown(attribute.name + '=ignore')} (types= in Python)."
            )


def check_classifiable(data: Dataset) -> None:
    counts = class_counts(data)
    present = [label for label, count in zip(data.classes, counts, strict=True) if count]
    if len(present) < 2:
        found = f"only one class, {listed(present)}" if present else "no row with a class"
        raise InputError(
            f"Column {shown(data.target)} has {found}. Classification needs two or more."
        )
    if len(data.attributes) < 2:
        raise InputError(
            f"There is no column to learn from besides the class, {shown(data.target)}."
        )
