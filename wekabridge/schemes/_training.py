"""The one way in which a Weka model is trained, be it by ``fit``, in a fold or by ``train``."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge.data import Dataset, class_codes, has_numeric_class, with_weights
from wekabridge.jvm import Model, Scheme, TrainedFor
from wekabridge.schemes._costs import check_row_costs
from wekabridge.schemes._rows import Recipe, TrainingRows
from wekabridge.schemes._text import on_words

WEIGHTLESS_ROWS = (
    "Rows of weight 0 are left out of training. Weka's own test modes keep them, which changes the "
    "results of some schemes, such as IBk."
)


class Training(NamedTuple):
    """What Weka is given."""

    scheme: Scheme
    rows: Ints


def prepare(recipe: Recipe, rows: TrainingRows, *, keep_weightless: bool = False) -> Training:
    data = rows.table
    numbers = np.arange(len(data)) if rows.rows is None else rows.rows
    if not keep_weightless and not data.weights[numbers].all():
        numbers = numbers[data.weights[numbers] > 0]
        if not len(numbers):
            raise InputError("Every sample weight is zero, so there is nothing to learn from.")
        rows = replace(rows, rows=numbers)
    scheme = on_words(recipe(rows), data)
    check_row_costs(scheme, data)
    return Training(scheme, numbers)


def are_shares(weights: Floats) -> bool:
    """Whether weights cannot be meant as numbers of rows, which is how Weka takes them.

    Such weights add up to 1 at most, or to under a tenth of their number.
    """
    total, size = weights.sum(), np.count_nonzero(weights)
    return bool(size > 1 and total <= max(1 + 1e-6, size / 10))


def with_mean_weight_1(data: Dataset) -> Dataset:
    """Equal weights become exactly 1, which every scheme takes."""
    shares = data.weights / data.weights.max()
    return with_weights(data, shares * (np.count_nonzero(shares) / shares.sum()))


def train_model(recipe: Recipe, rows: TrainingRows) -> Model:
    scheme, numbers = prepare(recipe, rows)
    model = Model.fit(scheme, rows.table, numbers)
    codes = np.unique(class_codes(rows.table)[slice(None) if rows.rows is None else rows.rows])
    model.seen_classes = codes[codes >= 0].tolist()
    model.trained_for = TrainedFor(0 if has_numeric_class(rows.table) else rows.class_to_help())
    return model
