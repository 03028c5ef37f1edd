"""A full heap, a killed run and a folder that cannot be written."""

import signal
import subprocess
import sys

import pytest

from support import in_child, posix_only, python_command


def test_data_that_fills_the_heap_is_an_error_and_never_an_abort(tmp_path):
    code = """
        import numpy as np
        X = np.random.default_rng(0).normal(size=(44_000, 30))
        for rows in (44_000, 40_000, 38_000, 500):
            try:
                print(wb.evaluate("ZeroR", wb.Dataset.from_arrays(X[:rows], X[:rows, 0] > 1), 2).ok)
            except wb.WekaBridgeError as error:
                print(error)
    """
    *full, small = in_child(code, cwd=tmp_path, WEKABRIDGE_HEAP="16m").stdout.splitlines()
    assert [line[:22] for line in full] == ["Java ran out of memory"] * 3
    assert (small, list(tmp_path.iterdir())) == ("True", [])


@posix_only
def test_a_killed_run_leaves_no_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    code = "import os; wb.evaluate('J48', 'iris'); os.kill(os.getpid(), 9)"
    child = subprocess.run(python_command(code), check=False, capture_output=True)
    assert (child.returncode, child.stderr, list(tmp_path.iterdir())) == (-signal.SIGKILL, b"", [])


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder that not even root can write")
@pytest.mark.parametrize(
    "option",
    ["--table=t.md", "--per-fold=f.csv", "--report=r.html", "--plot=p.png", "--store=r.db"],
)
def test_a_read_only_folder_is_refused_before_the_work(option, cli):
    endless = "--scheme=MultilayerPerceptron -N 100000000"
    run = cli("compare", "iris", endless, option.replace("=", "=/proc/"))
    assert (run.code, "Choose another folder" in run.err) == (2, True)
