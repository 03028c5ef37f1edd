"""Cost-sensitive schemes. Each remembers how its costs were stated, for the rerun."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge.jvm import Scheme, is_a
from wekabridge.metrics import checked_matrix, cost_matrix, matrix_rows, matrix_text, read_cost_file
from wekabridge.schemes._combining import COST_SENSITIVE
from wekabridge.schemes._rows import TrainingRows


class StatedCosts(NamedTuple):
    costs: Any
    #: The weight of each class in the training rows.
    sizes: Sequence[float]
    #: The matrix that was made of them.
    text: str


def cost_sensitive(base: Scheme, costs: Any, rows: TrainingRows) -> Scheme:
    return with_costs(Scheme(COST_SENSITIVE, base=base), costs, rows)


def with_costs(scheme: Scheme, costs: Any, rows: TrainingRows) -> Scheme:
    with rows.explaining_unknown_labels():
        matrix = cost_matrix(costs, rows.classes, rows.sizes)
    return _with_matrix(scheme, matrix, costs, rows.sizes.tolist())


def _with_matrix(scheme: Scheme, matrix: Floats, costs: Any, sizes: Sequence[float] = ()) -> Scheme:
    origin = StatedCosts(costs, sizes, matrix_text(matrix))
    return replace(scheme.without("-C").with_option("cost-matrix", origin.text), origin=origin)


def stated_costs(scheme: Scheme) -> StatedCosts | None:
    """None also if its matrix has been replaced since."""
    origin = scheme.origin
    is_current = isinstance(origin, StatedCosts) and origin.text == scheme.value_of("-cost-matrix")
    return origin if is_current else None


def has_costs(scheme: Scheme) -> bool:
    return any(part.name == COST_SENSITIVE for part in scheme.walk())


def with_checked_costs(
    scheme: Scheme,
    classes: Sequence[Any] | None,
    give_default: Callable[[Scheme], Scheme] | None = None,
) -> Scheme:
    """Spell out and check every cost matrix, as Weka fills in a faulty one without a word."""
    keeps_classes = scheme.name.startswith("weka.classifiers.meta.") and not (
        is_a(scheme.name, "weka.classifiers.meta.MultiClassClassifier")
        or "-doNotCheckForModifiedClassAttribute" in scheme.options
    )
    inner = classes if keeps_classes else None
    scheme = scheme.map_members(lambda member: with_checked_costs(member, inner, give_default))
    if scheme.name != COST_SENSITIVE or stated_costs(scheme) is not None:
        return scheme
    if (text := scheme.value_of("-cost-matrix")) is not None:
        if text.startswith("[") and not text.endswith("]"):
            raise InputError('Put the cost matrix in double quotes: -cost-matrix "[0 1; 5 0]".')
        return _with_matrix(scheme, checked_matrix(matrix_rows(text), classes), text)
    if (path := scheme.value_of("-C")) is not None:
        return _with_matrix(scheme, checked_matrix(read_cost_file(path), classes), path)
    if give_default is None:
        raise InputError(
            'CostSensitiveClassifier needs costs: add -cost-matrix "[0 1; 5 0]" to it, or give '
            "--costs (costs= in Python)."
        )
    return give_default(scheme)
