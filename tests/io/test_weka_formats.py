"""XRFF, JSON, libsvm and C4.5, as Weka's own savers write them."""

import gzip

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

import wekabridge as wb
from support import blobs, write
from wekabridge.jvm._runtime import java

ARFF = """@relation towns
@attribute size numeric
@attribute region {north,south}
@attribute class {b,a}
@data
1.5,north,a
?,south,b
-3,?,a
"""
XRFF = """{}<dataset name="d"><header><attributes><attribute name="c" type="nominal">
<labels><label>año</label><label>b</label></labels></attribute></attributes></header>
<body><instances><instance><value>{}</value></instance></instances></body></dataset>"""


def saved_by_weka(saver, data, path, class_column=None):
    saver = java(f"weka.core.converters.{saver}Saver")()
    if class_column:
        saver.setClassIndex(class_column)
    saver.setInstances(data.to_instances().jobject)
    saver.setFile(java("java.io.File")(str(path)))
    saver.writeBatch()
    return path


@pytest.mark.parametrize(
    ("saver", "name"), [("XRFF", "a.xrff"), ("JSON", "a.json"), ("C45", "a.names")]
)
def test_convert_reads_what_weka_saved(saver, name, cli, tmp_path):
    data = wb.load(write(tmp_path, "source.arff", ARFF))
    assert cli("convert", saved_by_weka(saver, data, tmp_path / name), "b.arff").code == 0
    back = wb.load(tmp_path / "b.arff")
    assert (back.attributes[:2], back.classes) == (data.attributes[:2], ["b", "a"])
    np.testing.assert_array_equal(back.values, data.values)


def test_xrff_keeps_its_class_its_weights_and_its_types(tmp_path):
    data = wb.load(write(tmp_path, "a.arff", ARFF.replace("1.5,north,a", "1,north,a,{2}")), "size")
    packed = gzip.compress(saved_by_weka("XRFF", data, tmp_path / "a.xrff", "first").read_bytes())
    back = wb.load(write(tmp_path, "b.xrff.gz", packed))
    assert (back.target, back.attributes) == ("size", data.attributes)
    assert back.weights.tolist() == [2, 1, 1]


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm(zero_based, tmp_path):
    X, y = blobs()
    path = str(tmp_path / "a.libsvm")
    dump_svmlight_file(
        X.round(3), np.where(y == "c0", -1, 1), path, zero_based=zero_based, comment="c"
    )
    data = wb.load(path)
    np.testing.assert_allclose(data.values.toarray()[:, :3], X.round(3), rtol=1e-15)
    assert data.classes == [-1, 1]


def test_c45_as_people_write_it(tmp_path):
    write(tmp_path, "a.data", "39, State gov, >50K.\r\n\r\n50, ?, ≤50K.\r\n")
    names = "| notes\n>50K, ≤50K.\n\nage: continuous.\nwork: Private,\n  State gov.  | two\n"
    data = wb.load(write(tmp_path, "a.names", names), encoding="utf-8")
    assert (data.classes, data.attributes[1].labels) == ([">50K", "≤50K"], ("Private", "State gov"))
    np.testing.assert_array_equal(data.values, [[39, 1, 0], [50, np.nan, 1]])
    with pytest.raises(wb.InputError, match=r"load a\.data itself"):
        wb.load(write(tmp_path, "a.names", "1. Title: Adults\nThey were counted.\n"))


def test_xml_brings_in_no_other_file(tmp_path):
    other = write(tmp_path, "other.txt", "b").as_uri()
    entity = f'<!DOCTYPE dataset [<!ENTITY e SYSTEM "{other}">]>'
    with pytest.raises(wb.InputError, match="entity"):
        wb.load(write(tmp_path, "a.xrff", XRFF.format(entity, "&e;")))
    # This is no DTD, so reading it would fail.
    data = wb.load(
        write(tmp_path, "a.xrff", XRFF.format(f'<!DOCTYPE dataset SYSTEM "{other}">', "año"))
    )
    assert data.y.tolist() == ["año"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xrff", XRFF.format("", "c"), "row 1 has a label that 'c' does not declare"),
        ("a.xrff", "<dataset>", "as XRFF: no element found"),
        ("a.json", '[{"x": 1}]', "pandas.read_json"),
        ("a.json", '{"header": {"attributes": []}}', "No 'data' section"),
        ("a.json", '{"header": {"attributes": [', "as Weka's JSON"),
        ("a.libsvm", "1 2000000:1", "limit"),
        ("a.libsvm", "1 1:x", 'as libsvm.*"x"'),
    ],
)
def test_faults_are_named(name, content, message, tmp_path):
    with pytest.raises(wb.InputError, match=message):
        wb.load(write(tmp_path, name, content))


@pytest.mark.parametrize("name", ["a.exp", "a.xml"])
def test_an_experimenter_set_up_is_named(name, tmp_path):
    experiment = java("weka.experiment.Experiment")
    experiment.write(str(tmp_path / name), experiment())
    with pytest.raises(wb.InputError, match="set-up of Weka's Experimenter"):
        wb.load(tmp_path / name)


@pytest.mark.parametrize(("encoding", "label"), [("windows-1251", "год"), ("Shift_JIS", "病気")])
def test_xrff_is_read_in_the_encoding_that_it_declares(tmp_path, encoding, label):
    text = XRFF.format(f'<?xml version="1.0" encoding="{encoding}"?>', "b").replace("año", label)
    (tmp_path / "a.xrff").write_bytes(text.encode(encoding))
    assert wb.load(tmp_path / "a.xrff").classes == [label, "b"]
