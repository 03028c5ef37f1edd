"""What a comparison will run. All that can be checked is checked here, before any training."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._errors import InputError, warn
from wekabridge.comparison._cells import Cell, Subject
from wekabridge.comparison._framing import Framing
from wekabridge.comparison._lineup import Pairing, distinctly_named
from wekabridge.data import Dataset, class_counts, content_digest
from wekabridge.evaluation import (
    Learner,
    Priced,
    WekaLearner,
    encoded,
    learner_under,
    name_of,
    positive_index,
    priced,
    warn_of_leak,
)
from wekabridge.io import data_sources, display_name, holds_data_sets
from wekabridge.jvm import build
from wekabridge.metrics import Costs, Metric, costs_as_json, why_senseless
from wekabridge.schemes import (
    REMEDIES,
    Inapplicable,
    TrainingRows,
    effort_of,
)
from wekabridge.splits import Design, DesignRequest


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    designs: dict[str, Design]
    #: What the name of each scheme stands for.
    models: dict[str, str]
    #: For each data set, as the user stated them.
    costs: dict[str, Any]
    framing: Framing


@dataclass(frozen=True)
class Planner:
    """The arguments are those of :func:`wekabridge.compare`."""

    models: dict[str, Any]
    pairings: dict[str, Pairing]
    request: DesignRequest
    seed: int
    repeats: int
    costs: Any
    positive: Any
    encoding: str
    metrics: Sequence[Metric]

    def plan(self, datasets: Mapping[str, Dataset]) -> Plan:
        cells, designs, costs = [], {}, {}
        for name, data in datasets.items():
            try:
                design = encoded(self.request.design_for(data, self.seed), self.encoding)
                own = priced(design, data, self.costs)
                cells += self._cells(name, own, strict=len(datasets) == 1)
            except InputError as error:
                raise InputError(f"{name}: {error}") if len(datasets) > 1 else error from None
            designs[name], costs[name] = own.design, own.costs
        models = {s: pairing.base for s, pairing in self.pairings.items()} | self.models
        framing = Framing(tuple(self.metrics), {s: p.role for s, p in self.pairings.items()})
        return Plan(cells, designs, {s: name_of(m) for s, m in models.items()}, costs, framing)

    def _cells(self, name: str, own: Priced, *, strict: bool) -> list[Cell]:
        design = own.design
        seeds = design.seeds(self.seed, self.repeats)
        subject = self._subject(name, design, own.matrix)
        if design.summary.holds_out:
            warn_of_leak(design.data.relation)
        learners = self._learners(design, subject.positive, own.costs)
        efforts = {
            s: _checked_effort(each, design.training, strict=strict) for s, each in learners.items()
        }
        return [
            Cell(subject, s, seed, learner, efforts[s])
            for s, learner in learners.items()
            for seed in seeds
        ]

    def _subject(self, name: str, design: Design, matrix: Costs | None) -> Subject:
        data = design.data
        if matrix is not None and (reason := why_senseless(matrix, data)):
            raise InputError(reason)
        return Subject(
            name,
            data.relation,
            content_digest(data),
            data.classes,
            class_counts(data).tolist(),
            positive_index(data, self.positive, design.fewest_positives),
            costs_as_json(matrix),
            design.size,
            design.summary,
            data.target,
        )

    def _learners(self, design: Design, positive: int, costs: Any) -> dict[str, Learner]:
        weights = design.training.weights
        rows = (REMEDIES[p.remedy] for p in self.pairings.values() if isinstance(p.remedy, str))
        if any(row.bootstraps_weights for row in rows) and len(np.unique(weights[weights > 0])) > 1:
            warn(
                "SMOTE cannot use row weights, so Weka gives it a bootstrap that is drawn by them."
            )
        models = {name: p.model(positive, costs) for name, p in self.pairings.items()} | self.models
        return {
            name: learner_under(design, m, positive, costs, self.encoding)
            for name, m in models.items()
        }


def _checked_effort(learner: Learner, data: Dataset, *, strict: bool) -> float:
    """A mistyped scheme stops everything now. One that only misfits some data sets fails there."""
    if not isinstance(learner, WekaLearner):
        return 1
    try:
        scheme = learner.recipe(TrainingRows(data))
    except InputError as error:
        if strict and not isinstance(error, Inapplicable):
            raise
        return 1
    build(scheme)
    return effort_of(scheme)


def named_datasets(data: Any, loader: Callable[[Any], Dataset]) -> dict[str, Dataset]:
    if isinstance(data, Mapping):
        named = [(str(name), loader(source)) for name, source in data.items()]
    else:
        named = []
        for given in data if isinstance(data, list | tuple) else [data]:
            for source in data_sources(given) if holds_data_sets(given) else [given]:
                dataset = loader(source)
                named.append((display_name(source, dataset), dataset))
    if not named:
        raise InputError("There is no data to compare on.")
    return distinctly_named(named)
