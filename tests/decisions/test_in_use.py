"""A model in use: its card, the check of new rows, and assess."""

import json
import pickle
import zipfile
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from support import FIXTURES, lenient
from wekabridge.data import align, drift_of
from wekabridge.jvm import History

COSTS = {"left": 5}


def members(size, seed):
    random = np.random.default_rng(seed)
    months, fee = random.integers(1, 60, size), random.uniform(20, 90, size).round(2)
    leaves = random.random(size) < 1 / (1 + np.exp(months / 12 - fee / 40))
    return pd.DataFrame(
        {
            "months": months,
            "fee": fee,
            "plan": random.choice(["basic", "plus", "family"], size, p=[0.6, 0.3, 0.1]),
            "outcome": np.where(leaves, "left", "stayed"),
        }
    )


PAST, NEXT = members(600, 1), members(300, 2)
BROKEN = {
    "months": NEXT.assign(months=NEXT.months * 30),
    "fee": NEXT.assign(fee=np.nan),
    "plan": NEXT.assign(plan=NEXT.plan.map({"basic": "B", "plus": "P", "family": "F"})),
}


def fitted(model, frame=PAST):
    return model.fit(frame.iloc[:, :-1], frame.iloc[:, -1])


def cost_of(actual, predicted):
    return np.where(actual == predicted, 0, np.where(actual == "left", 5, 1)).sum()


@pytest.fixture(scope="module")
def choice():
    return wb.choose(PAST, costs=COSTS, base=["NaiveBayes"], folds=2)


@pytest.fixture
def predict(choice, cli):
    choice.model.save("m.wbm")

    def run(frame, *flags):
        frame.drop(columns="outcome").to_csv("new.csv", index=False)
        return cli("predict", "m.wbm", "new.csv", *flags)

    return run


# The card


def test_the_card_describes_the_training_rows():
    before = datetime.now(UTC).replace(microsecond=0)
    card = fitted(wb.WekaClassifier("OneR")).card
    assert before <= card.trained <= datetime.now(UTC)
    assert card.counts == PAST.outcome.value_counts().to_dict()
    assert card.columns.typical.tolist() == pytest.approx(
        [PAST.months.median(), PAST.fee.median(), "basic"]
    )
    assert card.tested == {}
    assert "untested" in str(card)


def test_the_card_of_a_choice_has_its_test_and_is_stored(choice, cli):
    choice.model.save("m.wbm")
    card, estimate = choice.model.card, choice.estimate
    assert card.tested["total_cost"] == estimate.total_cost
    assert card.flagged == (estimate.predictions.to_frame().predicted == "left").mean()
    assert wb.load_model("m.wbm").card.to_json() == card.to_json()
    assert pickle.loads(pickle.dumps(choice.model)).card.to_json() == card.to_json()
    assert pickle.loads(pickle.dumps(card)).to_json() == card.to_json()
    assert cli("card", "m.wbm", "--json").json == json.loads(card.to_json())


def test_the_card_holds_no_extreme_rare_label_or_text(tmp_path):
    frame = PAST.assign(remark=[f"secret number {row} of a member" for row in range(600)])
    frame.loc[0, ["fee", "plan"]], frame.loc[1, "fee"] = (987654.25, "royal"), -4321.75
    data = wb.Dataset.from_frame(frame.astype({"plan": "category"}), "outcome")
    model = wb.WekaClassifier("FilteredClassifier -F StringToWordVector -W ZeroR")
    model.fit(data.X, data.y).save(tmp_path / "m.wbm")
    stored = json.loads(zipfile.ZipFile(tmp_path / "m.wbm").read("model.json"))["card"]
    everything = json.dumps(stored) + str(model.card) + model.card.to_json()
    assert [w for w in ("987654", "4321.7", "royal", "secret") if w in everything] == []
    assert len(stored["columns"][2]["labels"]) == 3
    assert model.card.columns.high["fee"] <= 90


@pytest.mark.parametrize("name", ["model-3-csv.wbm", "weka.model"])
def test_a_file_without_a_card_says_so_and_can_be_assessed(name, cli):
    rows = pd.read_csv(FIXTURES / "patients.csv")
    fitted(wb.WekaClassifier(), rows).save("weka.model")
    path = name if name == "weka.model" else FIXTURES / name
    model = wb.load_model(path)
    assert model.card.trained is None
    assert "unknown" in cli("card", path).out
    right = (model.predict(rows.iloc[:, :-1]) == rows.result).mean()
    assert wb.assess(path, FIXTURES / "patients.csv").accuracy == pytest.approx(right)


def test_folds_make_no_card_and_check_no_rows(monkeypatch):
    search = GridSearchCV(wb.WekaClassifier(), {"options__M": [2, 9]}, cv=2)
    with monkeypatch.context() as patched:
        patched.setattr(History, "of", pytest.fail)
        wb.evaluate(search, PAST, test=BROKEN["months"], n_jobs=1)
    ordered = PAST.assign(fee=np.geomspace(1, 1e9, 600))
    tuned = wb.ThresholdClassifier("NaiveBayes", metric="f1", cv=3)
    assert tuned.fit(ordered.iloc[:, :-1], ordered.outcome, time=range(600)).card.rows == 600


# New rows


def test_predict_gives_the_flagged_count_beside_the_usual_share(predict, choice):
    run = predict(NEXT, "--json")
    flagged = sum(row["predicted"] == "left" for row in run.json)
    assert f"{flagged} of 300" in run.err
    assert f"{choice.model.card.flagged:.1%}" in run.err
    assert "shifted" not in run.err


@pytest.mark.parametrize("column", BROKEN)
def test_broken_input_stops_until_the_flag_is_pasted(column, predict, tmp_path):
    run = predict(BROKEN[column], "--out", "p.csv")
    assert run.code == 2
    assert f"Column '{column}'" in run.err
    assert not (tmp_path / "p.csv").exists()
    again = predict(BROKEN[column], "--out", "p.csv", *run.err.splitlines()[-1].split())
    assert f"Column '{column}'" in again.err
    assert len(pd.read_csv("p.csv")) == 300


def test_the_stop_has_every_column_and_both_ranges(predict):
    said = predict(BROKEN["months"].assign(fee=np.nan)).err
    assert "30 to 1770" in said
    assert "1 to 59" in said
    assert "'fee'" in said


def test_milder_drift_gets_a_line_and_one_odd_row_none(predict):
    run = predict(NEXT[NEXT.months < 25])
    assert run.code == 0
    assert "'months' have shifted" in run.err
    assert "months" not in predict(BROKEN["months"][:1]).err


@lenient
@pytest.mark.parametrize("column", BROKEN)
def test_an_estimator_warns_and_goes_on(column, choice):
    with pytest.warns(wb.WekaBridgeWarning, match=f"Column '{column}'"):
        assert len(choice.model.predict(BROKEN[column].iloc[:, :-1])) == 300


def drift_between(past, later):
    past, later = (wb.Dataset.from_frame(frame, "outcome") for frame in (past, later))
    history = History.of(past)
    return drift_of(later, align(later, past, with_class=False), history.columns, history.sampled)


DAYS = pd.Series(pd.date_range("2023-01-01", periods=730))


@lenient
@pytest.mark.parametrize(
    "clock",
    [
        DAYS,
        DAYS.dt.year,
        DAYS.dt.strftime("%Y%m").astype(int),
        DAYS.dt.strftime("%b %Y").astype("category"),
        DAYS.dt.strftime("%Y-%m-%d").astype("category"),
        (DAYS - pd.Timestamp(0)).dt.total_seconds(),
        pd.Series(range(730)),
    ],
)
def test_time_may_move_on(clock):
    frame = members(730, 3).assign(x=clock)
    assert drift_between(frame[:365], frame[365:]) == ([], [])


def test_a_sorted_column_is_still_checked_for_its_unit():
    assert drift_between(PAST.sort_values("months"), BROKEN["months"]).broken


def test_honest_samples_raise_no_alarm():
    random = np.random.default_rng(0)
    frame = members(2000, 4).assign(
        skewed=random.lognormal(0, 3, 2000),
        scarce=np.where(random.random(2000) < 0.85, np.nan, random.random(2000)),
    )
    for trained in (8, 20, 100, 1000):
        for batch in (30, 60, 1000) * 3:
            rows = frame.sample(trained + batch, random_state=random)
            rows = rows.astype({"plan": "category"})
            assert drift_between(rows[:trained], rows[trained:]) == ([], [])


# assess


@pytest.mark.parametrize("rows", [NEXT, BROKEN["months"]])
def test_assess_measures_the_model_in_use(rows, choice, cli):
    choice.model.save("m.wbm")
    rows.to_csv("labelled.csv", index=False)
    decided = [
        r["predicted"] for r in cli("predict", "m.wbm", "labelled.csv", "--json", "--as-is").json
    ]
    result = wb.assess("m.wbm", "labelled.csv")
    assert result.total_cost == cost_of(rows.outcome, decided)
    assert result.ok
    assert result.expected["average_cost"] == choice.estimate.total_cost / len(PAST)
    assert any("'months'" in note for note in result.notes) == (rows is not NEXT)
    printed = cli("assess", "m.wbm", "labelled.csv", "--by", "plan", "--json", "--report", "r.html")
    assert printed.json["total_cost"] == result.total_cost
    assert sum(row["total_cost"] for row in printed.json["subgroups"]) == result.total_cost


@pytest.mark.parametrize(("scheme", "target"), [("J48", "outcome"), ("M5P", "fee")])
def test_assess_gives_wekas_numbers_for_a_supplied_test_set(scheme, target, cli):
    wb.load(PAST, target=target).save("past.arff")
    NEXT.to_csv("next.csv", index=False)
    cli("train", "past.arff", "--target", target, "--scheme", scheme, "--out", "m.wbm")
    tested = wb.evaluate(scheme, wb.load("past.arff", target=target), test="next.csv")
    found = wb.assess("m.wbm", "next.csv")
    assert found.summary().partition("= Summary")[2] == tested.summary().partition("= Summary")[2]


def test_assess_keeps_to_the_models_own_class_and_costs():
    result = wb.assess(fitted(wb.ThresholdClassifier("Logistic", 0.8, positive="stayed")), NEXT)
    assert result.positive == "stayed"
    model = fitted(wb.CostSensitiveClassifier("J48", costs=COSTS))
    decided = model.predict(NEXT.iloc[:, :-1])
    assert wb.assess(model, NEXT).total_cost == cost_of(NEXT.outcome, decided)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "model", [wb.WekaClassifier("IBk"), GaussianNB(), wb.ThresholdClassifier(GaussianNB(), 0.2)]
)
def test_assess_takes_any_fitted_classifier(model, named):
    past, rows = (frame.drop(columns="plan") for frame in (PAST, NEXT))
    X, later = (f.iloc[:, :-1] if named else f.iloc[:, :-1].to_numpy() for f in (past, rows))
    decided = model.fit(X, past.outcome.to_numpy()).predict(later)
    assert wb.assess(model, rows).accuracy == metrics.accuracy_score(rows.outcome, decided)


def test_assess_takes_any_fitted_regressor():
    model = LinearRegression().fit(PAST[["months"]], PAST.fee)
    error = metrics.mean_absolute_error(NEXT.fee, model.predict(NEXT[["months"]]))
    assert wb.assess(model, NEXT[["months", "fee"]]).mae == pytest.approx(error)


def test_target_names_the_true_classes(choice, cli):
    choice.model.save("m.wbm")
    NEXT.assign(audited=NEXT.outcome, outcome="stayed").to_csv("rows.csv", index=False)
    run = cli("assess", "m.wbm", "rows.csv", "--target", "audited", "--json")
    assert run.json["total_cost"] == wb.assess(choice.model, NEXT).total_cost


def test_assess_notices_training_rows(choice):
    assert any("100% of these rows" in note for note in wb.assess(choice.model, PAST).notes)


def test_assess_refuses_what_it_cannot_test(choice):
    with pytest.raises(wb.InputError, match="evaluate"):
        wb.assess(wb.WekaClassifier(), NEXT)
    with pytest.raises(wb.InputError, match="'outcome'"):
        wb.assess(choice.model, NEXT.drop(columns="outcome").assign(other=NEXT.outcome))


def test_evaluate_says_that_it_retrained_a_fitted_model(choice):
    with pytest.warns(wb.WekaBridgeWarning, match="retrained.*assess"):
        result = wb.evaluate(fitted(wb.WekaClassifier("OneR")), NEXT, folds=2)
    assert "retrained" in str(result)
    frozen = FrozenEstimator(fitted(GaussianNB(), PAST.drop(columns="plan")))
    assert "retrained" not in str(wb.evaluate(frozen, NEXT.drop(columns="plan"), folds=2))
    with pytest.raises(wb.InputError, match="assess"):
        wb.evaluate("m.wbm", NEXT)


@pytest.mark.parametrize(
    "design", [{"folds": 2, "repeats": 2}, {"folds": 2, "groups": "plan"}, {"test": NEXT}]
)
def test_subgroups_have_scikit_learns_metrics(design):
    result = wb.evaluate("NaiveBayes", PAST, by="plan", costs=COSTS, **design)
    rows, table = result.predictions.to_frame(), design.get("test", PAST)
    for plan, own in rows.groupby(table.plan.to_numpy()[rows.row]):
        found = result.subgroups.loc[plan]
        assert found.rows == (table.plan == plan).sum()
        assert found.recall == metrics.recall_score(own.actual, own.predicted, pos_label="left")
        assert found.total_cost == cost_of(own.actual, own.predicted) / design.get("repeats", 1)


def test_subgroups_of_numbers_gaps_and_columns_that_were_not_learned(choice):
    rows = NEXT.assign(branch=["north", "south", None] * 100)
    by_branch = wb.assess(choice.model, rows, by="branch").subgroups
    assert by_branch.rows.to_dict() == {"north": 100, "south": 100, "(missing)": 100}
    assert (
        wb.assess(choice.model, rows, by=DAYS[:300]).subgroups.index[0]
        == "2023-01-01 to 2023-03-16"
    )
    assert wb.assess(choice.model, rows, by="fee").subgroups.rows.tolist() == [75] * 4
