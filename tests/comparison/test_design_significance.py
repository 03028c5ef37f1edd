"""Which designs support the t-test, and with what correction."""

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import (
    LeaveOneOut,
    ShuffleSplit,
    TimeSeriesSplit,
)

import wekabridge as wb
from designs import DATA, GROUPS, SIZE, Y
from support import (
    assert_close,
    lenient,
)


@pytest.mark.parametrize(
    ("design", "ratio"),
    [
        ({"folds": 4}, 1 / 3),
        ({"split": 80, "repeats": 5}, 1 / 4),
        ({"folds": ShuffleSplit(6, test_size=20, train_size=30)}, 2 / 3),
        ({"folds": TimeSeriesSplit(3)}, 45 / 90),
    ],
)
def test_the_t_test_uses_the_designs_own_ratio(design, ratio):
    result = wb.compare(DATA, {"a": "OneR", "b": "NaiveBayes"}, **design)
    gaps = np.diff(result.per_fold.mae.to_numpy().reshape(2, -1), axis=0)[0]
    t = gaps.mean() / np.sqrt((1 / len(gaps) + ratio) * gaps.var(ddof=1))
    found = result.significance("mae").iloc[1]
    assert_close([found.t, found.p], [t, 2 * stats.t.sf(abs(t), len(gaps) - 1)])


@pytest.mark.parametrize(
    ("design", "reason"),
    [
        ({"folds": "loo"}, "has a single row"),
        ({"folds": "training"}, "tests on the training rows"),
        ({"split": 70}, "a single split, unless it is repeated"),
    ],
)
def test_a_design_that_does_not_support_the_t_test_says_so(design, reason):
    result = wb.compare(DATA, ["ZeroR", "NaiveBayes"], **design)
    assert result.significance("accuracy").verdict.tolist() == ["baseline", "untested"]
    assert reason in " ".join(str(result).split())


@lenient
@pytest.mark.parametrize(
    ("design", "reason"),
    [
        ({"folds": "loo", "time": np.random.default_rng(0).permutation(SIZE)}, "a single row"),
        ({"folds": LeaveOneOut()}, "a single row"),
        (
            {"folds": "loo", "groups": (Y[0] == Y) * 9 + GROUPS % 4},
            "class",
        ),
    ],
)
def test_tests_that_hold_one_class_each_are_pooled_and_not_t_tested(design, reason):
    result = wb.compare({"a": DATA, "b": DATA}, ["ZeroR", "NaiveBayes"], **design)
    assert set(result.significance("balanced_accuracy").verdict) == {"baseline", "untested"}
    assert result.ranks().mean_ranks.to_dict() == {"NaiveBayes": 1, "ZeroR": 2}
    assert f"{reason}." in " ".join(str(result).split())
