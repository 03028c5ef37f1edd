"""Text files as other programs write them, and ours as other programs read them."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

import wekabridge as wb
from support import lenient, weka_command_line, write
from wekabridge.data._dataset import origin_of
from wekabridge.data._read_options import ReadOptions
from wekabridge.io._arff import header, reader
from wekabridge.io._formats import read
from wekabridge.io._tables import delimited


def rows_of(data):
    return data.to_frame().astype(object).to_numpy().tolist()


def as_read(tmp_path, content, **options):
    return read(write(tmp_path, "a.csv", content), ReadOptions(**options))


@lenient
@given(st.text(st.characters(categories=["L", "S"]) | st.sampled_from("≤✔\x1b\x07"), max_size=4))
def test_valid_utf8_is_utf8(tmp_path_factory, word):
    path = write(tmp_path_factory.mktemp("csv"), "a.csv", f"x,c\n1,q{word}q\n2,no\n".encode())
    assert wb.load(path).y.tolist() == [f"q{word}q", "no"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-be", "utf-16", "utf-8", "shift_jis"])
def test_a_stated_encoding_is_obeyed(encoding, tmp_path):
    path = write(tmp_path, "a.csv", "x,c\n1,да\n2,нет\n".encode(encoding))
    assert rows_of(wb.load(path, encoding=encoding)) == [[1, "да"], [2, "нет"]]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x,c\n1,é\n".encode("cp1252"), {"encoding": "utf-8"}, "is not utf-8"),
        (b"x,c\n1,\x81\x8d\n", {}, "is not text"),
        ("x,c\n1,a\n".encode("utf-16-le"), {}, "is not text"),
        ("\n\n<!doctype HTML>\n<title>a, b</title>\n", {}, "is a web page"),
        ('<html lang="en"><body>1,2\n3,4</body></html>', {}, "is a web page"),
    ],
)
def test_what_is_no_table_is_named(content, options, message, tmp_path):
    with pytest.raises(wb.InputError, match=message):
        wb.load(write(tmp_path, "a.csv", content), **options)


@pytest.mark.parametrize(
    "content",
    [
        ",dose,c\n7,1.5,a\n2,2.5,b\n40,0.5,a\n",
        "Unnamed: 0,dose,c\n0,1.5,a\n1,2.5,b\n2,0.5,a\n",
        '"","dose","c"\n"Fiat 128",1.5,"a"\n"Valiant",2.5,"b"\n"Volvo",0.5,"a"\n',
        '"dose","c"\n"3",1.5,"a"\n"1",2.5,"b"\n"2",0.5,"a"\n',
        '"dose" "c"\n"Fiat 128" 1.5 "a"\n"Valiant" 2.5 "b"\n"Volvo" 0.5 "a"\n',
        "dose\tc\n1\t1.5\ta\n2\t2.5\tb\n3\t0.5\ta\n",
    ],
)
def test_a_row_index_is_left_out_and_reported(content, tmp_path):
    data = wb.load(write(tmp_path, "a.csv", content))
    assert "row index" in wb.profile(data).notes[0]
    assert (list(data.X), rows_of(data)) == (["dose"], [[1.5, "a"], [2.5, "b"], [0.5, "a"]])


def test_an_unnamed_column_stays_if_it_is_asked_for_or_repeats(tmp_path):
    path = write(tmp_path, "a.csv", ",dose,c\n7,1.5,a\n2,2.5,b\n")
    assert wb.load(path, types={"x0": "numeric"}).X.x0.tolist() == [7, 2]
    data = wb.load(write(tmp_path, "b.csv", ",dose,c\n0,1.5,a\n1,2.5,b\n0,3.5,b\n"))
    assert list(data.X) == ["x0", "dose"]
    joined = "".join(f"{n % 20},{n}.5,a\n" for n in range(40))
    assert list(wb.load(write(tmp_path, "c.csv", ",dose,c\n" + joined)).X) == ["dose"]


@pytest.mark.parametrize("form", ["{} km", "{}mg", "${}", "{} €", "{}%", "{} °C"])
def test_numbers_with_a_unit_can_be_kept_as_labels(form, tmp_path):
    cells = [form.format(number) for number in (3, 4.5, 12, 7)]
    path = write(tmp_path, "a.csv", "x,c\n" + "".join(f"{cell},a\n" for cell in cells))
    assert wb.load(path).X.x.tolist() == [3, 4.5, 12, 7]
    assert wb.load(path, types={"x": "nominal"}).X.x.tolist() == cells


@pytest.mark.parametrize("labels", ["1st 2nd 3rd 4th", "10-19 20-29 30-39", "A1 A2 A3"])
def test_labels_with_digits_have_no_unit(labels, tmp_path):
    data = as_read(tmp_path, "x,c\n" + "".join(f"{label},a\n" for label in labels.split()))
    assert not origin_of(data).notes


@pytest.mark.parametrize(
    "content",
    [
        "B1 4 up\nB2 15 down\nB1 6 up\n",
        "  B1    4  up \n  B2   15  down\n\n  B1 \t 6  up\n",
        "|a comment\nB1, 4, up.\nB2, 15, down. | another\nB1, 6, up.\n\n",
        "B1,4,up.\r\nB2,15,down.\r\nB1,6,up.",
    ],
)
def test_blanks_as_separators_and_the_form_of_c45(content, tmp_path):
    data = wb.load(write(tmp_path, "a.data", content))
    assert rows_of(data) == [["B1", 4, "up"], ["B2", 15, "down"], ["B1", 6, "up"]]


def test_blanks_and_full_stops_inside_values_stay(tmp_path):
    assert rows_of(as_read(tmp_path, "town\nLa Paz\nEl Alto\n")) == [["La Paz"], ["El Alto"]]
    assert rows_of(as_read(tmp_path, "x,c\n1,Inc.\n2,Ltd.\n")) == [[1, "Inc."], [2, "Ltd."]]


def test_repeated_names_are_numbered(tmp_path):
    data = wb.load(write(tmp_path, "a.csv", "n,n,n.1,n,c\n1,2,3,4,a\n5,6,7,8,b\n"))
    assert data.X.iloc[0].to_dict() == {"n": 1, "n.2": 2, "n.1": 3, "n.3": 4}


def test_every_column_that_cannot_be_read_is_in_one_message(tmp_path):
    rows = [
        f"{'AB ' * (i % 3 == 0)}{900 + i * 7},{i / 4 if i != 5 else 'lost'},0{i % 9 + 1}/02/2020,a"
        for i in range(30)
    ]
    with pytest.raises(wb.InputError, match=r"(?s)'lost' on line 7.*'day'.*--missing lost"):
        wb.load(write(tmp_path, "a.csv", "\n".join(["code,size,day,c", *rows])))


@lenient
def test_csv_passes_to_weka_and_back(tmp_path):
    labels = ["D'Arcy", "Lyon, FR", "20%", "-5 to 0", "a\\b", "{x}", "plain"]
    ours = wb.Dataset.from_frame(pd.DataFrame({"it's": np.arange(7) / 2, "c": labels}))
    wb.Dataset.from_frame(ours.to_frame().drop(index=3)).save(tmp_path / "ours.csv")
    text = weka_command_line("weka.core.converters.CSVLoader", tmp_path / "ours.csv", home=tmp_path)
    seen = wb.load(write(tmp_path, "seen.arff", text))
    assert (list(seen.X), seen.y.tolist()) == (["it's"], labels[:3] + labels[4:])

    labels += ['say "no"', "two\nlines", "'(-inf-2]'"]
    ours = wb.Dataset.from_frame(pd.DataFrame({"a, b": np.arange(10) / 2, "c": labels}))
    ours.save(tmp_path / "ours.arff")
    saver = ["weka.core.converters.CSVSaver", "-i", tmp_path / "ours.arff"]
    weka_command_line(*saver, "-o", tmp_path / "wekas.csv", home=tmp_path)
    back = wb.load(tmp_path / "wekas.csv")
    assert (list(back.X), rows_of(back)) == (["a, b"], rows_of(ours))


def test_text_that_weka_cannot_read_from_csv_is_said(tmp_path):
    data = wb.Dataset.from_frame(pd.DataFrame({"x": [1, 2], "c": ['5" nail', "tack"]}))
    with pytest.warns(wb.WekaBridgeWarning, match="Weka's own CSV loader"):
        data.save(tmp_path / "a.csv")


def test_labels_with_control_characters_load_again(tmp_path):
    labels = ["\x1b[31mred\x1b[0m", "\x07bell", "```fence"]
    wb.load(pd.DataFrame({"c": labels, "x": [1, 2, 2]}), "x").save(tmp_path / "a.csv")
    assert wb.load(tmp_path / "a.csv").X.c.tolist() == labels


def test_the_reader_reports_lines_and_guesses(tmp_path):
    content = 'x;day;c\n1,5;13/01/2020;"a\nb"\n\n;;\n2;01/02/2020;c\n'
    reading = origin_of(as_read(tmp_path, content))
    assert reading.lines.tolist() == [2, 6]
    assert reading.settled == ReadOptions(separator=";", decimal=",", header=True)
    assert reading.date_formats == {"day": "d/M/yy"}


def test_the_training_file_settles_what_is_left_open(tmp_path):
    trained = {"trained_decimal": ",", "trained_date_formats": {"day": "M/d/yy"}}
    data = as_read(tmp_path, "x;Day\n1,250;01/02/1970\n", **trained)
    assert (data.values.tolist(), origin_of(data).notes) == ([[1.25, 864e5]], ())


@lenient
def test_a_long_file_has_the_cells_that_pandas_wrote(tmp_path):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame({"x": generator.normal(size=3000), "n": generator.integers(0, 9, 3000)})
    frame["x"] = frame.x.mask(frame.n == 0)
    frame["time"] = pd.to_datetime(generator.integers(-1e12, 1e12, 3000), unit="ms")
    frame["key"] = [f"k, {i}" for i in generator.permutation(3000)]
    for form in ({}, {"sep": ";", "decimal": ","}):
        frame.to_csv(tmp_path / "a.csv", index=False, **form)
        data = wb.load(tmp_path / "a.csv", "n")
        np.testing.assert_array_equal(data.X.x, frame.x)
        assert (data.X.time == frame.time).all()
        assert (data.X.key.tolist(), data.y.tolist()) == (frame.key.tolist(), frame.n.tolist())


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["a,b\n", '"', '""', ",", " ", "\n", "\r\n", "\r", "é", '"\n",'])))
def test_arrow_reads_what_the_csv_module_reads_or_declines(pieces):
    text = "a,b\n" + "".join(pieces)
    if (body := delimited._bulk(text.encode(), ",", 1, [pa.string()] * 2)) is None:
        return
    rows, expected, line = (
        csv.reader(io.StringIO(text, ""), skipinitialspace=True, strict=True),
        [],
        1,
    )
    for cells in rows:
        if "".join(cells).strip():
            expected.append([line, *map(str.strip, cells)])
        line = rows.line_num + 1
    columns = [[cell.strip() for cell in column.to_pylist()] for column in body[1]]
    assert list(map(list, zip(body[0], *columns, strict=True))) == expected


def test_what_lies_below_the_first_rows_still_counts(tmp_path):
    start = "n,x\n" + "1,0.5\n" * 300
    data = as_read(tmp_path, start + "\n?,NA\n,\n2.5,None\n")
    np.testing.assert_array_equal(data.values[300:], [[np.nan, np.nan], [2.5, np.nan]])
    assert origin_of(data).lines[300:].tolist() == [303, 305]
    assert len(as_read(tmp_path, start + "?,NA\n")) == 301
    with pytest.raises(wb.InputError, match="'lost' on line 302"):
        wb.load(write(tmp_path, "b.csv", start + "1,lost\n"))


def test_ordinary_files_go_through_arrow():
    lines, columns = delimited._bulk(
        'é\r\n1,"a, ""b"""\r\n\r\n2,c\r\n'.encode(), ",", 2, [pa.string()] * 2
    )
    assert (lines.tolist(), columns[1].to_pylist()) == ([2, 4], ['a, "b"', "c"])


@pytest.mark.parametrize("start", [0, 7, 30])
def test_the_limit_on_a_line_of_arff_is_exact(start, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 64)
    monkeypatch.setattr(reader, "MOST_LINE_BYTES", 200)
    head = "@relation r\n@attribute s string\n@data\n" + "\n" * start
    assert len(wb.load(write(tmp_path, "a.arff", head + "a" * 200 + "\r\nb\n"))) == 2
    with pytest.raises(wb.InputError, match=f"line {4 + start}: the line is over the limit"):
        wb.load(write(tmp_path, "b.arff", head + "a" * 201 + "\nb\n"))


def test_too_many_columns_are_refused_before_any_is_parsed(tmp_path, monkeypatch):
    monkeypatch.delattr(header.HeaderParser, "parse")
    declarations = "".join(f"@attribute a{i} real\n" for i in range(1_000_001))
    for name, content in [("a.arff", f"@relation r\n{declarations}"), ("a.csv", "a," * 1_000_001)]:
        with pytest.raises(wb.InputError, match=re.escape("limit of 1,000,000")):
            wb.load(write(tmp_path, name, content))


def test_a_test_file_in_the_form_of_c45_meets_its_training_file(tmp_path):
    training = wb.load(write(tmp_path, "a.data", "1, up\n7, down\n2, up\n"))
    test = wb.load(write(tmp_path, "a.test", "|held out\n3, up.\n9, down.\n"))
    assert (test.attributes, test.y.tolist()) == (training.attributes, ["up", "down"])


def test_text_among_scores_is_refused_with_its_line(tmp_path):
    path = write(tmp_path, "a.csv", "actual,p_a,p_b\na,0.9,0.1\nb,0.2,failed\nb,0.3,0.7\n")
    with pytest.raises(wb.InputError, match="'failed' on line 3"):
        wb.Predictions.from_csv(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("shop,x,c\nN,1,a\nS,2,b\nN,4,a\nTotal,7,\n", "totals on line 5"),
        ("x,z,c\n-,-,\n1,2,a\n3,4,b\n", "dashes on line 2"),
    ],
)
def test_rows_that_are_no_data_are_left_out(content, message, tmp_path):
    data = wb.load(write(tmp_path, "a.csv", content))
    assert len(data) == content.count("\n") - 2
    assert message in wb.profile(data).notes[0]


def test_a_point_among_decimal_commas_is_not_guessed(tmp_path):
    path = write(tmp_path, "a.csv", 'x,n,c\n"0,5",1.200,a\n"2,25",3,b\n')
    with pytest.raises(wb.InputError, match=r"could be 1200 or 1\.2"):
        wb.load(path)
    assert wb.load(path, decimal=",").X.n.tolist() == [1200, 3]
