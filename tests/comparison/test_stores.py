"""What a result store reuses, and what it keeps when a run ends badly."""

import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import wekabridge as wb
from grids import DATA, ENDLESS, GRID, MODELS, acting, assert_same, serial
from support import (
    FIXTURES,
    blobs,
    imbalanced_pipeline,
    in_child,
    posix_only,
    python_command,
    write,
)
from wekabridge.comparison import _keys as keys


def test_a_store_runs_only_what_is_missing(tmp_path):
    store = tmp_path / "results.db"
    wb.compare(DATA, {"tree": "J48"}, store=store, folds=3)
    resumed = wb.compare(DATA, MODELS, store=store, **GRID)
    again = wb.compare(DATA, MODELS, store=store, **GRID)
    assert [(r.reused, r.computed) for r in (resumed, again)] == [(2, 10), (12, 0)]
    for result in (resumed, again, wb.open_store(store)):
        assert_same(result, serial())
    code = (
        "import jpype; print(wb.open_store('results.db')['a', 'smote'].versions['smote'], "
        "jpype.isJVMStarted())"
    )
    assert in_child(code, cwd=tmp_path).stdout == "wekabridge.filters.FastSMOTE False\n"


def test_nothing_stale_is_reused_or_shown(tmp_path, screening):
    store, data = tmp_path / "results.db", DATA["a"]
    nudged = data.values.copy()
    nudged[0, 0] = np.nextafter(nudged[0, 0], 9)
    stop_words = write(tmp_path, "stop.txt", "the\n")
    reads_file = wb.FilteredClassifier(
        "ZeroR",
        [
            'StringToWordVector -stopwords-handler "WordsFromFile -stopwords '
            f'{stop_words.as_posix()}"'
        ],
    )
    runs = [
        (data, "J48", {}, 0),
        (data, "weka.classifiers.trees.J48", {"costs": "balanced"}, 1),
        (data, "J48 -U", {}, 0),
        (data, "J48", {"seed": 2}, 0),
        (data, "J48", {"folds": 4}, 0),
        (wb.Dataset(data.attributes, nudged, data.weights, 3), "J48", {}, 0),
        (data, GaussianNB(), {}, 0),
        (data, GaussianNB(), {}, 1),
        (data, GaussianNB(var_smoothing=0.1), {}, 0),
        *[(data, acting(int), {}, 0)] * 2,
        *[(data, reads_file, {}, 0)] * 2,
    ]
    for dataset, model, options, reused in runs:
        result = wb.compare({"d": dataset}, {"m": model}, store=store, **options)
        assert (result.reused, result.ok) == (reused, True)
        if "seed" not in options:
            assert_same(wb.open_store(store), result.per_fold)


def test_a_killed_run_resumes_and_two_processes_share_a_store(tmp_path):
    store, models = tmp_path / "results.db", [f"J48 -M {leaf}" for leaf in range(1, 9)]
    # The endless scheme holds two threads, which leaves one for the others.
    script = "wb.compare('screening', {}, folds=2, n_jobs=3, store='results.db')"
    children = [
        subprocess.Popen(python_command(script.format([*half, ENDLESS])), cwd=tmp_path)
        for half in (models[:4], models[4:])
    ]
    try:
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and stored_runs(store) < 8:
            time.sleep(0.2)
        assert [child.poll() for child in children] == [None, None]
    finally:
        for child in children:
            child.kill()
            child.wait()
    resumed = wb.compare("screening", [*models, "ZeroR"], folds=2, store=store)
    assert (resumed.reused, resumed.computed) == (8, 1)
    assert_same(resumed, wb.compare("screening", [*models, "ZeroR"], folds=2).per_fold)


def stored_runs(store):
    with closing(sqlite3.connect(store, timeout=30)) as database:
        has_table = database.execute("SELECT 1 FROM sqlite_master").fetchone()
        return database.execute("SELECT count(*) FROM runs").fetchone()[0] if has_table else 0


@posix_only
def test_a_full_disk_loses_nothing_that_was_stored(tmp_path):
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))
        try:
            wb.compare("screening", ["NaiveBayes"], repeats=8, store="results.db")
        except wb.WekaBridgeError as error:
            print(error)
    """
    assert "cells stored so far are kept" in in_child(code, cwd=tmp_path).stdout
    resumed = wb.compare("screening", ["NaiveBayes"], repeats=8, store=tmp_path / "results.db")
    assert 0 < resumed.reused < 8
    assert_same(resumed, wb.compare("screening", ["NaiveBayes"], repeats=8).per_fold)


def test_a_later_format_and_other_files_are_refused(tmp_path):
    store = shutil.copy(FIXTURES / "store-1.sqlite", tmp_path)
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(wb.InputError, match="has format 99"):
        wb.open_store(store)
    notes = write(tmp_path, "notes.txt", "my notes " * 50)
    with pytest.raises(wb.InputError, match="not a wekabridge result store"):
        wb.compare(DATA, MODELS, store=notes)
    assert notes.read_text() == "my notes " * 50


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
def test_an_edited_cost_file_is_neither_reused_nor_mixed_in(wrap, tmp_path, credit):
    store, costs = tmp_path / "r.db", tmp_path / "c.cost"
    models = {"m": wrap(wb.CostSensitiveClassifier("NaiveBayes", str(costs)))}
    for cost, repeats in ((1, 2), (9, 1)):
        costs.write_text(f"2 2\n0 1\n{cost} 0\n")
        result = wb.compare(credit, models, folds=2, repeats=repeats, store=store)
    assert (result.reused, result.table.recall["m"] > 0.8) == (0, True)
    assert_same(wb.open_store(store), result.per_fold)


def test_a_reopened_store_says_what_cannot_be_compared(tmp_path):
    store = tmp_path / "r.db"
    wb.compare({"a": DATA["a"]}, {"m": "J48"}, store=store)
    wb.compare({"a": DATA["a"]}, {"n": "ZeroR"}, seed=7, store=store)
    result = wb.open_store(store)
    assert result.significance().verdict.tolist() == ["baseline", "untested"]
    assert "seeds that differ" in " ".join(str(result).split())
    wb.compare({"b": DATA["b"]}, {"m": "OneR"}, store=store)
    with pytest.warns(wb.WekaBridgeWarning, match="m stands for 'J48', 'OneR'"):
        wb.open_store(store)


#: A store of today's revision.
LATEST = "store-4.sqlite"
STORED = {
    "store-1.sqlite": (["J48", "NaiveBayes"], {"folds": 3, "repeats": 2, "costs": {"positive": 5}}),
    "store-1-remedies.sqlite": (None, {"folds": 2}),
    **dict.fromkeys(
        ["store-2.sqlite", LATEST], (None, {"folds": 2, "groups": np.arange(1000) // 4})
    ),
    **dict.fromkeys(
        ["store-3.sqlite", "store-4-costs.sqlite"],
        (
            None,
            {
                "remedies": ["Baseline"],
                "base": ["J48", "NaiveBayes"],
                "folds": 2,
                "costs": {"positive": "age", "negative": 1},
            },
        ),
    ),
}


@pytest.mark.parametrize("name", STORED)
def test_a_store_of_each_format_opens_whole_and_is_left_as_it_is(name, tmp_path):
    store, (models, options) = shutil.copy(FIXTURES / name, tmp_path), STORED[name]
    found, expected = wb.open_store(store), wb.compare("screening", models, **options)
    folds = found.per_fold.query("scheme != 'gauss'").reset_index(drop=True)
    pd.testing.assert_frame_equal(folds, expected.per_fold)
    tests = found.significance().drop(index="gauss", level="scheme", errors="ignore")
    pd.testing.assert_frame_equal(tests, expected.significance())
    assert Path(store).read_bytes() == (FIXTURES / name).read_bytes()


@pytest.mark.parametrize("name", STORED)
def test_a_resumed_store_keeps_its_cells_and_only_older_revisions_run_again(name, tmp_path):
    store, (models, options) = shutil.copy(FIXTURES / name, tmp_path), STORED[name]
    before = wb.open_store(store).schemes
    design = {key: value for key, value in options.items() if key not in ("remedies", "base")}
    wb.compare("screening", ["ZeroR"], store=store, **design)
    assert set(wb.open_store(store).schemes) == {*before, "ZeroR"}
    resumed = wb.compare("screening", models, store=store, **options)
    assert resumed.reused == (len(resumed.pooled) if name.startswith("store-4") else 0)
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (4,)


def test_new_wording_hides_no_stored_cell(tmp_path):
    store = tmp_path / "r.db"
    wb.compare(DATA["a"], ["ZeroR"], folds=2, store=store)
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE cells SET task = replace(task, 'cross-validation', 'rotation')")
    wb.compare(DATA["a"], ["OneR"], folds=2, store=store)
    assert wb.open_store(store).schemes == ["ZeroR", "OneR"]


def test_groups_run_a_model_with_inner_folds_again(tmp_path):
    groups = np.arange(100) % 20
    models = {"tuned": wb.ThresholdClassifier("IBk -K 5", metric="f1"), "plain": GaussianNB()}
    options = {"folds": groups % 2, "store": tmp_path / "r.db"}
    wb.compare(DATA["a"], models, **options)
    resumed = wb.compare(DATA["a"], models, groups=groups, **options)
    assert resumed.reused == 1
    assert_same(resumed, wb.compare(DATA["a"], models, folds=groups % 2, groups=groups).per_fold)


def test_another_positive_class_runs_our_sampler_again(tmp_path):
    data = wb.Dataset.from_arrays(*blobs((60, 25, 15)))
    models = [imbalanced_pipeline(wb.SMOTE(), GaussianNB())]
    reused = [
        wb.compare(data, models, folds=2, positive=label, store=tmp_path / "r.db").reused
        for label in ("c1", "c2", "c1")
    ]
    assert reused == [0, 0, 1]


def test_stored_runs_are_what_this_revision_computes(tmp_path):
    """If the predictions changed on purpose, raise REVISION and add a new fixture."""
    store = shutil.copy(FIXTURES / LATEST, tmp_path)
    design = {"folds": 2, "groups": np.arange(1000) // 4}
    stored = wb.compare("screening", store=store, **design)
    assert stored.computed == 0
    pd.testing.assert_frame_equal(stored.per_fold, wb.compare("screening", **design).per_fold)


def test_a_cell_follows_our_revision_and_not_our_jar(tmp_path, monkeypatch):
    options = {"models": {"smote": MODELS["smote"]}, "folds": 3, "store": tmp_path / "r.db"}
    wb.compare(DATA["a"], **options)
    honest = keys.code_digest
    monkeypatch.setattr(
        keys, "code_digest", lambda name: honest(name) if name.startswith("weka.") else "new"
    )
    assert wb.compare(DATA["a"], **options).computed == 0
    monkeypatch.setattr(keys, "REVISION", keys.REVISION + 1)
    assert wb.compare(DATA["a"], **options).computed == 1
