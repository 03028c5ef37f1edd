"""A saved file reloads with its class and its weights, or is not written."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import lenient
from wekabridge.data import select_columns, take_rows
from wekabridge.jvm._runtime import java

FIXTURES = Path(__file__).parents[1] / "fixtures"


def ward(name):
    draw = np.random.default_rng(2)
    columns = {name: ["no", "no", "yes"] * 10, "age": draw.normal(size=30), "sex": ["f", "m"] * 15}
    return wb.Dataset.from_frame(pd.DataFrame(columns), name)


def weighted_rows():
    rows = select_columns(take_rows(wb.load("screening"), slice(20)), [5, 0, 1, 2, 3, 4])
    return replace(rows, weights=np.arange(1.0, 21))


@pytest.mark.parametrize("ending", ["arff", "arff.gz", "csv", "tsv", "parquet"])
@pytest.mark.parametrize("name", ["sick", "target", "it's 50% ill"])
def test_a_class_that_is_not_last_comes_back(tmp_path, ending, name):
    data = ward(name)
    data.save(tmp_path / f"a.{ending}")
    back = wb.load(tmp_path / f"a.{ending}")
    assert back.target == name
    assert back.y.tolist() == data.y.tolist()
    assert back.X.to_dict() == data.X.to_dict()


def test_weka_reads_the_arff_that_names_its_class(tmp_path):
    data = replace(ward("sick"), description="A ward.")
    data.save(tmp_path / "a.arff")
    read = java("weka.core.Instances")(java("java.io.FileReader")(str(tmp_path / "a.arff")))
    assert read.numInstances() == 30
    assert str(read.attribute(0).name()) == "sick"
    assert wb.load(tmp_path / "a.arff").description == "A ward."


def test_csv_says_when_another_column_would_be_taken_for_the_class(tmp_path):
    with pytest.warns(wb.WekaBridgeWarning, match="--target sex"):
        wb.load(ward("target"), "sex").save(tmp_path / "a.csv")


def test_parquet_keeps_the_weights_of_rows_and_columns(tmp_path):
    data = weighted_rows()
    data = replace(data, attributes=tuple(replace(a, weight=0.5) for a in data.attributes))
    data.save(tmp_path / "a.parquet")
    assert wb.load(tmp_path / "a.parquet") == data
    pd.read_parquet(tmp_path / "a.parquet")[5:].to_parquet(tmp_path / "b.parquet", index=False)
    assert wb.load(tmp_path / "b.parquet", data.target).weights.tolist() == list(range(6, 21))


@pytest.mark.parametrize("name", ["table-2.parquet", "table-2.arff"])
def test_stored_tables_open(name):
    assert wb.load(FIXTURES / name) == weighted_rows()


@lenient
def test_csv_stops_rather_than_lose_weights(cli, tmp_path):
    (tmp_path / "out.csv").write_text("kept")
    run = cli("resample", "screening", "out.csv", "--filter", "ClassBalancer")
    assert run.code == 2
    assert ".parquet" in run.err
    assert (tmp_path / "out.csv").read_text() == "kept"
