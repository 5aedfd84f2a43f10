"""A synthetic library of any size, mixed from the vectors of a real one.

Each shot blends two real pictures and adds noise with the real vectors' own covariance, and its
moments drift round that blend. No video or stored picture lies behind the rows.
"""

import csv
import os
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

from shotseek import Library
from shotseek.arrays import unit
from shotseek.indexing import codes
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.store.stamps import Stamp
from shotseek.store.writer import Writer
from shotseek.values.pictures import WHOLE, Picture, Role
from shotseek.values.videos import Moment, ScannedSpan, VideoInfo

DATA = Path(os.environ["SHOTSEEK_DATA"])
MIXED = ("meaning", "color", "texture", "layout")
VIDEO_MOMENTS, MOMENT_SECONDS, SHOT_MOMENTS = 100, 3.6, 4
BATCH = 2_000
NOISES = 30_000


def real_queries(count: int) -> tuple[list[str], list[tuple[Path, tuple[int, ...]]]]:
    """Captions, and pictures with a box."""
    with (DATA / "captions/captions.csv").open(encoding="utf-8") as file:
        captions = [line["caption"] for line in csv.DictReader(file)]
    with (DATA / "objects/boxes.csv").open(encoding="utf-8") as file:
        boxes = [
            (DATA / "objects" / line["path"], tuple(int(line[side]) for side in "xywh"))
            for line in csv.DictReader(file)
        ]
    return captions[:count], boxes[:: len(boxes) // count][:count]


def build(folder: Path, source: Path, moments: int) -> None:
    """Does nothing when `folder` is already a library of that size."""
    with Library(folder) as library:
        held = library.status().moments
    if held == moments:
        return
    if held:
        raise SystemExit(f"{folder} holds another library. Name an empty folder.")
    with Store(source).snapshot() as real, Store(folder).writer() as writer:
        names = [name for name in real.columns if name not in ("pictures", "signatures")]
        count = min(map(real.covered, names))
        if not set(MIXED) <= set(names):
            raise SystemExit(f"{source} is not a library with every channel.")
        print(f"Mixing {moments:,} moments from {count:,} real pictures", file=sys.stderr)
        columns = {name: real.column(name)[:count] for name in names}
        spaces = [name for (name,) in real.db.execute("SELECT name FROM spaces")]
        # As if fitted at this size. Otherwise `serve` would fit them again while it is timed.
        fit = np.array([moments, moments])
        fitted = {"color.history": {"dictionary": fit, "latent": fit}}
        writer.replace("", [], {name: real.space(name) for name in spaces} | fitted)
        chance = np.random.default_rng(0)
        mixers = {name: Mixer(columns[name], chance) for name in MIXED}
        with writer.transaction():
            for first in range(0, moments, BATCH):
                begins = chance.random(min(BATCH, moments - first)) < 1 / SHOT_MOMENTS
                begins[::VIDEO_MOMENTS] = True
                add_videos(writer, folder, first, begins)
                for name, rows in mixed_rows(columns, mixers, begins.cumsum() - 1, chance):
                    writer.append(real.recipe(name), {name: rows})
        codes.update(writer)


class Mixer:
    def __init__(self, column: np.ndarray, chance: np.random.Generator) -> None:
        self.real = unit(column)
        variances, axes = np.linalg.eigh(np.cov(self.real.T))
        shape = (axes * np.sqrt(variances.clip(0))).astype(np.float32)
        self.noises = chance.standard_normal((NOISES, len(shape)), np.float32) @ shape.T

    def mix(self, parents, shares, shots, chance: np.random.Generator) -> np.ndarray:
        blends = shares * self.real[parents[0]] + (1 - shares) * self.real[parents[1]]
        blends += 0.6 * self.noises[chance.integers(0, NOISES, len(blends))]
        return unit(blends[shots] + 0.3 * self.noises[chance.integers(0, NOISES, len(shots))])


def mixed_rows(columns, mixers, shots, chance) -> Iterator[tuple[str, np.ndarray]]:
    parents = chance.integers(0, len(columns["meaning"]), (2, shots[-1] + 1))
    shares = chance.uniform(0.5, 1, (shots[-1] + 1, 1)).astype(np.float32)
    for name, column in columns.items():
        if name in mixers:
            yield name, mixers[name].mix(parents, shares, shots, chance).astype(column.dtype)
        else:
            yield name, column[parents[0][shots]]


def add_videos(writer: Writer, folder: Path, first: int, begins: np.ndarray) -> None:
    records = Records(writer)
    info = VideoInfo(1920, 1080, VIDEO_MOMENTS * MOMENT_SECONDS, Fraction(25), "h264")
    for start in range(0, len(begins), VIDEO_MOMENTS):
        number = (first + start) // VIDEO_MOMENTS
        name = f"{number:016x}"
        key = records.add_video(name, name, info, recipe="synthetic", spans=1).key
        path = folder.absolute() / "absent" / str(number % 10) / f"{name}.mp4"
        FileRecords(writer).link(path, Stamp(1, 0, 0, "", name.encode()), key)
        flags = begins[start : start + VIDEO_MOMENTS].tolist()
        records.add_span(key, ScannedSpan(tuple(map(moment, range(len(flags)), flags))))


def moment(place: int, begins_shot: bool) -> Moment:
    start, end = place * MOMENT_SECONDS, (place + 1) * MOMENT_SECONDS
    return Moment(start, end, begins_shot, (Picture(Role.KEYFRAME, start + 1, WHOLE, b""),))
