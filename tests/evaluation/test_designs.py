"""Every test design, through each of the calls that take one."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    PredefinedSplit,
    ShuffleSplit,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from designs import DATA, DAYS, GROUPS, PAIRS, SIZE, X, Y
from support import (
    assert_close,
    blobs,
    weka_command_line,
)

DESIGNS = {
    "3-fold cross-validation": {"folds": 3},
    "leave-one-out": {"folds": "loo"},
    "the training set": {"folds": "training"},
    "split 70% train": {"split": 70},
    "order preserved": {"split": 70, "shuffle": False},
    "3 repeats of split": {"split": 70, "repeats": 3},
    "supplied test set": {"test": wb.Dataset.from_arrays(*blobs((20, 9), seed=5))},
    "ShuffleSplit": {"folds": ShuffleSplit(3, test_size=0.3)},
    "2 given pair": {"folds": PAIRS},
    "3 given fold": {"folds": np.arange(SIZE) % 3},
    "keeping the 15 groups together": {"groups": GROUPS, "folds": 3},
    "test, keeping the 15 groups": {"groups": GROUPS, "split": 70},
    "GroupKFold": {"groups": GROUPS, "folds": GroupKFold(3)},
    "3 folds forward in time": {"time": DAYS, "folds": 3},
    "test, forward in time": {"time": DAYS, "split": 70},
}


@pytest.mark.parametrize("words", DESIGNS)
def test_each_design_goes_through_every_call(words, tmp_path):
    design, store = DESIGNS[words], tmp_path / "r.db"
    result = wb.evaluate("RandomTree", DATA, **design)
    assert (words in result.test_mode, wb.crosscheck(result, rerun=True).ok) == (True, True)

    swept = wb.sweep("RandomTree", DATA, "S", [1], **design)
    assert_close(swept.evaluations[1].predictions.scores, result.predictions.scores, 0)
    assert wb.replay(result.summary(), DATA, **design).ok

    arguments = {"data": {"a": DATA, "b": DATA}, "models": ["RandomTree", GaussianNB()], **design}
    first, again = (wb.compare(**arguments, store=store) for _ in range(2))
    per_fold = first.per_fold.query("dataset == 'a' and scheme == 'RandomTree'")
    assert_close(per_fold.rmse, result.per_fold.rmse, 0)
    assert (again.computed, first.ok, len(first.ranks("accuracy").datasets)) == (0, True, 2)
    for restored in (again, wb.open_store(store), pickle.loads(pickle.dumps(first))):
        pd.testing.assert_frame_equal(restored.significance("mae"), first.significance("mae"))
        assert words in " ".join(str(restored).split())


@pytest.mark.parametrize("words", ["order preserved", "GroupKFold", "supplied test set"])
def test_side_by_side_takes_a_design(words):
    both = wb.side_by_side(DATA, **DESIGNS[words])
    expected = wb.evaluate("AdaBoostM1", DATA, **DESIGNS[words])
    assert (both.ok, both.table.weka_accuracy["AdaBoostM1"]) == (True, expected.accuracy)


@pytest.mark.parametrize(
    ("design", "flags"),
    [
        ({"split": 62.5, "shuffle": False}, ["-split-percentage", 62.5, "-preserve-order", "-v"]),
        ({"folds": "loo", "seed": 3}, ["-x", SIZE, "-s", 3, "-v"]),
        ({"folds": "training"}, ["-no-cv"]),
    ],
)
def test_wekas_own_modes_print_what_weka_prints(design, flags, tmp_path):
    DATA.save(arff := tmp_path / "a.arff")
    scheme = "weka.classifiers.trees.REPTree"  # which depends on the order of its rows
    weka = weka_command_line(scheme, "-t", arff, "-o", *flags, home=tmp_path)
    ours = wb.evaluate(scheme, DATA, **design).summary()
    assert ours[ours.index("Correctly") :].split() == weka[weka.index("Correctly") :].split()


def test_given_splits_are_scikit_learns():
    folds = np.arange(SIZE) % 4
    expected = cross_val_predict(
        GaussianNB(), X, Y, cv=PredefinedSplit(folds), method="predict_proba"
    )
    frame = pd.DataFrame(X).assign(part=folds, y=Y)
    masks = ((folds != fold, folds == fold) for fold in range(4))
    for data, given_folds in (
        (DATA, folds),
        (DATA, PredefinedSplit(folds)),
        (frame, "part"),
        (DATA, masks),
    ):
        found = wb.evaluate(GaussianNB(), data, given_folds).predictions
        assert_close(found.scores, expected[found.rows])
    assert len(wb.evaluate("ZeroR", DATA, folds - 1).predictions) == 45


def test_a_test_set_says_what_it_is():
    assert wb.evaluate("J48", DATA, test=DATA).test_mode == "evaluation on the training set"
    assert "rows that it was trained on" in wb.evaluate("J48", DATA, test=DATA).notes[0]
    part = wb.Dataset.from_arrays(X[:30], Y[:30])
    assert (
        "30 of the 30 test rows are also training rows"
        in wb.evaluate("J48", DATA, test=part).notes[0]
    )
    with pytest.warns(wb.WekaBridgeWarning, match="seed changes nothing"):
        assert "seed" not in wb.evaluate("J48", DATA, seed=2, test=part).test_mode


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (
            {"folds": [(range(40), range(30, 60))]},
            r"split 1, 10 row\(s\) are both trained and tested",
        ),
        ({"folds": [(range(40), [60])]}, "from 0 to 59"),
        ({"folds": [(range(40), [])]}, "no test rows"),
        ({"folds": [(1, 2, 3)]}, "not a pair"),
        ({"folds": Y}, "give X and y as one data set"),
        ({"folds": [0, 1]}, "a fold for each of the 60 rows"),
        ({"folds": "lo"}, "no column 'lo'"),
        ({"folds": GroupKFold(3)}, "give groups="),
        ({"folds": KFold(7), "groups": GROUPS}, "group.s. in both"),
        ({"folds": KFold(3), "time": DAYS}, "not earlier"),
        ({"groups": np.zeros(SIZE)}, "same group"),
        ({"groups": GROUPS, "folds": 16}, r"more folds \(16\) than groups \(15\)"),
        ({"groups": GROUPS, "time": DAYS}, "by groups, or by time"),
        ({"groups": GROUPS, "test": DATA}, "cannot follow them"),
        (
            {"time": np.where(np.arange(SIZE) == 4, np.nan, DAYS)},
            "missing for 1 row.s., first for row 5",
        ),
        ({"time": list(map(str, DAYS))}, "no order in time"),
        ({"shuffle": False}, "for a percentage split"),
        ({"test": DATA, "repeats": 3}, "3 repeats would be copies"),
    ],
)
def test_a_design_that_cannot_work_is_refused_before_any_training(design, message):
    endless = "MultilayerPerceptron -N 100000000"
    for call in (
        lambda: wb.evaluate(endless, DATA, **design),
        lambda: wb.compare(DATA, [endless], **design),
    ):
        with pytest.raises(wb.InputError, match=message):
            call()


def test_fold_minus_one_is_never_tested_when_the_folds_are_labels():
    frame = DATA.to_frame()
    frame.insert(0, "part", pd.Categorical((np.arange(SIZE) % 3 - 1).astype(str)))
    rows = wb.evaluate("ZeroR", wb.load(frame, target=DATA.target), folds="part").predictions.rows
    assert sorted(rows) == [row for row in range(SIZE) if row % 3]


def test_splits_that_test_the_rows_twice_count_as_two_repeats():
    once, twice = (wb.evaluate("ZeroR", DATA, folds=PAIRS * n) for n in (1, 2))
    assert twice.confusion.equals(once.confusion)
    assert "2 repeats" in " ".join(twice.notes)
