"""Recovering filters from a relation name, to which Weka appends each one without spaces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from wekabridge._errors import InputError, WekaBridgeError
from wekabridge.jvm import (
    OUR_SMOTE,
    PACKAGE_SMOTE,
    Scheme,
    build,
    from_arguments,
    options_of,
    resolve,
    spelled_out,
)

_FILTER = re.compile(r"-(weka(?:bridge)?\.filters\.(?:[a-z]\w*\.)*[A-Z]\w*)")
_MOST_READINGS = 300


def recorded_filters(relation: str) -> list[str]:
    """Each filter's part of the name, such as ``weka.filters...SMOTE-C0-K5-P100.0-S1``."""
    starts = [match.start() for match in _FILTER.finditer(relation)]
    entries = [
        relation[start + 1 : end] for start, end in zip(starts, [*starts[1:], None], strict=False)
    ]
    # A MultiFilter's members record themselves before it does.
    return [entry for entry in entries if not entry.startswith("weka.filters.MultiFilter")]


def comparable(entry: str) -> str:
    return entry.replace(OUR_SMOTE, PACKAGE_SMOTE)


def recover(entry: str) -> Scheme:
    """The filter that would record itself as ``entry``."""
    class_name, dash, rest = entry.partition("-")
    name, joined = resolve(class_name, "filter"), dash + rest
    flags = {option.flag for option in options_of(name)}
    flags |= {
        word for word in spelled_out(build(Scheme(name))) if re.fullmatch(r"-[A-Za-z][\w-]*", word)
    }
    usable = None
    for arguments in islice(
        _readings(joined, sorted(flags, key=len, reverse=True), 0), _MOST_READINGS
    ):
        try:
            scheme = from_arguments([name, *arguments], "filter")
            if "".join(word.strip() for word in spelled_out(build(scheme))) == joined:
                return scheme
        except WekaBridgeError:
            continue
        usable = usable or scheme  # another Weka may print fewer or more options than this one
    if usable is None:
        raise InputError(
            f"Cannot recover the options of {entry} from the relation name. Apply that filter "
            "yourself, in Weka or with `wekabridge filter`, and replay on the filtered file."
        )
    return usable


def _readings(joined: str, flags: list[str], depth: int) -> Iterator[list[str]]:
    """The ways to cut ``-C0-K5`` into flags and values, those with short values first."""
    if not joined:
        yield []
    elif depth < 60:
        # A dash after a blank is inside a value that is itself a scheme.
        cuts = [
            i
            for i in range(1, len(joined))
            if joined[i - 1] != " " and joined.startswith(tuple(flags), i)
        ]
        for flag in filter(joined.startswith, flags):
            for end in (cut for cut in [*cuts, len(joined)] if cut >= len(flag)):
                for rest in _readings(joined[end:], flags, depth + 1):
                    yield [flag, *filter(None, [joined[len(flag) : end]]), *rest]
