"""Weka's classifiers with scikit-learn's interface."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import warn
from wekabridge._types import Features, Label, Options
from wekabridge.data import with_class_column, with_measurements, with_weights, without_infinities
from wekabridge.estimators._base import FROM_TEXT, checked_against
from wekabridge.estimators._in_use import checked_scores, record_training
from wekabridge.estimators._inputs import labels_like, new_features, read_target, training_features
from wekabridge.estimators._parts import named_positive
from wekabridge.estimators._predictor import WekaPredictor
from wekabridge.estimators._python_samplers import resampled_in_python
from wekabridge.jvm import Model, Scheme, TrainedFor, parse
from wekabridge.metrics import cost_matrix, decide
from wekabridge.schemes import TrainingRows, are_shares, train_model, with_mean_weight_1

# Weka's capabilities say the same, but asking for an estimator's tags must not start Java.
_OF_TWO_CLASSES = ("SGD", "SGDText", "VotedPerceptron")
_OF_COUNTS = ("NaiveBayesMultinomial", "NaiveBayesMultinomialUpdateable")


class BaseWekaClassifier(ClassifierMixin, WekaPredictor):
    #: Whether its parameter ``costs`` says what mistakes cost.
    _has_costs: ClassVar[bool] = False

    def fit(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train the classifier in Weka.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows. A DataFrame may be of any library, and may hold categories, missing
            values and dates. A column of strings is read as labels, unless the scheme has a filter
            for text, such as StringToWordVector.
        y : array-like of shape (n_samples,)
            The class of each row.
        sample_weight : array-like of shape (n_samples,), optional
            A weight counts as that many rows, and rows of weight 0 are left out. Weights that
            add up to 1, or whose mean is below 0.1, are scaled to a mean of 1. A scheme that
            cannot use weights refuses them.

        Returns
        -------
        classifier
            The fitted classifier itself.
        """
        samplers, in_weka = self._python_samplers_and_rest()
        declared = self._declared_classes()
        if samplers:
            X, y, declared = resampled_in_python(samplers, X, y, sample_weight, declared)
        features = without_infinities(with_measurements(training_features(self, X)))
        target = read_target(self, y, declared)
        data = with_weights(
            with_class_column(features, target.attribute, target.cells), sample_weight
        )
        if are_shares(data.weights) or (self._scales_weights() and data.weights.any()):
            data = with_mean_weight_1(data)
        rows = target.rows_to_classify(data)
        rows = replace(rows, positive=rows.class_to_help(named_positive(self)))
        model = train_model(in_weka._scheme, rows)
        record_training(model, data)
        if (stated := self._stated_costs()) is not None:
            costs = cost_matrix(stated, rows.classes, rows.sizes, data)
            model.trained_for = TrainedFor(rows.class_to_help(), costs)
        model.has_column_names = hasattr(self, "feature_names_in_")
        self._adopt(model, target.values, target.positions)
        return self

    def _python_samplers_and_rest(self) -> tuple[list[Any], BaseWekaClassifier]:
        """The samplers that run before Weka, and the classifier that Weka then trains."""
        return [], self

    def _stated_costs(self) -> Any:
        """Those of its parameter, unless they only balance the classes."""
        costs = getattr(self, "costs", None) if self._has_costs else None
        return None if isinstance(costs, str) and costs == "balanced" else costs

    def _scales_weights(self) -> bool:
        return any(getattr(part, "scale_weights", False) for part in self._parts())

    def _adopt(self, model: Model, values: NDArray[Any], positions: NDArray[Any]) -> None:
        self._model, self._positions, self._command_line = model, positions, model.scheme
        self.classes_ = values

    def _member_like(self, scheme: str) -> WekaClassifier:
        member = WekaClassifier(scheme, classes=self._declared_classes())
        member._positions = self._positions
        return member

    def _declared_scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        return checked_scores(self._model, new_features(self, X, self._model.header))

    def predict_proba(self, X: Features) -> Floats:
        """Give Weka's score for each class.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to score. A DataFrame's columns are matched to the training columns by name, if
            those had names.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            One column for each of ``classes_``. A row that Weka leaves unclassified is all 0.
        """
        return scores_of_seen_classes(self._declared_scores(X), self._positions)

    def predict(self, X: Features) -> NDArray[Any]:
        """Decide as Weka does: the largest score wins, and in a tie the first declared class.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to decide. A DataFrame's columns are matched to the training columns by name,
            if those had names.

        Returns
        -------
        ndarray of shape (n_samples,)
            The class of each row. It can be a declared class that had no training rows, and so is
            not in ``classes_``.
        """
        check_is_fitted(self)
        declared = self._model.header.classes
        if type(self).predict_proba is BaseWekaClassifier.predict_proba:
            decisions = decide(self._declared_scores(X))
        else:  # a subclass's own scores decide
            order = np.argsort(self._positions)
            decisions = self._positions[order][self.predict_proba(X)[:, order].argmax(axis=1)]
        unclassified = decisions < 0
        decisions[unclassified] = self._positions.min()
        labels = labels_like(self.classes_, self._positions, declared, decisions)
        if unclassified.any():
            warn(
                f"Weka left {unclassified.sum()} row(s) unclassified. predict gives them the class "
                f"'{labels[unclassified][0]}', and predict_proba all zeros."
            )
        return labels


class WekaClassifier(BaseWekaClassifier):
    """Any of Weka's classifiers, with scikit-learn's interface.

    Parameters
    ----------
    scheme : str, default="J48"
        A short name with options, or a command line pasted from the Explorer.
    options : dict or list, optional
        Single Weka options, which override the scheme's: ``{"C": 0.1, "U": True}``. A grid search
        tunes them as ``options__C``. Inside the scheme, ``"W__C"`` is the base's -C, and
        ``"B__1__K"`` the -K of the second -B. A list has Weka's own words: ``["-C", "0.1"]``.
    classes : list, optional
        The labels in their declared order, on which Weka's ties, seeds and cost matrices depend.
        By default the categories of a categorical ``y``, or else the sorted labels.
    scale_weights : bool, default=False
        Scale ``sample_weight`` to a mean of 1 whatever its size, since Weka counts a weight as
        that many rows. Set on a member, it holds for the whole estimator.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.
    n_features_in_ : int
        The number of columns in ``X``.
    feature_names_in_ : ndarray
        The names of those columns, if ``X`` had names.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> model = wb.WekaClassifier("J48 -C 0.1").fit(data.X, data.y)
    >>> model.command_line()
    'weka.classifiers.trees.J48 -C 0.1 -M 2'
    """

    def __init__(
        self,
        scheme: str = "J48",
        *,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
        scale_weights: bool = False,
    ) -> None:
        self.scheme = scheme
        self.options = options
        self.classes = classes
        self.scale_weights = scale_weights

    def _describe(self, rows: TrainingRows) -> Scheme:
        scheme = parse(self.scheme, "classifier")
        return scheme if self._has_cost_option() else checked_against(scheme, rows)

    def __sklearn_tags__(self) -> Any:
        tags, name = super().__sklearn_tags__(), str(self.scheme).strip().partition(" ")[0]
        name = name.rpartition(".")[2]
        tags.classifier_tags.multi_class = name not in _OF_TWO_CLASSES
        tags.input_tags.allow_nan = name not in _OF_COUNTS
        tags.input_tags.positive_only = name in _OF_COUNTS
        return tags


FROM_TEXT["classifier"] = WekaClassifier


def scores_of_seen_classes(scores: Floats, positions: Ints) -> Floats:
    shown = scores.take(positions, axis=1)
    if shown.shape != scores.shape and np.delete(scores, positions, axis=1).any():
        # Smoothing gave a share to a class that is declared but never occurred.
        totals = shown.sum(axis=1, keepdims=True)
        shown /= np.where(totals > 0, totals, 1)
    return shown


def inherits(model: BaseWekaClassifier, *methods: str) -> bool:
    return all(getattr(type(model), m) is getattr(BaseWekaClassifier, m) for m in methods)


def declared_scores(model: Any, X: Any, classes: list[Any]) -> Floats | None:
    """Weka's own scores for all of these classes, if ``predict_proba`` only selects from them."""
    if not isinstance(model, BaseWekaClassifier) or not inherits(model, "predict_proba"):
        return None
    return model._declared_scores(X) if model._model.header.classes == classes else None
