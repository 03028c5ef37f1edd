import datetime
import gzip
import io
import re
import warnings

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from support import REFERENCE, lenient, needs_reference, reference, write
from wekabridge._errors import Malformed
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import dense_mask
from wekabridge.io._arff import bulk, reader
from wekabridge.io._arff.rows import RowCollector
from wekabridge.io._arff.tokens import tokenize
from wekabridge.jvm._transfer import read_as_weka

CASES = reference("arff-cases/expected.json", "cases")
DAMAGED_BY_WEKA = ("percent_unquoted", "date_trailing_text", "latin1", "sparse_string_never_set")
HEAD = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


def as_expected_json(data):
    def cell(attribute, value):
        if np.isnan(value):
            return None
        if attribute.kind == "date":
            moment = datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=value)
            return moment.isoformat(timespec="milliseconds") + "Z"
        if attribute.kind == "relational":
            return as_expected_json(attribute.bags[int(value)])
        if attribute.kind == "numeric":
            return {np.inf: "Infinity", -np.inf: "-Infinity"}.get(value, value)
        return attribute.labels[int(value)]

    values = data.values.toarray() if data.is_sparse else data.values
    rows = [list(map(cell, data.attributes, row)) for row in values.tolist()]
    return {"rows": rows, "weights": data.weights.tolist()}


@needs_reference
@pytest.mark.parametrize("name", CASES)
def test_reference_case(name, tmp_path):
    path, weka = REFERENCE / "reference" / "arff-cases" / f"{name}.arff", CASES[name]["weka"]
    if name.startswith("bom"):
        assert wb.load(path).values.tolist() == [[1.5, 0], [2, 1]]
    elif weka["status"] != "ok" or name.startswith("lax_") or name in DAMAGED_BY_WEKA:
        with pytest.raises(
            (wb.InputError, wb.WekaBridgeWarning), match=rf"{name}.arff, line \d+: "
        ):
            wb.load(path)
    else:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            data = wb.load(path)
        assert bool(caught) == (name in ("integer_large", "sep_extra_commas"))
        assert as_expected_json(data) == {"rows": weka["rows"], "weights": weka["weights"]}
        assert (data.relation, (~dense_mask(data)).tolist()) == (weka["relation"], weka["sparse"])
        for ours, theirs in zip(data.attributes, weka["attributes"], strict=True):
            assert (ours.name, ours.kind, ours.weight) == (
                theirs["name"],
                theirs["type"],
                theirs["weight"],
            )
            assert ours.kind != "nominal" or list(ours.labels) == theirs["labels"]
        data.save(tmp_path / "again.arff")
        assert (
            wb.load(tmp_path / "again.arff")
            == data
            == wb.Dataset.from_instances(data.to_instances())
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "1,a\nabc,b\n", "line 6: column 'x': 'abc' is not a number"),
        (
            HEAD + "1,A\n",
            "line 5: column 'c': the label 'A' is not declared in the header. Did you mean 'a'",
        ),
        (HEAD + "1\n", "line 5: column 'c' has no value"),
        (HEAD + "1,5,a\n", "3 values for 2 columns"),
        (HEAD + "1,'a\n", "is not closed"),
        (HEAD + "1,a,{-1}\n", "not negative"),
        (HEAD + "{1 a,0 1}\n", "must ascend"),
        (HEAD + "{0 1\n", "must end with }"),
        (HEAD + "inf,a\n", "'inf' is not a number"),
        ("@relation r\n@attribute x numeric", "line 2: the file ends before @data"),
        ("@relation r\n@attribute x numerc\n@data\n", "Did you mean 'numeric'"),
        ("@relation r\n@attribute d date YYYY\n@data\n", "A year is yyyy"),
        ("@relation r\n" + "@attribute b relational\n" * 50, "deeper than the limit of 16"),
        ("x,c\n1,a\n", "expected @relation"),
    ],
)
def test_malformed_files_name_the_place_and_the_cause(text, message, tmp_path):
    with pytest.raises(wb.InputError, match=re.escape(message)):
        wb.load(write(tmp_path, "bad.arff", text))


def test_percent_that_cuts_a_value_short_is_reported(tmp_path):
    path = write(tmp_path, "a.arff", "@relation r\n@attribute s string\n@data\n50%off\n")
    with pytest.warns(wb.WekaBridgeWarning, match="line 4: column 's': a % starts a comment"):
        wb.load(path)


def test_other_encodings_are_refused_until_named(tmp_path):
    path = write(
        tmp_path, "a.arff", "@relation r\n@attribute c {niño,b}\n@data\nb\n".encode("cp1252")
    )
    with pytest.raises(wb.InputError, match=r"line 2: .*--encoding cp1252"):
        wb.load(path)
    assert wb.load(path, encoding="cp1252").classes == ["niño", "b"]


def test_faults_after_bulk_blocks_have_the_right_line(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 1000)
    monkeypatch.setattr(reader, "_BULK_FROM_BYTES", 1)
    path = write(
        tmp_path, "a.arff", (HEAD + "1.5,a\n% note\n\n" * 1000 + "oops,a\n").replace("\n", "\r\n")
    )
    with pytest.raises(wb.InputError, match="line 3005: column 'x'"):
        wb.load(path)


def test_limits_refuse_long_lines_and_gzip_bombs(tmp_path):
    with pytest.raises(wb.InputError, match="limit of 64 MiB"):
        wb.load(write(tmp_path, "long.arff", HEAD + "1" * (73 << 20)))
    bomb = gzip.compress(b"\n" * (1 << 24)) * 20
    with pytest.raises(wb.InputError, match="past the limit"):
        wb.load(write(tmp_path, "bomb.arff.gz", bomb))
    with pytest.raises(wb.InputError, match="not a whole gzip file"):
        wb.load(write(tmp_path, "cut.arff.gz", gzip.compress(HEAD.encode())[:-9]))


def test_too_many_columns_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("wekabridge.io._arff.header.MOST_COLUMNS", 1)
    with pytest.raises(wb.InputError, match="more columns than the limit"):
        wb.load(write(tmp_path, "a.arff", HEAD))


def test_keel_takes_its_class_from_outputs(tmp_path):
    text = (
        "@relation k\n@attribute c {p, n}\n@attribute x real[0.0,9.0]\n@attribute y integer [1, "
        "3]\n"
        "@inputs x, y\n@outputs c\n@data\np, .5, <null>\nn, 2, 3\n"
    )
    data = wb.load(write(tmp_path, "k.dat", text))
    assert (data.target, data.classes) == ("c", ["p", "n"])
    np.testing.assert_array_equal(data.X, [[0.5, np.nan], [2, 3]])
    with pytest.raises(wb.InputError, match="KEEL"):
        wb.load(write(tmp_path, "k.arff", text))


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("yyyyMMddHHmm", "202102281359"),
        ("dd-MMM-yy", "01-dec-99"),
        ("EEE, d MMMM yyyy K:mm a Z", "Tue, 3 April 2001 0:05 PM -0330"),
        ("yyyy-DDD", "2020-366"),
        ("yyyy-MM-dd G", "0044-03-15 BC"),
        ("yyyy-MM-dd kk 'o''clock' z", "1582-10-04 24 o'clock CEST"),
    ],
)
def test_dates_are_wekas(pattern, text):
    content = f'@relation r\n@attribute d date "{pattern}"\n@data\n"{text}"\n'.encode()
    assert reader.read_arff(io.BytesIO(content), "a") == read_as_weka(content)


PLAIN_NUMBERS = st.floats(allow_nan=False, allow_infinity=False).map(repr) | st.sampled_from(
    ["?", " ?", " 1 ", "-0", "1E5", ".5"]
)
PLAIN_TEXTS = st.sampled_from(
    ["a", "b", " b ", "'a'", '"b"', "?", "'?'", "'a b'", "'a\\tb'", "'5%'"]
)
ODD = st.sampled_from(
    [
        "",
        " ",
        "inf",
        "nan",
        "NaN",
        "Infinity",
        "1e999",
        "1d",
        "0x1p3",
        "1_0",
        "+1",
        "1 2",
        "%",
        "a%b",
        "1%",
        "'a,b'",
        "'a",
        "{",
        "}",
        "{0 1}",
        "\x00",
        "\ufeffa",
        "é",
        "1e",
        "-",
        "a,{2}",
    ]
)
COLUMNS = (
    Attribute("x"),
    Attribute("c", "nominal", ("a", "b", "?", "a b", "a\tb", "5%")),
    Attribute("s", "string"),
)


def by_definition(block):
    rows = RowCollector(COLUMNS)
    for line in block.splitlines():
        if tokens := tokenize(line.decode()):
            assert rows.add(tokens) is None
    return rows.finish("r")


@lenient
@settings(max_examples=400)
@given(
    st.lists(st.tuples(PLAIN_NUMBERS, PLAIN_TEXTS, PLAIN_TEXTS).map(list), min_size=1, max_size=5),
    st.none() | st.tuples(st.integers(0, 2), ODD),
    st.sampled_from(["", ",{2.5}"]),
)
def test_bulk_path_agrees_with_the_tokenizer_or_declines(rows, oddity, weight):
    if oddity:
        rows[-1][oddity[0]] = oddity[1]
    block = "".join(",".join(row) + weight + "\n" for row in rows).encode()
    collected = RowCollector(COLUMNS)
    if bulk.add_block(block, collected):
        assert collected.finish("r") == by_definition(block)
    else:
        assert oddity, "ordinary rows must take the bulk path"
        assert len(collected.finish("r")) == 0


def test_tokenizer_refuses_what_the_bulk_path_would_take():
    with pytest.raises(Malformed):
        by_definition(b"nan,a,a\n")
    assert not bulk.add_block(b"nan,a,a\n", RowCollector(COLUMNS))


@needs_reference
@lenient
def test_every_public_file_loads():
    sizes = {path.name: len(wb.load(path)) for path in (REFERENCE / "data").glob("*/*")}
    assert len(sizes) == 28
    assert (sizes["mammography.csv"], sizes["oil-spill.csv"], sizes["abalone19.dat"]) == (
        11183,
        937,
        4174,
    )
