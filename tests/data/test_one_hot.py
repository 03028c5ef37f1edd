import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from wekabridge.data._one_hot import one_hot


@pytest.mark.parametrize("sparse", [False, True])
def test_the_columns_are_those_of_get_dummies(sparse):
    frame = pd.DataFrame(
        {
            "colour": pd.Categorical(["red", None, "blue"], ["red", "unused", "blue"]),
            "y": ["b", "a", "b"],
            "day": pd.to_datetime([0, 5, 9], unit="ms"),
            "size": pd.arrays.SparseArray([0.0, 2, 3], fill_value=0) if sparse else [0.0, 2, 3],
        }
    )
    data = wb.Dataset.from_frame(frame, "y", weights=[1, 2, 0])
    encoded = one_hot(data)
    expected = pd.get_dummies(frame.drop(columns="y").assign(day=[0, 5, 9]), prefix_sep="=")
    assert list(encoded.X) == list(expected)
    np.testing.assert_array_equal(encoded.X.to_numpy(float), expected.to_numpy(float))
    assert encoded.y.equals(data.y)
    assert (encoded.weights.tolist(), encoded.is_sparse) == ([1, 2, 0], sparse)
    assert one_hot(encoded) is encoded


def test_text_stays_and_a_taken_name_is_not_used_twice():
    text = pd.array(["so", "no"], dtype="string")
    frame = pd.DataFrame({"a": ["x", "y"], "a=x": [5, 6], "text": text, "class": ["p", "q"]})
    encoded = one_hot(wb.Dataset.from_frame(frame)).X
    assert encoded.to_dict("list") == {
        "a=x": [5, 6],
        "text": ["so", "no"],
        "a=x_": [1, 0],
        "a=y": [0, 1],
    }
