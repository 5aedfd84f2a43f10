"""The picture that a query searches with, wherever it comes from."""

import hashlib
import os
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shotseek.errors import ShotseekError, Unsupported, UsageError
from shotseek.media.geometry import fit
from shotseek.media.preview import SIDE, to_png
from shotseek.media.stills import read_still, read_still_header, resize, unpack
from shotseek.media.suffixes import PHOTO_SUFFIXES, VIDEO_SUFFIXES
from shotseek.store.snapshot import Snapshot
from shotseek.values.hits import Example, FileFrame, VideoFrame
from shotseek.values.pictures import RGB, Area, Box


@dataclass(frozen=True)
class Shown:
    picture: RGB
    """Reduced to SIDE."""
    size: tuple[int, int]
    """Width and height as displayed, which a box is measured in."""

    def area(self, box: Box) -> Area:
        """The part of the box that lies on the picture."""
        (x, y, w, h), (width, height) = box, self.size
        left, top, right, bottom = max(x, 0), max(y, 0), min(x + w, width), min(y + h, height)
        # A box drawn to the edge may overshoot. One that is mostly outside is a mistake.
        if right <= left or bottom <= top or 2 * (right - left) * (bottom - top) < w * h:
            raise UsageError(
                f"The box {x},{y},{w},{h} lies outside the picture, or mostly so. The picture is "
                f"{width}x{height}. Give X,Y,W,H in its pixels, from the top left."
            )
        return left / width, top / height, (right - left) / width, (bottom - top) / height


def identity(snapshot: Snapshot, like: Example) -> Hashable:
    """Equal for two examples only if they are the same picture."""
    match like:
        case bytes():
            return hashlib.sha256(like).digest()
        case str():
            return int(snapshot.pictures["id"][snapshot.resolve(like)])
        case VideoFrame():
            return like, _source(snapshot, like)[1]
        case FileFrame():
            stat = _stat(like.path)
            return like, stat.st_size, stat.st_mtime_ns


def load(snapshot: Snapshot, like: Example) -> Shown:
    match like:
        case bytes():
            return _still(like)
        case str():
            return _stored(snapshot, snapshot.resolve(like))
        case FileFrame():
            return _from_file(like)
        case VideoFrame():
            row, path = _source(snapshot, like)
            if path is not None:
                # A player may pause a little past the last frame.
                with suppress(ShotseekError):
                    return _from_file(FileFrame(path, like.time))
            return _stored(snapshot, row)


def kept(frame: FileFrame, box: Box | None) -> tuple[bytes, Box | None]:
    """The picture as bytes that outlive its file, with the box in their pixels."""
    shown = _from_file(frame)
    if box is not None:
        height, width, _ = shown.picture.shape
        x, y, w, h = shown.area(box)
        box = round(x * width), round(y * height), round(w * width) or 1, round(h * height) or 1
    return to_png(shown.picture), box


def _source(snapshot: Snapshot, frame: VideoFrame) -> tuple[int, Path | None]:
    row = snapshot.resolve(f"{frame.video}@{frame.time}")
    return row, snapshot.locate(snapshot.pictures["video"][row])


def _stored(snapshot: Snapshot, row: int) -> Shown:
    info = snapshot.video(snapshot.pictures["video"][row]).info
    return Shown(unpack(snapshot.picture(row)), (info.width, info.height))


def _stat(path: Path) -> os.stat_result:
    if not os.path.isfile(path):
        raise ShotseekError(
            f"{path} is not a file. Give a picture, a video, VIDEO@SECONDS or the id of a hit."
        )
    return path.stat()


def _from_file(frame: FileFrame) -> Shown:
    _stat(frame.path)
    suffix = frame.path.suffix.lower()
    if suffix in PHOTO_SUFFIXES:
        return _still(frame.path)
    if suffix not in VIDEO_SUFFIXES:
        with suppress(Unsupported):
            return _still(frame.path)
    return _video_frame(frame)


def _still(source: Path | bytes) -> Shown:
    return Shown(read_still(source, longest=SIDE), read_still_header(source)[0])


def _video_frame(frame: FileFrame) -> Shown:
    from shotseek.media.frames import frame_at
    from shotseek.media.info import read_info

    time = read_info(frame.path).duration / 2 if frame.time is None else frame.time
    picture = frame_at(frame.path, time)
    size = (picture.shape[1], picture.shape[0])
    return Shown(resize(picture, fit(size, SIDE)), size)
