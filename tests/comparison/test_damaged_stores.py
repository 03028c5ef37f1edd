import shutil
import sqlite3
import warnings
from contextlib import closing, suppress

import numpy as np
import pandas as pd
import pytest

import wekabridge as wb
from support import FIXTURES, blobs

DATA = wb.Dataset.from_arrays(*blobs((400, 100)))
GRID = {"models": ["NaiveBayes", "OneR"], "folds": 2, "repeats": 4}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "whole.db"
    return path, wb.compare(DATA, store=path, **GRID).per_fold


def overwritten(content, at, size=64):
    return content[:at] + np.random.default_rng(at).bytes(size) + content[at + size :]


def with_a_garbled_description(content):
    """In every copy of it, since the file may also hold one in space that SQLite has freed."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(content[:18] + b"\1\1" + content[20:])
        (start,) = database.execute("SELECT key || created FROM runs").fetchone()
    return content.replace(f"{start}{{".encode(), f"{start}?".encode())


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) * 2 // 3],
        lambda content: content[:-4096],
        lambda content: overwritten(
            content, content.rindex(b"scores.npy", 0, len(content) // 2) + 99
        ),
        with_a_garbled_description,
    ],
)
def test_sound_cells_are_kept_and_damaged_ones_run_again(damage, whole, tmp_path):
    path, content = tmp_path / "r.db", damage(whole[0].read_bytes())
    path.write_bytes(content)
    # The table that names the runs may itself be in the part that is lost.
    with pytest.warns(wb.WekaBridgeWarning, match="is damaged"), suppress(wb.InputError):
        assert len(wb.open_store(path).pooled) < 8
    assert path.read_bytes() == content
    with pytest.warns(wb.WekaBridgeWarning, match="is damaged"):
        resumed = wb.compare(DATA, store=path, **GRID)
    assert (0 < resumed.computed < 8, (tmp_path / "r.db.damaged").read_bytes()) == (True, content)
    for result in (resumed, wb.open_store(path)):
        pd.testing.assert_frame_equal(result.per_fold, whole[1])


def test_damage_anywhere_gives_right_values_or_our_error(whole, tmp_path):
    content, expected = whole[0].read_bytes(), whole[1].set_index(["scheme", "seed", "fold"]).rmse
    for at in [*range(0, 120, 20), *range(3000, len(content) - 64, 1777)]:
        path = shutil.copy(whole[0], tmp_path / f"{at}.db")
        path.write_bytes(overwritten(content, at))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                found = wb.open_store(path).per_fold.set_index(["scheme", "seed", "fold"]).rmse
            except wb.InputError:
                continue
        assert found.equals(expected[found.index])


@pytest.mark.parametrize("name", ["store-3.sqlite", "store-4-costs.sqlite"])
def test_each_remedy_keeps_its_own_base_as_its_baseline(name, tmp_path):
    path = shutil.copy(FIXTURES / name, tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO runs VALUES ('broken', '', '{', x'00')")
    with pytest.warns(wb.WekaBridgeWarning, match="is damaged"):
        result = wb.open_store(path)
    assert result.significance().verdict.tolist() == ["baseline", "baseline"]


def test_a_repair_reaches_a_process_that_has_the_store_open(whole, tmp_path):
    path = shutil.copy(whole[0], tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("UPDATE runs SET arrays = x'00' WHERE rowid = 1")
        with pytest.warns(wb.WekaBridgeWarning, match="is damaged"):
            wb.compare(DATA, store=path, **GRID)
        other.execute("DELETE FROM cells WHERE scheme = 'OneR'")
    assert wb.open_store(path).schemes == ["NaiveBayes"]
