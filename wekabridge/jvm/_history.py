"""What a model remembers of its training and its test. Its card shows it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import numpy as np

from wekabridge.data import (
    ColumnSummary,
    Dataset,
    class_codes,
    class_count,
    has_numeric_class,
    sample_of,
    summaries_of,
)
from wekabridge.metrics import mean_class


@dataclass(frozen=True)
class History:
    trained: datetime
    #: The number of rows in each declared class, and their weight. A numeric class is one class.
    counts: tuple[int, ...]
    weights: tuple[float, ...]
    #: The mean of a numeric class, against which relative errors are measured.
    mean: float | None
    #: One for each column but the class, unless there are very many.
    columns: tuple[ColumnSummary, ...]
    #: The number of rows behind those summaries.
    sampled: int
    #: The test design in words, and the value of each metric, if the model was tested.
    test_mode: str | None = None
    tested: Mapping[str, float] = field(default_factory=dict)
    #: The share of the rows that it calls positive: in its test, or else among its training rows.
    flagged: float | None = None

    @classmethod
    def of(cls, data: Dataset) -> History:
        """For a model that has just been trained on these rows."""
        rows = np.flatnonzero((data.weights > 0) & (class_codes(data) >= 0))
        codes, size, sample = class_codes(data)[rows], class_count(data), sample_of(data, rows)
        mean = mean_class(data, rows) if has_numeric_class(data) else np.nan
        return cls(
            datetime.now(UTC).replace(microsecond=0),
            tuple(np.bincount(codes, minlength=size).tolist()),
            tuple(np.bincount(codes, data.weights[rows], size).tolist()),
            mean if np.isfinite(mean) else None,
            summaries_of(sample) if len(sample) else (),
            len(sample),
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "trained": self.trained.isoformat(),
            "counts": self.counts,
            "weights": self.weights,
            "mean": self.mean,
            "columns": [column.as_json() for column in self.columns],
            "sampled": self.sampled,
            "test_mode": self.test_mode,
            "tested": {name: v if np.isfinite(v) else None for name, v in self.tested.items()},
            "flagged": self.flagged,
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> History:
        return cls(
            datetime.fromisoformat(values["trained"]),
            tuple(values["counts"]),
            tuple(values["weights"]),
            values["mean"],
            tuple(map(ColumnSummary.from_json, values["columns"])),
            values["sampled"],
            values["test_mode"],
            {name: np.nan if v is None else v for name, v in values["tested"].items()},
            values["flagged"],
        )
