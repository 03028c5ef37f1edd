"""Schemes that the user wrote as text, with their cost matrices checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge.jvm import Scheme
from wekabridge.metrics import checked_matrix, cost_matrix, matrix_rows, matrix_text, read_cost_file
from wekabridge.schemes._combining import COST_SENSITIVE
from wekabridge.schemes._rows import TrainingRows
from wekabridge.schemes._samplers import names_a_class


@dataclass(frozen=True)
class WrittenScheme:
    """A scheme given as text. ``costs`` go to a CostSensitiveClassifier with none."""

    scheme: Scheme
    costs: Any = None

    def __call__(self, rows: TrainingRows) -> Scheme:
        if not has_costs(self.scheme):
            return self.scheme
        costs = None if self.costs is None else cost_matrix(self.costs, rows.classes, rows.sizes)
        return with_checked_costs(self.scheme, rows.classes, costs)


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


def has_costs(scheme: Scheme) -> bool:
    return any(part.name == COST_SENSITIVE for part in scheme.walk())


def depends_on_class_order(scheme: Scheme) -> bool:
    return has_costs(scheme) or any(map(names_a_class, scheme.walk()))
