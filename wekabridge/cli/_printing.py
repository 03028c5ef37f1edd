"""Results go to stdout, as text or as strict JSON; everything else goes to stderr."""

from __future__ import annotations

import shutil
import sys
from typing import Any

from wekabridge.report import as_json, printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_text(result: Any) -> None:
    from wekabridge.report import plain_text

    print(
        plain_text(result, shutil.get_terminal_size().columns if sys.stdout.isatty() else None),
        flush=True,
    )


def print_csv(text: str) -> None:
    """A pipe gets the cells exactly. On a terminal, control characters are spelled out."""
    print(printable(text) if sys.stdout.isatty() else text, end="", flush=True)


def print_json(values: Any) -> None:
    print(as_json(values), flush=True)
