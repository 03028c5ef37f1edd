"""Results: one long table of values, with the metric and the baseline that it is read by."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge._pickling import pickled
from wekabridge.comparison._cells import CellResult
from wekabridge.comparison._names import Role, baselines_of
from wekabridge.evaluation import Agreement, Evaluation, TaskSummary
from wekabridge.metrics import (
    METRICS,
    Metric,
    as_metric,
    check_fits_class,
    find_metric,
    headline_among,
)
from wekabridge.splits import DesignSummary

if TYPE_CHECKING:
    import pandas as pd

#: A data set and a scheme.
Key = tuple[str, str]
INDEX = ["dataset", "scheme", "seed", "fold"]
#: In place of a fold's number: the value of all a repeat's predictions together.
POOLED = -1
_STATUSES = ("done", "skipped", "failed")


@pickled
@dataclass(frozen=True, eq=False)
class Results:
    """All that a Comparison knows. Its tests, ranks and tables are functions of this."""

    cells: Sequence[CellResult]
    designs: Mapping[str, DesignSummary]
    #: Those that there are values for, by name.
    metrics: Mapping[str, Metric]
    #: What the tests and tables go by.
    metric: Metric
    #: With None, each remedy is tested against its own base, or else against the first scheme.
    baseline: str | None = None
    #: The metrics that the user asked to see.
    asked: Sequence[str] = ()
    roles: Mapping[str, Role] = field(default_factory=dict)
    #: By data set. Results that were read from a file have neither.
    tasks: Mapping[str, TaskSummary] = field(default_factory=dict)
    digests: Mapping[str, str] = field(default_factory=dict)
    #: Only a first repeat keeps its predictions, so that memory stays flat.
    first_repeats: Mapping[Key, Evaluation] = field(default_factory=dict)
    #: The headline metrics of each trivial policy, as if it were a scheme.
    policies: Sequence[CellResult] = ()
    #: How many cells came from the store.
    reused: int = 0
    #: The file that the values were read from, if they were not computed here.
    source: str = ""
    notes: Sequence[str] = ()
    #: For a study: what differs from its record.
    differences: Sequence[str] | None = None

    def by(self, metric: Any = None, baseline: str | None = None) -> Results:
        """The same values, read by another metric or against another baseline."""
        if baseline is not None:
            baselines_of(self.schemes, self.roles, baseline)
        other = replace(
            self,
            metric=self.metric if metric is None else metric_among(self.metrics, metric),
            baseline=baseline or self.baseline,
        )
        # These tables hold every metric, so they need not be made again.
        made = vars(self).keys() & {"values", "means", "_folds_of_all"}
        vars(other).update({name: vars(self)[name] for name in made})
        return other

    @cached_property
    def values(self) -> pd.DataFrame:
        """A row for each data set, scheme, seed and fold, and a column for each metric."""
        import pandas as pd

        rows = [
            (cell.dataset, cell.scheme, cell.seed, fold)
            for cell in self.cells
            for fold in range(POOLED, cell.folds)
        ]
        columns = {m: np.concatenate([cell.column(m) for cell in self.cells]) for m in self.metrics}
        return pd.DataFrame(columns, pd.MultiIndex.from_tuples(rows, names=INDEX))

    @property
    def pooled(self) -> pd.DataFrame:
        return self.values.xs(POOLED, level="fold")

    @property
    def per_fold(self) -> pd.DataFrame:
        return self.values.drop(index=POOLED, level="fold")

    @cached_property
    def means(self) -> pd.DataFrame:
        """The pooled values, averaged over the repeats. One undefined repeat makes a mean NaN."""
        repeats = self.pooled.groupby(["dataset", "scheme"])
        is_whole = repeats.count().eq(repeats.size(), axis=0)
        return repeats.mean().where(is_whole).loc[list(self.repeats)]

    @cached_property
    def folds(self) -> dict[Key, pd.Series]:
        """The metric by seed and fold. It is empty unless every repeat finished."""
        return {key: own[self.metric.name] for key, own in self._folds_of_all.items()}

    @cached_property
    def _folds_of_all(self) -> dict[Key, pd.DataFrame]:
        groups = self.per_fold.groupby(["dataset", "scheme"])
        return {
            key: own.droplevel(["dataset", "scheme"]).iloc[: None if self.is_done(key) else 0]
            for key, own in groups
        }

    @cached_property
    def datasets(self) -> list[str]:
        return list(dict.fromkeys(cell.dataset for cell in self.cells))

    @cached_property
    def schemes(self) -> list[str]:
        return list(dict.fromkeys(cell.scheme for cell in self.cells))

    @cached_property
    def repeats(self) -> dict[Key, list[CellResult]]:
        found = defaultdict(list)
        for cell in self.cells:
            found[cell.dataset, cell.scheme].append(cell)
        return {(d, s): found[d, s] for d in self.datasets for s in self.schemes if (d, s) in found}

    def worst(self, key: Key) -> CellResult:
        """The repeat whose status and cause stand for all."""
        return max(self.repeats[key], key=lambda cell: _STATUSES.index(cell.status))

    def is_done(self, key: Key) -> bool:
        return self.worst(key).status == "done"

    def test_to_training(self, key: Key) -> float:
        return float(np.mean([cell.test_to_training for cell in self.repeats[key]]))

    @cached_property
    def baselines(self) -> dict[str, str]:
        """What each scheme is tested against."""
        try:
            return baselines_of(self.schemes, self.roles, self.baseline)
        except InputError:  # Ctrl-C came before any cell of the baseline had finished
            return baselines_of(self.schemes, self.roles, None)

    @property
    def controls(self) -> list[str]:
        return list(dict.fromkeys(self.baselines.values()))

    @cached_property
    def untestable(self) -> dict[str, str]:
        """The data sets whose design gives the t-test nothing to work on, and why."""
        splits: dict[str, int] = defaultdict(int)
        for (dataset, _), cells in self.repeats.items():
            splits[dataset] = max(splits[dataset], sum(cell.folds for cell in cells))
        reasons = {}
        for dataset, count in splits.items():
            design = self.designs[dataset]
            if design.untestable:
                reasons[dataset] = design.untestable
            elif count == 1:
                unless = ", unless it is repeated" if design.seeded else ""
                reasons[dataset] = f"it has a single split{unless}"
        return reasons

    @property
    def headline(self) -> list[str]:
        """The metrics of a short table."""
        usual = headline_among(self.metrics)
        return list(dict.fromkeys([*usual, *self.asked])) or list(self.metrics)

    @property
    def positive(self) -> dict[str, Any]:
        labels = {name: task.label for name, task in self.tasks.items()}
        return {name: labels.get(name) for name in self.datasets}

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement.total(cell.agreement for cell in self.cells)

    def evaluations(self, dataset: str | None = None) -> dict[str, Evaluation]:
        """The first repeats on one data set, by scheme."""
        if dataset is None and len(self.datasets) > 1:
            raise InputError(f"Name one of the data sets: {listed(self.datasets)}.")
        if dataset not in (None, *self.datasets):
            raise unknown("data set", dataset, self.datasets)
        return {s: each for (d, s), each in self.first_repeats.items() if dataset in (None, d)}

    def name_of(self, key: Key) -> str:
        return f"{key[1]} on {key[0]}" if len(self.datasets) > 1 else key[1]


def metric_among(metrics: Mapping[str, Metric], wanted: Any) -> Metric:
    """By its name or its function. None is the total cost, or else the ROC area, or the first."""
    if wanted is None:
        return next(metrics[n] for n in ("total_cost", "roc_auc", *metrics) if n in metrics)
    name = wanted if isinstance(wanted, str) else as_metric(wanted).name
    if name in metrics:
        return metrics[name]
    if not isinstance(wanted, str):
        raise InputError(f"Give {name} to compare, as in metrics=[{name}], to have it computed.")
    ours = find_metric(name)
    if ours is not None and ours.name in metrics:
        return metrics[ours.name]
    if ours is not None and ("correlation" in metrics or "roc_auc" in metrics):
        check_fits_class(ours, is_numeric="correlation" in metrics)
    if ours is not None and ours.needs_costs:
        raise InputError(f"{name} needs costs, and this comparison has none.")
    raise unknown("metric", name, metrics)


def asked_metrics(metric: Any, metrics: Any) -> list[Metric]:
    """Those that the arguments of ``compare`` name, with the main one first."""
    if isinstance(metrics, Mapping):
        asked = [replace(as_metric(m), name=name, title=name) for name, m in metrics.items()]
    else:
        given = metrics if isinstance(metrics, list | tuple) else [metrics]
        asked = [as_metric(each) for each in given if each is not None]
    if metric is not None:
        main = next((m for m in asked if m.name == metric), None) or as_metric(metric)
        asked = [main, *(m for m in asked if (m.name, m.compute) != (main.name, main.compute))]
    names = [*(each.name for each in asked), *INDEX, "positive", "status", "cause"]
    for each in asked:
        if names.count(each.name) > 1 or METRICS.get(each.name, each).compute != each.compute:
            raise InputError(
                f"The name {shown(each.name)} is taken. Give the metric another, as in "
                "metrics={'mine': function}."
            )
    return asked


def without_function(metric: Metric) -> Metric:
    """So that a result can be pickled, and does not depend on the user's code."""
    return METRICS.get(metric.name) or replace(metric, compute=NotKept())


@pickled
@dataclass(frozen=True)
class NotKept:
    """In place of the function of a metric."""

    def __call__(self, tally: Any, label: int) -> float:
        raise InputError("A comparison keeps the values of its metrics, and not their functions.")
