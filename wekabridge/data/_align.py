"""Making other rows meet the training header by column name and label, never by position."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, suggestion, warn
from wekabridge.data._attribute import LABEL_GAPS, Attribute, case_may_matter, label_key
from wekabridge.data._dataset import (
    Dataset,
    class_attribute,
    column_cells,
    column_names,
    feature_columns,
    origin_of,
    with_columns,
)
from wekabridge.data._kinds import (
    NONZERO_LABELS,
    labels_from_numbers,
    nonzero_labels,
    recoded,
    retyped,
)
from wekabridge.data._memory import options_like
from wekabridge.data._notes import infinite_columns
from wekabridge.data._read_options import ReadOptions
from wekabridge.data._subsets import select_columns, with_class_column


def align(data: Dataset, header: Dataset, *, with_class: bool) -> Dataset:
    """Lay ``data`` out as ``header``. Without ``with_class``, the class column is left out."""
    wanted = (
        [header.attributes[i] for i in feature_columns(header)]
        if not with_class
        else header.attributes
    )
    positions = column_positions([attribute.name for attribute in wanted], column_names(data))
    if positions != list(range(len(data.attributes))):
        data = select_columns(data, positions)
    changes, unseen, options = {}, [], None
    for index, (given, trained) in enumerate(zip(data.attributes, wanted, strict=True)):
        if given.kind == trained.kind and (
            given.kind != "nominal" or given.labels == trained.labels
        ):
            continue
        options = options or options_like(header)
        attribute, cells, strangers = _recoded(given, column_cells(data, index), trained, options)
        if strangers and with_class and index == header.target_index:
            raise InputError(
                f"The test rows have the class {listed(strangers)}, but the training data "
                f"declares only {listed(trained.labels)}."
            )
        if strangers:
            unseen.append(f"{listed(strangers, most=3)} in column {shown(trained.name)}")
        changes[index] = attribute, cells
    if unseen:
        warn(f"Labels that training never saw are treated as missing: {'; '.join(unseen)}.")
    data = with_columns(data, changes)
    attributes = tuple(
        replace(given, name=trained.name) if trained.kind in ("string", "relational") else trained
        for given, trained in zip(data.attributes, wanted, strict=True)
    )
    data = replace(
        data, attributes=attributes, target_index=header.target_index if with_class else None
    )
    finite = [name for name, kind in origin_of(header).stated.types.items() if kind == "finite"]
    infinite = set(finite).intersection(infinite_columns(data)) if finite else ()
    return retyped(data, dict.fromkeys(infinite, "finite")) if infinite else data


def check_columns(data: Dataset, header: Dataset) -> None:
    """Refuse rows that lack a column which was learned from."""
    column_positions(
        [header.attributes[i].name for i in feature_columns(header)], column_names(data)
    )


def _folded(name: str) -> str:
    return name.strip().casefold()


def column_positions(wanted: list[str], given: list[str]) -> list[int]:
    exact = {name: i for i, name in enumerate(given)}
    claimed = set(wanted)
    spare = {_folded(name): i for i, name in enumerate(given) if name not in claimed}
    found = {
        name: exact[name] if name in exact else spare.pop(_folded(name), None) for name in wanted
    }
    if absent := [name for name, position in found.items() if position is None]:
        advice = suggestion(absent[0], (given[i] for i in spare.values()))
        noun = "column" if len(absent) == 1 else "columns"
        raise InputError(f"These rows lack the training {noun} {listed(absent)}.{advice}")
    return [position for position in found.values() if position is not None]


def _recoded(
    given: Attribute, cells: Floats, trained: Attribute, options: ReadOptions
) -> tuple[Attribute, Floats, list[str]]:
    """The cells in the trained column's coding, and the labels that it lacks."""
    missing = np.isnan(cells)
    if missing.all():
        return trained, cells, []
    if trained.labels == NONZERO_LABELS and not set(given.labels) & set(NONZERO_LABELS):
        return trained, nonzero_labels(given, cells)[1], []
    from_numbers = given.kind == "numeric"
    if from_numbers and trained.kind in ("nominal", "string"):
        given, cells = labels_from_numbers(given, cells)
    if given.kind == "nominal" and trained.kind == "string":
        return replace(trained, labels=given.labels), cells, []
    if given.kind in ("nominal", "string") and trained.kind in ("numeric", "date"):
        return trained, _read_as_trained(given, cells, trained, options), []
    if given.kind not in ("nominal", "string") or trained.kind != "nominal":
        raise InputError(
            f"Column {shown(trained.name)} was {trained.kind} in training, but is {given.kind} "
            "here."
        )
    if from_numbers:
        index = {_number(choice): i for i, choice in enumerate(trained.choices)}
        codes = np.array([index.get(choice, np.nan) for choice in given.choices])
    else:
        codes = _codes(given.labels, trained.labels, is_exact=bool(options.as_is))
    gaps = {*LABEL_GAPS, *map(str.lower, options.missing or ())}
    unknown = (
        given.labels[c] for c in np.unique(cells[~missing]).astype(int) if np.isnan(codes[c])
    )
    strangers = [label for label in unknown if label.strip().lower() not in gaps]
    return trained, recoded(cells, codes), strangers


def _codes(labels: Sequence[str], trained: Sequence[str], *, is_exact: bool) -> Floats:
    """Where each label stands in training, in its own spelling or in the only one like it."""
    exact = {label: code for code, label in enumerate(trained)}
    codes = np.array([exact.get(label, np.nan) for label in labels], dtype=float)
    if is_exact or not np.isnan(codes).any():
        return codes
    alike: dict[str, float] = {}
    for code, key in enumerate(map(label_key, trained)):
        alike[key] = np.nan if key in alike else code
    for place in np.flatnonzero(np.isnan(codes)).tolist():
        label = labels[place]
        if label.strip() in exact:
            codes[place] = exact[label.strip()]
        elif not case_may_matter(label):
            codes[place] = alike.get(label_key(label), np.nan)
    return codes


def _read_as_trained(
    given: Attribute, cells: Floats, trained: Attribute, options: ReadOptions
) -> Floats:
    """Texts as the numbers or dates that the column held in training."""
    if trained.kind == "numeric" and not any(isinstance(c, str) for c in given.choices):
        numbers = np.array([_number(choice) for choice in given.choices])  # such as truth values
        if not np.isnan(numbers).any():
            return recoded(cells, numbers)
    from wekabridge.data._cells import read_anew  # which needs Arrow

    (_, values), found = read_anew(replace(given, name=trained.name), cells, trained.kind, options)
    if refusal := next((note for note in found.notes if note.refuses), None):
        raise InputError(
            f"Column {shown(trained.name)} was {trained.kind} in training, but {refusal.problem}."
        )
    return values


def _number(label: object) -> float:
    try:
        return float(label)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return np.nan


def with_blank_class(features: Dataset, header: Dataset) -> Dataset:
    """Put the header's class column back in its place, with every cell missing."""
    if header.target_index is None:
        return features
    at, width = header.target_index, len(features.attributes)
    data = with_class_column(features, class_attribute(header), np.full(len(features), np.nan))
    return data if at == width else select_columns(data, [*range(at), width, *range(at, width)])
