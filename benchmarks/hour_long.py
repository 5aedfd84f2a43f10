"""Hour-long 1080p files that take seconds to make, for timing a seek into the middle.

Each has all of its 108,000 frames. The half minute in the middle repeats real footage, and the
rest repeats one flat second, which keeps ProRes to a few gigabytes.
"""

from fractions import Fraction
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np

import footage
from shotseek.media.frames import frame_at
from shotseek.media.info import read_info
from shotseek.media.stills import pack
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.store.stamps import Stamp
from shotseek.values.pictures import WHOLE, Picture, Role
from shotseek.values.videos import Moment, ScannedSpan
from synthetic import DATA

SECONDS = 3600
REAL = range(SECONDS // 2 - 5, SECONDS // 2 + 25)
# Late in its GOP, so that most of the GOP has to be decoded first.
HIT = SECONDS / 2 + 0.9


def ensure(folder: Path, name: str) -> Path:
    kind, rate = footage.KINDS[name], footage.RATE
    path, short = folder / f"hour-{kind.name}", folder / f"seconds-{kind.name}"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    flat = av.VideoFrame.from_ndarray(np.full((72, 128, 3), 128, np.uint8))
    footage.write(short, kind, chain([flat] * rate, islice(footage.joined_frames(DATA), rate)))
    unfinished = path.with_name(f"unfinished-{path.name}")
    with av.open(short) as source, av.open(unfinished, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux(video=0) if packet.size]
        for second in range(SECONDS):
            taken = int(second in REAL)
            for original in packets[taken * rate : (taken + 1) * rate]:
                packet = av.Packet(bytes(original))
                packet.stream, packet.time_base = stream, Fraction(1, rate)
                packet.is_keyframe = original.is_keyframe
                packet.pts, packet.dts = (
                    round((stamp * original.time_base + second - taken) * rate)
                    for stamp in (original.pts, original.dts)
                )
                output.mux(packet)
    return unfinished.rename(path)


def add(library: Path, path: Path) -> None:
    """Enter the file as one moment, without the hour's scan."""
    keyframe = Picture(Role.KEYFRAME, HIT, WHOLE, pack(frame_at(path, HIT)))
    with Store(library).writer() as writer, writer.transaction():
        records = Records(writer)
        key = records.add_video(path.stem, path.stem, read_info(path), recipe="none", spans=1).key
        FileRecords(writer).link(path.absolute(), Stamp.of(path), key)
        records.add_span(key, ScannedSpan((Moment(0, SECONDS, True, (keyframe,)),)))
