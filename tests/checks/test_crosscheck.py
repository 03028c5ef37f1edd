import sys

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from support import assert_close, blobs, lenient
from wekabridge.checks import _combinations as combinations, _crosscheck as crosscheck
from wekabridge.evaluation import _agreement as verdicts
from wekabridge.metrics import _curves

pytestmark = lenient

#: Has a tie, an unclassified row, a missing class, a weight of 0 and an empty class.
AWKWARD = wb.Predictions.from_arrays(
    ["a", "a", "b", "b", None, "a", "b"],
    [
        [0.6, 0.4, 0],
        [0.3, 0.7, 0],
        [0.3, 0.7, 0],
        [0, 0, 0],
        [0.1, 0.9, 0],
        [0.2, 0.8, 0],
        [0.1, 0.5, 0.4],
    ],
    ["a", "b", "c"],
    weights=[1, 2, 0.5, 1, 2, 0, 1],
)


@settings(max_examples=50)
@given(st.integers(0, 10**9))
def test_random_predictions_leave_no_row_unexplained(seed):
    random = np.random.default_rng(seed)
    size, classes = random.integers(1, 25), random.integers(2, 5)
    actual = random.integers(0, random.integers(1, classes + 1), size).astype(object)
    actual[1:][random.random(size - 1) < random.choice([0, 0.2])] = None
    scores = random.random((size, classes)).round(random.choice([0, 1, 9])) * (
        random.random(classes) < 0.85
    )
    weights = [np.ones(size), random.integers(0, 4, size), random.random(size).round(1) * 3][
        random.integers(3)
    ]
    weights[0] = weights[0] or 1
    predictions = wb.Predictions.from_arrays(actual, scores, list(range(classes)), weights=weights)
    costs = random.integers(0, 4, (classes, classes)) + 4 * (1 - np.eye(classes))
    table = wb.crosscheck(predictions, costs=costs).table
    assert table[table.verdict == "disagrees"].to_dict("records") == []


@pytest.mark.parametrize(
    ("actual", "scores", "weights", "row", "values", "phrase"),
    [
        ([0, 0, 0, 1], [0.1] * 4, None, ("precision", "1"), (None, None, 0), "zero_division"),
        (
            [0, 0, 0, 1],
            [0.1] * 4,
            None,
            ("precision", "weighted average"),
            (None, None, 0.5625),
            "spreads",
        ),
        ([0, 0, 0], [0.1] * 3, None, ("kappa", "overall"), (1, 1, None), "kappa of 1"),
        (
            [0, 0, 1, 1],
            np.eye(3)[[0, 2, 1, 0]],
            None,
            ("macro_f1", "overall"),
            (7 / 12, 7 / 12, 7 / 18),
            "labels=np.unique",
        ),
        (
            [0, 0, 0, 0, 1, 1, 2, 2],
            np.eye(3)[[0, 0, 0, 1, 1, 0, 1, 2]],
            None,
            ("mcc", "weighted average"),
            (0.4509, 0.4509, 0.4104),
            "one statistic",
        ),
        (
            [0, 0, 0, 0, 1, 1, 2, 2],
            np.eye(3)[[0, 0, 0, 1, 1, 0, 1, 2]],
            None,
            ("roc_auc", "default average"),
            (0.7083, 0.7083, 0.6944),
            "average='weighted'",
        ),
        (
            [0, 0, 1, 1, 1],
            np.eye(3)[[0, 1, 1, 1, 2], :2],
            None,
            ("kappa", "overall"),
            (0.5, 0.5, 1 / 6),
            "unclassified",
        ),
        (
            [0, 0, 1, 1, None],
            [0.1, 0.4, 0.6, 0.8, 0.9],
            None,
            ("roc_auc", "1"),
            (2 / 3, 1, 1),
            "class is missing",
        ),
        (
            [0, 0, 1, 0, 1],
            [0.95, 0.9, 0.8, 0.7, 0.6],
            [0, 0, 1, 1, 1],
            ("prc_auc", "1"),
            (None, 5 / 6, 5 / 6),
            "weight 0",
        ),
        (
            [1, 0, 1, 0],
            [0.9, 0.8, 0.7, 0.1],
            [1e-9, 1e-9, 1e9, 1e9],
            ("prc_auc", "1"),
            (None, 1, 1),
            "rounding error",
        ),
        ([0, 0, 0], [0.9, 0.1, 0.1], [2.4, 2.5, 1.4], ("mcc", "0"), (0, None, 0), "rounding error"),
    ],
)
def test_each_convention_is_shown_and_named(actual, scores, weights, row, values, phrase):
    classes = list(range(2 if np.ndim(scores) == 1 else scores.shape[1]))
    check = wb.crosscheck(
        wb.Predictions.from_arrays(np.array(actual, object), scores, classes, weights=weights)
    )
    found = check.table.set_index(["metric", "class"]).loc[row]
    assert check.ok
    assert found.verdict == "differs by convention"
    assert phrase in found.explanation
    assert_close([found.weka, found.native, found.sklearn], values, 1e-4)


@pytest.mark.parametrize("side", ["weka_values", "native_values", "sklearn_values"])
def test_a_fault_in_any_figure_of_any_side_is_never_explained_away(side, monkeypatch):
    honest, corrupted = getattr(crosscheck, side), []

    def faulty(*args, **kwargs):
        values = {
            key: np.nan_to_num(value) + 1e-5 for key, value in honest(*args, **kwargs).items()
        }
        corrupted.extend(values)
        return values

    assert wb.crosscheck(AWKWARD).ok
    monkeypatch.setattr(crosscheck, side, faulty)
    table = wb.crosscheck(AWKWARD).table
    affected = table[table[side.removesuffix("_values")].map(lambda value: value is not None)]
    assert len(affected) > 40
    assert set(affected.verdict) == {"disagrees"}


def test_a_bug_in_the_native_code_is_not_taken_for_a_convention(monkeypatch):
    honest = _curves.Ranking.roc_auc
    monkeypatch.setattr(_curves.Ranking, "roc_auc", lambda ranking: honest(ranking) * 0.999)
    table = wb.crosscheck(AWKWARD).table
    assert set(table.metric[table.verdict == "disagrees"]) == {"roc_auc"}


def test_every_run_is_checked_and_a_fault_fails_it(monkeypatch, cli):
    honest = verdicts.weka_values
    monkeypatch.setattr(
        verdicts, "weka_values", lambda *a, **k: honest(*a, **k) | {("kappa", "overall"): 0.123}
    )
    for words in (["evaluate", "iris"], ["compare", "iris", "--scheme", "J48"]):
        run = cli(*words)
        assert (run.code, "1 DISAGREE, among them kappa" in run.out) == (1, True)
    monkeypatch.setattr(crosscheck, "weka_values", verdicts.weka_values)
    assert cli("crosscheck", "iris", "--scheme", "J48", "--no-rerun").code == 1


@pytest.mark.parametrize("counts", [(150, 50), (90, 60, 30)])
def test_side_by_side(counts):
    both = wb.side_by_side(wb.Dataset.from_arrays(*blobs(counts)), folds=3)
    assert list(both.table.index) == ["AdaBoostM1", "Cost reweighting", "Vote", "SMOTE"]
    assert both.table.equal_decisions["Cost reweighting"] == 1
    assert (len(both.recomputed), both.ok) == (7, True)


def test_side_by_side_goes_on_without_a_working_imbalanced_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "imblearn", None)  # importing it now fails
    table = wb.side_by_side(wb.Dataset.from_arrays(*blobs()), folds=2).table
    assert table.equal_decisions.isna().tolist() == [False, False, False, True]
    assert "install an imbalanced-learn" in table.reason["SMOTE"]


def test_a_wrong_combination_is_noticed(monkeypatch):
    monkeypatch.setattr(combinations, "least_cost", lambda scores, costs: scores)
    both = wb.side_by_side(wb.Dataset.from_arrays(*blobs()), folds=2)
    assert list(both.recomputed.index[~both.recomputed.equal]) == ["CostSensitiveClassifier -M"]


def test_vote_rules_on_a_worked_example():
    members = [np.array([[0.55, 0, 0.45]]), np.array([[0, 0.55, 0.45]])]
    expected = [[0.275, 0.275, 0.45], [0, 0, 1], [0, 0, 1], [0.355, 0.355, 0.290], [0, 0, 1]]
    assert_close(
        [combinations.vote(members, rule)[0] for rule in combinations.VOTE_RULES], expected, 1e-3
    )
