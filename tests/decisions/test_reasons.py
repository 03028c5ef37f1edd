"""The reasons for a row add up, and are those of worked examples."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.linear_model import LinearRegression, LogisticRegression

import wekabridge as wb
from support import assert_close, lenient
from wekabridge.decisions._shapley import shapley_values


def loans(rows=400, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"debt": random.normal(50, 10, rows), "age": random.normal(40, 9, rows)})
    frame["home"] = random.choice(["own", "own", "rent"], rows)
    is_late = frame.debt + 12 * (frame.home == "rent") + random.normal(0, 3, rows) > 63
    return frame.assign(paid=np.where(is_late, "late", "yes"))


FRAME = loans()
X, Y = FRAME.drop(columns="paid"), FRAME.paid


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 30), st.integers(0, 10**6))
def test_a_product_of_two_columns_is_shared_equally(width, seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(3, width + 2)) * (random.random((3, width + 2)) < 0.8)
    pairs = np.triu(random.normal(size=(width + 2, width + 2)), 1)
    slopes = random.normal(size=width + 2)

    def score(cells):
        return cells @ slopes + ((cells @ pairs) * cells).sum(axis=1)

    expected = rows * slopes + rows * (rows @ (pairs + pairs.T)) / 2
    assert_close(shapley_values(score, rows, np.zeros(width + 2)), expected, 1e-10)


def test_three_columns_that_act_only_together_get_a_third_each():
    found = shapley_values(lambda cells: cells[:, :3].prod(axis=1), np.ones((1, 5)), np.zeros(5))
    assert_close(found[0], [1 / 3, 1 / 3, 1 / 3, 0, 0], 1e-15)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("model", [wb.WekaRegressor("LinearRegression -S 1"), LinearRegression()])
def test_a_linear_models_reasons_are_slopes_times_distances_from_the_median(model, named):
    rows = X[["debt", "age"]]
    model.fit(rows if named else rows.to_numpy(), 3 * X.debt - 2 * X.age)
    expected = (rows.iloc[17] - rows.median()) * [3, -2]
    assert_close(
        wb.explain(model, rows, row=17).reasons.sort_values(), expected.sort_values(), 1e-5
    )


MODELS = [
    wb.WekaClassifier("IBk -K 9"),
    wb.RUSBoost(n_estimators=3),
    wb.ThresholdClassifier("NaiveBayes", costs={"late": 5}, calibrate=True),
]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
def test_they_add_up_for_the_positive_class_whatever_the_other_rows(model):
    model.fit(X, Y)
    rows = X.mask(np.arange(400)[:, None] == [-1, 5, -1])
    typical = pd.DataFrame([{"debt": X.debt.median(), "age": X.age.median(), "home": "own"}])
    found = wb.explain(model, rows, row=5)
    score, usual = (model.predict_proba(each)[0, 0] for each in (rows[5:6], typical))
    assert found.positive == "late"
    assert found.score == pytest.approx(score)
    assert found.reasons.sum() == pytest.approx(score - usual)
    assert wb.explain(model, rows[5:6]).reasons.equals(found.reasons)
    other = wb.explain(model, rows, row=5, positive="yes")
    assert_close(other.reasons[found.reasons.index], -found.reasons, 1e-9)


def test_a_model_that_records_neither_class_nor_typical_row_takes_them_from_the_rows():
    model = LogisticRegression().fit(X[["debt", "age"]], Y)
    assert wb.explain(model, FRAME, row=3).positive == "late"
    with pytest.raises(wb.InputError, match="--positive"):
        wb.explain(model, X, row=3)
    with pytest.raises(wb.InputError, match="at least 20 rows"):
        wb.explain(model, X[:1], positive="late")
    with pytest.raises(wb.InputError, match="0 to 399"):
        wb.explain(model, FRAME, row=400)


@pytest.mark.parametrize("scheme", ["J48", "REPTree", "DecisionStump", "PART", "JRip"])
def test_the_path_is_the_first_rule_that_holds(scheme):
    model = wb.WekaClassifier(scheme).fit(X, Y)
    rules = model.rules()
    for row in range(0, 400, 57):
        cells = X.iloc[row].to_dict()
        first = next(
            rule
            for rule in rules.conditions
            if all(v is not None and holds(cells[c], operator, v) for c, operator, v in rule)
        )
        path = wb.explain(model, X, row=row).path
        assert [step.split()[:2] for step in path] == [list(step[:2]) for step in first]


def holds(cell, operator, value):
    if isinstance(value, str):
        return (cell == value) == (operator == "=")
    return {"<": cell < value, "<=": cell <= value, ">": cell > value, ">=": cell >= value}[
        operator
    ]


def test_a_path_goes_through_filters_and_ends_at_a_missing_value():
    plain, scaled = (
        wb.FilteredClassifier("DecisionStump", [name]).fit(X, Y)
        for name in ("AllFilter", "Standardize")
    )
    for row, side in ((X.debt.idxmin(), "<="), (X.debt.idxmax(), ">")):
        assert wb.explain(scaled, X, row=row).path[0].startswith(f"debt {side} ")
    assert wb.explain(plain, X[:1].assign(debt=np.nan)).path == ["debt is missing"]
    assert wb.explain("NaiveBayes", FRAME, row=0).path is None


def test_text_and_sparse_rows_have_reasons():
    mail = wb.load("mail")
    words = wb.apply_filters(mail, "StringToWordVector")
    for scheme, data in (
        ("FilteredClassifier -F StringToWordVector -W NaiveBayesMultinomial", mail),
        ("NaiveBayesMultinomial", words),
    ):
        found = wb.explain(scheme, data, row=1)
        assert found.reasons.sum() == pytest.approx(found.score - found.typical_score)
        assert found.reasons.abs().max() > 0


def test_a_few_rows_that_equal_training_rows_leave_the_users_model_explained():
    model = wb.WekaClassifier("J48").fit(X, Y)
    found = wb.explain(model, pd.concat([loans(600, 1), FRAME[:5]]))
    assert "605 rows that are new to it" in " ".join(str(found).split())


@lenient
def test_the_commands_give_the_same_reasons(cli):
    FRAME.to_csv("old.csv", index=False)
    (new := loans(60, 1)).to_csv("labelled.csv", index=False)
    new.drop(columns="paid").to_csv("new.csv", index=False)
    cli("train", "old.csv", "--scheme", "Logistic", "--out", "m.wbm")
    rows = cli("predict", "m.wbm", "new.csv", "--reasons", 2, "--json").json
    surest = max(rows, key=lambda row: row["p_late"])
    one = cli("explain", "m.wbm", "new.csv", "--row", surest["row"], "--json", "--report", "a.html")
    assert one.json["score"] == pytest.approx(surest["p_late"])
    assert surest["reason_1"].startswith("debt = ")
    assert surest["reason_1"].endswith(f"({one.json['reasons']['debt']:+.3g})")
    assert "reason_3" not in surest
    whole = cli("explain", "m.wbm", "labelled.csv", "--json", "--report", "b.html")
    assert whole.json["flagged"][0]["row"] == surest["row"]
    assert surest["reason_1"] in Path("b.html").read_text("utf-8")
