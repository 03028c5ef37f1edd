"""evaluate: one model on one data set, as Weka would test it."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekabridge._errors import InputError, warn
from wekabridge.data import align, class_codes, load, load_like
from wekabridge.experiments._evaluation import Evaluation
from wekabridge.experiments._leaks import warn_of_leak
from wekabridge.experiments._learners import SharedTables, as_learner, thread_count
from wekabridge.experiments._runs import positive_index, run_splits
from wekabridge.jvm import Split, ThreadPool, check_folds, cross_validation, percentage_split
from wekabridge.metrics import cost_matrix
from wekabridge.schemes import TrainingRows


def evaluate(
    model: Any,
    data: Any,
    folds: int | None = None,
    seed: int = 1,
    *,
    split: float | None = None,
    test: Any = None,
    costs: Any = None,
    positive: Any = None,
    n_jobs: int | None = -1,
) -> Evaluation:
    """Test a model as Weka does, and have Weka and native Python confirm each other's figures.

    Parameters
    ----------
    model : str or estimator
        A Weka scheme as text, one of our estimators, or any scikit-learn classifier or pipeline.
    data : Dataset, or anything that :func:`load` takes
    folds : int, default=10
        Stratified cross-validation, on the folds that Weka draws for ``seed``.
    seed : int, default=1
    split : float, optional
        In place of folds: the percentage of the shuffled rows to train on.
    test : Dataset or path, optional
        In place of folds: rows to test on. They meet the training data by name and label.
    costs : optional
        For ``total_cost``, in any form that :class:`CostSensitiveClassifier` takes. A
        CostSensitiveClassifier in a written scheme uses them too if it has none of its own.
    positive : label, optional
        By default the smallest class with a row for every fold.
    n_jobs : int, default=-1
        How many folds to train at once. The results do not depend on it.

    Examples
    --------
    >>> result = evaluate("J48", "credit-g", costs="[0 1; 5 0]")
    >>> result.accuracy, result.total_cost
    (0.705, 1027.0)
    """
    if getattr(folds, "ndim", 0):
        raise InputError("Give X and y as one data set: Dataset.from_arrays(X, y).")
    if sum(mode is not None for mode in (folds, split, test)) > 1:
        raise InputError("Choose one way to test: folds, split or test.")
    data, threads = load(data), thread_count(n_jobs)
    is_cross_validation = split is None and test is None
    folds = 10 if folds is None else folds
    positive_index(data, positive, 1)
    if is_cross_validation:
        check_folds(folds, len(data))
    index = positive_index(data, positive, folds if is_cross_validation else 1)
    matrix = None if costs is None else cost_matrix(costs, data.classes, TrainingRows(data).sizes)
    learner, tables = as_learner(model, costs), SharedTables(data)
    if test is not None:
        tables = SharedTables(data, align(load_like(test, data), data, with_class=True))
        if not (class_codes(tables.test) >= 0).any():
            raise InputError("No test row has a class. To label rows, use predict.")
        splits = [Split(np.arange(len(data)), np.arange(len(tables.test)))]
        mode = f"supplied test set of {len(tables.test)} rows"
    elif split is not None:
        splits = percentage_split(len(data), split, seed)
        mode = f"split {split:g}% train, remainder test, seed {seed}"
    else:
        splits = cross_validation(class_codes(data), folds, seed)
        mode = f"{folds}-fold cross-validation, seed {seed}"
    if test is None:
        warn_of_leak(data.relation)
    with ThreadPool(threads) as pool:
        run = run_splits(learner, tables, splits, pool)
    for remark in run.remarks:
        warn(remark)
    result = Evaluation(run, data.relation, mode, matrix, data.classes[index], data=data)
    if not result.ok:
        warn(result.confirmation)
    return result
