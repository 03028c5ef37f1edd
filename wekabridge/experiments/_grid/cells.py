"""A cell is one scheme's whole cross-validation on one data set with one seed."""

from __future__ import annotations

import hashlib
import json
import uuid
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import HeapError, WekaBridgeError
from wekabridge.data import Dataset, class_codes
from wekabridge.experiments._checks.verdicts import Agreement, agreement_with_weka
from wekabridge.experiments._learners import Learner, SharedTables
from wekabridge.experiments._runs import Run, run_splits
from wekabridge.jvm import Split, ThreadPool, cross_validation
from wekabridge.metrics import Scores
from wekabridge.schemes import Inapplicable

Status = Literal["done", "skipped", "failed"]


@dataclass(frozen=True)
class Subject:
    """A data set as the results describe it. It holds JSON values only."""

    name: str
    relation: str
    digest: str
    classes: list[Any]
    counts: list[int]
    positive: int
    costs: list[list[float]] | None
    folds: int


@dataclass(frozen=True)
class Cell:
    subject: Subject
    scheme: str
    seed: int
    learner: Learner

    def key(self, data: Dataset) -> str | None:
        """Identifies everything that decides the predictions; None if something cannot be."""
        fingerprint = self.learner.fingerprint(
            data, cross_validation(class_codes(data), self.subject.folds, self.seed)
        )
        if fingerprint is None:
            return None
        return _digest([self.subject.digest, self.subject.folds, self.seed, fingerprint])

    def model_identity(self, data: Dataset) -> str:
        """The same for every seed. A model that cannot be fingerprinted is like no other."""
        everything = np.arange(len(data))
        try:
            fingerprint = self.learner.fingerprint(data, [Split(everything, everything)])
        except WekaBridgeError as error:
            fingerprint = str(error)
        return str(uuid.uuid4()) if fingerprint is None else _digest(fingerprint)


def _digest(values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class CellResult:
    status: Status
    cause: str = ""
    run: Run | None = None
    agreement: Agreement | None = None
    #: From the process that computed it, whose versions may differ from the caller's.
    key: str | None = None
    ran_out_of_memory: bool = False


def attempt(cell: Cell, tables: SharedTables, pool: ThreadPool, *, keyed: bool) -> CellResult:
    """Run a cell. Whatever goes wrong becomes its outcome."""
    try:
        splits = cross_validation(class_codes(tables.data), cell.subject.folds, cell.seed)
        run = run_splits(cell.learner, tables, splits, pool)
        return CellResult(
            "done",
            "",
            run,
            check(run, cell.subject.costs),
            cell.key(tables.data) if keyed else None,
        )
    except Inapplicable as reason:
        return CellResult("skipped", str(reason))
    except Exception as error:
        cause = (
            str(error) if isinstance(error, WekaBridgeError) else f"{type(error).__name__}: {error}"
        )
        return CellResult("failed", cause, ran_out_of_memory=isinstance(error, HeapError))


def check(run: Run, costs: Floats | list[list[float]] | None) -> Agreement:
    return agreement_with_weka(Scores(run.predictions, costs), run.training_sizes)
