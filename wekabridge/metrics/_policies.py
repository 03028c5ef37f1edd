"""Trivial policies: the ways to decide without a model, which a model has to beat."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wekabridge.metrics._predictions import Predictions
from wekabridge.metrics._row_costs import Costs, RowCosts
from wekabridge.metrics._rules import Rule
from wekabridge.metrics._tally import class_sizes


class Policy(NamedTuple):
    #: For a row of a table.
    name: str
    #: Words that follow "the trivial policy of".
    description: str
    #: The class that every row gets, or the costs by row that decide.
    decision: int | RowCosts

    def applied_to(self, predictions: Predictions) -> Predictions:
        """The same rows as it would decide them. Their scores are the shares of the classes."""
        sizes, count = class_sizes(predictions), len(predictions)
        flat = replace(predictions, scores=np.tile(sizes / (sizes.sum() or 1), (count, 1)))
        if isinstance(self.decision, RowCosts):
            return Rule(costs=self.decision).applied_to(flat)
        return replace(flat, predicted=np.full(count, self.decision, np.int32))


def trivial_policies(classes: Sequence[Any], costs: Costs | None) -> list[Policy]:
    policies = [
        Policy(f"Always {label}", f"giving every row the class {label}", index)
        for index, label in enumerate(classes)
    ]
    if isinstance(costs, RowCosts):  # flagging the large amounts takes no model
        policies.append(Policy("By the costs alone", "deciding each row by its costs alone", costs))
    return policies
