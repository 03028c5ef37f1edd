"""Designs that keep each group of rows, such as a patient's, on one side of every split."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge.data import Dataset, class_codes
from wekabridge.jvm import Split
from wekabridge.splits._columns import RowValues
from wekabridge.splits._design import Design, DesignSummary
from wekabridge.splits._given import SplitsByFold
from wekabridge.splits._weka_modes import checked_folds, training_size

_MOST_BRANCHES = 1000


def group_folds(groups: Ints, codes: Ints, folds: int, seed: int) -> Sequence[Split]:
    """Deal the groups, roughly from the largest, each to the fold that most lacks its classes."""
    shares = _class_shares(groups, codes)
    jitter = _generator(seed).uniform(0.5, 1.5, len(shares))
    held, fold_of = np.zeros((folds, shares.shape[1])), np.empty(len(shares), dtype=int)
    for group in np.argsort(-shares.max(axis=1) * jitter, kind="stable"):
        fold_of[group] = np.argmin((held * shares[group]).sum(axis=1))
        held[fold_of[group]] += shares[group]
    has_class = _counts_by_group(groups, codes + 1)[:, 1:] > 0
    return SplitsByFold(_with_every_class(fold_of, has_class, folds)[groups])


def _with_every_class(fold_of: Ints, has_class: Bools, folds: int) -> Ints:
    """Move the fewest groups so that each fold has each class, as far as the groups allow."""
    has_class = has_class[:, has_class.sum(axis=0) >= folds]
    if all(len(np.unique(fold_of[has])) == folds for has in has_class.T):
        return fold_of
    from scipy import sparse
    from scipy.optimize import LinearConstraint, milp

    # Groups with the same classes are alike, so it is enough to count them in each fold.
    kinds, kind_of = np.unique(has_class, axis=0, return_inverse=True)
    held = np.zeros((len(kinds), folds), dtype=int)
    np.add.at(held, (kind_of.ravel(), fold_of), 1)
    # The unknowns are the new counts, and how many groups leave each of them.
    each = sparse.eye(held.size)
    totals = sparse.kron(sparse.eye(len(kinds)), np.ones((1, folds)))
    classes = sparse.kron(kinds.T * 1.0, sparse.eye(folds))
    matrix = sparse.bmat([[each, each], [totals, None], [classes, None]])
    least = np.concatenate([held.ravel(), held.sum(axis=1), np.ones(classes.shape[0])])
    most = np.full(len(least), np.inf)
    most[held.size : held.size + len(kinds)] = held.sum(axis=1)
    solved = milp(
        np.repeat([0, 1], held.size),
        integrality=1,
        constraints=LinearConstraint(matrix, least, most),
        options={"node_limit": _MOST_BRANCHES},
    )
    if solved.x is None:
        return fold_of
    moved = fold_of.copy()
    for kind, change in enumerate(
        solved.x[: held.size].round().astype(int).reshape(held.shape) - held
    ):
        own = np.flatnonzero(kind_of.ravel() == kind)
        leaving = [own[fold_of[own] == fold][: max(0, -count)] for fold, count in enumerate(change)]
        moved[np.concatenate(leaving)] = np.repeat(np.arange(folds), np.maximum(change, 0))
    return moved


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

    def splits(seed: int) -> Sequence[Split]:
        order, places = _generator(seed).permutation(groups.count), np.empty(groups.count)
        for members in (order[strata[order] == stratum] for stratum in np.unique(strata)):
            places[members] = (sizes[members].cumsum() - sizes[members] / 2) / sizes[members].sum()
        is_tested = places >= percent / 100
        last_first = order[np.argsort(-places[order], kind="stable")]
        is_tested[last_first[[0, -1]]] = True, False  # so that neither side is empty
        return SplitsByFold(np.where(is_tested[groups.ranks], 0, -1))

    name = f"split {percent:g}% train, remainder test, {keeping(groups)}"
    summary = DesignSummary(f"group-split:{percent:g}", name, identity=groups.digest)
    return Design.within(data, summary, splits, 1)


def keeping(groups: RowValues) -> str:
    if groups.are_copies:
        return "keeping the copies of a row together"
    return f"keeping the {groups.count:,} groups{groups.origin(' of')} together"
