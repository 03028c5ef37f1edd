"""A model's leaves or rules as a table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge.data import has_numeric_class
from wekabridge.jvm import RULE_LEARNERS, Model, leaves_of
from wekabridge.metrics import RowCosts, Rule
from wekabridge.report import joined


def rules_table(model: Model) -> pd.DataFrame:
    if not (leaves := leaves_of(model)):
        advice = " Ask each of its members, in estimators_." if model.ensemble else ""
        raise InputError(f"This model has no rules, as {joined(RULE_LEARNERS)} have.{advice}")
    scores = np.array([leaf.scores for leaf in leaves])
    counts = np.array([leaf.counts for leaf in leaves])
    texts = [" and ".join(map(str, leaf.conditions)) or "otherwise" for leaf in leaves]
    if has_numeric_class(model.header):
        outcomes = {"prediction": scores[:, 0], "rows": counts[:, 0]}
    else:
        outcomes = _decided(scores, counts, model.rule or Rule(), model.header.classes)
    conditions = [tuple(map(tuple, leaf.conditions)) for leaf in leaves]
    return pd.DataFrame({"rule": texts, **outcomes, "conditions": conditions})


def _decided(scores: Floats, counts: Floats, rule: Rule, classes: list[Any]) -> dict[str, Any]:
    scores, rows = rule.scores(scores), counts.sum(axis=1)
    is_open = isinstance(rule.costs, RowCosts) or np.isnan(scores).any()
    decisions = np.full(len(scores), -1) if is_open else rule.decide(scores, None)
    right = np.where(decisions < 0, np.nan, counts[np.arange(len(counts)), decisions])
    return {
        "prediction": [None if decision < 0 else classes[decision] for decision in decisions],
        "rows": rows,
        "errors": rows - right,
        **{f"p_{label}": column for label, column in zip(classes, scores.T, strict=True)},
    }
