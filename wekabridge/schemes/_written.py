"""Schemes that the user wrote as text, with their cost matrices checked."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

from wekabridge.jvm import Scheme
from wekabridge.schemes._costs import has_costs, with_checked_costs, with_costs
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
        give = None if self.costs is None else partial(with_costs, costs=self.costs, rows=rows)
        return with_checked_costs(self.scheme, rows.classes, give)


def depends_on_class_order(scheme: Scheme) -> bool:
    return has_costs(scheme) or any(map(names_a_class, scheme.walk()))
