"""The remedies in the rows."""

from __future__ import annotations

import math
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, warn
from wekabridge.data._attribute import find_label
from wekabridge.data._dataset import Dataset
from wekabridge.data._frames import with_weights
from wekabridge.data._loading import load
from wekabridge.estimators._base import WekaEstimator, checked_against, seed_from
from wekabridge.estimators._inputs import like_X, like_y, read_target, training_features
from wekabridge.jvm import _recipes
from wekabridge.jvm._catalogue import Role, our_filter
from wekabridge.jvm._filters import FittedFilter
from wekabridge.jvm._recipes import TrainingRows
from wekabridge.jvm._scheme import Scheme, parse
from wekabridge.metrics._scores import default_positive

_INSTANCE_FILTERS = "weka.filters.supervised.instance."


class BaseSampler(WekaEstimator):
    """A sampler has no ``transform``: a pipeline must never apply it to test rows."""

    _role: ClassVar[Role] = "filter"
    _estimator_type = "sampler"

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Resample and keep only ``counts_``. This lets a sampler be a pipeline's last step."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: ArrayLike) -> tuple[Any, Any]:
        """Return the resampled ``X`` and ``y``, in the containers and dtypes that came in.

        A column of integers becomes floats if new rows fall between its values.
        ``counts_`` then holds each class's rows before and after.
        """
        features = training_features(self, X)
        target = read_target(self, y, self._declared_classes())
        result = self._run(target.rows(features._with_class(target.attribute, target.cells)))
        if result._is_weighted:
            raise InputError(
                f"{type(self).__name__} changes row weights, which fit_resample cannot return. Use "
                "it inside FilteredClassifier, or call resample(data), which keeps the weights."
            )
        return like_X(result, X), like_y(result._codes, target, y)

    def resample(self, data: Any) -> Dataset:
        """Resample anything that :func:`wekabridge.load` takes. Weights travel along."""
        return self._run(TrainingRows(load(data)))

    def _run(self, rows: TrainingRows) -> Dataset:
        fitted, result = FittedFilter.fit(self._scheme(rows), rows.table)
        self._command_line = fitted.scheme
        counts = {"before": rows.counts, "after": result._class_counts}
        self.counts_ = pd.DataFrame(counts, index=pd.Index(rows.classes, name="class"))
        return result

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.target_tags.required = "sampler", True
        return tags


def _checked_amount(name: str, value: Any, *, may_be_zero: bool = False) -> float:
    if (
        not isinstance(value, int | float | np.number)
        or not 0 <= value < math.inf
        or not (value or may_be_zero)
    ):
        raise InputError(
            f"{name} must be a number {'from 0 up' if may_be_zero else 'above 0'}, not {value!r}."
        )
    return float(value)


def _chosen_class(label: Any, rows: TrainingRows) -> int:
    with rows.explaining_unknown_labels():
        return (
            default_positive(rows.counts, 1) if label is None else find_label(label, rows.classes)
        )


class WekaSampler(BaseSampler):
    """Any Weka filter that adds, removes or reweights rows.

    Parameters
    ----------
    scheme : str, default="SpreadSubsample -M 1"
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(
        self,
        scheme: str = "SpreadSubsample -M 1",
        *,
        options: dict[str, Any] | None = None,
        classes: Any = None,
    ) -> None:
        self.scheme = scheme
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return checked_against(parse(self.scheme, "filter"), rows)


class SMOTE(BaseSampler):
    """New rows between minority rows and their neighbours, exactly as Weka's SMOTE package makes.

    It works on numeric, nominal and mixed data. Distances are not scaled.

    Parameters
    ----------
    percentage : float, optional
        How many rows to add: 100, the default, doubles the class.
    k_neighbors : int, default=5
        Lowered, with a warning, for a class that is too small.
    ratio : float, optional
        In place of ``percentage``: grow the class to this share of the largest class.
    label : label, list of labels or "all", optional
        The class to add to; by default the smallest. "all" is every class below the largest.
    random_state : int, default=1
    options, classes
        As for :class:`WekaClassifier`.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.SMOTE(ratio=1).fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [700, 700]
    """

    def __init__(
        self,
        percentage: float | None = None,
        k_neighbors: int = 5,
        *,
        ratio: float | None = None,
        label: Any = None,
        random_state: Any = 1,
        options: dict[str, Any] | None = None,
        classes: Any = None,
    ) -> None:
        self.percentage = percentage
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.label = label
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        if self.percentage is not None and self.ratio is not None:
            raise InputError("Give SMOTE either percentage (rows to add) or ratio (size to reach).")
        percentage = (
            100
            if self.percentage is None
            else _checked_amount("percentage", self.percentage, may_be_zero=True)
        )
        if 0 < percentage <= 1:
            warn(
                f"percentage={percentage:g} adds {percentage:g}% more rows. For a share of the "
                "majority, use ratio=."
            )
        seed = seed_from(self.random_state)
        if self.label is None and self.ratio is None:
            return _recipes.smote(None, percentage, self.k_neighbors, seed)
        filters = []
        for label in self._labels(rows):
            if self.ratio is not None and rows.counts[label]:
                goal = round(_checked_amount("ratio", self.ratio) * rows.counts.max())
                percentage = _recipes.percentage_to_reach(int(rows.counts[label]), goal)
            filters.append(_recipes.smote(label, percentage, self.k_neighbors, seed))
        return _recipes.chained(filters)

    def _labels(self, rows: TrainingRows) -> list[int]:
        if isinstance(self.label, list | tuple):
            return [_chosen_class(label, rows) for label in self.label]
        if self.label != "all" or "all" in rows.classes:
            return [_chosen_class(self.label, rows)]
        if lone := [c for c, count in zip(rows.classes, rows.counts, strict=True) if count == 1]:
            warn(f"SMOTE needs two rows of a class, so it leaves {listed(lone)} as it is.")
        return [i for i, count in enumerate(rows.counts) if 2 <= count < rows.counts.max()]


class SMOTEUnderSampler(BaseSampler):
    """SMOTE as Chawla et al. describe it: over-sampling, then a random cut of the majority.

    Parameters
    ----------
    percentage : float, default=100
        How many minority rows to add. With 0, only the cut is made.
    ratio : float, default=1.0
        The minority's new size over the majority's. Only the original majority class is cut.
    k_neighbors, label, random_state
        As for :class:`SMOTE`, with one label at most.
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(
        self,
        percentage: float = 100,
        ratio: float = 1.0,
        *,
        k_neighbors: int = 5,
        label: Any = None,
        random_state: Any = 1,
        options: dict[str, Any] | None = None,
        classes: Any = None,
    ) -> None:
        self.percentage = percentage
        self.ratio = ratio
        self.k_neighbors = k_neighbors
        self.label = label
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        percentage = _checked_amount("percentage", self.percentage, may_be_zero=True)
        grow, cut = _recipes.smote_and_cut(
            rows,
            _chosen_class(self.label, rows),
            percentage,
            _checked_amount("ratio", self.ratio),
            self.k_neighbors,
            seed_from(self.random_state),
        )
        return _recipes.chained([grow, cut] if percentage else [cut]).with_option(
            "S", seed_from(self.random_state)
        )


class Resample(BaseSampler):
    """Weka's supervised Resample: random over- and under-sampling in one step.

    Parameters
    ----------
    bias : float, default=1.0
        1 draws as many rows of each class; 0, Weka's default, keeps the class shares.
    percentage : float, default=100
        The size of the result, in percent of the input.
    replacement : bool, default=True
        Without replacement, no class can grow.
    random_state : int, default=1
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(
        self,
        bias: float = 1.0,
        percentage: float = 100,
        *,
        replacement: bool = True,
        random_state: Any = 1,
        options: dict[str, Any] | None = None,
        classes: Any = None,
    ) -> None:
        self.bias = bias
        self.percentage = percentage
        self.replacement = replacement
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        if _checked_amount("bias", self.bias, may_be_zero=True) > 1:
            raise InputError(f"bias must be from 0 to 1, not {self.bias}.")
        return (
            Scheme(_INSTANCE_FILTERS + "Resample")
            .with_option("B", self.bias)
            .with_option("Z", _checked_amount("percentage", self.percentage))
            .with_option("no-replacement", not self.replacement)
            .with_option("S", seed_from(self.random_state))
        )


class SpreadSubsample(BaseSampler):
    """Weka's SpreadSubsample: random under-sampling, without replacement.

    Parameters
    ----------
    spread : float, default=1.0
        No class keeps more than this many times the smallest one's rows. 0, Weka's default, is
        no limit.
    max_count : int, default=0
        The most rows that any class keeps; 0 is no limit.
    random_state : int, default=1
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(
        self,
        spread: float = 1.0,
        max_count: int = 0,
        *,
        random_state: Any = 1,
        options: dict[str, Any] | None = None,
        classes: Any = None,
    ) -> None:
        self.spread = spread
        self.max_count = max_count
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return (
            Scheme(_INSTANCE_FILTERS + "SpreadSubsample")
            .with_option("M", _checked_amount("spread", self.spread, may_be_zero=True))
            .with_option("X", _checked_amount("max_count", self.max_count, may_be_zero=True))
            .with_option("S", seed_from(self.random_state))
        )


class TomekLinks(BaseSampler):
    """Directed under-sampling: drop rows whose mutual nearest neighbour has another class.

    The smallest class keeps all its rows. The distance is SMOTE's.

    Parameters
    ----------
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(self, *, options: dict[str, Any] | None = None, classes: Any = None) -> None:
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return Scheme(our_filter("TomekLinks"))


class EditedNeighbours(BaseSampler):
    """Directed under-sampling: drop rows that have another class among their nearest neighbours.

    The smallest class keeps all its rows. The distance is SMOTE's.

    Parameters
    ----------
    k_neighbors : int, default=3
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(
        self, k_neighbors: int = 3, *, options: dict[str, Any] | None = None, classes: Any = None
    ) -> None:
        self.k_neighbors = k_neighbors
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return Scheme(our_filter("EditedNeighbours")).with_option("K", self.k_neighbors)


class ClassBalancer(BaseSampler):
    """Weka's ClassBalancer: reweights the rows so that every class weighs the same.

    Weights cannot travel through ``fit_resample``. Use it inside :class:`FilteredClassifier`,
    through :meth:`resample`, or pass :meth:`sample_weight` to any estimator's ``fit``.

    Parameters
    ----------
    options, classes
        As for :class:`WekaClassifier`.
    """

    def __init__(self, *, options: dict[str, Any] | None = None, classes: Any = None) -> None:
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return Scheme(_INSTANCE_FILTERS + "ClassBalancer")

    def sample_weight(self, y: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """The balanced weight of each row, starting from ``weights`` or from 1."""
        target = read_target(self, y, self._declared_classes())
        labels = Dataset((target.attribute,), target.cells[:, None], np.ones(len(target.cells)), 0)
        return self._run(target.rows(with_weights(labels, weights))).weights.copy()
