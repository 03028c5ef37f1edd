"""The accelerators against stock Weka, by the bytes of the serialised models."""

import pickle
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from accelerated import (
    assert_fault_is_caught,
    assert_same_as_stock,
    awkward_tables,
    large,
    on_public_data,
)
from support import (
    assert_close,
    lenient,
    weka_command_line,
    weka_cross_validation,
    weka_scores,
)
from wekabridge.data._dataset import class_codes
from wekabridge.evaluation import SharedTables, Task, learner_for, run_task
from wekabridge.jvm import _accelerators
from wekabridge.jvm._calls import ThreadPool
from wekabridge.jvm._runtime import full_class_path, java
from wekabridge.splits._request import DesignRequest

J48, IBK = "weka.classifiers.trees.J48", "weka.classifiers.lazy.IBk"
VOTE = f"weka.classifiers.meta.Vote -B {J48} -B {IBK} -B weka.classifiers.bayes.NaiveBayes"
BOOSTED = f"weka.classifiers.meta.AdaBoostM1 -I 3 -W {J48}"
FOREST = "weka.classifiers.trees.RandomForest -I 3"
TREE_OPTIONS = [
    "",
    "",
    "-U",
    "-M 1",
    "-M 7 -A",
    "-S",
    "-O -J -C 0.5",
    "-doNotMakeSplitPointActualValue",
]
NEIGHBOUR_OPTIONS = ["", "-I", "-X", "-K 2", "-K 5 -I", "-K 4 -F", "-K 3 -X"]


@settings(max_examples=400)
@given(st.integers(0, 10**9), st.sampled_from(TREE_OPTIONS))
def test_trees_are_wekas_byte_for_byte(seed, options):
    assert_same_as_stock(f"{J48} {options}", *awkward_tables(seed))


@settings(max_examples=200)
@given(st.integers(0, 10**9), st.sampled_from(NEIGHBOUR_OPTIONS))
def test_neighbours_are_wekas_byte_for_byte(seed, options):
    assert_same_as_stock(f"{IBK} {options}", *awkward_tables(seed))


@settings(max_examples=150)
@given(st.integers(0, 10**9), st.sampled_from(["", "", "-K 1", "-K 9 -B", "-M 4 -U", "-depth 3"]))
def test_random_trees_are_wekas_byte_for_byte(seed, options):
    training, test = awkward_tables(seed)
    training = replace(training, weights=np.floor(training.weights) + 1)
    if seed % 5:  # the rest have gaps, and are left to Weka
        training = replace(training, values=np.nan_to_num(training.values))
    assert_same_as_stock(f"weka.classifiers.trees.RandomTree {options}", training, test)


@pytest.mark.parametrize(
    "line",
    [
        BOOSTED,
        FOREST,
        VOTE,
        f"weka.classifiers.meta.Bagging -I 2 -W {J48}",
        'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 7 0]" -W '
        "weka.classifiers.meta.FilteredClassifier -- -F weka.filters.AllFilter -W "
        f"{BOOSTED.replace(' ', ' -- ', 1)}",
    ],
)
def test_wrappers_run_over_them_at_any_depth_and_with_spare_cores(line):
    assert_same_as_stock(line, large(), large(300), threads=3)


@on_public_data
def test_public_data_with_unit_cost_and_boosted_weights(path):
    data = wb.load(path)
    codes = class_codes(data)
    costly = replace(data, weights=len(data) / np.bincount(codes)[codes] / len(set(codes)))
    assert_same_as_stock(BOOSTED, data)  # its first round has unit weights
    assert_same_as_stock(J48, costly)
    assert_same_as_stock(FOREST, data)
    assert_same_as_stock(
        IBK,
        data,
        wb.Dataset(data.attributes, data.values[::40], data.weights[::40], data.target_index),
    )


def test_a_large_job_is_accelerated_says_so_and_equals_wekas(monkeypatch):
    data = large()
    result = wb.evaluate(VOTE, data, 2)
    assert (result.versions["accelerators"], "wekabridge" in result.scheme) == ("IBk J48", False)
    assert_close(result.predictions.scores, weka_scores(weka_cross_validation(VOTE, data, 2)), 0)
    assert "accelerators" not in wb.replay(result.summary(), data).evaluation.versions
    monkeypatch.setenv("WEKABRIDGE_STOCK", "0")
    wb.configure(stock=True)
    assert "accelerators" not in wb.evaluate("J48", data, 2).versions


@pytest.mark.parametrize(
    ("scheme", "rows"),
    [
        ("J48", 1999),
        ("J48 -B", 2400),
        ("J48 -L", 2400),
        ("RandomForest -I 2 -attribute-importance", 2400),
        ("IBk -W 99", 2400),
        ("IBk -A KDTree", 2400),
        ("RandomSubSpace -I 2 -W J48", 2400),
    ],
)
def test_anything_else_is_left_to_weka(scheme, rows):
    assert "accelerators" not in wb.evaluate(scheme, large(rows), 2).versions


def test_a_weka_that_they_do_not_know_is_left_alone(monkeypatch):
    assert str(java("wekabridge.fast.Accelerators").mismatches()) == ""
    assert _accelerators._is_known_weka()
    monkeypatch.setattr(_accelerators, "_is_known_weka", lambda: False)
    assert "accelerators" not in wb.evaluate("J48", large(), 2).versions


def test_nobody_can_tell_from_a_fitted_model(tmp_path, monkeypatch):
    data, found = large(), []
    for stock in "10":
        monkeypatch.setenv("WEKABRIDGE_STOCK", stock)
        model = wb.WekaClassifier(VOTE).fit(data.X, data.y)
        assert bool(model._model.accelerated) == (stock == "0")
        model._model.history = replace(model._model.history, trained=datetime(2020, 1, 1))
        model.save(tmp_path / "a.model")
        seen = [model.describe(), model.command_line(), (tmp_path / "a.model").read_bytes()]
        found.append([*seen, pickle.dumps(model), model.to_wrapper().to_commandline()])
    assert found[0] == found[1]
    large(300).save(arff := tmp_path / "a.arff")
    words = ["weka.classifiers.meta.Vote", "-l", tmp_path / "a.model", "-T", arff]
    assert "Correctly" in weka_command_line(*words, class_path=full_class_path()[1:], home=tmp_path)


@pytest.mark.parametrize(
    ("owner", "constant", "faulty", "scheme"),
    [("CutScanner", 0.1, 0.4, "J48"), ("DistanceBounds", 6e-7, -0.01, "IBk")],
)
def test_a_fault_in_an_accelerator_is_caught_at_run_time(owner, constant, faulty, scheme, tmp_path):
    assert_fault_is_caught(owner, constant, faulty, scheme, tmp_path)


@pytest.mark.parametrize(("gaps", "trained"), [(False, 9), (True, 6)])
@lenient
def test_a_member_that_two_schemes_share_is_trained_once(gaps, trained):
    """A Vote drops rows without a class, so its member would not be the same model."""
    data = large(300)
    if gaps:
        data = replace(
            data,
            values=np.where(np.arange(300)[:, None] % 9 < np.arange(5) - 3, np.nan, data.values),
        )
    task = Task.of(data, DesignRequest(3))
    tables = SharedTables(task)
    with ThreadPool(2) as pool:
        _, voted = (run_task(learner_for(task, scheme), tables, pool) for scheme in (J48, VOTE))
    assert tables.in_java().trained == trained
    assert_close(voted.predictions.scores, weka_scores(weka_cross_validation(VOTE, data, 3)), 0)


def test_stock_on_the_command_line_reaches_worker_processes_and_then_ends(cli):
    large().save("a.arff")
    cli("compare", "a.arff", "--scheme=J48", "--folds=2", "--stock", "--processes", "--store=r.db")
    assert "accelerators" not in wb.open_store("r.db")["J48"].versions
    assert (
        cli("evaluate", "a.arff", "--folds=2", "--json").json["versions"]["accelerators"] == "J48"
    )


def test_many_columns_of_unequal_spread_and_repeated_rows():
    random = np.random.default_rng(0)
    X = np.column_stack([random.random((500, 14)), random.standard_cauchy((500, 14))])
    rows = random.integers(500, size=1500)
    data = wb.Dataset.from_arrays(X[rows], random.random(1500) < 0.3, weights=random.random(1500))
    for line in (J48, f"{IBK} -K 3"):
        assert_same_as_stock(line, data, wb.Dataset.from_arrays(X[::5] * 1.01, X[::5, 0] < 0.5))


@pytest.mark.parametrize("options", NEIGHBOUR_OPTIONS)
def test_large_sets_of_equal_rows_at_equal_distances(options):
    """Uneven weights make the sums show the order of the neighbours."""
    random = np.random.default_rng(0)
    X, y = random.integers(3, size=(900, 2)), random.random(900) < 0.3
    queries = wb.Dataset.from_arrays(random.integers(5, size=(200, 2)) / 2, y[:200])
    data = wb.Dataset.from_arrays(X * 1.0, y, weights=random.random(900))
    assert_same_as_stock(f"{IBK} {options}", data, queries)


@pytest.mark.parametrize(
    "line",
    [
        IBK,
        f"{IBK} -K 3 -I",
        "weka.classifiers.meta.FilteredClassifier "
        f"-F weka.filters.unsupervised.attribute.ReplaceMissingValues -W {IBK} -- -K 2 -I",
    ],
)
def test_a_batch_of_queries_ends_where_a_row_widens_the_ranges_or_a_filter_changes_it(line):
    """Some rows widen a range in a column of little spread, which the rough distances leave out."""
    random = np.random.default_rng(0)
    X = np.column_stack([random.random((2500, 17)), random.standard_cauchy((2500, 3))])
    X[2200::37, 0] *= np.arange(2, 11)
    X[2210::41, -1] = 1e5 * np.arange(1, 9)
    X[::29, 1] = np.nan
    y = random.random(2500) < 0.4
    assert_same_as_stock(
        line, wb.Dataset.from_arrays(X[:2200], y[:2200]), wb.Dataset.from_arrays(X[2200:], y[2200:])
    )


def test_trees_that_follow_each_other_on_the_same_rows_do_not_disturb_each_other():
    tree = "weka.classifiers.trees.RandomTree"
    line = f'weka.classifiers.meta.Vote -B {tree} -B {J48} -B "{tree} -S 2" -B "{J48} -U"'
    assert_same_as_stock(line, large(600))
