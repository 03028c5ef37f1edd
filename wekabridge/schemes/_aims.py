"""From what a user says of thresholds and costs to what is asked of a rule."""

from __future__ import annotations

from typing import Any

import numpy as np

from wekabridge.data import class_counts
from wekabridge.metrics import (
    Aim,
    Costs,
    RowCosts,
    as_metric,
    check_costs,
    cost_matrix,
    cost_values,
    is_bare_matrix,
    named_classes,
)
from wekabridge.schemes._rows import TrainingRows


def sensible_costs(costs: Any, rows: TrainingRows) -> Costs:
    """Costs that a decision can follow."""
    if is_bare_matrix(costs):
        rows.require_declared_order("A cost matrix without labels")
    with rows.explaining_unknown_labels():
        matrix = cost_matrix(costs, rows.classes, rows.sizes, rows.table)
    check_costs(matrix, rows.classes, cost_values(matrix, rows.table))
    if rows.may_be_codes:
        _check_dearest_class(named_classes(costs, rows.classes), matrix, rows)
    return matrix


def _check_dearest_class(named: set[int], costs: Costs, rows: TrainingRows) -> None:
    """Costs that name every code show that the codes are the labels."""
    if 0 < len(named) < len(rows.classes) and not isinstance(costs, RowCosts):
        misses, counts = costs.sum(axis=1), class_counts(rows.table)
        dearest = np.flatnonzero(misses == misses.max())
        rows.require_rare_if_coded(int(dearest[counts[dearest].argmin()]))


def aim_of(
    rows: TrainingRows, threshold: Any, costs: Any, metric: Any, positive: Any, *, calibrate: bool
) -> Aim:
    return Aim(
        rows.class_to_help(positive),
        threshold,
        None if costs is None else sensible_costs(costs, rows),
        None if metric is None else as_metric(metric),
        bool(calibrate),
    )
