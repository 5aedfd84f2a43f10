import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import shotseek
from tiny_model import write_checkpoint
from videos import write_shots

FOOTAGE = {
    "beach.mp4": (1, 2, 3),
    "forest.mp4": (4, 5),
    "day2/harbour.mp4": (6, 1),
    "day2/market.mp4": (7, 8, 4),
}
"""The scenes of each video in `footage`, two seconds each. Scenes 1 and 4 are shown twice."""


def pytest_sessionstart():
    # A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    """Tests that lack their data, browser or reference library skip. CI allows none to."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("SHOTSEEK_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def _own_default_library(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOTSEEK_LIBRARY", str(tmp_path_factory.mktemp("default") / "library"))
        patch.delenv("SHOTSEEK_MODEL", raising=False)
        yield


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SHOTSEEK_DATA"):
        pytest.skip("SHOTSEEK_DATA does not name the evaluation data")
    return Path(os.environ["SHOTSEEK_DATA"]).resolve()


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("tiny-model"))


@pytest.fixture(scope="session")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("footage")
    for name, seeds in FOOTAGE.items():
        write_shots(folder / name, seeds)
    return folder


@pytest.fixture(scope="session")
def _indexed_footage(tmp_path_factory, footage, tiny_model):
    with shotseek.Library(tmp_path_factory.mktemp("indexed"), model=tiny_model) as library:
        assert not library.index(footage).problems
    return library.folder


@pytest.fixture
def library(tmp_path, _indexed_footage, tiny_model):
    """A library over `footage` that the test may change."""
    folder = shutil.copytree(_indexed_footage, tmp_path / "library")
    with shotseek.Library(folder, model=tiny_model) as library:
        yield library


@pytest.fixture
def empty_library(tmp_path, tiny_model):
    with shotseek.Library(tmp_path / "empty-library", model=tiny_model) as library:
        yield library


@pytest.fixture(scope="session")
def _indexed_activities(tmp_path_factory, data):
    with shotseek.Library(tmp_path_factory.mktemp("activities")) as library:
        report = library.index(data / "activities")
        assert not report.problems
        assert not report.warnings
    return library.folder


@pytest.fixture
def real_library(tmp_path, _indexed_activities):
    """A library over all of `activities`, through the real model, that the test may change."""
    with shotseek.Library(shutil.copytree(_indexed_activities, tmp_path / "real")) as library:
        yield library


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(tiny_model):
    """Runs `shotseek ARGUMENTS --library FOLDER` as its own process, with the tiny model."""

    def run(*arguments, library=None, **environment):
        named = ["--library", library] if library else []
        done = subprocess.run(
            [sys.executable, "-m", "shotseek", *map(str, [*arguments, *named])],
            env=os.environ | {"SHOTSEEK_MODEL": str(tiny_model)} | environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run
