"""How much worse a model does on held-out rows when one column is shuffled."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats, Ints
from wekabridge.data import column_cells, feature_columns, take_rows, with_columns
from wekabridge.evaluation import FittedModel, Task
from wekabridge.jvm import Model
from wekabridge.metrics import Metric, mean_class

_SHUFFLES = 5


def permutation_importances(
    trained: Sequence[tuple[FittedModel | Model, Ints]], task: Task, metric: Metric, seed: int
) -> pd.DataFrame:
    """``trained`` pairs each fitted model with the rows that it is tested on. They are pooled."""
    data, tests = task.data, [rows for _, rows in trained]
    random = np.random.RandomState(seed % 2**32)

    means = [mean_class(data, np.arange(len(data)))] * len(tests) if task.is_numeric else []

    def merits(column: int | None, shuffles: int) -> Floats:
        found = []
        for model, rows in trained:  # all the shuffles go to a model in one call
            copies = take_rows(data, np.tile(rows, shuffles))
            if column is not None:
                order = np.concatenate([random.permutation(len(rows)) for _ in range(shuffles)])
                shuffled = copies.attributes[column], column_cells(copies, column)[order]
                copies = with_columns(copies, {column: shuffled})
            scores, decisions = model.answers(copies)
            found.append((scores.reshape(shuffles, len(rows), -1), decisions.reshape(shuffles, -1)))
        pooled = (np.concatenate(parts, axis=1) for parts in zip(*found, strict=True))
        each = (task.predictions(tests, s, d, means) for s, d in zip(*pooled, strict=True))
        values = [task.measures(predictions).value(metric) for predictions in each]
        return np.multiply(values, float(metric.sign))

    columns = feature_columns(data)
    losses = merits(None, 1) - np.array([merits(column, _SHUFFLES) for column in columns])
    table = pd.DataFrame(
        {"importance": losses.mean(axis=1), "std": losses.std(axis=1, ddof=1)},
        pd.Index([data.attributes[column].name for column in columns], name="column"),
    )
    return table.sort_values("importance", ascending=False, kind="stable")
