import subprocess
import sys
from contextlib import closing

import psutil
import pytest

import misbehaving
from shotseek.errors import Unreadable
from shotseek.workers import pool as pool_module
from shotseek.workers.pool import WorkerPool


@pytest.fixture
def pool():
    with closing(WorkerPool()) as pool:
        yield pool


def test_a_worker_starts_once_and_ends_with_the_pool(pool):
    pid = pool.call(misbehaving.own_pid)
    assert pool.call(misbehaving.own_pid) == pid
    pool.close()
    assert not psutil.pid_exists(pid)


def test_a_crash_costs_one_call(pool):
    with pytest.raises(Unreadable, match="crashed"):
        pool.call(misbehaving.crash)
    assert pool.call(misbehaving.own_pid)


def test_a_silent_worker_is_killed_and_a_slow_one_is_not(pool, monkeypatch):
    pid = pool.call(misbehaving.own_pid)
    monkeypatch.setattr(pool_module, "PATIENCE_SECONDS", 1.5)
    assert pool.call(misbehaving.plod, 2.5) == "finished"
    with pytest.raises(Unreadable, match="hung"):
        pool.call(misbehaving.hang)
    assert not psutil.pid_exists(pid)


def test_a_script_without_a_main_guard_runs_once(tmp_path, footage):
    script = tmp_path / "script.py"
    video = str(footage / "beach.mp4")
    script.write_text(f"import shotseek\nprint(len(shotseek.shots({video!r})))")
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["3"]
