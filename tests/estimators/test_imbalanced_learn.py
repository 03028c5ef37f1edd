"""Our samplers where imbalanced-learn's users put them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

import wekabridge as wb
from support import blobs, imbalanced_pipeline, imblearn, lenient

CLEANERS = [wb.TomekLinks, wb.EditedNeighbours, wb.NeighbourhoodCleaning, wb.OneSidedSelection]
DROPPERS = [*CLEANERS, wb.NearMiss, wb.SpreadSubsample]
SAMPLERS = [*DROPPERS, wb.SMOTE, wb.SMOTEUnderSampler, wb.BorderlineSMOTE, wb.ADASYN, wb.Resample]


def overlapping(*sizes):
    y = np.random.default_rng(1).permutation(np.repeat(np.arange(len(sizes)), sizes))
    return np.random.default_rng(2).normal(size=(len(y), 2)) + 0.5 * y[:, None], y


@lenient
@pytest.mark.parametrize("estimator", [*SAMPLERS, wb.WekaSampler, wb.RUSBoost])
def test_its_checks(estimator):
    checks = list(imblearn("utils.estimator_checks").estimator_checks_generator(estimator()))
    assert len(checks) >= (2 if estimator is wb.RUSBoost else 17)
    for instance, check in checks:
        check(instance)


@pytest.mark.parametrize(
    ("ours", "module", "theirs"),
    [
        (wb.SMOTE, "over", "SMOTE"),
        (wb.BorderlineSMOTE, "over", "BorderlineSMOTE"),
        (wb.Resample, "over", "RandomOverSampler"),
        (wb.SpreadSubsample, "under", "RandomUnderSampler"),
        (wb.NearMiss, "under", "NearMiss"),
    ],
)
def test_a_strategy_gives_its_class_sizes(ours, module, theirs):
    theirs = getattr(imblearn(f"{module}_sampling"), theirs)
    sizes = {1: 77, 2: 130} if module == "over" else {0: 33, 2: 41}
    words = ["auto", "all", "not minority", "not majority"]
    words.append("minority" if module == "over" else "majority")
    cases = [(s, overlapping(120, 25, 60)) for s in (*words, sizes, lambda y: sizes)]
    for strategy, (X, y) in [*cases, (0.7, overlapping(25, 120))]:
        found, expected = (
            np.bincount(sampler(sampling_strategy=strategy).fit_resample(X, y)[1]).tolist()
            for sampler in (ours, theirs)
        )
        assert found == expected, strategy


@pytest.mark.parametrize("strategy", ["auto", "all", "majority", "not majority", [1, 2]])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(wb.TomekLinks, "TomekLinks"), (wb.EditedNeighbours, "EditedNearestNeighbours")],
)
def test_a_strategy_cleans_the_same_rows(ours, theirs, strategy):
    X, y = overlapping(120, 25, 60)
    theirs = getattr(imblearn("under_sampling"), theirs)(sampling_strategy=strategy)
    theirs.fit_resample(X, y)
    found = ours(sampling_strategy=strategy).fit(X, y).sample_indices_
    assert found.tolist() == sorted(theirs.sample_indices_)


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (wb.SMOTE(200, sampling_strategy=0.5), "either sampling_strategy or percentage"),
        (wb.SMOTE(sampling_strategy={"c1": 3}), "can only add"),
        (wb.SMOTE(sampling_strategy="majority"), "not majority"),
        (wb.NearMiss(sampling_strategy=0.1), "can only drop"),
        (wb.NearMiss(sampling_strategy=2), "at most 1"),
        (wb.TomekLinks(sampling_strategy=0.5), "list of labels"),
        (wb.TomekLinks(sampling_strategy=["c9"]), "c9"),
        (wb.TomekLinks(sampling_strategy=[]), "no class"),
    ],
)
def test_a_strategy_that_cannot_be_met_is_refused(sampler, message):
    with pytest.raises(wb.InputError, match=message):
        sampler.fit_resample(*blobs())


def test_smote_and_then_the_cut_follow_a_strategy():
    _, y = wb.SMOTEUnderSampler(ratio=0.5, sampling_strategy=0.25).fit_resample(
        *overlapping(200, 20)
    )
    assert np.bincount(y).tolist() == [100, 50]


@pytest.mark.parametrize("sampler", DROPPERS)
def test_a_sampler_that_only_drops_rows_says_which_it_kept(sampler):
    X, y = overlapping(90, 30)
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1] > 0}).rename(index="p{}".format)
    labels, sampler = pd.Series(y, frame.index), sampler()
    kept, kept_labels = sampler.fit_resample(frame, labels)
    assert len(kept) < len(frame)
    pd.testing.assert_frame_equal(kept, frame.iloc[sampler.sample_indices_])
    pd.testing.assert_series_equal(kept_labels, labels.iloc[sampler.sample_indices_])
    in_weka, _ = wb.WekaSampler(sampler.command_line()).fit_resample(frame, labels)
    assert kept.a.tolist() == in_weka.a.tolist()


def test_copies_have_positions_and_a_new_index():
    X, y = overlapping(50, 10)
    sampler = wb.Resample(sampling_strategy="auto")
    grown, _ = sampler.fit_resample(pd.DataFrame(X), y)
    assert grown.index.tolist() == list(range(100))
    np.testing.assert_array_equal(grown, X[sampler.sample_indices_])


@lenient
@pytest.mark.parametrize("sampler", SAMPLERS)
def test_in_its_bagging(sampler):
    X, y = overlapping(120, 25)
    bagging = imblearn("ensemble").BalancedBaggingClassifier(
        DummyClassifier(), 3, sampler=sampler(), random_state=0
    )
    shares = bagging.fit(X, y).predict_proba(X[:1])[0]
    assert shares[1] > 0.15 if sampler in CLEANERS else shares[1] == pytest.approx(0.5, abs=0.05)


def test_an_amount_of_its_own_holds_in_its_bagging():
    bagging = imblearn("ensemble").BalancedBaggingClassifier(
        DummyClassifier(), 3, sampler=wb.SpreadSubsample(2), random_state=0
    )
    X, y = overlapping(120, 25)
    assert bagging.fit(X, y).predict_proba(X[:1])[0, 1] == pytest.approx(1 / 3)


def test_names_pass_through_a_pipeline():
    X, y = overlapping(60, 20)
    frame = pd.DataFrame(X, columns=["u", "v"])
    pipeline = imbalanced_pipeline(StandardScaler(), wb.SMOTE(), DummyClassifier())
    fitted = clone(pipeline).set_output(transform="pandas").fit(frame, y)
    assert fitted[:-1].get_feature_names_out().tolist() == ["u", "v"]


@pytest.mark.parametrize(
    "estimator", [wb.WekaClassifier(), wb.ThresholdClassifier("J48", threshold=0.4), wb.SMOTE()]
)
def test_the_tags_say_that_labels_and_strings_are_taken(estimator):
    estimator.fit(np.array([["u"], ["v"]] * 20), [0, 1, 0, 0] * 10)
    assert get_tags(estimator).input_tags.string
    assert get_tags(estimator).input_tags.categorical
