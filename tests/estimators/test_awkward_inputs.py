"""Weights, dtypes, labels and options on which an estimator could go wrong without a word."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from support import assert_close, blobs

X, Y = blobs()
WEIGHTS = 1.0 + np.arange(len(Y)) % 3
DATA = wb.Dataset.from_arrays(X, Y)


def test_a_chain_of_filters_gets_wekas_bootstrap_when_rows_have_weights():
    model = wb.FilteredClassifier("NaiveBayes", ["ReplaceMissingValues", wb.SMOTE()])
    nested = wb.WekaClassifier(
        "FilteredClassifier -F ReplaceMissingValues -W FilteredClassifier -- -F SMOTE -W NaiveBayes"
    )
    assert_close(*(m.fit(X, Y, WEIGHTS).predict_proba(X) for m in (model, nested)), 0)


@pytest.mark.filterwarnings("ignore:SMOTE lowered K")  # a late round's bootstrap has few such rows
@pytest.mark.parametrize("outer", [wb.AdaBoostM1, wb.CostSensitiveClassifier])
def test_sampling_works_under_a_scheme_that_reweights(outer):
    model = outer(wb.FilteredClassifier("NaiveBayes", [wb.SMOTEUnderSampler()]))
    assert wb.evaluate(model, DATA, 3).per_class.roc_auc["c1"] > 0.8


def test_a_sampler_that_cannot_use_weights_says_what_to_do():
    with pytest.raises(wb.InputError, match="FilteredClassifier of its own"):
        wb.SMOTE().resample(wb.Dataset.from_arrays(X, Y, weights=WEIGHTS))


def test_weights_pass_through_a_grid_search():
    data = wb.Dataset.from_arrays(X, Y, weights=WEIGHTS)
    search = GridSearchCV(wb.WekaClassifier("NaiveBayes"), {}, cv=2)
    assert_close(*(wb.evaluate(m, data, 2).predictions.scores for m in (search, "NaiveBayes")))


@pytest.mark.filterwarnings("ignore:SMOTE met missing values")
def test_smote_reaches_its_ratio_although_some_classes_are_missing():
    y = pd.Categorical(Y, ["c1", "c0"])
    y[np.flatnonzero(Y == "c0")[:10]] = np.nan
    assert wb.SMOTE(ratio=1).fit(X, y).counts_.after.tolist() == [50, 50]


@pytest.mark.parametrize("dtype", ["int16", "UInt16"])
def test_narrow_integers_do_not_wrap_around(dtype):
    frame = pd.DataFrame({"a": [10, 200, 300]}, dtype=dtype)
    squares = wb.WekaFilter("MathExpression -E A*A").fit_transform(frame)
    assert squares.a.tolist() == [100, 40_000, 90_000]


def test_booleans_may_come_back_as_numbers():
    frame = pd.DataFrame(X > 0.6).add_prefix("b")
    model = wb.WekaClassifier("NaiveBayes").fit(frame, Y)
    assert_close(model.predict_proba(frame.astype(float)), model.predict_proba(frame), 0)


def test_a_class_of_pandas_string_dtype_is_nominal():
    assert wb.load(pd.DataFrame(X).assign(y=Y).convert_dtypes()).classes == ["c0", "c1"]


def test_costs_keep_their_class_in_voting_when_a_declared_class_is_empty():
    features, y = blobs((60, 30, 20))
    labels = pd.Categorical(pd.Series(y).map({"c0": 0, "c1": 2, "c2": 3}), [0, 1, 2, 3])
    data, model = (
        wb.Dataset.from_arrays(features, labels),
        wb.CostSensitiveClassifier("ZeroR", {2: 50}),
    )
    assert (
        wb.evaluate(VotingClassifier([("a", model)], voting="soft"), data, 2).per_class.recall[2]
        == 1
    )


def test_numbers_that_could_be_labels_or_codes_are_refused():
    model = wb.WekaClassifier(classes=[str(digit) for digit in range(11)])
    with pytest.raises(wb.InputError, match="could be the labels in classes, or"):
        model.fit(X, np.arange(len(X)) % 11)


def test_scores_that_are_not_finite_are_refused():
    with pytest.raises(wb.InputError, match="row 1 are not all finite"):
        wb.WekaClassifier("Logistic").fit(X, Y).predict([[np.inf, -np.inf, 0]])


def test_a_failed_fit_leaves_the_model_unfitted():
    model = wb.WekaClassifier("J48 -nonsense")
    with pytest.raises(wb.InputError):
        model.fit(X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize(
    ("scheme", "options", "same"),
    [
        ("J48 -B -A", {"B": None}, "J48 -A"),
        ("J48 -U -M 5", {"U": None}, "J48 -M 5"),
        ("REPTree -L -1 -P", {"L": None}, "REPTree -P"),
        ("Bagging", {"W__M": 9, "W": "J48"}, "Bagging -W J48 -- -M 9"),
        ("Bagging", {"W__M": 9}, "Bagging -W REPTree -- -M 9"),
        ("SMO", {"K__E": 2}, 'SMO -K "PolyKernel -E 2"'),
        (
            "CostSensitiveClassifier",
            {"cost-matrix": "[0 1; 5 0]"},
            'CostSensitiveClassifier -cost-matrix "[0 1; 5 0]"',
        ),
    ],
)
def test_single_options(scheme, options, same):
    given = wb.WekaClassifier(scheme, options=options)
    assert given.command_line() == wb.WekaClassifier(same).command_line()


@pytest.mark.parametrize("state", [None, np.random.RandomState(0)])
def test_every_way_of_evaluating_draws_the_same_seed(state, tmp_path):
    model = wb.FilteredClassifier("NaiveBayes", [wb.SMOTE(random_state=state)])
    stored = wb.compare(DATA, {"m": model}, folds=3, store=tmp_path / "r.db")
    assert stored["m"].schemes == wb.evaluate(model, DATA, 3).schemes


def test_a_subclass_predicts_in_its_own_way():
    class Alarmist(wb.WekaClassifier):
        def predict(self, X):
            return np.full(len(X), "c1")

    assert wb.evaluate(Alarmist(), DATA, 2).accuracy == 15 / 75


def test_scikit_learns_settings_reach_the_threads():
    by_name = make_column_transformer(("passthrough", ["x0"]))
    model = make_pipeline(SimpleImputer(), by_name, GaussianNB())
    with config_context(transform_output="pandas"):
        assert wb.compare(DATA, [model], folds=2, n_jobs=2).ok
