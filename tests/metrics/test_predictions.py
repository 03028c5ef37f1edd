import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import REFERENCE, assert_close, lenient, needs_reference, weka_command_line, write
from wekabridge.metrics._scores import Scores


@lenient
def test_csv_round_trip(tmp_path):
    classes = ["z, last", "=a", "NA"]
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 6)
    scores[0] = 0
    ours = wb.Predictions.from_arrays(
        [*classes, None, "=a", "NA"],
        scores,
        classes,
        weights=[1, 2, 0.1, 1, 1, 1],
        folds=[0, 0, 1, 1, 2, 2],
    )
    ours.to_csv(tmp_path / "p.csv")
    pd.testing.assert_frame_equal(
        wb.Predictions.from_csv(tmp_path / "p.csv").to_frame(), ours.to_frame(), check_exact=True
    )


@pytest.mark.parametrize(
    ("content", "positive"),
    [
        ("actual,p_good,p_bad\ngood,0.8,0.2\nbad,0.4,0.6\ngood,0.3,0.7\n", None),
        ("bad;good;Outcome\n0,2;0,8;good\n0,6;0,4;bad\n0,7;0,3;good\n", None),
        ("y_true,prob_bad\ngood,0.2\nbad,0.6\ngood,0.7\n", None),
        ("label,score\ngood,0.2\nbad,0.6\ngood,0.7\n", "bad"),
    ],
)
def test_plain_tables(content, positive, tmp_path):
    frame = wb.Predictions.from_csv(write(tmp_path, "p.csv", content), positive=positive).to_frame()
    assert frame.p_bad.tolist() == [0.2, 0.6, 0.7]
    assert frame.predicted.tolist() == ["good", "bad", "bad"]


def test_unclear_columns_are_refused(tmp_path):
    with pytest.raises(wb.InputError, match="positive one named"):
        wb.Predictions.from_csv(write(tmp_path, "p.csv", "actual,score\na,0.2\nb,0.6\n"))
    with pytest.raises(wb.InputError, match="named like 'p_a'"):
        wb.Predictions.from_csv(write(tmp_path, "p.csv", "actual,s1,s2\na,0.2,0.8\nb,0.6,0.4\n"))
    with pytest.raises(wb.InputError, match="classes="):
        wb.Predictions.from_arrays(
            pd.Series(pd.Categorical(["b", "a"], ["b", "a"])), [[0.2, 0.8]] * 2
        )


@pytest.mark.parametrize("option", ["-distribution", ""])
def test_wekas_csv_brackets_the_true_area(option, tmp_path, credit):
    credit.save(tmp_path / "a.arff")
    output = f"weka.classifiers.evaluation.output.prediction.CSV {option}"
    text = weka_command_line(
        "weka.classifiers.bayes.NaiveBayes",
        "-t",
        tmp_path / "a.arff",
        "-classifications",
        output,
        home=tmp_path,
    )
    read, exact = (
        wb.Predictions.from_csv(write(tmp_path, "p.csv", text)),
        wb.evaluate("NaiveBayes", credit),
    )
    assert (read.classes, read.folds.tolist()) == (
        ("good", "bad"),
        exact.predictions.folds.tolist(),
    )
    assert Scores(read).confusion.equals(exact.confusion)
    assert_close(read.scores, exact.predictions.scores, 5.001e-4)
    check = wb.crosscheck(read)
    low, high = (float(word.rstrip(".")) for word in check.notes[-1].split()[-3::2])
    assert check.ok
    assert low <= exact.per_class.roc_auc["bad"] <= high


@needs_reference
def test_reference_predictions_file():
    read = wb.Predictions.from_csv(
        REFERENCE / "reference" / "explorer" / "breast-cancer-predictions.csv"
    )
    assert (np.bincount(read.actual).tolist(), read.folds.max()) == ([201, 85], 9)
    assert wb.crosscheck(read).ok


def test_other_numeric_columns_are_not_taken_for_classes(tmp_path):
    frame = pd.DataFrame({"actual": list("abb"), "a": [0.9, 0.2, 0.1], "b": [0.1, 0.8, 0.9]})
    frame.to_csv(tmp_path / "indexed.csv")
    assert wb.Predictions.from_csv(tmp_path / "indexed.csv").classes == ("a", "b")
    frame.assign(confidence=0.95).to_csv(tmp_path / "more.csv", index=False)
    with pytest.warns(wb.WekaBridgeWarning, match="'confidence' is left out"):
        assert wb.Predictions.from_csv(tmp_path / "more.csv").classes == ("a", "b")
    frame.assign(b=frame.b - 0.1, c=0.1).to_csv(tmp_path / "absent.csv", index=False)
    assert wb.Predictions.from_csv(tmp_path / "absent.csv").classes == ("a", "b", "c")


def test_percentages_are_refused():
    with pytest.raises(wb.InputError, match="Divide percentages"):
        wb.Predictions.from_arrays(["a", "b"], [[90, 10], [20, 80]])


def test_decisions_without_scores_are_enough(tmp_path):
    path = write(tmp_path, "a.csv", "y_true,y_pred\na,a\nb,a\nb,c\n")
    assert wb.Predictions.from_csv(path).scores.tolist() == [[1, 0, 0], [1, 0, 0], [0, 0, 1]]


def test_huge_identifiers_are_not_row_numbers(tmp_path):
    path = write(tmp_path, "a.csv", "id,actual,p_a,p_b\n1e30,a,1,0\n2e30,b,0,1\n")
    assert wb.Predictions.from_csv(path).rows.tolist() == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "inst#,actual,predicted,error,prediction\n1,1:a,1:a,,0.9\n2,2:b,2:b,,0.8\n\n" * 2,
        "part,actual,p_a,p_b\ntrain,a,0.9,0.1\ntrain,b,0.2,0.8\ntest,a,0.4,0.6\n",
        "model,actual,p_a,p_b\nJ48,a,0.9,0.1\nJ48,b,0.2,0.8\nIBk,a,0.4,0.6\nIBk,b,0.3,0.7\n",
    ],
    ids=["Weka's", "training and test", "two models"],
)
def test_a_file_with_several_sets_of_predictions_is_refused(text, tmp_path):
    (tmp_path / "p.csv").write_text(text, encoding="utf-8")
    with pytest.raises(wb.InputError, match="several sets of predictions"):
        wb.Predictions.from_csv(tmp_path / "p.csv")


def test_predicted_quantities_are_not_scored_as_labels(tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("actual,predicted\n12,11.7\n30,28.25\n-4,-3.5\n")
    with pytest.raises(wb.InputError, match="numeric class"):
        wb.Predictions.from_csv(path)


@lenient
def test_labels_that_are_fractions_stay_labels(tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("actual,predicted\n0.5,0.5\n1.5,2.5\n1.5,1.5\n")
    assert len(wb.Predictions.from_csv(path).classes) == 3
