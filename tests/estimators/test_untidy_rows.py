"""The remedies on missing cells, unlabelled rows, dates, weights and stray classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier

import wekabridge as wb
from support import assert_close, blobs, lenient

ENSEMBLES = (
    "RUSBoost SMOTEBoost UnderBagging SMOTEBagging EasyEnsemble BalancedRandomForest".split()
)
BY_DISTANCE = (
    "SMOTE BorderlineSMOTE ADASYN NearMiss TomekLinks EditedNeighbours NeighbourhoodCleaning "
    "OneSidedSelection"
).split()


def table(common=240, rare=60):
    random = np.random.default_rng(5)
    y = pd.Series(pd.Categorical(["rare"] * rare + ["common"] * common, ["rare", "common", "typo"]))
    X = pd.DataFrame(random.normal(size=(len(y), 2)), columns=["a", "b"])
    return X.assign(a=X.a + 1.5 * (y == "rare")), y


def sampled(name, X, y):
    return getattr(wb, name)().fit_resample(X, y)[0][["a", "b"]].to_numpy()


@pytest.mark.parametrize("name", BY_DISTANCE)
def test_a_date_and_a_gap_decide_no_neighbour(name):
    X, y = table()
    random = np.random.default_rng(0)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 999, len(y)), "D")
    expected = sampled(name, X.assign(c=7.0), y)
    for column in days, np.where(random.random(len(y)) < 0.6, np.nan, 7.0), np.nan:
        assert_close(sampled(name, X.assign(c=column), y), expected, 0)


@pytest.mark.parametrize("name", [*BY_DISTANCE, "SMOTEUnderSampler", "Resample"])
def test_unlabelled_rows_change_no_other_row(name):
    X, y = table()
    X["kind"] = pd.Categorical(np.where(X.b > 0, "u", "v"))
    pending = X[X.b > 0].assign(a=lambda rows: rows.a + 0.01)
    more_y = y.reindex(range(len(X) + len(pending)))
    found, labels = getattr(wb, name)().fit_resample(pd.concat([X, pending]), more_y)
    assert_close(found[["a", "b"]].to_numpy()[labels.notna()], sampled(name, X, y), 0)


@pytest.mark.parametrize("name", ["SMOTE", "BorderlineSMOTE", "ADASYN"])
def test_new_rows_get_only_labels_that_their_class_has(name):
    X, y = table()
    X["kind"] = pd.Categorical(["z", None, None, None] * 15 + ["a"] * 240)
    new = getattr(wb, name)().fit_resample(X, y)[0][len(y) :]
    assert set(new.kind.dropna()) == {"z"}


@pytest.mark.parametrize("columns", [2, 5, 13])
def test_the_search_across_gaps_finds_the_neighbours_of_a_full_sort(columns):
    random = np.random.default_rng(columns)
    X, y = random.normal(size=(1300, columns)), np.arange(1300) % 3 == 0
    X[np.arange(1300), random.integers(0, columns, 1300)] *= random.choice([1, 1, np.nan], 1300)
    squares = np.zeros((1300, 1300))
    for column in X.T:
        squares += np.nan_to_num((column[:, None] - column) ** 2, nan=2 * np.nanvar(column))
    np.fill_diagonal(squares, np.inf)
    nearest = np.argsort(squares, axis=1, kind="stable")[:, :3]
    expected = np.flatnonzero(y | ~y[nearest].any(axis=1))
    assert wb.EditedNeighbours().fit(X, y).sample_indices_.tolist() == expected.tolist()


def test_smote_as_wekas_text_keeps_its_quirks():
    X, y = table()
    y[-40:] = np.nan
    with pytest.warns(wb.WekaBridgeWarning, match="missing values"):
        assert len(wb.WekaSampler("SMOTE").fit_resample(X, y)[1]) == 300 + 60 + 40
    assert len(wb.SMOTE().fit_resample(X, y)[1]) == 300 + 60


def with_typos():
    X, y = table()
    y[[70, 170]] = "typo"
    return X, y


@pytest.mark.parametrize(
    "name", [*ENSEMBLES, "ADASYN", "NearMiss", "Random under-sampling", "Random over-sampling"]
)
def test_a_stray_label_sizes_no_sample(name):
    model = wb.Remedy(name, "ZeroR")
    result = wb.compare(wb.Dataset.from_arrays(*with_typos()), {"it": model}, folds=2)
    for counts in result.fits.class_counts:
        rare, common, typo = counts.values() if isinstance(counts, dict) else counts
        assert rare >= 30
        assert common == pytest.approx(rare, rel=0.1)
        assert typo <= rare / 10


@pytest.mark.parametrize("name", [*BY_DISTANCE, "SpreadSubsample", "Resample"])
def test_a_stray_label_costs_the_positive_class_no_row(name):
    after = getattr(wb, name)().fit(*with_typos()).counts_.after
    assert after["rare"] >= 60
    assert after["typo"] < 10


def test_adac2s_costs_go_by_the_positive_class():
    X, y = with_typos()
    assert (wb.AdaC2("NaiveBayes").fit(X, y).predict(X)[:60] == "rare").mean() > 0.6


@pytest.mark.parametrize("name", [*ENSEMBLES, "AdaC2", "ADASYN", "BorderlineSMOTE", "NearMiss"])
def test_the_remedies_balance_weights(name):
    X, y = table(120, 60)
    weights = np.where(y == "rare", 1, 15)
    model = wb.Remedy(name, "NaiveBayes").fit(X, y, weights)
    assert (model.predict(X)[:60] == "rare").mean() > 0.6


def test_an_ensembles_ratio_holds_in_weight():
    X, y = blobs((200, 200))
    model = wb.BalancedRandomForest("ZeroR", 2, ratio=0.5).fit(X, y, np.where(y == "c1", 1, 9))
    assert model.predict_proba(X[:1])[0, 1] == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize("size", [8, 90])
def test_weights_that_add_up_to_1_are_shares(size):
    X, y = np.arange(size)[:, None], np.arange(size) < size / 2
    assert wb.WekaClassifier().fit(X, y, np.full(size, 1 / size)).score(X, y) == 1
    assert AdaBoostClassifier(wb.WekaClassifier(), n_estimators=3).fit(X, y).score(X, y) == 1


@lenient
def test_shares_are_scaled_in_a_test_unless_a_file_declares_them(tmp_path):
    X, y = blobs()
    data = wb.Dataset.from_arrays(X, y, weights=np.full(len(y), 2.0**-7))
    expected = wb.evaluate("J48", wb.Dataset.from_arrays(X, y), 3).predictions.scores
    assert_close(wb.evaluate("J48", data, 3).predictions.scores, expected)
    data.save(tmp_path / "a.arff")
    assert wb.evaluate("J48", tmp_path / "a.arff", 3).balanced_accuracy == 0.5
    assert wb.evaluate("J48", data, 3, as_is=True).balanced_accuracy == 0.5


@pytest.mark.parametrize("sampler", [wb.SMOTE, wb.SMOTEUnderSampler])
def test_a_percentage_that_looks_like_a_ratio_is_refused(sampler):
    with pytest.raises(wb.InputError, match=r"ratio=0\.4"):
        sampler(0.4).fit_resample(*blobs())


def test_adasyn_levels_classes_that_are_nearly_equal():
    X = np.random.default_rng(0).normal(size=(310, 2))
    assert wb.ADASYN().fit(X, np.arange(310) < 150).counts_.after.tolist() == [160, 160]


def test_near_miss_3_names_the_cause_of_a_short_list_and_a_cure_that_works():
    X, y = blobs((100, 20))
    X[y == "c1"] += 30
    with pytest.warns(wb.WekaBridgeWarning, match="Raise m_neighbors"):
        wb.NearMiss(3).fit(X, y)
    assert wb.NearMiss(3, m_neighbors=20).fit(X, y).counts_.after.tolist() == [20, 20]
