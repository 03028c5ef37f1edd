"""Gathering the cells of a comparison, in whatever order they finish, into its results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from wekabridge.comparison._cells import CellResult, values_of
from wekabridge.comparison._names import Role
from wekabridge.comparison._results import Key, Results, metric_among, without_function
from wekabridge.comparison._store import Labels
from wekabridge.evaluation import (
    Evaluation,
    Learner,
    Run,
    Task,
    TaskSummary,
    evaluation_of,
    trivial_measures,
)
from wekabridge.metrics import HEADLINE, METRICS, NUMERIC_HEADLINE, Metric, headline_among


class Collector:
    """Each run is measured as it comes, so that only the first repeats stay in memory."""

    def __init__(self, asked: Sequence[Metric]) -> None:
        self._asked = asked
        self._cells: list[tuple[Labels, CellResult]] = []
        self._first_repeats: dict[Key, tuple[int, Evaluation]] = {}
        self._policies: dict[tuple[str, int], list[CellResult]] = {}

    def __len__(self) -> int:
        return len(self._cells)

    def add(
        self,
        result: CellResult,
        labels: Labels,
        task: Task | None = None,
        learner: Learner | None = None,
    ) -> CellResult:
        """With its task and its learner, a cell's Evaluation can be run again."""
        measured = result.measured(self._metrics([labels.task]).values())
        if (run := result.run) is not None:
            key, first = (result.dataset, result.scheme), self._first_repeats
            if key not in first or labels.position < first[key][0]:
                first[key] = labels.position, evaluation_of(run, task, learner)
            if (result.dataset, result.seed) not in self._policies:
                self._policies[result.dataset, result.seed] = self._trivial_cells(result, run)
        self._cells.append((labels, measured))
        return measured

    def results(self) -> Results:
        ordered = sorted(self._cells, key=lambda each: each[0].position)
        cells = [cell for _, cell in ordered]
        labels = {cell.dataset: each for each, cell in ordered}
        tasks = {name: each.task for name, each in labels.items()}
        metrics = {n: without_function(m) for n, m in self._metrics(list(tasks.values())).items()}
        asked = [metric_among(metrics, metric.name).name for metric in self._asked]
        # Errors of several numeric classes have no common unit, unless they are relative.
        default = None if "rrse" not in metrics else "rrse" if len(tasks) > 1 else "rmse"
        roles: Mapping[str, Role] = {cell.scheme: each.role for each, cell in ordered if each.role}
        first_repeats = sorted(self._first_repeats.items(), key=lambda item: item[1][0])
        return Results(
            cells,
            {name: task.design for name, task in tasks.items()},
            metrics,
            metric_among(metrics, asked[0] if asked else default),
            asked=asked,
            roles=roles,
            tasks=tasks,
            digests={name: each.digest for name, each in labels.items()},
            first_repeats={key: evaluation for key, (_, evaluation) in first_repeats},
            policies=[cell for key in sorted(self._policies) for cell in self._policies[key]],
        )

    def _metrics(self, tasks: Sequence[TaskSummary]) -> dict[str, Metric]:
        """All that apply to these tasks, in the order of a table's columns."""
        has_costs = any(task.costs is not None for task in tasks)
        is_numeric = any(task.is_numeric for task in tasks)
        labelled = (name for name, metric in METRICS.items() if metric.kind != "numeric")
        names = NUMERIC_HEADLINE if is_numeric else (*HEADLINE, *labelled)
        metrics = [*(METRICS[name] for name in names), *self._asked]
        return {metric.name: metric for metric in metrics if has_costs or not metric.needs_costs}

    def _trivial_cells(self, result: CellResult, run: Run) -> list[CellResult]:
        """Each trivial policy on the run's rows. A user's function is not tried on such answers."""
        names = [*headline_among(self._metrics([run.task])), *(each.name for each in self._asked)]
        metrics = [METRICS[name] for name in dict.fromkeys(names) if name in METRICS]
        cells = []
        for name, measures in trivial_measures(run).items():
            values = values_of(measures, result.folds, metrics)
            if "mcc" in values:  # undefined for a constant answer, which correlates with nothing
                values["mcc"] = np.nan_to_num(values["mcc"])
            cells.append(CellResult(result.dataset, name, result.seed, result.folds, values=values))
        return cells
