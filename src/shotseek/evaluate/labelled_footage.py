"""Footage whose every frame has known labels, as bags of vectors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotseek.errors import ShotseekError
from shotseek.evaluate.truth import read_truth, video_ids
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.library import Library
from shotseek.tagging.clips import Clips


@dataclass(frozen=True)
class Mark:
    """A label that holds from `start` to `end` of a video. Videos of one group share a fold."""

    path: Path
    label: str
    group: str
    start: float
    end: float


@dataclass(frozen=True)
class Footage:
    """A bag for each video. `frames` holds each instance's 0/1 labels in place of its vector."""

    channels: dict[str, Floats]
    frames: Bags
    groups: Indices
    classes: list[str]

    @property
    def labels(self) -> Floats:
        return self.frames.max(self.frames.instances)


def read_marks(data: Path) -> list[Mark]:
    """From a table, or a folder's labels.csv: path, label, and perhaps group, start and end."""
    marks = []
    table = data / "labels.csv" if data.is_dir() else data
    for place, path, (label, group, start, end) in read_truth(
        table, ["label"], optional=["group", "start", "end"]
    ):
        try:
            span = float(start or 0), float(end or math.inf)
        except ValueError as error:
            raise ShotseekError(f"{place}: give start and end in seconds.") from error
        if not 0 <= span[0] < span[1]:
            raise ShotseekError(f"{place}: start must be 0 or more, and end must come after it.")
        marks.append(Mark(path, label, group or str(path), *span))
    return marks


def labelled_footage(library: Library, marks: Sequence[Mark], channels: Sequence[str]) -> Footage:
    ids = video_ids(library, [mark.path for mark in marks])
    groups = {video: mark.group for video, mark in zip(ids, marks, strict=True)}
    places = {video: place for place, video in enumerate(groups)}
    with library._store.snapshot() as snapshot:
        clips = Clips.of(snapshot)
    ready = clips.described(channels)
    for video, mark in zip(ids, marks, strict=True):
        if video not in clips.numbers or not ready[clips.numbers[video]]:
            raise ShotseekError(
                f"{mark.path} lacks one of the channels {', '.join(channels)}. Index it again."
            )
    rows, sizes = clips.rows(np.array([clips.numbers[video] for video in groups]))
    classes = sorted({mark.label for mark in marks})
    frames = Bags.of_sizes(np.zeros((len(rows), len(classes)), np.float32), sizes)
    times = clips.pictures["time"][rows]
    for video, mark in zip(ids, marks, strict=True):
        own = frames.rows(np.array([places[video]]))
        inside = own[(times[own] >= mark.start) & (times[own] < mark.end)]
        frames.instances[inside, classes.index(mark.label)] = 1
    vectors = {name: clips.bags(rows, sizes, [name]).instances for name in channels}
    codes = np.unique(list(groups.values()), return_inverse=True)[1]
    return Footage(vectors, frames, codes, classes)


def joined(
    frames: Bags, folds: Indices, clips: int, rng: np.random.Generator
) -> tuple[Indices, Indices, Indices]:
    """Long videos, each of about that many random clips of one fold. Each clip is used once.

    Returns the rows of `frames` in their new order, and each long video's size and fold.
    """
    videos = []
    for fold in np.unique(folds):
        shuffled = rng.permutation(np.flatnonzero(folds == fold))
        videos += np.array_split(shuffled, max(round(len(shuffled) / clips), 1))
    sizes = np.array([frames.sizes[video].sum() for video in videos])
    return frames.rows(np.concatenate(videos)), sizes, folds[[video[0] for video in videos]]
