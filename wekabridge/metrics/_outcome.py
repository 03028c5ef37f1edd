"""What some decisions came to for the positive class, in a few numbers that outlast the rows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekabridge.metrics._counts import running_sum
from wekabridge.metrics._tally import Tally


class Outcome(NamedTuple):
    """The positive class against the rest. Without costs, each mistake costs 1."""

    tp: float
    fn: float
    fp: float
    tn: float
    cost: float
    #: The part of ``cost`` that the missed positives make up.
    missed: float

    @classmethod
    def of(cls, tally: Tally) -> Outcome:
        """Its sums cover all the repeats of the tally."""
        rows, positive = tally.rows, tally.positive
        sides = (is_own := np.arange(len(tally.sizes)) == positive), ~is_own
        tp, fn, fp, tn = (float(tally.confusion[a][:, p].sum()) for a in sides for p in sides)
        paid = tally.paid_for(rows.predicted)
        is_missed = (rows.actual == positive) & (rows.predicted != positive)
        return cls(tp, fn, fp, tn, running_sum(paid), running_sum(paid[is_missed]))
