"""The reading options are one list, which load, the command line and study files share."""

import inspect

import wekabridge as wb
from support import write
from wekabridge.data import READ_OPTIONS


def test_the_keywords_of_load_are_the_reading_options():
    others = {"source", "target", "partitioning"}
    assert inspect.signature(wb.load).parameters.keys() - others == READ_OPTIONS.keys()


def test_flags_and_keywords_read_a_file_alike(cli, tmp_path):
    text = "año\n1,5|02.03.2020|7|sí\nnada|04.03.2020|8|no\n"
    path = write(tmp_path, "table.odd", text.encode("cp850"))
    cli(
        *("convert", str(path), "out.arff", "--format=csv", "--encoding=cp850", "--separator=|"),
        *("--decimal=,", "--no-header", "--skip-rows=1", "--date-format=dd.MM.yyyy"),
        *("--missing=nada", "--type=x2=ignore"),
    )
    loaded = wb.load(
        path,
        format="csv",
        encoding="cp850",
        separator="|",
        decimal=",",
        header=False,
        skip_rows=1,
        date_format="dd.MM.yyyy",
        missing="nada",
        types={"x2": "ignore"},
    )
    assert loaded.X.x0.fillna(-1).tolist() == [1.5, -1]
    assert loaded.X.x1.dt.day.tolist() == [2, 4]
    assert loaded.y.tolist() == ["sí", "no"]
    assert wb.load("out.arff").values.tobytes() == loaded.values.tobytes()


def test_a_type_without_a_column_is_refused(cli):
    assert "COLUMN=TYPE" in cli("profile", "iris", "--type", "ignore").err


def test_one_text_for_missing_values_is_not_taken_letter_by_letter(tmp_path):
    path = write(tmp_path, "p.csv", "actual,p_a,p_b\na,0.9,0.1\nb,0.2,0.8\nnada,0.5,0.5\n")
    assert wb.Predictions.from_csv(path, missing="nada").actual.tolist() == [0, 1, -1]
