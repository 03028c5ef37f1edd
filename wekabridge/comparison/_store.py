"""The result store: a SQLite file that gains each cell as it finishes."""

from __future__ import annotations

import datetime
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from wekabridge._errors import InputError, WekaBridgeError, warn
from wekabridge._files import PathLike, check_writable
from wekabridge._migrations.stores import upgrade_store
from wekabridge.comparison import _records as records
from wekabridge.comparison._cells import CellResult
from wekabridge.comparison._names import Role
from wekabridge.evaluation import Run, TaskSummary

FORMAT = 4
_APPLICATION_ID = 0x574B4252  # "WKBR"
_TABLES = {
    "runs": """CREATE TABLE runs (
        key TEXT PRIMARY KEY, created TEXT NOT NULL, about TEXT NOT NULL, arrays BLOB NOT NULL)""",
    "cells": """CREATE TABLE cells (
        dataset TEXT, scheme TEXT, seed INTEGER, position INTEGER NOT NULL, task TEXT NOT NULL,
        model TEXT NOT NULL, identity TEXT NOT NULL, status TEXT NOT NULL, cause TEXT NOT NULL,
        agreement TEXT, key TEXT REFERENCES runs, remedy TEXT, base TEXT,
        PRIMARY KEY (dataset, scheme, seed))""",
}
#: After this many rows in a row that cannot be read, the rest of a table is taken to be lost.
_MOST_FAILURES = 10_000

Row = tuple[Any, ...]


class Labels(NamedTuple):
    """What a store notes beside a cell's result."""

    #: Its place in the comparison.
    position: int
    task: TaskSummary
    #: Of the data.
    digest: str
    #: The model in words, and a value that tells it from any other.
    model: str
    identity: str
    role: Role | None


class Store:
    """``runs`` keeps all that was ever computed; ``cells`` says which runs the tables show."""

    def __init__(self, path: PathLike, *, create: bool) -> None:
        self._path = Path(path).expanduser()
        if create:
            check_writable(path)
        elif not self._path.is_file():
            raise InputError(f"There is no result store {path}.")
        with self._reporting():
            self._database = self._connect()
            try:
                self._open(create=create)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._database.close()

    def find(self, key: str | None, task: TaskSummary, seed: int) -> Run | None:
        with self._reporting():
            query = "SELECT about, arrays FROM runs WHERE key = ?"
            row = self._database.execute(query, (key,)).fetchone()
        return None if row is None else records.read_run(row[0], row[1], task, seed)

    def cells(self) -> Iterator[tuple[CellResult, Labels]]:
        with self._reporting():
            rows = self._database.execute("SELECT * FROM cells ORDER BY position, rowid").fetchall()
        for row in rows:
            dataset, scheme, seed, position, described, model, identity = row[:7]
            status, cause, agreement, key, remedy, base = row[7:]
            task, digest = records.read_task(described)
            if run := self.find(key, task, seed):
                run = replace(run, agreement=records.read_agreement(agreement))
            role = None if remedy is None else Role(remedy, base)
            result = CellResult(dataset, scheme, seed, task.folds, status, cause, run, key)
            yield result, Labels(position, task, digest, model, identity, role)

    def add(self, result: CellResult, labels: Labels, *, is_new: bool) -> None:
        """Commit one cell, and its run if that ``is_new``."""
        run, task = result.run, records.task_record(labels.task, labels.digest)
        key = None if run is None else result.key or f"unkeyed-{uuid.uuid4()}"
        row = (
            *(result.dataset, result.scheme, result.seed),
            *(labels.position, task, labels.model, labels.identity),
            *(result.status, result.cause, run and records.agreement_record(run.agreement), key),
            *(labels.role or (None, None)),
        )
        with self._transaction("IMMEDIATE") as database:
            if run is not None and is_new:
                now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
                about = records.run_record(run, result.dataset, labels.digest)
                _insert(database, "runs", (key, now, about, records.run_arrays(run)))
            # One table must never mix results of different data, folds or models under one name.
            query = "SELECT DISTINCT dataset, task FROM cells WHERE dataset = ?"
            known = database.execute(query, (result.dataset,)).fetchall()
            database.executemany(
                "DELETE FROM cells WHERE dataset = ? AND task = ?",
                [other for other in known if not records.is_same_task(other[1], task)],
            )
            database.execute(
                "DELETE FROM cells WHERE dataset = ? AND scheme = ? "
                "AND (identity != ? OR seed = ?)",
                (result.dataset, result.scheme, labels.identity, result.seed),
            )
            _insert(database, "cells", row)

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, timeout=60, isolation_level=None)

    def _open(self, *, create: bool) -> None:
        """Of an old or a damaged store, go on with the sound rows in today's format."""
        if create and not self._path.stat().st_size:
            with self._transaction("IMMEDIATE") as database:
                # Another process may have made the tables meanwhile.
                if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    _make_tables(database)
        # With this, SQLite also reads a file that was cut short.
        self._database.execute("PRAGMA writable_schema = ON")
        with self._transaction("DEFERRED") as database:
            is_current = self._checked_format() == FORMAT
            is_sound = _is_sound(database)
            database.rollback()  # SQLite refuses to commit once it has met damage
        if is_current and is_sound:
            self._database.execute("PRAGMA writable_schema = OFF")
            return
        aside = self._path.with_name(f"{self._path.name}.damaged")
        if create and not is_sound:
            shutil.copyfile(self._path, aside)
        self._rebuild(in_place=create)
        if not is_sound:
            (kept,) = self._database.execute("SELECT count(*) FROM runs").fetchone()
            advice = "Run the same comparison with this store to compute the others again."
            if create:
                advice = f"They are kept, and the others run again. The old file is now {aside}."
            warn(f"The store {self._path} is damaged; {kept} run(s) in it are sound. {advice}")

    def _checked_format(self) -> int:
        if self._database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise self._foreign()
        if (found := _format_of(self._database)) > FORMAT:
            raise InputError(
                f"{self._path} has format {found}, and this wekabridge reads up to {FORMAT}. "
                "Upgrade it."
            )
        return found

    def _rebuild(self, *, in_place: bool) -> None:
        """A store that is only read is left as it is."""
        if in_place:  # no other process may add a cell between the reading and the writing
            self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
        with self._transaction("EXCLUSIVE" if in_place else "DEFERRED") as database:
            fresh = sqlite3.connect("", isolation_level=None)
            fresh.execute("BEGIN")
            _make_tables(fresh)
            for table, row, is_sound in _rows(database):
                if is_sound:
                    _insert(fresh, table, row)
            fresh.commit()
            database.rollback()
        with closing(self._database) as old:
            self._database = fresh
            if in_place:
                fresh.backup(old)
                fresh.close()
                self._database = self._connect()

    def _foreign(self) -> InputError:
        return InputError(
            f"{self._path} is not a wekabridge result store, or its beginning is damaged. Name "
            "another file."
        )

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _is_damage(error):
                raise self._foreign() from None
            raise WekaBridgeError(
                f"Cannot use the store {self._path}: {error}. The cells stored so far are kept; "
                "free some space or mend the cause, and run the same command again."
            ) from None

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        with self._reporting(), self._database:
            self._database.execute(f"BEGIN {mode}")
            yield self._database


def _make_tables(database: sqlite3.Connection) -> None:
    for statement in _TABLES.values():
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {FORMAT}")


def _insert(database: sqlite3.Connection, table: str, row: Row) -> None:
    database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' for _ in row)})", row)


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _is_damage(error: Exception) -> bool:
    # Python raises an error without a code for text that is not UTF-8.
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _is_sound(database: sqlite3.Connection) -> bool:
    try:
        if database.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
            return False
        tables = {sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")}
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if not _is_damage(error):
            raise
        return False
    has_tables = _format_of(database) < FORMAT or tables >= set(_TABLES.values())
    return has_tables and all(is_sound for _, _, is_sound in _rows(database))


def _rows(database: sqlite3.Connection) -> Iterator[tuple[str, Row, bool]]:
    """Each row in today's format, with its table and whether it is sound."""
    tables = {name: _readable_rows(database, name) for name in _TABLES}
    if (found := _format_of(database)) < FORMAT:
        tables = upgrade_store(found, lambda name: _readable_rows(database, name))
    keys = set()
    for row in tables["runs"]:
        if is_sound := _is_run(row):
            keys.add(row[0])
        yield "runs", row, is_sound
    for row in tables["cells"]:
        yield "cells", row, _is_cell(row, keys)


def _readable_rows(database: sqlite3.Connection, table: str) -> Iterator[Row]:
    """One query for each row, so that the reading gets past damage, which gives an empty row."""
    query = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    last = failures = 0
    while failures < _MOST_FAILURES:
        try:
            found = database.execute(query, (last,)).fetchone()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if not _is_damage(error):
                raise
            last, failures = last + 1, failures + 1
            yield ()
            continue
        if found is None:
            return
        last, failures = max(last + 1, found[0]), 0
        yield found[1:]


def _is_run(row: Row) -> bool:
    try:
        _, _, about, arrays = row
        records.check_run(about, arrays)
    except Exception:  # damaged bytes can fail in any of JSON, zip and NumPy
        return False
    return True


def _is_cell(row: Row, keys: set[str]) -> bool:
    try:
        dataset, scheme, seed, _, task, _, _, status, _, agreement, key, _, _ = row
        records.read_task(task)
        if status == "done":
            records.read_agreement(agreement)
    except (ValueError, TypeError, KeyError):
        return False
    is_named = isinstance(dataset, str) and isinstance(scheme, str) and isinstance(seed, int)
    return is_named and (key in keys if status == "done" else status in ("skipped", "failed"))
