"""Every test design, through each of the calls that take one."""

import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import config_context
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from support import (
    REFERENCE,
    assert_close,
    blobs,
    lenient,
    needs_reference,
    weka_command_line,
    write,
)

SIZE = 60
X, Y = blobs((42, 18))
DATA = wb.Dataset.from_arrays(X, Y)
GROUPS = np.arange(SIZE) // 4
DAYS = np.random.default_rng(1).integers(0, 15, SIZE)
PAIRS = [(np.arange(40), np.arange(40, 60)), (np.arange(15, 60), np.arange(15))]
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


def patients(count=40, seed=0):
    """Six nearly equal rows a patient, and classes that nothing predicts."""
    random = np.random.default_rng(seed)
    who = np.arange(6 * count) // 6
    frame = pd.DataFrame(
        random.normal(size=(count, 3))[who] + random.normal(0, 0.05, (len(who), 3))
    )
    frame.insert(0, "person", [f"P{number}" for number in who])
    return frame.assign(status=random.choice(["ill", "well"], count)[who])


def keel_folder(folder, name, folds=3, seed=0):
    X, y = blobs((45, 15), seed=seed)
    head = f"@relation {name}\n" + "".join(f"@attribute x{i} real [-9, 9]\n" for i in range(3))
    head += "@attribute y {c0, c1}\n@inputs x0, x1, x2\n@outputs y\n@data\n"
    lines = np.array([", ".join([*map(str, row), label]) for row, label in zip(X, y, strict=True)])
    (folder / name).mkdir(exist_ok=True, parents=True)
    for fold, pair in enumerate(KFold(folds, shuffle=True, random_state=seed).split(X), 1):
        for side, rows in zip(("tra", "tst"), pair, strict=True):
            write(
                folder / name,
                f"{name}-{folds}-{fold}{side}.dat",
                head + "\n".join(lines[rows[::-1]]),
            )
    return folder / name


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
    parted = cli("evaluate", "p.csv", "--scheme", "IBk", "--json")
    assert "--groups person" in parted.err
    assert "--groups person" in parted.json["notes"][0]
    together = cli("evaluate", "p.csv", "--scheme", "IBk", "--groups", "person", "--json")
    assert (parted.json["accuracy"], together.err) == (1, "")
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
    assert (run.code, "never predicts the positive class" in " ".join(run.out.split())) == (0, True)


def test_a_last_column_that_divides_the_rows_is_not_the_class():
    frame = pd.DataFrame(X).assign(y=Y, fold=np.arange(SIZE) % 3)
    with pytest.warns(wb.WekaBridgeWarning, match="class is taken to be 'y'"):
        assert wb.evaluate("ZeroR", frame, "fold").positive == "c1"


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
        ({"groups": GROUPS, "test": DATA}, "divides none"),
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


def test_keels_partitions_are_one_data_set_with_its_own_folds(tmp_path):
    folder = keel_folder(tmp_path, "one")
    result = wb.compare(folder, base="RandomTree")
    assert (result.datasets, "the official 3-fold partitions" in str(result)) == (["one"], True)
    for name in result.schemes:
        found = result[name]
        assert wb.crosscheck(found, rerun=True).ok
        for fold, scheme in enumerate(found.schemes):
            training, test = (folder / f"one-3-{fold + 1}{side}.dat" for side in ("tra", "tst"))
            expected = wb.evaluate(scheme, training, test=test).predictions.scores
            assert_close(found.predictions.scores[found.predictions.folds == fold], expected, 0)
    assert wb.evaluate("J48", folder, folds=2).test_mode == "2-fold cross-validation, seed 1"


@needs_reference
@lenient
def test_each_official_fold_of_keels_sets_equals_its_pair_of_files():
    folders = sorted(path for path in (REFERENCE / "keel-folds").iterdir() if path.is_dir())
    result = wb.compare(REFERENCE / "keel-folds")
    assert (len(result.datasets), len(result.schemes), result.ok) == (22, 6, True)
    for folder in folders:
        for fold in range(5):
            training, test = (
                wb.load(next(folder.glob(f"*-5-{fold + 1}{side}.dat"))) for side in ("tra", "tst")
            )
            for name in result.schemes:
                found = result[folder.name, name]
                expected = wb.evaluate(found.schemes[fold], training, test=test).predictions.scores
                assert_close(found.predictions.scores[found.predictions.folds == fold], expected, 0)


@lenient
def test_a_collection_of_partitions_runs_in_worker_processes(tmp_path, cli):
    for folds in (3, 4):
        keel_folder(tmp_path / "all", "a", folds)
        with zipfile.ZipFile(tmp_path / "all" / "b.zip", "a") as archive:
            for path in keel_folder(tmp_path, "b", folds, seed=1).glob(f"b-{folds}-*"):
                archive.write(path, path.name)
    run = cli(
        "compare",
        "all",
        "--scheme=J48",
        "--scheme=OneR",
        "--partitioning=4",
        "--processes",
        "--json",
    )
    here = wb.compare("all", ["J48", "OneR"], partitioning="4")
    assert_close([row["mae"] for row in run.json["per_fold"]], here.per_fold.mae, 0)
    assert (len(here.per_fold), "official 4-fold partitions" in str(here)) == (16, True)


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


def test_fold_minus_one_is_never_tested_when_the_folds_are_labels():
    frame = DATA.to_frame()
    frame.insert(0, "part", pd.Categorical((np.arange(SIZE) % 3 - 1).astype(str)))
    rows = wb.evaluate("ZeroR", wb.load(frame, target=DATA.target), folds="part").predictions.rows
    assert sorted(rows) == [row for row in range(SIZE) if row % 3]


def test_every_repeat_of_a_splitter_must_keep_the_groups_together():
    class PartsThemLater:
        random_state = None

        def split(self, X, y, groups):
            yield np.split(np.arange(SIZE), [21 if self.random_state == 3 else 20])

    kept = wb.evaluate("ZeroR", DATA, folds=PartsThemLater(), groups=GROUPS, repeats=2)
    assert len(kept.predictions) == 80
    with pytest.raises(wb.InputError, match=r"1 group\(s\) in both"):
        wb.compare(DATA, ["ZeroR"], folds=PartsThemLater(), groups=GROUPS, repeats=3)


def test_given_folds_are_warned_of_only_if_they_part_the_patients():
    data, rows = wb.load(patients().rename(columns={"person": "patient_id"})), np.arange(240)
    with pytest.warns(wb.WekaBridgeWarning, match="--groups patient_id"):
        wb.evaluate("ZeroR", data, folds=rows % 4)
    assert "--groups" not in str(wb.evaluate("ZeroR", data, folds=rows // 6 % 4))


def test_rows_that_are_tested_twice_are_pointed_out():
    said = ["more than once" in str(wb.evaluate("ZeroR", DATA, folds=PAIRS * n)) for n in (1, 2)]
    assert said == [False, True]


@lenient
def test_json_names_the_design(tmp_path, cli):
    folder = keel_folder(tmp_path, "one")
    expected = "the official 3-fold partitions"
    assert cli("compare", folder, "--scheme=OneR", "--json").json["test_modes"] == {"one": expected}
    swept = cli("sweep", folder, "--scheme=OneR", "--vary=B=2,6", "--json")
    assert swept.json["test_mode"] == expected
