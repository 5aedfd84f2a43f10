"""Kills, full disks and corrupted files. SHOTSEEK_KILLS and SHOTSEEK_CORRUPTIONS set how many."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from shotseek import Library, ShotseekError
from videos import write_shots

KILLS = int(os.environ.get("SHOTSEEK_KILLS", "6"))
CORRUPTIONS = int(os.environ.get("SHOTSEEK_CORRUPTIONS", "48"))
posix_only = pytest.mark.skipif(os.name != "posix", reason="Uses POSIX signals and limits")


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Short clips and a video of several spans."""
    folder = tmp_path_factory.mktemp("night")
    for number in range(6):
        write_shots(folder / f"{number}.mp4", [100 + number, 200 + number], seconds=1)
    write_shots(folder / "long.mp4", range(30), seconds=4, rate=5)
    return folder


def start(folder, library, model, **options):
    arguments = ["index", folder, "--library", library, "--model", model]
    command = [sys.executable, "-m", "shotseek", *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)


def moments(library):
    with library._store.snapshot() as snapshot:
        rows = np.flatnonzero(snapshot.live)
        return sorted((snapshot.hit_id(row), snapshot.picture(row)) for row in rows)


def wait_for_a_moment(library):
    deadline = time.monotonic() + 120
    while not moments(library):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def still_running(processes):
    _, alive = psutil.wait_procs(processes, timeout=3)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_a_killed_run_loses_nothing_and_the_next_ends_the_same(night, tmp_path, tiny_model):
    for name in ("warm", "whole"):
        began = time.monotonic()
        assert start(night, tmp_path / name, tiny_model).communicate()[1] == b""
    seconds = time.monotonic() - began
    expected = moments(Library(tmp_path / "whole"))
    chance = random.Random(0)
    for number in range(KILLS):
        folder = tmp_path / str(number)
        process = start(night, folder, tiny_model)
        time.sleep(chance.uniform(0.05, 0.95) * seconds)
        with Library(folder, model=tiny_model) as library:
            committed = moments(library)
            workers = psutil.Process(process.pid).children(recursive=True)
            process.kill()
            process.communicate()
            assert not still_running(workers)
            assert library.check() == []
            assert set(committed) <= set(moments(library))
            assert not library.index(night).warnings
            assert moments(library) == expected
            assert set(library.status().channels.values()) == {1}
            assert library.check() == []
        shutil.rmtree(folder)


@posix_only
def test_ctrl_c_leaves_no_worker_and_a_sound_library(night, empty_library, tiny_model):
    process = start(night, empty_library.folder, tiny_model)
    wait_for_a_moment(empty_library)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    assert b"carries on" in process.communicate()[1]
    assert process.returncode == 130
    assert workers
    assert not still_running(workers)
    assert empty_library.check() == []


@posix_only
@pytest.mark.parametrize("room", [150_000, 400_000])
def test_a_full_disk_is_explained_and_harms_nothing(night, library, tiny_model, room):
    import resource

    before = moments(library)
    library.close()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = start(night, library.folder, tiny_model, preexec_fn=limit)
    message = process.communicate()[1].decode()
    assert (process.returncode, "disk is full" in message) == (1, True), message
    assert library.check() == []
    assert set(before) <= set(moments(library))
    assert not library.index(night).problems


def corrupted(data, chance):
    data = bytearray(data)
    place = chance.randrange(len(data))
    match chance.choice(["truncate", "flip", "zero", "remove", "header"]):
        case "truncate":
            del data[place:]
        case "flip":
            for _ in range(1 + len(data) // 300):
                data[chance.randrange(len(data))] = chance.randrange(256)
        case "zero":
            data[place : place + len(data) // 8] = bytes(len(data) // 8)
        case "remove":
            del data[place : place + chance.randint(1, 1 + len(data) // 10)]
        case "header":
            for _ in range(8):
                data[chance.randrange(-min(1500, len(data)), min(1500, len(data)))] ^= 0xFF
    return data


def test_corrupted_videos_never_crash_or_hang(tmp_path, empty_library):
    kinds = [
        ("a.mp4", {"container": {"movflags": "+faststart"}}),
        ("b.mov", {}),
        ("c.ts", {}),
        ("d.mkv", {}),
        ("e.avi", {"codec": "mpeg4"}),
        ("f.mpg", {"codec": "mpeg2video"}),
    ]
    originals = [write_shots(tmp_path / name, [1, 2], **options) for name, options in kinds]
    chance = random.Random(0)
    (tmp_path / "bad").mkdir()
    for number in range(CORRUPTIONS):
        original = originals[number % len(originals)]
        damaged = corrupted(original.read_bytes(), chance)
        (tmp_path / "bad" / f"{number}{original.suffix}").write_bytes(damaged)
    report = empty_library.index(tmp_path / "bad", channels="layout")
    assert [problem for problem in report.problems if "tries again" in problem.reason] == []
    videos = empty_library.videos()
    assert sum(len(video.paths) for video in videos) == CORRUPTIONS
    assert {"partial", "failed"} <= {video.state for video in videos}
    assert all(video.reason for video in videos if video.state != "ready")
    assert empty_library.check() == []


def test_corrupted_label_files_are_read_or_refused(tmp_path, library):
    rows = "path,tags\nbeach.mp4,sand;sea\nforest.mp4,trees\nharbour.mp4,sea\nmarket.mp4,trees\n"
    (tmp_path / "a.csv").write_text(rows)
    library.read_labels(tmp_path / "a.csv")
    library.write_labels(tmp_path / "b.xlsx")
    chance = random.Random(0)
    refused = 0
    for number in range(CORRUPTIONS):
        original = tmp_path / ("a.csv", "b.xlsx")[number % 2]
        damaged = original.with_stem("damaged")
        damaged.write_bytes(corrupted(original.read_bytes(), chance))
        try:
            assert library.read_labels(damaged, keep=False).clips <= 4
        except ShotseekError:
            refused += 1
    assert 0 < refused < CORRUPTIONS
