import socket
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from bricklearn.comparison import cluster, compare

pytestmark = pytest.mark.slow

SWEEP = ("cliff", ["q:alpha=0.1,0.3,0.5"], 256, 500_000)


def test_a_cluster_gives_the_local_results_even_when_a_worker_dies():
    expected = compare(*SWEEP, jobs=2)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask,
        Client(dask, set_as_default=False) as client,
        ThreadPoolExecutor() as background,
    ):
        running = background.submit(compare, *SWEEP, scheduler=dask.scheduler_address)
        victim = dask.workers[0]
        while not (running.done() or client.processing().get(victim.worker_address)):
            time.sleep(0.01)
        psutil.Process(victim.pid).kill()
        assert not running.done()
        results = running.result(timeout=200)
    for found, wanted in zip(results, expected, strict=True):
        assert np.array_equal(found.return_curves, wanted.return_curves)


def test_a_scheduler_that_does_not_answer_is_named(cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        finished = cli("compare", "cliff", "--scheduler", address)
    assert finished.status == 1
    assert address in finished.err
