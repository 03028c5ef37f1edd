"""Comparisons that go by cost, and costs that differ by row."""

import pickle
import re
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import wekabridge as wb
from support import assert_close, blobs, lenient, weka_object
from wekabridge.data._subsets import take_rows
from wekabridge.jvm._runtime import java


def test_compare_goes_by_cost_and_prints_a_command_that_works(cli):
    run = cli("compare", "credit-g", "--costs", "bad=5", "--table", "a.md")
    lines = run.out.splitlines()
    rows = [line.split()[:4] for line in lines]
    assert ["Always", "bad", "700", "0.300"] in rows
    assert ["Baseline", "1027", "-", "770"] in rows  # Weka's published costs, without and with -M
    assert [line for line in lines if "853 +" in line or "0.759 +" in line] == []
    assert max(len(line) for line in lines if "  " in line.strip()) <= 80
    assert sum(line.startswith("- ") for line in lines) == 1
    (command,) = (line for line in lines if line.startswith("  wekabridge train"))
    assert cli(*shlex.split(command)[1:]).code == 0
    assert wb.load_model("model.wbm").threshold_ == pytest.approx(1 / 6)


def test_it_says_when_the_base_learns_nothing_and_no_scheme_pays():
    X, y = blobs((290, 10))
    result = wb.compare(wb.Dataset.from_arrays(X, np.roll(y, 1)), ["J48"], costs={"c1": 3})
    assert "learns nothing" in result.notes[0]
    assert "no better than the 30 of the trivial policy" in " ".join(str(result).split())
    assert result.cost_table.total_cost.tolist() == [30, 30, 290]


@pytest.mark.parametrize(
    ("scheme", "matrix"),
    [
        ("CostSensitiveClassifier -M -W NaiveBayes", "[0 1000; a5 0]"),
        ("CostSensitiveClassifier -W J48", "[0 1000; a5 0]"),
        ("NaiveBayes", "[-0.1*a5 ifelse(a13>30,a2,5); sqrt(a5)^2/2 0]"),
    ],
)
def test_expressions_run_as_in_weka(scheme, matrix, credit):
    result = wb.evaluate(scheme, credit, 3, costs=matrix)
    instances = credit.to_instances().jobject
    costs = java("weka.classifiers.CostMatrix").parseMatlab(matrix)
    weka = java("weka.classifiers.Evaluation")(instances, costs)
    weka.crossValidateModel(weka_object(result.scheme), instances, 3, java("java.util.Random")(1))
    assert result.total_cost == pytest.approx(weka.totalCost(), rel=1e-12)
    assert wb.crosscheck(result, rerun=True).ok


@pytest.mark.parametrize("option", ["", "-M"])
def test_a_model_that_computes_its_costs_by_row_can_be_saved(option, credit, tmp_path):
    scheme = f'CostSensitiveClassifier {option} -cost-matrix "[0 1000; a5 0]" -W NaiveBayes'
    model = wb.WekaClassifier(scheme).fit(credit.X, credit.y)
    decisions = model.predict(credit.X).tolist()
    model.save(tmp_path / "a.wbm")
    assert wb.load_model(tmp_path / "a.wbm").predict(credit.X).tolist() == decisions


expressions = st.recursive(
    st.sampled_from(["a1", "A2", "2", "0.5"]),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from("+-*/"), inner).map("".join),
        inner.map("-{}^2".format),
        st.tuples(st.sampled_from(["", "abs", "floor", "rint", "cos"]), inner).map(
            "{0[0]}({0[1]})".format
        ),
        st.tuples(inner, st.sampled_from(["<", ">=", "="]), inner).map(
            "ifelse({0[0]}{0[1]}{0[2]},1,a1)".format
        ),
    ),
    max_leaves=5,
)


@lenient
@given(expressions)
def test_weka_computes_any_accepted_expression_alike(expression):
    data = wb.Dataset.from_arrays([[1.5, 2.0], [2.5, 0.25], [4.0, 4.0], [3.0, 7.0]], list("abab"))
    try:
        result = wb.evaluate("ZeroR", data, "training", costs={"a": 1, "b": f"1+abs({expression})"})
    except wb.InputError as error:
        assert "no finite cost" in str(error)  # noqa: PT017
    else:
        assert result.ok, result.confirmation


def test_a_wrong_native_cost_is_caught_by_weka(credit, monkeypatch):
    monkeypatch.setitem(
        wb.metrics._expressions._OPERATORS, wb.metrics._expressions.ast.Mult, np.add
    )
    with pytest.warns(wb.WekaBridgeWarning, match="DISAGREE, among them total_cost"):
        wb.evaluate("ZeroR", credit, 2, costs={"bad": "2*a5", "good": 1})


def test_a_column_is_found_by_name_or_by_its_place_in_the_file(credit, tmp_path):
    frame = credit.to_frame().rename(columns={"credit_amount": "Amount (DM)"})
    frame.insert(0, "branch", np.arange(1000) % 4)
    missed = frame["Amount (DM)"][frame["class"] == "bad"].sum()
    for cost in ("amount (dm)", "a6"):  # the fold column goes, and must not shift a6
        result = wb.evaluate("ZeroR", frame, folds="branch", costs=f"good=1,bad={cost}")
        assert (result.total_cost, wb.crosscheck(result, rerun=True).ok) == (missed, True)
    assert result.costs.loc["bad", "good"] == "Amount (DM)"
    assert pickle.loads(pickle.dumps(result)).total_cost == missed
    store = tmp_path / "a.sqlite"
    for costs in ({"bad": 5}, {"bad": "Amount (DM)", "good": 1}):
        wb.compare(frame, ["ZeroR"], folds=2, costs=costs, store=store)
    assert wb.open_store(store).cost_table.total_cost.ZeroR == missed
    plain = wb.evaluate("ZeroR", frame, 2)
    total = wb.crosscheck(plain, costs="good=1,bad=a6").table.set_index("metric").loc["total_cost"]
    assert_close([total.weka, total.native], [missed, missed])


def test_costs_that_weka_would_get_wrong_without_a_word_are_refused(credit):
    values = credit.values.copy()
    values[6, 4] = np.nan
    gappy = replace(credit, values=values)
    by_amount = wb.CostSensitiveClassifier("J48", {"bad": "credit_amount", "good": 1})
    typed = 'CostSensitiveClassifier -cost-matrix "[0 1; {} 0]" -W J48'.format
    for model, data, costs, message in [
        ("J48", gappy, "good=1,bad=a5", "the first being row 7"),
        (typed("a5"), gappy, None, "the first being row 7"),
        (typed("-a5"), credit, None, "costs of 0 or more"),
        (typed("a99"), credit, None, "nor one of the 21 columns"),
        (typed("java('java.lang.Math','double','random')"), credit, None, "Such a sum may hold"),
        (wb.FilteredClassifier(by_amount, ["Standardize"]), credit, None, "may move or change"),
    ]:
        with pytest.raises(wb.InputError, match=message):
            wb.evaluate(model, data, 2, costs=costs)


def test_words_do_not_move_the_column_of_costs(credit):
    few = take_rows(credit, slice(120))
    texts = pd.Series([f"note number {n % 7} of the file" for n in range(120)], name="note")
    noted = wb.load(pd.concat([texts, few.to_frame()], axis=1), types={"note": "string"})
    model = "CostSensitiveClassifier -M -W ZeroR"
    results = [wb.evaluate(model, d, 2, costs="good=900,bad=credit_amount") for d in (noted, few)]
    assert results[0].total_cost == results[1].total_cost


@pytest.fixture
def grouped():
    X, y = blobs((150, 50), columns=1)
    amounts = np.random.default_rng(0).uniform(2, 9, 200)
    columns = {"g": np.arange(200) // 5, "amount": amounts, "tiny": amounts / 900, "x": X[:, 0]}
    return pd.DataFrame(columns | {"y": y})


def test_a_position_counts_the_columns_as_loaded_in_a_models_own_costs_too(grouped, cli):
    data = wb.Dataset.from_frame(grouped)
    for wrap in (wb.ThresholdClassifier, wb.CostSensitiveClassifier):
        by_position, by_name = (
            wb.evaluate(wrap("NaiveBayes", costs=costs), data, 2, groups="g").predictions.predicted
            for costs in ("c0=1,c1=a2", "c0=1,c1=amount")
        )
        assert by_position.tolist() == by_name.tolist()
    with pytest.raises(wb.InputError, match="a2 counts columns"):
        wb.evaluate('CostSensitiveClassifier -cost-matrix "[0 1; a2 0]"', data, 2, groups="g")
    data.save("a.csv")
    run = cli(*"compare a.csv --groups g --costs c0=1,c1=a2 --scheme NaiveBayes --folds 2".split())
    assert "--costs c0=1,c1=a2" in run.out


def test_a_mistake_may_be_cheaper_than_a_check_but_is_never_rewarded(grouped):
    checks = wb.compare(wb.Dataset.from_frame(grouped), ["ZeroR"], costs="[0 3; amount 3]")
    assert checks.table.total_cost.iloc[0] == pytest.approx(grouped.amount[grouped.y == "c1"].sum())
    grouped.loc[6, "amount"] = -5
    with pytest.raises(wb.InputError, match=r"rewarded on 1 row\(s\), the first being row 7"):
        wb.choose(wb.Dataset.from_frame(grouped), costs="c0=1,c1=amount")


def test_each_of_several_data_sets_is_set_against_its_trivial_policy():
    data = {"a": blobs((60, 15)), "b": blobs((40, 20))}
    data = {name: wb.Dataset.from_arrays(*table) for name, table in data.items()}
    text = str(wb.compare(data, ["ZeroR", "NaiveBayes"], folds=2, costs="c1=3"))
    assert re.search(r"(?m)^a +45 +NaiveBayes: \d+ +NaiveBayes: ", text)
    assert re.search(r"(?m)^b +40 +NaiveBayes", text)
