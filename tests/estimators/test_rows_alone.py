"""A fitted model's answer for a row depends on that row alone, and Weka's tests stay Weka's."""

import pickle

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from support import blobs, weka_cross_validation, weka_object, weka_scores
from wekabridge.jvm._accelerators import LEAST_ROWS
from wekabridge.jvm._runtime import java
from wekabridge.jvm._transfer import to_instances

IBK, LWL = "weka.classifiers.lazy.IBk -K 3 -I", "weka.classifiers.lazy.LWL"
META, SEARCH = "weka.classifiers.meta.", "weka.core.neighboursearch."
SCHEMES = [
    IBK,
    f"{IBK} -X",
    f"{IBK} -A {SEARCH}KDTree",
    f"{IBK} -A {SEARCH}FilteredNeighbourSearch",
    LWL,
    "weka.classifiers.lazy.KStar",
    f'{META}Vote -B "{IBK}" -B weka.classifiers.trees.J48',
    f"{META}Bagging -I 3 -W {LWL}",
    f"{META}Stacking -B {LWL} -M {LWL}",
    f"{META}LogitBoost -I 2 -W {LWL}",
    f"wekabridge.classifiers.UnderBagging -I 3 -W {LWL}",
    f"{META}FilteredClassifier -F weka.filters.unsupervised.attribute.AddID "
    "-W weka.classifiers.bayes.NaiveBayes",
    f'{META}FilteredClassifier -F "weka.filters.supervised.attribute.AddClassification '
    f'-distribution -W {LWL}" -W weka.classifiers.functions.Logistic',
]


def new_rows(seed=0):
    """Many lie outside the training ranges, and the first by far."""
    rows = np.random.default_rng(seed).normal(0.5, 3, (12, 3))
    rows[0, 0] = 500
    return rows


def wekas_first_answers(line, data, rows):
    """Each from a copy of Weka's own fitted model that has seen no other row."""
    model, training = weka_object(line), to_instances(data)
    model.buildClassifier(training)
    answers = []
    for cells in rows:
        row = java("weka.core.DenseInstance")(1.0, np.append(cells, np.nan))
        row.setDataset(training)
        fresh = java("weka.classifiers.AbstractClassifier").makeCopy(model)
        answers.append(list(fresh.distributionForInstance(row)))
    return np.array(answers)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_row_gets_wekas_answer_for_a_first_row(scheme, tmp_path):
    (X, y), rows = blobs(), new_rows()
    expected = wekas_first_answers(scheme, wb.Dataset.from_arrays(X, y), rows)
    model = wb.WekaClassifier(scheme).fit(X, y)
    np.testing.assert_array_equal(model.predict_proba(rows), expected)
    np.testing.assert_array_equal(model.predict_proba(rows[::-1]), expected[::-1])
    model.save(tmp_path / "m.wbm")
    for stored in wb.load_model(tmp_path / "m.wbm"), pickle.loads(pickle.dumps(model)):
        np.testing.assert_array_equal(stored.predict_proba(rows[1:]), expected[1:])


@pytest.mark.parametrize("seed", range(3))
def test_the_accelerated_search_forgets_each_row_too(seed):
    (X, y), rows = blobs((LEAST_ROWS, 200), seed=seed), new_rows(seed)
    model = wb.WekaClassifier(IBK).fit(X, y)
    assert model._model.accelerated
    expected = wekas_first_answers(IBK, wb.Dataset.from_arrays(X, y), rows)
    np.testing.assert_array_equal(model.predict_proba(rows), expected)


def test_sparse_rows_are_answered_alone():
    (X, y), rows = blobs(), csr_array(new_rows())
    model = wb.WekaClassifier(IBK).fit(csr_array(X), y)
    without_outlier = model.predict_proba(rows[1:])
    np.testing.assert_array_equal(model.predict_proba(rows)[1:], without_outlier)


@pytest.mark.parametrize(
    "scheme", ["AddID", f"AddClassification -distribution -W {LWL}"], ids=["AddID", "LWL"]
)
def test_a_fitted_filter_is_not_changed_by_a_call(scheme):
    (X, y), rows = blobs(), new_rows()
    fitted = wb.WekaFilter(scheme).fit(X, y)
    first = np.asarray(fitted.transform(rows[1:]))
    fitted.transform(rows[:1])
    np.testing.assert_array_equal(fitted.transform(rows[1:]), first)


def test_a_filter_that_holds_a_distance_takes_each_row_alone():
    (X, y), rows = blobs(), new_rows()
    fitted = wb.WekaFilter(f"AddClassification -distribution -W {LWL}").fit(X, y)
    without_outlier = np.asarray(fitted.transform(rows[1:]))
    np.testing.assert_array_equal(np.asarray(fitted.transform(rows))[1:], without_outlier)


def test_a_fold_still_lets_rows_widen_the_ranges_as_weka_does():
    X, y = blobs()
    X[::9, 0] *= 10 ** np.arange(len(X[::9]))
    data = wb.Dataset.from_arrays(X, y)
    expected = weka_scores(weka_cross_validation(IBK, data, 3))
    behind_a_step = make_pipeline(wb.WekaFilter("AllFilter"), wb.WekaClassifier(IBK))
    for model in IBK, behind_a_step:
        np.testing.assert_array_equal(wb.evaluate(model, data, 3).predictions.scores, expected)
