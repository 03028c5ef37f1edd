"""Overlap: Napierała and Stefanowski's kinds of row, by the classes of five nearest neighbours."""

from __future__ import annotations

import numpy as np

from wekabridge._arrays import Floats, Ints

KINDS = ("safe", "borderline", "rare", "outlier")
NEIGHBOURS = 5
#: The kind of a row, by how many of its five neighbours share its class.
_BY_SAME_CLASS_COUNT = np.array([3, 2, 1, 1, 0, 0])


def kinds_of(rows: Ints, points: Floats, classes: Ints, pool: int) -> Ints:
    """Index into KINDS for each of ``rows``. Neighbours come from the first ``pool`` points."""
    from sklearn.neighbors import NearestNeighbors

    index = NearestNeighbors(n_neighbors=NEIGHBOURS + 1).fit(points[:pool])

    def neighbours_of(queries: Ints) -> Ints:
        found = index.kneighbors(points[queries])[1]
        # Drop the row itself, or the farthest neighbour if it is not among them.
        itself_last = np.argsort(found == queries[:, None], axis=1, kind="stable")
        return np.asarray(np.take_along_axis(found, itself_last, axis=1)[:, :NEIGHBOURS])

    neighbours = neighbours_of(rows)
    is_same_class = classes[neighbours] == classes[rows, None]
    kinds: Ints = _BY_SAME_CLASS_COUNT[is_same_class.sum(axis=1)]
    if len(lone := np.flatnonzero(is_same_class.sum(axis=1) == 1)):
        # A pair is rare only if it is isolated. If the other row has more of its class near it,
        # the pair is on a border.
        further, own = neighbours_of(neighbours[lone][is_same_class[lone]]), rows[lone, None]
        has_others = ((classes[further] == classes[own]) & (further != own)).any(axis=1)
        kinds[lone[has_others]] = KINDS.index("borderline")
    return kinds
