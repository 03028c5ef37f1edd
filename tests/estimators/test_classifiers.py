from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import RocCurveDisplay, roc_auc_score
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV, cross_val_predict
from sklearn.svm import OneClassSVM

import wekabridge as wb
from support import assert_close, blobs, lenient, weka_cross_validation, weka_scores


def test_predict_proba_is_wekas_in_sorted_order(credit):
    model = wb.WekaClassifier("NaiveBayes").fit(credit.X, credit.y)
    wrapper, instances = model.to_wrapper(), credit.to_instances()
    expected = [
        wrapper.distribution_for_instance(instances.get_instance(i))[::-1] for i in range(50)
    ]
    assert model.classes_.tolist() == ["bad", "good"]
    assert_close(model.predict_proba(credit.X[:50]), expected, 0)
    assert model.describe().startswith("Naive Bayes Classifier")


@pytest.mark.parametrize("labels", [[0, 1], [True, False], [-1.0, 1.0], ["no", "yes"]])
def test_labels_come_back_as_given(labels):
    y = np.array(labels * 5)
    predicted = wb.WekaClassifier().fit(np.tile([[0], [1]], (5, 1)), y).predict([[0], [1]])
    assert (predicted.tolist(), predicted.dtype) == (labels, y.dtype)


def test_columns_are_matched_by_name_and_values_by_label(credit):
    model, X = wb.WekaClassifier().fit(credit.X, credit.y), credit.X
    expected = model.predict_proba(X)
    assert_close(model.predict_proba(X.iloc[:, ::-1].assign(extra=1)), expected, 0)
    assert_close(
        model.predict_proba(X.astype({"checking_status": object, "purpose": "string"})), expected, 0
    )
    with pytest.raises(wb.InputError, match="lack the training column 'age'"):
        model.predict(X.drop(columns="age"))


def test_unseen_and_absent_categories_are_missing(credit):
    model, X = wb.WekaClassifier().fit(credit.X, credit.y), credit.X[:20]
    blank = model.predict_proba(X.assign(checking_status=None))
    with pytest.warns(wb.WekaBridgeWarning, match="'new' in column 'checking_status'") as caught:
        assert_close(model.predict_proba(X.assign(checking_status="new")), blank, 0)
    assert len(caught) == 1
    frame = pd.DataFrame({"c": ["u", np.nan, "v", "u"]})
    assert "nan" not in wb.WekaClassifier("NaiveBayes").fit(frame, [0, 0, 1, 1]).describe()


def test_dates_text_and_sparse_matrices():
    y = np.arange(20) >= 10
    dates = pd.DataFrame({"d": pd.date_range("2020-01-01", periods=20, tz="UTC")})
    assert wb.WekaClassifier().fit(dates, y).score(dates, y) == 1
    texts = pd.DataFrame({"t": [f"{'buy' if spam else 'hello'} n{i}" for i, spam in enumerate(y)]})
    reader = wb.FilteredClassifier("J48", ["StringToWordVector"]).fit(texts, y)
    assert reader.predict(pd.DataFrame({"t": ["buy this", "hello you"]})).tolist() == [True, False]
    X, labels = blobs()
    dense, thin = (
        wb.WekaClassifier().fit(each, labels).predict_proba(each)
        for each in (X, sparse.csc_matrix(X))
    )
    assert_close(dense, thin, 0)


def test_weights_reach_training_or_are_refused():
    X, y = np.zeros((4, 1)), list("nnnp")
    assert_close(
        wb.WekaClassifier("ZeroR").fit(X, y, [1, 1, 1, 7]).predict_proba(X[:1]), [[4 / 12, 8 / 12]]
    )
    with pytest.raises(wb.InputError, match="weights"):
        wb.WekaClassifier("OneR").fit(X, y, [1, 1, 1, 7])


def test_ties_go_to_the_first_declared_class_and_unused_classes_get_no_column():
    X, y = np.zeros((2, 1)), pd.Categorical(["z", "a"], ["z", "unused", "a"])
    model = wb.WekaClassifier("ZeroR").fit(X, y)
    assert (model.predict(X)[0], model.predict_proba(X)[0].tolist()) == ("z", [0.5, 0.5])


def test_unclassified_rows_are_reported():
    X, y = blobs()
    model = wb.FilteredClassifier("J48", ["RemoveWithValues -C 1 -S 0"]).fit(X, y)
    with pytest.warns(wb.WekaBridgeWarning, match=r"left 1 row\(s\) unclassified"):
        model.predict([[-1, 0, 0]])


@pytest.mark.parametrize(
    ("model", "parameters", "expected"),
    [
        (wb.WekaClassifier("J48 -C 0.3 -M 5"), {"options__C": 0.1}, "J48 -C 0.1 -M 5"),
        (
            wb.WekaClassifier("J48 -U"),
            {"options__U": False, "options__A": True},
            "J48 -A -C 0.25",
        ),
        (
            wb.WekaClassifier("Bagging -W J48"),
            {"options__W__M": 7, "options__num_slots": 2},
            "-num-slots 2 -I 10 -W weka.classifiers.trees.J48 -- -C 0.25 -M 7",
        ),
        (wb.WekaClassifier("Vote -B J48 -B IBk"), {"options__B__1__K": 9}, "IBk -K 9"),
        (wb.AdaBoostM1(wb.Vote()), {"estimator__estimators__2__options__K": 3}, "IBk -K 3"),
        (
            wb.Vote([("tree", "J48")]),
            {"estimators__tree__options__M": 4, "rule": "min"},
            '-M 4" -R MIN',
        ),
        (wb.FilteredClassifier("J48", [wb.SMOTE()]), {"filters__0__percentage": 300}, "-P 300.0"),
    ],
)
def test_any_single_option_can_be_set_at_any_depth(model, parameters, expected):
    changed = clone(clone(model).set_params(**parameters))
    assert expected in changed.command_line()
    assert expected not in model.command_line()
    assert parameters.items() <= changed.get_params().items()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (wb.Vote(rule="avarage"), "Did you mean 'average'"),
        (wb.Vote(rule="median"), "numeric classes"),
        (wb.AdaBoostM1(OneClassSVM()), "Only Weka's own schemes"),
        (wb.WekaClassifier(options={"Z": 1}), "does not take the option -Z"),
        (wb.WekaClassifier(classes=["c0", "other"]), "but classes is"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(wb.InputError, match=message):
        model.fit(*blobs())


def test_a_parallel_grid_search_equals_a_serial_one(screening):
    grid = {"estimators__0__options__M": [2, 40], "rule": ["average", "max"]}
    search = GridSearchCV(
        wb.Vote(["J48", "NaiveBayes"]),
        grid,
        scoring="roc_auc",
        cv=wb.WekaKFold(3),
        error_score="raise",
    )
    serial, parallel = (
        clone(search)
        .set_params(n_jobs=n)
        .fit(screening.X, screening.y)
        .cv_results_["mean_test_score"]
        for n in (1, 2)
    )
    assert serial.tolist() == parallel.tolist()
    assert len(set(serial)) > 2


def test_threads_sharing_one_model_get_the_serial_answers(credit):
    X = credit.X
    model = wb.WekaClassifier("Logistic").fit(X, credit.y)
    serial = model.predict_proba(X)
    with ThreadPoolExecutor(4) as pool:
        assert all((answer == serial).all() for answer in pool.map(model.predict_proba, [X] * 40))


@pytest.fixture(params=[{"bad": 5}, "[0 1; 5 0]"], ids=["by label", "bare matrix"])
def costly(request):
    return wb.CostSensitiveClassifier("J48", request.param, classes=["good", "bad"])


def test_costs_keep_their_meaning_in_cross_val_predict(costly, credit):
    line = (
        'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W '
        "weka.classifiers.trees.J48"
    )
    rows = np.concatenate([test for _, test in wb.WekaKFold().split(credit.X, credit.y)])
    scores = cross_val_predict(
        costly, credit.X, credit.y, cv=wb.WekaKFold(), method="predict_proba"
    )
    assert_close(scores[rows, ::-1], weka_scores(weka_cross_validation(line, credit)), 0)


def test_costs_keep_their_meaning_inside_other_estimators(costly, credit):
    X, y = credit.X, credit.y
    alone = clone(costly).fit(X, y)
    expected, everything = alone.predict_proba(X), [(np.arange(1000), np.arange(1000))]
    assert "[0.0 1.0; 5.0 0.0]" in alone.command_line()
    assert_close(
        VotingClassifier([("a", costly)], voting="soft").fit(X, y).predict_proba(X), expected, 0
    )
    assert_close(GridSearchCV(costly, {}, cv=2).fit(X, y).predict_proba(X), expected, 0)
    assert_close(
        TunedThresholdClassifierCV(costly, cv=2).fit(X, y).estimator_.predict_proba(X), expected, 0
    )
    calibrated = CalibratedClassifierCV(costly, cv=everything).fit(X, y)
    assert_close(
        calibrated.predict_proba(X),
        CalibratedClassifierCV(FrozenEstimator(alone), cv=everything).fit(X, y).predict_proba(X),
    )
    display = RocCurveDisplay.from_estimator(alone, X, y, pos_label="bad")
    assert_close(display.roc_auc, roc_auc_score(y == "bad", expected[:, 0]))


@pytest.mark.parametrize(
    "model",
    [
        wb.CostSensitiveClassifier("J48", {"bad": 5}),
        wb.CostSensitiveClassifier("J48", [[0, 1], [5, 0]]),
        wb.WekaClassifier('CostSensitiveClassifier -cost-matrix "[0 1; 5 0]"'),
        wb.FilteredClassifier("J48", ["SMOTE -C 2"]),
    ],
)
def test_hidden_labels_are_refused_without_classes(model, credit):
    with pytest.raises(wb.InputError, match=r"classes=\["):
        cross_val_predict(model, credit.X, credit.y, method="predict_proba")


def test_balanced_costs_follow_the_rows_that_the_base_gets(credit):
    assert "[0.0 1.0; 2.3333333333333335 0.0]" in wb.CostSensitiveClassifier().command_line(credit)
    after_smote = wb.FilteredClassifier(wb.CostSensitiveClassifier(), [wb.SMOTE(ratio=0.5)])
    assert "[0.0 1.0; 2.0 0.0]" in after_smote.command_line(credit)


@lenient
def test_positive_only_learning_never_sees_the_negatives(screening):
    X, y = blobs((60, 30))
    model = wb.PositiveOnlyClassifier(OneClassSVM(nu=0.1))
    fitted, scrambled = (
        clone(model).fit(each, y) for each in (X, np.where((y == "c1")[:, None], X, 99))
    )
    assert_close(fitted.predict_proba(X), scrambled.predict_proba(X), 0)
    assert (
        (fitted.predict(X) == "c1")
        == (OneClassSVM(nu=0.1).fit(X[y == "c1"]).decision_function(X) > 0)
    ).all()
    assert (
        wb.evaluate(wb.PositiveOnlyClassifier(), screening, 3).per_class.roc_auc["positive"] > 0.7
    )
