"""Folders in which Spark, Dask or Arrow have written one table as several Parquet files."""

from __future__ import annotations

import os
import re
from pathlib import Path

_PART = re.compile(r"part[-._]?\d.*\.parquet", re.IGNORECASE)


def part_files(folder: Path) -> list[Path]:
    """The files of the one table that a folder holds, in order. Any other folder has none."""
    is_named_as_table, parts = folder.suffix.lower() == ".parquet", []
    for place, folders, files in os.walk(folder):
        # Such programs keep their own records in files such as _SUCCESS.
        folders[:] = [name for name in folders if not name.startswith(("_", "."))]
        if not all("=" in name for name in folders):
            return []
        for path in (Path(place, name) for name in files if not name.startswith(("_", "."))):
            is_part = _PART.fullmatch(path.name) or is_named_as_table or path.parent != folder
            if not is_part or path.suffix.lower() != ".parquet":
                return []
            parts.append(path)
    return sorted(parts, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))
