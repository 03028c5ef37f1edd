"""What was learned while a table was read, which its cells do not show.

A reader neither warns of a doubtful column nor stops at one. It reads the column as best it can,
and hands over a :class:`Reading` with the table::

    Dataset(attributes, values, weights, _reading=Reading(findings, lines, settled, date_formats))

``load`` adds its own findings (indexes, identifiers, infinite values) and gives them all in one
message. A Reading is no part of a Dataset's digest or equality, and older pickles have none.

A model keeps ``settled`` and ``date_formats``. They come back to the reader of the rows to predict
as ``ReadOptions.trained_decimal`` and ``trained_date_formats``, to decide what that file leaves
open.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data._tables.options import ReadOptions


@dataclass(frozen=True)
class ColumnFinding:
    """Something doubtful about one column. Pickles of a Dataset hold this class."""

    column: str
    #: Follows "Column 'dose' ", without a full stop: "has '5 mg' on line 3, which is no number".
    problem: str
    #: What to add to the command, such as ``type_flag("dose", "nominal")``. It may be empty.
    flag: str
    #: Whether any reading would be a guess, so that the table is refused until the user says.
    refuses: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    """How a table was read. Pickles of a Dataset hold this class."""

    findings: tuple[ColumnFinding, ...] = ()
    #: The line (or the sheet's row) on which each row starts, counting from 1.
    lines: Ints | None = None
    #: The separator, decimal mark and header that the reader settled on. It leaves as None what
    #: the file did not show, such as the decimal mark of whole numbers.
    settled: ReadOptions = field(default_factory=ReadOptions)
    #: The pattern that each date column was read with, by name, as ``date_format`` takes it.
    date_formats: Mapping[str, str] = field(default_factory=dict)
    #: The next two are set by ``load``: the user's options, and what speaks against the class.
    stated: ReadOptions = field(default_factory=ReadOptions)
    class_doubt: ColumnFinding | None = None


def type_flag(column: str, kind: str) -> str:
    return f"--type {shown(f'{column}={kind}')}"


def finite_flags(columns: Sequence[str]) -> str:
    return " ".join(type_flag(column, "finite") for column in columns)


def target_flag(column: str | None) -> str:
    return f"--target {'COLUMN' if column is None else shown(column)}"


def findings_text(findings: Sequence[ColumnFinding]) -> str:
    """Each problem once, with the columns that have it, and then all the flags."""
    columns = defaultdict(list)
    for found in findings:
        columns[found.problem].append(found.column)
    sentences = [
        f"{'Each of the columns' if names[1:] else 'Column'} {listed(names, most=50)} {problem}."
        for problem, names in columns.items()
    ]
    if flags := " ".join(dict.fromkeys(found.flag for found in findings if found.flag)):
        sentences.append(f"Add {flags} (in Python, load's keywords, such as types= and target=).")
    return " ".join(sentences)


def announce(findings: Sequence[ColumnFinding]) -> None:
    """Give all findings in one warning, or in one error if any of them refuses the table."""
    if any(found.refuses for found in findings):
        raise InputError(findings_text(findings))
    if findings:
        warn(findings_text(findings))
