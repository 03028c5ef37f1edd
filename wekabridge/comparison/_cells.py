"""A cell is one scheme's whole test on one data set with one seed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import HeapError, WekaBridgeError
from wekabridge._pickling import pickled
from wekabridge.comparison._keys import run_key
from wekabridge.evaluation import Agreement, Learner, Run, SharedTables, run_task
from wekabridge.jvm import FitRecord, ThreadPool, wants_stock
from wekabridge.metrics import Measures, Metric, NumericMeasures, Outcome
from wekabridge.schemes import Inapplicable

Status = Literal["done", "skipped", "failed"]


@pickled
@dataclass(frozen=True)
class CellResult:
    """What a cell gave. It arrives with its run, and a comparison keeps it ``measured``."""

    dataset: str
    scheme: str
    seed: int
    folds: int
    status: Status = "done"
    cause: str = ""

    run: Run | None = None
    #: From the process that computed it, whose versions may differ from the caller's.
    key: str | None = None
    ran_out_of_memory: bool = False
    #: The warnings that were raised in another process, each with its category.
    warned: tuple[tuple[str, type[Warning]], ...] = ()

    #: By the name of a metric: the pooled value, then each fold's.
    values: Mapping[str, Floats] = field(default_factory=dict)
    test_to_training: float = np.nan
    agreement: Agreement = field(default_factory=Agreement)
    fits: Sequence[FitRecord] = ()
    #: The fields of its ``Outcome`` for each way of deciding, by the name of that way's cost.
    outcomes: Mapping[str, tuple[float, ...]] | None = None

    def measured(self, metrics: Iterable[Metric]) -> CellResult:
        """With values in place of predictions."""
        bare = replace(self, run=None, key=None, warned=())
        if (run := self.run) is None:
            return bare
        values = values_of(run.measures, self.folds, metrics)
        if "threshold_cost" in values and run.has_inflated_scores:
            # A model at that threshold would be calibrated, and so not cost what these scores do.
            values["threshold_cost"][:] = np.nan
        return replace(
            bare,
            values=values,
            test_to_training=run.test_to_training,
            agreement=run.agreement,
            fits=run.fits,
            outcomes={cost: tuple(Outcome.of(each)) for cost, each in ways_to_decide(run).items()},
        )

    def column(self, metric: str) -> Floats:
        """NaN if the cell has no values of that metric."""
        return self.values[metric] if metric in self.values else np.full(1 + self.folds, np.nan)


def ways_to_decide(run: Run) -> dict[str, Measures]:
    """As the scheme decides, and by least expected cost. Each has the name of its cost."""
    if run.task.is_numeric:
        return {}
    ways = {"total_cost": (measures := run.measures)}
    if run.task.costs is not None:
        ways["threshold_cost"] = measures.deciding(measures.least_cost_decisions())
    return ways


def values_of(
    pooled: Measures | NumericMeasures, folds: int, metrics: Iterable[Metric]
) -> dict[str, Floats]:
    parts = [pooled, *pooled.by_fold(folds)]
    return {metric.name: np.array([part.value(metric) for part in parts]) for metric in metrics}


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: str
    scheme: str
    seed: int
    folds: int
    learner: Learner
    #: Roughly, how many models each fold trains.
    effort: float = 1
    #: The caller's setting, which a worker on another machine would not know.
    stock: bool = field(default_factory=wants_stock)

    def result(self, status: Status, cause: str = "", **details: Any) -> CellResult:
        return CellResult(
            self.dataset, self.scheme, self.seed, self.folds, status, cause, **details
        )

    def failure(self, error: BaseException) -> CellResult:
        is_ours = isinstance(error, WekaBridgeError)
        cause = str(error) if is_ours else f"{type(error).__name__}: {error}"
        return self.result("failed", cause, ran_out_of_memory=isinstance(error, HeapError))


def run_cell(cell: Cell, tables: SharedTables, pool: ThreadPool, *, keyed: bool) -> CellResult:
    """Whatever goes wrong becomes its result. ``keyed`` says that a store wants its key."""
    try:
        run, task = run_task(cell.learner, tables, pool, [cell.seed]), tables.task
        key = run_key(cell.learner, task, task.design.splits(cell.seed)) if keyed else None
    except Inapplicable as reason:
        return cell.result("skipped", str(reason))
    except Exception as error:
        return cell.failure(error)
    return cell.result("done", run=run, key=key)
