import hashlib
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

import wekabridge as wb
from support import (
    assert_close,
    blobs,
    lenient,
    needs_reference,
    public_data,
    reference,
    weka_object,
)
from wekabridge.data._attribute import Attribute
from wekabridge.jvm._runtime import java
from wekabridge.schemes._percentages import percentage_to_reach


@needs_reference
@lenient
@pytest.mark.parametrize(
    "case", reference("smote-reference.json", "filter"), ids=lambda c: c["data"] + c["options"]
)
def test_rows_are_the_packages_bit_for_bit(case):
    values = wb.WekaSampler(f"SMOTE {case['options']}").resample(public_data(case["data"])).values
    coded = np.where(np.isnan(values), -1e300, values) + 0.0
    assert hashlib.sha256(coded.astype("<f8").tobytes()).hexdigest() == case["sha256"]


@needs_reference
@lenient
@pytest.mark.parametrize(
    "case", reference("smote-reference.json", "cross_validation"), ids=lambda c: c["data"]
)
def test_cross_validation_is_the_packages(case):
    data = public_data(case["data"])
    models = [case["scheme"]]
    if len(data.classes) == 2 and not np.isnan(data.values).any():
        models.append(wb.FilteredClassifier("J48", [wb.SMOTE()]))
    for model in models:
        result = wb.evaluate(model, data)
        assert_close(result.confusion, case["confusion"], 0)
        assert_close(result.per_class.roc_auc, case["roc_auc"], 0)


def slow_smote(values, is_numeric, k, seed):
    """The definition, for 100% of class 1, with a full sort for each row."""
    classes, members = values[:, -1].astype(int), values[values[:, -1] == 1][:, :-1]
    random, made = java("java.util.Random")(seed), []
    terms = []
    for column, numeric in enumerate(is_numeric):
        own = members[:, column]
        if numeric:
            terms.append(lambda row, own=own: (own[row] - own) ** 2)
        else:
            counts = np.zeros((3, 2))
            np.add.at(counts, (np.nan_to_num(values[:, column]).astype(int), classes), 1)
            shares = (counts / counts.sum(axis=1, keepdims=True))[np.nan_to_num(own).astype(int)]
            terms.append(lambda row, shares=shares: np.abs(shares[row] - shares).sum(axis=1))
    for row, own in enumerate(members):
        order = np.argsort(np.sqrt(sum(term(row) for term in terms)), kind="stable")
        nearest = order[order != row][:k]
        other = members[nearest[random.nextInt(k)]]
        votes = np.nan_to_num(members[[row, *nearest]], posinf=0, neginf=0)
        made.append(
            [
                own[c] + random.nextDouble() * (other[c] - own[c])
                if numeric
                else np.bincount(votes[:, c].astype(int)).argmax()
                for c, numeric in enumerate(is_numeric)
            ]
        )
    return np.array(made)


@lenient
@pytest.mark.parametrize(
    ("numeric", "nominal", "digits", "odd"),
    [
        (2, 0, 0, None),
        (6, 0, 9, None),
        (3, 2, 1, np.nan),
        (14, 1, 0, None),
        (13, 0, 0, None),
        (18, 0, 9, np.nan),
        (0, 4, 0, np.nan),
        (2, 0, 1, np.inf),
    ],
)
def test_tree_search_finds_the_neighbours_of_a_full_sort(numeric, nominal, digits, odd):
    generator, size = np.random.default_rng(numeric), 3000
    is_numeric = generator.permutation([True] * numeric + [False] * nominal)
    columns = [
        generator.normal(size=size).round(digits) if n else generator.integers(0, 3, size)
        for n in is_numeric
    ]
    values = np.column_stack([*columns, generator.random(size) < 0.8]).astype(float)
    if odd is not None:
        values[generator.integers(0, size, 200), generator.integers(0, len(columns), 200)] = odd
    attributes = [
        Attribute(f"x{i}") if n else Attribute(f"x{i}", "nominal", ("a", "b", "c"))
        for i, n in enumerate(is_numeric)
    ]
    data = wb.Dataset(
        (*attributes, Attribute("y", "nominal", ("n", "p"))), values, np.ones(size), len(columns)
    )
    made = wb.WekaSampler("FastSMOTE -C 2 -K 4 -S 3").resample(data).values[size:, :-1]
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(made, slow_smote(values, is_numeric, 4, 3))


def test_it_is_neither_randomizable_nor_a_weight_handler():
    smote = weka_object("wekabridge.filters.FastSMOTE")
    assert not isinstance(
        smote, (java("weka.core.Randomizable"), java("weka.core.WeightedInstancesHandler"))
    )


@pytest.mark.parametrize("label", [None, "c1"])
def test_k_is_lowered_for_a_small_class_and_said(label):
    with pytest.warns(wb.WekaBridgeWarning, match="lowered K from 5 to 2"):
        _, y = wb.SMOTE(label=label).fit_resample(*blobs((20, 3)))
    assert (y == "c1").sum() == 6


def test_a_class_of_one_row_is_an_error():
    with pytest.raises(wb.InputError, match="two training rows of class 'c1'"):
        wb.SMOTE().fit_resample(*blobs((20, 1)))


def test_missing_values_are_reported_once_per_run():
    X, y = blobs()
    X[::4, 0] = np.nan
    with pytest.warns(wb.WekaBridgeWarning, match="SMOTE met missing values") as caught:
        wb.evaluate("FilteredClassifier -F SMOTE -W J48", wb.Dataset.from_arrays(X, y))
    assert len(caught) == 1


@given(st.integers(2, 10**6), st.integers(0, 10**6))
def test_a_target_size_is_met_exactly(size, extra):
    fraction, whole = math.modf(percentage_to_reach(size, size + extra) / 100)
    assert whole * size + math.floor(fraction * size) == extra


def test_the_packages_name_runs_ours_at_any_depth_and_is_recorded(screening):
    inner = (
        'FilteredClassifier -F \\"MultiFilter -F weka.filters.supervised.instance.SMOTE\\" -W J48'
    )
    result = wb.evaluate(f'Bagging -I 2 -W Vote -- -B "{inner}"', screening, 2)
    assert result.versions["smote"] == "wekabridge.filters.FastSMOTE"
    assert len(result.predictions) == len(screening)
