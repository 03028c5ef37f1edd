"""How much worse a model does on held-out rows when one column is shuffled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Dataset, class_codes, is_weighted, take_rows
from wekabridge.evaluation import answers
from wekabridge.jvm import Split
from wekabridge.metrics import (
    Costs,
    Measures,
    Metric,
    cost_columns,
    decide,
    encode_labels,
    predictions_on,
)

_SHUFFLES = 5


def permutation_importances(
    trained: Sequence[tuple[Any, Ints]],
    data: Dataset,
    metric: Metric,
    costs: Costs | None,
    positive: int,
    seed: int,
) -> pd.DataFrame:
    """``trained`` pairs each fitted model with the rows that it is tested on. They are pooled."""
    X, tests, random = data.X, [rows for _, rows in trained], np.random.RandomState(seed % 2**32)

    def merits(column: str | None, shuffles: int) -> Floats:
        found = []
        for model, rows in trained:  # all the shuffles go to a model in one call
            copies = X.iloc[np.tile(rows, shuffles)].copy()
            if column is not None:
                copies[column] = X[column].array.take(
                    np.concatenate([random.permutation(rows) for _ in range(shuffles)])
                )
            scores, decisions = _answers(model, copies, data.classes, decides=not metric.of_scores)
            found.append((scores.reshape(shuffles, len(rows), -1), decisions.reshape(shuffles, -1)))
        pooled = (np.concatenate(parts, axis=1) for parts in zip(*found, strict=True))
        each = (
            predictions_on(data, tests, s, cost_columns(costs), d)
            for s, d in zip(*pooled, strict=True)
        )
        return np.array([metric.sign * Measures(p, costs, positive).value(metric) for p in each])

    losses = merits(None, 1) - np.array([merits(column, _SHUFFLES) for column in X])
    table = pd.DataFrame(
        {"importance": losses.mean(axis=1), "std": losses.std(axis=1, ddof=1)},
        pd.Index(X.columns, name="column"),
    )
    return table.sort_values("importance", ascending=False, kind="stable")


def trained_in_folds(model: Any, data: Dataset, splits: Sequence[Split]) -> list[tuple[Any, Ints]]:
    codes = class_codes(data)
    labelled = (split.train[codes[split.train] >= 0] for split in splits)
    return [
        (fitted_on(model, take_rows(data, rows)), split.test)
        for rows, split in zip(labelled, splits, strict=True)
    ]


def fitted_on(model: Any, data: Dataset) -> Any:
    weights = {"sample_weight": data.weights} if is_weighted(data) else {}
    return clone(model).fit(data.X, data.y, **weights)


def _answers(
    model: Any, X: pd.DataFrame, classes: list[Any], *, decides: bool
) -> tuple[Floats, Ints]:
    given = X if hasattr(model, "feature_names_in_") else X.to_numpy()
    if not hasattr(model, "predict_proba"):
        return answers(model, given, classes)
    scores = np.zeros((len(X), len(classes)))
    scores[:, encode_labels(model.classes_, classes)] = model.predict_proba(given)
    return scores, encode_labels(model.predict(given), classes) if decides else decide(scores)
