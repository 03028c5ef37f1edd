"""What a task does about leaks: it leaves identifiers out, keeps copies together, or stops."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wekabridge._errors import InputError, listed
from wekabridge._shell import typed
from wekabridge.data import (
    ColumnNote,
    Dataset,
    Unsettled,
    column_notes,
    feature_columns,
    has_numeric_class,
    origin_of,
    refuse,
    sentences_of,
    take_rows,
    target_flag,
    without_columns,
)
from wekabridge.leaks import COPIES, Leak, find_leaks, identifiers_to_leave_out, note_on_identifiers
from wekabridge.metrics import cost_columns, cost_matrix, names_columns
from wekabridge.splits import Design, DesignRequest

AS_IS = "The table is taken as it is (--as-is), so its results may rest on a leak."


class Guarded(NamedTuple):
    design: Design
    #: The names of the identifiers.
    left_out: list[str]
    #: What was done.
    notes: list[str]


def guarded_design(
    loaded: Dataset,
    request: DesignRequest,
    *,
    is_tested: bool,
    wanted: Collection[str] = (),
    costs: Any = None,
) -> Guarded:
    """The design for a request, or one message with all that the user must settle first.

    ``wanted`` are columns that are learned from whatever they are, such as a fitted model's.
    """
    unsettled = [note for note in column_notes(loaded) if note.refuses]

    def design_of(data: Dataset, request: DesignRequest) -> Design:
        return request.design_for(data) if is_tested else request.for_training(data)

    if origin_of(loaded).class_note in unsettled or origin_of(loaded).stated.as_is:
        refuse(unsettled)
        return Guarded(design_of(loaded, request), [], [AS_IS])
    kept = {*wanted, *request.columns}
    left_out = [name for name in identifiers_to_leave_out(loaded) if name not in kept]
    if len(left_out) == len(feature_columns(loaded)) > 0:
        raise InputError(
            f"There is nothing to learn from, as {listed(left_out)} only identifies the rows."
        )
    data = without_columns(loaded, left_out)
    notes = [note_on_identifiers(left_out)] if left_out else []
    try:
        design = design_of(data, request)
    except InputError:
        refuse(unsettled)  # which may well be the cause
        raise

    def cured(leak: Leak) -> Design | None:
        """The design with the leak's flags, if they work."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                if leak.ignore:
                    return _without(design, leak.ignore, loaded, costs)
                return design_of(data, replace(request, groups=leak.groups, time=leak.time))
        except InputError:
            return None

    leaks = _leaks_of(design, wanted, is_tested=is_tested)
    copies = next((leak for leak in leaks if leak.groups == COPIES), None)
    others = [leak for leak in leaks if leak is not copies and (is_tested or leak.ignore)]
    if copies is not None and any(leak.groups or leak.time for leak in others):
        copies = None  # a group holds its copies, and so does the past
    if copies is not None and not origin_of(data).is_declared and (together := cured(copies)):
        design, copies = together, None
        notes.append("The data has copied rows, so the copies of a row are kept in one fold.")
    leaks = [*others, copies] if copies is not None and is_tested else others
    if unsettled or leaks:
        raise _stop(loaded, unsettled, {leak: bool(leak.flags and cured(leak)) for leak in leaks})
    return Guarded(design, left_out, notes)


def _leaks_of(design: Design, wanted: Collection[str], *, is_tested: bool) -> list[Leak]:
    data, key = design.data, design.summary.key
    find = partial(find_leaks, data, wanted=wanted, holds_out=design.summary.holds_out)
    if design.groups is not None or design.times is not None or (key == "training" and is_tested):
        return find(groups=design.groups, parts_rows=False)
    if key == "test-set":
        return find(test=design.test)
    if design.weka_mode is not None and design.weka_mode.kind != "ordered split":
        return find()
    sides = np.full(len(design.test), -1)
    for fold, split in enumerate(design.all_splits()[: design.size // design.summary.repeats]):
        sides[split.test] = fold
    return find(sides=sides[: len(data)])


def _without(design: Design, names: Sequence[str], loaded: Dataset, costs: Any) -> Design:
    """Raise if nothing would be left to learn from, or the costs need one of the columns."""
    rest = without_columns(take_rows(design.data, slice(0)), names)
    if not feature_columns(rest):
        raise InputError("There is no column left to learn from.")
    if costs is not None and not has_numeric_class(rest) and names_columns(costs):
        needed = cost_columns(cost_matrix(costs, rest.classes, np.ones(0), loaded))
        if set(needed) & set(names):
            raise InputError("The costs come from these columns.")
    return design


def _stop(loaded: Dataset, notes: list[ColumnNote], is_curable: dict[Leak, bool]) -> Unsettled:
    causes = sentences_of(notes)
    for leak, has_cure in is_curable.items():
        if has_cure or not leak.flags:
            causes.append(str(leak))
        else:
            cure = f"The cure, {typed(leak.flags)}, does not go with the test that was asked for."
            causes.append(f"{leak.cause} {cure}")
    if not is_curable:
        return Unsettled(causes, [note.flag for note in notes])
    if all(is_curable.values()):
        flags = [*(note.flag for note in notes), *(typed(leak.flags) for leak in is_curable)]
        hint = (
            "For Weka's number with the leak, give --as-is (as_is=True). For a fair one, add this:"
        )
        return Unsettled(causes, flags, hint)
    # Taken as it is, a table has its last column for the class.
    is_guessed = origin_of(loaded).class_note is not None
    flags = ["--as-is", target_flag(loaded.target)] if is_guessed else ["--as-is"]
    return Unsettled(
        causes, flags, "For Weka's number with the leak, add this (as_is=True in Python):"
    )
