"""When the exact accelerators stand in for Weka's own classes, and the check that they may."""

from __future__ import annotations

import threading
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from wekabridge._errors import WekaBridgeError
from wekabridge.data import Dataset, class_codes, has_numeric_class, names_of, take_rows
from wekabridge.jvm._calls import calls_java, run
from wekabridge.jvm._catalogue import is_a
from wekabridge.jvm._runtime import has_first_compiler_only, java
from wekabridge.jvm._scheme import command_line
from wekabridge.jvm._settings import wants_stock
from wekabridge.jvm._transfer import to_instances

#: On fewer rows, the check and Java's warming up cost more than the accelerators gain.
LEAST_ROWS = 2000
#: They pay sooner if a scheme is trained very often, or if Java does not optimise its code.
_LEAST_ROWS_IN_BULK = 500
_BULK_FITS = 50
#: MultilayerPerceptron passes over its rows hundreds of times.
_LEAST_ROWS_OF_NETWORK = 100
_CHECKED_ROWS = 400
_FEWEST_CHECKED_ROWS = 60
_CHECKED_PREDICTIONS = 40


class Template(NamedTuple):
    """An untrained classifier, and the names of its members that are accelerated."""

    classifier: Any
    accelerated: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Accelerators:
    """For one job on one table. Each member is checked once, on a sample of that table."""

    def __init__(self, data: Dataset, fits: int = 1) -> None:
        """``fits`` is how often the job trains each scheme."""
        self._data, self._is_bulk = data, fits >= _BULK_FITS
        self._lock = threading.Lock()
        self._agreements: dict[str, bool | None] = {}

    @calls_java
    def template(self, stock: Any, *, thrown_away: bool = False) -> Template:
        """``thrown_away`` says that only the predictions are wanted, and not the model."""
        if not (self._pay_for(stock) and self._are_applicable):
            return Template(stock)
        members = list(java("wekabridge.fast.Accelerators").membersOf(stock, thrown_away))
        agreements = {str(m.getClass().getSimpleName()): self._agrees(m) for m in members}
        if faulty := [name for name, agrees in agreements.items() if agrees is False]:
            note = (
                f"The accelerator for {' and '.join(faulty)} did not give Weka's result on a "
                "sample of these rows, so Weka's own classes are used. The results are sound, but "
                "slower. Please report this."
            )
            return Template(stock, notes=(note,))
        if not members or not all(map(self._agrees, members)):
            return Template(stock)
        fast = java("wekabridge.fast.Accelerators").accelerated(stock, thrown_away)
        return Template(fast, tuple(sorted(agreements)))

    @cached_property
    def _are_applicable(self) -> bool:
        data = self._data
        if data.is_sparse or has_numeric_class(data):
            return False
        return not names_of(data, "string", "relational") and may_stand_in()

    def _pay_for(self, stock: Any) -> bool:
        if "MultilayerPerceptron" in command_line(stock):
            return len(self._data) >= _LEAST_ROWS_OF_NETWORK
        is_bulk = self._is_bulk or has_first_compiler_only()
        return len(self._data) >= (_LEAST_ROWS_IN_BULK if is_bulk else LEAST_ROWS)

    def _agrees(self, member: Any) -> bool | None:
        """None if Weka itself cannot train the member on the bare table."""
        line = command_line(member)
        with self._lock:
            if line not in self._agreements:
                try:
                    check = java("wekabridge.fast.Accelerators").agree(member, *self._sample)
                    self._agreements[line] = bool(run(check))
                except WekaBridgeError:
                    self._agreements[line] = None
            return self._agreements[line]

    @cached_property
    def _sample(self) -> tuple[Any, Any]:
        """Training rows with the classes as equal as they can be, so that a real tree grows."""
        codes = class_codes(self._data) + 1
        chances = 1 / np.bincount(codes)[codes]
        trained = min(_CHECKED_ROWS, max(_FEWEST_CHECKED_ROWS, len(codes) // 5))
        size = trained + _CHECKED_PREDICTIONS
        rows = np.random.default_rng(0).choice(len(codes), size, False, chances / chances.sum())
        training, test = (take_rows(self._data, part) for part in np.split(rows, [trained]))
        return to_instances(training), to_instances(test)


def may_stand_in() -> bool:
    """Whether any class of ours may take the place of one of Weka's."""
    return not wants_stock() and _is_known_weka()


@cache
def _is_known_weka() -> bool:
    # Weka copies a scheme through its own class loader, which cannot see a jar that came late.
    is_visible = is_a("wekabridge.fast.FastJ48", "weka.classifiers.Classifier")
    return is_visible and bool(java("wekabridge.fast.Accelerators").knowThisWeka())
