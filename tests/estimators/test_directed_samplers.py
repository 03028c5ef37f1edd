"""The directed samplers against imbalanced-learn, on numbers without ties."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.neighbors import NearestNeighbors

import wekabridge as wb
from support import blobs, imblearn, lenient
from wekabridge.jvm._runtime import java

tables = st.builds(
    blobs,
    st.sampled_from([(90, 20), (25, 130), (80, 15, 40)]),
    st.sampled_from([1, 2, 12]),
    st.integers(0, 999),
).map(
    lambda table: (
        table[0]
        - 1.2 * (1 - 1 / table[0].shape[1]) * np.unique(table[1], return_inverse=True)[1][:, None],
        table[1],
    )
)


def rows(X):
    return sorted(map(tuple, X))


@lenient
@pytest.mark.filterwarnings("ignore:The number of the samples to be selected")
@settings(max_examples=15)
@given(tables)
def test_under_samplers_keep_the_same_rows(table):
    theirs = imblearn("under_sampling")
    pairs = [(wb.NearMiss(version), theirs.NearMiss(version=version)) for version in (1, 2, 3)]
    pairs += [
        (wb.NeighbourhoodCleaning(k), theirs.NeighbourhoodCleaningRule(n_neighbors=k))
        for k in (3, 4)
    ]
    pairs.append((wb.WekaSampler("TomekLinks -A"), theirs.TomekLinks(sampling_strategy="all")))
    pairs.append(
        (
            wb.WekaSampler("EditedNeighbours -A"),
            theirs.EditedNearestNeighbours(sampling_strategy="all"),
        )
    )
    X, y = table[0], np.unique(table[1], return_inverse=True)[1]
    for ours, other in pairs:
        assert rows(ours.fit_resample(X, y)[0]) == rows(other.fit_resample(X, y)[0]), ours


@settings(max_examples=15)
@given(tables, st.integers(0, 99))
def test_one_sided_selection_from_the_same_starting_row(table, seed):
    javas = java("java.util.Random")(seed)

    class SameStart(np.random.RandomState):
        def randint(self, low, high, size):
            return np.array([javas.nextInt(high)])

    theirs = imblearn("under_sampling").OneSidedSelection(random_state=SameStart())
    assert rows(wb.OneSidedSelection(random_state=seed).fit_resample(*table)[0]) == rows(
        theirs.fit_resample(*table)[0]
    )


def seeded_from(sampler, X, y):
    """Each new row's seed, which its weight gives away. The row must lie toward a neighbour."""
    result = sampler.resample(wb.Dataset.from_arrays(X, y, weights=np.arange(1.0, len(y) + 1)))
    seeds, new = result.weights[len(y) :].astype(int) - 1, result.values[len(y) :, :-1]
    assert result.y[len(y) :].tolist() == y[seeds].tolist()
    for label in set(y[seeds]):
        own, made = X[y == label], y[seeds] == label
        start = X[seeds[made]][:, None]
        ends = own[NearestNeighbors(n_neighbors=6).fit(own).kneighbors(start[:, 0])[1][:, 1:]]
        steps = (new[made][:, None] - start) / (ends - start)
        assert ((steps >= 0) & (steps <= 1)).all(axis=2).any(axis=1).all()
    return seeds


@lenient
@settings(max_examples=15)
@given(tables)
def test_over_samplers_start_from_the_same_rows(table):
    (X, y), theirs = table, imblearn("over_sampling")
    borderline = theirs.BorderlineSMOTE().fit(X, y)
    borderline.fit_resample(X, y)
    in_danger = {i for label, own in borderline.in_danger_indices.items() for i in own}
    assert set(seeded_from(wb.BorderlineSMOTE(), X, y)) == in_danger
    adasyn, seen = theirs.ADASYN(), []
    with pytest.MonkeyPatch.context() as patch:  # it keeps its counts nowhere
        repeat = np.repeat
        patch.setattr(np, "repeat", lambda a, counts: seen.append(counts) or repeat(a, counts))
        adasyn.fit_resample(X, y)
    counts = np.bincount(seeded_from(wb.ADASYN(), X, y), minlength=len(y))
    grown = [label for label, wanted in adasyn.sampling_strategy_.items() if wanted]
    assert [counts[y == label].tolist() for label in grown] == [own.tolist() for own in seen]


@lenient
@pytest.mark.parametrize(
    "name", "BorderlineSMOTE ADASYN NearMiss NeighbourhoodCleaning OneSidedSelection".split()
)
def test_labels_gaps_and_a_minority_of_two(name):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.normal(size=40), "kind": random.choice(["u", "v", None], 40)})
    X.loc[[0, 9], "x"] = np.nan, np.inf
    y = pd.Series(pd.Categorical(["b"] * 2 + ["a"] * 37 + [None]))
    _, after = getattr(wb, name)().fit_resample(X, y)
    assert (
        (after == "b").sum() >= 2,
        after.isna().sum(),
        after.value_counts().tolist() != [37, 2],
    ) == (True, 1, True)


def test_an_over_sampler_that_finds_no_row_to_start_from_says_so():
    X, y = blobs((40, 15))
    with pytest.warns(wb.WekaBridgeWarning, match="ADASYN added no rows"):
        assert len(wb.ADASYN().fit_resample(X + 99 * (y == "c1")[:, None], y)[1]) == 55
