import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.utils.class_weight import compute_sample_weight

import wekabridge as wb
from support import (
    assert_close,
    blobs,
    imbalanced_pipeline,
    imblearn,
    lenient,
    needs_reference,
    public_data,
)

#: For classes of 100, 30 and 10 rows.
SAMPLERS = [
    (wb.SMOTE(), [100, 30, 20]),
    (wb.SMOTE(250, label="c1"), [100, 105, 10]),
    (wb.SMOTE(ratio=0.47), [100, 30, 47]),
    (wb.SMOTE(ratio=1, label="all"), [100, 100, 100]),
    (wb.SMOTEUnderSampler(100), [20, 30, 20]),
    (wb.SMOTEUnderSampler(0, ratio=0.25), [40, 30, 10]),
    (wb.Resample(), [46, 46, 46]),
    (wb.Resample(percentage=20, replacement=False), [9, 9, 9]),
    (wb.SpreadSubsample(2), [20, 20, 10]),
    (wb.WekaSampler("SpreadSubsample -X 5"), [5, 5, 5]),
]


@pytest.mark.parametrize(("sampler", "counts"), SAMPLERS, ids=repr)
def test_alone_in_a_pipeline_and_inside_weka(sampler, counts):
    X, y = blobs((100, 30, 10))
    assert np.unique(sampler.fit_resample(X, y)[1], return_counts=True)[1].tolist() == counts
    assert sampler.counts_.to_dict("list") == {"before": [100, 30, 10], "after": counts}
    inside = wb.FilteredClassifier("ZeroR", [sampler]).fit(X, y).predict_proba(X)
    assert_close(inside, [np.add(counts, 1) / (sum(counts) + 3)] * len(X))
    piped = imbalanced_pipeline(sampler, DummyClassifier()).fit(X, y).predict_proba(X)
    assert_close(piped, [np.divide(counts, sum(counts))] * len(X))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (wb.TomekLinks(), lambda module: module.TomekLinks()),
        (wb.EditedNeighbours(4), lambda module: module.EditedNearestNeighbours(n_neighbors=4)),
    ],
)
@pytest.mark.parametrize("columns", [2, 12])
def test_directed_under_sampling_equals_imbalanced_learn(ours, theirs, columns):
    theirs = theirs(imblearn("under_sampling"))
    X, y = blobs((1500, 500, 100), columns)
    X = X - 0.9 * np.array([int(label[1]) for label in y])[:, None]
    kept = np.sort(theirs.fit(X, y).fit_resample(X, y) and theirs.sample_indices_)
    assert len(kept) < len(X)
    assert_close(ours.fit_resample(X, y)[0], X[kept], 0)


def test_containers_and_dtypes_come_back(credit):
    X = credit.X.astype({"age": int, "duration": np.float32, "purpose": object})
    cut, y = wb.SpreadSubsample().fit_resample(X, credit.y)
    assert (cut.dtypes.equals(X.dtypes), y.dtype, y.name) == (True, credit.y.dtype, "class")
    assert (
        wb.SMOTE().fit_resample(X, credit.y)[0].age.dtype == float
    )  # truncating would change Weka's rows
    X, y = blobs()
    assert isinstance(wb.SMOTE().fit_resample(sparse.csc_matrix(X), y)[0], sparse.csc_matrix)
    assert wb.SMOTE().fit_resample(X.astype(np.float32), y)[0].dtype == np.float32
    assert all(isinstance(part, list) for part in wb.SMOTE().fit_resample(X.tolist(), y.tolist()))


@lenient
@pytest.mark.parametrize("seed", range(12))
def test_smote_gives_the_rows_of_its_command_line_on_the_whole_table(seed):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(list("pqr"), random.choice([4, 9, 30], 3)))
    frame = pd.DataFrame(random.normal(size=(len(labels), 3)).round(seed % 3), columns=list("abc"))
    frame["class"] = pd.Categorical(labels, ["p", "unused", "q", "r"])
    for table in (
        frame,
        frame.assign(a=frame.a.mask(frame.b > 1)),
        frame.assign(a=pd.Categorical(frame.a > 0)),
        frame.assign(**{"class": frame["class"].mask(frame.index == 0)}),
    ):
        for sampler in (
            wb.SMOTE(150, random_state=seed),
            wb.SMOTE(70, 2, label=["r", "p"]),
            wb.SMOTE(ratio=1, label="all"),
            wb.SMOTE(options={"C": "last"}),
        ):
            grown = sampler.resample(table)
            whole = wb.WekaSampler(sampler.command_line()).resample(table)
            assert grown == whole


def test_smote_takes_all_nominal_data_with_gaps():
    X = pd.DataFrame({"a": list("uuvvwwuv") * 3, "b": ["x", None, "y"] * 8})
    grown, _ = wb.SMOTE().fit_resample(X, [0, 0, 1] * 8)
    assert (len(grown), set(grown.b[24:])) == (32, {"y"})


@pytest.mark.parametrize("sampler", [wb.SMOTE(), wb.TomekLinks(), wb.SpreadSubsample()], ids=repr)
def test_a_numeric_class_is_named_with_what_to_do(sampler):
    with pytest.raises(wb.InputError, match="--target"):
        sampler.resample(pd.DataFrame({"x": [1.0, 2, 3], "y": [-0.5, -1.5, 2.5]}))


def test_ratio_and_percentage_are_kept_apart():
    with pytest.raises(wb.InputError, match="either percentage"):
        wb.SMOTE(100, ratio=0.5).fit_resample(*blobs())


def test_class_balancer_goes_wherever_weights_can():
    X, y = blobs()
    assert_close(wb.ClassBalancer().sample_weight(y), compute_sample_weight("balanced", y))
    assert_close(
        wb.ClassBalancer().resample(wb.Dataset.from_arrays(X, y)).weights,
        compute_sample_weight("balanced", y),
    )
    assert_close(
        wb.FilteredClassifier("ZeroR", [wb.ClassBalancer()]).fit(X, y).predict_proba(X[:1]),
        [[0.5, 0.5]],
    )
    with pytest.raises(wb.InputError, match="cannot return"):
        wb.ClassBalancer().fit_resample(X, y)


def test_info_gain_is_in_bits():
    frame = pd.DataFrame({"noise": list("uvuv"), "x": list("pppq")})
    selector = wb.InfoGainSelector(k=1).fit(frame, [0, 0, 1, 1])
    assert_close(selector.scores_, [0, 1 - 0.75 * (np.log2(3) - 2 / 3)])
    assert selector.transform(frame[["x", "noise"]]).equals(frame[["x"]])


def test_a_selector_in_a_pipeline_equals_one_inside_weka(credit):
    piped = imbalanced_pipeline(wb.InfoGainSelector(k=4), wb.WekaClassifier("NaiveBayes"))
    inside = wb.FilteredClassifier("NaiveBayes", [wb.InfoGainSelector(k=4)])
    assert_close(*(wb.evaluate(model, credit, 3).predictions.scores for model in (piped, inside)))


@needs_reference
def test_all_zero_gains_are_reported():
    data = public_data("unbalanced")
    with pytest.warns(wb.WekaBridgeWarning, match="gain of 0"):
        wb.InfoGainSelector().fit(data.X, data.y)


@lenient
def test_filters_learn_from_the_training_rows_only():
    scaler = wb.WekaFilter("unsupervised.attribute.Normalize").fit([[0.0], [10.0]])
    assert scaler.transform([[5.0], [20.0]]).tolist() == [[0.5], [2.0]]
    words = wb.WekaFilter("StringToWordVector").fit(["red fox", "red hen"])
    assert words.get_feature_names_out().tolist() == ["fox", "hen", "red"]
    assert words.transform(["red cat"]).toarray().tolist() == [[0, 0, 1]]
    with pytest.raises(wb.InputError, match="Use WekaSampler"):
        wb.WekaFilter("SMOTE").fit(*blobs())


@pytest.mark.parametrize("name", ["a.arff", "a.csv", "a.parquet"])
def test_dates_that_smote_made_can_be_saved(name, tmp_path):
    """Weka's SMOTE leaves them a fraction of a millisecond."""
    days = pd.date_range("2020-01-01", periods=30)
    data = wb.SMOTE().resample(pd.DataFrame({"when": days, "class": list("aab" * 10)}))
    assert (data.values[30:, 0] % 1).all()
    data.save(tmp_path / name)
    assert_close(wb.load(tmp_path / name).values, np.trunc(data.values), 0)
