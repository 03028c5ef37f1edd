"""Frames of any library, byte labels and nullable dtypes give what a plain pandas frame gives."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.io.arff import loadarff

import wekabridge as wb
from support import UNDER_WINE, assert_close, blobs, write


@pytest.fixture(scope="module")
def plain():
    X, y = blobs()
    hue = np.where(X[:, 2] > 0.3, "tan", "red")
    return pd.DataFrame({"a": X[:, 0], "b": -X[:, 1], "hue": hue, "kind": y})


def arrow(frame):
    return pa.Table.from_pandas(frame, preserve_index=False)


def dictionaries(frame):
    return arrow(frame.astype({name: "category" for name in ("hue", "kind") if name in frame}))


def polars():
    if UNDER_WINE:
        pytest.skip("Wine 8 cannot load the binary part of polars")
    import polars

    return polars


def to_polars(frame):
    return polars().from_pandas(frame)


def as_bytes(frame):
    texts = [name for name in ("hue", "kind") if name in frame]
    return frame.assign(**{name: [text.encode() for text in frame[name]] for name in texts})


FORMS = {
    "polars": to_polars,
    "polars categorical": lambda frame: to_polars(frame).cast({"hue": polars().Categorical}),
    "polars enum": lambda frame: to_polars(frame).cast({"hue": polars().Enum(["red", "tan"])}),
    "arrow": arrow,
    "arrow dictionary": dictionaries,
    "arrow batch": lambda frame: arrow(frame).combine_chunks().to_batches()[0],
    "pandas over arrow": lambda frame: dictionaries(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "convert_dtypes": lambda frame: frame.convert_dtypes(),
    "convert_dtypes to arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "bytes": as_bytes,
}
forms = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
FEATURES = ["a", "b", "hue"]


@forms
def test_it_loads_as_the_same_dataset(plain, form):
    expected = wb.load(plain, labels="sorted")
    assert wb.load(form(plain), labels="sorted") == expected
    assert wb.Dataset.from_frame(form(plain)) == expected
    made = wb.Dataset.from_arrays(form(plain[FEATURES]), form(plain)["kind"])
    np.testing.assert_array_equal(made.values, expected.values)
    assert made.classes == ["c0", "c1"]


def test_a_lazy_frame_loads(plain):
    assert wb.load(to_polars(plain).lazy()) == wb.load(plain)


@forms
@pytest.mark.parametrize("model", [wb.WekaClassifier("NaiveBayes"), wb.PositiveOnlyClassifier()])
def test_a_classifier_finds_its_columns_by_name(plain, form, model):
    expected = model.fit(plain[FEATURES], plain.kind).predict_proba(plain[FEATURES])
    model.fit(form(plain[FEATURES]), form(plain)["kind"])
    assert_close(model.predict_proba(form(plain[FEATURES[::-1]])), expected)


@forms
def test_a_sampler_returns_the_containers_that_it_got(plain, form):
    X, y = form(plain[FEATURES]), form(plain)["kind"]
    new_X, new_y = wb.SMOTE().fit_resample(X, y)
    assert (type(new_X), type(new_y)) == (type(X), type(y))
    expected = wb.Dataset.from_arrays(*wb.SMOTE().fit_resample(plain[FEATURES], plain.kind))
    np.testing.assert_array_equal(wb.Dataset.from_arrays(new_X, new_y).values, expected.values)
    if type(X).__module__.startswith("polars"):
        assert new_X.schema == X.schema


@forms
@pytest.mark.parametrize("step", [wb.WekaFilter("Standardize"), wb.InfoGainSelector(2)])
def test_a_transformer_finds_its_columns_by_name(plain, form, step):
    def cells(result):
        return wb.Dataset.from_arrays(result, plain.kind).values

    expected = cells(step.fit(plain[FEATURES], plain.kind).transform(plain[FEATURES]))
    step.fit(form(plain[FEATURES]), form(plain)["kind"])
    result = step.transform(form(plain[FEATURES[::-1]]))
    assert type(result) is type(form(plain))
    assert_close(cells(result), expected)


def test_folds_and_groups_may_be_columns_of_any_library(plain):
    numbers = np.arange(len(plain)) % 3
    for keywords in ({"folds": numbers}, {"groups": numbers, "folds": 3}):
        expected = wb.evaluate("J48", plain, **keywords).predictions.folds
        for column in (pa.array, polars().Series):
            given = {k: column(v) if v is numbers else v for k, v in keywords.items()}
            assert_close(wb.evaluate("J48", plain, **given).predictions.folds, expected)


def test_scipys_arff_reader_gives_the_same_cells_as_ours(tmp_path):
    rows = "1,red,no\n2,?,yes\n?,tan,no\n4,red,?\n5,tan,yes\n6,red,no\n"
    head = "@relation data\n@attribute x numeric\n@attribute hue {red,tan}\n@attribute c {no,yes}\n"
    path = write(tmp_path, "a.arff", f"{head}@data\n{rows}")
    records, ours = loadarff(path)[0], wb.load(path)
    frame = pd.DataFrame(records)
    assert wb.load(records) == wb.load(frame) == ours
    assert wb.load(frame.astype({"hue": "category"})) == ours
    expected = wb.WekaClassifier("NaiveBayes").fit(ours.X, ours.y)
    for y in (frame.c, records["c"], frame.c.astype("category")):
        model = wb.WekaClassifier("NaiveBayes").fit(frame[["x", "hue"]], y)
        assert_close(model.predict_proba(frame), expected.predict_proba(ours.X))
        assert model.predict(frame).tolist() == [c.encode() for c in expected.predict(ours.X)]
    _, labels = wb.WekaSampler("Randomize").fit_resample(frame[["x", "hue"]], frame.c)
    assert sorted(labels) == sorted(frame.c)


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["no", "yes"]])
def test_nullable_labels_come_back_as_they_were(plain, labels):
    y = pd.Series(np.array(labels)[(plain.kind == "c1").astype(int)]).convert_dtypes()
    predicted = wb.WekaClassifier("IBk").fit(plain[FEATURES], y).predict(plain[FEATURES])
    assert list(map(repr, predicted.tolist())) == list(map(repr, y.tolist()))


def test_sentences_of_the_string_dtype_stay_text():
    notes = pd.Series(["call me back at noon", "win a big prize now"] * 6, dtype="string")
    assert wb.Dataset.from_arrays(notes.to_frame(), [0, 1] * 6).attributes[0].kind == "string"
