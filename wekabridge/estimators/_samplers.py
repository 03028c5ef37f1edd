"""Random and directed sampling, and reweighting."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge.data import Dataset, with_weights
from wekabridge.estimators._base import checked_against, seed_from
from wekabridge.estimators._inputs import read_target
from wekabridge.estimators._sampling import BaseSampler, checked_amount
from wekabridge.jvm import Scheme, our_filter, parse
from wekabridge.schemes import CLASS_BALANCER, RESAMPLE, SPREAD_SUBSAMPLE, TrainingRows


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
        if checked_amount("bias", self.bias, may_be_zero=True) > 1:
            raise InputError(f"bias must be from 0 to 1, not {self.bias}.")
        return (
            Scheme(RESAMPLE)
            .with_option("B", self.bias)
            .with_option("Z", checked_amount("percentage", self.percentage))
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
            Scheme(SPREAD_SUBSAMPLE)
            .with_option("M", checked_amount("spread", self.spread, may_be_zero=True))
            .with_option("X", checked_amount("max_count", self.max_count, may_be_zero=True))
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
        return Scheme(CLASS_BALANCER)

    def sample_weight(self, y: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """The balanced weight of each row, starting from ``weights`` or from 1."""
        target = read_target(self, y, self._declared_classes())
        labels = Dataset((target.attribute,), target.cells[:, None], np.ones(len(target.cells)), 0)
        return self._run(target.rows(with_weights(labels, weights))).weights.copy()
