"""Deciding at a threshold, or by least expected cost, over any classifier."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge._files import PathLike
from wekabridge._pickling import pickled
from wekabridge._types import CostsLike, Features, Label, MetricLike, ModelLike, Splitter
from wekabridge.data import Dataset, as_pandas, with_class_column, with_weights
from wekabridge.estimators._card import Card
from wekabridge.estimators._classifiers import (
    BaseWekaClassifier,
    WekaClassifier,
    declared_scores,
    scores_of_seen_classes,
)
from wekabridge.estimators._in_use import in_fold, record_decisions
from wekabridge.estimators._inputs import labels_like, read_target, training_features
from wekabridge.estimators._parts import KnowsClasses, keep_class_to_grow, weight_route
from wekabridge.estimators._rebalancing import is_rebalanced
from wekabridge.estimators._rules import rules_table
from wekabridge.jvm import Split, TrainedFor, as_text, save_model
from wekabridge.metrics import RowCosts, Rule, cost_columns, predictions_on
from wekabridge.schemes import TrainingRows, aim_of
from wekabridge.splits import INNER_FOLDS, checked_folds, inner_splits, row_values


@dataclass(frozen=True)
class InnerFolds:
    """The splitter that a number stands for as ``cv``. Its groups may be times."""

    count: int
    by_time: bool = False

    def split(self, X: Any, y: Any, groups: Any = None) -> list[Split]:
        # Numbered by order of appearance, so that the folds do not depend on how y is spelled.
        codes = pd.factorize(pd.Series(np.ravel(y)))[0]
        folds = checked_folds(self.count, max(self.count, len(codes)))
        if groups is None:
            return inner_splits(codes, folds, 1)
        ranks = row_values(groups, len(codes), "time" if self.by_time else "group").ranks
        return inner_splits(codes, folds, 1, *((None, ranks) if self.by_time else (ranks, None)))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.count


@pickled
class ThresholdClassifier(KnowsClasses, ClassifierMixin, BaseEstimator):
    """A classifier that decides at a threshold, and keeps its real scores for ranking.

    Give at most one of ``threshold``, ``costs`` and ``metric``. With none of them, the largest
    score decides, which is of use with ``calibrate``.

    Parameters
    ----------
    estimator : str or classifier, default="Logistic"
        A Weka scheme as text, one of our classifiers, or any other with ``predict_proba``.
    threshold : float, optional
        A row is called positive from this score up, and otherwise gets the best other class.
    costs : dict, str or matrix, optional
        Each row gets the class of least expected cost, which takes the scores for probabilities.
        The forms are those of :func:`evaluate`, and a cost may name a column of ``X``.
    metric : str or callable, optional
        The threshold is tuned for this metric on inner folds, as in ``metric="f1"``.
    positive : label, optional
        The class that the threshold is for. The default is that of :func:`evaluate`.
    calibrate : bool, optional
        Whether to turn the scores into probabilities first, by Platt's sigmoid on inner folds. By
        default that is done if ``costs`` decide and the classifier resamples or reweights the
        classes, since its inflated scores would otherwise heed the costs twice.
    cv : int or splitter, default=5
        The inner folds. A number gives Weka's stratified folds, or folds of whole groups.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    estimator_ : classifier
        The classifier, fitted on all the training rows.
    threshold_ : float or None
        The threshold in use. It is None where no single one decides, as with costs by row.
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Notes
    -----
    With ``costs``, it decides as Weka's CostSensitiveClassifier does with -M, whose scores are
    only 0 or 1. Unlike scikit-learn's TunedThresholdClassifierCV, it tunes on the pooled inner
    folds, and takes the rare class for the positive one.

    Examples
    --------
    >>> import wekabridge as wb
    >>> model = wb.ThresholdClassifier("NaiveBayes", costs={"bad": 5})
    >>> wb.evaluate(model, "credit-g", costs={"bad": 5}).total_cost
    517.0
    """

    _class_parameter: ClassVar[str | None] = "positive"

    def __init__(
        self,
        estimator: ModelLike = "Logistic",
        threshold: float | None = None,
        *,
        costs: CostsLike | None = None,
        metric: MetricLike | None = None,
        positive: Label | None = None,
        calibrate: bool | None = None,
        cv: int | Splitter = INNER_FOLDS,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.costs = costs
        self.metric = metric
        self.positive = positive
        self.calibrate = calibrate
        self.cv = cv
        self.classes = classes

    def _member(self) -> Any:
        given = as_text(self.estimator)
        member = WekaClassifier(given) if isinstance(given, str) else clone(given)
        if not hasattr(member, "predict_proba"):
            raise InputError(f"A threshold needs scores, and {member!r} has no predict_proba.")
        if self.classes is not None and getattr(member, "classes", ()) is None:
            member.set_params(classes=self.classes)
        return member

    def _calibrates(self, member: Any = None) -> bool:
        if self.calibrate is not None or self.costs is None:
            return bool(self.calibrate)
        return is_rebalanced(self._member() if member is None else member)

    def fit(
        self,
        X: Features,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
    ) -> Self:
        """Find the threshold and any calibration, and train on all the rows.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows, in any form that the classifier takes.
        y : array-like of shape (n_samples,)
            Their classes.
        sample_weight : array-like of shape (n_samples,), optional
            The weight of each row.
        groups : array-like of shape (n_samples,), optional
            The rows of a group stay together in the inner folds.
        time : array-like of shape (n_samples,), optional
            In place of groups: each row's time. The inner folds then train on the past.

        Returns
        -------
        ThresholdClassifier
            The fitted classifier itself.
        """
        member, X, y = self._member(), as_pandas(X), as_pandas(y)
        is_wekas = isinstance(member, BaseWekaClassifier)
        declared = member._declared_classes() if is_wekas else self.classes
        target = read_target(self, y, None if declared is None else list(declared))
        self._attribute, self._positions, self.classes_ = (
            target.attribute,
            target.positions,
            target.values,
        )
        data = with_weights(
            with_class_column(
                self._cost_table(X, len(target.cells)), target.attribute, target.cells
            ),
            sample_weight,
        )
        aim = aim_of(
            target.rows_to_classify(data),
            self.threshold,
            self.costs,
            self.metric,
            self.positive,
            calibrate=bool(self.calibrate),
        )

        def fitted(rows: Ints | None) -> Any:
            given = [X, y] if sample_weight is None else [X, y, data.weights]
            if rows is not None:
                given = [_safe_indexing(part, rows) for part in indexable(*given)]
            model = clone(member)
            keep_class_to_grow(model, TrainingRows(data, rows, aim.positive))
            if sample_weight is None:
                return model.fit(*given)
            parameter, is_routed = weight_route(model)
            with config_context(enable_metadata_routing=is_routed):
                return model.fit(*given[:2], **{parameter: given[2]})

        final, held_out = fitted(None), None
        aim = replace(aim, calibrate=self._calibrates(final))
        if aim.needs_held_out_rows:
            splits = self._inner_splits(X, y, target.cells, groups, time)
            with in_fold():
                scores = [
                    self._scores_of(fitted(s.train), _safe_indexing(*indexable(X), s.test))
                    for s in splits
                ]
            held_out = predictions_on(
                data, [s.test for s in splits], np.concatenate(scores), cost_columns(aim.costs)
            )
        self._adopt(final, aim.rule(held_out))
        if is_wekas:
            sought = None if aim.metric is None else aim.metric.name
            final._model.trained_for = TrainedFor(aim.positive, aim.costs, metric=sought)
            if held_out is not None:
                record_decisions(final._model, self._rule.applied_to(held_out).predicted)
        return self

    def _cost_table(self, X: Any, size: int) -> Dataset:
        """The columns that a cost could name. Without costs, X is only the member's business."""
        if self.costs is None:
            return Dataset((), np.empty((size, 0)), np.ones(size))
        return training_features(WekaClassifier(), X if np.ndim(X) != 1 else np.zeros((size, 1)))

    def _inner_splits(self, X: Any, y: Any, codes: Floats, groups: Any, time: Any) -> list[Split]:
        if groups is not None and time is not None:
            raise InputError("Choose one way to divide the rows: by groups, or by time.")
        units = groups if time is None else time
        if isinstance(self.cv, int):
            return InnerFolds(self.cv, by_time=time is not None).split(X, codes, units)
        return [Split(*pair) for pair in check_cv(self.cv).split(X, y, units)]

    def _adopt(self, member: Any, rule: Rule) -> None:
        self.estimator_, self._rule, self.threshold_ = member, rule, rule.cut
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
            if hasattr(member, name):
                setattr(self, name, getattr(member, name))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_rule")

    def _scores_of(self, member: Any, X: Any) -> Floats:
        """With a column for each declared class."""
        classes = list(self._attribute.choices)
        if (scores := declared_scores(member, X, classes)) is not None:
            return scores
        own = member.predict_proba(X)
        scores = np.zeros((len(own), len(classes)))
        scores[:, self._positions[np.searchsorted(self.classes_, member.classes_)]] = own
        return scores

    def _declared_scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._rule.scores(self._scores_of(self.estimator_, as_pandas(X)))

    def predict_proba(self, X: Features) -> Floats:
        """The classifier's own scores, or the calibrated ones. The threshold does not move them.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to score.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            One column for each of ``classes_``.
        """
        return scores_of_seen_classes(self._declared_scores(X), self._positions)

    def predict(self, X: Features) -> NDArray[Any]:
        """Decide by the threshold, or by least expected cost.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to decide. They need the columns that any costs come from.

        Returns
        -------
        ndarray of shape (n_samples,)
            The class of each row.
        """
        scores, costs, values = self._declared_scores(X), self._rule.costs, None
        if isinstance(costs, RowCosts):
            table = self._cost_table(as_pandas(X), len(scores))
            if hasattr(self, "feature_names_in_") and not hasattr(as_pandas(X), "iloc"):
                named = zip(table.attributes, self.feature_names_in_, strict=True)
                table = replace(table, attributes=tuple(replace(a, name=n) for a, n in named))
            values = costs.values_in(table)
        decisions = self._rule.decide(scores, values)
        decisions[decisions < 0] = self._positions.min()
        return labels_like(self.classes_, self._positions, list(self._attribute.choices), decisions)

    @property
    def card(self) -> Card:
        """What the fitted model learned from, when, how it decides, and how well it tested."""
        check_is_fitted(self)
        if not isinstance(self.estimator_, BaseWekaClassifier):
            raise AttributeError(
                f"{type(self.estimator_).__name__} is no Weka model, so has no card."
            )
        return Card(self.estimator_._model.with_rule(self._rule))

    def describe(self) -> str:
        """Describe the fitted model, and how it decides.

        Returns
        -------
        str
            Weka's text of the model, and a sentence on the threshold.
        """
        check_is_fitted(self)
        member = self.estimator_
        text = member.describe() if isinstance(member, BaseWekaClassifier) else repr(member)
        return f"{text.rstrip()}\n\n{self._rule.describe(self._attribute.choices)}\n"

    def rules(self) -> pd.DataFrame:
        """Give the leaves or rules of the Weka model, each decided by the threshold.

        Returns
        -------
        DataFrame
            As for :meth:`WekaClassifier.rules`. Under costs that differ by row, a rule has no
            ``prediction`` of its own.
        """
        check_is_fitted(self)
        if not isinstance(self.estimator_, BaseWekaClassifier):
            raise InputError(
                f"{type(self.estimator_).__name__} is no Weka model, so it has no rules."
            )
        return rules_table(self.estimator_._model.with_rule(self._rule))

    @property
    def estimators_(self) -> list[BaseEstimator]:
        """The fitted members of ``estimator_``, if it has any. They have no threshold."""
        return list(self.estimator_.estimators_)

    @property
    def estimator_weights_(self) -> Floats:
        """How much each of ``estimators_`` counts."""
        return np.asarray(self.estimator_.estimator_weights_)

    def save(self, path: PathLike) -> None:
        """Write a file for :func:`load_model` and ``wekabridge predict``.

        Parameters
        ----------
        path : path
            The file holds the Weka model, the threshold and the calibration, and no pickle.
        """
        check_is_fitted(self)
        if not isinstance(self.estimator_, BaseWekaClassifier):
            raise InputError(
                f"A model file holds a Weka model, and {type(self.estimator_).__name__} is trained "
                "in Python. Store it with pickle or joblib."
            )
        save_model(self.estimator_._model.with_rule(self._rule), path)

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self._member())
        tags.input_tags = replace(inner.input_tags, pairwise=False)
        tags.non_deterministic = inner.non_deterministic
        if inner.classifier_tags is not None:
            tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags
