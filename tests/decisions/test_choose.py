import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wekabridge as wb
from support import blobs, lenient
from wekabridge.decisions import _nested
from wekabridge.decisions._goal import Goal
from wekabridge.decisions._verdict import Verdict
from wekabridge.evaluation import Task
from wekabridge.metrics._table import METRICS
from wekabridge.splits import DesignRequest

QUICK = {"base": ["NaiveBayes", "J48"], "folds": 3}


def orders(rows, seed):
    """The class follows the amount and the shop, of which there are too many for 0/1 columns."""
    random = np.random.default_rng(seed)
    shop, amount = random.integers(60, size=rows), random.lognormal(3, 1, rows).round(2)
    odds = -7 + np.log(amount) + 3 * (shop % 5 == 0)
    return pd.DataFrame(
        {
            "order_id": [f"{seed}{n:05}" for n in range(rows)],
            "placed": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows), unit="h"),
            "shop": [f"shop {n}" for n in shop],
            "amount": amount,
            "returned": np.where(random.random(rows) < 1 / (1 + np.exp(-odds)), "yes", "no"),
        }
    )


def test_from_a_raw_table_to_scores_for_a_second_file(cli):
    orders(1500, 0).to_csv("a.csv", index=False)
    orders(400, 0).iloc[::-1].assign(order_id=lambda f: "00" + f.order_id).to_csv(
        "b.csv", index=False
    )
    flags = ["--costs=yes=8", "--folds=2", "--out=a.wbm", "--report=a.html", "--json"]
    run = cli("choose", "a.csv", *flags)
    found = run.json
    assert (found["beats_trivial"], "warning" in run.err, len(found["table"])) == (True, False, 5)
    assert found["interval"][0] < found["value"] < found["interval"][1]
    assert {note.split("'")[1] for note in found["notes"]} == {"order_id", "placed", "shop"}
    assert "The cost of each threshold" in Path("a.html").read_text("utf-8")
    scored = pd.read_csv(
        io.StringIO(cli("predict", "a.wbm", "b.csv", "--keep=order_id").out), dtype=str
    )
    assert scored.order_id.tolist() == pd.read_csv("b.csv", dtype=str).order_id.tolist()
    assert ((scored.p_yes.astype(float) > 1 / 9) == (scored.predicted == "yes")).all()
    orders(1500, 1).to_csv("c.csv", index=False)
    explained = cli("explain", "a.wbm", "c.csv", "--json").json["importances"]
    assert [row["column"] for row in explained][2] == "placed"


def test_the_test_rows_take_no_part_in_the_choosing():
    X, y = blobs((200, 60))
    splits = [(np.arange(180), np.arange(180, 260))]
    found = [
        wb.choose(wb.Dataset.from_arrays(X, labels), metric="f1", base=QUICK["base"], folds=splits)
        for labels in (y, np.append(y[:180], y[180:][::-1]))
    ]
    first, second = (choice.estimate.predictions for choice in found)
    assert (first.scores == second.scores).all()
    assert (first.predicted == second.predicted).all()
    assert [choice.beats_trivial for choice in found] == [True, False]
    assert str(found[1]).startswith("Do not rely on")


def test_on_noise_it_claims_a_gain_at_most_once_in_ten():
    claims = []
    for seed in range(10):
        random = np.random.default_rng(seed)
        data = wb.Dataset.from_arrays(random.normal(size=(300, 4)), random.random(300) < 0.15)
        claims.append(wb.choose(data, base=["NaiveBayes", "IBk"], folds=3).beats_trivial)
    assert sum(claims) <= 1


@pytest.mark.parametrize("by", ["groups", "time"])
def test_inner_folds_keep_to_the_outer_design(by, monkeypatch):
    X, y = blobs((200, 60))
    units, inner = np.arange(260) // 5, []
    draw = _nested.splits_within
    monkeypatch.setattr(_nested, "splits_within", lambda *a: inner.append(draw(*a)) or inner[-1])
    assert wb.choose(wb.Dataset.from_arrays(X, y), split=70, **{by: units}).winner == "Stack"
    assert len(inner) == 2
    for train, test in (split for splits in inner for split in splits):
        assert not set(units[train]) & set(units[test])
        assert by == "groups" or units[train].max() < units[test].min()


@lenient
def test_other_designs_and_more_classes():
    data = wb.Dataset.from_arrays(*blobs((70, 30, 20)))
    for design in (
        {"split": 60},
        {"test": wb.Dataset.from_arrays(*blobs((70, 30, 20), seed=1))},
        {"folds": 2, "repeats": 2},
    ):
        choice = wb.choose(data, costs={"c2": 6}, base="NaiveBayes", **design)
        scores, decisions = (
            choice.estimate.predictions.scores,
            choice.estimate.predictions.predicted,
        )
        assert (decisions == (scores @ choice.estimate.costs.to_numpy()).argmin(axis=1)).all()
        assert choice.interval[0] < choice.estimate.total_cost < choice.trivial
    again = pickle.loads(pickle.dumps(choice))
    assert (str(again), again.model.predict(data.X).tolist()) == (
        str(choice),
        choice.model.predict(data.X).tolist(),
    )


def test_a_tie_goes_to_the_simpler_and_a_failure_is_survived():
    data = wb.Dataset.from_arrays(*blobs((400, 200)))
    blind = 'FilteredClassifier -F "Remove -R 1-3" -W NaiveBayes'
    bases = {"first": "NaiveBayes", "same": "NaiveBayes -output-debug-info", "blind": blind}
    choice = wb.choose(data, base=bases | {"broken": "J48 -C 7"}, folds=2)
    outcomes = [status.split(":")[0] for status in choice.table.status[1:]]
    assert outcomes == ["chosen", "", "", "failed"]


def test_a_candidate_that_would_overrun_the_budget_is_left_out():
    endless = "MultilayerPerceptron -N 100000000"
    choice = wb.choose("iris", base=["NaiveBayes", endless], folds=2, budget=1.5)
    assert choice.table.status.tolist() == ["", "chosen", "left out for lack of time"]


def test_the_jackknife_with_a_block_for_each_row_is_the_standard_error_of_the_mean():
    random = np.random.default_rng(0)
    y, scores = random.random(50) < 0.4, random.random(50)
    predictions, costs = wb.Predictions.from_arrays(y, scores), np.array([[0, 1.0], [4, 0]])
    paid = costs[predictions.actual, predictions.predicted]
    task = Task.of(wb.Dataset.from_arrays(scores[:, None], y), DesignRequest(), costs).summary
    error, freedom = Goal(METRICS["total_cost"], task).error_of(predictions, None, None, 50)
    assert (error, freedom) == (pytest.approx(50 * stats.sem(paid)), 49)


def test_label_rates_follow_the_class_and_do_not_give_a_row_its_own():
    random = np.random.default_rng(0)
    labels = pd.DataFrame({name: pd.Categorical(random.integers(50, size=3000)) for name in "ab"})
    labels["own"] = pd.Categorical(np.arange(3000) // 2)
    y = random.random(3000) < np.where(labels.a.astype(int) < 10, 0.5, 0.05)
    rates = wb.WekaFilter("LabelRates").fit_transform(labels, y)
    areas = [wb.metrics.roc_auc(y, rates[name]) for name in rates]
    assert areas[0] == pytest.approx(wb.metrics.roc_auc(y, labels.a.astype(int) < 10), abs=0.03)
    assert areas[1:] == pytest.approx([0.5, 0.5], abs=0.05)


def test_a_gain_from_the_amounts_alone_is_not_credited_to_a_model():
    random = np.random.default_rng(0)
    amount, is_fraud = random.lognormal(2, 1.5, 2000), random.random(2000) < 0.05
    frame = pd.DataFrame({"amount": amount, "fraud": np.where(is_fraud, "yes", "no")})
    choice = wb.choose(frame, costs={"yes": "amount", "no": 1}, base="NaiveBayes", folds=3)
    is_flagged = amount * is_fraud.mean() > 1 - is_fraud.mean()
    by_amount = amount[is_fraud & ~is_flagged].sum() + (is_flagged & ~is_fraud).sum()
    assert by_amount < min(amount[is_fraud].sum(), (~is_fraud).sum())
    assert (choice.trivial, choice.beats_trivial) == (pytest.approx(by_amount), False)
    assert "deciding each row by its costs alone" in " ".join(str(choice).split())


@lenient
@pytest.mark.parametrize("counts", [(120, 40), (80, 40, 30)])
def test_the_estimate_is_of_the_model_that_is_delivered(counts, tmp_path):
    X, y = blobs(counts)
    weights = np.random.default_rng(0).choice([0, 1, 1, 2, 5], len(y))
    data = wb.Dataset.from_arrays(X, y, weights=weights)
    new = wb.Dataset.from_arrays(*blobs(counts, seed=1))
    choice = wb.choose(data, costs={"c1": 4}, test=new)
    choice.model.save(tmp_path / "stack.wbm")
    model, tested = wb.load_model(tmp_path / "stack.wbm"), choice.estimate.predictions
    columns = [list(model.classes_).index(label) for label in tested.classes]
    assert choice.winner == "Stack"
    assert model.predict_proba(new.X)[:, columns] == pytest.approx(tested.scores, abs=1e-12)
    assert model.predict(new.X).tolist() == np.take(tested.classes, tested.predicted).tolist()
    for weight in choice.table.weight.dropna():
        assert f"a share of {round(weight, 4):g}\n" in model.describe()


def test_the_stack_is_the_scheme_and_its_best_member_is_what_that_would_have_scored_alone():
    data = wb.Dataset.from_arrays(*blobs((120, 40)))
    choice = wb.choose(data, folds=2)
    scheme = wb.evaluate("Stack", data, folds=2).predictions
    assert choice.estimate.predictions.scores == pytest.approx(scheme.scores, abs=1e-9)
    alone = wb.choose(data, base="Logistic -R 1 -M 200", folds=2)
    assert choice.table.outer["Logistic"] == alone.value
    assert choice.best_member == choice.table.outer[1:4].idxmax()
    first = " ".join(str(choice).split("\n\n")[0].split())
    assert f"balanced accuracy on held-out rows is {choice.value:.3f}" in first
    assert f"{choice.estimate.per_class.prc_auc['c1']:.3f}" in str(choice)
    assert "-blend" not in choice.model.estimator.scheme


@lenient
@pytest.mark.parametrize(
    ("aim", "label"), [({}, "no"), ({"costs": {"yes": 20}}, "yes"), ({"metric": "f1"}, "yes")]
)
def test_on_noise_the_trivial_policy_is_delivered_and_estimated(aim, label):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(150, 2)), np.where(np.arange(150) % 5, "no", "yes")
    data = wb.Dataset.from_arrays(X, y)
    choice = wb.choose(data, split=60, **aim)
    assert choice.winner == "ZeroR"
    assert not choice.beats_trivial
    assert choice.value == choice.trivial
    assert set(choice.model.predict(data.X)) == {label}


@lenient
@pytest.mark.parametrize("labels", [["spam", "ham"], ["spam", "ham", "news"]])
def test_text_gets_members_that_read_it(labels):
    random = np.random.default_rng(0)
    y = random.choice(labels, 120)
    words = [f"word{n}" for n in range(40)]
    texts = [" ".join([*random.choice(words, 8), f"about{label}"]) for label in y]
    frame = pd.DataFrame({"text": texts, "y": y})
    members = ["NaiveBayesMultinomialText", "SGD"]
    if len(labels) > 2:
        frame.insert(0, "length", random.normal(size=120))
        members += ["Logistic", "RandomForest", "LogitBoost"]
    choice = wb.choose(wb.load(frame, types={"text": "string"}), split=66)
    assert choice.table.weight.dropna().index.tolist() == members
    assert choice.table.outer[members[:2]].min() > 0.9
    assert (choice.model.predict(frame.drop(columns="y")) == y).all()


def test_a_budget_that_is_spent_leaves_a_stack_of_the_first_member():
    choice = wb.choose(wb.Dataset.from_arrays(*blobs((90, 40))), folds=2, budget=1e-3)
    assert choice.winner == "Stack"
    assert choice.table.weight.dropna().index.tolist() == ["Logistic"]
    assert choice.table.status["LogitBoost"] == "left out for lack of time"


def test_a_pick_goes_by_the_probabilities_where_the_decisions_tie():
    """OneR makes the same decisions, but cannot tell the doubtful rows from the sure ones."""
    level = np.repeat(["none", "some", "all"], 100)
    y = (level == "all") | ((level == "some") & (np.arange(300) % 10 < 2))
    choice = wb.choose(pd.DataFrame({"level": level, "y": y}), base=["OneR", "J48 -U -A"], folds=2)
    assert choice.table.balanced_accuracy.iloc[1] == choice.table.balanced_accuracy.iloc[2]
    assert choice.winner == "J48 -U -A"


def test_the_interval_of_skewed_costs_covers_the_truth_and_is_never_negative():
    """Each draw has 60 frauds on average, of which a fixed model misses a quarter."""
    random, covered = np.random.default_rng(0), 0
    truth = 800 * (0.075 * 0.25 * np.exp(4 + 1.4**2 / 2) + 0.925 * 0.02 * 5)
    for _ in range(100):
        is_fraud, amount = random.random(800) < 0.075, random.lognormal(4, 1.4, 800)
        is_flagged = random.random(800) < np.where(is_fraud, 0.75, 0.02)
        frame = pd.DataFrame({"amount": amount, "y": np.where(is_fraud, "yes", "no")})
        data = wb.Dataset.from_frame(frame)
        task = Task.of(data, DesignRequest(folds=4), {"yes": "amount", "no": 5}, as_is=True)
        decisions = np.where(is_flagged, task.positive, 1 - task.positive)
        tested = task.predictions([np.arange(800)], np.eye(2)[decisions], decisions, [])
        goal = Goal(METRICS["total_cost"], task.summary)
        low, high = Verdict.on(tested, goal, task.design, task.design.all_splits()).interval
        assert low >= 0
        covered += low <= truth <= high
    assert covered >= 90
