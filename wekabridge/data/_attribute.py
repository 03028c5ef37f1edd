"""One column's name and type."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from wekabridge._errors import unknown
from wekabridge._pickling import pickled

if TYPE_CHECKING:
    from wekabridge.data._dataset import Dataset

Kind = Literal["numeric", "nominal", "string", "date", "relational"]

DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
EXACT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"
LARGEST_EXACT_INTEGER = 2**53
MOST_CLASSES = 1000
#: scipy's loadarff gives labels as bytes, and leaves ARFF's mark of a missing one among them.
MISSING_BYTES = b"?"
#: What stands for a missing value among labels, in any letter case.
LABEL_GAPS = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null", "<null>"])
#: Genotypes and ratings, such as Aa and BBB, and single letters but those of yes, no and the sexes.
_CASE_MAY_MATTER = re.compile(r"(?:([a-z])\1++)++[-+\d]?|(?![ynmft])[a-z]")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,15}\.0*")


@pickled
@dataclass(frozen=True)
class Attribute:
    """A column as Weka sees it.

    Cells are doubles: a number, milliseconds since 1970 in UTC, or an index into ``labels``
    (nominal and string columns) or ``bags`` (relational ones). NaN is missing.
    """

    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()
    weight: float = 1.0
    date_format: str = ""
    children: tuple[Attribute, ...] = ()
    bags: tuple[Dataset, ...] = field(default=(), repr=False)
    #: The Python values behind ``labels`` and the pandas dtype, so that both come back as given.
    originals: tuple[Any, ...] | None = field(default=None, compare=False, repr=False)
    dtype: Any = field(default=None, compare=False, repr=False)

    def declaration(self) -> Attribute:
        """Without the strings or bags, which belong to the rows."""
        return self if self.kind == "nominal" else replace(self, labels=(), bags=())

    @property
    def choices(self) -> tuple[Any, ...]:
        return self.labels if self.originals is None else self.originals


def label_text(value: object) -> str:
    """A Python value as a Weka label. Equal numbers get equal text: 1.0 is '1'."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def nominal(name: str, choices: Sequence[Any], dtype: Any = None) -> Attribute:
    plain = tuple(c.item() if isinstance(c, np.number | np.bool_ | np.str_) else c for c in choices)
    return Attribute(name, "nominal", tuple(map(label_text, plain)), originals=plain, dtype=dtype)


def label_key(label: str) -> str:
    """What the spellings of one label have in common: Yes and yes, >50K. and >50K, 1.0 and 1."""
    key = " ".join(unicodedata.normalize("NFKD", label).casefold().split())
    return key.partition(".")[0] if _DECIMAL.fullmatch(key) else key.rstrip(".\0") or key


def case_may_matter(label: str) -> bool:
    return bool(_CASE_MAY_MATTER.fullmatch(label_key(label)))


def find_label(label: object, classes: Sequence[Any]) -> int:
    """The position of a class, given as its value or in any spelling."""
    texts = [label_text(name) for name in classes]
    if label_text(label) in texts:
        return texts.index(label_text(label))
    key = label_key(label_text(label))
    alike = [i for i, text in enumerate(texts) if label_key(text) == key or classes[i] == label]
    if len(alike) != 1:
        raise unknown("class", label, classes)
    return alike[0]
