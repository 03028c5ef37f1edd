"""Designs that keep each group of rows, such as a patient's, on one side of every split."""

from __future__ import annotations

import re
import shlex
from functools import partial

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import shown
from wekabridge.data import Dataset, class_codes, column_cells, feature_columns
from wekabridge.jvm import Split
from wekabridge.metrics import ratio
from wekabridge.splits._columns import RowValues
from wekabridge.splits._design import Design, DesignSummary
from wekabridge.splits._given import splits_by_fold
from wekabridge.splits._weka_modes import checked_folds, training_size

#: Names under which a column is likely to say whose row it is.
_GROUP_NAME = re.compile(
    r"(?i:(^|[\W_])id($|[\W_])|patient|subject|participant|speaker|group)|[a-z]I[dD]$"
)
#: For a column with such a name, and for any other column of labels: how many values it must have,
#: and how much of the classes' variance they must explain.
_NAMED_SIGNS, _UNNAMED_SIGNS = (10, 0.25), (20, 0.8)


def group_folds(groups: Ints, codes: Ints, folds: int, seed: int) -> list[Split]:
    """Deal the groups, roughly from the largest, each to the fold that most lacks its classes."""
    shares = _class_shares(groups, codes)
    jitter = _generator(seed).uniform(0.5, 1.5, len(shares))
    held, fold_of = np.zeros((folds, shares.shape[1])), np.empty(len(shares), dtype=int)
    for group in np.argsort(-shares.max(axis=1) * jitter, kind="stable"):
        fold_of[group] = np.argmin((held * shares[group]).sum(axis=1))
        held[fold_of[group]] += shares[group]
    return splits_by_fold(fold_of[groups])


def _class_shares(groups: Ints, codes: Ints) -> Floats:
    """Each group's share of each class, and a little of its share of all rows to break ties."""
    counts = _counts_by_group(groups, codes + 1)
    counts = counts[:, counts.any(axis=0)]
    return np.column_stack([counts / counts.sum(axis=0), 1e-3 * counts.sum(axis=1) / len(groups)])


def _counts_by_group(groups: Ints, codes: Ints) -> Floats:
    counts = np.zeros((groups.max() + 1, codes.max() + 1))
    np.add.at(counts, (groups, codes), 1)
    return counts


def _generator(seed: int) -> np.random.RandomState:
    return np.random.RandomState(seed % 2**32)  # its stream is the same in every NumPy


def grouped_cross_validation(data: Dataset, groups: RowValues, folds: int | None) -> Design:
    codes, count = class_codes(data), groups.count
    folds = checked_folds(min(10, count) if folds is None else folds, count, "groups")
    name = f"{folds}-fold cross-validation {keeping(groups)}"
    summary = DesignSummary(
        f"group-folds:{folds}", name, seeded=folds < count, identity=groups.digest
    )
    return Design.within(data, summary, partial(group_folds, groups.ranks, codes, folds), folds)


def grouped_split(data: Dataset, groups: RowValues, percent: float) -> Design:
    training_size(len(data), percent)
    counts = _counts_by_group(groups.ranks, class_codes(data) + 1)
    sizes = counts.sum(axis=1)
    # A group belongs to the stratum of the rarest class that it has.
    strata = np.where(counts > 0, counts.sum(axis=0), np.inf).argmin(axis=1)

    def splits(seed: int) -> list[Split]:
        order, places = _generator(seed).permutation(groups.count), np.empty(groups.count)
        for members in (order[strata[order] == stratum] for stratum in np.unique(strata)):
            places[members] = (sizes[members].cumsum() - sizes[members] / 2) / sizes[members].sum()
        is_tested = places >= percent / 100
        last_first = order[np.argsort(-places[order], kind="stable")]
        is_tested[last_first[[0, -1]]] = True, False  # so that neither side is empty
        return splits_by_fold(np.where(is_tested[groups.ranks], 0, -1))

    name = f"split {percent:g}% train, remainder test, {keeping(groups)}"
    summary = DesignSummary(f"group-split:{percent:g}", name, identity=groups.digest)
    return Design.within(data, summary, splits, 1)


def keeping(groups: RowValues) -> str:
    return f"keeping the {groups.count:,} groups{groups.origin(' of')} together"


def note_on_groups(data: Dataset, split: Split | None = None) -> str:
    """Name a column whose groups share their class, and which this split or a random one parts."""
    for index in [] if data.is_sparse else feature_columns(data):
        attribute = data.attributes[index]
        is_named = _GROUP_NAME.search(attribute.name) is not None
        if not is_named and len(attribute.labels) < _UNNAMED_SIGNS[0]:
            continue
        fewest, least_explained = _NAMED_SIGNS if is_named else _UNNAMED_SIGNS
        cells = column_cells(data, index)
        count, explained = _explained_by_groups(cells, class_codes(data))
        is_parted = split is None or np.isin(cells[split.test], cells[split.train]).any()
        if count >= fewest and explained >= least_explained and is_parted:
            return (
                f"Rows with the same value in column {shown(attribute.name)} tend to have the same "
                "class. If they belong together, as one patient's rows do, this test design parts "
                "them, and the results can be far too good. Keep them together with --groups "
                f"{shlex.quote(attribute.name)} (groups= in Python)."
            )
    return ""


def _explained_by_groups(cells: Floats, codes: Ints) -> tuple[int, float]:
    """The number of repeated values, and how much more alike their rows are than any two rows."""
    known = ~np.isnan(cells) & (codes >= 0)
    _, groups, sizes = np.unique(cells[known], return_inverse=True, return_counts=True)
    repeats = sizes[groups] > 1
    if repeats.sum() <= len(cells) / 2:
        return 0, 0.0
    groups, codes = groups[repeats], codes[known][repeats]
    _, cell, alike = np.unique(groups * (codes.max() + 1) + codes, False, True, True)
    within = np.mean((alike[cell] - 1) / (sizes[groups] - 1))
    by_chance = np.sum((np.bincount(codes) / len(codes)) ** 2)
    return int((sizes > 1).sum()), float(ratio(within - by_chance, 1 - by_chance))
