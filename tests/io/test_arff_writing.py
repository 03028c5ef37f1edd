import io
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy import sparse

import wekabridge as wb
from support import ROOT, posix_only, write
from wekabridge.data._attribute import EXACT_DATE_FORMAT, Attribute
from wekabridge.data._dataset import with_target
from wekabridge.io._arff.reader import read_arff
from wekabridge.io._arff.writer import write_arff
from wekabridge.jvm._transfer import read_as_weka

TEXT = st.text(max_size=8) | st.text("'\"\\%{},? \n\r\t\x00\x01\x1e7", max_size=6)
WEIGHT = st.just(1.0) | st.floats(0, 1e9)


@st.composite
def datasets(draw):
    size, attributes, columns = draw(st.integers(1, 5)), [], []
    for name in draw(st.lists(TEXT, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["numeric", "nominal", "string", "date"]))
        labels = (
            tuple(draw(st.lists(TEXT, min_size=1, max_size=3, unique=True)))
            if kind in ("nominal", "string")
            else ()
        )
        cell = (
            st.integers(0, len(labels) - 1)
            if labels
            else st.floats()
            if kind == "numeric"
            else st.integers(-(6 * 10**13), 10**14)
        )
        attributes.append(
            Attribute(name, kind, labels, draw(WEIGHT), EXACT_DATE_FORMAT * (kind == "date"))
        )
        columns.append(draw(st.lists(cell | st.just(np.nan), min_size=size, max_size=size)))
    values = np.array(columns, dtype=float).T.copy()
    weights = np.array(draw(st.lists(WEIGHT, min_size=size, max_size=size)))
    values = sparse.csr_array(values) if draw(st.booleans()) else values
    return wb.Dataset(tuple(attributes), values, weights, relation=draw(TEXT))


def as_arff(data):
    stream = io.BytesIO()
    write_arff(data, stream)
    return stream.getvalue()


@given(datasets())
def test_writing_then_reading_is_the_identity_for_us_and_for_weka(data):
    content = as_arff(data)
    assert read_arff(io.BytesIO(content), "written") == data
    assert read_as_weka(content) == data


def test_arbitrary_doubles_survive_the_bulk_paths(tmp_path):
    cells = np.random.default_rng(0).integers(0, 2**64, (70_000, 4), dtype=np.uint64).view(float)
    cells = np.where(np.isnan(cells), np.nan, cells)
    cells[:4, 0] = [np.inf, -np.inf, -0.0, 1.5e-8]
    cells[:3, 1] = [5e-324, -0.0, 1e21]
    data = wb.Dataset.from_arrays(
        cells, np.arange(len(cells)) % 2, weights=np.arange(len(cells)) % 3 / 7
    )
    data.save(tmp_path / "a.arff")
    assert wb.load(tmp_path / "a.arff") == data
    assert with_target(read_as_weka((tmp_path / "a.arff").read_bytes()), "last") == data


def test_relational_columns_reach_weka_and_return(tmp_path):
    text = (
        "@relation r\n@attribute bag relational\n@attribute f numeric\n@attribute s string\n@end "
        "bag\n@attribute c {a,b}\n"
        "@data\n\"1e-9,'it\\\\'s'\\n2,x,{3}\",a\n'',b\n'',a\n?,b\n"
    )
    data = wb.load(write(tmp_path, "a.arff", text))
    assert data.X.bag[0].values[0, 0] == 1e-9
    assert with_target(read_as_weka(as_arff(data)), "last") == data
    assert (
        wb.Dataset.from_instances(data.to_instances())
        == data
        == wb.Dataset.from_frame(data.to_frame(), relation="r")
    )


def test_a_date_pattern_that_would_lose_detail_is_replaced():
    day = Attribute("d", "date", date_format="yyyy-MM-dd")
    for cell, pattern in ((86_400_000.0, "yyyy-MM-dd"), (1234.0, EXACT_DATE_FORMAT)):
        again = read_as_weka(as_arff(wb.Dataset((day,), np.array([[cell]]), np.ones(1))))
        assert (again.values[0, 0], again.attributes[0].date_format) == (cell, pattern)


def test_gzip_and_the_opening_comment_round_trip(tmp_path, screening):
    screening.save(tmp_path / "a.ARFF.gz")
    again = wb.load(tmp_path / "a.ARFF.gz")
    assert (again, again.description) == (screening, screening.description)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_interrupted_write_leaves_the_old_file_whole(failure, tmp_path, screening, monkeypatch):
    path = write(tmp_path, "a.arff", "old")

    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((KeyboardInterrupt, wb.WekaBridgeError)):
        screening.save(path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.arff", "old")]


def test_text_that_cannot_be_written_leaves_the_old_file_whole(tmp_path):
    path = write(tmp_path, "a.arff", "old")
    frame = pd.DataFrame({"c": pd.Series(["\ud800", "b"], dtype=object)})
    with pytest.raises(wb.InputError, match="not valid Unicode"):
        wb.Dataset.from_frame(frame).save(path)
    assert path.read_text() == "old"


@posix_only
def test_saving_keeps_links_and_permissions(tmp_path, screening):
    real = write(tmp_path, "real.arff", "old")
    real.chmod(0o600)
    (tmp_path / "link.arff").symlink_to(real)
    screening.save(tmp_path / "link.arff")
    assert (wb.load(real), real.stat().st_mode & 0o777) == (screening, 0o600)


@pytest.mark.parametrize("name", ["screening", "vehicles", "mail"])
def test_the_example_files_are_the_generators_output(name):
    """To refresh one: wekabridge convert NAME arff/NAME.arff"""
    stored = wb.load(ROOT / "arff" / f"{name}.arff")
    assert stored == wb.load(name)
    assert stored.description.startswith("Synthetic")
