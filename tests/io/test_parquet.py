"""Parquet as other programs write it."""

import shlex

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import lenient

FRAME = pd.DataFrame(
    {
        "size": np.random.default_rng(4).normal(size=120),
        "year": np.repeat([2020, 2021], 60),
        "sick": ["no", "no", "yes"] * 40,
    }
)


@lenient
def test_a_named_index_is_read_as_in_the_dataframe(tmp_path):
    frame = FRAME.set_index(pd.Index(np.arange(120) ** 2, name="invoice"))
    frame.to_parquet(tmp_path / "data.parquet")
    assert wb.load(tmp_path / "data.parquet") == wb.load(frame)


@pytest.mark.parametrize("folder", ["export", "export.parquet"])
def test_a_folder_of_parts_is_one_table_in_their_order(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "_SUCCESS").touch()
    for part in range(12):
        FRAME[10 * part :][:10].to_parquet(tmp_path / folder / f"part.{part}.parquet")
    np.testing.assert_array_equal(wb.load(tmp_path / folder).values, wb.load(FRAME).values)
    for place in (tmp_path / folder, tmp_path):
        assert wb.compare(place, ["ZeroR"], folds=2).datasets == ["export"]
    FRAME[["size", "sick"]].to_parquet(tmp_path / folder / "part.12.parquet")
    with pytest.raises(wb.InputError, match="'year'"):
        wb.load(tmp_path / folder)


def test_the_column_that_names_the_folders_does_not_become_the_class(tmp_path):
    FRAME.to_parquet(tmp_path / "export", partition_cols=["year"])
    data = wb.load(tmp_path / "export")
    assert data.target == "sick"
    assert data.X.year.tolist() == FRAME.year.tolist()


@pytest.mark.parametrize("cell", [[1, 2], {"a": 1}, pd.Timedelta(days=1)])
def test_a_column_that_weka_has_no_type_for_stops_with_its_flag(cli, cell):
    frame = FRAME.assign(tags=[cell] * 120)
    with pytest.raises(wb.InputError, match="tags=ignore"):
        wb.load(frame)
    assert frame.tags[0] == cell
    frame.to_parquet("a.parquet")
    stop = cli("profile", "a.parquet")
    assert stop.code == 2
    flags = shlex.split(stop.err.splitlines()[-1])
    assert cli("profile", "a.parquet", *flags, "--json").json["target"] == "sick"
