"""A stored model does not say in which folder it was trained."""

import pickle
import zipfile

import numpy as np
import pytest

import wekabridge as wb
from support import blobs
from wekabridge.jvm._runtime import java


def working_folder():
    """Java keeps the one in which it started."""
    return str(java("java.lang.System").getProperty("user.dir")).encode()


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("name", ["m.wbm", "m.model"])
def test_train_leaves_it_out_of_a_cost_sensitive_model(cli, tmp_path, name):
    cli("train", "screening", "--remedy", "CostSensitive", "--out", name)
    assert working_folder() not in contents(tmp_path / name)
    assert cli("predict", name, "screening").code == 0


@pytest.mark.parametrize(
    "scheme",
    [
        'Bagging -I 2 -W CostSensitiveClassifier -- -cost-matrix "[0 1; 5 0]" -W J48',
        'FilteredClassifier -F "AddClassification -distribution -W NaiveBayes" -W J48',
        "FilteredClassifier -F AddCluster -W J48",
    ],
)
def test_no_pickle_of_a_classifier_has_it(scheme):
    X, y = blobs()
    model = wb.WekaClassifier(scheme, classes=sorted(set(y))).fit(X, y)
    stored = pickle.dumps(model)
    assert working_folder() not in stored
    np.testing.assert_array_equal(pickle.loads(stored).predict_proba(X), model.predict_proba(X))


def test_no_pickle_of_a_filter_has_it():
    X, _ = blobs()
    fitted = wb.WekaFilter("AddCluster").fit(X)
    stored = pickle.dumps(fitted)
    assert working_folder() not in stored
    assert pickle.loads(stored).transform(X).equals(fitted.transform(X))
