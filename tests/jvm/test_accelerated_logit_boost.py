"""The accelerator of LogitBoost over REPTree against stock Weka."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from accelerated import (
    assert_can_be_interrupted,
    assert_fault_is_caught,
    assert_same_as_stock,
    assert_same_or_refused_alike,
    awkward_tables,
    large,
)
from support import assert_close, weka_cross_validation, weka_scores

BOOSTING_OPTIONS = [
    "-I 3",
    "-I 4 -H 0.2 -use-estimated-priors",
    "-I 3 -Z 0.5",
    "-I 5 -H 9 -Z 1e9",  # drives probabilities to 0 and 1, and with them weights to 0
    "-I 6 -L 0.05",
    "-I 0",
]
TREE_OPTIONS = ["", "-P", "-L 2 -M 20 -P", "-M 0 -V 0 -P", "-N 2 -S 5 -M 1", "-L 1", "-V 0.8 -P"]


def boosted(options, tree_options=""):
    tree = f"weka.classifiers.trees.REPTree -- {tree_options}"
    return f"weka.classifiers.meta.LogitBoost {options} -W {tree}"


@settings(max_examples=80)
@given(st.integers(0, 10**9), st.sampled_from(BOOSTING_OPTIONS), st.sampled_from(TREE_OPTIONS))
def test_boosted_trees_are_wekas_byte_for_byte(seed, options, tree_options):
    assert_same_or_refused_alike(boosted(options, tree_options), *awkward_tables(seed))


def test_spare_cores_change_nothing():
    assert_same_as_stock(boosted("-I 3", "-P"), large(), large(300), threads=3)


@pytest.mark.parametrize("cell", [1e200, 1.7e308, np.inf])
def test_extreme_values_end_as_in_weka(cell):
    data = large(300)
    values = data.values.copy()
    values[::7, :2], values[::11, 0] = (cell, -cell), np.nan
    assert_same_as_stock(boosted("-I 2"), replace(data, values=values))


def test_a_large_job_is_accelerated_and_equals_wekas():
    data, line = large(), boosted("-I 8 -H 0.2 -use-estimated-priors", "-L 2 -M 20 -P")
    result = wb.evaluate(line, data, 2)
    assert result.versions["accelerators"] == "LogitBoost"
    assert_close(result.predictions.scores, weka_scores(weka_cross_validation(line, data, 2)), 0)


@pytest.mark.parametrize("options", ["", "-Q -W REPTree", "-P 90 -W REPTree", "-resume -W REPTree"])
def test_other_boosting_is_left_to_weka(options):
    assert "accelerators" not in wb.evaluate(f"LogitBoost -I 2 {options}", large(), 2).versions


@pytest.mark.parametrize("depth", [0, 2])
def test_it_can_be_interrupted(depth):
    line = boosted("-I 100000000", f"-L {depth}")
    assert_can_be_interrupted(line, large(), inside="RegressionTrees")


def test_a_fault_is_caught_at_run_time(tmp_path):
    scheme = "LogitBoost -I 5 -W REPTree -- -L 2 -M 20 -P"
    assert_fault_is_caught("RegressionSplit", 2, 2.000001, scheme, tmp_path, "LogitBoost")
