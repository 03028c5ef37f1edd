import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wekabridge as wb
from support import assert_close, blobs
from wekabridge.io._synthetic import VEHICLE_KINDS


def test_degree_of_imbalance(screening):
    profile = wb.profile(screening)
    assert (profile.ratio, profile.base, profile.peak, profile.mean, profile.std) == (
        19,
        50,
        950,
        500,
        450,
    )
    assert (profile.majority_baseline, profile.positive) == (0.95, "positive")
    assert "95.0%" in profile.advice[0]
    assert "about balanced" in wb.profile("iris").advice[0]


def test_empty_classes_and_missing_values():
    frame = pd.DataFrame(
        {
            "x": [1, np.nan, np.nan, 4],
            "c": pd.Categorical(["a", "a", "b", None], ["a", "none", "b"]),
        }
    )
    profile = wb.profile(frame)
    assert (profile.counts.tolist(), profile.base, profile.missing.to_dict()) == (
        [2, 0, 1],
        1,
        {"x": 2, "c": 1},
    )
    assert "none" in str(profile)


def test_kinds_of_row_on_a_worked_example():
    # Along a line: a lone p, a pair of p and six p together, each group amid or apart from the n.
    n, p = [*range(20), *range(100, 120)], [9.4, 109.4, 109.6, *range(500, 506)]
    data = wb.Dataset.from_arrays(np.array([*n, *p])[:, None], ["n"] * len(n) + ["p"] * len(p))
    assert (
        wb.profile(data).rows.kind[len(n) :].tolist() == ["outlier", "rare", "rare"] + ["safe"] * 6
    )
    assert_close(wb.profile(data).overlap.loc["p"], [6 / 9, 0, 2 / 9, 1 / 9])


def test_the_planted_disjuncts_are_found():
    planted = [count for _, count, *_ in VEHICLE_KINDS.values()]
    found = wb.profile("vehicles").disjuncts
    assert_close(found["four"] + found["two"], planted, 3)


SHAPES = {
    "round": lambda random, n: random.normal(size=(n, 4)),
    "stretched": lambda random, n: random.normal(size=(n, 3)) @ random.normal(size=(3, 3)),
    "skewed": lambda random, n: random.lognormal(size=(n, 3)),
    "flat": lambda random, n: random.random((n, 2)),
    "counts": lambda random, n: random.poisson(1.5, (n, 3)),
    "heaped": lambda random, n: np.where(
        random.random((n, 1)) < 0.8, 6 * random.poisson(2, (n, 1)), random.poisson(12, (n, 1))
    ),
    "wide": lambda random, n: random.normal(size=(n, 60)),
    "with labels": lambda random, n: pd.DataFrame(
        {
            "x": random.normal(size=n),
            "sex": random.choice(["f", "m"], n),
            "town": random.choice(list("abc"), n),
        }
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [60, 400, 3000])
def test_a_single_blob_has_none(shape, size):
    for seed in range(3):
        X = SHAPES[shape](np.random.default_rng(seed), size)
        assert wb.profile(wb.Dataset.from_arrays(X, np.arange(size) % 2)).disjuncts == {
            0: [size // 2],
            1: [size // 2],
        }


def test_labels_that_go_together_are_a_disjunct():
    random = np.random.default_rng(0)
    kind = random.random(600) < 0.3
    frame = pd.DataFrame(
        {f"c{i}": np.where(kind ^ (random.random(600) < 0.02), "u", "v") for i in range(5)}
    )
    assert len(wb.profile(frame.assign(y="only")).disjuncts["only"]) == 2


def test_large_data_is_sampled_and_says_so():
    profile = wb.profile(wb.Dataset.from_arrays(*blobs((200_000, 300))))
    assert profile.rows["class"].value_counts().to_dict() == {"c0": 2000, "c1": 300}
    assert "50,000 random rows" in profile.sampling
    assert profile.overlap.safe["c0"] > 0.99 > profile.overlap.safe["c1"]


def test_text_and_sparse_data():
    assert wb.profile("mail").overlap.safe["work"] > wb.profile("mail").overlap.safe["health"]
    wide = wb.Dataset.from_arrays(
        sparse.random(100, 5000, density=0.01, random_state=0), np.arange(100) % 2
    )
    assert_close(wb.profile(wide).overlap.sum(axis=1), [1, 1])


def test_a_row_with_one_ally_is_rare_only_if_that_ally_has_no_other(credit):
    """By Napierała and Stefanowski's rule, credit-g has 19 rare rows among its 300 bad ones."""
    assert round(300 * wb.profile(credit).overlap.rare["bad"]) == 19


@pytest.mark.filterwarnings("ignore::wekabridge.WekaBridgeWarning")
def test_an_identifier_stays_out_of_the_distances(screening):
    frame = screening.to_frame()
    frame.insert(0, "patient_id", np.arange(len(frame)) + 1000)
    numbered, plain = wb.profile(wb.Dataset.from_frame(frame)), wb.profile(screening)
    pd.testing.assert_frame_equal(numbered.overlap, plain.overlap)
    assert numbered.advice == plain.advice
