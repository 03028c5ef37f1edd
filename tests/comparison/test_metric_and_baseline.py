"""A comparison goes by its own metric and baseline, wherever its values come from."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import wekabridge as wb
from grids import DATA, ENDLESS
from support import assert_close, lenient

MODELS = ["DecisionStump", "NaiveBayes", "OneR"]


def test_a_run_its_store_and_its_table_agree_on_both(tmp_path):
    own = {"metric": "recall", "baseline": "NaiveBayes"}
    plain = wb.compare(DATA, MODELS, folds=3)
    ran = wb.compare(DATA, MODELS, folds=3, store=tmp_path / "r.db", **own)
    for result in (
        ran,
        pickle.loads(pickle.dumps(ran)),
        wb.open_store(tmp_path / "r.db", **own),
        wb.read_results(plain.per_fold[["dataset", "scheme", "fold", "f1", "recall"]], **own),
    ):
        assert_close(result.significance().p, plain.significance(**own).p)
        assert result.ranks().mean_ranks.equals(plain.ranks("recall").mean_ranks)
        assert list(result.wins().index) == ["DecisionStump", "OneR"]


@pytest.mark.parametrize(
    ("options", "metric"),
    [
        ({}, "roc_auc"),
        ({"costs": {"c1": 3}}, "total_cost"),
        ({"costs": {"c1": 3}, "metrics": ["kappa", "mcc"]}, "kappa"),
        ({"metric": "ROC area", "metrics": ["kappa"]}, "roc_auc"),
        ({"metric": f1_score}, "f1_score"),
        ({"metric": f1_score, "metrics": ["kappa", f1_score]}, "f1_score"),
        ({"metric": "mine", "metrics": {"mine": f1_score}}, "mine"),
    ],
)
def test_which_metric_it_goes_by(options, metric):
    result = wb.compare(DATA["a"], ["NaiveBayes"], folds=2, **options)
    assert result.metric == metric
    assert_close(result.significance()["mean"], [result.per_fold[metric].mean()])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"baseline": "J48"}, "'J48'"), ({"metric": "total_cost"}, "needs costs")],
)
def test_a_wrong_one_stops_before_any_training(options, message):
    with pytest.raises(wb.InputError, match=message):
        wb.compare(DATA["a"], [ENDLESS], **options)


@lenient
def test_no_model_of_noise_beats_deciding_by_the_costs_alone():
    random = np.random.default_rng(3)
    is_fraud, amount = random.random(1200) < 0.1, random.lognormal(3.5, 1.3, 1200).round(2)
    frame = pd.DataFrame({"x": random.normal(size=1200), "amount": amount})
    frame["fraud"] = np.where(is_fraud, "yes", "no")
    table = wb.compare(frame, ["Logistic", "ZeroR"], costs={"yes": "amount", "no": 8}).cost_table
    is_flagged = is_fraud.mean() * amount > (1 - is_fraud.mean()) * 8
    expected = amount[is_fraud & ~is_flagged].sum() + 8 * (is_flagged & ~is_fraud).sum()
    assert_close(table.total_cost["By the costs alone"], expected, 1e-8)
    assert "win" not in set(table.threshold_verdict)
