import heapq
import re
import signal
import subprocess

import pytest

import wekabridge as wb
from support import posix_only, python_command
from wekabridge.evaluation import _progress
from wekabridge.evaluation._progress import ProgressItem, seconds_left

ENDLESS = "MultilayerPerceptron -N 100000000"


@pytest.mark.parametrize("threads", [1, 2, 4])
@pytest.mark.parametrize("paces", [[1, 45, 4, 5, 2, 0.3], [1, 8, 1, 30, 2, 0.3], [1] * 6])
def test_the_time_left_is_within_a_factor_of_two_after_the_first_tenth(paces, threads):
    """A pool is played through, with folds that take the given seconds."""
    efforts = [1, 20, 1, 3, 1, 1]
    tasks = [ProgressItem(str(i), "data", 10, effort, i) for i, effort in enumerate(efforts)]
    turns = sorted((task.rank(fold), i) for i, task in enumerate(tasks) for fold in range(10))
    free, ends = [0.0] * threads, []
    for _, i in turns:
        ends.append((heapq.heappop(free) + paces[i], i))
        heapq.heappush(free, ends[-1][0])
    total, ratios = max(free), []
    for now, i in sorted(ends):
        tasks[i].fold_done(paces[i])
        if all(task.seconds for task in tasks) and 0.1 * total <= now <= 0.8 * total:
            ratios.append(seconds_left(tasks, now, threads) / (total - now))
    assert 0.5 <= min(ratios) <= max(ratios) <= 2


def test_a_long_run_without_a_terminal_prints_lines(screening, capsys, monkeypatch):
    wb.compare(screening, ["ZeroR"], folds=2)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(_progress, "_LOG_SECONDS", (0, 0.02))
    wb.compare(screening, {"quick": "ZeroR", "[slow]": "MultilayerPerceptron -N 60"}, n_jobs=1)
    printed = capsys.readouterr().err
    folds = re.findall(
        r"^\[slow\]: (\d+)/20 folds, 1/2 cells, \d:\d\d:\d\d left$", printed, re.MULTILINE
    )
    assert (len(set(folds)) > 2, "quick: Accuracy 0.950" in printed) == (True, True)


def test_progress_moves_by_fold_in_worker_processes_too(screening, capsys, monkeypatch):
    monkeypatch.setattr(_progress, "_LOG_SECONDS", (0, 0.02))
    wb.compare(screening, ["MultilayerPerceptron -N 60"], processes=True)
    assert len(set(re.findall(r"(\d+)/10 folds", capsys.readouterr().err))) > 2


@posix_only
def test_ctrl_c_prints_the_rows_that_finished(tmp_path):
    code = f"""
        from wekabridge.cli import main
        from wekabridge.evaluation import _progress
        _progress._LOG_SECONDS = (0, 0.05)
        words = ["compare", "iris", "--folds=2", "--jobs=4"]
        main([*words, "--scheme=J48", "--scheme={ENDLESS}", "--table=t.md"])
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(python_command(code), cwd=tmp_path, **pipes) as child:
        try:
            assert any(line.startswith("J48: Accuracy") for line in child.stderr)
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=60)
        finally:
            child.kill()
    assert (child.returncode, bool(re.search(r"^[> ]*J48 +0\.9", out, re.MULTILINE))) == (130, True)
    assert ("1 cell(s) above had finished" in err, list(tmp_path.iterdir())) == (True, [])
