import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import psutil


@contextmanager
def served(model, *arguments):
    command = [sys.executable, "-m", "shotseek", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        [*command, *map(str, arguments)],
        env=os.environ | {"SHOTSEEK_MODEL": str(model)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def status_when_idle(address):
    for _ in range(600):
        status = httpx.get(
            address.replace("/?", "/api/status?"), timeout=60, trust_env=False
        ).json()
        if status["indexing"]["state"] == "idle":
            break
        time.sleep(0.1)
    return status


def test_serve_indexes_on_loopback_and_alone_carries_on(tmp_path, footage, tiny_model):
    folder = tmp_path / "footage"
    folder.mkdir()
    (folder / "a.mp4").write_bytes((footage / "beach.mp4").read_bytes())
    with served(tiny_model, folder, "--library", tmp_path / "library") as (process, first):
        assert status_when_idle(first)["summary"]["videos"] == 1
        connections = psutil.Process(process.pid).net_connections()
        assert {one.laddr.ip for one in connections} == {"127.0.0.1"}
    (folder / "b.mp4").write_bytes((footage / "forest.mp4").read_bytes())
    with served(tiny_model, "--library", tmp_path / "library") as (_, second):
        assert status_when_idle(second)["summary"]["videos"] == 2
    assert first.partition("token=")[2] != second.partition("token=")[2]


def test_a_missing_folder_or_a_taken_port_is_explained(command, tmp_path):
    missing = command("serve", tmp_path / "nowhere", "--no-browser", library=tmp_path / "library")
    assert (missing.status, missing.out) == (1, "")
    assert "does not exist" in missing.err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = command("serve", "--port", port, "--no-browser", library=tmp_path / "library")
    assert refused.status == 1
    assert "--port" in refused.err
