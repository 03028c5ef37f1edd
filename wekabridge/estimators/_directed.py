"""Samplers that are guided by each row's nearest neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wekabridge._types import Label, Options, Seed
from wekabridge.estimators._base import seed_from, with_parameters
from wekabridge.estimators._sampling import BaseCleaner, BaseSampler
from wekabridge.estimators._strategy import Strategy
from wekabridge.jvm import Scheme, our_filter
from wekabridge.schemes import TrainingRows, aimed, with_targets


class _DirectedOverSampler(BaseSampler):
    _sampling_type = "over-sampling"
    _amounts = ("ratio", "label")

    label: Any
    random_state: Any

    def _aimed(self, name: str, rows: TrainingRows) -> Scheme:
        scheme = Scheme(our_filter(name)).with_option("S", seed_from(self.random_state))
        if (targets := self._targets(rows)) is not None:
            scheme = with_targets(scheme, targets)
        elif self.label is None:
            scheme = aimed(scheme, rows)
        else:
            scheme = scheme.with_option("C", rows.class_to_help(self.label) + 1)
        return with_parameters(scheme, self, {"k_neighbors": "K", "ratio": "R"})


class BorderlineSMOTE(_DirectedOverSampler):
    """SMOTE from the rows in danger, of whose neighbours most but not all have another class.

    Parameters
    ----------
    k_neighbors : int, default=5
        The number of neighbours in its own class that a new row may lie toward.
    m_neighbors : int, default=10
        The number of neighbours that decide whether a row is in danger.
    ratio : float, default=1.0
        Grow a class to this share of the largest class.
    label : label, optional
        The class to grow. By default, every class below the largest grows.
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

    Notes
    -----
    The rows in danger are those of imbalanced-learn's "borderline-1". As in Weka's SMOTE, each
    column gets its own random step toward the neighbour, where imbalanced-learn takes one step
    for all. Distances are SMOTE's, and are not scaled.

    References
    ----------
    Han, Wang and Mao (2005). "Borderline-SMOTE: A New Over-Sampling Method in Imbalanced Data
    Sets Learning". International Conference on Intelligent Computing.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.BorderlineSMOTE().fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [700, 700]
    """

    def __init__(
        self,
        k_neighbors: int = 5,
        m_neighbors: int = 10,
        *,
        ratio: float = 1.0,
        label: Label | None = None,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors
        self.ratio = ratio
        self.label = label
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return with_parameters(self._aimed("BorderlineSMOTE", rows), self, {"m_neighbors": "M"})


class ADASYN(_DirectedOverSampler):
    """SMOTE in which a row seeds more rows, the more of its neighbours have another class.

    Parameters
    ----------
    k_neighbors : int, default=5
        The number of nearest neighbours.
    ratio : float, default=1.0
        Grow a class to this share of the largest class.
    label : label, optional
        The class to grow. By default, every class below the largest grows.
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

    Notes
    -----
    Each row seeds as many rows as in imbalanced-learn, so the classes end only about equal.
    Where that rounding would miss the number of new rows by more than half, the number is met
    exactly. If no row has a neighbour of another class, it warns and adds none, where
    imbalanced-learn fails. Distances are SMOTE's, and are not scaled.

    References
    ----------
    He, Bai, Garcia and Li (2008). "ADASYN: Adaptive Synthetic Sampling Approach for Imbalanced
    Learning". IEEE International Joint Conference on Neural Networks.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.ADASYN().fit_resample(data.X, data.y)
    >>> bool((y == "bad").sum() > 600)
    True
    """

    def __init__(
        self,
        k_neighbors: int = 5,
        *,
        ratio: float = 1.0,
        label: Label | None = None,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.label = label
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return self._aimed("ADASYN", rows)


class NearMiss(BaseCleaner):
    """Under-sampling that keeps majority rows by their distance from the positive class.

    Parameters
    ----------
    version : {1, 2, 3}, default=1
        Version 1 keeps the rows closest to their nearest minority rows, and version 2 those
        closest to their farthest. Version 3 lists the nearest rows of each minority row, and
        keeps the most distant of those.
    k_neighbors : int, default=3
        The number of minority rows that a distance is summed over.
    m_neighbors : int, default=3
        In version 3, how many rows each minority row puts on the list.
    ratio : float, default=1.0
        Cut each class until the positive one is this share of it.
    sampling_strategy : str, float, dict or callable, optional
        The classes to cut and their new sizes, as in imbalanced-learn.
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
    It keeps the rows that imbalanced-learn keeps, but in their original order. Distances are
    SMOTE's, and are not scaled.

    References
    ----------
    Mani and Zhang (2003). "kNN Approach to Unbalanced Data Distributions". ICML Workshop on
    Learning from Imbalanced Datasets.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.NearMiss().fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [300, 300]
    """

    _sampling_type = "under-sampling"
    _amounts = ("ratio",)

    def __init__(
        self,
        version: int = 1,
        k_neighbors: int = 3,
        *,
        m_neighbors: int = 3,
        ratio: float = 1.0,
        sampling_strategy: Strategy | None = None,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.version = version
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors
        self.ratio = ratio
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return with_parameters(
            self._aimed("NearMiss", rows),
            self,
            {"version": "V", "k_neighbors": "K", "m_neighbors": "M", "ratio": "R"},
        )


class NeighbourhoodCleaning(BaseCleaner):
    """Drops the majority rows that their neighbours outvote, or that outvote a minority row.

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
    It keeps the rows that imbalanced-learn's NeighbourhoodCleaningRule keeps. Distances are
    SMOTE's, and are not scaled.

    References
    ----------
    Laurikkala (2001). "Improving Identification of Difficult Small Classes by Balancing Class
    Distribution". Artificial Intelligence in Medicine in Europe.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.NeighbourhoodCleaning().fit_resample(data.X, data.y)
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
        return with_parameters(
            self._aimed("NeighbourhoodCleaning", rows), self, {"k_neighbors": "K"}
        )


class OneSidedSelection(BaseCleaner):
    """Drops the majority rows that one random majority row makes redundant, and Tomek links.

    Parameters
    ----------
    sampling_strategy : str or list of labels, optional
        The classes to clean, as in imbalanced-learn. By default, the positive class and any
        smaller one keep all their rows.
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
    From the same starting row, it keeps the rows that imbalanced-learn keeps, but in their
    original order. Distances are SMOTE's, and are not scaled.

    References
    ----------
    Kubat and Matwin (1997). "Addressing the Curse of Imbalanced Training Sets: One-Sided
    Selection". International Conference on Machine Learning.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.OneSidedSelection().fit_resample(data.X, data.y)
    >>> int((y == "bad").sum()), len(y) < 1000
    (300, True)
    """

    def __init__(
        self,
        *,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return self._aimed("OneSidedSelection", rows).with_option("S", seed_from(self.random_state))
