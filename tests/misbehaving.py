"""Calls for worker processes that go wrong on purpose."""

import os
import time

from shotseek.scan.source import probe


def own_pid(*, tick):
    print("chatter on standard output", flush=True)
    return os.getpid()


def crash(*, tick):
    os.abort()


def hang(*, tick):
    time.sleep(600)


def plod(seconds, *, tick):
    for _ in range(int(seconds * 10)):
        time.sleep(0.1)
        tick()
    return "finished"


def probe_but_crash_on_forest(path, known_prefix, *, tick):
    if path.name == "forest.mp4":
        os.abort()
    return probe(path, known_prefix, tick=tick)
