"""The misclassified rows of a test, for people to look at."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wekabridge.data import Dataset, origin_of, take_rows
from wekabridge.metrics import Predictions, take_predictions

if TYPE_CHECKING:
    import pandas as pd


def misclassified(predictions: Predictions, table: Dataset | None) -> pd.DataFrame:
    wrong = np.flatnonzero(
        (predictions.actual >= 0) & (predictions.actual != predictions.predicted)
    )
    wrong = wrong[np.argsort(predictions.scores[wrong, predictions.actual[wrong]], kind="stable")]
    return with_own_values(take_predictions(predictions, wrong), table)


def with_own_values(predictions: Predictions, table: Dataset | None) -> pd.DataFrame:
    frame = predictions.to_frame()
    if table is None:
        return frame
    rows = take_rows(table, predictions.rows)
    if (lines := origin_of(rows).lines) is not None:
        frame.insert(1, "line", lines)
    return beside(frame, rows.X)


def beside(own: pd.DataFrame, users: pd.DataFrame) -> pd.DataFrame:
    """The user's columns keep their names, and ours of the same name get an underscore."""
    import pandas as pd

    def free(name: str) -> str:
        return free(name + "_") if name in users else name

    return pd.concat([own.rename(columns=free), users.set_axis(own.index)], axis=1)
