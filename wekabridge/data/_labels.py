"""Columns of labels: their order, their spellings, and whether NA is one of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import listed, shown
from wekabridge.data._attribute import Attribute, case_may_matter, label_key
from wekabridge.data._kinds import looks_like_prose, recoded
from wekabridge.data._read_options import ReadOptions
from wekabridge.data._texts import TextColumn, is_number, label_gaps, missing_flags
from wekabridge.data._unsettled import type_flag

_REGION = re.compile(r"(?i)EU|EMEA|APAC|APJ|LATAM|ANZ|MENA|Europe|Asia|Africa|Oceania")
_CODE = re.compile(r"(?!(?:YES|NO|TRUE|FALSE|MALE|LOW|HIGH|GOOD|BAD|POS|NEG)$)[A-Z]{2,5}")
_MOST_CODES = 300
#: What a table shows of NA. R's quotes settle it, and the other columns give a hint.
MeaningOfNA = Literal["gap", "label", "gap elsewhere"] | None


def na_fits_in(column: TextColumn) -> bool:
    """Whether NA stands among labels like it, as North America or Namibia does."""
    if not column.has("NA") or len(others := pc.unique(column.values.drop_null())) > _MOST_CODES:
        return False
    labels = others.to_pylist()
    are_codes = len(labels) > 1 and all(map(_CODE.fullmatch, labels))
    return are_codes or any(map(_REGION.fullmatch, labels))


def read_labels(
    column: TextColumn, kind: str | None, options: ReadOptions, na: MeaningOfNA
) -> tuple[Attribute, Floats]:
    if column.is_numeric:
        column.texts = pa.chunked_array([column.texts.cast(pa.string()).fill_null("")])
    texts = column.without(_gaps(column, kind, options, na))
    if options.as_is:
        texts = pc.if_else(pc.equal(pc.ascii_trim_whitespace(texts), ""), None, texts)
    column.gaps = [t for t in pc.unique(column.texts.filter(texts.is_null())).to_pylist() if t]
    words = [text for text in column.gaps if text.strip() not in ("", "?")]
    if words and options.missing is None and na in (None, "label"):
        column.say(f"has {shown(words[0])}, which is read as missing (--missing '?' keeps it)")
    coded = texts.dictionary_encode().combine_chunks()
    distinct, cells = coded.dictionary, np.asarray(coded.indices.cast(pa.float64()))
    labels = distinct.to_pylist()
    is_free = kind is None and not options.as_is
    if kind in ("string", "ignore") or (is_free and _is_prose(distinct, labels)):
        column.notes.clear()
        return Attribute(column.name, "string", tuple(labels)), cells
    # In a column of keys or names, each spelling is a row's own.
    if is_free and (len(labels) <= 20 or 2 * len(labels) <= len(column.lines)):
        labels, cells = _merged(column, labels, cells)
    if not (options.as_is and kind is None) and all(map(_is_plain_number, labels)):
        labels, cells = _in_order(labels, cells, np.argsort(np.array(list(map(Decimal, labels)))))
    elif options.labels == "sorted":
        labels, cells = _in_order(labels, cells, np.asarray(pc.sort_indices(pa.array(labels))))
    else:
        column.is_unsorted = any(a > b for a, b in pairwise(labels))
    return Attribute(column.name, "nominal", tuple(labels)), cells


def _gaps(
    column: TextColumn, kind: str | None, options: ReadOptions, na: MeaningOfNA
) -> Collection[str]:
    gaps = label_gaps(options)
    if options.missing is not None or options.as_is or kind in ("string", "ignore"):
        return gaps
    if column.name.casefold() in options.trained_types:
        return {"", "?"}  # the training labels decide the rest, when the rows are aligned
    if not na_fits_in(column):
        return gaps
    if na in (None, "label"):
        column.say("has 'NA' among labels like it, so it is read as one (--missing NA undoes this)")
        return set(gaps) - {"na"}
    if na == "gap elsewhere" and any(map(_REGION.fullmatch, column.sample)):
        problem = "could be a region, or missing as in other columns (then give --missing NA)"
        column.note("NA", problem, missing_flags("?"), refuses=True)
    return gaps


def _is_plain_number(text: str) -> bool:
    return text.isascii() and is_number(text, ".") and not re.search("[, ']", text)


def _is_prose(distinct: Any, labels: list[str]) -> bool:
    return bool(pc.any(pc.match_substring(distinct, " ")).as_py()) and looks_like_prose(labels)


def _merged(column: TextColumn, labels: list[str], cells: Floats) -> tuple[list[str], Floats]:
    """Spellings of one label become its most frequent one."""
    alike = defaultdict(list)
    for code, label in enumerate(labels):
        alike[label_key(label)].append(code)
    if len(alike) == len(labels):
        return labels, cells
    twins = [[labels[code] for code in codes] for codes in alike.values() if codes[1:]]
    if doubtful := next((names for names in twins if case_may_matter(names[0])), None):
        problem = (
            f"differs from {shown(doubtful[0])} only in letter case (if they are one label, "
            "spell them alike)"
        )
        column.note(doubtful[1], problem, type_flag(column.name, "nominal"), refuses=True)
        return labels, cells
    known = ~np.isnan(cells)
    counts = np.bincount(cells[known].astype(int), column.counts[known])
    new_codes = np.empty(len(labels))
    for new, codes in enumerate(alike.values()):
        new_codes[codes] = new
    more = f", and likewise for {len(twins) - 1:,} more" if twins[1:] else ""
    column.say(f"has the spellings {listed(twins[0], most=4)}, which are read as one label{more}")
    kept = [labels[max(codes, key=counts.__getitem__)] for codes in alike.values()]
    return kept, recoded(cells, new_codes)


def _in_order(labels: list[str], cells: Floats, order: Ints) -> tuple[list[str], Floats]:
    return [labels[code] for code in order], recoded(cells, np.argsort(order))
