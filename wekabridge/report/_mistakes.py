"""The rows that a page lists as a model's mistakes."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.metrics import Measures


def mistakes_of(measures: Measures, thresholds: Floats, most: int) -> dict[str, Any]:
    """The misses and the false alarms of the first repeat, with the surest first.

    At any threshold, the mistakes of a kind are the first so many of its ``rows``, as ``counts``
    has it. The model's own need not be, so they have a list to themselves.
    """
    rows, positive = next(measures.by_repeat()).rows, measures.positive
    scores = rows.scores[:, positive]
    order = np.argsort(scores, kind="stable")
    is_positive = rows.actual[order] == positive
    positives, negatives = order[is_positive], order[~is_positive]

    def listed(chosen: Ints) -> list[tuple[int, int, float]]:
        return [
            (int(rows.rows[i]), int(rows.actual[i]), float(f"{scores[i]:.4g}"))
            for i in chosen[:most]
        ]

    def kind(ranked: Ints, counts: Ints, *, if_called: bool) -> dict[str, Any]:
        own = ranked[(rows.predicted[ranked] == positive) == if_called]
        return {
            "rows": listed(ranked),
            "counts": counts.tolist(),
            "own": {"rows": listed(own), "count": len(own)},
        }

    missed = np.searchsorted(scores[positives], thresholds)
    alarms = len(negatives) - np.searchsorted(scores[negatives], thresholds)
    return {
        "misses": kind(positives, missed, if_called=False),
        "alarms": kind(negatives[::-1], alarms, if_called=True),
    }
