"""Overlap: Napierała and Stefanowski's kinds of row, by the classes of five nearest neighbours."""

from __future__ import annotations

import numpy as np

from wekabridge._arrays import Floats, Ints

KINDS = ("safe", "borderline", "rare", "outlier")
NEIGHBOURS = 5
#: The kind of a row, by how many of its five neighbours share its class.
_BY_ALLIES = np.array([3, 2, 1, 1, 0, 0])


def kinds_of(rows: Ints, points: Floats, classes: Ints, pool: int) -> Ints:
    """Index into KINDS for each of ``rows``. Neighbours come from the first ``pool`` points."""
    from sklearn.neighbors import NearestNeighbors

    found = (
        NearestNeighbors(n_neighbors=NEIGHBOURS + 1).fit(points[:pool]).kneighbors(points[rows])[1]
    )
    # Drop the row itself, or the farthest neighbour if it is not among them.
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
    neighbours = np.take_along_axis(found, itself_last, axis=1)[:, :NEIGHBOURS]
    return np.asarray(_BY_ALLIES[(classes[neighbours] == classes[rows, None]).sum(axis=1)])
