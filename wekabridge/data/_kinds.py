"""Deciding and changing column types where the source does not declare them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge.data._attribute import MOST_CLASSES, Attribute, nominal
from wekabridge.data._dataset import (
    Dataset,
    class_attribute,
    class_counts,
    class_index,
    column_cells,
    column_names,
    find_column,
    has_numeric_class,
    origin_of,
    with_columns,
    with_origin,
)
from wekabridge.data._subsets import without_columns

_CHOOSABLE = ("numeric", "finite", "nominal", "nonzero", "string", "date", "ignore")
#: By these labels, a model knows that numbers in later rows stand for one of the two.
NONZERO_LABELS = ("zero", "nonzero")


def looks_like_prose(distinct: Sequence[str]) -> bool:
    """Whether strings are free text: over 20 different ones, of four words or more on average."""
    return len(distinct) > 20 and "".join(distinct).count(" ") >= 3 * len(distinct)


def labels_from_numbers(attribute: Attribute, cells: Floats) -> tuple[Attribute, Floats]:
    distinct = np.unique(cells[~np.isnan(cells)])
    choices = [int(value) if value.is_integer() else value for value in distinct.tolist()]
    codes = np.where(np.isnan(cells), np.nan, np.searchsorted(distinct, cells))
    labelled = nominal(attribute.name, choices, attribute.dtype)
    return replace(labelled, weight=attribute.weight), codes


def nonzero_labels(attribute: Attribute, cells: Floats) -> tuple[Attribute, Floats]:
    """Numbers, or labels that are numbers, as 0 against the rest."""
    if attribute.labels == NONZERO_LABELS:
        return attribute, cells
    cells = _numbers(attribute, cells, "nonzero")
    labelled = Attribute(attribute.name, "nominal", NONZERO_LABELS, attribute.weight)
    return labelled, np.where(np.isnan(cells), np.nan, cells != 0)


def _numbers(attribute: Attribute, cells: Floats, kind: str) -> Floats:
    if attribute.kind == "numeric":
        return cells
    if attribute.kind == "nominal":
        with suppress(ValueError):
            return recoded(cells, [float(label) for label in attribute.labels])
    raise InputError(
        f"Column {shown(attribute.name)} is {attribute.kind} and cannot become {kind}."
    )


def has_numbered_labels(cells: Floats) -> bool:
    """Whether the numbers of a class column are labels, and not a quantity."""
    distinct, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
    if not np.isfinite(distinct).all() or (distinct != np.round(distinct)).any():
        return False
    # Among many values, those that occur once are the tails of a quantity.
    return len(distinct) <= 20 or (len(distinct) <= MOST_CLASSES and np.mean(counts == 1) < 0.1)


def with_numeric_class(data: Dataset) -> Dataset:
    """Undo the guess that a class of whole numbers holds labels."""
    attribute, origin = class_attribute(data), origin_of(data)
    are_numbers = attribute.labels and all(type(choice) is int for choice in attribute.choices)
    if not are_numbers or origin.is_declared or attribute.name in origin.stated.types:
        return data
    cells = recoded(column_cells(data, class_index(data)), attribute.choices)
    data = with_columns(data, {class_index(data): (Attribute(attribute.name), cells)})
    return with_origin(data, notes=tuple(n for n in origin.notes if n.column != attribute.name))


def with_nominal_class(data: Dataset) -> Dataset:
    """Read a class of short texts or whole numbers as labels, unless it seems a quantity."""
    if class_attribute(data).kind == "string" and not looks_like_prose(
        class_attribute(data).labels
    ):
        return retyped(data, {data.target: "nominal"})
    if class_attribute(data).kind != "numeric":
        return data
    cells = column_cells(data, class_index(data))
    if not has_numbered_labels(cells):
        return data
    return with_columns(
        data, {class_index(data): labels_from_numbers(class_attribute(data), cells)}
    )


def chosen_kinds(types: Mapping[str, str], names: list[str]) -> dict[int, str]:
    """The user's choice of types, by column position. Finite and nonzero are read as numeric."""
    for kind in types.values():
        if kind not in _CHOOSABLE:
            raise unknown("column type", kind, _CHOOSABLE)
    return {
        find_column(name, names): "numeric" if kind in ("finite", "nonzero") else kind
        for name, kind in types.items()
    }


def retyped(data: Dataset, types: Mapping[str, str]) -> Dataset:
    """Give columns the chosen types, and drop those to ignore."""
    kinds = chosen_kinds(types, column_names(data))
    names = column_names(data)
    kinds |= {find_column(name, names): kind for name, kind in types.items() if kind == "nonzero"}
    changes = {}
    for index, kind in kinds.items():
        attribute = data.attributes[index]
        if kind in (attribute.kind, "ignore"):
            continue
        cells = column_cells(data, index)
        if kind == "nonzero":
            changes[index] = nonzero_labels(attribute, cells)
        elif (attribute.kind, kind) == ("numeric", "nominal"):
            changes[index] = labels_from_numbers(attribute, cells)
        elif {attribute.kind, kind} == {"nominal", "string"}:
            other = Attribute(attribute.name, "nominal" if kind == "nominal" else "string")
            changes[index] = replace(other, labels=attribute.labels, weight=attribute.weight), cells
        else:
            raise InputError(
                f"Column {shown(attribute.name)} is {attribute.kind} and cannot become {kind}."
            )
    for name in (name for name, kind in types.items() if kind == "finite"):
        cells = column_cells(data, index := find_column(name, column_names(data)))
        changes[index] = data.attributes[index], np.where(np.isinf(cells), np.nan, cells)
    data = with_columns(data, changes)
    ignored = {data.attributes[index].name for index, kind in kinds.items() if kind == "ignore"}
    if len(ignored) == len(data.attributes):
        raise InputError("Every column is ignored. Keep at least one column.")
    return without_columns(data, ignored)


def with_sorted_labels(data: Dataset) -> Dataset:
    """Sort the labels that a table had in their order of appearance."""
    changes, unsorted = {}, set(origin_of(data).unsorted)
    for index, attribute in enumerate(data.attributes):
        if attribute.name in unsorted and attribute.kind == "nominal":
            order = sorted(range(len(attribute.labels)), key=attribute.labels.__getitem__)
            labels = tuple(attribute.labels[code] for code in order)
            cells = recoded(column_cells(data, index), np.argsort(order))
            changes[index] = replace(attribute, labels=labels), cells
    return with_origin(with_columns(data, changes), unsorted=())


def recoded(cells: Floats, new_codes: ArrayLike) -> Floats:
    """Each code of a label replaced by its entry in ``new_codes``."""
    return np.take(np.append(new_codes, np.nan), np.nan_to_num(cells, nan=-1).astype(int))


def check_learnable(data: Dataset) -> None:
    """Refuse a class that leaves nothing to predict, and a table with no other column."""
    if has_numeric_class(data):
        _check_numbers(data)
    else:
        _check_labels(data)
    if len(data.attributes) < 2:
        raise InputError(
            f"There is no column to learn from besides the class, {shown(data.target)}."
        )


def _check_numbers(data: Dataset) -> None:
    cells = column_cells(data, class_index(data))
    if np.isinf(cells).any():
        raise InputError(
            f"The class {shown(data.target)} is infinite in row {np.isinf(cells).argmax() + 1}. "
            "Correct it, or leave that row out."
        )
    if len(distinct := np.unique(cells[~np.isnan(cells)])) < 2:
        found = f"is {distinct[0]:g} in every row" if len(distinct) else "has no value in any row"
        raise InputError(f"The class {shown(data.target)} {found}, so there is nothing to predict.")


def _check_labels(data: Dataset) -> None:
    counts = class_counts(data)
    present = [label for label, count in zip(data.classes, counts, strict=True) if count]
    if len(present) < 2:
        found = f"only one class, {listed(present)}" if present else "no row with a class"
        raise InputError(
            f"Column {shown(data.target)} has {found}. Classification needs two or more classes."
        )
