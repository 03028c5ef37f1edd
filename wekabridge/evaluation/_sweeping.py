"""sweep: one model at several settings, under one test design."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label, ModelLike
from wekabridge.evaluation._evaluate import evaluate_each
from wekabridge.evaluation._evaluation import decided_at
from wekabridge.evaluation._learners import WekaLearner, name_of
from wekabridge.evaluation._models import own_positive
from wekabridge.evaluation._sweep import Sweep
from wekabridge.evaluation._task import Task
from wekabridge.evaluation._variations import SHORT_NAMES, check_amount, varied
from wekabridge.jvm import build
from wekabridge.splits import DesignRequest


def sweep(
    model: ModelLike,
    data: DataLike,
    parameter: str,
    values: Iterable[Any],
    *,
    folds: FoldsLike | None = None,
    seed: int = 1,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    encoding: str = "auto",
    costs: CostsLike | None = None,
    positive: Label | None = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
    as_is: bool = False,
) -> Sweep:
    """Test a model at each of several settings, on the same splits.

    Parameters
    ----------
    model : str or estimator
        The model to vary, as for :func:`evaluate`.
    data : Dataset, or anything that :func:`load` takes
        The rows to train and test on.
    parameter : str
        An estimator's parameter ("filters__0__percentage"), a Weka option ("C", or "W__C" for
        the base's), or one of these, which add the remedy to a Weka model that lacks it:

        - "cost": of missing the positive class, by reweighting;
        - "smote": the percentage of positive rows to add;
        - "undersample": cut the majority until the original positives are this percentage of it;
        - "threshold": call a row positive from this score up (any model).
    values : iterable
        The settings to test.
    folds, seed, split, shuffle, repeats, test, groups, time : optional
        The test design, as for :func:`evaluate`.
    encoding, costs, positive, n_jobs, progress : optional
        As for :func:`evaluate`. The costs decide which setting is the cheapest.
    as_is : bool, default=False
        Take the table as Weka would, as for :func:`evaluate`.

    Returns
    -------
    Sweep
        The metrics at each setting, and the ROC curve through those points.

    Examples
    --------
    >>> sweep("J48", "credit-g", "cost", [1, 5], costs={"bad": 5}).points.total_cost.tolist()
    [1027.0, 658.0]
    """
    settings = list(values)
    if not settings:
        raise InputError("There are no values to sweep over.")
    keys = [value if _is_hashable(value) else repr(value) for value in settings]
    if parameter == "costs" and all(isinstance(value, int | float) for value in settings):
        raise InputError("For the cost of missing the positive class, the parameter is 'cost'.")
    if parameter in SHORT_NAMES:
        for value in settings:
            check_amount(parameter, value)

    request = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    positive = own_positive(model) if positive is None else positive
    task = Task.of(data, request, costs, positive, encoding, as_is=as_is)
    task.require_labels("sweep")
    if parameter == "threshold":
        (result,) = evaluate_each(task, [(name_of(model), model)], n_jobs, progress)
        return Sweep(parameter, {value: decided_at(result, value) for value in settings})
    models = [varied(model, parameter, value, task) for value in settings]
    for each in models:  # so that a bad value is found before the long work
        if isinstance(each, WekaLearner):
            build(each.recipe(task.training_rows()))
    named = [(f"{parameter} = {key}", each) for key, each in zip(keys, models, strict=True)]
    results = evaluate_each(task, named, n_jobs, progress)
    return Sweep(parameter, dict(zip(keys, results, strict=True)))


def _is_hashable(value: Any) -> bool:
    return not isinstance(value, dict | list | np.ndarray | pd.DataFrame)
