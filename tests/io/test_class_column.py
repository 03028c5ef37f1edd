"""The class of a table is taken where it is clear, and asked for where it is not."""

import shlex

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import lenient
from wekabridge.data import origin_of

ROWS = 240
DRAW = np.random.default_rng(5)
CELLS = {
    "two": lambda: DRAW.choice(["no", "yes"], ROWS, p=[0.7, 0.3]),
    "bit": lambda: DRAW.integers(0, 2, ROWS),
    "three": lambda: DRAW.choice(["a", "b", "c"], ROWS),
    "years": lambda: DRAW.integers(1, 18, ROWS),
    "real": lambda: DRAW.normal(size=ROWS).round(4),
    "day": lambda: pd.Timestamp("2021") + pd.to_timedelta(DRAW.integers(0, 900, ROWS), "D"),
    "count": lambda: DRAW.permutation(np.repeat([0, 1, 2, 3, 5, 9], [170, 40, 18, 8, 3, 1])),
    "codes": lambda: DRAW.permutation(np.repeat([0, 1, 2, 3], [170, 40, 20, 10])),
}


def table(columns):
    """From text such as "sick:two age:real"."""
    pairs = [column.rsplit(":", 1) for column in f"size:real {columns}".split()]
    return pd.DataFrame({name: CELLS[kind]() for name, kind in pairs})


def saved(frame, path):
    writers = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
    writers[path.suffix](path, index=False)
    return path


def pasted(run):
    return shlex.split(run.err.splitlines()[-1])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("target:two sex:two", "target"),
        ("FraudFlag_X:bit policy:three", "FraudFlag_X"),
        ("Exited:bit tenure:years", "Exited"),
        ("Survived:bit class:three", "Survived"),
        ("status:bit jitter:real", "status"),
        ("Churn:two churn_probability:real", "Churn"),
    ],
)
def test_a_clear_class_is_taken_and_named(columns, expected):
    result = wb.evaluate("ZeroR", table(columns), 2)
    assert result.target == expected
    assert sum(repr(expected) in note for note in result.notes) == 1


@pytest.mark.parametrize(
    "columns",
    [
        "default:two y:two",
        "default:two deposit:two",
        "class:three satisfied:two",
        "previous_fraud:bit accepted:two",
        "marital_status:three plan:three",
        "label:real pos_y:bit kind:three",
        "smokes:two severity:codes",
        "smokes:two fault_type:count",
        "weight:real price:real",
    ],
)
def test_a_sound_last_column_is_taken_without_a_note(columns):
    frame = table(columns)
    data = wb.load(frame)
    assert data.target == frame.columns[-1]
    assert origin_of(data).class_note is None


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_every_kind_of_table_follows_the_same_rule(tmp_path, ending):
    clear, doubtful = table("label:bit sex:two"), table("label:bit target:two sex:two")
    path = saved(clear, tmp_path / f"a.{ending}")
    assert wb.load(path).target == wb.Dataset.from_frame(clear).target == "label"
    assert wb.load(path).classes == [0, 1]
    assert wb.load(path, as_is=True).target == "sex"
    assert wb.Dataset.from_frame(clear, "last").target == "sex"
    with pytest.raises(wb.InputError, match="--target"):
        wb.load(saved(doubtful, path))
    with pytest.raises(wb.InputError, match="--target"):
        wb.Dataset.from_frame(doubtful)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("churn:two target:bit sex:two", "churn"),
        ("class:two habitat:three", "class"),
        ("it's_$(sick):two tenure:years", "it's_$(sick)"),
        ("smokes:two sick:two Remarks:three", "sick"),
        ("sick:two seen:day", "sick"),
        ("sick:two share:real", "sick"),
        ("loan_status:two amount:real", "loan_status"),
        ("bugs:count seen:day", "bugs"),
        ("flag:bit hits:count", "hits"),
        ("defects:codes", "defects"),
    ],
)
def test_a_doubtful_class_stops_with_flags_that_lead_to_a_run(cli, tmp_path, columns, expected):
    words = ["evaluate", saved(table(columns), tmp_path / "a.csv"), "--scheme", "ZeroR"]
    stop = cli(*words)
    assert stop.code == 2
    assert cli(*words, *pasted(stop), "--json").json["target"] == expected


def test_a_numeric_last_column_loads():
    assert wb.load(table("garden:two price:real")).y.dtype == float


def test_a_declared_file_keeps_wekas_last_column(tmp_path):
    wb.load(table("target:two sex:two"), "sex").save(tmp_path / "a.arff")
    result = wb.evaluate("ZeroR", tmp_path / "a.arff", 2)
    assert result.target == "sex"
    assert any("--target target" in note for note in result.notes)


def test_only_tables_declare_nothing(tmp_path):
    (tmp_path / "a.dat").write_text(
        "@relation a\n@attribute x real\n@attribute c integer\n@data\n1,0"
    )
    iris = wb.load("iris")
    for data in (iris, wb.load(tmp_path / "a.dat"), wb.Dataset.from_instances(iris.to_instances())):
        assert origin_of(data).is_declared
    assert not origin_of(wb.load(iris.to_frame())).is_declared


@lenient
@pytest.mark.parametrize("columns", ["churn:two target:bit sex:two", "bugs:count"])
def test_convert_needs_no_class_and_settles_none(cli, tmp_path, columns):
    path = saved(table(columns), tmp_path / "a.csv")
    run = cli("convert", path, "b.parquet", "--json")
    assert run.code == 0
    assert run.json["target"] is None
    with pytest.raises(wb.InputError, match="the class"):
        wb.load("b.parquet")


@pytest.mark.parametrize("words", [["convert"], ["resample", "--filter", "SpreadSubsample"]])
def test_commands_that_write_data_say_once_how_it_was_read(cli, tmp_path, words):
    run = cli(*words, saved(table("churn:two sex:two"), tmp_path / "a.csv"), "b.arff")
    assert " ".join((run.out + run.err).split()).count("by its name") == 1


def test_each_reading_of_a_count_is_obeyed():
    frame = table("bugs:count")
    read = {
        kind: wb.load(frame, types={"bugs": kind}).y for kind in ("nonzero", "nominal", "numeric")
    }
    assert (read["nonzero"] == "nonzero").tolist() == (frame.bugs > 0).tolist()
    assert list(read["nominal"].cat.categories) == [0, 1, 2, 3, 5, 9]
    assert read["numeric"].dtype.kind in "if"
    with pytest.raises(wb.InputError, match="bugs=nonzero"):
        wb.load(frame, "bugs")


def test_a_model_reads_later_counts_as_nonzero_too(cli, tmp_path):
    frame = table("calls:count bugs:count")
    frame["bugs"] = np.where(frame["size"] > -1, frame.calls, 0)
    later = frame.assign(calls=frame.calls * 7, bugs=frame.bugs * 11)
    flags = ["--type", "calls=nonzero", "--type", "bugs=nonzero", "--scheme", "J48"]
    first, second = saved(frame, tmp_path / "a.csv"), saved(later, tmp_path / "b.csv")
    assert cli("evaluate", first, "--test", second, *flags, "--json").code == 0
    data = wb.load(first, types={"calls": "nonzero", "bugs": "nonzero"})
    assert wb.evaluate("J48", data, test=second, as_is=True).accuracy > 0.99
    assert cli("train", first, "--out", "m.wbm", *flags).code == 0
    predicted = wb.load_model("m.wbm").predict(later[["size", "calls"]])
    assert np.mean((predicted == "nonzero") == (later.bugs > 0)) > 0.99
    assert cli("predict", "m.wbm", second).out == cli("predict", "m.wbm", first).out
