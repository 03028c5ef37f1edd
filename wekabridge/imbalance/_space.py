"""Mixed columns as points, so that overlap and disjuncts can be measured on any data."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wekabridge._arrays import Floats
from wekabridge.data import Attribute, Dataset, column_cells, feature_columns

_MOST_LABELS = 30
_HEAP_SHARE = 0.04
_MOST_WORDS = 300
_MOST_COORDINATES = 200
_REDUCED_COORDINATES = 50


class Space(NamedTuple):
    points: Floats
    #: For each coordinate, the usual step between its distinct values.
    steps: Floats


def embed(data: Dataset) -> Space:
    """Numbers are divided by four standard deviations, and different labels are 1 apart.

    Those are the scales of Wilson and Martinez's heterogeneous distances. A missing number is the
    column's median, and a missing label is one more label. Text becomes tf-idf of unit length.
    """
    if data.is_sparse and len(feature_columns(data)) > _MOST_COORDINATES:
        cells = data.values[:, feature_columns(data)].copy()
        cells.data = np.nan_to_num(cells.data, posinf=0, neginf=0)
        return _reduced(cells)
    blocks = [
        _coordinates(data.attributes[i], column_cells(data, i)) for i in feature_columns(data)
    ]
    if sum(block.shape[1] for block in blocks) > _MOST_COORDINATES:
        return _reduced(sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr"))
    points = np.column_stack([np.zeros(len(data)), *blocks])
    # Three or more labels lie at the corners of a simplex, and need a longer step to merge.
    stretch = np.concatenate([[1], *([1 + (b.shape[1] > 2)] * b.shape[1] for b in blocks)])
    varies = np.ptp(points, axis=0) > 0
    steps = [_step(column) for column in points.T[varies]]
    return Space(points[:, varies], steps * stretch[varies])


def _step(column: Floats) -> float:
    """Where rows heap on round values, as durations on whole years, the step is the heaps'."""
    values, counts = np.unique(column, return_counts=True)
    is_heap = counts >= _HEAP_SHARE * len(column)
    if is_heap.sum() > 2 and counts[is_heap].min() > 1 and counts[is_heap].sum() > len(column) / 2:
        return float(np.quantile(np.diff(values[is_heap]), 0.75, method="lower"))
    return float(np.median(np.diff(values)))


def _reduced(cells: sparse.csr_array) -> Space:
    from sklearn.utils.extmath import randomized_svd

    left, strengths, _ = randomized_svd(cells, _REDUCED_COORDINATES, random_state=0)
    return Space(left * strengths, np.zeros(len(strengths)))


def _coordinates(attribute: Attribute, cells: Floats) -> Floats:
    known = np.isfinite(cells)
    if attribute.kind == "relational" or not known.any():
        return np.empty((len(cells), 0))
    if attribute.kind in ("numeric", "date"):
        filled = np.where(known, cells, np.median(cells[known]))
        filled = filled / (np.abs(filled).max() or 1)  # or the variance of huge values overflows
        return np.asarray(((filled - filled.mean()) / (4 * filled.std() or 1))[:, None])
    codes = np.where(known, cells, -1).astype(int)
    if attribute.kind == "string":
        return _word_weights(np.array([*attribute.labels, ""], dtype=object)[codes].tolist())
    labels, counts = np.unique(codes, return_counts=True)
    if len(labels) == 2:
        return np.asarray(codes[:, None] == labels[1], dtype=float)
    commonest = labels[np.argsort(-counts, kind="stable")[:_MOST_LABELS]]
    return np.asarray((codes[:, None] == commonest) / np.sqrt(2))


def _word_weights(texts: list[str]) -> Floats:
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not any(text.strip() for text in texts):
        return np.empty((len(texts), 0))
    words = TfidfVectorizer(max_features=_MOST_WORDS, token_pattern=r"\w+|\S", dtype=np.float64)
    return np.asarray(words.fit_transform(texts).toarray())


def principal_directions(points: Floats, count: int) -> Floats:
    """The directions of most variance, as columns."""
    centred = points - points.mean(axis=0)
    return np.asarray(np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count])
