"""Saying what a target format cannot hold."""

from __future__ import annotations

from collections.abc import Iterable

from wekabridge._errors import InputError, listed, warn
from wekabridge.data._dataset import Dataset, is_weighted


def warn_of_losses(data: Dataset, target: str, others: Iterable[str] = ()) -> None:
    """Warn once of the weights and ``others`` that ``target`` has no place for."""
    lost = list(others)
    if is_weighted(data):
        lost.append("the row weights")
    if any(attribute.weight != 1 for attribute in data.attributes):
        lost.append("the attribute weights")
    if lost:
        warn(f"{target} cannot hold {'; '.join(lost)}. The Dataset and ARFF keep everything.")


def names_of(data: Dataset, *kinds: str) -> list[str]:
    return [attribute.name for attribute in data.attributes if attribute.kind in kinds]


def refuse_relational(data: Dataset, target: str) -> None:
    if names := names_of(data, "relational"):
        raise InputError(f"{target} cannot hold the relational column {listed(names)}. Use ARFF.")
