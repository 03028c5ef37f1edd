"""Sizes past which input is refused."""

from __future__ import annotations

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from wekabridge._errors import InputError
from wekabridge._files import open_binary

MOST_LINE_BYTES = 64 << 20
MOST_COLUMNS = 1_000_000
MOST_NESTING = 16
MOST_CELLS = 2_000_000_000
MOST_SHEET_CELLS = 100_000_000

_ALWAYS_ALLOWED_BYTES = 256 << 20
_MOST_INFLATION = 200


def check_inflation(path: Path, packed: int, inflated: int) -> None:
    if inflated > max(_ALWAYS_ALLOWED_BYTES, _MOST_INFLATION * packed):
        raise InputError(
            f"{path} inflates to over {_ALWAYS_ALLOWED_BYTES >> 20} MiB and {_MOST_INFLATION} "
            "times its size, which is past the limit. If you trust it, unpack it first."
        )


@contextmanager
def open_inflated(path: Path) -> Iterator[BinaryIO]:
    """Open a file, through gzip if its name ends in .gz."""
    with open_binary(path) as stream:
        if path.suffix.lower() != ".gz":
            yield stream
            return
        with gzip.open(stream) as inflated:
            # Measuring first finds a bomb or a cut-off download before any slow parsing.
            try:
                while inflated.read(1 << 22):
                    check_inflation(path, os.fstat(stream.fileno()).st_size, inflated.tell())
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"{path} is not a whole gzip file: {error}.") from None
            inflated.seek(0)
            yield cast(BinaryIO, inflated)
