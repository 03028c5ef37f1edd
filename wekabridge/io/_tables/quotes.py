"""What a file puts around the text of a cell."""

from __future__ import annotations

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from wekabridge.io._arff.tokens import tokenize
from wekabridge.io._formulas import guard_formula, unguard_formula

#: A value in single quotes, with the escapes that Weka writes.
WEKA_QUOTED = r"""'(?:[^'"\\\r\n]|\\[\\'"%tnr])*'"""


def plain_text(cell: str) -> str:
    """A cell without the single quotes that Weka writes, or the guard against formulas."""
    text = cell.strip()
    if len(text) > 1 and text[0] == text[-1] == "'":
        if re.fullmatch(WEKA_QUOTED, text) and re.search(r"[ ,\\{}]", text):
            return str(tokenize(text)[0])
        if guard_formula(text[1:-1]) == text[1:-1]:
            return text[1:-1].replace("\\'", "'")
    return unguard_formula(text)


def unquoted(texts: Any) -> Any:
    """The same for an Arrow array of cells."""
    if not pc.any(pc.starts_with(texts, "'")).as_py():
        return texts
    plain = [plain_text(text) if text.startswith("'") else text for text in texts.to_pylist()]
    return pa.chunked_array([plain], pa.string())
