"""Cost-sensitive schemes. Each remembers how its costs were stated, for the rerun."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from wekabridge._errors import InputError
from wekabridge.data import Dataset, column_names
from wekabridge.jvm import Scheme, is_a
from wekabridge.metrics import (
    RowCosts,
    checked_matrix,
    column_numbers,
    cost_matrix,
    matrix_rows,
    matrix_text,
    read_cost_file,
)
from wekabridge.schemes._combining import COST_SENSITIVE
from wekabridge.schemes._rows import TrainingRows
from wekabridge.schemes._samplers import changes_columns


class StatedCosts(NamedTuple):
    costs: Any
    #: The weight of each class in the training rows.
    sizes: Sequence[float]
    #: The matrix that was made of them.
    text: str
    #: The columns of the training table, if a cost comes from one of them.
    columns: Sequence[str] = ()


def cost_sensitive(base: Scheme, costs: Any, rows: TrainingRows) -> Scheme:
    return with_costs(Scheme(COST_SENSITIVE, base=base), costs, rows)


def with_costs(scheme: Scheme, costs: Any, rows: TrainingRows) -> Scheme:
    with rows.explaining_unknown_labels():
        matrix = cost_matrix(costs, rows.classes, rows.sizes, rows.table)
    if not isinstance(matrix, RowCosts):
        return _with_matrix(scheme, matrix.tolist(), costs, rows.sizes.tolist())
    names = column_names(rows.table)
    return _with_matrix(scheme, matrix.numbered(names), costs, rows.sizes.tolist(), names)


def _with_matrix(
    scheme: Scheme,
    cells: Sequence[Sequence[float | str]],
    costs: Any,
    sizes: Sequence[float] = (),
    columns: Sequence[str] = (),
) -> Scheme:
    origin = StatedCosts(costs, sizes, matrix_text(cells), columns)
    return replace(scheme.without("-C").with_option("cost-matrix", origin.text), origin=origin)


def stated_costs(scheme: Scheme) -> StatedCosts | None:
    """None also if its matrix has been replaced since."""
    origin = scheme.origin
    is_current = isinstance(origin, StatedCosts) and origin.text == scheme.value_of("-cost-matrix")
    return origin if is_current else None


def has_costs(scheme: Scheme) -> bool:
    return any(part.name == COST_SENSITIVE for part in scheme.walk())


def lacks_costs(scheme: Scheme) -> bool:
    """Whether some CostSensitiveClassifier in it has none of its own."""
    parts = (part for part in scheme.walk() if part.name == COST_SENSITIVE)
    return any(not (part.value_of("-cost-matrix") or part.value_of("-C")) for part in parts)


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
        rows = read_cost_file(path, None if classes is None else len(classes))
        return _with_matrix(scheme, checked_matrix(rows, classes), path)
    if give_default is None:
        raise InputError(
            'CostSensitiveClassifier needs costs: add -cost-matrix "[0 1; 5 0]" to it, or give '
            "--costs (costs= in Python)."
        )
    return give_default(scheme)


def has_row_costs(scheme: Scheme) -> bool:
    return scheme.name == COST_SENSITIVE and bool(
        column_numbers(scheme.value_of("-cost-matrix") or "")
    )


def check_row_costs(scheme: Scheme, data: Dataset, *, is_filtered: bool = False) -> None:
    """Weka would train on a missing or negative cost without a word."""
    if has_row_costs(scheme) and not is_filtered:
        cells = checked_matrix(matrix_rows(scheme.value_of("-cost-matrix") or ""), None)
        costs = RowCosts.of(cells, data, by_position=True)
        values = costs.values_in(data)
        is_negative = ((costs.of_class(actual, values) < 0).any() for actual in range(len(cells)))
        if "-M" not in scheme.options and (len(cells) > 2 or any(is_negative)):
            raise InputError(
                "Weka can reweight rows by costs from a column only for two classes, and costs of "
                "0 or more. Decide by least expected cost instead, with ThresholdClassifier or -M."
            )
    elif has_row_costs(scheme) and (stated := stated_costs(scheme)) and stated.columns:
        raise InputError(
            "The costs come from a column, which a filter around CostSensitiveClassifier may move "
            "or change. Put the filter inside CostSensitiveClassifier."
        )
    is_filtered = is_filtered or changes_columns(scheme)
    for member in scheme.members:
        check_row_costs(member, data, is_filtered=is_filtered)
