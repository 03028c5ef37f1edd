"""Weka's .model files without a header, and from another version."""

import numpy as np
import pytest

import wekabridge as wb
from support import assert_close, weka_object, write
from wekabridge.jvm._model_files import read_model
from wekabridge.jvm._runtime import java


def saved_by_weka(folder, scheme, data, *, with_header=False):
    """The file, and Weka's own scores of the training rows."""
    instances, model = data.to_instances().jobject, weka_object(f"weka.classifiers.{scheme}")
    model.buildClassifier(instances)
    objects = [model, instances.stringFreeStructure()] if with_header else [model]
    java("weka.core.SerializationHelper").writeAll(str(folder / "a.model"), objects)
    return folder / "a.model", np.array([list(model.distributionForInstance(r)) for r in instances])


@pytest.mark.parametrize(
    "scheme", ["trees.J48", "bayes.NaiveBayes", "meta.FilteredClassifier", "functions.Logistic"]
)
def test_a_model_without_a_header_meets_data_in_any_order(scheme, credit, tmp_path):
    path, expected = saved_by_weka(tmp_path, scheme, credit)
    credit.to_frame().iloc[:, ::-1].to_csv(tmp_path / "a.csv", index=False)
    reordered = wb.load(tmp_path / "a.csv", target="class")
    model = read_model(path, reordered)
    assert model.header.classes == ["good", "bad"]
    assert_close(model.scores(reordered), expected)
    assert_close(wb.load_model(path, data=credit).predict_proba(credit.X), expected[:, ::-1])


def test_a_model_without_a_header_needs_its_own_data(credit, tmp_path):
    path, _ = saved_by_weka(tmp_path, "trees.J48", credit)
    with pytest.raises(wb.InputError, match="data="):
        read_model(path)
    with pytest.raises(wb.InputError, match="trained on the column 'checking_status'"):
        read_model(path, wb.load("iris"))


def test_a_model_that_keeps_no_header_inside_takes_that_of_the_data(credit, tmp_path):
    path, expected = saved_by_weka(tmp_path, "rules.ZeroR", credit)
    assert_close(read_model(path, credit).scores(credit), expected)
    credit.to_frame().to_csv(table := tmp_path / "a.csv", index=False)
    with pytest.raises(wb.InputError, match="--as-is"):
        wb.load_model(path, data=table)
    assert_close(wb.load_model(path, table, as_is=True).predict_proba(credit.X), expected[:, ::-1])


@pytest.mark.parametrize("field", [b"m_AttributeInfo", b"m_root", b"m_localModel"])
def test_a_model_with_other_fields_is_of_another_version(field, credit, tmp_path):
    path, _ = saved_by_weka(tmp_path, "trees.J48", credit, with_header=True)
    older = write(tmp_path, "b.model", path.read_bytes().replace(field, field[:-1] + b"X"))
    with pytest.raises(wb.InputError, match="saved by another version of Weka"):
        wb.load_model(older)


def test_another_version_is_named_only_if_it_is_one_and_matters(credit, tmp_path):
    path, expected = saved_by_weka(tmp_path, "trees.J48", credit, with_header=True)
    content = path.read_bytes()
    harmless = write(tmp_path, "b.model", content.replace(b"m_numFolds", b"m_numFoldX"))
    assert_close(read_model(harmless).scores(credit), expected)
    with pytest.raises(wb.InputError, match="it is damaged"):
        read_model(write(tmp_path, "c.model", content[:900]))
    at = content.index(b"trees.J48") + len(b"trees.J48")
    with pytest.raises(wb.InputError, match="another version"):
        read_model(write(tmp_path, "d.model", content[:at] + bytes(8) + content[at + 8 :]))
