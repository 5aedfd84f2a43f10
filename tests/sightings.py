"""Libraries of made-up vectors, in which it is known which moment shows which animal."""

import hashlib
import zlib
from fractions import Fraction

import numpy as np

from shotseek.store.files import FileRecords
from shotseek.store.records import Records
from shotseek.store.stamps import Stamp
from shotseek.values.pictures import WHOLE, Picture, Role
from shotseek.values.videos import Moment, ScannedSpan, VideoInfo

WIDTH = 24
MOMENTS = 4


def look(word):
    vector = np.random.default_rng(zlib.crc32(word.encode())).normal(size=WIDTH)
    return vector / np.linalg.norm(vector)


def clip(name, sightings=(), site=None):
    """A vector for each one-second moment. `sightings` maps a moment to its animal."""
    chance = np.random.default_rng(zlib.crc32(name.encode()))
    vectors = chance.normal(size=(MOMENTS, WIDTH)) / WIDTH**0.5
    if site:
        vectors += 1.3 * look(site)
    for moment, animal in dict(sightings).items():
        vectors[moment] += 3 * look(animal)
    return vectors


def add_clips(library, folder, clips, channel="layout", recipe="made-up", described=True):
    """Each clip gets a small file, whose bytes stand for its content. Returns their ids."""
    ids = {}
    with library._store.writer() as writer, writer.transaction():
        records = Records(writer)
        for name, vectors in clips.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(vectors.tobytes())
            video = ids[name] = hashlib.sha256(vectors.tobytes()).hexdigest()[:16]
            entry = records.with_content(video)
            if entry is None:
                info = VideoInfo(64, 48, len(vectors), Fraction(25), "h264")
                entry = records.add_video(video, video, info, recipe="made-up", spans=1)
                moments = tuple(
                    Moment(at, at + 1, not at, (Picture(Role.KEYFRAME, at + 0.5, WHOLE, b""),))
                    for at in range(len(vectors))
                )
                records.add_span(entry.key, ScannedSpan(moments))
                if described:
                    writer.append(recipe, {channel: vectors.astype(np.float32)})
            FileRecords(writer).link(path, Stamp.of(path), entry.key)
    return ids


def survey(count, animals=("deer", "fox"), first=0):
    """Clips by name, and for each the animal that it shows and when. Every third is empty."""
    clips, truth = {}, {}
    for number in range(first, first + count):
        name = f"clip{number:03}.mp4"
        animal = (*animals, None)[number % (len(animals) + 1)]
        moment = number // 3 % MOMENTS
        clips[name] = clip(name, {moment: animal} if animal else {})
        truth[name] = animal, moment
    return clips, truth


def write_table(path, rows, header="path,tags"):
    path.write_text("\n".join([header, *(",".join(row) for row in rows)]) + "\n", "utf-8")
    return path
