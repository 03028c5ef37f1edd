"""Rules and members, applied by hand, give what Weka's model gives."""

import operator
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import wekabridge as wb
from support import assert_close, lenient

TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TESTS |= {"=": operator.eq, "!=": operator.ne, "is missing": lambda cells, _: cells.isna()}
SIZE, KIND = "size <= 3 and (x)", "kind: [a] = b"
KINDS = ["a and b", "<= 1", "c: d (2.0/1.0)", "", "never seen"]


def table(rows=240, seed=0, kinds=4):
    """With names that would confuse a parser, and cuts that Weka's text rounds to 0."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            SIZE: random.normal(0, 1, rows),
            "tiny": random.normal(0, 1e-4, rows),
            KIND: pd.Categorical(random.choice(KINDS[:kinds], rows), KINDS),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 99, rows), "D"),
            "flag": random.random(rows) < 0.5,
        }
    )
    number = X[SIZE] + 1e4 * X.tiny + 2 * X[KIND].isin(KINDS[:2]) + (X.day > "2024-02-20") + X.flag
    number += random.normal(0, 0.4, rows)
    return X, pd.cut(number, [-99, 1.5, 3.5, 99], labels=["z: low", "mid (1)", "a and b"]), number


X, Y, NUMBER = table()
NEW = pd.concat([X, table(200, 1, kinds=5)[0]], ignore_index=True)


def applied(rules, rows):
    """The first rule that each row meets."""
    met = np.ones((len(rules), len(rows)), bool)
    for at, conditions in enumerate(rules.conditions):
        for column, test, value in conditions:
            met[at] &= TESTS[test](rows[column], value)
    assert met.any(axis=0).all()
    return rules.iloc[met.argmax(axis=0)]


def assert_rules_are_the_model(model, rows=NEW):
    found = applied(model.rules(), rows)
    assert found.prediction.tolist() == model.predict(rows).tolist()
    assert_close(
        found[[f"p_{label}" for label in model.classes_]], model.predict_proba(rows), 1e-12
    )


LEARNERS = ["J48", "J48 -B", "J48 -U -A", "J48 -M 200", "REPTree", "REPTree -P", "RandomTree"]
LEARNERS += ["RandomTree -N 3", "DecisionStump", "PART", "PART -B", "JRip", "J48 -R", "PART -R"]
COSTLY = 'CostSensitiveClassifier -cost-matrix "[0 1 1; 9 0 9; 1 1 0]" -M -W '


@lenient
@pytest.mark.parametrize(
    "model",
    [
        *map(wb.WekaClassifier, LEARNERS),
        wb.WekaClassifier(COSTLY + "J48", classes=list(Y.cat.categories)),
        wb.WekaClassifier("AttributeSelectedClassifier -W PART"),
        wb.CostSensitiveClassifier("REPTree"),
        wb.FilteredClassifier("JRip", [wb.SpreadSubsample(), "Remove -R 1"]),
        wb.ThresholdClassifier("J48 -M 15", 0.05),
        wb.ThresholdClassifier("J48 -M 15", 0.3, calibrate=True, cv=2),
    ],
    ids=lambda model: " ".join(repr(model).split()),
)
def test_rules_give_wekas_predictions(model, tmp_path):
    assert_rules_are_the_model(model.fit(X, Y))
    model.save(tmp_path / "m.wbm")
    pd.testing.assert_frame_equal(wb.load_model(tmp_path / "m.wbm").rules(), model.rules())


@pytest.mark.parametrize("scheme", ["REPTree", "REPTree -P", "RandomTree", "DecisionStump"])
def test_a_regressors_rules_give_its_numbers(scheme):
    model = wb.WekaRegressor(scheme).fit(X, NUMBER)
    assert_close(applied(model.rules(), NEW).prediction, model.predict(NEW), 0)
    if scheme != "DecisionStump":
        assert model.rules().rows.sum() == len(X)


@pytest.mark.parametrize("scheme", ["J48", "J48 -B", "REPTree", "RandomTree -M 9", "PART", "JRip"])
def test_counts_are_those_of_the_training_rows(scheme):
    rules = wb.WekaClassifier(scheme).fit(X, Y).rules()
    found = applied(rules, X)
    wrong = found.index[found.prediction.to_numpy() != Y.to_numpy()]
    assert_close(rules.rows, np.bincount(found.index, minlength=len(rules)), 1e-9)
    assert_close(rules.errors, np.bincount(wrong, minlength=len(rules)), 1e-9)


def test_a_stump_has_a_rule_for_missing_values():
    gaps = X[[SIZE]].mask(Y == "mid (1)")
    model = wb.WekaClassifier("DecisionStump").fit(gaps, Y)
    assert_rules_are_the_model(model, gaps)
    assert model.rules().rule[2] == f"{SIZE} is missing"


def test_accelerated_trees_have_the_rules_of_stock_weka():
    X, y, _ = table(2500)
    model = wb.WekaClassifier("J48").fit(X, y)
    assert model._model.accelerated
    pd.testing.assert_frame_equal(model.rules(), pickle.loads(pickle.dumps(model)).rules())
    assert len(model.rules()) == int(re.search(r"Leaves\s*:\s*(\d+)", model.describe())[1])


def test_rules_test_the_filtered_columns_and_keep_the_callers_classes():
    model = wb.FilteredClassifier("J48", ["Normalize"]).fit([[0], [2], [8], [10]], [7, 7, 3, 3])
    assert [conditions[0][1:] for conditions in model.rules().conditions] == [
        ("<=", 0.2),
        (">", 0.2),
    ]
    assert model.rules().prediction.tolist() == [7, 3]


@lenient
def test_costs_by_row_leave_the_prediction_open():
    rows, y = X[[SIZE]].assign(amount=np.arange(len(X)) + 1.0), np.where(NUMBER > 3, "a", "b")
    for model in (
        wb.ThresholdClassifier("J48", costs={"a": "amount", "b": 9}),
        wb.WekaClassifier(
            'CostSensitiveClassifier -M -cost-matrix "[0 a2; 1 0]" -W J48', classes=["a", "b"]
        ),
    ):
        assert model.fit(rows, y).rules().prediction.isna().all()


def test_other_models_say_what_they_lack():
    with pytest.raises(NotFittedError):
        wb.WekaClassifier().rules()
    bayes = wb.WekaClassifier("NaiveBayes").fit(X[[SIZE]], Y)
    with pytest.raises(wb.InputError, match="J48"):
        bayes.rules()
    assert not hasattr(bayes, "estimators_")
    with pytest.raises(wb.InputError, match="estimators_"):
        wb.AdaBoostM1().fit(X, Y).rules()


@lenient
@pytest.mark.parametrize(
    "model",
    [
        wb.WekaClassifier("Bagging -I 3"),
        wb.WekaClassifier("RandomForest -I 3"),
        wb.WekaClassifier("RandomSubSpace -I 3"),
        wb.Vote(["J48", "PART", "JRip"]),
        wb.RUSBoost(n_estimators=3),
        wb.FilteredClassifier("RandomCommittee -I 3", ["Remove -R 1"]),
        wb.CostSensitiveClassifier("Bagging -I 3"),
    ],
    ids=lambda model: " ".join(repr(model).split()),
)
def test_the_weighted_members_give_the_ensembles_scores(model):
    members, weights = model.fit(X, Y).estimators_, model.estimator_weights_
    assert len(members) == 3
    scores = np.average([member.predict_proba(X) for member in members], 0, weights)
    assert_close(scores, model.predict_proba(X), 1e-12)
    assert_rules_are_the_model(members[-1])


def test_boosted_stumps_vote_by_their_weights(tmp_path):
    y = (NUMBER > 2).astype(int)
    wb.ThresholdClassifier(wb.AdaBoostM1(), 0.5).fit(X, y).save(tmp_path / "m.wbm")
    model = wb.load_model(tmp_path / "m.wbm")
    votes = [applied(member.rules(), NEW).prediction.to_numpy() for member in model.estimators_]
    assert_close(np.average(votes, 0, model.estimator_weights_) > 0.5, model.predict(NEW), 0)


def test_a_booster_that_is_right_at_once_has_one_member_that_counts():
    assert wb.AdaBoostM1().fit([[0], [1]], [0, 1]).estimator_weights_.tolist() == [1]


def test_a_bagged_regressor_is_the_mean_of_its_members():
    model = wb.WekaRegressor("Bagging -I 3").fit(X, NUMBER)
    numbers = [applied(member.rules(), NEW).prediction for member in model.estimators_]
    assert_close(np.mean(numbers, axis=0), model.predict(NEW), 1e-12)
