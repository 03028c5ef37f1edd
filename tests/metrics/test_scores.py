import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn import metrics as sk

import wekabridge as wb
from support import assert_close, lenient, needs_reference, reference, write
from wekabridge.evaluation._weka_conventions import WekaConventions
from wekabridge.metrics._scores import Scores, measures_of
from wekabridge.metrics._values import WEIGHTED

RANKED = st.lists(
    st.tuples(st.booleans(), st.integers(0, 5), st.sampled_from([1, 1, 0.3, 2.5])),
    min_size=2,
    max_size=20,
)


def predictions_of(case):
    labels = [None if code is None else case["classes"][code] for code in case["actual"]]
    return wb.Predictions.from_arrays(
        labels, case["distributions"], case["classes"], weights=case.get("weights")
    )


@needs_reference
@lenient
@pytest.mark.parametrize(
    "case", reference("metric-cases.json", "cases"), ids=lambda case: case["name"]
)
def test_reference_case(case):
    predictions, weka = predictions_of(case), case["weka"]
    scores, overall = Scores(predictions, case.get("cost_matrix")), weka["overall"]
    has_odd_rows = len(measures_of(scores).rows) < len(predictions)
    as_weka = WekaConventions(predictions)._as_weka
    for name, expected in weka["per_class"].items():
        if has_odd_rows and name.endswith("auc"):
            ours, average = (
                [as_weka[name, k] for k in range(len(expected))],
                as_weka[name, WEIGHTED],
            )
        else:
            ours, average = scores.per_class[name], scores.weighted[name]
        assert_close(ours, expected)
        assert_close(average, overall["weighted"][name])
    for name in {
        "accuracy",
        "kappa",
        "macro_f1",
        "mae",
        "rmse",
        "total_cost",
        "average_cost",
        "confusion",
    } & set(overall):
        assert_close(getattr(scores, name), overall[name])
    if not has_odd_rows:
        ranking, curve = (
            measures_of(scores).ranking(len(case["classes"]) - 1),
            weka["curve_last_class"],
        )
        assert_close(
            [ranking.thresholds, ranking.tp, ranking.fp],
            [curve[k][-2::-1] for k in ("threshold", "tp", "fp")],
        )
    assert wb.crosscheck(predictions, costs=case.get("cost_matrix")).ok


@given(RANKED.filter(lambda rows: len({row[0] for row in rows}) == 2), st.booleans())
def test_areas_equal_the_slow_formula_and_scikit_learn(rows, weighted):
    truth, scores, weights = map(np.array, zip(*rows, strict=True))
    weights = weights if weighted else np.ones(len(rows))
    assert wb.metrics.roc_auc(truth, scores) == wb.metrics.roc_auc(
        truth, scores, np.ones(len(rows))
    )
    pairs = list(itertools.product(np.flatnonzero(truth), np.flatnonzero(~truth)))
    wins = [(scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]) for i, j in pairs]
    assert_close(
        wb.metrics.roc_auc(truth, scores, weights),
        np.average(wins, weights=[weights[i] * weights[j] for i, j in pairs]),
    )
    assert_close(
        wb.metrics.prc_auc(truth, scores, weights),
        sk.average_precision_score(truth, scores, sample_weight=weights),
    )
    assert_close(
        wb.metrics.roc_curve(truth, scores, weights),
        sk.roc_curve(truth, scores, sample_weight=weights, drop_intermediate=False),
    )


def test_worked_example():
    actual, predicted = list("aaaabbcc"), list("aaabbabc")
    scores = Scores(wb.Predictions.from_arrays(actual, pd.get_dummies(predicted, dtype=float)))
    assert scores.confusion.to_numpy().tolist() == [[3, 1, 0], [1, 1, 0], [0, 1, 1]]
    assert (
        wb.metrics.confusion_matrix(actual, predicted).tolist()
        == scores.confusion.to_numpy().tolist()
    )
    assert_close(scores.per_class.specificity, [3 / 4, 4 / 6, 1])
    assert_close([scores.balanced_accuracy, scores.g_mean], [7 / 12, (0.75 * 0.5 * 0.5) ** (1 / 3)])
    assert_close(scores.f_score(2), sk.fbeta_score(actual, predicted, beta=2, average=None))


def test_breakeven_shares_out_ties():
    assert wb.metrics.breakeven([1, 0, 1, 1, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.3, 0.1]) == (2 / 3, 0.7)
    assert wb.metrics.breakeven([0, 0, 0, 1], [0.25] * 4) == (0.25, 0.25)


def test_undefined_is_nan_even_with_inexact_weights():
    scores = Scores(
        wb.Predictions.from_arrays([0, 0, 0], [0.9, 0.1, 0.1], [0, 1], weights=[2.4, 2.5, 1.4])
    )
    assert scores.per_class.loc[0, ["fp_rate", "mcc", "roc_auc"]].isna().all()


def test_rows_without_class_or_weight_are_left_out_with_a_warning():
    predictions = wb.Predictions.from_arrays(
        [0, 1, None, 0], [0.1, 0.6, 0.9, 0.8], [0, 1], weights=[1, 1, 1, 0]
    )
    with pytest.warns(wb.WekaBridgeWarning, match="1 with a missing class and 1 with weight 0"):
        assert Scores(predictions).per_class.roc_auc.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], [1, 2]), "True/False"),
        (([0, 1], [1, np.nan]), "NaN"),
        (([0, 1], [1]), "one length"),
    ],
)
def test_bad_arrays(arguments, message):
    with pytest.raises(wb.InputError, match=message):
        wb.metrics.roc_auc(*arguments)


ALL_CALLED_N = wb.Predictions.from_arrays(list("nnnp"), [[1, 0]] * 4)


@pytest.mark.parametrize(
    "costs",
    [
        "[0 2; 7 0]",
        "[[0, 2], [7, 0]]",
        [[0, 2], [7, 0]],
        np.array([[0, 2], [7, 0]]),
        {"p": 7, "n": 2},
        {("n", "p"): 2, "P": 7},
        "p=7, n=2",
        pd.DataFrame([[0, 7], [2, 0]], ["p", "n"], ["p", "n"]),
        "file",
    ],
    ids=lambda costs: type(costs).__name__,
)
def test_every_form_of_costs_has_rows_actual(costs, tmp_path):
    if isinstance(costs, str) and costs == "file":
        costs = write(
            tmp_path, "a.cost", "% Rows Columns\r\n2 2\r\n% Matrix\r\n0.0\t2.0\r\n7 0\r\n"
        )
    scores = Scores(ALL_CALLED_N, costs)
    assert (scores.total_cost, scores.costs.loc["p", "n"], scores.costs.loc["n", "p"]) == (7, 7, 2)


def test_balanced_costs():
    assert Scores(ALL_CALLED_N, "balanced").costs.to_numpy().tolist() == [[0, 1], [3, 0]]


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("[0 1; 5]", "Row 2 of the cost matrix has 1 cost"),
        ("[0 1 5 0]", "has 1 row"),
        ("[0 1; x 0]", "'x' is not a finite number"),
        ([1, 5], "Row 1 .* is not a list"),
        ({"q": 2}, "no class 'q'"),
        ("balancd", "Did you mean 'balanced'"),
        (5, "as costs"),
    ],
)
def test_faulty_costs(costs, message):
    with pytest.raises(wb.InputError, match=message):
        Scores(ALL_CALLED_N, costs)
