"""What the user states about a file, in place of our guesses.

This is the one list of the reading options. The flags of the command line, the keys of a study's
[reading] table and the note on an option that has no effect all come from it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from wekabridge._errors import unknown
from wekabridge._pickling import pickled

_DELIMITED = ("csv", "tsv")
_TABLES = (*_DELIMITED, "xlsx")
#: Whatever has cells of text to read. A table in memory counts as the format "frame".
_CELLS = (*_TABLES, "parquet", "frame")
_TEXT_FILES = (*_DELIMITED, "arff", "keel", "xrff", "json", "libsvm", "c45")
_LABEL_ORDERS = ("appearance", "sorted")


class ReadOption(NamedTuple):
    #: A list is one of texts, and a dict has a text for each named column.
    type: type
    help: str
    #: The formats that have a use for it; None for all of them.
    formats: tuple[str, ...] | None


def _option(type: type, help: str, formats: tuple[str, ...] | None = None) -> Any:
    metadata = {"option": ReadOption(type, help, formats)}
    if type is dict:
        return field(default_factory=dict, metadata=metadata)
    return field(default=None, metadata=metadata)


@pickled
@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The keyword arguments of :func:`wekabridge.load`, which documents them."""

    types: Mapping[str, str] = _option(
        dict, "Set a column's type to numeric, finite, nominal, nonzero, string, date or ignore."
    )
    format: str | None = _option(
        str,
        "Read the file as arff, keel, csv, xlsx, parquet, xrff, json, libsvm or c45.  "
        "[default: by its ending]",
    )
    encoding: str | None = _option(
        str, "Read a text file in this encoding, such as cp1252.", _TEXT_FILES
    )
    separator: str | None = _option(
        str, "Split the fields of a CSV file at this character.", _DELIMITED
    )
    decimal: str | None = _option(str, "Read numbers with this decimal mark, '.' or ','.", _CELLS)
    header: bool | None = _option(
        bool, "Say whether the first row holds the names of the columns.", _TABLES
    )
    skip_rows: int | None = _option(int, "Skip this many lines above the table.", _TABLES)
    sheet: str | None = _option(
        str, "Read this sheet of a workbook.  [default: the largest visible one]", ("xlsx",)
    )
    date_format: str | None = _option(
        str, "Read dates by this pattern, such as dd/MM/yyyy.", _CELLS
    )
    missing: Collection[str] | None = _option(list, "Read this text as a missing value.", _CELLS)
    labels: str | None = _option(
        str,
        "Order a table's labels by their first 'appearance', as Weka does, or have them "
        "'sorted'.  [default: appearance]",
    )
    as_is: bool | None = _option(
        bool, "Take the table as Weka would, with all its columns, and stop for no leak."
    )
    #: The types that these columns had in the training data, by folded name.
    trained_types: Mapping[str, str] = field(default_factory=dict)
    #: The decimal mark of the training file, and the patterns of its dates by folded name. They
    #: decide only what this file leaves open, such as 1,234 or 03/04/2020.
    trained_decimal: str | None = None
    trained_date_formats: Mapping[str, str] = field(default_factory=dict)
    #: The units of the training file's numbers, by folded name.
    trained_units: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "types", dict(self.types or {}))
        if self.labels not in (None, *_LABEL_ORDERS):
            raise unknown("order of labels", self.labels, _LABEL_ORDERS)
        if self.missing is not None:
            texts = [self.missing] if isinstance(self.missing, str) else list(self.missing)
            object.__setattr__(self, "missing", texts)

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the named options that are set. Without names, of all the user's options."""
        values = {name: getattr(self, name) for name in names or READ_OPTIONS}
        return {name: value for name, value in values.items() if value not in (None, {})}


#: The options that a user can give, by their names in Python.
READ_OPTIONS: dict[str, ReadOption] = {
    each.name: each.metadata["option"] for each in fields(ReadOptions) if each.metadata
}


def flag_of(name: str) -> str:
    """The flag of a reading option. --type sets one column at a time, and so is singular."""
    return "--type" if name == "types" else f"--{name.replace('_', '-')}"
