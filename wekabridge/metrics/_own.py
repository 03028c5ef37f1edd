"""Metrics that are the user's own functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge.metrics._table import Metric, metric_named
from wekabridge.metrics._tally import Tally

_NAMES_OF_SCORES = {"y_score", "y_proba", "y_prob", "scores", "score"}


def make_metric(
    function: Callable[..., float], name: str | None = None, *, higher_is_better: bool = True
) -> Metric:
    """Turn a function into a metric, to name it or to say that lower is better.

    Wherever a metric is taken, a bare function is taken too, and higher is then better.

    Parameters
    ----------
    function : callable
        It is called as scikit-learn's metrics are, with the true labels and the predicted ones.
        If its second parameter is called ``y_score``, ``y_proba``, ``y_prob`` or ``scores``, it
        gets instead whether each row is positive, and the score of the positive class. It is given
        ``pos_label`` if it has that parameter, and ``sample_weight`` if the rows have weights.
    name : str, optional
        The name in tables. By default it is the function's own.
    higher_is_better : bool, default=True
        Set it to False for a loss.

    Returns
    -------
    Metric
        A value for the arguments ``metric`` and ``metrics``.

    Examples
    --------
    >>> import wekabridge as wb
    >>> from sklearn.metrics import zero_one_loss
    >>> errors = wb.metrics.make_metric(zero_one_loss, "errors", higher_is_better=False)
    >>> result = wb.compare("credit-g", ["ZeroR"], metrics=[errors])
    >>> result.table.errors.round(3).tolist()
    [0.3]
    """
    name = name or getattr(function, "func", function).__name__.strip("<>")
    parameters = list(inspect.signature(function).parameters)
    of_scores = bool(_NAMES_OF_SCORES.intersection(parameters[1:2]))
    compute = _OwnFunction(function, name, tuple(parameters), of_scores)
    return Metric(name, name, compute, higher_is_better=higher_is_better, of_scores=of_scores)


def as_metric(metric: str | Metric | Callable[..., float]) -> Metric:
    if isinstance(metric, Metric):
        return metric
    return make_metric(metric) if callable(metric) else metric_named(metric)


@pickled
@dataclass(frozen=True)
class _OwnFunction:
    function: Callable[..., float]
    name: str
    parameters: tuple[str, ...]
    of_scores: bool

    def __call__(self, tally: Tally, positive: int) -> float:
        rows, keywords = tally.rows, dict[str, Any]()
        if not len(rows):
            return np.nan
        if self.of_scores:
            arguments = rows.actual == positive, rows.scores[:, positive]
        else:  # as in `predict`, an unclassified row gets the first class
            labels = np.array(rows.classes)
            arguments = labels[rows.actual], labels[np.maximum(rows.predicted, 0)]
        if "pos_label" in self.parameters:
            keywords["pos_label"] = True if self.of_scores else rows.classes[positive]
        if (rows.weights != 1).any():
            if "sample_weight" not in self.parameters:
                raise InputError(
                    f"The rows have weights, so the metric {self.name} needs a parameter called "
                    "sample_weight."
                )
            keywords["sample_weight"] = rows.weights
        try:
            return float(self.function(*arguments, **keywords))
        except Exception as error:
            raise InputError(f"The metric {self.name} failed: {error!r}") from error
