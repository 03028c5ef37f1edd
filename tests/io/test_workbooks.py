"""A workbook is read as it looks on the screen."""

import datetime
import shlex
import zipfile

import openpyxl
import pytest

import wekabridge as wb
from support import lenient

ROWS = [[i + 0.5, "AB"[i // 4 % 2], "CD"[i % 3 % 2], "no" if i % 5 else "yes"] for i in range(24)]
HEADER = ["size", "ward", "bed", "sick"]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def loaded(book, path, **options):
    book.save(path)
    return wb.load(path, **options)


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(b"<v />", b"<v></v>").replace(old, new))


@pytest.mark.parametrize("ending", ["xlsx", "xlsm"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, ending):
    book, path = workbook([HEADER, *ROWS]), tmp_path / f"a.{ending}"
    old = book.create_sheet("old")
    old.sheet_state = "hidden"
    for row in [HEADER, *ROWS, *ROWS]:
        old.append(row)
    assert len(loaded(book, path)) == 24
    assert any("'old'" in note for note in wb.profile(path).notes)
    assert len(wb.load(path, sheet="old")) == 48


@lenient
def test_merged_cells_are_filled_but_a_title_stays_a_title(tmp_path):
    rows = [[*row] for row in ROWS]
    rows[4][1:3] = ["B", "B"]
    book = workbook([["Admissions"], [], HEADER, *rows])
    for area in ("A1:D2", "B4:B7", "B8:C8", "B12:B15"):
        book.active.merge_cells(area)
    assert loaded(book, tmp_path / "a.xlsx").to_frame().values.tolist() == rows


def test_ods_with_merged_cells(tmp_path):
    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("ward") + cell("sick"),
        cell("A", 'table:number-rows-spanned="2"') + cell("no"),
        "<table:covered-table-cell/>" + cell("yes"),
        cell("B") + cell("no"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert wb.load(tmp_path / "a.ods").X.ward.tolist() == ["A", "A", "B"]


@pytest.mark.parametrize("stored", [b"<v></v>", b"<v>0</v>"])
def test_formulas_that_were_never_calculated_stop(cli, tmp_path, stored):
    rows = [[row[0], f"=A{i}*2", row[3]] for i, row in enumerate(ROWS, 2)]
    workbook([["size", "twice", "sick"], *rows]).save("a.xlsx")
    rewrite("a.xlsx", b"<v></v>", stored)
    stop = cli("profile", "a.xlsx")
    assert stop.code == 2
    assert "formulas" in stop.err
    assert cli("profile", "a.xlsx", *shlex.split(stop.err.splitlines()[-1])).code == 0


def test_calculated_formulas_are_read(tmp_path):
    workbook([["size", "sum", "sick"], *([r[0], "=3+4", r[3]] for r in ROWS)]).save(
        tmp_path / "a.xlsx"
    )
    rewrite(tmp_path / "a.xlsx", b"<v></v>", b"<v>7</v>")
    assert set(wb.load(tmp_path / "a.xlsx").X["sum"]) == {7}


def test_times_and_durations_are_seconds(tmp_path):
    rows = [
        [datetime.time(1, 30), datetime.timedelta(hours=30), "no"],
        [datetime.time(0, 0, 5), datetime.timedelta(minutes=2), "yes"],
    ]
    data = loaded(workbook([["clock", "stay", "sick"], *rows]), tmp_path / "a.xlsx")
    assert data.X.values.tolist() == [[5400, 108000], [5, 120]]
