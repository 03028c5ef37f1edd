"""The declarations above @data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from wekabridge._errors import Malformed, listed, shown, suggestion
from wekabridge.data import DEFAULT_DATE_FORMAT, Attribute, DatePattern
from wekabridge.io._arff.tokens import is_bare, parse_weight, tokenize
from wekabridge.io._limits import MOST_COLUMNS, MOST_NESTING

_TYPES = ("numeric", "real", "integer", "string", "date", "relational")
#: Some of KEEL's own files have "@attributeage".
_GLUED_KEYWORD = re.compile(r"^\s*@(?:attribute|relation)(?=\S)", re.IGNORECASE)
#: ARFF has no place for the class, so we name it in the last comment above @relation.
CLASS_COMMENT = "wekabridge class: "


@dataclass
class Header:
    relation: str = ""
    attributes: tuple[Attribute, ...] = ()
    comments: list[str] = field(default_factory=list)
    #: The names declared as ``integer``, a type that Weka reads as numeric.
    integers: set[str] = field(default_factory=set)
    #: KEEL's lists of attribute names.
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    #: The tokens that follow @data on its line.
    first_row: list[str] = field(default_factory=list)


class HeaderParser:
    """Takes lines up to and including @data."""

    def __init__(self, lines: Iterator[str], *, keel: bool) -> None:
        self._lines = lines
        self._keel = keel
        self._header = Header()

    def parse(self) -> Header:
        header = self._header
        keyword, rest = self._next("@relation", header.comments)
        if keyword != "@relation":
            raise Malformed(
                f"expected @relation, found {shown(keyword)}. Text above it must start with %; "
                "for another kind of file, give --format (format= in Python)."
            )
        if not rest or (len(rest) > 1 and not self._keel):
            raise Malformed("@relation needs one name. Put a name with blanks in quotes.")
        header.relation = " ".join(rest)
        header.attributes, keyword, rest = self._attributes("@data", depth=0)
        while keyword in ("@input", "@inputs", "@output", "@outputs"):
            if not self._keel:
                raise Malformed(
                    f"{keyword} belongs to KEEL's format, not to ARFF. "
                    "Rename the file to .dat, or give --format keel (format= in Python)."
                )
            declared = {attribute.name for attribute in header.attributes}
            if strange := [name for name in rest if name not in declared]:
                raise Malformed(f"{keyword} names {listed(strange)}, which is not declared.")
            (header.inputs if keyword.startswith("@in") else header.outputs).extend(rest)
            keyword, rest = self._next("@data")
        if keyword != "@data":
            raise Malformed(f"expected @attribute or @data, found {shown(keyword)}.")
        header.first_row = rest
        return header

    def _next(self, awaited: str, comments: list[str] | None = None) -> tuple[str, list[str]]:
        for line in self._lines:
            if self._keel:
                line = _GLUED_KEYWORD.sub(r"\g<0> ", line)
            if tokens := tokenize(line):
                return tokens[0].lower(), tokens[1:]
            if comments is not None and "%" in line:
                comments.append(line.partition("%")[2].removeprefix(" "))
        raise Malformed(f"the file ends before {awaited}.")

    def _attributes(self, awaited: str, depth: int) -> tuple[tuple[Attribute, ...], str, list[str]]:
        """Read declarations; return them with the line that ended them."""
        found: dict[str, Attribute] = {}
        keyword, rest = self._next(awaited)
        while keyword == "@attribute":
            if len(rest) < 2:
                raise Malformed("@attribute needs a name and a type.")
            name = str(rest[0])
            if name in found:
                raise Malformed(f"column {shown(name)} is declared twice.")
            if len(found) == MOST_COLUMNS:
                raise Malformed(f"there are more columns than the limit of {MOST_COLUMNS:,}.")
            try:
                found[name] = self._attribute(name, rest[1:], depth)
            except Malformed as fault:
                raise Malformed(f"column {shown(name)}: {fault}") from None
            keyword, rest = self._next(awaited)
        if not found:
            raise Malformed(f"expected @attribute, found {shown(keyword)}.")
        return tuple(found.values()), keyword, rest

    def _attribute(self, name: str, tokens: list[str], depth: int) -> Attribute:
        if is_bare(tokens[0], "{"):
            return _nominal(name, tokens)
        kind, rest = tokens[0].lower().partition("[")[0], tokens[1:]
        if kind not in _TYPES:
            advice = suggestion(kind, _TYPES) or " Put a name with blanks in quotes."
            raise Malformed(
                f"{shown(tokens[0])} is not a type. Use numeric, string, date, relational or "
                f"{{labels}}.{advice}"
            )
        if kind == "date":
            pattern = rest.pop(0) if rest and not is_bare(rest[0], "{") else DEFAULT_DATE_FORMAT
            DatePattern(pattern)
            return Attribute(name, "date", date_format=str(pattern), weight=_weight(rest))
        if kind == "relational":
            if depth == MOST_NESTING:
                raise Malformed(f"relational columns nest deeper than the limit of {MOST_NESTING}.")
            children, keyword, ended = self._attributes(f"@end {name}", depth + 1)
            if keyword != "@end" or [token.lower() for token in ended] != [name.lower()]:
                raise Malformed(f"expected @end {name}, found {shown(keyword)}.")
            return Attribute(name, "relational", children=children, weight=_weight(rest))
        if kind == "integer":
            self._header.integers.add(name)
        return Attribute(name, "string" if kind == "string" else "numeric", weight=_weight(rest))


def _nominal(name: str, tokens: list[str]) -> Attribute:
    end = next((i for i, token in enumerate(tokens) if is_bare(token, "}")), None)
    if end is None:
        raise Malformed("the list of labels must end with } on the same line.")
    if any(is_bare(token, "{") for token in tokens[1:end]):
        raise Malformed("a label that holds a brace must be in quotes.")
    labels = tuple(map(str, tokens[1:end]))
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise Malformed(
            f"the label {listed(repeated)} is declared twice. Put labels with blanks in quotes."
        )
    return Attribute(name, "nominal", labels, weight=_weight(tokens[end + 1 :]))


def _weight(rest: list[str]) -> float:
    """Weka takes a weight right after the type, and ignores other text there, such as a range."""
    return parse_weight(rest[:3]) if rest and is_bare(rest[0], "{") else 1.0
