"""The schemes of SMOTE and of random under-sampling."""

from __future__ import annotations

from wekabridge.data import format_number
from wekabridge.jvm import Scheme, our_filter
from wekabridge.schemes._percentages import rows_added
from wekabridge.schemes._rows import TrainingRows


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
