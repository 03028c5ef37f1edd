"""Finding damage in a result store, and saving the rows that are sound."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from wekabridge.comparison._records import SCHEMA, agreement_from, run_from, subject_from

#: After this many rows in a row that cannot be read, the rest of a table is taken to be lost.
_MOST_FAILURES = 10_000


def is_damage(error: sqlite3.Error) -> bool:
    # Python raises an error without a code for text that is not UTF-8.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def is_sound(database: sqlite3.Connection) -> bool:
    try:
        if database.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
            return False
        keys = {key for (key,) in database.execute("SELECT key FROM runs")}
        return all(map(_is_run, database.execute(_columns_of("runs")))) and all(
            _is_cell(row, keys) for row in database.execute(_columns_of("cells"))
        )
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
    except UnicodeDecodeError:  # in SQLite's complaint of a damaged schema
        pass
    return False


def salvage(damaged: sqlite3.Connection, fresh: sqlite3.Connection) -> int:
    """Copy the sound rows into an empty database, and return the number of runs among them."""
    with suppress(sqlite3.Error):
        damaged.execute("PRAGMA writable_schema = ON")  # or a file that was cut short is refused
    keys = set()
    with fresh:
        for statement in SCHEMA:
            fresh.execute(statement)
        for row in filter(_is_run, _readable_rows(damaged, "runs")):
            fresh.execute("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)", row)
            keys.add(row[0])
        cells = (row for row in _readable_rows(damaged, "cells") if _is_cell(row, keys))
        fresh.executemany(f"INSERT OR IGNORE INTO cells VALUES ({', '.join('?' * 11)})", cells)
    return len(keys)


def _columns_of(table: str) -> str:
    """By name, so that a damaged name is noticed."""
    names = {
        "runs": "key, created, about, arrays",
        "cells": "dataset, scheme, seed, position, subject, model, identity, status, cause, "
        "agreement, key",
    }
    return f"SELECT {names[table]} FROM {table}"


def _readable_rows(database: sqlite3.Connection, table: str) -> Iterator[Any]:
    last = failures = 0
    while failures < _MOST_FAILURES:
        try:
            found = database.execute(
                f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1", (last,)
            ).fetchone()
        except (sqlite3.Error, UnicodeDecodeError):
            last, failures = last + 1, failures + 1
            continue
        if found is None:
            return
        last, failures = max(last + 1, found[0]), 0
        yield found[1:]


def _is_run(row: Any) -> bool:
    try:
        _, _, description, arrays = row
        run_from(description, arrays)  # the arrays carry checksums
    except Exception:  # damaged bytes can fail in any of JSON, zip and NumPy
        return False
    return True


def _is_cell(row: Any, keys: Collection[str]) -> bool:
    try:
        dataset, scheme, seed, _, subject, _, _, status, _, agreement, key = row
        is_named = subject_from(subject).name == dataset and isinstance(scheme, str)
        agreement_from(agreement)
    except (ValueError, TypeError, AttributeError):
        return False
    is_whole = key in keys if status == "done" else status in ("skipped", "failed")
    return is_named and isinstance(seed, int) and is_whole
