"""The accelerators of MultilayerPerceptron and Logistic against stock Weka."""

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
from support import assert_close, lenient, weka_cross_validation, weka_scores
from wekabridge.data import Attribute

NETWORK = "weka.classifiers.functions.MultilayerPerceptron"
LOGISTIC = "weka.classifiers.functions.Logistic"
NETWORK_OPTIONS = [
    "-N 1 -H 2",
    "-N 3 -H 0",
    "-N 3 -H 5,o,3",
    "-N 4 -H 6 -D -S 7",
    "-N 3 -H 4 -L 1 -M 0.9",
    "-N 3 -H 3 -M 0 -I",
    "-N 3 -B",
    "-N 3 -B -I -R -H t",
]
LOGISTIC_OPTIONS = ["", "-M 0", "-M 3", "-R 1 -M 200", "-S -M 20", "-C -M 20", "-C -R 5"]


def narrow_tables(seed):
    """Each label becomes an input, and hundreds of them would take long."""
    tables = awkward_tables(seed)
    is_narrow = sum(len(column.labels) for column in tables[0].attributes) < 150
    return tables if is_narrow else narrow_tables(seed + 1)


@settings(max_examples=100)
@given(st.integers(0, 10**9), st.sampled_from(NETWORK_OPTIONS))
def test_networks_are_wekas_byte_for_byte(seed, options):
    assert_same_or_refused_alike(f"{NETWORK} {options}", *narrow_tables(seed))


@settings(max_examples=100)
@given(st.integers(0, 10**9), st.sampled_from(LOGISTIC_OPTIONS))
def test_logistic_models_are_wekas_byte_for_byte(seed, options):
    assert_same_or_refused_alike(f"{LOGISTIC} {options}", *narrow_tables(seed))


@pytest.mark.parametrize("options", ["", "-C"])
def test_a_network_for_a_numeric_class_is_wekas(options):
    data = replace(large(300), target_index=0)
    assert_same_as_stock(f"{NETWORK} -N 3 {options}", data)


@pytest.mark.parametrize("line", [f"{NETWORK} -N 3 -I", f"{NETWORK} -N 3 -I -R", f"{LOGISTIC} -S"])
@pytest.mark.parametrize("cell", [1e200, 1.7e308, np.inf])
def test_overflow_ends_as_in_weka(line, cell):
    data = large(300)
    values = data.values.copy()
    values[np.flatnonzero(values[:, -1] == 1)[::7], :2] = cell, -cell
    assert_same_or_refused_alike(line, replace(data, values=values))


@lenient
def test_a_large_job_with_many_labels_is_accelerated_and_equals_wekas():
    data = large()
    labels = Attribute("shop", "nominal", tuple(map(str, range(12))))
    values = np.column_stack([np.arange(len(data)) % 12, data.values])
    data = wb.Dataset((labels, *data.attributes), values, data.weights, data.target_index + 1)
    line = f'weka.classifiers.meta.Vote -B "{NETWORK} -N 4" -B {LOGISTIC}'
    result = wb.evaluate(line, data, 2)
    assert result.versions["accelerators"] == "Logistic MultilayerPerceptron"
    assert_close(result.predictions.scores, weka_scores(weka_cross_validation(line, data, 2)), 0)


@pytest.mark.parametrize("options", ["-V 20", "-resume"])
@lenient
def test_other_networks_are_left_to_weka(options):
    assert "accelerators" not in wb.evaluate(f"{NETWORK} -N 2 {options}", large(), 2).versions


@lenient
def test_a_network_that_diverges_without_its_filter_is_left_to_weka():
    """The check trains it on the bare table."""
    data = large()
    data = replace(data, values=np.where(np.arange(5) == 0, np.inf, data.values))
    line = f'FilteredClassifier -F "Remove -R 1" -W {NETWORK} -- -N 2 -I'
    assert "accelerators" not in wb.evaluate(line, data, 2, as_is=True).versions


def test_a_network_can_be_interrupted():
    assert_can_be_interrupted(f"{NETWORK} -N 100000000", large(300), inside="Layer")


def test_logistic_can_be_interrupted():
    random = np.random.default_rng(0)
    data = wb.Dataset.from_arrays(random.random((2000, 100)), np.arange(2000) % 20)
    assert_can_be_interrupted(LOGISTIC, data, inside="Likelihood")


@pytest.mark.parametrize(
    ("owner", "constant", "faulty", "member", "options"),
    [("Layer", 45, 0.1, "MultilayerPerceptron", "-N 5"), ("Likelihood", 2, 3, "Logistic", "")],
)
def test_a_fault_is_caught_at_run_time(owner, constant, faulty, member, options, tmp_path):
    assert_fault_is_caught(owner, constant, faulty, f"{member} {options}", tmp_path, member)
