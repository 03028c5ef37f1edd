"""Each test and interval against an independent library's values, or a worked example."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

import wekabridge as wb
from support import assert_close, blobs
from wekabridge.statistics._delong import delong_interval, delong_test
from wekabridge.statistics._tests import critical_difference


def results(values, **keywords):
    values = np.asarray(values)
    names = [f"set {number}" for number in range(len(values))]
    table = pd.DataFrame(
        values, pd.Index(names, name="data set"), list("ABCDEF")[: values.shape[1]]
    )
    return wb.read_results(table, **keywords)


def test_delongs_test_equals_mlstatkits():
    """The expected values are from MLstatkit 0.1.91. The rounding makes ties."""
    random = np.random.RandomState(0)
    truth = random.rand(120) < 0.3
    first = (random.randn(120) + 1.2 * truth).round(1)
    second = (first + random.randn(120) - 0.6 * truth).round(1)
    test = delong_test(truth, first, second)
    assert_close([test.first, test.second], [0.728818998716303, 0.5970795892169448])
    assert_close([test.z, test.p], [3.486442179461656, 0.0004894911855718668], 1e-10)
    assert_close(delong_interval(truth, first), [0.6373423497073081, 0.8202956477252978], 1e-10)
    assert_close(delong_interval(truth, second), [0.493649500593885, 0.7005096778400046], 1e-10)


@given(st.integers(0, 10_000))
def test_delongs_test_is_symmetric_and_has_scikit_learns_areas(seed):
    first, second = np.random.default_rng(seed).integers(0, 6, (2, 30))
    truth = np.arange(30) < 8
    test, mirrored = delong_test(truth, first, second), delong_test(truth, second, first)
    assert_close([test.first, test.second], [roc_auc_score(truth, s) for s in (first, second)])
    assert_close([test.z, test.p, test.low], [-mirrored.z, mirrored.p, -mirrored.high])
    assert (test.p < 0.05) == (not test.low <= 0 <= test.high)


def test_delongs_test_of_a_comparison_needs_one_test_set():
    data = wb.Dataset.from_arrays(*blobs((200, 60)))
    result = wb.compare(data, ["DecisionStump", "NaiveBayes"], split=50)
    stump, bayes = (result[name].predictions for name in result.schemes)
    expected = delong_test(stump.actual == 1, bayes.scores[:, 1], stump.scores[:, 1])
    assert_close(result.delong().p.iloc[1], expected.p)
    assert_close(result.delong().roc_auc, result.table.roc_auc)
    with pytest.raises(wb.InputError, match="one test set of independent rows"):
        wb.compare(data, ["DecisionStump", "NaiveBayes"], folds=2).delong()


def test_tests_against_a_control_equal_scikit_posthocs_and_statsmodels():
    """The expected values are from scikit-posthocs, and Holm's from statsmodels."""
    values = np.random.RandomState(1).rand(12, 4) + np.array([0, 0.15, 0.3, 0.5])
    ranks = results(values).ranks()
    by_ranks = ranks.against("A", test="ranks").sort_index()
    assert_close(by_ranks.p, [0.03983262, 0.52708926, 0.00266312], 1e-8)
    assert_close(by_ranks.p_holm, [0.07966524, 0.52708926, 0.00798936], 1e-8)
    assert by_ranks.verdict.tolist() == ["tie", "tie", "win"]
    expected = [stats.wilcoxon(values[:, column], values[:, 0]).pvalue for column in (1, 2, 3)]
    assert_close(ranks.against("A").sort_index().p, expected)
    # Nemenyi's p against A is 0.168, 0.922 and 0.014 there.
    leads = ranks.mean_ranks["A"] - ranks.mean_ranks[["B", "C", "D"]]
    for lead, p in zip(leads, [0.16793644, 0.92160277, 0.01417158], strict=True):
        assert critical_difference(4, 12, p) == pytest.approx(lead, abs=1e-5)


def test_the_critical_difference_is_demsars():
    """Demšar (2006) finds 1.25 for four classifiers on 14 data sets, and 1.12 at the 10% level."""
    assert results(np.random.RandomState(0).rand(14, 4)).ranks().critical_difference == (
        pytest.approx(1.25, abs=0.005)
    )
    assert critical_difference(4, 14, 0.1) == pytest.approx(1.12, abs=0.005)
    # With six times as many data sets as k(k + 1), it is q / 6. statsmodels interpolates these q.
    for schemes, q in [(10, 3.1637), (15, 3.3914)]:
        found = critical_difference(schemes, 6 * schemes * (schemes + 1), 0.05)
        assert 6 * found == pytest.approx(q, abs=1e-3)


def test_an_interval_on_a_worked_example():
    """Five folds with variance 0.00025: the error is √((1/5 + 1/4) 0.00025), and t is 2.776."""
    scores = {"A": [0.5] * 5, "B": [0.52, 0.53, 0.54, 0.55, 0.56]}
    table = pd.DataFrame({"data set": "x", "fold": range(5), **scores})
    row = wb.read_results(table).intervals().loc["x", "B"]
    margin = 2.7764451 * (0.45 * 0.00025) ** 0.5
    assert_close(row[["low", "high"]], [0.54 - margin, 0.54 + margin], 1e-8)
    assert_close(row[["difference_low", "difference_high"]], [0.04 - margin, 0.04 + margin], 1e-8)


def test_values_that_differ_only_by_rounding_tie():
    ranks = results([[0.96, 0.9600000000000002]] * 8).ranks()
    assert ranks.mean_ranks.tolist() == [1.5, 1.5]
    assert ranks.pairs.better.tolist() == [""]


def test_too_few_data_sets_for_any_pair_is_said_and_a_control_is_offered():
    result = results(np.add.outer(np.arange(9) / 100, np.arange(6) / 10))
    text = " ".join(str(result).split())
    assert "too few" in text
    assert "control" in text
    assert set(result.ranks().against("A").verdict) == {"win"}


@pytest.mark.parametrize("size", [3, 7, 9, 14, 40])
def test_wilcoxons_test_splits_ties_as_scipy_does(size):
    gaps = np.random.default_rng(size).integers(-1, 4, size)
    gaps[:2] = 0, 2
    expected = stats.wilcoxon(gaps, zero_method="zsplit").pvalue
    assert_close(results(np.c_[gaps, 0 * gaps] / 10 + 0.5).ranks().pairs.p, [expected])


def test_a_control_is_beaten_only_if_friedmans_test_agrees():
    """B is always just above A, while C and D are by turns far above and far below both."""
    swing = np.resize([0.3, -0.3], 10)
    ranks = results(0.5 + np.c_[0 * swing, np.arange(1, 11) / 1000, swing, -swing]).ranks()
    assert ranks.friedman_p > 0.05
    assert ranks.against("A").p_holm["B"] < 0.05
    assert set(ranks.against("A").verdict) == {"tie"}
