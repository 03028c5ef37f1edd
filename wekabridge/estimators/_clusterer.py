"""Weka's clusterers with scikit-learn's interface."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from sklearn.base import ClusterMixin
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Ints
from wekabridge._types import Features
from wekabridge.data import with_measurements, without_infinities
from wekabridge.estimators._base import WekaEstimator
from wekabridge.estimators._inputs import new_features, training_features
from wekabridge.jvm import FittedClusterer, Scheme, SchemeKind, parse
from wekabridge.schemes import TrainingRows


class WekaClusterer(ClusterMixin, WekaEstimator):
    """Any of Weka's clusterers, with scikit-learn's interface.

    Parameters
    ----------
    scheme : str, default="SimpleKMeans"
        A short name with options, or a command line pasted from the Explorer.
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.

    Attributes
    ----------
    labels_ : ndarray
        The cluster of each training row, by Weka's numbers. A row that is in none has -1.
    n_features_in_ : int
        The number of columns in ``X``.
    feature_names_in_ : ndarray
        The names of those columns, if ``X`` had names.

    Notes
    -----
    Weka's SimpleKMeans scales each column to the range from 0 to 1, and starts once from random
    rows. scikit-learn's KMeans scales nothing, so their clusters differ.

    Examples
    --------
    >>> import numpy as np
    >>> import wekabridge as wb
    >>> model = wb.WekaClusterer("SimpleKMeans -N 3").fit(wb.load("iris").X)
    >>> np.bincount(model.labels_).tolist()
    [61, 50, 39]
    """

    _kind: ClassVar[SchemeKind] = "clusterer"

    classes = None

    def __init__(
        self, scheme: str = "SimpleKMeans", *, options: dict[str, Any] | None = None
    ) -> None:
        self.scheme = scheme
        self.options = options

    def _describe(self, rows: TrainingRows) -> Scheme:
        return parse(self.scheme, "clusterer")

    def fit(self, X: Features, y: object = None) -> Self:
        """Find the clusters in Weka.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows, in any form that :class:`WekaClassifier` takes. Every column is used.
        y : None
            Ignored, as by scikit-learn's clusterers.

        Returns
        -------
        WekaClusterer
            The fitted clusterer itself.
        """
        features = without_infinities(with_measurements(training_features(self, X)))
        self._model = FittedClusterer.fit(self._scheme(TrainingRows(features)), features)
        self._command_line, self.labels_ = self._model.scheme, self._model.clusters(features)
        return self

    def predict(self, X: Features) -> Ints:
        """Give each row's cluster.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows. A DataFrame's columns are matched to the training columns by name, if those
            had names.

        Returns
        -------
        ndarray of shape (n_samples,)
            The clusters, numbered as in ``labels_``.
        """
        check_is_fitted(self)
        return self._model.clusters(new_features(self, X, self._model.header))

    def describe(self) -> str:
        """Describe the clusters.

        Returns
        -------
        str
            Weka's own text of the model, such as SimpleKMeans' centroids.
        """
        check_is_fitted(self)
        return self._model.text()
