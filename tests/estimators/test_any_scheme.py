"""Filters and schemes beyond the usual ones, and the wrapper's objects."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import wekabridge as wb
from support import weka_object, write
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import parse
from wekabridge.jvm._wrapper import wrapper_module


@pytest.mark.parametrize(
    ("scheme", "supervised"),
    [
        ("unsupervised.attribute.AddNoise -P 30 -C 1", False),
        ("unsupervised.attribute.ReplaceWithMissingValue", False),
        ("unsupervised.attribute.AddID", False),
        ("supervised.attribute.ClassConditionalProbabilities", True),
        (
            "supervised.attribute.AddClassification -distribution -W weka.classifiers.trees.J48",
            True,
        ),
    ],
)
def test_fit_transform_is_wekas_first_batch(scheme, supervised, credit):
    instances, filter = credit.to_instances().jobject, weka_object(f"weka.filters.{scheme}")
    if not supervised:
        instances.setClassIndex(-1)
        instances.deleteAttributeAt(20)
    filter.setInputFormat(instances)
    filtered = wb.Dataset.from_instances(java("weka.filters.Filter").useFilter(instances, filter))
    expected = filtered.to_frame().drop(columns="class", errors="ignore")
    ours = wb.WekaFilter(scheme).fit_transform(credit.X, credit.y)
    assert ours.astype(str).to_dict() == expected.astype(str).to_dict()


@pytest.mark.parametrize(
    "options",
    [
        "AddValues -C 1 -L Vote",
        "AddExpression -N Logistic",
        "Add -N SMOTE",
        "StringToWordVector -P J48",
    ],
)
def test_text_that_looks_like_a_class_is_left_as_written(options):
    assert str(parse(options, "filter")).endswith(options)


def test_short_names_of_classes_are_still_completed():
    scheme = parse('AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 2"', "filter")
    assert [member.short_name for member in scheme.members] == ["InfoGainAttributeEval", "Ranker"]


def test_stop_words_from_patterns_survive_a_pickle(tmp_path):
    stop = write(tmp_path, "stop.txt", "th.*\n").as_posix()
    X = pd.DataFrame({"text": ["the cat", "this dog"]})
    words = wb.WekaFilter(
        f'StringToWordVector -stopwords-handler "RegExpFromFile -stopwords {stop}"'
    )
    again = pickle.loads(pickle.dumps(words.fit(X)))
    assert list(again.get_feature_names_out()) == ["cat", "dog"]
    assert again.transform(X).toarray().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("SimpleKMeans -N 2", "is a clusterer.*WekaClusterer"),
        ("Apriori", "association rules"),
        ("CfsSubsetEval", "AttributeSelectedClassifier"),
        ("RBFKernel", "-K in SMO"),
        ("C4.5", "Weka's name for 'C4.5' is J48"),
        ("M5P", "M5P is for regression.*ClassificationViaRegression"),
        ("LinearRegression -S 1", "is for regression"),
    ],
)
def test_what_is_no_classifier_is_named(scheme, message, credit):
    with pytest.raises(wb.InputError, match=message):
        wb.evaluate(scheme, credit)
    with pytest.raises(wb.InputError, match=message):
        wb.WekaClassifier(scheme).fit(credit.X, credit.y)


def test_the_wrappers_objects_work_inside_our_estimators(credit):
    tree = wrapper_module("classifiers").Classifier(
        "weka.classifiers.trees.J48", options=["-M", "9"]
    )
    scale = wrapper_module("filters").Filter("weka.filters.unsupervised.attribute.Normalize")
    for make in (
        lambda tree, _: wb.WekaClassifier(tree),
        lambda tree, _: wb.WekaClassifier("Bagging -I 2", options={"W": tree}),
        lambda tree, _: wb.Vote([tree, "NaiveBayes"]),
        lambda tree, scale: wb.FilteredClassifier(tree, [scale]),
    ):
        theirs, text = (
            clone(make(*parts)).fit(credit.X, credit.y)
            for parts in [(tree, scale), ("J48 -M 9", "Normalize")]
        )
        assert theirs.command_line() == text.command_line()
        np.testing.assert_array_equal(theirs.predict_proba(credit.X), text.predict_proba(credit.X))
    assert wb.WekaFilter(scale).fit_transform(credit.X).duration.max() == 1
