"""Cells on threads and in worker processes, and how each fails alone."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

import wekabridge as wb
from grids import DATA, ENDLESS, GRID, MODELS, acting, assert_same, serial
from support import (
    in_child,
    lenient,
    write,
)
from wekabridge.comparison import _worker as worker


@pytest.mark.parametrize("where", [{"n_jobs": 3}, {"n_jobs": 2, "processes": True}])
def test_threads_and_processes_equal_a_serial_run(where):
    assert_same(wb.compare(DATA, MODELS, **where, **GRID), serial())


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
        schemes = ["--scheme=Bagging -I 20000 -W IBk", "--scheme=AdaBoostM1 -W J48"]
        try:
            main(["compare", "credit-g", "--folds", "2", *schemes])
        except SystemExit as stop:
            print(stop.code)
    """
    lines = in_child(code, WEKABRIDGE_HEAP="48m").stdout.splitlines()
    (failure,) = [line for line in lines if line.startswith("!")]
    assert failure.startswith("! Bagging")
    assert "failed: Java ran out of memory" in failure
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


def test_warnings_come_back_from_worker_processes():
    with pytest.warns(ConvergenceWarning):
        wb.compare(DATA["a"], [LogisticRegression(max_iter=2)], folds=2, processes=True)
