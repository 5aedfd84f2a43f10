"""The default model, from a stand-in for the hub on this machine."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

LOAD = """
import sys
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ModelMissing
try:
    print(Encoder.load(download=sys.argv[1] == "download").digest)
except ModelMissing as error:
    print(error)
"""


@pytest.fixture
def hub(tiny_model):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            path = tiny_model / self.path.rpartition("/")[2]
            found = server.is_up and path.is_file()
            content = path.read_bytes() if found else b""
            self.send_response(200 if found else 404 if server.is_up else 503)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.is_up = [], True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def load(hub, tmp_path):
    def run(mode, cache="cache"):
        environment = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        environment |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "SHOTSEEK_CACHE": str(tmp_path / cache),
            "NO_PROXY": "127.0.0.1",
        }
        command = [sys.executable, "-c", LOAD, mode]
        return subprocess.check_output(command, env=environment, text=True, timeout=100).strip()

    return run


def test_the_model_is_downloaded_once(hub, load, encoder):
    assert load("download") == encoder.digest
    hub.requests.clear()
    assert load("download", cache="emptied") == encoder.digest
    assert not hub.requests


def test_a_search_starts_no_download(hub, load):
    assert "shotseek index" in load("local")
    assert not hub.requests


def test_a_hub_that_is_down_is_not_tried_again(hub, load):
    hub.is_up = False
    assert "SHOTSEEK_MODEL" in load("download")
    assert sum(path.endswith("config.json") for path in hub.requests) == 1
