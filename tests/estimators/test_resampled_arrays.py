"""What fit_resample returned is known for what it is once it becomes a Dataset."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.utils import shuffle

import wekabridge as wb
from support import blobs


def mixed(X):
    return pd.DataFrame(X).add_prefix("x").assign(side=np.where(X[:, 0] > 0, "up", "down"))


@pytest.mark.parametrize("container", [np.array, np.float32, sparse.csr_array, mixed])
@pytest.mark.parametrize("sampler", [wb.SMOTE(), wb.SMOTEUnderSampler(), wb.Resample()], ids=repr)
def test_resampled_rows_stop_a_test_and_the_original_ones_do_not(sampler, container):
    X, y = blobs(seed=71)
    X = container(X)
    resampled = wb.Dataset.from_arrays(*shuffle(*sampler.fit_resample(X, y), random_state=0))
    with pytest.raises(wb.InputError, match="ran on all rows"):
        wb.evaluate("ZeroR", resampled, 2)
    assert wb.Dataset.from_arrays(X, y).relation == "data"


@pytest.mark.parametrize("build", [wb.Dataset.from_frame, wb.load])
def test_a_frame_is_recognised_in_any_order(build):
    X, y = blobs(seed=72)
    X, y = wb.SMOTE().fit_resample(mixed(X), (y == "c1") * 1)
    frame = X.assign(target=y).sample(frac=1, random_state=0).iloc[:, ::-1]
    assert build(frame, "target").relation.count("FastSMOTE") == 1
    assert build(frame.assign(x0=frame.x0 + 1), "target").relation == "data"


def test_a_sampler_that_changed_nothing_raises_no_alarm():
    X, y = np.array([[0.0], [1], [2], [50], [51]]), list("aaabb")
    assert len(wb.TomekLinks().fit_resample(X, y)[1]) == len(y)
    assert wb.Dataset.from_arrays(X, y).relation == "data"
