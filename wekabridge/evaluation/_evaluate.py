"""evaluate: one model on one data set, as Weka would test it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError, warn
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label, ModelLike
from wekabridge.data import Dataset
from wekabridge.evaluation._base import with_subgroups
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._learners import SharedTables, name_of, run_task, thread_count
from wekabridge.evaluation._models import learner_for, only_regresses, own_positive
from wekabridge.evaluation._progress import Progress, ProgressItem, row_of
from wekabridge.evaluation._regression import evaluation_of
from wekabridge.evaluation._run import Run
from wekabridge.evaluation._subgroups import subgroups_in
from wekabridge.evaluation._task import Task
from wekabridge.jvm import ThreadPool
from wekabridge.splits import DesignRequest

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

_RETRAINED = (
    "The model was already fitted, but evaluate retrained copies of it, so these are not the "
    "results of that fit. To test it as it is, use assess."
)


def evaluate(
    model: ModelLike | BaseEstimator,
    data: DataLike,
    folds: FoldsLike | None = None,
    seed: int = 1,
    *,
    split: float | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    test: DataLike | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    by: ColumnLike | None = None,
    encoding: str = "auto",
    costs: CostsLike | None = None,
    positive: Label | None = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
    as_is: bool = False,
) -> Evaluation:
    """Test a model as Weka does, and have both Weka and native Python score its predictions.

    Parameters
    ----------
    model : str or estimator
        A Weka scheme as text, one of our estimators, or any scikit-learn model or pipeline.
        Copies of it are trained. To test a fitted model as it is, use :func:`assess`.
    data : Dataset, or anything that :func:`load` takes
        The rows to train and test on.
    folds : int, str, splitter, pairs or array-like, optional
        A number of stratified folds, which are those that Weka draws for ``seed``; "loo" for
        leave-one-out; "training" to test on the training rows; a scikit-learn splitter; pairs of
        training and test row positions; or each row's fold, as numbers or as a column's name.
        By default there are 10 folds, unless the data has KEEL's official ones.
    seed : int, default=1
        The seed that divides the rows.
    split : float, optional
        In place of folds: the percentage of the rows to train on.
    shuffle : bool, default=True
        If false, ``split`` trains on the first rows and tests on the last.
    repeats : int, default=1
        Repeat the design with one seed after another, and pool all the predictions. Counts and
        total costs are then means over the repeats.
    test : Dataset or path, optional
        In place of folds: rows to test on. They meet the training data by name and label.
    groups : str or array-like, optional
        Each row's group, such as its patient. The folds or the split keep every group together.
        A column that is named here is not learned from.
    time : str or array-like, optional
        Each row's time. The folds or the split train on the past and test on what follows, and
        never part equal times. A column that is named here is not learned from.
    by : str or array-like, optional
        A column, or a value for each test row. The result's ``subgroups`` then has the metrics for
        each value, or for each quarter of many numbers. It changes nothing that is learned.
    encoding : {"auto", "declared", "one-hot"}, default="auto"
        With "auto", a model gets the columns as they are if it can use them, and otherwise a 0/1
        column for each label. The other two insist on one form.
    costs : dict, str or matrix, optional
        For ``total_cost``, in any form that :class:`CostSensitiveClassifier` takes. A cost may
        name a column, as in ``{"fraud": "amount", "ok": 8}``, or be one of Weka's expressions. A
        CostSensitiveClassifier in a written scheme uses them too if it has none of its own.
    positive : label, optional
        The class that the metrics are for, and that remedies and thresholds help. By default it is
        the model's own ``positive``, or else the smaller of two classes, or of more classes the
        smallest that has ten rows.
    n_jobs : int, default=-1
        How many folds to train at once. The results do not depend on it.
    progress : bool, optional
        Whether to show the progress, as for :func:`compare`.
    as_is : bool, default=False
        Take the table as Weka would. Otherwise identifiers are left out and copied rows are kept
        together in a table that declares no types, and any other leak stops the test.

    Returns
    -------
    Evaluation or RegressionEvaluation
        The predictions and their metrics, with the outcome of the check against Weka. The second
        is for a numeric class.

    Examples
    --------
    >>> result = evaluate("J48", "credit-g", costs="[0 1; 5 0]")
    >>> result.accuracy, result.total_cost
    (0.705, 1027.0)
    """
    request = DesignRequest(folds, split, shuffle, test, groups, time, seed, repeats)
    is_trained = _is_trained(model)
    data = data if by is None else request.load(data, as_is=as_is)
    positive = own_positive(model) if positive is None else positive
    task = Task.of(
        data, request, costs, positive, encoding, as_is=as_is, for_regressor=only_regresses(model)
    )
    subgroups = None if by is None else subgroups_in(_tested_table(data, request, task), by)
    if is_trained:
        warn(_RETRAINED)
        task = replace(task, notes=(_RETRAINED, *task.notes))
    (result,) = evaluate_each(task, [(name_of(model), model)], n_jobs, progress)
    return with_subgroups(result, subgroups)


def _is_trained(model: Any) -> bool:
    """Whether the user may think that a fit of their own is being tested."""
    if isinstance(model, str | os.PathLike):
        if str(model).lower().endswith(".wbm"):
            raise InputError(f"{model} is a trained model. To test it as it is, use assess.")
        return False
    if not hasattr(model, "fit"):
        return False
    from sklearn.base import clone

    from wekabridge.estimators import is_fitted

    return is_fitted(model) and not is_fitted(clone(model))  # a frozen one stays fitted


def _tested_table(loaded: Any, request: DesignRequest, task: Task) -> Dataset:
    """The rows that the predictions number, with the columns that no model was given too."""
    if request.test is not None:
        return request.test_rows(task.data)
    return loaded if len(loaded) == len(task.design.test) else task.design.test


def evaluate_each(
    task: Task, named: Sequence[tuple[str, Any]], n_jobs: int | None = -1, show: bool | None = False
) -> list[Evaluation]:
    """Test one model after another, and show their progress as ``Progress`` does."""
    learners = [learner_for(task, model) for _, model in named]
    folds, threads = task.design.size * len(task.design.seeds), thread_count(n_jobs)
    items = [ProgressItem(name, "", folds, 1, order) for order, (name, _) in enumerate(named)]
    tables, results = SharedTables(task), []
    with Progress(items, threads, show) as progress:
        for item, learner in zip(items, learners, strict=True):
            with ThreadPool(threads) as pool:
                run = run_task(learner, tables, pool.watched_by(item))
            warn_of(run)
            results.append(evaluation_of(run, task, learner))
            progress.finish(item, row_of(run.measures.for_positive()))
    return results


def warn_of(run: Run) -> None:
    for note in run.notes:
        warn(note)
    if not run.agreement.ok:
        warn(str(run.agreement))
