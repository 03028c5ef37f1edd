"""Weka's classifiers with scikit-learn's interface."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Floats
from wekabridge._errors import warn
from wekabridge._files import PathLike
from wekabridge.data import feature_columns, with_class_column, with_weights
from wekabridge.estimators._base import FROM_TEXT, WekaEstimator, checked_against
from wekabridge.estimators._inputs import new_features, read_target, training_features
from wekabridge.jvm import Model, Role, Scheme, parse, read_model, save_model, wrapper_module
from wekabridge.schemes import Recipe, TrainingRows, train_model


class BaseWekaClassifier(ClassifierMixin, WekaEstimator):
    _role: ClassVar[Role] = "classifier"

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train in Weka.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            Categories, NaN, dates and text are all allowed. See docs/estimators.md.
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), optional
            A weight counts as that many rows, and rows of weight 0 are left out. A scheme that
            cannot use weights refuses them.
        """
        features = training_features(self, X)
        target = read_target(self, y, self._declared_classes())
        data = with_weights(
            with_class_column(features, target.attribute, target.cells), sample_weight
        )
        if 0 < (total := data.weights.sum()) < 0.1 * (size := np.count_nonzero(data.weights)):
            warn(
                f"The sample weights of {size} rows add up to {total:.3g}, and "
                "Weka counts them as that many rows. Scale them to a mean of 1."
            )
        model = train_model(self._scheme, target.rows(data))
        model.has_column_names = hasattr(self, "feature_names_in_")
        self._adopt(model, target.values, target.positions)
        return self

    def _adopt(self, model: Model, values: NDArray[Any], positions: NDArray[Any]) -> None:
        self._model, self._positions, self._command_line = model, positions, model.scheme
        self.classes_ = values

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def predict_proba(self, X: Any) -> Floats:
        """Weka's scores, with one column for each of ``classes_``.

        A DataFrame's columns are matched by name. A row that Weka leaves unclassified is all 0.
        """
        check_is_fitted(self)
        scores = self._model.scores(new_features(self, X, self._model.header))
        shown = scores.take(self._positions, axis=1)
        if shown.shape != scores.shape and np.delete(scores, self._positions, axis=1).any():
            # Smoothing gave a share to a class that is declared but never occurred.
            totals = shown.sum(axis=1, keepdims=True)
            shown /= np.where(totals > 0, totals, 1)
        return shown

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the largest score. As in Weka, a tie goes to the first declared."""
        scores = self.predict_proba(X)
        declared_order = np.argsort(self._positions)
        labels: NDArray[Any] = self.classes_[
            declared_order[scores[:, declared_order].argmax(axis=1)]
        ]
        if (unclassified := ~scores.any(axis=1)).any():
            warn(
                f"Weka left {unclassified.sum()} row(s) unclassified. predict gives them the class "
                f"'{labels[unclassified][0]}', and predict_proba all zeros."
            )
        return labels

    def describe(self) -> str:
        """Weka's text of the fitted model, such as J48's tree."""
        check_is_fitted(self)
        return self._model.text()

    def to_wrapper(self) -> Any:
        """The fitted model itself as python-weka-wrapper3's ``Classifier``, for anything else."""
        check_is_fitted(self)
        return wrapper_module("classifiers").Classifier(jobject=self._model.java_object)

    def save(self, path: PathLike) -> None:
        """Write a file for :func:`wekabridge.load_model` and ``wekabridge predict``.

        It holds no pickle. A name ending in ``.model`` gets the format of Weka's Explorer.
        """
        check_is_fitted(self)
        save_model(self._model, path)


class WekaClassifier(BaseWekaClassifier):
    """Any Weka classifier.

    Parameters
    ----------
    scheme : str, default="J48"
        A short name with options, or a command line pasted from the Explorer.
    options : dict, optional
        Single Weka options, which override the scheme's: ``{"C": 0.1, "U": True}``. A grid search
        tunes them as ``options__C``. Inside the scheme, ``"W__C"`` is the base's -C, and
        ``"B__1__K"`` the -K of the second -B.
    classes : list, optional
        The labels in their declared order, on which Weka's ties, seeds and cost matrices depend.
        By default the categories of a categorical ``y``, or else the sorted labels.

    Attributes
    ----------
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> model = wb.WekaClassifier("J48 -C 0.1").fit(data.X, data.y)
    >>> model.command_line()
    'weka.classifiers.trees.J48 -C 0.1 -M 2'
    """

    def __init__(
        self, scheme: str = "J48", *, options: dict[str, Any] | None = None, classes: Any = None
    ) -> None:
        self.scheme = scheme
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        scheme = parse(self.scheme, "classifier")
        return scheme if self._has_cost_option() else checked_against(scheme, rows)


FROM_TEXT["classifier"] = WekaClassifier


def load_model(path: PathLike) -> WekaClassifier:
    """Load a file from ``save`` or ``wekabridge train``, or a ``.model`` file from Weka.

    Only classes on an allow-list are loaded, but that does not make a stranger's model safe:
    see docs/estimators.md.
    """
    model = read_model(path)
    header = model.header
    estimator = WekaClassifier(model.scheme, classes=header.classes)
    seen = np.array(model.seen_classes)
    values, order = np.unique(np.array(header.classes)[seen], return_index=True)
    estimator._adopt(model, values, seen[order])
    names = [header.attributes[i].name for i in feature_columns(header)]
    estimator.n_features_in_ = len(names)
    if model.has_column_names:
        estimator.feature_names_in_ = np.array(names, dtype=object)
    return estimator


def recipe_of(model: Any) -> Recipe | None:
    """What one of our classifiers trains. None for other models, and for a subclass that fits or
    predicts in its own way."""
    if not isinstance(model, BaseWekaClassifier) or any(
        getattr(type(model), method) is not getattr(BaseWekaClassifier, method)
        for method in ("fit", "predict", "predict_proba")
    ):
        return None
    described: BaseWekaClassifier = clone(model)
    return described._with_fixed_seeds()._scheme
