"""The rerun by Weka alone, and the faults that only it can find."""

import pickle
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn.naive_bayes import GaussianNB

import wekabridge as wb
from support import assert_close, blobs, lenient, write
from wekabridge.checks._restated_costs import restated
from wekabridge.jvm import _folds
from wekabridge.jvm._folds import Split, WekaFolds
from wekabridge.metrics._costs import cost_matrix, matrix_rows
from wekabridge.metrics._table import Measures
from wekabridge.splits import _groups

DATA = wb.Dataset.from_arrays(*blobs((70, 30)))
COSTS = {"c1": 5}


def verdicts(model="J48", **options):
    """Whether the short check passes, and whether the rerun does."""
    result = wb.evaluate(model, DATA, 3, **options)
    return wb.crosscheck(result).ok, wb.crosscheck(result, rerun=True).ok


def test_swapped_score_columns_fail_it(monkeypatch, cli):
    honest = _folds.Trials.run

    def swapped(*arguments):
        folds, remarks = honest(*arguments)
        return [fold._replace(scores=fold.scores[:, ::-1]) for fold in folds], remarks

    assert verdicts() == (True, True)
    monkeypatch.setattr(_folds.Trials, "run", swapped)
    assert verdicts() == (True, False)
    run = cli("crosscheck", "screening", "--folds", 2)
    assert (run.code, "predictions differ from Weka's" in " ".join(run.out.split())) == (1, True)
    assert cli("crosscheck", "screening", "--folds", 2, "--no-rerun").code == 0


def test_test_rows_in_training_fail_it(monkeypatch):
    def leaky(split):
        return Split(np.append(split.train, split.test[:3]), split.test)

    honest, by_fold = WekaFolds.__getitem__, _groups.SplitsByFold
    monkeypatch.setattr(WekaFolds, "__getitem__", lambda folds, at: leaky(honest(folds, at)))
    assert verdicts("IBk") == (True, False)
    monkeypatch.setattr(_groups, "SplitsByFold", lambda folds: list(map(leaky, by_fold(folds))))
    assert verdicts("IBk", groups=np.arange(100) // 5) == (True, False)


@pytest.mark.parametrize(
    ("model", "costs"),
    [
        ("J48", COSTS),
        (wb.CostSensitiveClassifier("NaiveBayes", COSTS), None),
        (wb.AdaBoostM1(wb.CostSensitiveClassifier("NaiveBayes")), None),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W NaiveBayes', None),
    ],
)
@pytest.mark.parametrize("where", ["cost_matrix", "matrix_text"])
def test_transposed_costs_fail_it(model, costs, where, monkeypatch):
    assert verdicts(model, costs=costs) == (True, True)
    source = sys.modules[cost_matrix.__module__]
    if isinstance(model, str) and costs is None and where == "cost_matrix":
        where = "checked_matrix"
    honest = getattr(source, where)

    def faulty(*arguments):
        if where == "matrix_text":
            return honest(np.transpose(*arguments))
        return np.transpose(honest(*arguments))

    for name in ("wekabridge.schemes._costs", "wekabridge.evaluation._task"):
        monkeypatch.setattr(sys.modules[name], where, faulty, raising=False)
    is_reached = where != "matrix_text" or costs is None  # scoring writes no command line
    assert verdicts(model, costs=costs) == (True, not is_reached)


def test_a_fault_in_the_transfer_fails_it(monkeypatch):
    honest = _folds.to_instances
    monkeypatch.setattr(
        _folds, "to_instances", lambda data: honest(replace(data, values=data.values.round(1)))
    )
    assert verdicts("NaiveBayes") == (True, False)


@given(st.lists(st.integers(0, 9), min_size=9, max_size=9))
def test_costs_are_restated_from_every_form(tmp_path_factory, cells):
    matrix, classes = np.reshape(cells, (3, 3)), ["z", "a", "m"]
    lines = "\n".join(" ".join(map(str, row)) for row in matrix)
    forms = [
        matrix,
        str(matrix.tolist()),
        lines.replace("\n", ";"),
        write(tmp_path_factory.getbasetemp(), "a.cost", f"% rows\n3 3\n% cells\n{lines}"),
        pd.DataFrame(matrix, classes, classes).iloc[::-1],
        {(a, p): matrix[i, j] for i, a in enumerate(classes) for j, p in enumerate(classes)},
    ]
    expected = [matrix] * len(forms) + [
        [[0, 1, 1], [7, 0, 7], [1, 1, 0]],
        [[0, 1, 1], [2, 0, 2], [4, 4, 0]],
    ]
    found = [
        matrix_rows(restated(form, classes, [8, 4, 2], [])) for form in [*forms, "A=7", "balanced"]
    ]
    assert_close(found, expected, 0)


@lenient
@pytest.mark.parametrize("name", ["mail", "awkward"])
def test_every_remedy_passes_it_on_text_dates_weights_and_gaps(name):
    X, y = blobs((60, 25, 15))
    frame = pd.DataFrame(X).assign(when=pd.date_range("2020", periods=100), y=y)
    frame.iloc[::7, 0] = np.nan
    awkward = wb.Dataset.from_frame(frame, weights=np.arange(100) % 3)
    result = wb.compare(
        awkward if name == "awkward" else name, base="DecisionStump", folds=2, costs="balanced"
    )
    for scheme in result.schemes if name == "awkward" else ["Baseline"]:
        check = wb.crosscheck(result[scheme], rerun=True)
        assert (check.ok, "are the same, row by row" in check.summary()) == (True, True)


def test_each_sentence_says_what_was_checked():
    result = wb.evaluate(wb.FilteredClassifier("J48", [wb.SMOTE(ratio=1)]), DATA, 3)
    assert "checks the scoring, not the training" in result.confirmation
    assert "nothing was trained again" in wb.crosscheck(result).summary()
    summary = wb.crosscheck(result, rerun=True).summary()
    for words in (
        "divided the rows itself",
        "FastSMOTE from wekabridge's plugin",
        "settings that follow",
    ):
        assert words in summary
    grouped = wb.evaluate("J48", DATA, groups=np.arange(100) // 5)
    assert "took the splits from wekabridge" in wb.crosscheck(grouped, rerun=True).summary()


def test_what_cannot_be_rerun_is_refused():
    result = wb.evaluate("J48", DATA, 2)
    for given_result in (result.predictions, pickle.loads(pickle.dumps(result))):
        with pytest.raises(wb.InputError, match="needs the data and the model"):
            wb.crosscheck(given_result, rerun=True)
    with pytest.raises(wb.InputError, match="trained in Python"):
        wb.crosscheck(wb.evaluate(GaussianNB(), DATA, 2), rerun=True)


@lenient
@pytest.mark.parametrize("metric", ["roc_auc", "balanced_accuracy", "g_mean"])
def test_the_short_check_covers_the_values_of_each_fold(metric, monkeypatch):
    honest = Measures.for_positive
    monkeypatch.setattr(Measures, "for_positive", lambda m: honest(m) | {metric: 0.123})
    result = wb.compare(DATA, ["J48"], folds=3)
    assert (result.ok, "in fold 0" in result.confirmation) == (False, True)
