"""The schemes of SMOTE and of random sampling."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from wekabridge.io import format_number
from wekabridge.jvm import Scheme, our_class, our_filter
from wekabridge.schemes._percentages import rows_added
from wekabridge.schemes._rows import TrainingRows
from wekabridge.schemes._samplers import CLASS_RESAMPLE, SKIP_GAPS, SPREAD_SUBSAMPLE


def smote(
    rows: TrainingRows, label: int | None, percentage: float, k: int = 5, seed: int = 1
) -> Scheme:
    """``label`` is an index into the classes, or None for the smallest."""
    chosen = "0" if label is None else str(label + 1)
    options = ("-C", chosen, "-K", str(k), "-P", format_number(float(percentage)), "-S", str(seed))
    return Scheme(our_filter("FastSMOTE"), (*options, SKIP_GAPS) if rows.has_gaps else options)


def subsample(label: int, count: int, seed: int = 1) -> Scheme:
    return Scheme(
        our_filter("ClassSubsample"), ("-C", str(label + 1), "-N", str(count), "-S", str(seed))
    )


def aimed(scheme: Scheme, rows: TrainingRows) -> Scheme:
    """One of our ensembles or directed samplers, told the minority if it is not the smallest."""
    label = rows.class_to_match()
    return scheme if label is None else scheme.with_option("positive", label + 1)


def with_targets(scheme: Scheme, sizes: Mapping[int, int | None]) -> Scheme:
    """One of our samplers, told which classes to sample, and to what size if it can reach one."""
    entries = (f"{at + 1}" if n is None else f"{at + 1}:{n}" for at, n in sorted(sizes.items()))
    return scheme.with_option("targets", ",".join(entries))


def resized(sizes: Mapping[int, int | None], seed: int = 1) -> Scheme:
    """Drop or copy random rows until these classes have these sizes."""
    return with_targets(Scheme(our_class(CLASS_RESAMPLE)), sizes).with_option("S", seed)


def levelled(rows: TrainingRows, size: float, seed: int = 1) -> Scheme:
    """Give each class this size, but keep a class below the minority in proportion to it."""
    sizes, label = rows.sizes, rows.class_to_match()
    shares = np.sign(sizes) if label is None else np.minimum(1, sizes / sizes[label])
    return resized({at: round(size * share) for at, share in enumerate(shares) if share}, seed)


def spread_subsample(rows: TrainingRows, spread: float, most: float = 0) -> Scheme:
    """Cut each class to ``spread`` times the minority, and to ``most`` rows. 0 is no limit."""
    scheme, label = Scheme(SPREAD_SUBSAMPLE), rows.class_to_match()
    # Weka's own spread goes by the smallest class, which does no harm if that is nearly as large.
    if label is not None and spread and 2 * rows.counts[rows.counts > 0].min() < rows.counts[label]:
        # Weighted rows arrive as a bootstrap, in which a class has its share of the weight.
        size = max(1, round(spread * rows.sizes[label] / rows.sizes.sum() * rows.counts.sum()))
        spread, most = 0, min(size, most or size)
    return scheme.with_option("X", most or None).with_option("M", spread)


def smote_to_ratio(
    rows: TrainingRows,
    label: int | None,
    ratio: float,
    most: float | None = None,
    k: int = 5,
    seed: int = 1,
) -> Scheme:
    """A SMOTE that counts the rows that it is given, and adds at most ``most`` percent."""
    return smote(rows, label, 0, k, seed).with_option("P", most).with_option("R", ratio)


def must_count_rows(rows: TrainingRows, label: int) -> bool:
    """Whether a ratio must be left to SMOTE itself, as its rows cannot be counted beforehand.

    A class that is too small from the start gets a plain SMOTE, which refuses it.
    """
    return not rows.counts_hold_for(smote(rows, label, 0)) and bool(rows.counts[label] >= 2)


def smote_and_cut(
    rows: TrainingRows, label: int, percentage: float, ratio: float, k: int = 5, seed: int = 1
) -> list[Scheme]:
    """SMOTE, then cut the original majority until the class is ``ratio`` times its size."""
    kept = round((rows.counts[label] + rows_added(int(rows.counts[label]), percentage)) / ratio)
    cut = subsample(rows.largest_besides(label), kept, seed)
    if must_count_rows(rows, label) if percentage else not rows.counts_hold_for(cut):
        cut = cut.without("-N").with_option("M", label + 1).with_option("R", ratio)
        return [smote_to_ratio(rows, label, ratio, percentage, k, seed), cut]
    return [smote(rows, label, percentage, k, seed), cut]
