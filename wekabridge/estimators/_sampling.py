"""What all samplers share."""

from __future__ import annotations

import inspect
import math
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OneToOneFeatureMixin
from sklearn.utils import InputTags, Tags

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge._types import DataLike, Features
from wekabridge.data import (
    Attribute,
    Dataset,
    class_attribute,
    class_codes,
    class_counts,
    is_weighted,
    remember_resampled,
    with_class_column,
)
from wekabridge.estimators._base import WekaEstimator
from wekabridge.estimators._inputs import like_X, like_y, read_target, training_features
from wekabridge.estimators._strategy import SamplingType, Strategy, Targets, targets_of
from wekabridge.io import load
from wekabridge.jvm import FittedFilter, Scheme, SchemeKind, our_filter
from wekabridge.schemes import TrainingRows, aimed, with_targets


@dataclass
class _InputTags(InputTags):
    dataframe: bool = True


@dataclass
class _SamplerTags:
    sample_indices: bool


@dataclass
class _Tags(Tags):
    """scikit-learn's tags, with those that imbalanced-learn asks of a sampler."""

    sampler_tags: _SamplerTags | None = None


class BaseSampler(OneToOneFeatureMixin, WekaEstimator):
    """A sampler has no ``transform``: a pipeline must never apply it to test rows."""

    _kind: ClassVar[SchemeKind] = "filter"
    _estimator_type = "sampler"
    _sampling_type: ClassVar[SamplingType] = "bypass"
    #: The parameters that say how much to sample, as ``sampling_strategy`` does in its own way.
    _amounts: ClassVar[tuple[str, ...]] = ()
    #: How it chooses its rows, if they are all rows that it was given.
    _chooses: ClassVar[Literal["at random", "by distance"] | None] = None

    sampling_strategy: Strategy | None = None

    def _targets(self, rows: TrainingRows) -> Targets | None:
        """None if the sampler's own parameters decide."""
        if self.sampling_strategy is None:
            return None
        defaults = inspect.signature(type(self).__init__).parameters
        own = [
            n for n in self._amounts if n in defaults and getattr(self, n) != defaults[n].default
        ]
        if not own:
            return targets_of(self.sampling_strategy, self._sampling_type, rows)
        if self.sampling_strategy == "auto":  # which imbalanced-learn's bagging sets unasked
            return None
        raise InputError(f"Give {type(self).__name__} either sampling_strategy or {own[0]}.")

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
            The class of each row. A table with a 0/1 column for each class works too.

        Returns
        -------
        X_resampled : DataFrame, array-like or sparse matrix
            The resampled rows, in the container and dtypes that came in. A column of integers
            becomes floats if new rows fall between its values. A DataFrame keeps its index if
            rows are only dropped.
        y_resampled : array-like
            Their classes, in the container and dtype that came in.
        """
        if (table := _one_hot(y)) is not None:
            new_X, codes = self.fit_resample(X, table.argmax(axis=1))
            new_y = np.eye(table.shape[1], dtype=table.dtype)[codes]
            if isinstance(y, pd.DataFrame):
                return new_X, pd.DataFrame(new_y, self._kept_index(y), y.columns)
            return new_X, new_y.tolist() if isinstance(y, list) else new_y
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
        new_y = like_y(class_codes(result), target, y)
        if (index := self._kept_index(y)) is not None:
            new_y = new_y.set_axis(index)
        if self._chooses and isinstance(X, pd.DataFrame):
            new_X = X.take(self.sample_indices_)
            return new_X.reset_index(drop=True) if self._kept_index(X) is None else new_X, new_y
        return like_X(result, X), new_y

    def _kept_index(self, given: Any) -> pd.Index | None:
        """None if rows were added, as their labels in the index would repeat or be made up."""
        if not self._chooses or not isinstance(given, pd.DataFrame | pd.Series):
            return None
        kept = self.sample_indices_
        return given.index[kept] if len(np.unique(kept)) == len(kept) else None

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
        added = self._sampling_type == "over-sampling"
        self.sampling_strategy_ = {
            label: int(after - before if added else after)
            for label, before, after in zip(rows.classes, *counts.values(), strict=True)
            if (after > before if added else after != before)
        }
        return result

    def _fit_filter(self, scheme: Scheme, data: Dataset) -> tuple[FittedFilter, Dataset]:
        """Weka's filters do not say which rows they kept, so the rows' numbers travel along."""
        if self._chooses is None:
            return FittedFilter.fit(scheme, data)
        numbers = np.arange(1.0, len(data) + 1)
        if self._chooses == "by distance":  # these pass weights on, and never read them
            fitted, result = FittedFilter.fit(scheme, replace(data, weights=numbers))
            self.sample_indices_: Ints = result.weights.astype(np.intp) - 1
            return fitted, replace(result, weights=data.weights[self.sample_indices_])
        table = Dataset(
            (Attribute(f"{data.target} row"), class_attribute(data)),
            np.column_stack([numbers, np.where(class_codes(data) < 0, np.nan, class_codes(data))]),
            data.weights,
            1,
            data.relation,
        )
        fitted, result = FittedFilter.fit(scheme, table)
        self.sample_indices_ = result.values[:, 0].astype(np.intp) - 1
        values = data.values[self.sample_indices_]
        return fitted, Dataset(
            data.attributes, values, result.weights, data.target_index, result.relation
        )

    def __sklearn_tags__(self) -> Any:
        plain = super().__sklearn_tags__()
        tags = _Tags(**_values_of(plain), sampler_tags=_SamplerTags(self._chooses is not None))
        tags.input_tags = _InputTags(**_values_of(plain.input_tags))
        tags.estimator_type, tags.target_tags.required = "sampler", True
        return tags


class BaseCleaner(BaseSampler):
    """A sampler that drops rows by their neighbours."""

    _sampling_type: ClassVar[SamplingType] = "clean-sampling"
    _chooses = "by distance"

    def _aimed(self, name: str, rows: TrainingRows) -> Scheme:
        scheme, targets = Scheme(our_filter(name)), self._targets(rows)
        return aimed(scheme, rows) if targets is None else with_targets(scheme, targets)


def _values_of(tags: Any) -> dict[str, Any]:
    return {field.name: getattr(tags, field.name) for field in fields(tags)}


def _one_hot(y: Any) -> NDArray[Any] | None:
    if not isinstance(y, np.ndarray | pd.DataFrame | list) or np.ndim(y) != 2:
        return None
    table = np.asarray(y)
    is_binary = table.shape[1] > 1 and np.isin(table, (0, 1)).all()
    return table if is_binary and (table.sum(axis=1) == 1).all() else None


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
