"""Grids on a Dask cluster."""

import os
import re
import threading
import time
import warnings

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

import wekabridge as wb
from grids import DATA, GRID, MODELS, acting, assert_same, serial
from support import (
    UNDER_WINE,
    lenient,
)
from wekabridge.comparison import _runners as runners
from wekabridge.evaluation import _progress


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


def test_progress_moves_by_fold_on_a_cluster(screening, capsys, monkeypatch):
    monkeypatch.setattr(_progress, "_LOG_SECONDS", (0, 0.02))
    with local_cluster(1) as cluster, Client(cluster) as client:
        wb.compare(screening, ["MultilayerPerceptron -N 100"], client=client)
    assert len(set(re.findall(r"(\d+)/10 folds", capsys.readouterr().err))) > 2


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


def test_dask_equals_a_serial_run_although_a_worker_is_killed(monkeypatch):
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
        assert_same(wb.compare(DATA, MODELS, client=client, **GRID), serial())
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
            wb.Dataset, "__reduce_ex__", lambda data, n: sent.append(len(data)) or reduce(data, n)
        )
        assert_same(wb.compare(DATA, MODELS, client=cluster.scheduler_address, **GRID), serial())
        assert sum(sent) == sum(map(len, DATA.values()))  # each row once, though there are 12 cells
        logs = client.run(
            lambda dask_worker: [list(entry["keys"]) for entry in dask_worker.transfer_incoming_log]
        )
        for address, log in logs.items():
            received = [key for keys in log[before[address] :] for key in keys]
            assert len(received) == len(set(received)) <= len(DATA)
