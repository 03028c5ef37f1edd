"""What a comparison will run. All that can be checked is checked here, before any training."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._errors import InputError, warn
from wekabridge.data import (
    Dataset,
    class_counts,
    content_digest,
    data_sources,
    display_name,
    holds_data_sets,
)
from wekabridge.experiments._grid.cells import Cell, Subject
from wekabridge.experiments._leaks import warn_of_leak
from wekabridge.experiments._learners import Learner, WekaLearner, encoded, name_of
from wekabridge.experiments._models import as_learner
from wekabridge.experiments._runs import positive_index, stated_matrix
from wekabridge.jvm import build
from wekabridge.schemes import (
    REMEDIES,
    Inapplicable,
    Problem,
    TrainingRows,
    effort_of,
    remedy_recipe,
)
from wekabridge.splits import Design, DesignRequest


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    designs: dict[str, Design]
    #: What the name of each scheme stands for.
    models: dict[str, str]
    #: As the user stated them.
    costs: Any


@dataclass(frozen=True)
class Planner:
    """The arguments are those of :func:`wekabridge.compare`."""

    models: dict[str, Any] | None
    base: Any
    request: DesignRequest
    seed: int
    repeats: int
    costs: Any
    positive: Any
    encoding: str

    def plan(self, datasets: Mapping[str, Dataset]) -> Plan:
        cells, designs = [], {}
        for name, data in datasets.items():
            try:
                design = encoded(self.request.design_for(data, self.seed), self.encoding)
                cells += self._cells(name, design, strict=len(datasets) == 1)
            except InputError as error:
                raise InputError(f"{name}: {error}") if len(datasets) > 1 else error from None
            designs[name] = design
        models = self.models or dict.fromkeys(REMEDIES, self.base)
        return Plan(cells, designs, {s: name_of(model) for s, model in models.items()}, self.costs)

    def _cells(self, name: str, design: Design, *, strict: bool) -> list[Cell]:
        seeds, subject = design.seeds(self.seed, self.repeats), self._subject(name, design)
        if design.summary.holds_out:
            warn_of_leak(design.data.relation)
        learners = self._learners(design, subject.positive)
        efforts = {
            s: _checked_effort(each, design.training, strict=strict) for s, each in learners.items()
        }
        return [
            Cell(subject, s, seed, learner, efforts[s])
            for s, learner in learners.items()
            for seed in seeds
        ]

    def _subject(self, name: str, design: Design) -> Subject:
        data = design.data
        matrix = stated_matrix(self.costs, data)
        return Subject(
            name,
            data.relation,
            content_digest(data),
            data.classes,
            class_counts(data).tolist(),
            positive_index(data, self.positive, design.fewest_positives),
            None if matrix is None else matrix.tolist(),
            design.size,
            design.summary,
            data.target,
        )

    def _learners(self, design: Design, positive: int) -> dict[str, Learner]:
        if self.models is not None:
            return {
                name: as_learner(model, self.costs, self.encoding, design.groups)
                for name, model in self.models.items()
            }
        base = as_learner(self.base, self.costs)
        if not isinstance(base, WekaLearner):
            raise InputError("The remedies run inside Weka, so their base must be a Weka scheme.")
        weights = design.training.weights
        if len(np.unique(weights[weights > 0])) > 1:
            warn(
                "SMOTE cannot use row weights, so Weka gives it a bootstrap that is drawn by them."
            )
        problem = Problem(base.recipe, positive, self.costs)
        return {name: WekaLearner(remedy_recipe(name, problem)) for name in REMEDIES}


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
    return _distinctly_named(named)


def named_models(models: Any) -> dict[str, Any]:
    if isinstance(models, Mapping):
        named = [(str(name), model) for name, model in models.items()]
    else:
        named = [
            (name_of(m), m) for m in (models if isinstance(models, list | tuple) else [models])
        ]
    if not named:
        raise InputError(
            "There is no model to compare. Leave models out for the standard remedies."
        )
    return _distinctly_named(named)


def _distinctly_named(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, item in pairs:
        numbered = (f"{name} ({number})" for number in range(2, len(pairs) + 2))
        named[name if name not in named else next(n for n in numbered if n not in named)] = item
    return named
