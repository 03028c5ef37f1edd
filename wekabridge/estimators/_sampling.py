"""What all samplers share."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekabridge._errors import InputError
from wekabridge._types import DataLike, Features
from wekabridge.data import (
    Dataset,
    class_codes,
    class_counts,
    is_weighted,
    remember_resampled,
    with_class_column,
)
from wekabridge.estimators._base import WekaEstimator
from wekabridge.estimators._inputs import like_X, like_y, read_target, training_features
from wekabridge.io import load
from wekabridge.jvm import FittedFilter, Scheme, SchemeKind
from wekabridge.schemes import TrainingRows


class BaseSampler(WekaEstimator):
    """A sampler has no ``transform``: a pipeline must never apply it to test rows."""

    _kind: ClassVar[SchemeKind] = "filter"
    _estimator_type = "sampler"

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Resample and keep only ``counts_``. This lets a sampler be a pipeline's last step.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to resample.
        y : array-like of shape (n_samples,)
            The class of each row.

        Returns
        -------
        sampler
            The sampler itself.
        """
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Features, y: ArrayLike) -> tuple[Any, Any]:
        """Resample the rows, and record each class's rows before and after in ``counts_``.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to resample.
        y : array-like of shape (n_samples,)
            The class of each row.

        Returns
        -------
        X_resampled : DataFrame, array-like or sparse matrix
            The resampled rows, in the container and dtypes that came in. A column of integers
            becomes floats if new rows fall between its values.
        y_resampled : array-like
            Their classes, in the container and dtype that came in.
        """
        features = training_features(self, X)
        target = read_target(self, y, self._declared_classes())
        data = with_class_column(features, target.attribute, target.cells)
        result = self._run(target.rows(data))
        if is_weighted(result):
            raise InputError(
                f"{type(self).__name__} changes row weights, which fit_resample cannot return. Use "
                "it inside FilteredClassifier, or call resample(data), which keeps the weights."
            )
        remember_resampled(data, result)
        return like_X(result, X), like_y(class_codes(result), target, y)

    def resample(self, data: DataLike) -> Dataset:
        """Resample a whole data set.

        Row weights travel along, or are refused if Weka's filter cannot use them, as SMOTE cannot.

        Parameters
        ----------
        data : Dataset, or anything that :func:`wekabridge.load` takes
            The rows to resample, with their classes.

        Returns
        -------
        Dataset
            The resampled rows, with their weights.
        """
        return self._run(TrainingRows(load(data)))

    def _run(self, rows: TrainingRows) -> Dataset:
        classes = pd.Index(rows.classes, name="class")  # first, as it refuses a numeric class
        fitted, result = self._fit_filter(self._scheme(rows), rows.table)
        self._command_line = fitted.scheme
        counts = {"before": rows.counts, "after": class_counts(result)}
        self.counts_ = pd.DataFrame(counts, index=classes)
        return result

    def _fit_filter(self, scheme: Scheme, data: Dataset) -> tuple[FittedFilter, Dataset]:
        return FittedFilter.fit(scheme, data)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.target_tags.required = "sampler", True
        return tags


def checked_amount(name: str, value: Any, *, may_be_zero: bool = False) -> float:
    if (
        not isinstance(value, int | float | np.number)
        or not 0 <= value < math.inf
        or not (value or may_be_zero)
    ):
        raise InputError(
            f"{name} must be a number {'from 0 up' if may_be_zero else 'above 0'}, not {value!r}."
        )
    return float(value)
