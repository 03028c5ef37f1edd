"""Recipes: schemes whose settings follow the training rows, and so are resolved at each fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, UnknownNameError
from wekabridge.data import (
    Dataset,
    class_codes,
    class_count,
    class_counts,
    find_label,
    is_weighted,
    names_of,
    take_rows,
)
from wekabridge.jvm import Scheme, apply_filter, is_a
from wekabridge.metrics import default_positive
from wekabridge.schemes._combining import chained, filter_steps, takes_weights
from wekabridge.schemes._percentages import percentage_to_reach
from wekabridge.schemes._samplers import effect_of, has_fixed_counts

DECLARE_CLASSES = (
    "scikit-learn may pass y on as sorted codes, so give the estimator classes=[...], with the "
    "labels in their declared order."
)


@dataclass(frozen=True)
class TrainingRows:
    """The rows that a scheme is about to be trained on. Nothing is computed until it is asked."""

    #: None if the scheme is only being shown.
    data: Dataset | None
    rows: Ints | None = None
    #: The positive class of the task. Without one, it is the table's default.
    positive: int | None = None
    filters: tuple[Scheme, ...] = ()
    #: False if the classes are merely sorted, because nobody has said how they are declared.
    order_is_declared: bool = True
    #: Whether an outer scheme, such as boosting, will give the rows weights of its own.
    reweighted: bool = False
    #: Whether an outer scheme may pass on a sample of the rows, as bagging does.
    resampled: bool = False
    #: Whether the classes 0, 1 and so on may be scikit-learn's codes for other labels.
    may_be_codes: bool = False

    @property
    def table(self) -> Dataset:
        if self.data is None:
            raise InputError(
                "This scheme depends on the training rows. Fit it first, or give data."
            )
        return self.data

    @property
    def classes(self) -> list[Any]:
        return self.table.classes

    def class_to_help(self, label: Any = None) -> int:
        """The class that a remedy or a threshold names, or else the positive one."""
        if label is not None:
            with self.explaining_unknown_labels():
                index = find_label(label, self.classes)
            self.require_rare_if_coded(index)
            return index
        if self.positive is None:
            return default_positive(class_counts(self.table))
        return self.positive

    def class_to_grow(self, label: Any = None) -> int:
        """As ``class_to_help``, but a sampler adds to the largest class only if it names it."""
        index, counts = self.class_to_help(label), class_counts(self.table)
        is_largest = label is None and counts[index] == counts.max()
        return default_positive(counts) if is_largest else index

    def class_option(self, label: Any = None) -> int | None:
        """``class_to_grow``, or None where Weka's default, the smallest class, is that one."""
        if label is None and self.data is None:
            return None
        index, counts = self.class_to_grow(label), replace(self, filters=()).counts
        return None if label is None and index == smallest_class(counts) else index

    def class_to_match(self) -> int | None:
        """The class by which samples are sized, or None if that is the smallest, as by default.

        It differs where a still smaller class, such as a mistyped label, has rows.
        """
        if self.data is None or len(self.classes) <= 2:
            return None
        index, counts = self.class_to_grow(), replace(self, filters=()).counts
        is_passed = np.count_nonzero(counts) > 2 and counts[index] > counts[smallest_class(counts)]
        return index if is_passed else None

    @property
    def has_unlabelled(self) -> bool:
        return self.data is not None and bool((class_codes(self.data) < 0).any())

    @property
    def has_gaps(self) -> bool:
        """Whether a cell or a class is missing or infinite, or a column holds dates."""
        if self.data is None:
            return False
        cells = self.data.values.data if self.data.is_sparse else self.data.values
        return bool(names_of(self.data, "date")) or not np.isfinite(cells).all()

    def after(self, filter: Scheme) -> TrainingRows:
        return replace(self, filters=(*self.filters, filter))

    def with_new_weights(self, *, may_resample: bool = True) -> TrainingRows:
        return replace(self, reweighted=True, resampled=self.resampled or may_resample)

    def counts_hold_for(self, filter: Scheme) -> bool:
        """Whether this filter, coming next, is sure to be given rows with these ``counts``.

        FilteredClassifier draws a bootstrap of unequally weighted rows for a filter that cannot
        use weights, and it replaces the filters' seeds.
        """
        weights = self.table.weights[slice(None) if self.rows is None else self.rows]
        unequal, reseeded = self.reweighted or bool((weights != weights[:1]).any()), False
        for step in filter_steps(self.filters):
            reseeded = reseeded or is_a(step.name, "weka.core.Randomizable")
            if (unequal and not takes_weights(step)) or (reseeded and not has_fixed_counts(step)):
                return False
            unequal = unequal or effect_of(step) == "reweights"
        return not self.resampled and (not unequal or takes_weights(filter))

    @property
    def may_have_weights(self) -> bool:
        return (
            self.reweighted
            or (self.data is not None and is_weighted(self.data))
            or any(effect_of(step) == "reweights" for step in filter_steps(self.filters))
        )

    @cached_property
    def _codes_and_weights(self) -> tuple[Ints, Floats]:
        rows = slice(None) if self.rows is None else self.rows
        if not self.filters:
            return class_codes(self.table)[rows], self.table.weights[rows]
        data = take_rows(self.table, rows)
        for filter in (
            filter_steps(self.filters) if self.may_have_weights else [chained(self.filters)]
        ):
            if not takes_weights(filter):  # the bootstrap that Weka draws instead is unknown here
                data = replace(data, weights=np.ones(len(data)))
            data = apply_filter(filter, data)
        return class_codes(data), data.weights

    @property
    def counts(self) -> Ints:
        """The number of rows in each class."""
        return np.bincount(self._codes_and_weights[0] + 1, minlength=class_count(self.table) + 1)[
            1:
        ]

    @property
    def sizes(self) -> Floats:
        """The weight of each class."""
        codes, weights = self._codes_and_weights
        return np.bincount(codes + 1, weights, class_count(self.table) + 1)[1:].astype(float)

    def percentage_to_reach(self, label: int, goal: int) -> float:
        return percentage_to_reach(int(self.counts[label]), goal)

    def largest_besides(self, label: int) -> int:
        return int(np.argmax(np.where(np.arange(len(self.classes)) == label, -1, self.counts)))

    def require_declared_order(self, what: str) -> None:
        if not self.order_is_declared:
            raise InputError(
                f"{what} depends on the class order, which y does not declare. {DECLARE_CLASSES}"
            )

    def require_rare_if_coded(self, favoured: int) -> None:
        """With the labels 1 and 2, the code 1 is the label 2, so the wrong class may be helped."""
        if self.may_be_codes and (counts := class_counts(self.table))[favoured] > counts.min():
            raise InputError(
                f"The class {favoured} is to be favoured, but it is not the rarest in y, so it may "
                f"stand for another label. {DECLARE_CLASSES} If y holds the labels themselves, "
                f"that is classes={self.classes}."
            )

    @contextmanager
    def explaining_unknown_labels(self) -> Iterator[None]:
        try:
            yield
        except UnknownNameError as error:
            if self.order_is_declared:
                raise
            raise InputError(f"{error} {DECLARE_CLASSES}") from None


def smallest_class(sizes: Ints | Floats) -> int:
    """The class that Weka's samplers take by default."""
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


Recipe = Callable[[TrainingRows], Scheme]
