"""Libraries whose vectors are chosen by the test, written without any video."""

import hashlib
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.store.stamps import Stamp
from shotseek.values.pictures import WHOLE, Picture, Role
from shotseek.values.videos import Moment, ScannedSpan, VideoInfo

SIZE = 48
"""As many dimensions as a planted vector has."""


def directions(count, seed=0, size=SIZE):
    vectors = np.random.default_rng(seed).standard_normal((count, size)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def at_cosines(target, cosines, seed=0):
    """Unit vectors with exactly these cosines to `target`."""
    cosines = np.asarray(cosines, np.float32)[:, None]
    aside = directions(len(cosines), seed, len(target))
    aside -= np.outer(aside @ target, target)
    aside /= np.linalg.norm(aside, axis=1, keepdims=True)
    return cosines * target + np.sqrt(1 - cosines**2) * aside


def hit_id(name, moment=0):
    return f"{_video_id(name)}@{moment + 0.5:.3f}"


def plant(library, name, columns, *, shots=None, recipe="planted", **facts):
    """Add a video of one-second moments, or lengthen it. Returns its key.

    `columns` has a row for each moment. `shots` numbers each moment's shot; by default each is
    its own. `facts` go into the VideoInfo.
    """
    count = len(next(iter(columns.values())))
    shots = range(count) if shots is None else shots
    info = replace(VideoInfo(640, 360, 1e6, Fraction(25), "h264"), **facts)
    store = Store(library.folder)
    with store.snapshot() as snapshot:
        known = snapshot.video_with_id(_video_id(name))
    with store.writer() as writer, writer.transaction():
        records, first = Records(writer), known.moments if known else 0
        key = known.key if known else _add_video(writer, library.folder.parent / name, name, info)
        begins = np.diff(shots, prepend=0 if known else -1) != 0
        moments = tuple(
            Moment(at, at + 1, bool(begun), (Picture(Role.KEYFRAME, at + 0.5, WHOLE, b""),))
            for at, begun in enumerate(begins, first)
        )
        records.add_span(key, ScannedSpan(moments))
        writer.append(recipe, {channel: rows for channel, rows in columns.items() if channel})
    store.close()
    return key


def _video_id(name):
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _add_video(writer, path: Path, name, info):
    key = Records(writer).add_video(_video_id(name), name, info, recipe="planted", spans=1).key
    FileRecords(writer).link(path, Stamp(1, 0, 0, "", name.encode()), key)
    return key
