"""Filters over whole data sets give what stock Weka gives."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import wekabridge as wb
from support import lenient, weka_object
from wekabridge.jvm._runtime import java

PLAIN, SUPERVISED = "weka.filters.unsupervised.attribute.", "weka.filters.supervised.attribute."


def machines(rows=120):
    """The class is a quantity in whole numbers."""
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(size=(rows, 5)), columns=list("abcde"))
    return frame.assign(speed=(50 + 20 * frame.a + 9 * frame.b + 5 * frame.c).round().astype(int))


def in_weka(data, *lines):
    instances = data.to_instances().jobject
    for step in map(weka_object, lines):
        step.setInputFormat(instances)
        instances = java("weka.filters.Filter").useFilter(instances, step)
    return str(instances)


@pytest.mark.parametrize("target", ["class", "petalwidth", None])
def test_a_chain_is_wekas_with_either_kind_of_class_or_none(target):
    data = wb.load("iris", target=target) if target else replace(wb.load("iris"), target_index=None)
    ours = wb.apply_filters(data, "Normalize", "Discretize -B 5", "RemovePercentage -P 10")
    rows = "weka.filters.unsupervised.instance.RemovePercentage -P 10"
    theirs = in_weka(data, PLAIN + "Normalize", PLAIN + "Discretize -B 5", rows)
    assert str(ours.to_instances().jobject) == theirs
    assert ours.target_index == data.target_index


def test_a_short_name_whose_options_fit_both_forms_is_refused():
    with pytest.raises(wb.InputError, match="could be"):
        wb.apply_filters("iris", "Discretize -R 1")


def test_estimators_are_steps_too():
    result = wb.apply_filters("screening", wb.SMOTE(), wb.InfoGainSelector(k=1))
    assert result.X.shape == (1050, 1)


def test_a_supervised_filter_without_a_class_is_refused():
    with pytest.raises(wb.InputError, match="needs a class"):
        wb.apply_filters("iris", "SMOTE", with_class=False)


@pytest.mark.parametrize("command", ["filter", "resample"])
def test_commands_take_a_numeric_class(command, cli):
    machines().to_csv("in.csv", index=False)
    assert cli(command, "in.csv", "out.arff", "--filter", "Normalize").code == 0
    written = wb.load("out.arff")
    assert written.X.max().tolist() == [1] * 5
    assert written.y.tolist() == machines().speed.tolist()


def test_without_a_class_every_column_is_filtered(cli):
    pd.DataFrame({"a": range(12), "b": [2, 4, 6] * 4}).to_csv("in.csv", index=False)
    assert cli("filter", "in.csv", "out.csv", "--filter", "Normalize", "--no-class").code == 0
    assert pd.read_csv("out.csv").b.tolist() == [0, 0.5, 1] * 4


def test_a_filter_fitted_on_one_dataset_transforms_another():
    first, second = (
        wb.Dataset.from_frame(pd.DataFrame({"x": x, "class": ["a", "b"]}))
        for x in ([0, 10], [5, 20])
    )
    scaler = wb.WekaFilter("Normalize")
    assert scaler.fit_transform(first) == wb.apply_filters(first, "Normalize")
    assert scaler.transform(second).X.x.tolist() == [0.5, 2]
    assert scaler.transform(second).y.tolist() == ["a", "b"]
    assert scaler.transform(second.X).x.tolist() == [0.5, 2]


@lenient
@pytest.mark.parametrize("y", [machines().speed, (machines().speed // 12).astype(float)])
@pytest.mark.parametrize("step", [wb.WekaFilter("AttributeSelection"), wb.AttributeSelector()])
def test_whole_numbers_that_are_a_quantity_are_a_numeric_class(step, y):
    X = machines().drop(columns="speed")
    data = wb.load(X.assign(speed=y), types={"speed": "numeric"})
    wekas = list(wb.apply_filters(data, "AttributeSelection").X)
    assert list(clone(step).fit_transform(X, y)) == wekas
    assert list(clone(step).fit_transform(X, y.astype("category"))) != wekas


def test_the_cure_for_a_word_that_is_a_column_name_works():
    texts = ["what type of day is it today my friend", "win a new type of prize right now"]
    data = wb.load(
        pd.DataFrame({"text": texts * 3, "type": ["a", "b"] * 3}), types={"text": "string"}
    )
    with pytest.raises(wb.InputError, match="StringToWordVector -P") as refusal:
        wb.apply_filters(data, "StringToWordVector")
    cure = str(refusal.value).rpartition(": ")[2].rstrip(".")
    assert "word_type" in wb.apply_filters(data, cure).X


@pytest.mark.parametrize(
    ("estimator", "words", "same"),
    [
        (wb.WekaClassifier("J48 -C 0.3 -M 4"), ["-C", "0.1", "-A"], {"C": 0.1, "A": True}),
        (wb.WekaClassifier("Bagging"), ["-W", "J48", "--", "-M", "5"], {"W": "J48", "W__M": 5}),
        (wb.WekaRegressor("M5P"), ["-M", "9"], {"M": 9}),
        (wb.WekaFilter("Normalize"), ["-T", "-1"], {"T": -1}),
        (wb.WekaSampler("SpreadSubsample -M 1"), ["-M", "2"], {"M": 2}),
        (wb.SMOTE(), ["-K", "3"], {"K": 3}),
        (wb.AdaBoostM1("J48"), ["-Q", "--", "-M", "5"], {"Q": True, "W__M": 5}),
        (wb.AttributeSelector(), ["-S", "GreedyStepwise -B"], {"S": "GreedyStepwise -B"}),
    ],
)
def test_options_may_be_the_wrappers_list(estimator, words, same):
    listed, named = (
        clone(estimator).set_params(options=o).command_line("iris") for o in (words, same)
    )
    assert listed == named
    assert listed != estimator.command_line("iris")


def test_a_list_of_options_may_repeat_a_flag():
    line = wb.WekaClassifier("Vote", options=["-B", "J48", "-B", "OneR"]).command_line()
    assert line == wb.WekaClassifier("Vote -B J48 -B OneR").command_line()
