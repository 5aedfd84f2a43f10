import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
from distributed import LocalCluster

from shotseek import ShotseekError, UsageError
from shotseek.indexing import cluster as cluster_module
from tiny_model import write_checkpoint

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@pytest.fixture
def scheduler():
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@contextmanager
def workers(scheduler, count, **environment):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
    command += [*LOOPBACK, "--nthreads", "1", "--no-nanny"]
    quiet = {"stderr": subprocess.DEVNULL, "env": os.environ | environment}
    started = [subprocess.Popen(command, **quiet) for _ in range(count)]
    try:
        scheduler.wait_for_workers(count, timeout=90)
        yield started
    finally:
        for process in started:
            process.kill()
            process.wait()


def record(library):
    with library._store.snapshot() as snapshot:
        columns = [snapshot.column(name) for name in ("meaning", "layout", "color.terms")]
        return {
            snapshot.hit_id(row): (snapshot.picture(row), [c[row].tolist() for c in columns])
            for row in np.flatnonzero(snapshot.live)
        }


def test_a_cluster_that_loses_a_worker_makes_the_same_library(
    scheduler, empty_library, library, footage, monkeypatch
):
    monkeypatch.setattr("shotseek.indexing.progress._REPORT_SECONDS", 0)
    with workers(scheduler, 2) as (doomed, _):
        report = empty_library.index(
            footage,
            cluster=scheduler.scheduler_address,
            progress=lambda progress: progress.moments and doomed.kill(),
        )
        assert doomed.poll() is not None
    assert not report.problems
    assert record(empty_library) == record(library)


def test_losing_the_last_worker_is_said(scheduler, monkeypatch, caplog):
    monkeypatch.setattr(cluster_module, "_WATCH_SECONDS", 0.05)
    with workers(scheduler, 1):
        runner = cluster_module.ClusterRunner(scheduler.scheduler_address, [], None)
        assert "no workers left" not in caplog.text
    with closing(runner):
        deadline = time.monotonic() + 30
        while "no workers left" not in caplog.text and time.monotonic() < deadline:
            time.sleep(0.05)
    assert caplog.text.count("no workers left") == 1


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:8786x", "nonsense://", "127.0.0.1"])
def test_a_mistyped_address_is_a_wrong_call(empty_library, footage, address):
    with pytest.raises(UsageError, match="tcp://HOST:8786"):
        empty_library.index(footage, cluster=address)


def test_an_unfit_worker_is_named(scheduler, empty_library, footage, tmp_path, monkeypatch):
    address = scheduler.scheduler_address
    other = write_checkpoint(tmp_path / "other", seed=1)
    with workers(scheduler, 1, SHOTSEEK_MODEL=str(other)):
        named = r"Worker tcp://127\.0\.0\.1:\d+ "
        with pytest.raises(ShotseekError, match=named + "has other weights"):
            empty_library.index(footage, cluster=address)
        with pytest.raises(ShotseekError, match=named + "cannot see"):
            cluster_module.ClusterRunner(address, [tmp_path / "not-mounted"], None)
        monkeypatch.setattr(cluster_module, "RECIPE", "newer")
        with pytest.raises(ShotseekError, match=named + "has another version"):
            empty_library.index(footage, cluster=address)
