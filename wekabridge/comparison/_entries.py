"""Entry: what a comparison keeps of a cell."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.comparison._cells import CellResult, Subject
from wekabridge.evaluation import Agreement, Evaluation, Experiment, row_of
from wekabridge.jvm import FitRecord
from wekabridge.metrics import HEADLINE, METRICS, Metric, costs_from_json, measures_of

#: The metrics in the order of a comparison's columns. A new one comes last, as pickles rely on.
COLUMNS = (*HEADLINE, *(name for name in METRICS if name not in HEADLINE))


@dataclass(frozen=True)
class Entry:
    """Only a first repeat keeps its predictions, so that memory stays flat."""

    subject: Subject
    scheme: str
    seed: int
    status: str
    cause: str
    #: The pooled values, then each fold's, under COLUMNS. Pickles hold it under this name.
    figures: Floats
    agreement: Agreement
    evaluation: Evaluation | None
    #: None if the cell did not run, and in the first pickles, which know only cross-validation.
    ratio: float | None = None
    #: The values of the metrics that are not among COLUMNS, laid out as a column of ``figures``.
    own: Mapping[str, Floats] | None = None
    #: With costs: what always naming a class would cost, in a column for each class.
    trivial: Floats | None = None
    fits: Sequence[FitRecord] = ()

    @classmethod
    def of(
        cls,
        subject: Subject,
        scheme: str,
        seed: int,
        result: CellResult,
        experiment: Experiment | None,
        own_metrics: Sequence[Metric],
        *,
        keep: bool,
    ) -> Entry:
        about = (subject, scheme, seed, result.status, result.cause)
        if result.run is None:
            return cls(
                *about, np.full((1 + subject.folds, len(COLUMNS)), np.nan), Agreement(), None
            )
        evaluation = Evaluation(
            result.run,
            subject.relation,
            subject.design_summary,
            seed,
            costs_from_json(subject.costs),
            subject.classes[subject.positive],
            result.agreement,
            experiment=experiment,
            target=subject.target,
        )
        pooled = measures_of(evaluation)
        parts = [pooled, *pooled.by_fold(len(result.run.training_sizes))]
        return cls(
            *about,
            np.array([[part.value(metric) for metric in COLUMNS] for part in parts]),
            evaluation._agreement,
            evaluation if keep else None,
            result.run.test_to_training,
            {m.name: np.array([part.value(m) for part in parts]) for m in own_metrics},
            None if pooled.costs is None else np.array([part.trivial_costs() for part in parts]),
            result.run.fits,
        )

    def values(self, metric: str) -> Floats:
        """The pooled value, then each fold's."""
        if metric in COLUMNS:
            return self.figures[:, COLUMNS.index(metric)]
        return (self.own or {}).get(metric, np.full(len(self.figures), np.nan))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Metrics that were added since it was pickled are undefined."""
        added = len(COLUMNS) - state["figures"].shape[1]
        figures = np.pad(state["figures"], [(0, 0), (0, added)], constant_values=np.nan)
        vars(self).update(state, figures=figures)

    @property
    def row(self) -> str:
        """Its result in a line."""
        if self.status != "done":
            return f"{self.status}: {self.cause}"
        values = dict(zip(COLUMNS, self.figures[0], strict=True))
        return row_of(values, has_costs=self.subject.costs is not None)

    @property
    def test_to_training(self) -> float:
        return 1 / (self.subject.folds - 1) if self.ratio is None else self.ratio
