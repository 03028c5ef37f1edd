"""sweep: one model at several settings, as points of a ROC curve."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, shown
from wekabridge._reportable import Reportable
from wekabridge.data._dataset import Dataset
from wekabridge.data._loading import load
from wekabridge.data._losses import names_of
from wekabridge.experiments._checks.verdicts import Agreement
from wekabridge.experiments._evaluate import evaluate
from wekabridge.experiments._evaluation import Evaluation
from wekabridge.experiments._grid.progress import progress_bar
from wekabridge.experiments._grid.remedies import OnWords
from wekabridge.experiments._learners import WekaLearner, as_learner
from wekabridge.experiments._runs import positive_index
from wekabridge.jvm import _recipes
from wekabridge.jvm._recipes import Recipe, TrainingRows
from wekabridge.jvm._scheme import Scheme, build
from wekabridge.metrics._costs import cost_matrix, matrix_text
from wekabridge.metrics._curves import area_under

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHORT_NAMES = ("cost", "smote", "undersample", "threshold")
OPTIMISM = (
    "A setting picked on these folds looks better on them than it will on new data. For a fair "
    "figure, tune it inside the folds: evaluate(GridSearchCV(model, grid, cv=WekaKFold(5)), data), "
    "or TunedThresholdClassifierCV for a threshold."
)


class Sweep(Reportable):
    """A model's operating points, one per setting.

    Attributes
    ----------
    parameter : str
    points : DataFrame
        By value: the positive class's pooled fp_rate, recall, precision and f1, then accuracy,
        roc_auc, total_cost (the number of errors, without costs) and on_hull.
    curve, hull : DataFrame
        fp_rate and recall of the ROC curve through the points, from (0, 0) to (1, 1), and of its
        convex hull.
    roc_auc, hull_auc : float
        The areas under those two, by trapezoids.
    evaluations : dict
        The :class:`Evaluation` at each value.
    """

    def __init__(self, parameter: str, evaluations: dict[Any, Evaluation], data: Dataset) -> None:
        self.parameter, self.evaluations, self._data = parameter, evaluations, data
        self._first = next(iter(evaluations.values()))
        rows = [
            {"total_cost": (1 - r.accuracy) * r._total_weight, **r._for_positive()}
            for r in evaluations.values()
        ]
        columns = ["fp_rate", "recall", "precision", "f1", "accuracy", "roc_auc", "total_cost"]
        self.points = pd.DataFrame(
            rows, pd.Index(list(evaluations), name=parameter, tupleize_cols=False), columns
        )
        if self._first._costs is None:
            self.points["total_cost"] = self.points.total_cost.round(9)
        operating = list(zip(self.points.fp_rate, self.points.recall, strict=True))
        curve = sorted({(0.0, 0.0), (1.0, 1.0), *(p for p in operating if not np.isnan(p).any())})
        hull = _upper_hull(curve)
        self.points["on_hull"] = [point in hull for point in operating]
        self.curve, self.hull = (
            pd.DataFrame(points, columns=["fp_rate", "recall"]) for points in (curve, hull)
        )
        self.roc_auc, self.hull_auc = (area_under(*np.array(points).T) for points in (curve, hull))

    def __repr__(self) -> str:
        return (
            f"<Sweep of {self.parameter}: {len(self.points)} points, ROC area {self.roc_auc:.4f}>"
        )

    @property
    def positive(self) -> Any:
        """The label of the positive class."""
        return self._first.positive

    @property
    def cheapest(self) -> Any:
        """The value with the least total cost on these folds. See ``notes``."""
        return list(self.evaluations)[int(self.points.total_cost.argmin())]

    @property
    def breakeven(self) -> float:
        """The recall at which the curve through the points has the same precision."""
        sizes = self._first._sizes
        negatives_per_positive = sizes.sum() / sizes[self._first._positive] - 1
        recall = self.curve.recall.to_numpy()
        # They are equal where as many rows are called positive as there are positives.
        called = recall + self.curve.fp_rate.to_numpy() * negatives_per_positive
        after = int(np.argmax(called >= 1))
        return float(np.interp(1, called[after - 1 : after + 1], recall[after - 1 : after + 1]))

    @property
    def _agreement(self) -> Agreement:
        return Agreement.total(result._agreement for result in self.evaluations.values())

    @property
    def ok(self) -> bool:
        """Whether native Python confirmed Weka's figures."""
        return self._agreement.ok

    @property
    def notes(self) -> list[str]:
        """Why the cheapest setting looks better than it is, and how to tune it fairly."""
        return [OPTIMISM]

    def plot_roc(self, ax: Axes | None = None) -> Axes:
        """Draw the operating points, the curve through them and its convex hull."""
        from wekabridge.report import _plots

        return _plots.sweep_roc(self, ax)

    def plot_metrics(self, ax: Axes | None = None) -> Axes:
        """Draw precision, recall and F1 at each setting, and mark the cheapest."""
        from wekabridge.report import _plots

        return _plots.sweep_metrics(self, ax)


def sweep(
    model: Any,
    data: Any,
    parameter: str,
    values: Iterable[Any],
    *,
    folds: int = 10,
    seed: int = 1,
    costs: Any = None,
    positive: Any = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
) -> Sweep:
    """Cross-validate a model at each of several settings, on the same folds.

    Parameters
    ----------
    model, data
        As for :func:`evaluate`.
    parameter : str
        An estimator's parameter ("filters__0__percentage"), a Weka option ("C", or "W__C" for
        the base's), or one of these, which add the remedy to a Weka model that lacks it:

        - "cost": of missing the positive class, by reweighting;
        - "smote": the percentage of positive rows to add;
        - "undersample": cut the majority until the original positives are this percentage of it;
        - "threshold": call a row positive from this score up (any model).
    values : iterable
    folds, seed, costs, positive, n_jobs, progress
        As for :func:`compare`. ``costs`` decide which setting is the cheapest.

    Examples
    --------
    >>> sweep("J48", "credit-g", "cost", [1, 5], costs={"bad": 5}).points.total_cost.tolist()
    [1027.0, 658.0]
    """
    data, settings = load(data), list(values)
    if not settings:
        raise InputError("There are no values to sweep over.")
    keys = [value if _is_hashable(value) else repr(value) for value in settings]
    index = positive_index(data, positive, folds)
    if parameter in _SHORT_NAMES:
        for value in settings:
            _check_amount(parameter, value)

    def run(each: Any) -> Evaluation:
        return evaluate(
            each, data, folds, seed, costs=costs, positive=data.classes[index], n_jobs=n_jobs
        )

    if parameter == "threshold":
        result = run(_for_text(model, data, costs))
        return Sweep(parameter, {value: _thresholded(result, value) for value in settings}, data)
    models = [
        _for_text(_varied(model, parameter, value, index, costs), data, costs) for value in settings
    ]
    for each in models:  # so that a bad value is found before the long work
        if isinstance(each, WekaLearner):
            build(each.recipe(TrainingRows(data)))
    evaluations = {}
    with progress_bar([1] * len(models), progress) as advance:
        for key, each in zip(keys, models, strict=True):
            evaluations[key] = run(each)
            advance(1)
    return Sweep(parameter, evaluations, data)


def _is_hashable(value: Any) -> bool:
    return not isinstance(value, dict | list | np.ndarray | pd.DataFrame)


def _check_amount(parameter: str, value: Any) -> None:
    if not isinstance(value, int | float | np.number) or not np.isfinite(value):
        raise InputError(f"Each value of {parameter} must be a number, not {shown(value)}.")
    if (
        value < 0
        or (value == 0 and parameter in ("cost", "undersample"))
        or (value > 1 and parameter == "threshold")
    ):
        limits = {"threshold": "from 0 to 1", "smote": "0 or more"}.get(parameter, "above 0")
        raise InputError(f"Each value of {parameter} must be {limits}, not {value}.")


def _for_text(model: Any, data: Dataset, costs: Any) -> Any:
    learner = as_learner(model, costs)
    if not isinstance(learner, WekaLearner):
        return model
    return WekaLearner(OnWords(learner.recipe)) if names_of(data, "string") else learner


def _varied(model: Any, parameter: str, value: Any, positive: int, costs: Any) -> Any:
    head = parameter.partition("__")[0]
    if (
        parameter not in _SHORT_NAMES
        and hasattr(model, "get_params")
        and head in model.get_params()
    ):
        from sklearn.base import clone

        return clone(model).set_params(**{parameter: value})
    # A CostSensitiveClassifier needs some matrix until the sweep puts in its own.
    learner = as_learner(model, "balanced" if parameter == "cost" else costs)
    if not isinstance(learner, WekaLearner):
        raise InputError(
            f"{type(model).__name__} has no parameter {shown(parameter)}. Of the short names, only "
            "'threshold' applies to a model that does not run in Weka."
        )
    return WekaLearner(
        _Setting(learner.recipe, parameter.removeprefix("options__"), value, positive)
    )


@dataclass(frozen=True)
class _Setting:
    recipe: Recipe
    parameter: str
    value: Any
    positive: int

    def __call__(self, rows: TrainingRows) -> Scheme:
        scheme = self.recipe(rows)
        if self.parameter == "cost":
            costs = cost_matrix({rows.classes[self.positive]: self.value}, rows.classes, rows.sizes)
            if any(part.name == _recipes.COST_SENSITIVE for part in scheme.walk()):
                return _setting_in(
                    scheme,
                    lambda part: part.name == _recipes.COST_SENSITIVE,
                    "cost-matrix",
                    matrix_text(costs),
                )
            return _innermost(scheme, lambda base: _recipes.cost_sensitive(base, costs))
        if self.parameter == "smote":
            if any(part.is_smote for part in scheme.walk()):
                return _setting_in(scheme, lambda part: part.is_smote, "P", self.value)
            return _innermost(
                scheme,
                lambda base: _recipes.filtered(base, _recipes.smote(self.positive, self.value)),
            )
        if self.parameter == "undersample":
            kept = max(1, round(100 * rows.counts[self.positive] / self.value))
            cut = _recipes.subsample(rows.largest_besides(self.positive), kept)
            return _innermost(scheme, lambda base: _recipes.filtered(base, cut))
        return _recipes.with_checked_costs(
            scheme.with_option(self.parameter, self.value), rows.classes
        )


def _setting_in(
    scheme: Scheme, is_wanted: Callable[[Scheme], bool], flag: str, value: Any
) -> Scheme:
    scheme = scheme.map_members(lambda member: _setting_in(member, is_wanted, flag, value))
    return scheme.with_option(flag, value) if is_wanted(scheme) else scheme


def _innermost(scheme: Scheme, wrap: Callable[[Scheme], Scheme]) -> Scheme:
    """Add a remedy after the model's own filters, so that they still see the rows they expect."""
    if scheme.name == _recipes.FILTERED and scheme.base is not None:
        return replace(scheme, base=_innermost(scheme.base, wrap))
    return wrap(scheme)


def _thresholded(result: Evaluation, threshold: float) -> Evaluation:
    scores: Floats = result.predictions.scores
    others = np.where(np.arange(scores.shape[1]) == result._positive, -1, scores).argmax(axis=1)
    decisions = np.where(scores[:, result._positive] >= threshold, result._positive, others)
    run = replace(
        result._run, predictions=replace(result.predictions, predicted=decisions.astype(np.int32))
    )
    return Evaluation(run, result._relation, result.test_mode, result._costs, result.positive)


def _upper_hull(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of points sorted by x, then y."""
    hull: list[tuple[float, float]] = []
    for x, y in points:
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (x1 - x0) * (y - y0) <= (y1 - y0) * (x - x0):
                break
            hull.pop()
        hull.append((x, y))
    return hull
