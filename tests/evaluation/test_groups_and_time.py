"""Designs that keep groups together or go forward in time."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn import config_context
from sklearn.model_selection import (
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from designs import DATA, DAYS, GROUPS, SIZE, X, Y, patients
from support import (
    assert_close,
)


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_groups_stay_together_and_classes_are_spread(seed, folds):
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(24), random.integers(1, 9, 24)))
    y = groups < random.integers(folds, 12)
    tests = []
    for train, test in wb.WekaKFold(folds, seed).split(groups, y, groups):
        assert not set(groups[train]) & set(groups[test])
        assert (len(train) + len(test), set(y[test])) == (len(y), {False, True})
        tests.append(test)
    assert sorted(np.concatenate(tests)) == list(range(len(y)))
    assert np.ptp([y[test].sum() for test in tests]) <= 8  # the size of the largest group


@given(st.lists(st.integers(0, 9), min_size=5, max_size=40), st.integers(2, 4))
def test_time_goes_forward_and_equal_times_are_never_parted(days, folds):
    days = np.array(days)
    if len(set(days)) <= folds:
        with pytest.raises(wb.InputError, match=r"more folds|same time"):
            list(wb.ForwardInTime(folds).split(days, groups=days))
        return
    splits = list(wb.ForwardInTime(folds).split(days, groups=pd.to_datetime(days, unit="D")))
    for train, test in splits:
        assert sorted(train) == np.flatnonzero(days < days[test].min()).tolist()
        assert len(test) == np.isin(days, days[test]).sum()
    assert (len(splits), sum(map(len, splits[-1]))) == (folds, len(days))


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    ("splitter", "name", "values"),
    [(wb.WekaKFold(3), "groups", GROUPS), (wb.ForwardInTime(3), "time", DAYS)],
)
def test_our_splitters_work_as_cv_with_groups(splitter, name, values, routing):
    passed = {"params": {"groups": values}} if routing else {"groups": values}
    with config_context(enable_metadata_routing=routing):
        scores = cross_val_score(GaussianNB(), X, Y, cv=splitter, **passed)
    assert_close(scores, wb.evaluate(GaussianNB(), DATA, 3, **{name: values}).per_fold.accuracy)


def test_rows_that_come_in_groups_are_pointed_out_and_kept_together(cli):
    patients().to_csv("p.csv", index=False)
    assert "--groups person" in cli("evaluate", "p.csv", "--scheme", "IBk").err
    parted = cli("evaluate", "p.csv", "--scheme", "IBk", "--as-is", "--json")
    together = cli("evaluate", "p.csv", "--scheme", "IBk", "--groups", "person", "--json")
    assert parted.json["accuracy"] == 1
    assert abs(together.json["accuracy"] - 0.5) < 0.2
    shuffled = patients().assign(
        status=lambda frame: frame.status.sample(frac=1, random_state=0).array
    )
    assert "--groups" not in " ".join(wb.evaluate("ZeroR", shuffled).notes)


@pytest.mark.parametrize("flag", ["--groups", "--time", "--fold-column"])
@pytest.mark.parametrize(
    "command", ["evaluate", "crosscheck", "compare --scheme J48", "sweep --vary C=0.25"]
)
def test_a_column_that_divides_the_rows_is_not_learned_from(flag, command, cli):
    """It gives the class away, and the other column says nothing."""
    pd.DataFrame({"key": GROUPS, "flat": 0, "y": GROUPS % 5 == 4}).to_csv("a.csv", index=False)
    run = cli(*command.split(), "a.csv", flag, "key")
    assert (run.code, "The model learns nothing" in " ".join(run.out.split())) == (0, True)


def test_a_last_column_that_divides_the_rows_is_not_the_class():
    frame = pd.DataFrame(X).assign(y=Y, fold=np.arange(SIZE) % 3)
    for data in (frame, wb.load(frame, "last")):
        result = wb.evaluate("ZeroR", data, "fold")
        assert result.target == "y"
        assert any("'y'" in note and "'fold'" in note for note in result.notes)
    with pytest.raises(wb.InputError, match="is the class"):
        wb.evaluate("ZeroR", wb.load(frame, "y"), groups="y")


def test_every_repeat_of_a_splitter_must_keep_the_groups_together():
    class PartsThemLater:
        random_state = None

        def split(self, X, y, groups):
            yield np.split(np.arange(SIZE), [21 if self.random_state == 3 else 20])

    kept = wb.evaluate("ZeroR", DATA, folds=PartsThemLater(), groups=GROUPS, repeats=2)
    assert len(kept.predictions) == 80
    with pytest.raises(wb.InputError, match=r"1 group\(s\) in both"):
        wb.compare(DATA, ["ZeroR"], folds=PartsThemLater(), groups=GROUPS, repeats=3)


def test_given_folds_stop_only_if_they_part_the_patients():
    data, rows = wb.load(patients().rename(columns={"person": "patient_id"})), np.arange(240)
    with pytest.raises(wb.InputError, match="--groups patient_id"):
        wb.evaluate("ZeroR", data, folds=rows % 4)
    assert "--groups" not in str(wb.evaluate("ZeroR", data, folds=rows // 6 % 4))
