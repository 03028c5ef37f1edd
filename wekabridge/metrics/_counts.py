"""The confusion matrix and what follows from it. Rows are actual classes, columns predicted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge.metrics._predictions import checked_weights, declared_classes, encode_labels


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Any:
    """Division in which 0/0 is NaN without a warning."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.divide(numerator, denominator)


def running_sum(terms: Floats) -> float:
    """A sum in order, as Weka's loops take it. NumPy's pairwise sum differs in the last digit."""
    return float(np.cumsum(terms)[-1]) if len(terms) else 0.0


def summed_by_cell(actual: Ints, predicted: Ints, weights: Floats, size: int) -> Floats:
    counted = (actual >= 0) & (predicted >= 0)
    cells = np.bincount((actual * size + predicted)[counted], weights[counted], size * size)
    return cells.astype(float).reshape(size, size)


def confusion_matrix(
    actual: ArrayLike,
    predicted: ArrayLike,
    classes: Sequence[Any] | None = None,
    weights: ArrayLike | None = None,
) -> Floats:
    """Count the rows by their actual and their predicted class.

    Parameters
    ----------
    actual : array-like of shape (n,)
        The true labels.
    predicted : array-like of shape (n,)
        The predicted labels.
    classes : sequence, optional
        The labels in the order to use. By default they are the categories of a categorical
        ``actual``, or else the sorted labels.
    weights : array-like of shape (n,), optional
        The weight of each row. By default each row weighs 1.

    Returns
    -------
    ndarray of shape (n_classes, n_classes)
        Sums of weights, with a row for each actual class and a column for each predicted one.

    Examples
    --------
    >>> confusion_matrix(list("nnnp"), list("nnpp")).tolist()
    [[2.0, 1.0], [0.0, 1.0]]
    """
    if np.shape(actual) != np.shape(predicted):
        raise InputError("actual and predicted must have the same length.")
    if classes is None:
        both = np.concatenate([np.asarray(x, dtype=object) for x in (actual, predicted)])
        is_categorical = str(getattr(actual, "dtype", "")) == "category"
        classes = declared_classes(actual if is_categorical else both)
    rows, columns = encode_labels(actual, classes), encode_labels(predicted, classes)
    return summed_by_cell(rows, columns, checked_weights(weights, len(rows)), len(classes))


def f_score(precision: ArrayLike, recall: ArrayLike, n: float = 1) -> Floats | np.float64:
    """Combine precision and recall into the F-measure.

    Parameters
    ----------
    precision : float or array-like
        The precision.
    recall : float or array-like
        The recall.
    n : float, default=1
        Recall counts this many times as much as precision.

    Returns
    -------
    float or ndarray
        The F-measure, which is 0 where precision and recall both are.

    Examples
    --------
    >>> float(f_score(0.5, 1.0, n=2))
    0.8333333333333334
    """
    if not 0 < n < np.inf:
        raise InputError(f"n must be above 0, not {n}.")
    p, r = np.asarray(precision, dtype=float), np.asarray(recall, dtype=float)
    return np.where((p == 0) & (r == 0), 0.0, ratio((1 + n * n) * p * r, n * n * p + r))[()]


def one_against_rest(confusion: Floats) -> dict[str, Floats]:
    """Each class against the rest."""
    # Sums only: with inexact weights, a count found by subtraction can miss 0 by a rounding error.
    errors = confusion * (1 - np.eye(len(confusion)))
    tp, fp, fn = np.diag(confusion), errors.sum(axis=0), errors.sum(axis=1)
    elsewhere = np.zeros_like(confusion)  # row j's weight outside column k
    elsewhere[:, 1:] += np.cumsum(confusion[:, :-1], axis=1)
    elsewhere[:, :-1] += np.cumsum(confusion[:, :0:-1], axis=1)[:, ::-1]
    np.fill_diagonal(elsewhere, 0)
    return by_counts(tp, fn, fp, elsewhere.sum(axis=0))


def by_counts(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> dict[str, Floats]:
    """The metrics of a class that follow from its four counts."""
    precision, recall = ratio(tp, tp + fp), ratio(tp, tp + fn)
    return {
        "precision": precision,
        "recall": recall,
        "fp_rate": ratio(fp, fp + tn),
        "specificity": ratio(tn, fp + tn),
        "f1": f_score(precision, recall),
        "mcc": ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }


def kappa(confusion: Floats) -> float:
    total = running_sum(confusion.ravel())
    chance = ratio(running_sum(confusion.sum(axis=1) * confusion.sum(axis=0)), total * total)
    return float((np.trace(confusion) / total - chance) / (1 - chance)) if chance < 1 else 1.0


def weighted_average(values: Floats, sizes: Floats) -> float:
    """Weka's "Weighted Avg.": over the classes that occur, and NaN if one of their values is."""
    return float(ratio(running_sum((values * sizes)[sizes > 0]), running_sum(sizes)))
