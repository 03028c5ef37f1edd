import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

import wekabridge as wb
from support import assert_close, weka_cross_validation, weka_scores


def test_the_last_point_is_wekas_cross_validation(credit):
    curve = wb.learning_curve("NaiveBayes", credit, [100, 10], costs={"bad": 5})
    weka = weka_cross_validation("weka.classifiers.bayes.NaiveBayes", credit)
    assert_close(curve.evaluations[100].predictions.scores, weka_scores(weka))
    assert curve.points[["rows", "positives"]].to_numpy().tolist() == [[90, 27], [900, 270]]
    assert curve.points.total_cost[10] != curve.points.total_cost[100]
    assert curve.ok


def test_parts_are_nested_keep_every_class_and_leave_the_test_rows_alone():
    seen = []

    class Watching(DummyClassifier):
        def fit(self, X, y):
            seen.append(set(np.asarray(X)[:, 0]))
            return super().fit(X, y)

    data = wb.Dataset.from_arrays(np.arange(110)[:, None] + 0.5, ["a"] * 100 + ["b"] * 10)
    curve = wb.learning_curve(Watching(), data, [2, 40, 100], split=50, n_jobs=1)
    small, middle, whole = sorted(seen, key=len)[-3:]
    assert small < middle < whole
    assert (len(small), curve.points.positives[2]) == (2, 1)
    tested = [result.predictions.rows.tolist() for result in curve.evaluations.values()]
    assert tested == [tested[0]] * 3
    assert not whole & {row + 0.5 for row in tested[0]}


def test_the_command(cli, tmp_path):
    words = ["learning-curve", "screening", "--scheme", "NaiveBayes", "--folds", 2]
    run = cli(*words, "--percentages", "20%, 100%", "--json", "--plot", "curve.svg")
    assert [(p["percentage"], p["rows"]) for p in run.json["points"]] == [(20, 100), (100, 500)]
    assert "Training rows" in (tmp_path / "curve.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("percentages", "message"),
    [
        ([0, 50], "above 0"),
        (["half", 100], "'half'"),
        ([50], "at least two"),
        ([0.5, 1], "not frac"),
    ],
)
def test_bad_percentages_are_refused(percentages, message):
    with pytest.raises(wb.InputError, match=message):
        wb.learning_curve("J48", "iris", percentages)
