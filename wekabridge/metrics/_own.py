"""Metrics that are the user's own functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wekabridge._errors import InputError
from wekabridge._pickling import pickled
from wekabridge.data import find_label
from wekabridge.metrics._numbers import NumericTally
from wekabridge.metrics._predictions import Predictions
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
        A scorer of scikit-learn's, from ``make_scorer`` or ``get_scorer``, is taken too. It says
        by itself what it is given, and whether higher is better.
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
    response = getattr(function, "_response_method", None)
    if response is not None:
        scorer: Any = function
        function, higher_is_better = partial(scorer._score_func, **scorer._kwargs), scorer._sign > 0
    bare = getattr(function, "func", function)
    name = name or getattr(bare, "__name__", type(bare).__name__).strip("<>")
    parameters = tuple(inspect.signature(function).parameters)
    if response is None:
        of_scores = bool(_NAMES_OF_SCORES.intersection(parameters[1:2]))
    else:
        of_scores = response != "predict"
    compute = _OwnFunction(function, name, parameters, of_scores, response is not None)
    return Metric(
        name,
        name,
        compute,
        higher_is_better=higher_is_better,
        of_scores=of_scores,
        kind="nominal" if of_scores else "any",
    )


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
    #: Whether it gets every class's score if there are more than two, as a scorer's function does.
    of_all_classes: bool = False

    def __call__(self, tally: Tally | NumericTally, positive: int) -> float:
        rows: Predictions = tally.rows
        keywords: dict[str, Any] = {}
        if not len(rows):
            return np.nan
        labels, stated = np.array(rows.classes), getattr(self.function, "keywords", {})
        if stated.get("pos_label") is not None:
            positive = find_label(stated["pos_label"], rows.classes)
        label: Any = rows.classes[positive] if rows.classes else None
        arguments: tuple[Any, Any]
        if isinstance(tally, NumericTally):
            rows = tally.answered
            arguments = rows.actual, rows.predicted
        elif not self.of_scores:  # as in `predict`, an unclassified row gets the first class
            arguments = labels[rows.actual], labels[np.maximum(rows.predicted, 0)]
        elif self.of_all_classes and len(labels) > 2:
            arguments = labels[rows.actual], rows.scores[:, np.argsort(labels)]
        else:
            arguments, label = (rows.actual == positive, rows.scores[:, positive]), True
        is_averaged = stated.get("average") in ("macro", "micro", "weighted")
        if "pos_label" in self.parameters and not is_averaged:
            keywords["pos_label"] = label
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
