import json
import pickle
import zipfile

import joblib
import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import FIXTURES, assert_close, blobs, in_child, weka_command_line, weka_object, write
from wekabridge.data._subsets import take_rows
from wekabridge.jvm._runtime import java
from wekabridge.jvm._storage import serialize


def test_pickle_and_joblib_work_in_a_new_process(tmp_path, credit):
    model = wb.FilteredClassifier("RandomForest -I 5", [wb.SMOTE()]).fit(credit.X, credit.y)
    joblib.dump((model, model.predict_proba(credit.X)), tmp_path / "a.joblib")
    code = (
        "import joblib; model, scores = joblib.load('a.joblib'); "
        "print((model.predict_proba(wb.load('credit-g').X) == scores).all())"
    )
    assert in_child(code, cwd=tmp_path).stdout == "True\n"


@pytest.mark.parametrize(
    "scheme",
    [
        "J48",
        "SMO",
        "MultilayerPerceptron -N 2",
        "BayesNet",
        "LMT",
        "JRip",
        "KStar",
        "RandomCommittee",
        "IBk",
    ],
)
def test_the_allow_list_admits_wekas_models(scheme, tmp_path):
    data = wb.load("iris")
    model = wb.WekaClassifier(scheme).fit(data.X, data.y)
    model.save(tmp_path / "a.wbm")
    assert_close(
        wb.load_model(tmp_path / "a.wbm").predict_proba(data.X), model.predict_proba(data.X), 0
    )
    assert zipfile.ZipFile(tmp_path / "a.wbm").namelist() == ["model.json", "classifier.ser"]


def test_text_models_are_stored_too(tmp_path):
    mail = wb.load("mail")
    two = mail.y.isin(["work", "family"])
    model = wb.WekaClassifier("SGDText -E 1").fit(mail.X[two], np.asarray(mail.y[two]))
    assert_close(
        pickle.loads(pickle.dumps(model)).predict_proba(mail.X), model.predict_proba(mail.X), 0
    )


def test_models_pass_to_and_from_wekas_own_command_line(tmp_path, credit):
    credit.save(arff := tmp_path / "a.arff")
    weka_command_line(
        "weka.classifiers.trees.J48",
        "-t",
        arff,
        "-no-cv",
        "-d",
        tmp_path / "theirs.model",
        home=tmp_path,
    )
    assert wb.load_model(tmp_path / "theirs.model").score(credit.X, credit.y) == 0.855
    model = wb.FilteredClassifier("J48", [wb.SMOTE()]).fit(credit.X, credit.y)
    with pytest.warns(wb.WekaBridgeWarning, match="wekabridge plugin"):
        model.save(tmp_path / "ours.model")
    output = weka_command_line(
        "weka.classifiers.meta.FilteredClassifier",
        "-l",
        tmp_path / "ours.model",
        "-T",
        arff,
        home=tmp_path,
    )
    assert (
        f"Correctly Classified Instances {round(1000 * model.score(credit.X, credit.y))} "
        in " ".join(output.split())
    )


@pytest.mark.parametrize("nested", [False, True])
def test_classes_off_the_allow_list_are_refused(nested, tmp_path, credit, monkeypatch):
    stranger = java("java.net.URI")("urn:harmless")
    stranger = java("weka.core.SerializedObject")(stranger, True) if nested else stranger
    path = write(
        tmp_path,
        "a.model",
        serialize(
            weka_object("weka.classifiers.rules.ZeroR"), credit.to_instances().jobject, stranger
        ),
    )
    with pytest.raises(wb.InputError, match=r"java\.net\.URI, which is not on the allow-list"):
        wb.load_model(path)
    monkeypatch.setenv("WEKABRIDGE_ALLOW_CLASSES", "java.net.URI")
    assert wb.load_model(path).classes_.tolist() == ["bad", "good"]


def test_damaged_and_newer_files_are_named(tmp_path):
    with pytest.raises(wb.InputError, match="neither a model"):
        wb.load_model(write(tmp_path, "a", pickle.dumps([])))
    with pytest.raises(wb.InputError, match="damaged"):
        wb.load_model(
            write(tmp_path, "a.model", serialize(weka_object("weka.classifiers.trees.J48"))[:-20])
        )
    with zipfile.ZipFile(tmp_path / "new", "w") as archive:
        archive.writestr("model.json", json.dumps({"format": 99}))
        archive.writestr("classifier.ser", b"")
    with pytest.raises(wb.InputError, match="has format 99"):
        wb.load_model(tmp_path / "new")


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_format_1_still_opens(screening):
    """The fixtures never change; tests/fixtures/README.md says how they were made."""
    X, y = screening.X, screening.y
    stored = pickle.loads((FIXTURES / "estimators-1.pickle").read_bytes())
    expected = wb.WekaClassifier(stored["classifier"].command_line()).fit(X, y).predict_proba(X)
    for model in (stored["classifier"], wb.load_model(FIXTURES / "model-1.wbm")):
        assert_close(model.predict_proba(X), expected, 0)
    assert stored["filter"].transform(X).equals(wb.WekaFilter("Standardize").fit_transform(X))
    assert [repr(each) for each in stored["unfitted"]] == [
        repr(type(each)()) for each in stored["unfitted"]
    ]
    assert stored["data"] == take_rows(screening, slice(20))
    assert wb.load(FIXTURES / "table-1.parquet") == take_rows(screening, slice(20))


def test_a_loaded_model_has_the_same_classes_and_matches_columns_as_before(tmp_path):
    X, y = blobs()
    frame, y = pd.DataFrame(X).add_prefix("x"), pd.Categorical(y, ["unused", "c1", "c0"])
    for given, asked in ((frame, frame.iloc[:, ::-1]), (X, X)):
        model = wb.WekaClassifier("NaiveBayes").fit(given, y)
        model.save(tmp_path / "a.wbm")
        loaded = wb.load_model(tmp_path / "a.wbm")
        assert_close(loaded.predict_proba(asked), model.predict_proba(given), 0)
        assert hasattr(loaded, "feature_names_in_") == (given is frame)
