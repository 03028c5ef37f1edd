"""Schemes whose settings depend on the training rows, and so are resolved at each fit."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError
from wekabridge.data._arff.tokens import format_number
from wekabridge.data._dataset import Dataset
from wekabridge.jvm._catalogue import is_a, our_filter
from wekabridge.jvm._filters import apply_filter
from wekabridge.jvm._scheme import Scheme
from wekabridge.metrics._costs import checked_matrix, matrix_rows, matrix_text, read_cost_file

ADABOOST = "weka.classifiers.meta.AdaBoostM1"
COST_SENSITIVE = "weka.classifiers.meta.CostSensitiveClassifier"
FILTERED = "weka.classifiers.meta.FilteredClassifier"
VOTE = "weka.classifiers.meta.Vote"
_MULTI_FILTER = "weka.filters.MultiFilter"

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
    filters: tuple[Scheme, ...] = ()
    #: False if the classes are merely sorted, because nobody has said how they are declared.
    order_is_declared: bool = True
    #: Whether an outer scheme, such as boosting, will give the rows weights of its own.
    reweighted: bool = False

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

    def after(self, filter: Scheme) -> TrainingRows:
        return replace(self, filters=(*self.filters, filter))

    def with_new_weights(self) -> TrainingRows:
        return replace(self, reweighted=True)

    @property
    def may_have_weights(self) -> bool:
        return (
            self.reweighted
            or (self.data is not None and self.data._is_weighted)
            or any(step.short_name == "ClassBalancer" for step in _steps(self.filters))
        )

    @cached_property
    def _codes_and_weights(self) -> tuple[Ints, Floats]:
        rows = slice(None) if self.rows is None else self.rows
        if not self.filters:
            return self.table._codes[rows], self.table.weights[rows]
        data = self.table._take(rows)
        for filter in _steps(self.filters) if self.may_have_weights else [chained(self.filters)]:
            if not _takes_weights(filter):  # the bootstrap that Weka draws instead is unknown here
                data = replace(data, weights=np.ones(len(data)))
            data = apply_filter(filter, data)
        return data._codes, data.weights

    @property
    def counts(self) -> Ints:
        """The number of rows in each class."""
        return np.bincount(self._codes_and_weights[0] + 1, minlength=len(self.classes) + 1)[1:]

    @property
    def sizes(self) -> Floats:
        """The weight of each class."""
        codes, weights = self._codes_and_weights
        return np.bincount(codes + 1, weights, len(self.classes) + 1)[1:].astype(float)

    def smote_sources(self, label: int) -> int:
        """How many rows SMOTE draws on. It takes a missing class for the first."""
        return int((np.maximum(self._codes_and_weights[0], 0) == label).sum())

    def percentage_to_reach(self, label: int, goal: int) -> float:
        sources = self.smote_sources(label)
        return percentage_to_reach(sources, sources + goal - int(self.counts[label]))

    def largest_besides(self, label: int) -> int:
        return int(np.argmax(np.where(np.arange(len(self.classes)) == label, -1, self.counts)))

    def require_declared_order(self, what: str) -> None:
        if not self.order_is_declared:
            raise InputError(
                f"{what} depends on the class order, which y does not declare. {DECLARE_CLASSES}"
            )

    @contextmanager
    def explaining_unknown_labels(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if self.order_is_declared or not str(error).startswith("There is no class"):
                raise
            raise InputError(f"{error} {DECLARE_CLASSES}") from None


Recipe = Callable[[TrainingRows], Scheme]


def chained(filters: Sequence[Scheme]) -> Scheme:
    if len(filters) <= 1:
        return filters[0] if filters else Scheme("weka.filters.AllFilter")
    return Scheme(_MULTI_FILTER, tuple(part for f in filters for part in ("-F", f)))


def _steps(filters: Sequence[Scheme]) -> Iterator[Scheme]:
    for filter in filters:
        yield from _steps(filter.members) if filter.name == _MULTI_FILTER else [filter]


def _takes_weights(filter: Scheme) -> bool:
    return is_a(filter.name, "weka.core.WeightedInstancesHandler")


def filtered(base: Scheme, *filters: Scheme, weighted: bool = False) -> Scheme:
    steps = list(_steps(filters))
    if not weighted or all(map(_takes_weights, steps)):
        return Scheme(FILTERED, ("-F", chained(filters)), base)
    # Weka draws a weighted bootstrap for a filter that needs one, but not inside a MultiFilter.
    for step in reversed(steps):
        base = filtered(base, step)
    return base


def cost_sensitive(base: Scheme, costs: Floats) -> Scheme:
    return Scheme(COST_SENSITIVE, ("-cost-matrix", matrix_text(costs)), base)


def voting(members: Sequence[Scheme], rule: str = "AVG") -> Scheme:
    return Scheme(VOTE, (*(part for member in members for part in ("-B", member)), "-R", rule))


def bag_of_words(base: Scheme) -> Scheme:
    # The prefix keeps a word from clashing with the name of a column.
    options = ("-L", "-W", "500", "-P", "word:")
    return filtered(base, Scheme("weka.filters.unsupervised.attribute.StringToWordVector", options))


def smote(label: int | None, percentage: float, k: int = 5, seed: int = 1) -> Scheme:
    """``label`` is an index into the classes, or None for the smallest."""
    chosen = "0" if label is None else str(label + 1)
    options = ("-C", chosen, "-K", str(k), "-P", format_number(float(percentage)), "-S", str(seed))
    return Scheme(our_filter("FastSMOTE"), options)


def subsample(label: int, count: int, seed: int = 1) -> Scheme:
    return Scheme(
        our_filter("ClassSubsample"), ("-C", str(label + 1), "-N", str(count), "-S", str(seed))
    )


def smote_and_cut(
    rows: TrainingRows, label: int, percentage: float, ratio: float, k: int = 5, seed: int = 1
) -> list[Scheme]:
    """SMOTE, then cut the original majority until the class is ``ratio`` times its size."""
    kept = round((rows.counts[label] + rows_added(rows.smote_sources(label), percentage)) / ratio)
    return [smote(label, percentage, k, seed), subsample(rows.largest_besides(label), kept, seed)]


def rows_added(size: int, percentage: float) -> int:
    """How many rows SMOTE adds to a class, with its own rounding."""
    whole = math.floor(percentage / 100)
    return whole * size + int((percentage / 100 - whole) * size)


def percentage_to_reach(size: int, goal: int) -> float:
    """The shortest percentage with which SMOTE brings a class to exactly ``goal`` rows."""
    extra = max(0, goal - size)
    candidates = (
        (100 * extra * 10**digits // size + step) / 10**digits
        for digits in range(12)
        for step in (0, 1)
    )
    return float(next(p for p in candidates if rows_added(size, p) == extra))


def with_checked_costs(
    scheme: Scheme, classes: Sequence[Any] | None, default: Floats | None = None
) -> Scheme:
    """Spell out and check every cost matrix, as Weka fills in a faulty one without a word."""
    changes_classes = (
        "MultiClass" in scheme.name or "-doNotCheckForModifiedClassAttribute" in scheme.options
    )
    inner = (
        None if changes_classes or not scheme.name.startswith("weka.classifiers.meta.") else classes
    )
    scheme = scheme.map_members(lambda member: with_checked_costs(member, inner, default))
    if scheme.name != COST_SENSITIVE:
        return scheme
    if (text := scheme.value_of("-cost-matrix")) is not None:
        if text.startswith("[") and not text.endswith("]"):
            raise InputError('Put the cost matrix in double quotes: -cost-matrix "[0 1; 5 0]".')
        costs = checked_matrix(matrix_rows(text), classes)
    elif (path := scheme.value_of("-C")) is not None:
        costs = checked_matrix(read_cost_file(path), classes)
    elif default is not None:
        costs = default
    else:
        raise InputError(
            'CostSensitiveClassifier needs costs: add -cost-matrix "[0 1; 5 0]" to it, or give '
            "--costs (costs= in Python)."
        )
    return scheme.without("-C").with_option("cost-matrix", matrix_text(costs))


def depends_on_class_order(scheme: Scheme) -> bool:
    return any(
        part.name == COST_SENSITIVE
        or (part.is_smote and part.value_of("-C") not in (None, "0"))
        or part.short_name == "ClassSubsample"
        for part in scheme.walk()
    )
