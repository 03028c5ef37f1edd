"""evaluate: one model on one data set, as Weka would test it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wekabridge._errors import InputError, warn
from wekabridge._types import ColumnLike, CostsLike, DataLike, FoldsLike, Label, ModelLike
from wekabridge.data import mentioning_infinities
from wekabridge.evaluation._evaluation import Evaluation
from wekabridge.evaluation._forecast import Task
from wekabridge.evaluation._leaks import warn_of_leak
from wekabridge.evaluation._learners import Learner, SharedTables, encoded, name_of, thread_count
from wekabridge.evaluation._models import learner_under
from wekabridge.evaluation._progress import Progress, row_of
from wekabridge.evaluation._runs import Experiment, Run, positive_index, priced
from wekabridge.jvm import ThreadPool
from wekabridge.metrics import Costs, measures_of, why_senseless
from wekabridge.splits import Design, DesignRequest

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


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
    encoding: str = "auto",
    costs: CostsLike | None = None,
    positive: Label | None = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
) -> Evaluation:
    """Test a model as Weka does, and have both Weka and native Python score its predictions.

    Parameters
    ----------
    model : str or estimator
        A Weka scheme as text, one of our estimators, or any scikit-learn classifier or pipeline.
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
        Repeat the design with one seed after another, and pool all the predictions.
    test : Dataset or path, optional
        In place of folds: rows to test on. They meet the training data by name and label.
    groups : str or array-like, optional
        Each row's group, such as its patient. The folds or the split keep every group together.
        A column that is named here is not learned from.
    time : str or array-like, optional
        Each row's time. The folds or the split train on the past and test on what follows, and
        never part equal times. A column that is named here is not learned from.
    encoding : {"auto", "declared", "one-hot"}, default="auto"
        With "auto", a model gets the columns as they are if it can use them, and otherwise a 0/1
        column for each label. The other two insist on one form.
    costs : dict, str or matrix, optional
        For ``total_cost``, in any form that :class:`CostSensitiveClassifier` takes. A cost may
        name a column, as in ``{"fraud": "amount"}``, or be one of Weka's expressions. A
        CostSensitiveClassifier in a written scheme uses them too if it has none of its own.
    positive : label, optional
        The class that the curves and class metrics are for. By default it is the smallest class
        with a row for every fold.
    n_jobs : int, default=-1
        How many folds to train at once. The results do not depend on it.
    progress : bool, optional
        Whether to show the progress, as for :func:`compare`.

    Returns
    -------
    Evaluation
        The predictions and their metrics, with the outcome of the check against Weka.

    Examples
    --------
    >>> result = evaluate("J48", "credit-g", costs="[0 1; 5 0]")
    >>> result.accuracy, result.total_cost
    (0.705, 1027.0)
    """
    request = DesignRequest(folds, split, shuffle, test, groups, time)
    trial = Trial.planned(data, request, seed, repeats, costs, positive, encoding)
    trial.warn_of_leak()
    (result,) = trial.evaluate_each([(name_of(model), model)], n_jobs, progress)
    return result


@dataclass(frozen=True)
class Trial:
    """All of an evaluation but the model, checked, so that several models can share it."""

    design: Design
    seed: int
    #: As the user stated them, and as a matrix.
    costs: Any
    matrix: Costs | None
    positive: Any
    encoding: str
    tables: SharedTables

    @classmethod
    def planned(
        cls,
        source: Any,
        request: DesignRequest,
        seed: int = 1,
        repeats: int = 1,
        costs: Any = None,
        positive: Any = None,
        encoding: str = "auto",
        *,
        strict: bool = False,
    ) -> Trial:
        """``strict`` refuses costs that leave nothing to decide, which can still be scored by."""
        loaded = request.load(source)
        once, costs, matrix = priced(
            encoded(request.design_for(loaded, seed), encoding), loaded, costs
        )
        if matrix is not None and (reason := why_senseless(matrix, once.data)):
            if strict:
                raise InputError(reason)
            warn(reason)
        data, design = once.data, once.repeated(seed, repeats)
        label = data.classes[positive_index(data, positive, once.fewest_positives)]
        return cls(design, seed, costs, matrix, label, encoding, SharedTables(design))

    def warn_of_leak(self) -> None:
        if self.design.summary.holds_out:
            warn_of_leak(self.design.data.relation)

    def learner(self, model: Any) -> Learner:
        positive = self.design.data.classes.index(self.positive)
        return learner_under(self.design, model, positive, self.costs, self.encoding)

    def evaluate_each(
        self, named: Sequence[tuple[str, Any]], n_jobs: int | None, show: bool | None
    ) -> list[Evaluation]:
        """One model after another, with their progress."""
        tasks = [
            Task(name, "", self.design.size, 1, order) for order, (name, _) in enumerate(named)
        ]
        results = []
        with Progress(tasks, thread_count(n_jobs), show) as progress:
            for task, (_, model) in zip(tasks, named, strict=True):
                results.append(self.evaluate(model, n_jobs, task))
                values = measures_of(results[-1]).for_positive()
                progress.finish(task, row_of(values, has_costs=self.matrix is not None))
        return results

    def evaluate(self, model: Any, n_jobs: int | None = -1, task: Task | None = None) -> Evaluation:
        experiment = Experiment(self.learner(model), self.design, self.seed, self.costs)
        with ThreadPool(thread_count(n_jobs)) as pool, mentioning_infinities(self.design.data):
            run = experiment.run(self.tables, pool.watched_by(task))
        return self.scored(run, experiment)

    def scored(self, run: Run, experiment: Experiment | None = None) -> Evaluation:
        for remark in run.remarks:
            warn(remark)
        data, summary = self.design.data, self.design.summary
        result = Evaluation(
            run,
            data.relation,
            summary,
            self.seed,
            self.matrix,
            self.positive,
            None,
            data,
            experiment,
        )
        if not result.ok:
            warn(result.confirmation)
        return result
