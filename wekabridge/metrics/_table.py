"""The table of metrics. Every result, test and report takes its metrics from here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, SupportsIndex

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, listed, unknown
from wekabridge._pickling import pickled, reduced
from wekabridge.metrics._counts import kappa, ratio, weighted_average
from wekabridge.metrics._numbers import NumericTally
from wekabridge.metrics._predictions import take_predictions, with_repeats
from wekabridge.metrics._tally import Tally


@pickled
@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    #: From a tally and the index of a class, which an overall metric ignores.
    compute: Callable[[Any, int], Any]
    per_class: bool = False
    higher_is_better: bool = True
    needs_costs: bool = False
    #: Whether it is undefined where a class is never predicted.
    needs_a_decision: bool = False
    #: Whether it follows from the scores alone, so that no threshold changes it.
    of_scores: bool = False
    #: Whether it counts only one kind of mistake, so that a useless model can have its best value.
    one_sided: bool = False
    #: The kind of class that it is for.
    kind: Literal["nominal", "numeric", "any"] = "nominal"

    @property
    def sign(self) -> int:
        """What to multiply it by, so that higher is better."""
        return 1 if self.higher_is_better else -1

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """Pickle a row of the table by its name, which outlasts its code."""
        if METRICS.get(self.name) is self:
            return reduced("named metric", {"name": self.name})
        return super().__reduce_ex__(protocol)


def _of_class(name: str, title: str, **traits: Any) -> Metric:
    return Metric(name, title, lambda t, label: t.by_counts[name][label], per_class=True, **traits)


def _overall(name: str, title: str, compute: Callable[[Any], Any], **traits: Any) -> Metric:
    return Metric(name, title, lambda t, _: compute(t), **traits)


def _mean_of(name: str) -> Callable[[Tally], float]:
    return lambda t: t.mean_over_classes(t.by_counts[name])


_ROWS = (
    _of_class("precision", "Precision", needs_a_decision=True, one_sided=True),
    _of_class("recall", "Recall", one_sided=True),
    _of_class("fp_rate", "FP rate", higher_is_better=False, one_sided=True),
    _of_class("specificity", "Specificity", one_sided=True),
    _of_class("f1", "F1", needs_a_decision=True),
    _of_class("mcc", "MCC", needs_a_decision=True),
    Metric(
        "roc_auc", "ROC area", lambda t, label: t.areas(label)[0], per_class=True, of_scores=True
    ),
    Metric(
        "prc_auc", "PRC area", lambda t, label: t.areas(label)[1], per_class=True, of_scores=True
    ),
    _overall("accuracy", "Accuracy", lambda t: ratio(np.trace(t.confusion), t.total_weight)),
    _overall("kappa", "Kappa", lambda t: kappa(t.confusion)),
    _overall("balanced_accuracy", "Balanced accuracy", _mean_of("recall")),
    _overall("g_mean", "G-mean", Tally.g_mean),
    _overall("macro_f1", "Macro F1", _mean_of("f1"), needs_a_decision=True),
    _overall("mae", "MAE", lambda t: t.mae(), higher_is_better=False, of_scores=True, kind="any"),
    _overall(
        "rmse", "RMSE", lambda t: t.rmse(), higher_is_better=False, of_scores=True, kind="any"
    ),
    _overall(
        "total_cost", "Total cost", Tally.total_cost, higher_is_better=False, needs_costs=True
    ),
    _overall(
        "average_cost",
        "Average cost",
        Tally.average_cost,
        higher_is_better=False,
        needs_costs=True,
    ),
    _overall("brier", "Brier score", Tally.brier, higher_is_better=False, of_scores=True),
    _overall("log_loss", "Log loss", Tally.log_loss, higher_is_better=False, of_scores=True),
    _overall(
        "threshold_cost",
        "Cost at threshold",
        Tally.threshold_cost,
        higher_is_better=False,
        needs_costs=True,
        of_scores=True,
    ),
    _overall("correlation", "Correlation", NumericTally.correlation, kind="numeric"),
    _overall("rae", "RAE", NumericTally.rae, higher_is_better=False, kind="numeric"),
    _overall("rrse", "RRSE", NumericTally.rrse, higher_is_better=False, kind="numeric"),
)
METRICS = {metric.name: metric for metric in _ROWS}
#: The metrics that a short table shows.
HEADLINE = ("accuracy", "precision", "recall", "f1", "roc_auc", "prc_auc")
NUMERIC_HEADLINE = ("correlation", "mae", "rmse", "rae", "rrse")


def headline_among(names: Collection[str]) -> list[str]:
    """Those of the metrics at hand that a short table shows."""
    # The Experimenter records the other four for a class with labels too.
    usual = NUMERIC_HEADLINE if "correlation" in names else (*HEADLINE, "total_cost")
    return [name for name in usual if name in names]


def comparable_among(names: Collection[str]) -> list[str]:
    """The headline metrics, with a cost that does not grow with the number of rows."""
    return ["average_cost" if name == "total_cost" else name for name in headline_among(names)]


def leading_among(names: Collection[str], sought: str | None) -> str:
    """The metric that a trained model is judged by. ``sought`` is what it was tuned for."""
    if "correlation" in names:
        return "rmse"
    return next(n for n in ("average_cost", sought, "balanced_accuracy") if n and n in names)


def check_fits_class(metric: Metric, *, is_numeric: bool) -> None:
    if metric.kind == ("nominal" if is_numeric else "numeric"):
        other = "a class with labels" if is_numeric else "a numeric class"
        instead = NUMERIC_HEADLINE if is_numeric else HEADLINE
        raise InputError(f"The metric {metric.name} is for {other}. Use one of {listed(instead)}.")


def find_metric(name: str) -> Metric | None:
    """By its name or its title, in any letter case."""

    def folded(text: str) -> str:
        return text.casefold().replace("-", "_").replace(" ", "_")

    return next((m for m in _ROWS if folded(str(name)) in (m.name, folded(m.title))), None)


def metric_named(name: str) -> Metric:
    if (metric := find_metric(name)) is None:
        raise unknown("metric", name, METRICS)
    return metric


def titles_of(names: Iterable[str]) -> list[str]:
    return [METRICS[name].title for name in names]


class Measures(Tally):
    """The value of each metric in the table, as plain numbers and arrays."""

    def value(self, metric: str | Metric) -> float:
        """A per-class metric is the positive class's."""
        known = METRICS[metric] if isinstance(metric, str) else metric
        return float(known.compute(self, self.positive))

    def deciding(self, decisions: Ints) -> Measures:
        """The same ``rows`` with other decisions."""
        return Measures(replace(self.rows, predicted=decisions), self.costs, self.positive)

    @cached_property
    def by_class(self) -> dict[str, Floats]:
        labels = range(len(self.sizes))
        return {
            metric.name: np.array([metric.compute(self, label) for label in labels])
            for metric in METRICS.values()
            if metric.per_class
        }

    @property
    def weighted(self) -> dict[str, float]:
        sizes = self.confusion.sum(axis=1)
        return {name: weighted_average(values, sizes) for name, values in self.by_class.items()}

    @property
    def overall(self) -> dict[str, float]:
        return {m.name: self.value(m.name) for m in self._applicable() if not m.per_class}

    def for_positive(self) -> dict[str, float]:
        """One row of a table of results: the positive class's metrics, and the overall ones."""
        return {metric.name: self.value(metric.name) for metric in self._applicable()}

    def _applicable(self) -> list[Metric]:
        return [
            m
            for m in METRICS.values()
            if m.kind != "numeric" and (self.costs is not None or not m.needs_costs)
        ]

    @cached_property
    def per_repeat(self) -> Measures:
        """The same rows, weighted so that every count and sum is a mean over the repeats."""
        if self.repeats == 1:
            return self
        shared = replace(self.predictions, weights=self.predictions.weights / self.repeats)
        return Measures(with_repeats(shared, 1), self.costs, self.positive)

    def gains(self, rows: Floats, label: int) -> dict[str, Floats]:
        """What the highest scores hold, for each number of rows. Each repeat is ranked alone."""
        rankings = [repeat.ranking(label) for repeat in self.by_repeat()]
        hits = np.mean([ranking.hits_among(rows) for ranking in rankings], axis=0)
        gain = ratio(hits, np.mean([ranking.positives for ranking in rankings]))
        share = rows / (self.total_weight / self.repeats)
        columns = {"rows": rows, "share": share, "precision": hits / rows, "gain": gain}
        return columns | {"lift": gain / share}

    def by_fold(self, folds: int) -> Iterator[Measures]:
        return (
            Measures(part, self.costs, self.positive) for part in _by_fold(self.predictions, folds)
        )

    def by_repeat(self) -> Iterator[Measures]:
        folds = self.predictions.folds
        repeats = replace(
            self.predictions, folds=folds * self.repeats // (folds.max(initial=0) + 1)
        )
        return (
            Measures(part, self.costs, self.positive) for part in _by_fold(repeats, self.repeats)
        )


class NumericMeasures(NumericTally):
    """The sibling of ``Measures`` for a numeric class."""

    def value(self, metric: str | Metric) -> float:
        known = METRICS[metric] if isinstance(metric, str) else metric
        return float(known.compute(self, 0))

    def for_positive(self) -> dict[str, float]:
        return {name: self.value(name) for name in NUMERIC_HEADLINE}

    def by_fold(self, folds: int) -> Iterator[NumericMeasures]:
        return map(NumericMeasures, _by_fold(self.predictions, folds))


def _by_fold(predictions: Any, count: int) -> Iterator[Any]:
    order = np.argsort(predictions.folds, kind="stable")
    for rows in np.split(order, np.searchsorted(predictions.folds[order], np.arange(1, count))):
        yield with_repeats(take_predictions(predictions, rows), 1)
