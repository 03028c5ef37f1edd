"""The test modes of Weka's Explorer."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from wekabridge._errors import InputError, whole_number
from wekabridge.data import Dataset, class_codes, content_digest, has_numeric_class, names_of
from wekabridge.jvm import Split, WekaFolds, weka_shuffle
from wekabridge.splits._design import Design, DesignSummary, WekaMode

_ON_TRAINING_ROWS = (
    "The model was tested on the rows that it was trained on, so the results say how well it "
    "remembers them, and not how it will do on new rows."
)
_MOST_COPIED_SHARE = 0.5


def checked_folds(folds: Any, size: int, unit: str = "rows") -> int:
    if (folds := whole_number(folds, "folds")) < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if folds > size:
        raise InputError(
            f"There are more folds ({folds}) than {unit} ({size}). Ask for fewer folds."
        )
    return int(folds)


def training_size(size: int, percent: float) -> int:
    """How many rows a percentage split trains on, rounded as in Weka."""
    is_number = isinstance(percent, int | float | np.number)
    cut = math.floor(size * percent / 100 + 0.5) if is_number and 1 <= percent < 100 else 0
    if not 0 < cut < size:
        raise InputError(
            f"A split of {percent}% leaves no training or no test rows out of {size}. "
            "Give the percentage to train on, from 1 to 99, such as 66."
        )
    return cut


def cross_validation(data: Dataset, folds: Any) -> Design:
    folds, codes = checked_folds(folds, len(data)), class_codes(data)
    return Design.within(
        data,
        DesignSummary(f"folds:{folds}", f"{folds}-fold cross-validation"),
        lambda seed: list(WekaFolds(codes, folds, seed, stratify=not has_numeric_class(data))),
        folds,
        WekaMode("folds", folds),
    )


def leave_one_out(data: Dataset) -> Design:
    """As in Weka, it is cross-validation with a fold for each row, so the seed orders the rows."""
    summary = DesignSummary(
        "loo", "leave-one-out cross-validation", untestable="each of its tests has a single row"
    )
    splits = partial(WekaFolds, class_codes(data), len(data), stratify=not has_numeric_class(data))
    return Design.within(data, summary, splits, len(data), WekaMode("folds", len(data)))


def percentage_split(data: Dataset, percent: float, *, shuffle: bool) -> Design:
    size, cut = len(data), training_size(len(data), percent)

    def splits(seed: int) -> list[Split]:
        order = weka_shuffle(size, seed) if shuffle else np.arange(size)
        return [Split(order[:cut], order[cut:])]

    name = f"split {percent:g}% train, remainder test" + ("" if shuffle else ", order preserved")
    mode = WekaMode("split" if shuffle else "ordered split", percent)
    key = f"split:{percent:g}" if shuffle else f"ordered-split:{percent:g}"
    return Design.within(data, DesignSummary(key, name, seeded=shuffle), splits, 1, mode)


def training_set(data: Dataset) -> Design:
    summary = DesignSummary(
        "training",
        "evaluation on the training set",
        seeded=False,
        holds_out=False,
        untestable="it tests on the training rows",
    )
    return _on_all_rows(data, data, summary).with_note(_ON_TRAINING_ROWS)


def supplied_test_set(data: Dataset, test: Dataset) -> Design:
    """``test`` has the columns and labels of ``data``."""
    if not (class_codes(test) >= 0).any():
        raise InputError("No test row has a class. To label rows, use predict.")
    if content_digest(test) == content_digest(data):
        return training_set(data)
    summary = DesignSummary(
        "test-set",
        f"supplied test set of {len(test)} rows",
        seeded=False,
        identity=content_digest(test),
        holds_out=False,
    )
    return _on_all_rows(data, test, summary).with_note(_note_on_copies(data, test))


def _on_all_rows(data: Dataset, test: Dataset, summary: DesignSummary) -> Design:
    splits = [Split(np.arange(len(data)), np.arange(len(test)))]
    return Design(data, data, test, summary, lambda _: splits, 1, WekaMode("test set"))


def _note_on_copies(data: Dataset, test: Dataset) -> str:
    # The cells of text columns are numbered apart in the two tables, and cannot be compared.
    if data.is_sparse or test.is_sparse or names_of(data, "string", "relational"):
        return ""
    known = {hash(row.tobytes()) for row in data.values}
    copies = sum(hash(row.tobytes()) in known for row in test.values)
    # Where the training rows repeat one another, test rows do so by chance.
    if copies / len(test) - (1 - len(known) / len(data)) <= _MOST_COPIED_SHARE:
        return ""
    return (
        f"{copies:,} of the {len(test):,} test rows are also training rows, so the results can be "
        "far too good."
    )
