"""The one way in which a Weka model is trained, be it by ``fit``, in a fold or by ``train``."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown, warn
from wekabridge.data import class_codes, has_numeric_class
from wekabridge.jvm import OUR_CLASSIFIERS, Model, Scheme, TrainedFor
from wekabridge.schemes._costs import check_row_costs
from wekabridge.schemes._rows import Recipe, TrainingRows
from wekabridge.schemes._text import on_words

_STRAY_ROWS = 5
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
    if any(part.name.startswith(OUR_CLASSIFIERS) for part in scheme.walk()):
        _warn_of_what_misleads_ensembles(rows)
    return Training(scheme, numbers)


def _warn_of_what_misleads_ensembles(rows: TrainingRows) -> None:
    """As their papers do, they balance numbers of rows, and go by the smallest class."""
    present = np.flatnonzero(rows.counts)
    counts = rows.counts[present]
    mean_weights = rows.sizes[present] / counts
    if len(present) and mean_weights.max() > 2 * mean_weights.min():
        warn(
            "This ensemble balances the classes by their numbers of rows, so the class with the "
            "heavier rows still outweighs the others. If the weights are counts, repeat the rows."
        )
    if len(present) > 2 and counts.min() < _STRAY_ROWS <= np.sort(counts)[1] / 5:
        warn(
            "This ensemble goes by the smallest class, "
            f"{shown(rows.classes[present[counts.argmin()]])}, "
            f"which has fewer than {_STRAY_ROWS} training rows. If that label is a stray, correct "
            "it."
        )


def train_model(recipe: Recipe, rows: TrainingRows) -> Model:
    scheme, numbers = prepare(recipe, rows)
    model = Model.fit(scheme, rows.table, numbers)
    codes = np.unique(class_codes(rows.table)[slice(None) if rows.rows is None else rows.rows])
    model.seen_classes = codes[codes >= 0].tolist()
    model.trained_for = TrainedFor(0 if has_numeric_class(rows.table) else rows.class_to_help())
    return model
