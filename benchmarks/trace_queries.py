"""Stills and edits with known sources, made from the evaluation footage."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageOps

from trace_changes import Changes

EDIT_SIZE = (640, 360)
RATES = (Fraction(24000, 1001), Fraction(25), Fraction(30000, 1001), Fraction(50))


@dataclass(frozen=True)
class Footage:
    indexed: list[Path]
    other_takes: list[Path]
    """Workout clips left out, each from a group of which another clip is indexed."""
    unrelated: list[Path]

    @classmethod
    def split(cls, data: Path, chance: random.Random) -> "Footage":
        groups = defaultdict(list)
        with (data / "workout/labels.csv").open(newline="") as labels:
            for row in csv.DictReader(labels):
                groups[row["group"]].append(data / "workout" / row["path"])
        shared = [clips for clips in groups.values() if len(clips) > 1]
        left_out = [chance.choice(clips) for clips in chance.sample(shared, len(shared) // 2)]
        sets = ("workout", "captions", "cuts", "edited")
        every = [path for name in sets for path in sorted((data / name).rglob("*.mp4"))]
        indexed = [path for path in every if path not in left_out]
        return cls(indexed, left_out, sorted((data / "activities").rglob("*.mp4")))


@dataclass(frozen=True)
class Cut:
    """The truth about one piece of an edit."""

    query_start: float
    query_end: float
    path: Path
    start: float
    end: float
    period: float
    """Of the source's frames."""


@cache
def frame_times(path: Path) -> np.ndarray:
    with av.open(path) as video:
        stream = video.streams.video[0]
        stamps = sorted(packet.pts for packet in video.demux(stream) if packet.pts is not None)
        return (np.array(stamps) - stamps[0]) * float(stream.time_base)


def frames(path: Path, numbers: list[int]) -> Iterator[Image.Image]:
    """These frames, which are in order and may repeat."""
    with av.open(path) as video:
        decoded = enumerate(video.decode(video=0))
        at = -1
        for number in numbers:
            while at < number:
                at, frame = next(decoded)
            yield frame.to_image()


def write_still(path: Path, chance: random.Random, file: Path) -> float:
    """Save a changed copy of a random frame, and return its time."""
    number = chance.randrange(len(frame_times(path)))
    (picture,) = frames(path, [number])
    Changes.draw(chance).apply(picture).save(file, compress_level=1)
    return float(frame_times(path)[number])


def write_edit(paths: list[Path], chance: random.Random, file: Path) -> list[Cut]:
    """One to five seconds of each video, each changed in its own way, at another frame rate."""
    rate = chance.choice(RATES)
    cuts, written = [], 0
    with av.open(file, "w") as output:
        options = {"crf": str(chance.randint(20, 30)), "preset": "veryfast"}
        stream = output.add_stream("libx264", rate=rate, options=options)
        stream.cctx.width, stream.cctx.height = EDIT_SIZE
        for path in paths:
            times = frame_times(path)
            count = round(min(chance.uniform(1, 5), times[-1]) * rate)
            start = chance.choice(times[times <= max(times[-1] - count / rate, 0)])
            shown = np.searchsorted(times, start + np.arange(count) / float(rate) + 1e-6) - 1
            # The edit's own encoder does the recompressing.
            changes = Changes(**vars(Changes.draw(chance)) | {"quality": None})
            for number, picture in enumerate(frames(path, shown.tolist()), written):
                picture.thumbnail((960, 960))
                frame = av.VideoFrame.from_image(ImageOps.pad(changes.apply(picture), EDIT_SIZE))
                frame.pts = number
                output.mux(stream.encode(frame))
            query = float(written / rate), float((written + count) / rate)
            period = float(np.median(np.diff(times)))
            cuts.append(Cut(*query, path, start, start + float(count / rate), period))
            written += count
        output.mux(stream.encode())
    return cuts
