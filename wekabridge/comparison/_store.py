"""The result store: a SQLite file that gains each cell as it finishes."""

from __future__ import annotations

import datetime
import json
import shutil
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from wekabridge._errors import InputError, WekaBridgeError, warn
from wekabridge._files import PathLike, check_writable, replacing
from wekabridge.comparison._cells import Cell, CellResult, Subject
from wekabridge.comparison._lineup import Role
from wekabridge.comparison._records import (
    APPLICATION_ID,
    FORMAT,
    ROLES,
    SCHEMA,
    agreement_from,
    run_arrays,
    run_description,
    run_from,
    subject_from,
)
from wekabridge.comparison._salvage import is_damage, is_sound, salvage
from wekabridge.evaluation import Run


class Store:
    """``runs`` keeps all that was ever computed; ``cells`` says which runs the tables show."""

    def __init__(self, path: PathLike, *, create: bool) -> None:
        self._path = Path(path).expanduser()
        if create:
            check_writable(path)
        elif not self._path.is_file():
            raise InputError(f"There is no result store {path}.")
        with self._reporting():
            self._connect()
            try:
                self._check_format(create=create)
                with self._transaction("DEFERRED") as database:
                    needs_repair = not is_sound(database)
                if needs_repair:
                    self._repair(in_place=create)
                if create:
                    self._database.execute(ROLES)
                    self._database.execute(f"PRAGMA user_version = {FORMAT}")
            except BaseException:
                self.close()
                raise

    def _connect(self) -> None:
        self._database = sqlite3.connect(self._path, timeout=60, isolation_level=None)

    def _check_format(self, *, create: bool) -> None:
        if create and not self._path.stat().st_size:
            with self._transaction("IMMEDIATE") as database:
                # Another process may have made the tables meanwhile.
                if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    for statement in SCHEMA:
                        database.execute(statement)
        # With this, SQLite reads the header of a file that was cut short, too.
        self._database.execute("PRAGMA writable_schema = ON")
        with self._transaction("DEFERRED") as database:
            if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise self._foreign()
            if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(
                    f"{self._path} has format {found}, and this wekabridge reads up to {FORMAT}. "
                    "Upgrade it."
                )
        self._database.execute("PRAGMA writable_schema = OFF")

    def _foreign(self) -> InputError:
        return InputError(
            f"{self._path} is not a wekabridge result store, or its beginning is damaged. Name "
            "another file."
        )

    def _repair(self, *, in_place: bool) -> None:
        """Go on with the sound rows. A store that is only read is left as it is."""
        with closing(self._database) as damaged:
            self._database = sqlite3.connect("", isolation_level=None)
            kept = salvage(damaged, self._database)
        found = f"The store {self._path} is damaged; {kept} run(s) in it are sound."
        if not in_place:
            warn(f"{found} Run the same comparison with this store to compute the others again.")
            return
        aside = self._path.with_name(f"{self._path.name}.damaged")
        shutil.copyfile(self._path, aside)
        with closing(self._database) as sound, replacing(self._path) as stream:
            stream.write(sound.serialize())
        self._connect()
        warn(f"{found} They are kept, and the others run again. The old file is now {aside}.")

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if is_damage(error):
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

    def find(self, key: str | None, subject: Subject) -> Run | None:
        with self._reporting():
            row = self._database.execute(
                "SELECT about, arrays FROM runs WHERE key = ?", (key,)
            ).fetchone()
        return None if row is None else run_from(row[0], row[1], subject.classes)

    def record(
        self,
        cell: Cell,
        model: tuple[str, str],
        role: Role | None,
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
                    (key, now, run_description(cell, run), run_arrays(run)),
                )
            database.execute("DELETE FROM roles WHERE scheme = ?", (cell.scheme,))
            if role is not None:
                database.execute("INSERT INTO roles VALUES (?, ?, ?)", (cell.scheme, *role))
            # One table must never mix results of different data, folds or models under one name.
            known = database.execute(
                "SELECT DISTINCT subject FROM cells WHERE dataset = ?", (name,)
            )
            database.executemany(
                "DELETE FROM cells WHERE subject = ?",
                [row for row in known if not subject_from(row[0]).is_same_as(cell.subject)],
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

    def roles(self) -> dict[str, Role]:
        try:
            rows = self._database.execute("SELECT scheme, remedy, base FROM roles").fetchall()
        except sqlite3.OperationalError:  # formats 1 and 2 have no such table
            return {}
        return {scheme: Role(str(remedy), str(base)) for scheme, remedy, base in rows}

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
            subject = subject_from(described)
            run = self.find(key, subject)
            yield subject, scheme, seed, CellResult(status, cause, run, agreement_from(tally), key)
