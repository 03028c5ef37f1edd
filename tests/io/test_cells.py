"""What the cells of a table mean, in a file, a workbook and a DataFrame alike."""

import re
import shlex

import jpype
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import wekabridge as wb
from support import lenient, needs_reference, public_data, write
from wekabridge.data import origin_of

ROWS = 60
AMOUNTS = (np.random.default_rng(5).permutation(ROWS) * 97.25 + 3).tolist()
SICK = np.random.default_rng(6).choice(["yes", "no", "no"], ROWS).tolist()


def table(cells, **others):
    cells = np.resize(np.array(cells, dtype=object), ROWS)
    noise = np.random.default_rng(7).normal(size=ROWS).round(4)
    return pd.DataFrame({"k": cells, "noise": noise, **others, "sick": SICK})


def saved(folder, frame, name="rows.csv"):
    frame.to_csv(folder / name, index=False)
    return folder / name


@pytest.fixture(params=["csv", "xlsx", "parquet", "frame"])
def source(request, tmp_path):
    def of(frame):
        path = tmp_path / f"rows.{request.param}"
        if request.param == "frame":
            return frame
        getattr(frame, f"to_{request.param}".replace("xlsx", "excel"))(path, index=False)
        return path

    return of


def notes_of(data):
    return " ".join(wb.profile(data).notes)


def trained_labels(X, y):
    return wb.WekaClassifier("ZeroR").fit(X, y)._model.header.attributes[0].labels


def through_wekas_loader(path):
    wb.load("iris").to_instances()  # which starts Java
    loader = jpype.JClass("weka.core.converters.CSVLoader")()
    loader.setSource(jpype.JClass("java.io.File")(str(path)))
    instances = loader.getDataSet()
    instances.setClassIndex(instances.numAttributes() - 1)
    return instances


def test_labels_keep_their_order_of_appearance(source):
    rows = source(table(["tan", "red", "sky"]))
    assert wb.load(rows).attributes[0].labels == ("tan", "red", "sky")
    for given in (rows, wb.load(rows)):
        data = wb.load(given, labels="sorted")
        assert data.attributes[0].labels == ("red", "sky", "tan")
        assert data.X.k.tolist()[:3] == ["tan", "red", "sky"]


def test_a_categorical_keeps_its_order_and_fit_sorts():
    frame = table(["tan", "red"]).assign(sick=["yes", "no"] * 30)
    declared = frame.assign(k=pd.Categorical(frame.k, ["sky", "red", "tan"]))
    assert wb.load(declared, labels="sorted").attributes[0].labels == ("sky", "red", "tan")
    assert trained_labels(frame[["k"]], frame.sick) == ("red", "tan")


def assert_equals_wekas_run(scheme, path, **options):
    instances = through_wekas_loader(path)
    theirs = jpype.JClass("weka.classifiers.Evaluation")(instances)
    model = jpype.JClass(f"weka.classifiers.{scheme}")()
    theirs.crossValidateModel(model, instances, 3, jpype.JClass("java.util.Random")(1))
    ours = wb.evaluate(scheme.split(".")[1], wb.load(path, "last"), folds=3, **options)
    np.testing.assert_array_equal(ours.confusion, np.array(theirs.confusionMatrix()))
    assert ours.per_class.roc_auc.iloc[0] == pytest.approx(theirs.areaUnderROC(0), abs=1e-12)


SCHEMES = ["trees.J48", "trees.RandomForest", "rules.JRip"]


@lenient
@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_csv_file_gives_the_explorers_number(scheme, credit, tmp_path):
    credit.save(tmp_path / "a.csv")
    assert_equals_wekas_run(scheme, tmp_path / "a.csv")


@lenient
@needs_reference
@pytest.mark.parametrize("name", ["breast-cancer", "labor", "glass"])
def test_so_do_wekas_example_files(name, tmp_path):
    public_data(name).save(tmp_path / "a.csv")
    for scheme in SCHEMES:  # the cells are read with care, and only the guards are off
        assert_equals_wekas_run(scheme, tmp_path / "a.csv", as_is=True)


@lenient
def test_wekas_output_on_a_csv_file_is_replayed(credit, tmp_path):
    credit.save(path := tmp_path / "a.csv")
    through_wekas_loader(path)
    scheme = "weka.classifiers.trees.J48"
    evaluation = jpype.JClass("weka.classifiers.Evaluation")
    text = str(evaluation.evaluateModel(scheme, ["-t", str(path)]))
    assert wb.replay(text, path, scheme="J48").ok


def test_a_matrix_without_labels_stops_where_the_orders_differ(cli, tmp_path):
    frame = table(AMOUNTS).assign(sick=["well", "ill", "well"] * 20)
    path, matrix = saved(tmp_path, frame), "[0 1; 5 0]"
    words = ["evaluate", path, "--scheme", "ZeroR", "--folds", 2, "--costs", matrix, "--json"]
    with pytest.raises(wb.InputError, match=r"'well', 'ill'.*'ill', 'well'") as stop:
        wb.evaluate(wb.CostSensitiveClassifier("J48", matrix), path, folds=2)
    assert cli(*words).code == 2
    assert cli(*words, *shlex.split(str(stop.value).splitlines()[-1])).code == 0

    def cost(data, costs=matrix):
        return wb.evaluate("ZeroR", data, folds=2, costs=costs).total_cost

    assert cost(path, re.search(r"--costs (\S+)", str(stop.value))[1]) == 20 * 5
    assert cost(wb.load(path, labels="appearance")) == 20 * 5
    assert cost(wb.load(path, labels="sorted")) == 20
    assert cost(frame.sort_values("sick")) == 20
    assert cost(path, "[0 2; 2 0]") == 20 * 2
    written = f'CostSensitiveClassifier -cost-matrix "{matrix}" -W ZeroR'
    assert wb.evaluate(written, path, folds=2).per_class.recall["ill"] == 1


@pytest.mark.parametrize(
    "form", ["${:,.2f}", "{}%", "{} kg", "{}km/h", "EUR {}", "{} €", "₹{}", "{} °C"]
)
def test_numbers_with_one_unit_are_numbers(form, source):
    data = wb.load(source(table([form.format(amount) for amount in AMOUNTS])))
    assert data.X.k.tolist() == AMOUNTS
    assert "unit" in notes_of(data)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["-$5", "($1,200)", "$-7", "0"], [-5, -1200, -7, 0]),
        (["1 year", "2 years", "?"], [1, 2, np.nan]),
        (["1.200,50 €", "3,00 €"], [1200.5, 3]),
    ],
)
def test_signs_plurals_and_decimal_commas_beside_units(cells, numbers):
    np.testing.assert_array_equal(wb.load(table(cells)).X.k[: len(cells)], numbers)


@pytest.mark.parametrize(
    "cells",
    [
        ["1 year", "3 years", "4 years", "more than 7"],
        ["0", "1", "2", "3+"],
        ["2", "4", "more"],
        ["3G", "4G", "5G"],
        ["1st", "2nd", "3rd"],
        ["A11", "A12", "A14"],
        ["2011-12", "2012-13", "2013-14"],
        [*map(str, range(1, 23)), "X", "Y"],
        [*map(str, range(1000, 1040)), *(f"PC {n}" for n in range(15))],
    ],
)
def test_bands_and_codes_are_labels_without_a_note(cells):
    data = wb.load(table(cells))
    assert data.attributes[0].labels == tuple(cells)
    assert not origin_of(data).notes


def test_spellings_of_a_label_are_one_label(source):
    data = wb.load(source(table(["yes", "No", "Yes", "Yes", "NO.", "No"])))
    assert data.attributes[0].labels == ("Yes", "No")
    assert data.X.k.tolist()[:5] == ["Yes", "No", "Yes", "Yes", "No"]


DOUBTS = {
    "genotypes": table(["AA", "Aa", "aa"]),
    "scale": table([*map(str, range(1, 11))] * 5 + ["unknown"] + ["3"] * 9),
    "slip": table([*AMOUNTS[1:], "1.99."], dose=["NA", *AMOUNTS[1:]], hue=["?", "a", "b"] * 20),
    "units": table([f"{a} {'kg' if i % 3 else 'lb'}" for i, a in enumerate(AMOUNTS)]),
    "thousands": table(["1,234", "2,500", "7,125"]).drop(columns="noise"),
    "days": table(["01/02/2020", "03/04/2020"], end=["01.02.2021", "05.06.2021"] * 30),
    "date": table(["soon", *["2020-01-13", "2021-03-04"] * 30]),
    "region": table(["EU", "NA", "APAC"], dose=["NA", *AMOUNTS[1:]]),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_a_doubt_stops_and_its_flags_lead_to_a_run(doubt, cli, tmp_path):
    with pytest.raises(wb.InputError, match="'k'"):
        wb.load(DOUBTS[doubt].astype(str))
    words = ["evaluate", saved(tmp_path, DOUBTS[doubt]), "--scheme", "J48", "--folds", 2]
    stop = cli(*words)
    assert stop.code == 2
    assert cli(*words, *shlex.split(stop.err.splitlines()[-1])).code == 0
    assert cli(*words, "--as-is").code == 0


def test_the_flags_for_a_slip_keep_the_other_gaps(cli, tmp_path):
    path = saved(tmp_path, DOUBTS["slip"])
    flags = shlex.split(cli("convert", path, "out.arff").err.splitlines()[-1])
    cli("convert", path, "out.arff", *flags)
    assert wb.load("out.arff").X.isna().sum().tolist() == [1, 0, 1, 20]


def test_hexadecimal_far_down_is_no_number(tmp_path):
    rows = "".join(f"{n % 70},a\n" for n in range(500))
    with pytest.raises(wb.InputError, match="--missing 0x2A"):
        wb.load(write(tmp_path, "a.csv", f"k,c\n{rows}0x2A,b\n"))


@pytest.mark.parametrize(
    ("content", "gaps"),
    [
        ("k,x,c\nEU,1,a\nNA,2,b\nAPAC,,a\n", 0),
        ("k,x,c\nDE,1,a\nNA,2,b\nZA,3,a\n", 0),
        ("k,x,c\nred,1,a\nNA,2,b\ntan,3,a\n", 1),
        ("k,x,c\nMALE,1,a\nNA,2,b\nFEMALE,3,a\n", 1),
        ("k,x,c\nRL,1,a\nNA,2,b\nRM,NA,a\n", 1),
        ('"k","x","c"\n"EU",1,"a"\nNA,2,"b"\n"APAC",3,"a"\n', 1),
        ('"k","x","c"\n"EU",1,"a"\n"NA",NA,"b"\n"APAC",3,"a"\n', 0),
    ],
)
def test_na_is_a_label_only_among_its_like(content, gaps, tmp_path):
    assert wb.load(write(tmp_path, "a.csv", content)).X.k.isna().sum() == gaps


def test_infinite_values_are_missing_for_learning_but_are_kept(cli, tmp_path):
    frame = table(AMOUNTS).astype({"k": float})
    infinite, blank = (frame.assign(k=[value, *AMOUNTS[1:]]) for value in (np.inf, np.nan))
    path = saved(tmp_path, infinite)
    scores = [wb.evaluate("IBk", rows, folds=3).predictions.scores for rows in (path, blank)]
    np.testing.assert_array_equal(*scores)
    fitted = [wb.WekaClassifier("NaiveBayes").fit(f[["k"]], SICK) for f in (infinite, blank)]
    np.testing.assert_array_equal(
        fitted[0].predict_proba(infinite[["k"]]), fitted[1].predict_proba(blank[["k"]])
    )
    cli("convert", path, "out.arff")
    assert wb.load("out.arff").X.k[0] == np.inf


@pytest.mark.parametrize("name", ["Total", "Grand total:", ""])
def test_totals_and_dashes_are_left_out(name, source):
    frame = pd.DataFrame({"shop": ["N", "S"] * 30, "k": AMOUNTS, "ill": [0, 0, 1] * 20})
    rows = [["---", "-", "-"], *frame.to_numpy().tolist(), [name, sum(AMOUNTS), 20]]
    data = wb.load(source(pd.DataFrame(rows, columns=frame.columns).astype(str)))
    assert data.X.k.tolist() == AMOUNTS
    assert data.classes == [0, 1]
    assert "totals" in notes_of(data)


def test_a_last_row_that_sums_nothing_up_stays():
    frame = pd.DataFrame({"firm": ["Esso", "Shell", "BP", "Total"], "k": [4, 2, 7, 3], "c": 1})
    assert len(wb.load(frame)) == 4


def test_keys_too_long_for_doubles_stay_apart(tmp_path):
    keys = 7 * 10**17 + np.arange(ROWS) // 3
    frame = table(AMOUNTS).assign(key=keys)[["key", "noise", "sick"]]
    for rows in (frame, saved(tmp_path, frame)):
        assert wb.load(rows).X.key.tolist() == list(map(str, keys))
    assert "20 groups" in wb.evaluate("ZeroR", frame.iloc[:, 1:], groups=keys).test_mode


def test_a_class_can_be_named_as_the_file_spells_it(tmp_path):
    path = saved(tmp_path, table(AMOUNTS).assign(sick=[0.0, 0.0, 1.0] * 20))
    result = wb.evaluate("ZeroR", path, folds=2, positive="0.0", costs="1.0=5")
    assert result.positive == 0
    assert result.total_cost == 20 * 5


@pytest.mark.parametrize("form", ["%Y-%m", "%b %Y", "%B %Y", "%m/%Y"])
def test_months_are_dates(form):
    months = pd.date_range("2020-09", periods=6, freq="MS")
    frame = table(months.strftime(form))
    assert wb.load(frame).X.k[:6].tolist() == months.tolist()
    assert "in time" in wb.evaluate("ZeroR", frame, time="k", folds=2, as_is=True).test_mode


def test_rows_to_predict_are_read_as_in_training(cli, tmp_path):
    frame = table([f"{a} kg" for a in AMOUNTS], area=["north", "south", "NA", "EU"] * 15)
    frame["sick"] = np.where(frame.area.isin(["north", "NA"]) ^ (np.array(AMOUNTS) > 5e3), "y", "n")
    cli("train", saved(tmp_path, frame), "--scheme", "NaiveBayes", "--out", "m.wbm")
    model, X = wb.load_model("m.wbm"), frame.iloc[:, :-1]
    expected = model.predict_proba(wb.load(frame).X)
    shouted = X.assign(area=X.area.str.upper())
    np.testing.assert_array_equal(model.predict_proba(shouted), expected)
    np.testing.assert_array_equal(model.predict_proba(X[2:3]), expected[2:3])
    again = cli("predict", "m.wbm", saved(tmp_path, shouted.assign(sick=frame.sick), "new.csv"))
    assert again.out == cli("predict", "m.wbm", "rows.csv").out
    with pytest.raises(wb.InputError, match="lb"):
        model.predict(X.assign(k=X.k.str.replace("kg", "lb")))


def test_fit_reads_measurements_among_strings_and_leaves_codes():
    numbers = pd.DataFrame({"k": [np.nan, *AMOUNTS[1:]]})
    strings = pd.DataFrame({"k": [" ", *map(str, AMOUNTS[1:])]})
    model = wb.WekaClassifier("NaiveBayes")
    scores = [cross_val_score(model, X, SICK, cv=3, scoring="roc_auc") for X in (strings, numbers)]
    np.testing.assert_array_equal(*scores)
    codes = pd.DataFrame({"k": [f"{n:05}" for n in range(ROWS)]})
    assert "00059" in trained_labels(codes, SICK)


AS_IS = """price,answer,area,rate,size,day,short,class
$5,Yes,EU,1.5,unknown,2020-01-13,1f,b
$7,yes,NA,Infinity,2,2020-01-14,2d,a
$5, yes,?,NaN,3,2020-01-13, 3,b
$9,'a b', ,-2,2.0,2020-02-01,,a
Total,no,null,4,7,2020-02-01,1e2,c
"""


def test_as_is_reads_cells_as_wekas_loader_does(tmp_path):
    path = write(tmp_path, "a.csv", AS_IS)
    theirs = wb.Dataset.from_instances(through_wekas_loader(path))
    ours = wb.load(path, as_is=True)
    assert [(a.kind, a.labels) for a in ours.attributes] == [
        (a.kind, a.labels) for a in theirs.attributes
    ]
    np.testing.assert_array_equal(ours.values, theirs.values)


def test_a_model_trained_as_is_reads_its_rows_so(cli, tmp_path):
    frame = table(["Yes", "yes", "NA"]).assign(sick=["a", "b", "c"] * 20)
    cli("train", saved(tmp_path, frame), "--scheme", "J48", "--as-is", "--out", "m.wbm")
    lines = cli("predict", "m.wbm", "rows.csv").out.splitlines()
    assert len({line.split(",", 1)[1] for line in lines[1:4]}) == 3
    model = wb.load_model("m.wbm")
    assert model.predict(frame.iloc[:3, :2]).tolist() == ["a", "b", "c"]
    with pytest.warns(wb.WekaBridgeWarning, match="never saw"):
        model.predict(frame.iloc[:1, :2].assign(k="YES"))
