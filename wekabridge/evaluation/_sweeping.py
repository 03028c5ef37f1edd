"""sweep: one model at several settings, under one test design."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from wekabridge._errors import InputError
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label, ModelLike
from wekabridge.evaluation._evaluate import Trial
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._learners import WekaLearner, name_of
from wekabridge.evaluation._sweep import Sweep
from wekabridge.evaluation._variations import SHORT_NAMES, check_amount, varied
from wekabridge.jvm import build
from wekabridge.metrics import decide_at, measures_of
from wekabridge.schemes import TrainingRows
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
    folds : int, str, splitter, pairs or array-like, optional
        The number of folds, or the folds themselves, as for :func:`evaluate`.
    seed : int, default=1
        The seed that divides the rows.
    split : float, optional
        In place of folds: the percentage of the rows to train on.
    shuffle : bool, default=True
        If false, ``split`` trains on the first rows and tests on the last.
    repeats : int, default=1
        Repeat the design with one seed after another, and pool all the predictions.
    test : Dataset or path, optional
        In place of folds: rows to test on.
    groups : str or array-like, optional
        Each row's group, or the column that holds it. A group is never divided.
    time : str or array-like, optional
        Each row's time, or the column that holds it. Models train on the past only.
    encoding : {"auto", "declared", "one-hot"}, default="auto"
        How a model gets the nominal columns, as for :func:`evaluate`.
    costs : dict, str or matrix, optional
        The cost of each error, as for :func:`evaluate`. It decides which setting is the cheapest.
    positive : label, optional
        The class that the metrics are for, as for :func:`evaluate`.
    n_jobs : int, default=-1
        How many folds to train at once. The results do not depend on it.
    progress : bool, optional
        Whether to show the progress, as for :func:`compare`.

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

    request = DesignRequest(folds, split, shuffle, test, groups, time)
    trial = Trial.planned(data, request, seed, repeats, costs, positive, encoding)
    trial.warn_of_leak()
    if parameter == "threshold":
        (result,) = trial.evaluate_each([(name_of(model), model)], n_jobs, progress)
        evaluations = {value: _thresholded(result, value) for value in settings}
        return Sweep(parameter, evaluations, trial.design.data)
    models = [varied(model, parameter, value, trial.positive, trial.costs) for value in settings]
    for each in models:  # so that a bad value is found before the long work
        if isinstance(each, WekaLearner):
            build(each.recipe(TrainingRows(trial.design.training)))
    named = [(f"{parameter} = {key}", each) for key, each in zip(keys, models, strict=True)]
    results = trial.evaluate_each(named, n_jobs, progress)
    return Sweep(parameter, dict(zip(keys, results, strict=True)), trial.design.data)


def _is_hashable(value: Any) -> bool:
    return not isinstance(value, dict | list | np.ndarray | pd.DataFrame)


def _thresholded(result: Evaluation, threshold: float) -> Evaluation:
    measures = measures_of(result)
    decisions = decide_at(threshold, result.predictions.scores, measures.positive)
    return result._rescored(measures.costs, result.positive, decisions)
