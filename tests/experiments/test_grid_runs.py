"""Stores, failures and the places where cells run."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
import warnings
from contextlib import closing

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import wekabridge as wb
from support import (
    FIXTURES,
    UNDER_WINE,
    blobs,
    in_child,
    lenient,
    posix_only,
    python_command,
    write,
)
from wekabridge.experiments import _learners
from wekabridge.experiments._grid import keys, ledger, runners, worker

DATA = {name: wb.Dataset.from_arrays(*blobs((80, 20), seed=seed)) for seed, name in enumerate("ab")}
MODELS = {
    "tree": "J48",
    "smote": wb.FilteredClassifier("RandomTree", [wb.SMOTE(ratio=1)]),
    "forest": RandomForestClassifier(3),
}
GRID = {"folds": 3, "repeats": 2}
ENDLESS = "MultilayerPerceptron -N 100000000"


@pytest.fixture(scope="module")
def serial():
    return wb.compare(DATA, MODELS, n_jobs=1, **GRID).per_fold


def assert_same(result, expected):
    pd.testing.assert_frame_equal(result.per_fold, expected, check_exact=True)


def acting(action):
    """A model that does something unusual when it is fitted."""
    return make_pipeline(FunctionTransformer(lambda X: (action(), X)[1]), GaussianNB())


@pytest.mark.parametrize("where", [{"n_jobs": 3}, {"n_jobs": 2, "processes": True}])
def test_threads_and_processes_equal_a_serial_run(where, serial):
    assert_same(wb.compare(DATA, MODELS, **where, **GRID), serial)


def test_a_store_runs_only_what_is_missing(serial, tmp_path):
    store = tmp_path / "results.db"
    wb.compare(DATA, {"tree": "J48"}, store=store, folds=3)
    resumed = wb.compare(DATA, MODELS, store=store, **GRID)
    again = wb.compare(DATA, MODELS, store=store, **GRID)
    assert [(r.reused, r.computed) for r in (resumed, again)] == [(2, 10), (12, 0)]
    for result in (resumed, again, wb.open_store(store)):
        assert_same(result, serial)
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


def test_format_1_still_opens_and_other_files_are_refused(tmp_path):
    store = shutil.copy(FIXTURES / "store-1.sqlite", tmp_path)
    expected = wb.compare(
        "screening", ["J48", "NaiveBayes"], folds=3, repeats=2, costs={"positive": 5}
    )
    pd.testing.assert_frame_equal(wb.open_store(store).per_fold, expected.per_fold)
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(wb.InputError, match="has format 3"):
        wb.open_store(store)
    notes = write(tmp_path, "notes.txt", "my notes " * 50)
    with pytest.raises(wb.InputError, match="not a wekabridge result store"):
        wb.compare(DATA, MODELS, store=notes)
    assert notes.read_text() == "my notes " * 50


def test_an_exception_fails_one_cell_visibly():
    with pytest.warns(wb.WekaBridgeWarning, match="2 of 3 cells failed"):
        result = wb.compare(
            DATA["a"],
            {"raises": acting(lambda: 1 / 0), "counts": "NaiveBayesMultinomial", "fine": "J48"},
        )
    assert (result.ok, result.table.status.tolist()) == (False, ["failed", "failed", "done"])
    assert "raises failed: ZeroDivisionError" in str(result)
    assert set(result.significance().verdict) == {"failed", "untested"}


@lenient
def test_timeouts_and_dead_workers_fail_one_cell_each():
    models = {
        "slow": ENDLESS,
        "asleep": acting(lambda: time.sleep(99)),
        "dies": acting(lambda: os._exit(7)),
        "fine": "ZeroR",
    }
    before = set(psutil.Process().children())
    causes = wb.compare(DATA["a"], models, folds=2, timeout=5, n_jobs=2).table.cause.tolist()
    assert causes == ["It was stopped after the timeout of 5 s."] * 2 + [
        "Its worker process died, with exit code 7.",
        "",
    ]
    assert set(psutil.Process().children()) <= before


def test_an_exhausted_heap_fails_only_its_cell():
    code = """
        from wekabridge.cli import main
        schemes = ["--scheme=RandomForest -I 20000", "--scheme=AdaBoostM1 -W J48"]
        try:
            main(["compare", "credit-g", "--folds", "2", *schemes])
        except SystemExit as stop:
            print(stop.code)
    """
    lines = in_child(code, WEKABRIDGE_HEAP="48m").stdout.splitlines()
    (failure,) = [line for line in lines if line.startswith("!")]
    assert failure.startswith("! RandomForest -I 20000 failed: Java ran out of memory")
    assert lines[-1] == "1"


@lenient
@pytest.mark.parametrize(
    ("at_start", "seconds", "cause"),
    [
        ("import os; os._exit(9)", 60, "it ended with exit code 9"),
        ("import time; time.sleep(99)", 1, "it gave no answer in 1 s"),
        (
            "print('Installed.', flush=True); import os; os._exit(0)",
            60,
            "it ended with exit code 0",
        ),
    ],
)
def test_a_worker_that_does_not_start_is_an_error(at_start, seconds, cause, tmp_path, monkeypatch):
    write(tmp_path, "sitecustomize.py", at_start)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(worker, "_START_SECONDS", seconds)
    before = set(psutil.Process().children())
    result = wb.compare(DATA["a"], ["ZeroR", "OneR"], processes=True, n_jobs=1)
    assert result.table.cause.tolist() == [f"Its worker process did not start: {cause}."] * 2
    assert set(psutil.Process().children()) <= before


def test_a_worker_needs_no_main_guard_reads_no_input_and_ends_with_its_parent(tmp_path):
    script = """if True:
        import sys, time
        import wekabridge as wb
        from sklearn.naive_bayes import GaussianNB

        class Endless(GaussianNB):
            def fit(self, X, y):
                print("read", repr(sys.stdin.read()), file=sys.stderr, flush=True)
                time.sleep(300)

        wb.compare("iris", [Endless()], processes=True)
    """
    write(tmp_path, "random.py", "raise SystemExit('This is not the module that was meant.')")
    (tmp_path / "code").mkdir()
    command = [sys.executable, write(tmp_path / "code", "script.py", script)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as parent:
        try:
            assert "read ''\n" in parent.stderr
        finally:
            parent.kill()
        started = time.monotonic()
        parent.stderr.read()  # the worker holds it open for as long as it lives
    assert time.monotonic() - started < 100


def local_cluster(workers):
    if UNDER_WINE:
        pytest.skip("a test with a LocalCluster never ends under Wine; the cause is not known")
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    )


@lenient
def test_on_dask_a_model_that_kills_its_process_fails_alone():
    models = {"dies": acting(lambda: os._exit(7)), "tree": "J48", "rule": "OneR"}
    with local_cluster(1) as cluster, Client(cluster) as client:
        pids = client.run(os.getpid)
        result = wb.compare(DATA["a"], models, folds=2, client=client)
        assert client.run(os.getpid) == pids
    assert result.table.cause.tolist() == ["Its worker process died, with exit code 7.", "", ""]


def test_waiting_for_dask_workers_is_said_once_and_ends_when_one_joins(monkeypatch):
    monkeypatch.setattr(runners, "_SILENT_SECONDS", 1)
    said = []
    with local_cluster(0) as cluster, Client(cluster) as client:

        def hear(message, category, *_):
            if category is wb.WekaBridgeWarning:
                said.append(str(message))
                threading.Timer(2, cluster.scale, [1]).start()

        with warnings.catch_warnings():
            warnings.simplefilter("always")
            warnings.showwarning = hear
            assert wb.compare(DATA["a"], ["ZeroR"], folds=2, client=client).ok
    assert ["has no workers. Waiting" in message for message in said] == [True]


@lenient
def test_a_lost_dask_scheduler_is_an_error():
    with local_cluster(0) as cluster, Client(cluster, timeout=2) as client:
        threading.Timer(2, cluster.sync, [cluster.scheduler.close]).start()
        with pytest.raises(wb.WekaBridgeError, match="no longer answers"):
            wb.compare(DATA["a"], ["ZeroR"], folds=2, repeats=9, client=client)


def test_dask_equals_a_serial_run_although_a_worker_is_killed(monkeypatch, serial):
    with local_cluster(2) as cluster, Client(cluster) as client:
        killed = []

        def kill_a_busy_worker():
            pids, deadline = client.run(os.getpid), time.monotonic() + 60
            while not killed and time.monotonic() < deadline:
                for address, tasks in client.processing().items():
                    if not killed and any("run_shipped" in str(task) for task in tasks):
                        psutil.Process(pids[address]).kill()
                        killed.append(address)
                time.sleep(0.05)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        assert_same(wb.compare(DATA, MODELS, client=client, **GRID), serial)
        killer.join()
        assert killed

        client.wait_for_workers(2)
        design = {"models": [LogisticRegression(max_iter=2)], "time": np.arange(100) // 3}
        with pytest.warns(ConvergenceWarning):
            remote = wb.compare(DATA["a"], client=client, **design)
        with pytest.warns(ConvergenceWarning):
            assert_same(remote, wb.compare(DATA["a"], **design).per_fold)

        before = client.run(lambda dask_worker: len(dask_worker.transfer_incoming_log))
        sent, reduce = [], object.__reduce_ex__
        monkeypatch.setattr(
            wb.Dataset, "__reduce_ex__", lambda data, n: sent.append(n) or reduce(data, n)
        )
        assert_same(wb.compare(DATA, MODELS, client=cluster.scheduler_address, **GRID), serial)
        assert len(sent) == len(DATA)  # there are 12 cells
        logs = client.run(
            lambda dask_worker: [list(entry["keys"]) for entry in dask_worker.transfer_incoming_log]
        )
        for address, log in logs.items():
            received = [key for keys in log[before[address] :] for key in keys]
            assert len(received) == len(set(received)) <= len(DATA)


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


def test_a_store_of_format_1_resumes(tmp_path):
    store = shutil.copy(FIXTURES / "store-1.sqlite", tmp_path)
    options = {"folds": 3, "costs": {"positive": 5}, "store": store}
    assert wb.compare("screening", ["J48", "NaiveBayes"], **options).computed == 0
    assert len(wb.open_store(store).pooled) == 4
    resumed = wb.compare("screening", ["J48", "NaiveBayes"], repeats=3, **options)
    assert (resumed.reused, resumed.computed) == (4, 2)
    store = shutil.copy(FIXTURES / "store-1-remedies.sqlite", tmp_path)
    assert wb.compare("screening", folds=2, store=store).computed == 0


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_scikit_learn_run_of_format_1_is_reused_only_if_it_still_holds(
    is_stale, tmp_path, monkeypatch
):
    store = shutil.copy(FIXTURES / "store-1-remedies.sqlite", tmp_path)
    # Its key holds the versions of the libraries that wrote it.
    with closing(sqlite3.connect(store)) as database:
        (key,) = database.execute("SELECT key FROM cells WHERE scheme = 'gauss'").fetchone()
    monkeypatch.setattr(ledger, "first_format_key", lambda *_: key)
    model = GaussianNB(var_smoothing=0.1) if is_stale else GaussianNB()
    assert wb.compare("screening", {"gauss": model}, folds=2, store=store).computed == is_stale


def test_stored_runs_are_what_this_revision_computes(tmp_path):
    """If the predictions changed on purpose, raise REVISION and add a new fixture."""
    store = shutil.copy(FIXTURES / "store-2.sqlite", tmp_path)
    design = {"groups": np.arange(1000) // 4, "folds": 2}
    stored = wb.compare("screening", store=store, **design)
    assert stored.computed == 0
    pd.testing.assert_frame_equal(stored.per_fold, wb.compare("screening", **design).per_fold)


def test_a_cell_follows_our_revision_and_not_our_jar(tmp_path, monkeypatch):
    options = {"models": {"smote": MODELS["smote"]}, "folds": 3, "store": tmp_path / "r.db"}
    wb.compare(DATA["a"], **options)
    honest = _learners.code_digest
    monkeypatch.setattr(
        _learners, "code_digest", lambda name: honest(name) if name.startswith("weka.") else "new"
    )
    assert wb.compare(DATA["a"], **options).computed == 0
    monkeypatch.setattr(keys, "REVISION", keys.REVISION + 1)
    assert wb.compare(DATA["a"], **options).computed == 1


def test_warnings_come_back_from_worker_processes():
    with pytest.warns(ConvergenceWarning):
        wb.compare(DATA["a"], [LogisticRegression(max_iter=2)], folds=2, processes=True)
