"""Predictions in each layout that Weka prints, held against the Evaluation that printed them."""

import numpy as np
import pytest

import wekabridge as wb
from support import assert_close, weka_object, weka_scores, write
from wekabridge.jvm._runtime import java

LAYOUTS = ["PlainText", "CSV", "CSV -use-tab", "HTML", "XML"]
LABELS = ["grade 1 (a, b)", "O'Brien <5% & co", "2"]


def table(labels):
    random = np.random.default_rng(0)
    codes = np.arange(45) % len(labels)
    X = np.column_stack([random.normal(codes, 1), random.random(45)])
    return wb.Dataset.from_arrays(X, np.array(labels)[codes])


def printed(layout, data, scheme="trees.J48"):
    """The text has the model of each fold between its rows, and Weka's metrics after them."""
    instances, text = data.to_instances().jobject, java("java.lang.StringBuffer")()
    output = weka_object(f"weka.classifiers.evaluation.output.prediction.{layout}")
    output.setBuffer(text)
    output.setHeader(instances)
    output.printHeader()
    evaluation = java("weka.classifiers.Evaluation")(instances)
    for fold in range(3):
        model, test = weka_object(f"weka.classifiers.{scheme}"), instances.testCV(3, fold)
        model.buildClassifier(instances.trainCV(3, fold))
        text.append(f"\n=== Classifier model for fold {fold + 1} ===\n\n{model}\n")
        evaluation.evaluateModel(model, test)
        output.printClassifications(model, test)
    output.printFooter()
    return f"{text}\n{evaluation.toSummaryString()}\n{evaluation.toMatrixString()}", evaluation


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("options", "classes"),
    [("-distribution", 3), ("-distribution -p first-last", 3), ("", 2), ("-p 2 -decimals 5", 2)],
)
def test_every_layout(layout, options, classes, tmp_path):
    data = table(LABELS[:classes])
    text, weka = printed(f"{layout} {options}", data)
    read = wb.Predictions.from_csv(write(tmp_path, "p.txt", text.replace("\n", "\r\n")))
    assert list(read.classes) == data.classes
    assert read.folds.tolist() == [0] * 15 + [1] * 15 + [2] * 15
    assert read.actual.tolist() == [p.actual() for p in weka.predictions()]
    assert read.predicted.tolist() == [p.predicted() for p in weka.predictions()]
    assert_close(read.scores, weka_scores(weka), 5.001e-4)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rows_without_a_class_or_a_decision(layout, tmp_path):
    rows = "".join(
        f"{'xyz'[i % 2 if i else 2]},{'?' if i == 4 else 'ab'[i % 2]}\n" for i in range(9)
    )
    arff = f"@relation r\n@attribute v {{x,y,z}}\n@attribute c {{a,b}}\n@data\n{rows}"
    scheme = "trees.RandomTree -U"
    text, weka = printed(
        f"{layout} -distribution", wb.load(write(tmp_path, "a.arff", arff)), scheme
    )
    read = wb.Predictions.from_csv(write(tmp_path, "p.txt", text))
    assert (read.actual[4], read.predicted[0], weka.unclassified()) == (-1, -1, 1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_score_is_too_few_for_three_classes(layout, tmp_path):
    with pytest.raises(wb.InputError, match="-distribution"):
        wb.Predictions.from_csv(write(tmp_path, "p.txt", printed(layout, table(LABELS))[0]))


def test_broken_and_missing_rows_are_named(tmp_path):
    head = "inst#,actual,predicted,error,prediction\n1,1:a,1:a,,0.9\n"
    with pytest.raises(wb.InputError, match="line 3 is not one of Weka's predictions"):
        wb.Predictions.from_csv(write(tmp_path, "p.csv", head + "2,2:b,1:a\n"))
    with pytest.warns(wb.WekaBridgeWarning, match="jumps at 3"):
        wb.Predictions.from_csv(write(tmp_path, "p.csv", head + "3,2:b,1:a,+,0.8\n"))
    with pytest.raises(wb.InputError, match="predictions of a number"):
        wb.Predictions.from_csv(write(tmp_path, "p.csv", "inst#,actual,predicted,error\n1,2,3,1\n"))
    with pytest.raises(wb.InputError, match="have no effect"):
        wb.Predictions.from_csv(write(tmp_path, "p.csv", head), target="actual")


def test_a_table_takes_a_target_and_reading_options(tmp_path):
    path = write(tmp_path, "p.csv", "run 7\nlabel|gold|p_0|p_1\nx|1|0,2|0,8\ny|0|0,7|0,3\n")
    read = wb.Predictions.from_csv(path, target="gold", separator="|", decimal=",", skip_rows=1)
    assert (read.classes, read.actual.tolist()) == (("0", "1"), [1, 0])
    assert read.scores.tolist() == [[0.2, 0.8], [0.7, 0.3]]
