"""Random and directed sampling, and reweighting."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge._types import Label, Options, Seed
from wekabridge.data import Dataset, with_weights
from wekabridge.estimators._base import checked_against, seed_from
from wekabridge.estimators._inputs import read_target
from wekabridge.estimators._sampling import BaseCleaner, BaseSampler, checked_amount
from wekabridge.estimators._strategy import Strategy
from wekabridge.jvm import Scheme, parse
from wekabridge.schemes import (
    CLASS_BALANCER,
    RESAMPLE,
    TrainingRows,
    chained,
    levelled,
    resized,
    spread_subsample,
)


class WekaSampler(BaseSampler):
    """Any Weka filter that adds, removes or reweights rows.

    Parameters
    ----------
    scheme : str, default="SpreadSubsample -M 1"
        A filter's short name with options, or a command line pasted from the Explorer.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.WekaSampler("SpreadSubsample -M 2").fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [600, 300]
    """

    def __init__(
        self,
        scheme: str = "SpreadSubsample -M 1",
        *,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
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
        With 1, every class gets equally many rows. With 0, which is Weka's default, the classes
        keep their shares.
    percentage : float, default=100
        The size of the result, in percent of the input.
    replacement : bool, default=True
        Without replacement, no class can grow.
    sampling_strategy : str, float, dict or callable, optional
        The classes to grow and their new sizes, as in imbalanced-learn.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.
    sampling_strategy_ : dict
        For each class that grew, the number of rows added.
    sample_indices_ : ndarray
        The position in ``X`` of each row that was returned.

    Notes
    -----
    By default it draws every class anew, and keeps the total size. imbalanced-learn's
    RandomOverSampler keeps all the rows, and adds copies until every class is as large as the
    largest, which here is ``Resample(sampling_strategy="auto")``.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.Resample().fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [500, 500]
    """

    _sampling_type = "over-sampling"
    _amounts = ("bias", "percentage", "replacement")
    _chooses = "at random"

    def __init__(
        self,
        bias: float = 1.0,
        percentage: float = 100,
        *,
        replacement: bool = True,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.bias = bias
        self.percentage = percentage
        self.replacement = replacement
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        if checked_amount("bias", self.bias, may_be_zero=True) > 1:
            raise InputError(f"bias must be from 0 to 1, not {self.bias}.")
        percentage = checked_amount("percentage", self.percentage)
        seed = seed_from(self.random_state)
        if (targets := self._targets(rows)) is not None:
            return resized(targets, seed)
        label = rows.class_to_match()
        if label is not None and self.bias == 1 and self.replacement and not self.options:
            levelled_classes = np.count_nonzero(rows.sizes >= rows.sizes[label])
            return levelled(rows, rows.counts.sum() * percentage / 100 / levelled_classes, seed)
        return (
            Scheme(RESAMPLE)
            .with_option("B", self.bias)
            .with_option("Z", percentage)
            .with_option("no-replacement", not self.replacement)
            .with_option("S", seed)
        )

    def _scheme(self, rows: TrainingRows) -> Scheme:
        scheme = super()._scheme(rows)
        if scheme.name != RESAMPLE or not rows.has_unlabelled:
            return scheme
        # Weka's filter would take them for rows of the first class.
        labelled = parse('SubsetByExpression -E "not ismissing(CLASS)"', "filter")
        return chained([labelled, scheme]).with_option("S", scheme.value_of("-S"))


class SpreadSubsample(BaseSampler):
    """Weka's SpreadSubsample: random under-sampling, without replacement.

    Parameters
    ----------
    spread : float, default=1.0
        No class keeps more than this many times the positive one's rows. 0, Weka's default, is
        no limit.
    max_count : int, default=0
        The most rows that any class keeps; 0 is no limit.
    sampling_strategy : str, float, dict or callable, optional
        The classes to cut and their new sizes, as in imbalanced-learn.
    random_state : int, default=1
        The seed of its random choices.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.
    sampling_strategy_ : dict
        For each class that was cut, the number of rows left.
    sample_indices_ : ndarray
        The position in ``X`` of each row that was returned.

    Notes
    -----
    By default it gives the class sizes of imbalanced-learn's RandomUnderSampler, but draws other
    rows.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.SpreadSubsample().fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [300, 300]
    """

    _sampling_type = "under-sampling"
    _amounts = ("spread", "max_count")
    _chooses = "at random"

    def __init__(
        self,
        spread: float = 1.0,
        max_count: int = 0,
        *,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.spread = spread
        self.max_count = max_count
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        spread = checked_amount("spread", self.spread, may_be_zero=True)
        most = checked_amount("max_count", self.max_count, may_be_zero=True)
        seed = seed_from(self.random_state)
        if (targets := self._targets(rows)) is not None:
            return resized(targets, seed)
        return spread_subsample(rows, spread, most).with_option("S", seed)


class TomekLinks(BaseCleaner):
    """Directed under-sampling: drop rows whose mutual nearest neighbour has another class.

    The distance is SMOTE's.

    Parameters
    ----------
    sampling_strategy : str or list of labels, optional
        The classes to clean, as in imbalanced-learn. By default, the positive class and any
        smaller one keep all their rows.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.
    sampling_strategy_ : dict
        For each class that was cut, the number of rows left.
    sample_indices_ : ndarray
        The position in ``X`` of each row that was returned.

    Notes
    -----
    imbalanced-learn's TomekLinks takes only numeric columns without missing values.

    References
    ----------
    Tomek (1976). "Two Modifications of CNN". IEEE Transactions on Systems, Man, and Cybernetics,
    6(11).

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.TomekLinks().fit_resample(data.X, data.y)
    >>> int((y == "bad").sum()), len(y) < 1000
    (300, True)
    """

    def __init__(
        self,
        *,
        sampling_strategy: Strategy | None = None,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return self._aimed("TomekLinks", rows)


class EditedNeighbours(BaseCleaner):
    """Directed under-sampling: drop rows that have another class among their nearest neighbours.

    The distance is SMOTE's.

    Parameters
    ----------
    k_neighbors : int, default=3
        The number of nearest neighbours.
    sampling_strategy : str or list of labels, optional
        The classes to clean, as in imbalanced-learn. By default, the positive class and any
        smaller one keep all their rows.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.
    sampling_strategy_ : dict
        For each class that was cut, the number of rows left.
    sample_indices_ : ndarray
        The position in ``X`` of each row that was returned.

    Notes
    -----
    One neighbour of another class is enough to drop a row, as by default in imbalanced-learn's
    EditedNearestNeighbours. Wilson's paper lets the majority of the neighbours decide.

    References
    ----------
    Wilson (1972). "Asymptotic Properties of Nearest Neighbor Rules Using Edited Data". IEEE
    Transactions on Systems, Man, and Cybernetics, 2(3).

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.EditedNeighbours().fit_resample(data.X, data.y)
    >>> int((y == "bad").sum()), len(y) < 1000
    (300, True)
    """

    def __init__(
        self,
        k_neighbors: int = 3,
        *,
        sampling_strategy: Strategy | None = None,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return self._aimed("EditedNeighbours", rows).with_option("K", self.k_neighbors)


class ClassBalancer(BaseSampler):
    """Weka's ClassBalancer: reweights the rows so that every class weighs the same.

    Weights cannot travel through ``fit_resample``. Use it inside :class:`FilteredClassifier`,
    through :meth:`resample`, or pass :meth:`sample_weight` to any estimator's ``fit``.

    Parameters
    ----------
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.ClassBalancer().sample_weight(list("nnnnp")).tolist()
    [0.625, 0.625, 0.625, 0.625, 2.5]
    """

    def __init__(
        self, *, options: Options | None = None, classes: Sequence[Label] | None = None
    ) -> None:
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return Scheme(CLASS_BALANCER)

    def sample_weight(self, y: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """Compute the weights that make every class weigh the same.

        Parameters
        ----------
        y : array-like of shape (n_samples,)
            The class of each row.
        weights : array-like of shape (n_samples,), optional
            The weights to start from. By default each row weighs 1.

        Returns
        -------
        ndarray of shape (n_samples,)
            The new weight of each row. The total weight stays the same.
        """
        target = read_target(self, y, self._declared_classes())
        labels = Dataset((target.attribute,), target.cells[:, None], np.ones(len(target.cells)), 0)
        return self._run(target.rows(with_weights(labels, weights))).weights.copy()
