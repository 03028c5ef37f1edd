"""A ratio holds on the rows that the filter is given, as Weka's own models report them."""

import re
import warnings

import numpy as np
import pytest

import wekabridge as wb
from wekabridge.jvm._scheme import parse
from wekabridge.schemes._remedies import remedy_recipe
from wekabridge.schemes._rows import TrainingRows
from wekabridge.schemes._written import WrittenScheme


def table(*sizes, weights=None):
    y = np.repeat(list("abc")[: len(sizes)], sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 3)) + 2 * (y == "b")[:, None]
    return wb.Dataset.from_arrays(X, y, weights=weights)


def rounds(model, data):
    """The class sizes that each NaiveBayes was trained on."""
    text = model.fit(data.X, data.y, sample_weight=data.weights).describe()
    lines = re.findall(r"weight sum(.*)", text)
    return [tuple(map(float, line.split())) for line in lines[::3]]


def sampled(*filters):
    return wb.FilteredClassifier("NaiveBayes", filters)


@pytest.mark.parametrize("resample", [False, True])
def test_each_boosting_round_is_balanced(resample):
    found = rounds(wb.AdaBoostM1(sampled(wb.SMOTE(ratio=1)), resample=resample), table(300, 30))
    assert len(set(found)) > 2
    assert all(a == b for a, b in found)


@pytest.mark.parametrize("ratio", [0.7, 2])
@pytest.mark.parametrize("sampler", [wb.SMOTE, wb.SMOTEUnderSampler])
def test_ratios_under_costs_and_weights(sampler, ratio):
    inner = sampled(sampler(ratio=ratio))
    for model, data in [
        (wb.CostSensitiveClassifier(inner, {"b": 4}), table(300, 30)),
        (inner, table(300, 30, weights=np.repeat([1.0, 4.0], [300, 30]))),
    ]:
        ((a, b),) = rounds(model, data)
        assert b == pytest.approx(ratio * a, abs=1)


@pytest.mark.parametrize("percentage", [0, 100])
def test_the_cut_follows_each_round(percentage):
    model = wb.AdaBoostM1(sampled(wb.SMOTEUnderSampler(percentage, 3)), resample=True)
    found = rounds(model, table(300, 30))
    assert len(set(found)) > 2
    assert all(b >= 3 * a - 1 and (b <= 3 * a + 1 or a + b == 330) for a, b in found)


@pytest.mark.parametrize(("ratio", "shares"), [(1, [1, 1, 1]), (2, [1, 2, 2])])
def test_several_classes(ratio, shares):
    model = wb.CostSensitiveClassifier(sampled(wb.SMOTE(ratio=ratio, label="all")), {"b": 3})
    (sizes,) = rounds(model, table(200, 20, 40))
    assert [size / sizes[0] for size in sizes] == shares


@pytest.mark.parametrize("first", ["ClassBalancer", "weka.filters.unsupervised.instance.Resample"])
def test_after_a_filter_whose_rows_cannot_be_foreseen(first):
    ((a, b),) = rounds(sampled(first, wb.SMOTE(ratio=1)), table(300, 30))
    assert a == b


@pytest.mark.parametrize("remedy", ["SMOTE", "SMOTE + under-sampling"])
def test_the_standard_remedies_on_weighted_rows(remedy):
    data = table(300, 30, weights=np.repeat([1.0, 4.0], [300, 30]))
    base = WrittenScheme(parse("NaiveBayes", "classifier"))
    scheme = remedy_recipe(remedy, base)(TrainingRows(data, positive=1))
    ((a, b),) = rounds(wb.WekaClassifier(str(scheme)), data)
    assert a == b


def test_a_named_class_past_the_ratio_is_left_alone():
    model = wb.CostSensitiveClassifier(sampled(wb.SMOTE(ratio=1, label="b")), {"b": 50})
    ((a, b),) = rounds(model, table(300, 30))
    assert (a + b, b > a) == (330, True)


def test_bags_with_too_few_rows_are_left_alone():
    inner = 'FilteredClassifier -- -F "FastSMOTE -C 2 -R 1" -W NaiveBayes'
    model = wb.WekaClassifier(f"Bagging -I 20 -print -W {inner}")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = rounds(model, table(60, 2))
    assert any("fewer than two" in str(warning.message) for warning in caught)
    assert {"few" if b < 2 else a == b for a, b in found} == {"few", True}


def test_a_class_that_is_too_small_from_the_start_is_refused():
    with pytest.raises(wb.WekaBridgeError, match="at least two"):
        rounds(wb.AdaBoostM1(sampled(wb.SMOTE(ratio=1))), table(60, 1))


@pytest.mark.parametrize("sizes", [(300, 30), (97, 13), (50, 49)])
def test_counting_in_java_gives_the_rows_of_the_percentage(sizes):
    data = table(*sizes)
    counted = wb.WekaSampler("FastSMOTE -C 2 -R 1").resample(data)
    np.testing.assert_array_equal(counted.values, wb.SMOTE(ratio=1).resample(data).values)


def test_known_rows_keep_their_command_line():
    grow, plain = wb.SMOTE(ratio=1), table(300, 30)
    for model, data, expected in [
        (wb.FilteredClassifier(wb.AdaBoostM1("J48"), [grow]), plain, "-K 5 -P 900.0 -S 1"),
        (sampled(wb.SpreadSubsample(2), grow), plain, "-K 5 -P 100.0 -S 1"),
        (sampled(grow), table(310, 30, weights=np.arange(340) >= 10), "-K 5 -P 900.0 -S 1"),
        (sampled(wb.SMOTEUnderSampler(0)), table(300, 30, weights=np.arange(1, 331)), "-N 30 -S"),
        (wb.AdaBoostM1(sampled(wb.SMOTE(200))), plain, "-K 5 -P 200.0 -S 1"),
    ]:
        assert expected in model.command_line(data)
