"""Which column is the class, when the user has not named it."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekabridge._errors import listed, shown
from wekabridge.data._attribute import MOST_CLASSES
from wekabridge.data._dataset import (
    Dataset,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    has_numeric_class,
    origin_of,
    with_origin,
)
from wekabridge.data._kinds import (
    has_numbered_labels,
    looks_like_prose,
    with_nominal_class,
    with_numeric_class,
)
from wekabridge.data._origin import ColumnNote
from wekabridge.data._unsettled import target_flag, type_flag

_STRONG = frozenset(
    "target targets label labels churn churned fraud attrition survived exited".split()
)
#: A passenger has a class, and a loan applicant has a status.
_WEAK = frozenset(
    "class classes classification clase classe klasse outcome diagnosis default status y species "
    "spam result response decision".split()
)
_ANY_CLASS_WORD = re.compile("|".join(_STRONG | _WEAK), re.IGNORECASE)
_FILLERS = frozenset("is has the true binary flag name value var variable".split())
#: These make a predictor of a class word, as in "previous fraud" and "marital status".
_OF_PREDICTORS = frozenset(
    "previous prev prior past history predicted pred score reason rate marital smoking employment "
    "relationship family housing checking savings personal social passenger ticket travel".split()
)
#: Columns that people add at the end of a table, after its class.
_APPENDED = frozenset("remark remarks notes comment comments fold split id".split())
_OF_COUNTS = frozenset("count counts bug bugs defects faults errors failures claims visits".split())
_OF_CODES = frozenset("class label category type grade stage level code".split())

_MOST_WORDS = 5
_FEWEST_ROWS = 10
_MOST_NUMBERS = 10
_MOST_LABELS = 20
#: A class without a telling name is sought among this many columns at each end of the table.
_NEAR_AN_END = 50


class ClassChoice(NamedTuple):
    column: int
    #: Follows "Column 'sex' ". It is empty if the class is simply the last column.
    reason: str = ""
    #: The other columns that may be meant, the likeliest first.
    rivals: Sequence[int] = ()


def with_chosen_class(data: Dataset, aside: Collection[str] = ()) -> Dataset:
    """With a class, and a note unless it is simply the last column. No column ``aside`` is it."""
    origin, names = origin_of(data), column_names(data)
    columns = [i for i, name in enumerate(names) if name not in aside] or [len(names) - 1]
    last = columns[-1]
    choice = ClassChoice(last) if origin.stated.as_is else choose_class(data, columns)
    if origin.is_declared:
        choice = _as_weka_chooses(data, choice, last)
    elif not choice.reason and last < len(names) - 1:
        choice = ClassChoice(last, f"is taken as the class, since {shown(names[-1])} cannot be")
    data = replace(data, target_index=choice.column)
    if not choice.reason:
        return with_origin(data, class_note=None)
    flag = _flags_to_take(data, choice.rivals[0]) if choice.rivals else ""
    # A quantity may be meant as a numeric class. Whatever needs labels stops with this note.
    refuses = bool(flag) and not origin.is_declared and not _is_quantity(data, last)
    return with_origin(data, class_note=ColumnNote(data.target, choice.reason, flag, refuses))


def choose_class(data: Dataset, columns: Sequence[int]) -> ClassChoice:
    """The class among some columns of a table that declares nothing. Rivals put it in doubt."""
    names, (*others, last) = column_names(data), columns
    words = {i: found for i in columns if (found := _class_words(names[i]))}
    own = words.get(last, set())
    named = [i for i in words if i != last and _could_be_class(data, i)]
    strong, weak = [i for i in named if words[i] & _STRONG], named
    if own and (not strong or (own & _STRONG and not _flaw_as_class(data, last))):
        return ClassChoice(last)
    if len(strong) == 1:
        return _by_name(strong[0])
    if strong:
        return _in_doubt(data, last, "other columns are named like a class", strong)
    if flaw := _flaw_as_class(data, last):
        if len(weak) == 1 and words[weak[0]] <= _WEAK:
            return _by_name(weak[0])
        ends = dict.fromkeys([*others[:_NEAR_AN_END], *others[-_NEAR_AN_END:]])
        possible = [i for i in ends if i not in weak and _could_be_class(data, i)]
        possible.sort(key=lambda i: (_distinct_values(data, i), min(i, last - 1 - i)))
        return _in_doubt(data, last, flaw, [*weak, *possible])
    if weak and _distinct_values(data, last) > 2:
        return _in_doubt(data, last, "another column is named like a class", weak)
    return ClassChoice(last)


def _by_name(column: int) -> ClassChoice:
    return ClassChoice(column, "is taken as the class by its name (--target names another)")


def _in_doubt(data: Dataset, last: int, doubt: str, rivals: Sequence[int]) -> ClassChoice:
    if not rivals:
        return ClassChoice(last)
    names = listed([data.attributes[i].name for i in rivals], most=6)
    reason = (
        f"is the last, but may not be the class: {doubt}. Confirm it with "
        f"{target_flag(data.attributes[last].name)} (target= in Python), or name another, such as "
        f"{names}"
    )
    return ClassChoice(last, reason, rivals)


def _as_weka_chooses(data: Dataset, choice: ClassChoice, last: int) -> ClassChoice:
    """The last column. Only a name, or a type that no classifier takes, speaks against it."""
    rivals = [choice.column] if choice.column != last else list(choice.rivals)
    if data.attributes[last].kind == "nominal":
        named = [i for i in (*rivals, last) if _is_named_as_class(data.attributes[i].name)]
        rivals = [] if last in named else named
    if rivals:
        name = data.attributes[rivals[0]].name
        reason = f"is the class, as in Weka, though {shown(name)} may be meant"
        return ClassChoice(last, f"{reason} ({target_flag(name)})", rivals)
    if last < len(data.attributes) - 1:
        return ClassChoice(last, f"is the class, since {shown(data.attributes[-1].name)} cannot be")
    return ClassChoice(last)


def _flags_to_take(data: Dataset, column: int) -> str:
    name = data.attributes[column].name
    count = note_on_count(replace(data, target_index=column))
    return target_flag(name) if count is None else f"{target_flag(name)} {count.flag}"


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]", name)}


def _class_words(name: str) -> set[str]:
    """The telling words of a name, if it is like that of a class."""
    if not _ANY_CLASS_WORD.search(name):  # a quick way out, for a table of many columns
        return set()
    words = _words(name) - _FILLERS
    telling = words & (_STRONG | _WEAK) if words == {"y"} else words & (_STRONG | _WEAK) - {"y"}
    return words if telling and len(words) <= _MOST_WORDS and not words & _OF_PREDICTORS else set()


def _is_named_as_class(name: str) -> bool:
    words = _class_words(name)
    return bool(words & _STRONG) or words == {"class"}


def _distinct_values(data: Dataset, column: int) -> int:
    cells = column_cells(data, column)
    return len(np.unique(cells[~np.isnan(cells)]))


def _could_be_class(data: Dataset, column: int) -> bool:
    return not _flaw_as_class(data, column) and _distinct_values(data, column) > 1


def _flaw_as_class(data: Dataset, column: int, *, may_be_quantity: bool = False) -> str:
    """What makes a column unlike a class. A single value is left for the task to refuse."""
    attribute, cells = data.attributes[column], column_cells(data, column)
    known = cells[~np.isnan(cells)]
    distinct = np.unique(known)
    if attribute.kind in ("date", "relational"):
        return f"it holds {'dates' if attribute.kind == 'date' else 'bags'}"
    if attribute.kind == "string" and looks_like_prose(attribute.labels):
        return "it holds text"
    if origin_of(data).stated.types.get(attribute.name) in ("nominal", "nonzero"):
        return ""
    if attribute.name.casefold() in _APPENDED:
        return "its name says otherwise"
    if len(data) >= _FEWEST_ROWS and 0 < len(known) < len(data) / 2:
        return f"it is missing in {len(data) - len(known):,} of {len(data):,} rows"
    if attribute.kind == "numeric":
        if may_be_quantity:
            return ""
        if (distinct != np.round(distinct)).any():
            return "it is numeric"
        most = MOST_CLASSES if _is_count(data, column) else _MOST_NUMBERS
    else:
        most = min(MOST_CLASSES, max(_MOST_LABELS, len(data) // 5))
    return f"it has {len(distinct):,} different values" if len(distinct) > most else ""


def _is_quantity(data: Dataset, column: int) -> bool:
    attribute = data.attributes[column]
    stated = origin_of(data).stated.types.get(attribute.name)
    return attribute.kind == "numeric" and (
        stated is not None or not has_numbered_labels(column_cells(data, column))
    )


def with_class_as_labels(data: Dataset) -> Dataset:
    """With a nominal class, if its numbers are labels. Counts are left for the user to settle."""
    origin = origin_of(data)
    if data.target in origin.stated.types or (origin.class_note and origin.class_note.refuses):
        return data
    count = note_on_count(data)
    return with_nominal_class(data) if count is None else with_origin(data, class_note=count)


def with_class_as_quantity(data: Dataset) -> Dataset:
    """For a model that only predicts numbers, which settles what a column of numbers means."""
    data = with_numeric_class(data)
    doubt = origin_of(data).class_note
    if doubt is None or not doubt.flag or not has_numeric_class(data):
        return data
    flaw = _flaw_as_class(data, class_index(data), may_be_quantity=True)
    return data if flaw else with_origin(data, class_note=None)


def with_doubt_to_settle(data: Dataset) -> Dataset:
    """For a model that may take either kind of class.

    A last column of numbers gives way only to a column with two values or the name of a class.
    """
    origin = origin_of(data)
    if (doubt := origin.class_note) is None or not doubt.flag or origin.is_declared:
        return data
    names = column_names(data)
    if not any(
        _could_be_class(data, i) and (_class_words(names[i]) or _distinct_values(data, i) == 2)
        for i in feature_columns(data)
    ):
        return data
    return with_origin(data, class_note=replace(doubt, refuses=True))


def note_on_count(data: Dataset) -> ColumnNote | None:
    origin, name = origin_of(data), data.target
    is_settled = origin.is_declared or origin.stated.as_is or name in origin.stated.types
    if is_settled or not _is_count(data, class_index(data)):
        return None
    problem = (
        "is the class, but looks like a count that is often 0. It can be read as 0 against the "
        f"rest ({type_flag(name, 'nonzero')}), as a class for each number "
        f"({type_flag(name, 'nominal')}) or as a quantity ({type_flag(name, 'numeric')})"
    )
    return ColumnNote(name, problem, type_flag(name, "nonzero"), refuses=True)


def _is_count(data: Dataset, column: int) -> bool:
    """Whether 0 is the commonest number, and the name or a thin tail shows the rest to be counts.

    Classes are often numbered from 0 too, with the largest first.
    """
    attribute = data.attributes[column]
    if attribute.kind != "numeric":
        return False
    cells, words = column_cells(data, column), _words(attribute.name)
    values, sizes = np.unique(cells[np.isfinite(cells)], return_counts=True)
    if len(values) < 3 or values[0] != 0 or sizes.argmax() or (values != values.round()).any():
        return False
    if words & _OF_CODES:
        return False
    if words & _OF_COUNTS or (words & {"n", "num", "number"} and len(words) > 1):
        return True
    is_mostly_zero, has_thin_tail = 2 * sizes[0] > sizes.sum(), sizes[-1] <= sizes.sum() / 100
    skips_numbers = values[-1] >= len(values)
    dwindles = len(values) > 4 and (np.diff(sizes[:4]) < 0).all()
    return bool(
        is_mostly_zero and has_thin_tail and len(values) > 3 and (skips_numbers or dwindles)
    )
