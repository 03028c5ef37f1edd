"""The remedies in the algorithm: boosting, costs, voting, and filtering inside the fit."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, ClassVar

from wekabridge._errors import InputError, unknown
from wekabridge._types import CostsLike, Label, ModelLike, Options, Seed
from wekabridge.estimators import _filters  # noqa: F401 (makes filters of text)
from wekabridge.estimators._base import is_python_sampler, named, seed_from
from wekabridge.estimators._classifiers import BaseWekaClassifier
from wekabridge.jvm import Scheme, SchemeKind
from wekabridge.schemes import (
    ADABOOST,
    TrainingRows,
    cost_sensitive,
    filtered,
    sensible_costs,
    voting,
)

_RULES = {"average": "AVG", "product": "PROD", "majority": "MAJ", "min": "MIN", "max": "MAX"}


class AdaBoostM1(BaseWekaClassifier):
    """Weka's AdaBoostM1: each round gives more weight to the rows that the last one got wrong.

    Parameters
    ----------
    estimator : str or Weka estimator, default="DecisionStump"
        The base classifier.
    n_estimators : int, default=10
        The most rounds. Boosting stops early at a weighted error of 0, or of 0.5 and above.
    resample : bool, default=False
        Train each round on a weighted bootstrap (-Q), as happens anyway with a base that
        cannot use weights.
    weight_threshold : int, default=100
        The percentage of the weight mass to train on (-P).
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    scikit-learn's AdaBoostClassifier boosts by SAMME, and by default for 50 rounds.

    References
    ----------
    Freund and Schapire (1996). "Experiments with a New Boosting Algorithm". International
    Conference on Machine Learning.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> model = wb.AdaBoostM1("J48", n_estimators=3).fit(data.X, data.y)
    >>> model.score(data.X, data.y) > 0.95
    True
    """

    _member: ClassVar[dict[str, SchemeKind]] = {"estimator": "classifier"}

    def __init__(
        self,
        estimator: ModelLike = "DecisionStump",
        n_estimators: int = 10,
        *,
        resample: bool = False,
        weight_threshold: int = 100,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.resample = resample
        self.weight_threshold = weight_threshold
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        if not self.n_estimators >= 1:
            raise InputError(f"n_estimators must be at least 1, not {self.n_estimators}.")
        options = {str(flag).lstrip("-") for flag in self.options or ()}
        resamples = bool(self.resample or self.weight_threshold < 100 or options & {"Q", "P"})
        base = self._members("estimator")[0]._scheme(rows.with_new_weights(may_resample=resamples))
        return (
            Scheme(ADABOOST, base=base)
            .with_option("I", self.n_estimators)
            .with_option("Q", bool(self.resample))
            .with_option("P", self.weight_threshold)
            .with_option("S", seed_from(self.random_state))
        )


class CostSensitiveClassifier(BaseWekaClassifier):
    """Weka's CostSensitiveClassifier: a base classifier that heeds the cost of each error.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The base classifier.
    costs : dict, str or matrix, default="balanced"
        ``{label: cost of missing it}``, ``{(actual, predicted): cost}``, a labelled DataFrame, or
        a matrix with rows actual in declared order (nested lists, ``"[0 1; 5 0]"`` or a ``.cost``
        file). Errors that are not named cost 1. With "balanced", missing a class costs the
        largest class's size over its own, in the training rows.
    minimize_expected_cost : bool, default=False
        False reweights the training rows. True (-M) trains as usual and predicts the class of
        least expected cost; its scores are then 0 or 1, which collapses the ROC area.
    random_state : int, default=1
        The seed, which is used only with a base that cannot use weights.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`. Give them when
        scikit-learn may replace the labels with codes: in ``cross_val_predict``, calibration and
        voting.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    References
    ----------
    Ting (2002). "An Instance-Weighting Method to Induce Cost-Sensitive Trees". IEEE Transactions on
    Knowledge and Data Engineering, 14(3).

    Examples
    --------
    >>> import wekabridge as wb
    >>> model = wb.CostSensitiveClassifier("J48", costs={"bad": 5})
    >>> wb.evaluate(model, "credit-g", costs={"bad": 5}).total_cost
    658.0
    """

    _has_costs = True
    _member: ClassVar[dict[str, SchemeKind]] = {"estimator": "classifier"}

    def __init__(
        self,
        estimator: ModelLike = "J48",
        costs: CostsLike = "balanced",
        *,
        minimize_expected_cost: bool = False,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.costs = costs
        self.minimize_expected_cost = minimize_expected_cost
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        sensible_costs(self.costs, rows)
        inner = rows if self.minimize_expected_cost else rows.with_new_weights(may_resample=False)
        return (
            cost_sensitive(self._members("estimator")[0]._scheme(inner), self.costs, rows)
            .with_option("M", bool(self.minimize_expected_cost))
            .with_option("S", seed_from(self.random_state))
        )


class Vote(BaseWekaClassifier):
    """Weka's Vote: one decision from several classifiers.

    Parameters
    ----------
    estimators : list, default=("J48", "NaiveBayes", "IBk")
        Text or Weka estimators, optionally as ``(name, estimator)``. A grid search reaches them
        by position or name: ``estimators__0__options__C``.
    rule : {"average", "product", "majority", "min", "max"}, default="average"
        How the members' probabilities combine. "majority" gives scores of 0 or 1.
    random_state : int, default=1
        The seed, which is used only for members that cannot use weights.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    References
    ----------
    Kittler, Hatef, Duin and Matas (1998). "On Combining Classifiers". IEEE Transactions on Pattern
    Analysis and Machine Intelligence, 20(3).

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> model = wb.Vote(["J48", "NaiveBayes"], rule="product").fit(data.X, data.y)
    >>> model.score(data.X, data.y) > 0.95
    True
    """

    _member_lists: ClassVar[dict[str, SchemeKind]] = {"estimators": "classifier"}

    def __init__(
        self,
        estimators: Sequence[Any] = ("J48", "NaiveBayes", "IBk"),
        rule: str = "average",
        *,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimators = estimators
        self.rule = rule
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        rule = _RULES.get(str(self.rule).lower(), str(self.rule).upper())
        if rule in ("MED", "MEDIAN"):
            raise InputError("Weka's median rule is for numeric classes only. Use 'average'.")
        if rule not in _RULES.values():
            raise unknown("rule", self.rule, _RULES)
        members = [member._scheme(rows) for member in self._members("estimators")]
        if not members:
            raise InputError("Vote needs at least one estimator.")
        return voting(members, rule).with_option("S", seed_from(self.random_state))


class FilteredClassifier(BaseWekaClassifier):
    """Weka's FilteredClassifier: filters that are fitted on the training rows only.

    Parameters
    ----------
    estimator : str or Weka estimator, default="J48"
        The classifier that learns from the filtered rows.
    filters : list, default=()
        Samplers, selectors, :class:`WekaFilter` or text, applied in order. A grid search reaches
        them as ``filters__0__percentage``. A Python sampler may stand among the first of them:
        any object with ``fit_resample``, such as imbalanced-learn's, or a function from ``X, y``
        to ``X, y``. It runs in ``fit`` only, and is no part of the saved model.
    random_state : int, default=1
        As in Weka, this replaces the seeds of the estimator and of every filter but SMOTE.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    It does the job of imbalanced-learn's Pipeline: samplers change only the training rows, and
    attribute filters also transform the rows to predict.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> model = wb.FilteredClassifier("NaiveBayes", [wb.SpreadSubsample()]).fit(data.X, data.y)
    >>> len(model.predict(data.X))
    1000
    """

    _member: ClassVar[dict[str, SchemeKind]] = {"estimator": "classifier"}
    _member_lists: ClassVar[dict[str, SchemeKind]] = {"filters": "filter"}

    def __init__(
        self,
        estimator: ModelLike = "J48",
        filters: Sequence[Any] = (),
        *,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.filters = filters
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _python_samplers_and_rest(self) -> tuple[list[Any], BaseWekaClassifier]:
        members = [member for _, member in named(self.filters)]
        count = max((at for at, m in enumerate(members, 1) if is_python_sampler(m)), default=0)
        if not count:
            return [], self
        if not all(hasattr(m, "fit_resample") or is_python_sampler(m) for m in members[:count]):
            raise InputError(
                "Only samplers can come before a sampler that runs in Python. Put the other "
                "filters after it, or use imbalanced-learn's Pipeline."
            )
        return members[:count], copy.copy(self).set_params(filters=members[count:])

    def _describe(self, rows: TrainingRows) -> Scheme:
        filters = []
        for member in self._members("filters"):
            filters.append(member._scheme(rows))
            rows = rows.after(filters[-1])
        base = self._members("estimator")[0]._scheme(rows)
        scheme = filtered(base, *filters, weighted=rows.may_have_weights)
        return scheme.with_option("S", seed_from(self.random_state))
