"""Framing: what a comparison knows besides the values of its cells."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wekabridge._errors import InputError, shown
from wekabridge.comparison._lineup import Role
from wekabridge.metrics import METRICS, Metric, as_metric


def _forgotten(tally: Any, label: int) -> float:
    raise InputError("A comparison keeps the values of its metrics, and not their functions.")


def recorded_metric(name: str, *, higher_is_better: bool = True) -> Metric:
    """One whose values were computed elsewhere."""
    return Metric(name, name, _forgotten, higher_is_better=higher_is_better)


@dataclass(frozen=True)
class Framing:
    """Pickles of a Comparison hold this class."""

    #: Those that the user asked for, be they ours or their own.
    metrics: tuple[Metric, ...] = ()
    roles: Mapping[str, Role] = field(default_factory=dict)
    #: The file that the results were read from, if they were not computed here.
    source: str = ""
    notes: tuple[str, ...] = ()

    @property
    def own_metrics(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.name not in METRICS]

    def without_code(self) -> Framing:
        """So that a result can be pickled, and does not depend on the user's functions."""
        metrics = tuple(replace(metric, compute=_forgotten) for metric in self.metrics)
        return replace(self, metrics=metrics)


def asked_metrics(metrics: Any) -> list[Metric]:
    if isinstance(metrics, Mapping):
        asked = [replace(as_metric(m), name=name, title=name) for name, m in metrics.items()]
    else:
        given = metrics if isinstance(metrics, list | tuple) else [metrics]
        asked = [as_metric(metric) for metric in given if metric is not None]
    names = [metric.name for metric in asked]
    for metric in asked:
        if (
            names.count(metric.name) > 1
            or METRICS.get(metric.name, metric).compute != metric.compute
            or metric.name in LABELS
        ):
            raise InputError(
                f"The name {shown(metric.name)} is taken. Give the metric another, as in "
                "metrics={'mine': function}."
            )
    return asked


#: The columns of a comparison's tables that hold no metric.
LABELS = ("dataset", "scheme", "seed", "fold", "positive", "status", "cause")
