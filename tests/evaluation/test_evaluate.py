from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import wekabridge as wb
from support import (
    assert_close,
    blobs,
    imbalanced_pipeline,
    imblearn,
    lenient,
    needs_reference,
    public_data,
    reference,
    weka_command_line,
    weka_cross_validation,
    weka_scores,
    write,
)
from wekabridge.data._dataset import class_codes
from wekabridge.metrics._scores import measures_of


def named_estimator(scheme, costs):
    members = ["J48", "NaiveBayes", "IBk"]
    return {
        "j48": wb.WekaClassifier("J48"),
        "naive_bayes": wb.WekaClassifier("NaiveBayes"),
        "adaboost_default": wb.AdaBoostM1(),
        "adaboost_j48": wb.AdaBoostM1("J48"),
        "cost_reweight_j48": wb.CostSensitiveClassifier("J48", costs),
        "cost_min_expected_naive_bayes": wb.CostSensitiveClassifier(
            "NaiveBayes", costs, minimize_expected_cost=True
        ),
        "vote_avg": wb.Vote(members),
        "vote_maj": wb.Vote(members, "majority"),
        "spread_subsample_j48": wb.FilteredClassifier("J48", [wb.SpreadSubsample(1)]),
    }[scheme]


@needs_reference
@pytest.mark.parametrize(
    "run", reference("cv-reference.json", "results"), ids=lambda r: f"{r['dataset']}-{r['scheme']}"
)
def test_reference_run(run):
    data, costs = (
        public_data(run["dataset"]),
        reference("cv-reference.json", "datasets")[run["dataset"]]["cost_matrix"],
    )
    result = wb.evaluate(run["command"], data)
    assert (
        result.scheme
        == run["command_full"]
        == named_estimator(run["scheme"], costs).command_line(data)
    )
    assert_close(result.confusion, run["confusion"], 0)
    for name in ("roc_auc", "prc_auc"):
        assert_close(result.per_class[name], run[name], 0)
        assert_close(result.weighted[name], run[f"weighted_{name}"], 0)
    assert_close([result.accuracy, result.kappa], [run["accuracy"], run["kappa"]], 2e-16)
    assert wb.crosscheck(result).ok


@pytest.mark.parametrize(
    ("scheme", "cost"),
    [
        ("J48", 1027),
        ("ZeroR", 1500),
        ("CostSensitiveClassifier -M -W J48", 770),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -W J48', 658),
    ],
)
def test_published_total_costs(scheme, cost, credit):
    assert wb.evaluate(scheme, credit, costs="[0 1; 5 0]").total_cost == cost


@lenient
@pytest.mark.parametrize("n_jobs", [1, 5])
@pytest.mark.parametrize(
    "scheme",
    [
        "weka.classifiers.trees.RandomForest -I 5",
        "weka.classifiers.meta.LogitBoost",
        'weka.classifiers.meta.FilteredClassifier -F "weka.filters.supervised.instance.Resample '
        '-B 1" -W weka.classifiers.trees.REPTree',
    ],
)
def test_scores_are_wekas_with_weights_dates_and_missing_classes(scheme, n_jobs):
    X, y = blobs((70, 30, 10))
    frame = pd.DataFrame(X).assign(when=pd.date_range("2020", periods=110), y=y)
    if "Resample" not in scheme:
        frame.loc[::9, "y"] = None
    data = wb.Dataset.from_frame(frame, weights=1 + np.arange(110) % 3)
    result, weka = (
        wb.evaluate(scheme, data, 7, 42, n_jobs=n_jobs),
        weka_cross_validation(scheme, data, 7, 42),
    )
    assert_close(result.predictions.scores, weka_scores(weka), 0)
    assert_close(
        measures_of(result).relative_errors(result._run.training_sizes),
        [weka.relativeAbsoluteError(), weka.rootRelativeSquaredError()],
    )
    assert sorted(result.predictions.rows) == list(range(110))
    assert (result.predictions.actual == class_codes(data)[result.predictions.rows]).all()
    assert result.ok


@pytest.mark.parametrize(
    ("mode", "flags"),
    [
        ({}, []),
        ({"split": 66.25, "seed": 4}, ["-split-percentage", 66.25, "-s", 4]),
        ({"test": "a.arff"}, ["-T", "a.arff"]),
    ],
)
def test_summary_has_the_lines_that_weka_prints(mode, flags, credit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    credit.save("a.arff")
    write(tmp_path, "a.cost", "2 2\n0 1\n5 0\n")
    weka = weka_command_line(
        "weka.classifiers.trees.J48",
        "-t",
        "a.arff",
        "-m",
        "a.cost",
        "-o",
        "-v",
        *flags,
        home=tmp_path,
    )
    ours = wb.evaluate("J48", credit, costs="a.cost", **mode).summary()
    assert ours[ours.index("Correctly") :].split() == weka[weka.index("Correctly") :].split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 76}, r"more folds \(76\) than rows \(75\)"),
        ({"folds": 1}, "at least 2"),
        ({"split": 0.66}, "such as 66"),
        ({"folds": 5, "split": 50}, "Choose one"),
        ({"positive": "c2"}, "no class 'c2'"),
        ({"seed": "a"}, "whole number"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(wb.InputError, match=message):
        wb.evaluate("J48", wb.Dataset.from_arrays(*blobs()), **arguments)


def test_one_class_is_refused():
    with pytest.raises(wb.InputError, match="only one class, 'c0'"):
        wb.evaluate("J48", wb.Dataset.from_arrays(*blobs((20,))))


def test_pooled_and_per_fold_areas_are_told_apart():
    result = wb.evaluate("ZeroR", wb.Dataset.from_arrays(*blobs((5, 3))), 2)
    assert (round(result.per_class.roc_auc["c1"], 3), result.per_fold.roc_auc.tolist()) == (
        0.367,
        [0.5, 0.5],
    )


@pytest.mark.parametrize(
    ("scheme", "counts", "phrase"),
    [
        ("ZeroR", (60, 15), "learns nothing"),
        ("IBk -K 45", (60, 15), "never predicts"),
        ("NaiveBayes", (9, 4), "fewer rows than there are folds"),
        ("Vote -B J48 -B NaiveBayes -R MAJ", (60, 15), "all 0 or 1"),
        ("AdaBoostM1", (20,) * 6, "stopped after one round"),
    ],
)
def test_notes_appear_only_when_they_apply(scheme, counts, phrase):
    data = wb.Dataset.from_arrays(*blobs(counts))
    assert phrase in " ".join(wb.evaluate(scheme, data).notes)
    assert phrase in " ".join(wb.compare(data, [scheme]).notes)
    assert wb.evaluate("NaiveBayes", wb.Dataset.from_arrays(*blobs((300, 100)))).notes == []


def test_sampling_before_the_split_is_caught(screening):
    leaky = wb.SMOTE(300).resample(screening)
    for run in (lambda: wb.evaluate("ZeroR", leaky), lambda: wb.compare(leaky, ["ZeroR"])):
        with pytest.raises(wb.InputError, match="FastSMOTE ran on all rows"):
            run()
    assert wb.evaluate("ZeroR", leaky, test=screening).ok


@pytest.mark.parametrize("resamples", [False, True])
def test_scikit_learn_models_run_on_wekas_folds(resamples):
    model = GaussianNB()
    if resamples:
        sampler = imblearn("over_sampling").SMOTE(random_state=0)
        model = imbalanced_pipeline(sampler, LogisticRegression())
    X, y = blobs((60, 25, 15))
    data = wb.Dataset.from_arrays(X, pd.Categorical(y, ["c2", "c0", "c1"]))
    result = wb.evaluate(model, data, 5).predictions
    assert result.rows.tolist() == wb.evaluate("ZeroR", data, 5).predictions.rows.tolist()
    assert_close(
        result.scores,
        cross_val_predict(model, X, y, cv=wb.WekaKFold(5), method="predict_proba")[result.rows][
            :, [2, 0, 1]
        ],
        1e-9,
    )


def test_nominal_columns_are_encoded_only_for_models_that_need_it(screening):
    encoder = make_column_transformer((OneHotEncoder(), ["smoker"]), remainder="passthrough")
    plain, piped = (
        wb.evaluate(m, screening, 3).predictions.scores
        for m in (GaussianNB(), imbalanced_pipeline(encoder, GaussianNB()))
    )
    assert_close(plain, piped)


def test_a_models_own_decisions_count_even_if_they_are_not_the_largest_score(screening):
    result = wb.evaluate(FixedThresholdClassifier(GaussianNB(), threshold=0.0), screening, 3)
    assert (result.per_class.recall["positive"], result.ok, wb.crosscheck(result).ok) == (
        1,
        True,
        True,
    )
    with pytest.warns(wb.WekaBridgeWarning, match="gives no probabilities"):
        assert wb.evaluate(SVC(kernel="linear"), screening, 3).per_class.roc_auc["positive"] > 0.9


def test_weights_reach_scikit_learn_or_are_refused():
    X, y = blobs()
    data = wb.Dataset.from_arrays(X, y, weights=np.where(y == "c1", 1e6, 1))
    assert wb.evaluate(GaussianNB(), data).per_class.recall["c1"] == 1
    with pytest.raises(wb.InputError, match="row weights"):
        wb.evaluate(KNeighborsClassifier(), data)
    assert wb.evaluate(KNeighborsClassifier(), replace(data, weights=np.ones(75))).ok


def test_a_note_says_when_smote_grows_another_class_than_the_positive():
    data, scheme = (
        wb.Dataset.from_arrays(*blobs((60, 30, 15))),
        "FilteredClassifier -F SMOTE -W J48",
    )
    assert "Here: 'c2'" in wb.evaluate(scheme, data, 2, positive="c1").notes[0]
    assert "SMOTE adds" not in " ".join(wb.evaluate(scheme, data, 2).notes)
