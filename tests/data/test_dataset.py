import pickle
import weakref

import arff
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wekabridge as wb
from support import lenient, write

EVERY_DTYPE = pd.DataFrame(
    {
        "float": [1.5, np.nan, -0.0],
        "single": np.array([0.1, 2, 3], np.float32),
        "int": [1, 2, 3],
        "nullable": pd.array([1, None, 3], "Int64"),
        "bool": [True, False, True],
        "boolean": pd.array([True, None, False], "boolean"),
        "ordered": pd.Categorical(["lo", None, "hi"], ["lo", "unused", "hi"], ordered=True),
        "words": ["b", "a", "b"],
        "text": pd.array(["é x", None, "?"], "string"),
        "naive": pd.to_datetime(["2021-03-28 02:30:00.123", None, "1969-01-01 00:00:00.000"]),
        "zoned": pd.to_datetime(
            ["2021-10-31 00:30", "2021-10-31 01:30", None], utc=True
        ).tz_convert("Europe/Madrid"),
        "class": pd.Categorical([1, 0, 1], [1, 0]),
    }
)


def test_frames_come_back_as_they_went_in():
    data = wb.Dataset.from_frame(EVERY_DTYPE)
    pd.testing.assert_frame_equal(data.to_frame(), EVERY_DTYPE)
    assert [a.kind[:3] for a in data.attributes] == ["num"] * 4 + ["nom"] * 4 + [
        "str",
        "dat",
        "dat",
        "nom",
    ]
    assert data.classes == [1, 0]
    assert pickle.loads(pickle.dumps(data)) == data


def test_weka_sees_the_same_cells():
    data = wb.Dataset.from_frame(EVERY_DTYPE, weights=[1, 0.5, 3])
    instances = data.to_instances()
    assert str(instances.get_instance(2)) == (
        "-0,3,3,3,True,False,hi,b,'?',1969-01-01T00:00:00.000Z,?,1,{3}"
    )
    assert wb.Dataset.from_instances(instances) == wb.load(instances) == data


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([2**53 + 1, 0], r"2\^53"),
        (pd.to_datetime(["2020-01-01 00:00:00.000001"] * 2), "millisecond"),
    ],
)
def test_what_a_double_cannot_hold_is_reported(column, message):
    with pytest.warns(wb.WekaBridgeWarning, match=message):
        wb.Dataset.from_frame(pd.DataFrame({"x": column, "c": [0, 1]}))


@pytest.mark.parametrize("method", ["to_frame", "to_numpy", "to_sparse", "to_liac"])
def test_weights_are_never_dropped_silently(method):
    data = wb.Dataset.from_arrays([[1.0], [2.0]], ["a", "b"], weights=[1, 2])
    with pytest.warns(wb.WekaBridgeWarning, match="row weights"):
        getattr(data, method)()


def test_arrays_are_copied_and_come_back():
    X = np.array([[1.5, np.nan], [0, 2]])
    data = wb.Dataset.from_arrays(X, [1, 0])
    expected, X[0, 0] = X.copy(), 9
    np.testing.assert_array_equal(data.to_numpy()[0], expected)
    assert data.to_numpy()[1].tolist() == [1, 0]


def test_sparse_stays_sparse_everywhere(tmp_path):
    X = sparse.random(40, 300, density=0.02, format="csr", random_state=0)
    data = wb.Dataset.from_arrays(X, np.arange(40) % 2)
    data.save(tmp_path / "a.arff")
    through_liac = arff.loads(arff.dumps(data.to_liac()), return_type=arff.LOD)
    for again in (
        wb.load(tmp_path / "a.arff"),
        wb.Dataset.from_instances(data.to_instances()),
        wb.Dataset.from_frame(data.to_frame()),
        wb.Dataset.from_liac(through_liac),
    ):
        assert again.is_sparse
        assert again == data
    assert (data.to_sparse()[0] != X).nnz == 0


def test_liac_both_ways(credit):
    text = arff.dumps(credit.to_liac())
    assert wb.Dataset.from_liac(arff.loads(text)) == credit
    assert wb.Dataset.from_liac(arff.loads(text, encode_nominal=True)) == credit
    with pytest.raises(wb.InputError, match="labels or their indices"):
        wb.Dataset.from_liac({"attributes": [("c", ["1", "0"])], "data": [[0], [1]]})


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: wb.load("credit"), "Did you mean 'credit-g'"),
        (lambda: wb.load("iris", "petalwidht"), "Did you mean 'petalwidth'"),
        (lambda: wb.load("iris", "petalwidth").classes, "is numeric"),
        (lambda: wb.load(np.zeros((2, 2))), "from_arrays"),
        (lambda: wb.Dataset.from_arrays(np.zeros((3, 2)), [0, 1]), "3 rows but y has 2"),
        (
            lambda: wb.Dataset.from_arrays(np.zeros((2, 2)), [0, 1], weights=[1, -1]),
            "Row 2 weighs -1",
        ),
        (lambda: wb.Dataset.from_frame(pd.DataFrame({"x": [1, "a"], "c": [0, 1]})), "one type"),
        (lambda: wb.Dataset.from_frame(pd.DataFrame({"x": [1j, 2], "c": [0, 1]})), "no type for"),
        (lambda: wb.load("iris").save("a.json"), "must end in"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(wb.InputError, match=message):
        build()


TRAIN = "x,colour,c\n" + "1,red,p\n2,blue,q\n" * 5


def test_test_files_meet_by_name_and_label(tmp_path):
    train = write(tmp_path, "train.csv", TRAIN)
    header = (
        "@relation t\n@attribute C {q,p}\n@attribute extra numeric\n@attribute colour "
        "{red,blue}\n@attribute x numeric\n@data\n"
    )
    right = write(tmp_path, "right.arff", header + "q,0,blue,2\np,0,red,1\n")
    wrong = write(tmp_path, "wrong.csv", "x,colour,c\n1,red,q\n")
    assert wb.evaluate("J48", train, test=right).accuracy == 1
    assert wb.evaluate("J48", train, test=wrong).accuracy == 0


def test_mismatched_test_files(tmp_path):
    train = write(tmp_path, "train.csv", TRAIN)
    with pytest.raises(
        wb.InputError, match=r"lack the training column 'colour'\. Did you mean 'color'"
    ):
        wb.evaluate("J48", train, test=write(tmp_path, "a.csv", "x,color,c\n1,red,p\n"))
    with pytest.raises(wb.InputError, match="have the class 'r'"):
        wb.evaluate("J48", train, test=write(tmp_path, "a.csv", "x,colour,c\n1,red,r\n"))
    with pytest.warns(wb.WekaBridgeWarning, match="'green' in column 'colour'"):
        wb.evaluate("J48", train, test=write(tmp_path, "a.csv", "x,colour,c\n1,green,p\n"))


@lenient
def test_labels_that_look_like_numbers_meet_too(tmp_path):
    train = write(tmp_path, "train.csv", "code,c\n" + "01,0\nx2,1\n" * 5)
    assert wb.evaluate(
        "J48", train, test=write(tmp_path, "a.csv", "code,c\n01,0.0\n")
    ).predictions.scores.tolist() == [[1, 0]]


def test_java_does_not_keep_a_table_alive_once_it_has_crossed():
    data = wb.Dataset.from_instances(wb.load("iris").to_instances())
    data.to_instances()
    cells = weakref.ref(data.values)
    del data
    assert cells() is None
