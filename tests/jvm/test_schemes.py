import pickle

import pytest

import wekabridge as wb
from support import weka_object
from wekabridge.jvm import _catalogue
from wekabridge.jvm._runtime import java
from wekabridge.jvm._scheme import build, command_line, parse


def spelled(text):
    return command_line(build(parse(text, "classifier")))


@pytest.mark.parametrize(
    "text",
    [
        "J48 -C 0.1",
        "j48  -C 0.1\n",
        "trees.J48 -C 0.1",
        ".J48 \N{EN DASH}C 0.1",
        "Scheme:       weka.classifiers.trees.J48 -C 0.1 -M 2",
        "java -Xmx1g -cp weka.jar weka.classifiers.trees.J48 -C 0.1",
    ],
)
def test_schemes_as_people_type_them(text):
    assert spelled(text) == "weka.classifiers.trees.J48 -C 0.1 -M 2"


def test_nested_short_names():
    assert spelled('AdaBoostM1 -W "Logistic -R 1"') == spelled("AdaBoostM1 -W Logistic -- -R 1")
    assert "-W weka.classifiers.functions.Logistic -- -R 1.0" in spelled(
        "AdaBoostM1 -W Logistic -- -R 1"
    )
    assert "RBFKernel -C 250007 -G 0.5" in spelled('SMO -K "RBFKernel -G 0.5"')


@pytest.mark.parametrize("role", ["classifier", "filter"])
def test_every_default_command_line_survives_our_parsing(role):
    names = [name for name in _catalogue.scheme_names(role) if "Stream" not in name]
    assert len(names) > 50
    for name in names:
        line = command_line(weka_object(name))
        try:
            expected = command_line(weka_object(line))
        except java("java.lang.Exception"):
            continue  # Weka cannot read back its own line
        assert command_line(build(parse(line, role))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("J84", "Did you mean 'J48'"),
        ("AdaBoostM1 -W RandomForrest", "Did you mean 'RandomForest'"),
        (
            "AdaBoostM1 -W weka.classifiers.trees.J48 -- -I 3",
            "J48 does not take the option -I 3. Its options are -U, -O, -C",
        ),
        ("AdaBoostM1 -W J48 -C 0.1", "Options for J48 go after --"),
        ('Vote -B "IBk -K many"', "IBk cannot use the options '-K many': expected a number"),
        ("MetaCost", "pww-packages install metaCost"),
        ("SMOTE", "is a filter, but a classifier is needed"),
        ("FilteredClassifier -F Discretize", "could be weka.filters.supervised"),
        ('Vote -B "J48', "not closed"),
        ("Vote -B 'J48 -U'", "double quotes"),
        ("", "it is empty"),
        ("Bagging" + " -W Bagging --" * 30, "deeper than the limit"),
        ("CostSensitiveClassifier -W J48", "needs costs"),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5]"', "Row 2 of the cost matrix"),
        ("CostSensitiveClassifier -cost-matrix [0 1; 5 0]", "in double quotes"),
        ("J48 -C 7", "Confidence"),
        ("LinearRegression", "is for regression"),
    ],
)
def test_faulty_schemes_are_explained(text, message, screening):
    with pytest.raises(wb.InputError, match=message):
        wb.evaluate(text, screening)


def test_errors_pickle_and_carry_javas_trace():
    with pytest.raises(ValueError, match="multi-valued nominal class") as caught:
        wb.evaluate("SGD", "iris")
    again = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(again, wb.WekaBridgeError)
    assert "at weka.core.Capabilities" in again.java_trace
