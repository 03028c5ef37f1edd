"""A cell is one scheme's whole test on one data set with one seed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from wekabridge._errors import HeapError, WekaBridgeError
from wekabridge.comparison._keys import run_key
from wekabridge.data import mentioning_infinities
from wekabridge.evaluation import (
    Agreement,
    Learner,
    Run,
    SharedTables,
    agreement_with_weka,
    run_splits,
)
from wekabridge.jvm import ThreadPool, wants_stock
from wekabridge.metrics import Measures, costs_from_json
from wekabridge.schemes import Inapplicable
from wekabridge.splits import DesignSummary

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
    #: As `costs_as_json` gives them.
    costs: Any
    #: The number of splits in one repeat.
    folds: int
    #: None in the first stores and pickles, which know only cross-validation.
    design: DesignSummary | None = None
    #: The name of the class column, which the digest covers. None in the first stores and pickles.
    target: str | None = None

    @property
    def design_summary(self) -> DesignSummary:
        return self.design or DesignSummary.of_cross_validation(self.folds)

    def is_same_as(self, other: Subject) -> bool:
        """Whether their results may stand in one table."""
        own, others = (
            replace(
                s,
                target=None,
                classes=list(map(str, s.classes)),
                design=replace(s.design_summary, caution="", has_groups=False),
            )
            for s in (self, other)
        )
        return own == others


@dataclass(frozen=True)
class Cell:
    subject: Subject
    scheme: str
    seed: int
    learner: Learner
    #: Roughly, how many models each fold trains.
    effort: float = 1
    #: The caller's setting, which a worker on another machine would not know.
    stock: bool = field(default_factory=wants_stock)


@dataclass(frozen=True)
class CellResult:
    status: Status
    cause: str = ""
    run: Run | None = None
    agreement: Agreement | None = None
    #: From the process that computed it, whose versions may differ from the caller's.
    key: str | None = None
    ran_out_of_memory: bool = False
    #: The warnings that were raised in another process, each with its category.
    warned: tuple[tuple[str, type[Warning]], ...] = ()

    @classmethod
    def of(cls, run: Run, subject: Subject, key: str | None) -> CellResult:
        """A finished run, with the check of its scoring."""
        agreement = agreement_with_weka(
            Measures(run.predictions, costs_from_json(subject.costs), subject.positive),
            run.training_sizes,
            per_fold=not subject.design_summary.untestable,
        )
        return cls("done", "", run, agreement, key)


def attempt(cell: Cell, tables: SharedTables, pool: ThreadPool, *, keyed: bool) -> CellResult:
    """Run a cell. Whatever goes wrong becomes its result."""
    try:
        splits = tables.design.splits(cell.seed)
        with mentioning_infinities(tables.design.data):
            run = run_splits(cell.learner, tables, splits, pool)
        key = run_key(cell.learner, tables.design, splits) if keyed else None
        return CellResult.of(run, cell.subject, key)
    except Inapplicable as reason:
        return CellResult("skipped", str(reason))
    except Exception as error:
        cause = (
            str(error) if isinstance(error, WekaBridgeError) else f"{type(error).__name__}: {error}"
        )
        return CellResult("failed", cause, ran_out_of_memory=isinstance(error, HeapError))
