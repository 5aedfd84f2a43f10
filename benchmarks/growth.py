"""How `index` grows: memory on long, large and many files, and a second run over a whole drive.

Usage: python benchmarks/growth.py FOLDER [long|4k|many|tenfold|unchanged|cluster]...
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median

import numpy as np

import footage
from processes import SHOTSEEK, timed, watched
from shotseek import Library
from shotseek.media.stills import resize
from shotseek.media.writing import write_video
from shotseek.store.folder import Store
from shotseek.values.pictures import RGB


def drifting(seed: int) -> Iterator[RGB]:
    """A slow pan without end, and without a cut."""
    chance = np.random.default_rng(seed)
    wide = resize(chance.integers(0, 256, (9, 64, 3), np.uint8), (1280, 180))
    for step in count():
        left = abs(step // 8 % 1920 - 960)
        yield np.ascontiguousarray(wide[:, left : left + 320])


def made(path: Path, seed: int, frames: int, rate: int) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_video(path, islice(drifting(seed), frames), rate)
    return path


def memory(name: str, source: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, sizes = watched(*SHOTSEEK, "index", source, "--library", folder)
        summary = Library(folder).status()
        with Store(folder).snapshot() as snapshot:
            (spaces,) = snapshot.db.execute("SELECT total(length(arrays)) FROM spaces").fetchone()
    stored = summary.bytes - spaces
    quarters = ", ".join(f"{part.max():.2f}" for part in np.array_split(np.array(sizes), 4))
    print(
        f"{name}: {seconds:.0f} s; peak {max(sizes):.2f} GB (target 2.5), by quarter {quarters}; "
        f"{summary.moments} moments of {stored / summary.moments / 1e3:.1f} KB; "
        f"{stored / 1e6 / summary.duration * 3600:.1f} MB an hour",
        flush=True,
    )
    return seconds, max(sizes)


def long(folder: Path) -> None:
    memory("three hours", made(folder / "three-hours.mp4", 0, 3 * 3600 * 10, 10))


def large(folder: Path) -> None:
    memory("4K", footage.ensure(folder, "4k"))


def many(folder: Path) -> None:
    for number in range(5000):
        made(folder / "many" / f"{number:04}.mp4", number, 10, 10)
    memory("5,000 files", folder / "many")


def tenfold(folder: Path) -> None:
    clips = sorted(footage.ensure(folder, "small-clips").iterdir())
    with tempfile.TemporaryDirectory() as tenth:
        for clip in clips[::10]:
            Path(tenth, clip.name).symlink_to(clip.absolute())
        small = memory("a tenth", Path(tenth))
    whole = memory("the whole", clips[0].parent)
    print(f"{whole[0] / small[0]:.1f}x the time (target 11), {whole[1] / small[1]:.2f}x the memory")


def bare_walk(folder: str) -> None:
    for entry in os.scandir(folder):
        if entry.is_dir():
            bare_walk(entry.path)
        else:
            entry.stat()


def seconds_of(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def unchanged(folder: Path) -> None:
    """100,000 files: twenty copies each of 5,000 videos."""
    drive, library = folder / "drive", folder / "drive-library"
    if not library.exists():
        for number in range(100_000):
            original = made(folder / "many" / f"{number % 5000:04}.mp4", number % 5000, 10, 10)
            copy = drive / f"card{number // 100:04}" / f"clip{number % 100:02}.mp4"
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.hardlink_to(original)
    with Library(library) as opened:
        opened.index(drive, channels="layout")
        walk = median(seconds_of(lambda: bare_walk(str(drive))) for _ in range(5))
        again = median(seconds_of(lambda: opened.index(drive, channels="layout")) for _ in range(5))
    command = (*SHOTSEEK, "index", drive, "--channels", "layout", "--library", library)
    whole = median(timed(*command).seconds for _ in range(3))
    print(
        f"100,000 unchanged files, beside a bare walk of {walk:.2f} s (target 3x): "
        f"Library.index {again / walk:.1f}x, the whole command {whole / walk:.1f}x"
    )


def cluster(folder: Path) -> None:
    from distributed import LocalCluster

    source = footage.ensure(folder, "h264")
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as machines,
    ):
        remote = ("--cluster", machines.scheduler_address)
        clip = footage.ensure(folder, "small-clips")
        timed(*SHOTSEEK, "index", *sorted(clip.iterdir())[:4], "--library", f"{scratch}/0", *remote)
        local = timed(*SHOTSEEK, "index", source, "--library", f"{scratch}/1").seconds
        before = os.times()
        spread = timed(*SHOTSEEK, "index", source, "--library", f"{scratch}/2", *remote).seconds
        after = os.times()
        stored = Library(f"{scratch}/2").status().bytes
    writer = sum(after[2:4]) - sum(before[2:4])
    hours = footage.SECONDS / 3600
    print(
        f"two Dask workers {spread:.1f} s, two local {local:.1f} s: {spread / local:.2f}x "
        f"(target 1.2). For each hour of video the writer takes {writer / hours:.0f} CPU s, "
        f"start-up included, and stores {stored / 1e6 / hours:.0f} MB"
    )


MEASURES = {
    "long": long,
    "4k": large,
    "many": many,
    "tenfold": tenfold,
    "unchanged": unchanged,
    "cluster": cluster,
}

if __name__ == "__main__":
    for wanted in sys.argv[2:] or MEASURES:
        MEASURES[wanted](Path(sys.argv[1]))
