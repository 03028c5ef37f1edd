"""Samplers that are guided by each row's nearest neighbours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wekabridge._types import Label, Seed
from wekabridge.estimators._base import seed_from, with_parameters
from wekabridge.estimators._sampling import BaseSampler
from wekabridge.jvm import Scheme, our_filter
from wekabridge.schemes import TrainingRows


class _DirectedOverSampler(BaseSampler):
    label: Any
    random_state: Any

    def _aimed(self, name: str, rows: TrainingRows) -> Scheme:
        number = None if self.label is None else rows.class_to_help(self.label) + 1
        scheme = Scheme(our_filter(name)).with_option("S", seed_from(self.random_state))
        return with_parameters(
            scheme.with_option("C", number), self, {"k_neighbors": "K", "ratio": "R"}
        )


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
    random_state : int, default=1
        The seed of its random choices.
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Notes
    -----
    The rows in danger are those of imbalanced-learn's "borderline-1". As in Weka's SMOTE, each
    column gets its own random step toward the neighbour, where imbalanced-learn takes one step
    for all. Distances are SMOTE's, and are not scaled. A missing value is measured as the mean
    or the most frequent label of its column.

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
        random_state: Seed = 1,
        options: dict[str, Any] | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors
        self.ratio = ratio
        self.label = label
        self.random_state = random_state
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
    random_state : int, default=1
        The seed of its random choices.
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Notes
    -----
    Each row seeds as many rows as in imbalanced-learn, so the classes end only about equal. If
    no row has a neighbour of another class, it warns and adds none, where imbalanced-learn
    fails. Distances are SMOTE's, and are not scaled. A missing value is measured as the mean or
    the most frequent label of its column.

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
        random_state: Seed = 1,
        options: dict[str, Any] | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.label = label
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return self._aimed("ADASYN", rows)


class NearMiss(BaseSampler):
    """Under-sampling that keeps majority rows by their distance from the smallest class.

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
        Cut each class until the smallest is this share of it.
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Notes
    -----
    It keeps the rows that imbalanced-learn keeps, but in their original order. Distances are
    SMOTE's, and are not scaled. A missing value is measured as the mean or the most frequent
    label of its column.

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

    def __init__(
        self,
        version: int = 1,
        k_neighbors: int = 3,
        *,
        m_neighbors: int = 3,
        ratio: float = 1.0,
        options: dict[str, Any] | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.version = version
        self.k_neighbors = k_neighbors
        self.m_neighbors = m_neighbors
        self.ratio = ratio
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return with_parameters(
            Scheme(our_filter("NearMiss")),
            self,
            {"version": "V", "k_neighbors": "K", "m_neighbors": "M", "ratio": "R"},
        )


class NeighbourhoodCleaning(BaseSampler):
    """Drops the majority rows that their neighbours outvote, or that outvote a minority row.

    Parameters
    ----------
    k_neighbors : int, default=3
        The number of nearest neighbours.
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Notes
    -----
    It keeps the rows that imbalanced-learn's NeighbourhoodCleaningRule keeps. Distances are
    SMOTE's, and are not scaled. A missing value is measured as the mean or the most frequent
    label of its column.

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
        options: dict[str, Any] | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return with_parameters(
            Scheme(our_filter("NeighbourhoodCleaning")), self, {"k_neighbors": "K"}
        )


class OneSidedSelection(BaseSampler):
    """Drops the majority rows that one random majority row makes redundant, and Tomek links.

    Parameters
    ----------
    random_state : int, default=1
        The seed of its random choices.
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    counts_ : DataFrame
        The rows of each class before and after.

    Notes
    -----
    From the same starting row, it keeps the rows that imbalanced-learn keeps, but in their
    original order. Distances are SMOTE's, and are not scaled. A missing value is measured as
    the mean or the most frequent label of its column.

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
        random_state: Seed = 1,
        options: dict[str, Any] | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.random_state = random_state
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return Scheme(our_filter("OneSidedSelection")).with_option(
            "S", seed_from(self.random_state)
        )
