import datetime
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import wekabridge as wb
from support import lenient, write

CLEAN = (
    "size,town,when,class\n1.5,Logroño,2020-01-13,sí\n"
    "2000.25,Cádiz,2021-03-04,no\n3,Logroño,2021-05-06,no\n"
)
SPANISH = (
    "size;town;when;class\r\n1,5;Logroño;13/01/2020;sí\r\n"
    "2.000,25;Cádiz;04/03/2021;no\r\n3;Logroño;06/05/2021;no\r\n"
)


def assert_is_the_clean_table(data):
    assert [a.kind for a in data.attributes] == ["numeric", "nominal", "date", "nominal"]
    assert data.X["size"].tolist() == [1.5, 2000.25, 3]
    assert data.X.town.tolist() == ["Logroño", "Cádiz", "Logroño"]
    assert data.X.when.dt.strftime("%F").tolist() == ["2020-01-13", "2021-03-04", "2021-05-06"]
    assert (data.classes, data.y.tolist()) == (["sí", "no"], ["sí", "no", "no"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        SPANISH.encode("cp1252"),
        "sep=;\r\n" + SPANISH,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ", ").replace("\n", " \n\n"),
        CLEAN.replace("\n", ",\n") + ",,,,\n",
        CLEAN.replace("2000.25", '"2,000.25"').replace("1.5", "15E-1"),
        CLEAN.replace("2020-01-13", "13 Jan 2020")
        .replace("2021-03-04", "4 Mar 2021")
        .replace("2021-05-06", "6 May 2021"),
        CLEAN.replace("no\n", "'no'\n"),
    ],
)
def test_files_as_people_save_them(content, tmp_path):
    assert_is_the_clean_table(wb.load(write(tmp_path, "a.CSV", content)))


@pytest.mark.parametrize(
    "title", ["Loans, 2024\n\n", "Loans,,,\n,,,\n", "Exported:,today\nBy:,desk 3\n"]
)
def test_titles_are_left_out_with_a_note(title, tmp_path):
    data = wb.load(write(tmp_path, "a.csv", title + CLEAN))
    assert_is_the_clean_table(data)
    assert "start on line 3" in wb.profile(data).notes[0]


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Loans")
    sheet.append(["size", "town", "when", "class"])
    for line in CLEAN.splitlines()[1:]:
        size, town, when, label = line.split(",")
        sheet.append([float(size), town, datetime.date.fromisoformat(when), label])
    book.save(tmp_path / "a.xlsx")
    assert_is_the_clean_table(wb.load(tmp_path / "a.xlsx", sheet="Loans"))
    assert_is_the_clean_table(wb.load(tmp_path / "a.xlsx"))
    sheet["XFD1000000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(wb.InputError, match="reaches cell XFD1000000"):
        wb.load(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("content", "message", "remedy", "first_column"),
    [
        (
            "x;c\n1,234;a\n2,500;b\n",
            "'x' has '1,234' on line 2, which could be 1.234 or 1234",
            {"decimal": ","},
            [1.234, 2.5],
        ),
        ("x;c\n1.234;a\n2.500;b\n", "could be 1234 or 1.234", {"decimal": ","}, [1234, 2500]),
        (
            "x,c\n01/02/1970,a\n03/01/1970,b\n",
            "--date-format",
            {"date_format": "dd/MM/yyyy"},
            [31 * 864e5, 2 * 864e5],
        ),
        (
            "x,c\n1.5,a\nabout 2,b\n3,a\n",
            "'x' has 'about 2' on line 3, which is not a number",
            {"missing": ["about 2"]},
            [1.5, np.nan, 3],
        ),
        ("x,c\n1,a\n2,5,b\n3,a\n", "line 3 has 3 values", None, None),
        ('x,c\n1,"a\n2,b\n', "line 2: a double quote", None, None),
        ("\n\n", "is empty", None, None),
    ],
)
def test_ambiguity_and_faults_are_named_and_options_settle_them(
    content, message, remedy, first_column, tmp_path
):
    path = write(tmp_path, "a.csv", content)
    with pytest.raises(wb.InputError, match=re.escape(message)):
        wb.load(path)
    if remedy:
        np.testing.assert_array_equal(wb.load(path, **remedy).values[:, 0], first_column)


def test_another_column_can_settle_the_decimal_mark(tmp_path):
    data = wb.load(write(tmp_path, "a.csv", "x;y;c\n1.234;0,5;a\n2.500;1,25;b\n"))
    assert data.X.to_numpy().tolist() == [[1234, 0.5], [2500, 1.25]]


def test_files_without_a_header_and_with_whole_number_classes(tmp_path):
    path = write(tmp_path, "a.csv", "1.5,2,'-1'\n0.5,,'10'\n2.5,7,'2'\n")
    data = wb.load(path)
    assert (list(data.X), data.classes, data.y.tolist()) == (["x0", "x1"], [-1, 2, 10], [-1, 10, 2])
    assert list(wb.load(path, header=True).X) == ["1.5", "2"]
    assert len(wb.load(write(tmp_path, "b.csv", "u,a\nv,b\nu,a\nv,a\nu,b\n"))) == 5
    assert len(wb.load(write(tmp_path, "c.csv", "0,1,class\n1.5,2,a\n3,4,a\n5,6,b\n7,8,b\n"))) == 4


def test_apostrophes_and_leading_zeros_can_be_kept(tmp_path):
    path = write(tmp_path, "a.csv", "word,zip,c\nit's,007,p\nits,010,q\n")
    frame = wb.load(path, types={"ZIP": "nominal"}).X
    assert frame.to_numpy().tolist() == [["it's", "007"], ["its", "010"]]


def test_prose_is_text_and_survives_csv(tmp_path):
    mail = wb.load("mail")
    with pytest.warns(wb.WekaBridgeWarning, match="order of the labels"):
        mail.save(tmp_path / "a.tsv")
    assert wb.load(tmp_path / "a.tsv").X.equals(mail.X)


@lenient
@given(
    st.lists(st.floats(), min_size=1, max_size=6), st.text('ñé東,;"\n=x', min_size=1, max_size=5)
)
def test_csv_round_trip(tmp_path_factory, numbers, word):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    data = wb.Dataset.from_frame(pd.DataFrame({"x": numbers, "c": f"={word}z"}), relation="a")
    data.save(path)
    assert wb.load(path) == data


def test_csv_disarms_formulas(tmp_path):
    frame = pd.DataFrame({"x": [-1.5, 2], "c": ["+", "=1+1"]})
    with pytest.warns(wb.WekaBridgeWarning, match="formula"):
        wb.Dataset.from_frame(frame).save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == 'x,c\n-1.5,+\n2,"\'=1+1"\n'


def test_parquet_keeps_types_order_and_the_class(tmp_path, credit):
    frame = pd.DataFrame(
        {
            "c": pd.Categorical([3, 1], [3, 2, 1]),
            "t": pd.array(["a b", None], "string"),
            "d": pd.to_datetime(["2020-01-01", None]),
            "b": [True, False],
        }
    )
    for data in (credit, wb.Dataset.from_frame(frame, "c")):
        data.save(tmp_path / "a.parquet")
        assert wb.load(tmp_path / "a.parquet") == data
    with pytest.raises(wb.InputError, match="not a Parquet file"):
        wb.load(write(tmp_path, "b.parquet", "text"))


def test_an_accent_stored_in_two_ways_is_one_label(tmp_path):
    path = write(tmp_path, "a.csv", "x,class\n1,s\u00ed\n2,no\n3,si\u0301\n")
    assert wb.load(path).y.tolist() == ["sí", "no", "sí"]


@pytest.mark.parametrize("twin", ["no.", "no\0", "\uff4e\uff4f"])
def test_labels_that_look_alike_are_one(twin, tmp_path):
    data = wb.load(write(tmp_path, "a.csv", f"x,class\n1,yes\n2,no\n3,{twin}\n"))
    assert data.y.tolist() == ["yes", "no", "no"]


@lenient
def test_a_long_table_is_typed_on_threads_as_pandas_reads_it(tmp_path):
    rows, random = 30_000, np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)),
            "key": [f"K{number}" for number in random.permutation(rows)],
            "code": random.choice(["10", "9", "-1"], rows),
            "town": random.choice(["Cádiz", 'Paris, "TX"', "two\nlines", None], rows),
        }
    )
    frame.to_csv(tmp_path / "long.csv", index=False)
    data = wb.load(tmp_path / "long.csv", types={"code": "nominal"})
    assert data.attributes[1].labels == tuple(frame.key)
    assert data.attributes[2].labels == ("-1", "9", "10")
    pd.testing.assert_frame_equal(data.to_frame().astype(frame.dtypes), frame, check_exact=True)
