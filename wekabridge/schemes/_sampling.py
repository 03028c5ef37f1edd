"""The schemes of SMOTE and of random under-sampling."""

from __future__ import annotations

from wekabridge.io import format_number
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


def smote_to_ratio(
    label: int | None, ratio: float, most: float | None = None, k: int = 5, seed: int = 1
) -> Scheme:
    """A SMOTE that counts the rows that it is given, and adds at most ``most`` percent."""
    return smote(label, 0, k, seed).with_option("P", most).with_option("R", ratio)


def must_count_rows(rows: TrainingRows, label: int) -> bool:
    """Whether a ratio must be left to SMOTE itself, as its rows cannot be counted beforehand.

    A class that is too small from the start gets a plain SMOTE, which refuses it.
    """
    return not rows.counts_hold_for(smote(label, 0)) and rows.smote_sources(label) >= 2


def smote_and_cut(
    rows: TrainingRows, label: int, percentage: float, ratio: float, k: int = 5, seed: int = 1
) -> list[Scheme]:
    """SMOTE, then cut the original majority until the class is ``ratio`` times its size."""
    kept = round((rows.counts[label] + rows_added(rows.smote_sources(label), percentage)) / ratio)
    cut = subsample(rows.largest_besides(label), kept, seed)
    if must_count_rows(rows, label) if percentage else not rows.counts_hold_for(cut):
        cut = cut.without("-N").with_option("M", label + 1).with_option("R", ratio)
        return [smote_to_ratio(label, ratio, percentage, k, seed), cut]
    return [smote(label, percentage, k, seed), cut]
