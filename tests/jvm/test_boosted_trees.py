"""Boosted trees that are thrown away after a fold, against stock Weka, by their predictions."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from accelerated import assert_fault_is_caught, awkward_tables, large, on_public_data
from support import (
    assert_close,
    weka_cross_validation,
    weka_object,
    weka_scores,
)
from wekabridge.jvm._calls import ThreadPool
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import from_java, ints, to_instances

BOOSTED = "weka.classifiers.meta.AdaBoostM1 -I {} -W weka.classifiers.trees.J48 -- {}"
OPTIONS = ["", "", "-U", "-M 1", "-M 7 -A", "-S", "-O -J -C 0.5", "-C 0.001"]


def assert_same_answers(line, data, *tests, threads=1):
    """Returns how many trees the guard had grown again."""
    stock, found = weka_object(line), []
    with ThreadPool(threads) as pool:
        for template in (stock, java("wekabridge.fast.Accelerators").accelerated(stock, True)):
            fit = java("Learning").fit(template, to_instances(data), ints(range(len(data))))
            (model,), _ = pool.run([fit])
            sizes = [tree.measureTreeSize() for tree in java("Members").of(model)]
            answers = [sizes, list(java("Members").boostingWeights(model))]
            for rows in (data, *tests):
                (scores,), _ = pool.run([java("Learning").predict(model, to_instances(rows), True)])
                answers.append(from_java(scores))
            found.append(answers)
    np.testing.assert_equal(found[1], found[0])
    return model.regrown


def filled(data):
    """Only the class may still be missing."""
    values = np.nan_to_num(data.values)
    values[:, data.target_index] = data.values[:, data.target_index]
    return replace(data, values=values)


@settings(max_examples=150)
@given(st.integers(0, 10**9), st.sampled_from(OPTIONS))
def test_they_answer_as_wekas(seed, options):
    """One table in five keeps its gaps, and so do the last test rows."""
    data, test = awkward_tables(seed)
    line = BOOSTED.format(5, options)
    assert_same_answers(line, filled(data) if seed % 5 else data, filled(test), test)


@settings(max_examples=300)
@given(st.integers(0, 10**9), st.sampled_from(OPTIONS))
def test_also_where_the_order_of_sums_decides(seed, options):
    """A mirrored column ties with its twin. Heavy rows round by more than Weka's tolerance of
    1e-6, and light ones add up to just that."""
    random = np.random.default_rng(seed)
    size = random.choice([40, 150])
    y = random.random(size) < 0.25
    X = np.where(random.random((size, 3)) < 0.3, y[:, None], random.integers(20, size=(size, 3)))
    heavy = random.choice([0.1, 0.2, 0.7], size) * np.pi * 10 ** random.integers(8, 13)
    light = random.choice([1, 2, 1e-6, 1e-6 / 2, 1e-6 / 3], size)
    data = wb.Dataset.from_arrays(np.c_[X, -X[:, 0]] * 1.0, y, weights=[heavy, light][seed % 2])
    assert_same_answers(BOOSTED.format(2, options), data)


@pytest.mark.parametrize(
    ("tied", "is_regrown"), [([0.4, 0.8, 1.2, 2.4], True), ([0.8, 0.4, 0.4, 0.8], False)]
)
def test_a_tie_in_a_leaf_is_left_to_wekas_sums_if_their_order_matters(tied, is_regrown):
    """The sum of three numbers depends on their order, and that of two does not."""
    X = np.array([0] * 4 + [1] * 9 + [2] * 9)[:, None] * 1.0
    y = [1, 1, int(is_regrown), 0] + [0] * 9 + [1] * 9
    data = wb.Dataset.from_arrays(X, y, weights=np.array(tied + [1] * 18))
    assert (assert_same_answers(BOOSTED.format(2, "-U -O"), data) > 0) == is_regrown


def test_the_guard_is_silent_on_an_ordinary_table_that_spare_cores_help_with():
    X = np.random.default_rng(0).normal(size=(14_000, 3)).round(3)
    data = wb.Dataset.from_arrays(X, (X[:, 0] * X[:, 1] + X[:, 2] > 2.5) ^ (X[:, 2] == 0.1))
    assert assert_same_answers(BOOSTED.format(4, ""), data, threads=3) == 0


@on_public_data
def test_public_data(path):
    assert_same_answers(BOOSTED.format(4, ""), wb.load(path))


def test_only_folds_use_them_also_inside_a_wrapper():
    data, base = large(), BOOSTED.format(3, "").replace(" ", " -- ", 1)
    line = f'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 3 0]" -W {base}'
    result = wb.evaluate(line, data, 2)
    assert result.versions["accelerators"] == "AdaBoostM1 J48"
    assert_close(result.predictions.scores, weka_scores(weka_cross_validation(line, data, 2)), 0)
    assert wb.WekaClassifier(line).fit(data.X, data.y)._model.accelerated == ("J48",)


@pytest.mark.parametrize("options", ["-Q", "-P 90", "-resume", "-I 1"])
def test_other_kinds_of_boosting_keep_wekas_loop(options):
    result = wb.evaluate(f"AdaBoostM1 {options} -W J48", large(), 2)
    assert result.versions["accelerators"] == "J48"


def test_a_fault_is_caught_at_run_time(tmp_path):
    scheme = "AdaBoostM1 -I 3 -W J48"
    assert_fault_is_caught("FastAdaBoostM1", b"\3log", b"\3exp", scheme, tmp_path, "AdaBoostM1")
