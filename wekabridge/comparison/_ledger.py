"""Keeping track of a plan's cells: which a store has already, and what each one gave."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from wekabridge._errors import WekaBridgeError, WekaBridgeWarning, warn
from wekabridge.comparison._cells import Cell, CellResult
from wekabridge.comparison._comparison import Comparison
from wekabridge.comparison._entries import Entry
from wekabridge.comparison._keys import first_format_key, model_identity, run_key
from wekabridge.comparison._plan import Plan
from wekabridge.comparison._store import Store
from wekabridge.evaluation import Experiment, Run, SharedTables, WekaLearner, run_splits
from wekabridge.jvm import ThreadPool
from wekabridge.metrics import ARRAYS, take_predictions
from wekabridge.splits import Design


class Ledger:
    def __init__(self, plan: Plan, store: Store | None) -> None:
        self._plan, self._store = plan, store
        self._positions = {id(cell): position for position, cell in enumerate(plan.cells)}
        self._first_seeds = {cell.subject.name: cell.seed for cell in reversed(plan.cells)}
        self._entries: dict[int, Entry] = {}
        self._identities: dict[tuple[str, str], str] = {}
        self._warned: dict[tuple[str, type[Warning]], None] = {}
        self._reused = 0

    @property
    def missing(self) -> list[Cell]:
        return [cell for cell in self._plan.cells if self._positions[id(cell)] not in self._entries]

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def reuse_from(self, store: Store) -> None:
        for cell in self._plan.cells:
            design = self._plan.designs[cell.subject.name]
            try:
                key = run_key(cell.learner, design, design.splits(cell.seed))
            except WekaBridgeError:
                continue  # running it will give the cause
            found = store.find(key, cell.subject)
            if run := found or self._adopted(store, cell, design):
                self.accept(cell, CellResult.of(run, cell.subject, key), is_new=found is None)
                self._reused += 1

    def _adopted(self, store: Store, cell: Cell, design: Design) -> Run | None:
        """The cell's run under the key that format 1 gave it."""
        key = first_format_key(cell.learner, design, cell.seed)
        if key is None or (run := store.find(key, cell.subject)) is None:
            return None
        is_wekas = isinstance(cell.learner, WekaLearner)
        sound = replace(run, encoding="declared") if is_wekas else _verified(run, cell, design)
        if sound is not None:
            store.identify(cell, key, self._identity(cell))
        return sound

    def accept(self, cell: Cell, result: CellResult, *, is_new: bool = True) -> Entry:
        name, position = cell.subject.name, self._positions[id(cell)]
        if self._store is not None:
            model = (self._plan.models[cell.scheme], self._identity(cell))
            role = self._plan.framing.roles.get(cell.scheme)
            self._store.record(cell, model, role, position, result, is_new=is_new)
        experiment = Experiment(
            cell.learner, self._plan.designs[name], cell.seed, self._plan.costs[name]
        )
        is_first = cell.seed == self._first_seeds[name]
        self._entries[position] = Entry.of(
            cell.subject,
            cell.scheme,
            cell.seed,
            result,
            experiment,
            self._plan.framing.own_metrics,
            keep=is_first,
        )
        remarks = [
            (remark, WekaBridgeWarning) for remark in (result.run.remarks if result.run else ())
        ]
        self._warned |= dict.fromkeys([*remarks, *result.warned])
        return self._entries[position]

    def _identity(self, cell: Cell) -> str:
        name = (cell.subject.name, cell.scheme)
        if name not in self._identities:
            self._identities[name] = model_identity(cell.learner, self._plan.designs[name[0]])
        return self._identities[name]

    def comparison(self) -> Comparison:
        """The result so far, with a warning of whatever went wrong in it."""
        for message, category in self._warned:
            warn(message, category)
        designs = list(self._plan.designs.values())
        entries = [self._entries[position] for position in sorted(self._entries)]
        result = Comparison(
            entries,
            designs[0].data if len(designs) == 1 else None,
            self._reused,
            self._plan.framing,
        )
        if len(failures := result.failures):
            first = failures.iloc[0]
            warn(
                f"{len(failures)} of {len(entries)} cells failed, such as {first.scheme} on "
                f"{first.dataset}: {first.cause}"
            )
        if not result._agreement.ok:
            warn(result.confirmation)
        return result


def _verified(run: Run, cell: Cell, design: Design) -> Run | None:
    """A run of a scikit-learn model from a store of format 1, if its first fold still holds.

    Those stores do not say how the columns were encoded.
    """
    with ThreadPool() as pool:
        again = run_splits(cell.learner, SharedTables(design), design.splits(cell.seed)[:1], pool)
    stored = take_predictions(run.predictions, slice(len(again.predictions)))
    # NumPy's last digits depend on the machine, which may not be the one that wrote the store.
    is_same = len(stored) == len(again.predictions) and all(
        np.allclose(getattr(stored, name), getattr(again.predictions, name), rtol=1e-10, atol=0)
        for name in ARRAYS
    )
    return replace(run, encoding=again.encoding) if is_same else None
