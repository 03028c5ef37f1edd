"""What was learned while a table was read, which its cells do not show.

A reader neither warns of a column nor stops at one. It reads the column as best it can, and leaves
a note in the table's :class:`Origin`. A note either says what was done, and ends up in each result,
or refuses the table. All refusals come in one message. An Origin is no part of a Dataset's digest
or equality.

A model keeps ``settled``, ``date_formats`` and ``units``. They come back to the reader of the rows
to predict as the ``trained_`` fields of ``ReadOptions``, to decide what those rows leave open.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from wekabridge._arrays import Floats, Ints
from wekabridge._pickling import pickled
from wekabridge.data._attribute import Attribute
from wekabridge.data._read_options import ReadOptions


@pickled
@dataclass(frozen=True)
class ColumnNote:
    """Something that the user should know about one column, or about the whole table."""

    #: Empty for the whole table. The problem is then a sentence of its own.
    column: str
    #: Follows "Column 'dose' ", without a full stop: "has '5 mg' on line 3, which is no number".
    problem: str
    #: What to add to the command, such as ``type_flag("dose", "nominal")``. It may be empty.
    flag: str
    #: Whether any reading would be a guess, so that the table is refused until the user says.
    refuses: bool = False


@pickled
@dataclass(frozen=True, eq=False)
class Origin:
    """How a table was read."""

    notes: tuple[ColumnNote, ...] = ()
    #: The line (or the sheet's row) on which each row starts, counting from 1.
    lines: Ints | None = None
    #: The separator, decimal mark and header that the reader settled on. It leaves as None what
    #: the file did not show, such as the decimal mark of whole numbers.
    settled: ReadOptions = field(default_factory=ReadOptions)
    #: The pattern that each date column was read with, by name, as ``date_format`` takes it.
    date_formats: Mapping[str, str] = field(default_factory=dict)
    #: The unit that was taken off each column's numbers, by name.
    units: Mapping[str, str] = field(default_factory=dict)
    #: The columns whose labels are in an order of appearance that sorting would change.
    unsorted: tuple[str, ...] = ()
    #: The rest is set by ``load``, from the user's options and how the class was chosen.
    stated: ReadOptions = field(default_factory=ReadOptions)
    #: Only if the class is not simply the last column, or is in doubt.
    class_note: ColumnNote | None = None
    #: Whether its source declares the columns, as ARFF does. No test changes such a table.
    is_declared: bool = False
    #: The columns that were left out. They can still show which rows belong together.
    ignored: tuple[tuple[Attribute, Floats], ...] | None = None
