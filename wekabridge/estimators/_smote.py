"""SMOTE, alone and with under-sampling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from wekabridge._errors import InputError, listed, warn
from wekabridge._types import Label, Options, Seed
from wekabridge.data import (
    Dataset,
    class_codes,
    class_counts,
    feature_columns,
    is_weighted,
    take_rows,
)
from wekabridge.estimators._base import WekaEstimator, seed_from
from wekabridge.estimators._sampling import BaseSampler, checked_amount
from wekabridge.estimators._strategy import Strategy, Targets
from wekabridge.jvm import FittedFilter, Scheme
from wekabridge.schemes import (
    TrainingRows,
    chained,
    is_smote,
    must_count_rows,
    smallest_class,
    smote,
    smote_and_cut,
    smote_to_ratio,
)


class SMOTE(BaseSampler):
    """New rows between minority rows and their neighbours, exactly as Weka's SMOTE package makes.

    It works on numeric, nominal and mixed data. Distances are not scaled. Unlike in the package,
    missing cells, rows without a class and dates take no part in distances and votes.

    Parameters
    ----------
    percentage : float, optional
        How many rows to add: 100, the default, doubles the class. A value up to 1 is refused, as
        it looks like a ratio.
    k_neighbors : int, default=5
        The number of nearest neighbours. It is lowered, with a warning, for a class that is too
        small.
    ratio : float, optional
        In place of ``percentage``: grow the class to this share of the largest class.
    label : label, list of labels or "all", optional
        The class to add to; by default the positive class, as in :func:`evaluate`. "all" is every
        class below the largest.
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
    Under boosting, costs or unequal row weights, SMOTE is given a bootstrap, and ``ratio`` holds
    on each one, against its largest other class. A class that is past the ratio there is left as
    it is. But with two classes, ``ratio=1`` and no ``label``, the smaller class of each bootstrap
    grows, so that each is balanced. A bootstrap with fewer than two rows of the class is left as
    it is, with a warning.

    By default it doubles the class, as Weka does. imbalanced-learn's SMOTE grows every
    class to the size of the largest, which here is ``SMOTE(sampling_strategy="auto")``.

    References
    ----------
    Chawla, Bowyer, Hall and Kegelmeyer (2002). "SMOTE: Synthetic Minority Over-sampling Technique".
    Journal of Artificial Intelligence Research, 16.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.SMOTE(ratio=1).fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [700, 700]
    """

    _class_parameter: ClassVar[str | None] = "label"

    _sampling_type = "over-sampling"
    _amounts = ("percentage", "ratio", "label")

    def __init__(
        self,
        percentage: float | None = None,
        k_neighbors: int = 5,
        *,
        ratio: float | None = None,
        label: Label | Sequence[Label] | None = None,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.percentage = percentage
        self.k_neighbors = k_neighbors
        self.ratio = ratio
        self.label = label
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        if self.percentage is not None and self.ratio is not None:
            raise InputError("Give SMOTE either percentage (rows to add) or ratio (size to reach).")
        percentage = 100 if self.percentage is None else _checked_percentage(self.percentage)
        seed = seed_from(self.random_state)
        if (targets := self._targets(rows)) is not None:
            return _smote_to_sizes(rows, targets, self.k_neighbors, seed)
        if self.label is None and self.ratio is None:
            return smote(rows, rows.class_option(), percentage, self.k_neighbors, seed)
        labels = self._labels(rows)
        if self.ratio is not None and all(must_count_rows(rows, label) for label in labels):
            return self._counting_rows(rows, labels, checked_amount("ratio", self.ratio), seed)
        filters = []
        for label in labels:
            if self.ratio is not None and rows.counts[label]:
                goal = round(checked_amount("ratio", self.ratio) * rows.counts.max())
                percentage = rows.percentage_to_reach(label, goal)
            filters.append(smote(rows, label, percentage, self.k_neighbors, seed))
        return chained(filters)

    def _counting_rows(
        self, rows: TrainingRows, labels: list[int], ratio: float, seed: int
    ) -> Scheme:
        if self.label is None and ratio == 1 and np.count_nonzero(rows.counts) == 2:
            return smote_to_ratio(rows, None, ratio, None, self.k_neighbors, seed)
        if (
            self._grows_all(rows) and ratio <= 1
        ):  # in a bootstrap, any class may be below the largest
            labels = np.flatnonzero(rows.counts >= 2).tolist()
        # A class that has grown past the largest is the measure for the next.
        return chained(
            [
                smote_to_ratio(
                    rows, label, min(ratio, 1) if at else ratio, None, self.k_neighbors, seed
                )
                for at, label in enumerate(labels)
            ]
        )

    def _grows_all(self, rows: TrainingRows) -> bool:
        return bool(self.label == "all") and "all" not in rows.classes

    def _labels(self, rows: TrainingRows) -> list[int]:
        if isinstance(self.label, list | tuple):
            return [rows.class_to_grow(label) for label in self.label]
        if not self._grows_all(rows):
            return [rows.class_to_grow(self.label)]
        if lone := [c for c, count in zip(rows.classes, rows.counts, strict=True) if count == 1]:
            warn(f"SMOTE needs two rows of a class, so it leaves {listed(lone)} as it is.")
        return [i for i, count in enumerate(rows.counts) if 2 <= count < rows.counts.max()]

    def _fit_filter(self, scheme: Scheme, data: Dataset) -> tuple[FittedFilter, Dataset]:
        """Send Java only the classes that grow, where the other rows cannot change the result."""
        grown = [] if self.options or not _is_plain_numbers(data) else _grown_classes(scheme, data)
        if not grown or class_counts(data)[grown].min() < 2:
            return super()._fit_filter(scheme, data)
        sources = take_rows(data, np.isin(class_codes(data), grown))
        fitted, result = super()._fit_filter(scheme, sources)
        values = np.concatenate([data.values, result.values[len(sources) :]])
        return fitted, replace(result, values=values, weights=np.ones(len(values)))


def _checked_percentage(percentage: Any) -> float:
    checked = checked_amount("percentage", percentage, may_be_zero=True)
    if 0 < checked <= 1:
        raise InputError(
            f"percentage={checked:g} would add only {checked:g}% more rows. Write "
            f"percentage={100 * checked:g} to add that share of the class, or ratio={checked:g} "
            "to reach that share of the largest class."
        )
    return checked


def _smote_to_sizes(rows: TrainingRows, targets: Targets, k: int, seed: int) -> Scheme:
    return chained(
        [
            smote_to_ratio(rows, label, size / rows.counts.max(), None, k, seed)
            if must_count_rows(rows, label)
            else smote(rows, label, rows.percentage_to_reach(label, size), k, seed)
            for label, size in targets.items()
            if size and size > rows.counts[label]
        ]
    )


def _is_plain_numbers(data: Dataset) -> bool:
    """SMOTE counts labels over all rows, and refuses weights."""
    return all(data.attributes[i].kind == "numeric" for i in feature_columns(data)) and not (
        data.is_sparse or is_weighted(data)
    )


def _grown_classes(scheme: Scheme, data: Dataset) -> list[int]:
    smallest = smallest_class(class_counts(data))
    numbers = [int(step.value_of("-C") or 0) for step in scheme.walk() if is_smote(step)]
    return [number - 1 if number else smallest for number in numbers]


class SMOTEUnderSampler(BaseSampler):
    """SMOTE as Chawla et al. describe it: over-sampling, then a random cut of the majority.

    Parameters
    ----------
    percentage : float, default=100
        How many minority rows to add. With 0, only the cut is made.
    ratio : float, default=1.0
        The minority's new size over the majority's. Only the original majority class is cut.
    k_neighbors : int, default=5
        The number of SMOTE's nearest neighbours.
    label : label, optional
        The class to add to. By default it is the positive class, as in :func:`evaluate`.
    sampling_strategy : str, float, dict or callable, optional
        In place of ``percentage``: the sizes before the cut, as in imbalanced-learn. "auto"
        changes nothing.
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
    Under boosting, costs or unequal row weights, it is given a bootstrap, and ``ratio`` holds on
    each one: SMOTE stops short of ``percentage`` where that would overshoot it. The minority is
    never cut, so a bootstrap that is past the ratio is left as it is. With one minority row only
    the cut is made, and with none nothing is done; a warning says so.

    In imbalanced-learn, this takes a pipeline of SMOTE and RandomUnderSampler.

    References
    ----------
    Chawla, Bowyer, Hall and Kegelmeyer (2002). "SMOTE: Synthetic Minority Over-sampling Technique".
    Journal of Artificial Intelligence Research, 16.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("credit-g")
    >>> X, y = wb.SMOTEUnderSampler().fit_resample(data.X, data.y)
    >>> y.value_counts().tolist()
    [600, 600]
    """

    _class_parameter: ClassVar[str | None] = "label"

    _sampling_type = "over-sampling"
    _amounts = ("percentage", "label")

    def __init__(
        self,
        percentage: float = 100,
        ratio: float = 1.0,
        *,
        k_neighbors: int = 5,
        label: Label | None = None,
        sampling_strategy: Strategy | None = None,
        random_state: Seed = 1,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.percentage = percentage
        self.ratio = ratio
        self.k_neighbors = k_neighbors
        self.label = label
        self.random_state = random_state
        self.sampling_strategy = sampling_strategy
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        percentage, ratio = (
            _checked_percentage(self.percentage),
            checked_amount("ratio", self.ratio),
        )
        label, seed = rows.class_to_grow(self.label), seed_from(self.random_state)
        if self.sampling_strategy == "auto" or (targets := self._targets(rows)) is None:
            grow, cut = smote_and_cut(rows, label, percentage, ratio, self.k_neighbors, seed)
            steps = [grow, cut] if percentage else [cut]
        else:
            grow = _smote_to_sizes(rows, targets, self.k_neighbors, seed)
            _, cut = smote_and_cut(rows.after(grow), label, 0, ratio)
            steps = [grow, cut]
        return chained(steps).with_option("S", seed)


def with_smote_percentage(model: Any, percentage: float, label: Any) -> Any:
    """Set it in our estimators, so that what depends on it, such as a cut or costs, follows.

    A SMOTE that names no class gets ``label``.
    """
    if not isinstance(model, WekaEstimator):
        return model
    model = clone(model)
    for part in model._parts():
        if isinstance(part, SMOTE | SMOTEUnderSampler):
            part.set_params(
                percentage=percentage,
                label=label if part.label is None else part.label,
                sampling_strategy=None,
            )
        if isinstance(part, SMOTE):
            part.set_params(ratio=None)
    return model
