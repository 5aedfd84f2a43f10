"""Running whole processes, for their time and memory."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from statistics import median

import psutil

SHOTSEEK = (sys.executable, "-m", "shotseek")
PEER_PYTHON = os.environ.get("SHOTSEEK_PEER_PYTHON", sys.executable)


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str


def timed(*command: object) -> Run:
    began = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return Run(time.perf_counter() - began, done.stdout)


def watched(*command: object) -> tuple[float, list[float]]:
    """Seconds, and the resident gigabytes of the process and its children five times a second."""
    began = time.perf_counter()
    sizes = []
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log)
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                sizes.append(sum(member.memory_info().rss for member in family) / 1e9)
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.2)
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"{command} failed:\n{log.read().decode()}")
    return time.perf_counter() - began, sizes


def ratio(theirs: list[float], ours: list[float]) -> str:
    """Medians of alternating runs, and the range of the ratio over the pairs."""
    pairs = [their / our for their, our in zip(theirs, ours, strict=True)]
    return (
        f"{median(ours):.1f} s beside {median(theirs):.1f} s: "
        f"{median(pairs):.2f}x ({min(pairs):.2f} to {max(pairs):.2f})"
    )
