"""The result store: a SQLite file that gains each cell as it finishes."""

from __future__ import annotations

import datetime
import io
import json
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._errors import InputError, WekaBridgeError
from wekabridge._files import PathLike, check_writable
from wekabridge._version import __version__
from wekabridge.experiments._checks.verdicts import Agreement
from wekabridge.experiments._grid.cells import Cell, CellResult, Subject
from wekabridge.experiments._runs import Run
from wekabridge.metrics import ARRAYS, Predictions
from wekabridge.splits import DesignSummary

#: Format 2 only adds to the JSON of format 1, so both are read alike.
FORMAT = 2
_APPLICATION_ID = 0x574B4252  # "WKBR"
_SCHEMA = (
    """CREATE TABLE runs (
        key TEXT PRIMARY KEY, created TEXT NOT NULL, about TEXT NOT NULL, arrays BLOB NOT NULL)""",
    """CREATE TABLE cells (
        dataset TEXT, scheme TEXT, seed INTEGER, position INTEGER NOT NULL, subject TEXT NOT NULL,
        model TEXT NOT NULL, identity TEXT NOT NULL, status TEXT NOT NULL, cause TEXT NOT NULL,
        agreement TEXT, key TEXT REFERENCES runs, PRIMARY KEY (dataset, scheme, seed))""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class Store:
    """``runs`` keeps all that was ever computed; ``cells`` says which runs the tables show."""

    def __init__(self, path: PathLike, *, create: bool) -> None:
        self._path = Path(path).expanduser()
        if create:
            check_writable(path)
        elif not self._path.is_file():
            raise InputError(f"There is no result store {path}.")
        with self._reporting():
            self._database = sqlite3.connect(self._path, timeout=60, isolation_level=None)
        try:
            self._check_format(create=create)
        except BaseException:
            self.close()
            raise

    def _check_format(self, *, create: bool) -> None:
        with self._transaction("IMMEDIATE" if create else "DEFERRED") as database:
            if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    database.execute(statement)
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError(f"{self._path} is not a wekabridge result store.")
            if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(
                    f"{self._path} has format {found}, and this wekabridge reads {FORMAT}. "
                    "Upgrade it."
                )
            if create and found < FORMAT:
                database.execute(f"PRAGMA user_version = {FORMAT}")

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                raise InputError(f"{self._path} is not a wekabridge result store.") from None
            raise WekaBridgeError(
                f"Cannot use the store {self._path}: {error}. The cells stored so far are kept; "
                "free some space or mend the cause, and run the same command again."
            ) from None

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        with self._reporting(), self._database:
            self._database.execute(f"BEGIN {mode}")
            yield self._database

    def find(self, key: str | None, subject: Subject) -> Run | None:
        with self._reporting():
            row = self._database.execute(
                "SELECT about, arrays FROM runs WHERE key = ?", (key,)
            ).fetchone()
        if row is None:
            return None
        about = json.loads(row[0])
        with np.load(io.BytesIO(row[1]), allow_pickle=False) as arrays:
            predictions = Predictions(tuple(subject.classes), *(arrays[name] for name in ARRAYS))
            return Run(
                predictions,
                arrays["training_sizes"],
                about["schemes"],
                about["versions"],
                about["remarks"],
                about["boosting_rounds"],
                about.get("encoding", ""),
                about.get("training_rows", 0),
            )

    def record(
        self,
        cell: Cell,
        model: tuple[str, str],
        position: int,
        result: CellResult,
        *,
        is_new: bool,
    ) -> None:
        """Commit one cell. ``model`` is its description and identity, which a name need not fix."""
        run, name = result.run, cell.subject.name
        key = None if run is None else result.key or f"unkeyed-{uuid.uuid4()}"
        subject = json.dumps(asdict(cell.subject), default=str)
        agreement = json.dumps(asdict(result.agreement)) if result.agreement else None
        with self._transaction("IMMEDIATE") as database:
            if run is not None and is_new:
                now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
                database.execute(
                    "INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)",
                    (key, now, _about(cell, run), _packed(run)),
                )
            # One table must never mix results of different data, folds or models under one name.
            known = database.execute(
                "SELECT DISTINCT subject FROM cells WHERE dataset = ?", (name,)
            )
            database.executemany(
                "DELETE FROM cells WHERE subject = ?",
                [row for row in known if not _subject_from(row[0]).is_same_as(cell.subject)],
            )
            database.execute(
                "DELETE FROM cells WHERE dataset = ? AND scheme = ? AND identity != ?",
                (name, cell.scheme, model[1]),
            )
            database.execute(
                "INSERT OR REPLACE INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    name,
                    cell.scheme,
                    cell.seed,
                    position,
                    subject,
                    *model,
                    result.status,
                    result.cause,
                    agreement,
                    key,
                ),
            )

    def identify(self, cell: Cell, key: str, identity: str) -> None:
        """If the cell shows the run ``key``, all its repeats are of the model ``identity``."""
        with self._transaction("IMMEDIATE") as database:
            database.execute(
                "UPDATE cells SET identity = ?1 WHERE dataset = ?2 AND scheme = ?3 AND EXISTS "
                "(SELECT 1 FROM cells WHERE dataset = ?2 AND scheme = ?3 AND key = ?4)",
                (identity, cell.subject.name, cell.scheme, key),
            )

    def ambiguous_schemes(self) -> dict[str, list[str]]:
        """The names that stand for several models, each on other data."""
        with self._reporting():
            pairs = self._database.execute("SELECT DISTINCT scheme, model FROM cells").fetchall()
        models = {scheme: [m for s, m in pairs if s == scheme] for scheme, _ in pairs}
        return {scheme: own for scheme, own in models.items() if len(own) > 1}

    def cells(self) -> Iterator[tuple[Subject, str, int, CellResult]]:
        query = (
            "SELECT subject, scheme, seed, status, cause, agreement, key FROM cells ORDER BY "
            "position, rowid"
        )
        with self._reporting():
            rows = self._database.execute(query).fetchall()
        for described, scheme, seed, status, cause, tally, key in rows:
            subject = _subject_from(described)
            agreement = (
                Agreement(**{k: _frozen(v) for k, v in json.loads(tally).items()})
                if tally
                else None
            )
            yield (
                subject,
                scheme,
                seed,
                CellResult(status, cause, self.find(key, subject), agreement, key),
            )


def _subject_from(described: str) -> Subject:
    values = json.loads(described)
    design = values.pop("design", None)
    return Subject(**values, design=design and DesignSummary(**design))


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _about(cell: Cell, run: Run) -> str:
    return json.dumps(
        {
            "dataset": cell.subject.name,
            "digest": cell.subject.digest,
            "classes": cell.subject.classes,
            "folds": cell.subject.folds,
            "seed": cell.seed,
            "schemes": run.schemes,
            "versions": run.versions,
            "written_by": __version__,
            "remarks": run.remarks,
            "boosting_rounds": run.boosting_rounds,
            "design": cell.subject.design_summary.name,
            "encoding": run.encoding,
            "training_rows": run.training_rows,
        },
        default=str,
    )


def _packed(run: Run) -> bytes:
    content = io.BytesIO()
    arrays = {name: getattr(run.predictions, name) for name in ARRAYS}
    np.savez_compressed(content, training_sizes=run.training_sizes, **arrays)
    return content.getvalue()
