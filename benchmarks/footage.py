"""Write the timed inputs: shared clips joined into camera-like files.

Each input repeats no frame, cuts about every four seconds and has a fixed one-second GOP.
Usage: python benchmarks/footage.py FOLDER [KIND...]
"""

import os
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av

RATE = 30
SECONDS = 300
FIXED_GOP = f"keyint={RATE}:min-keyint={RATE}:scenecut=0"


@dataclass(frozen=True)
class Kind:
    name: str
    size: tuple[int, int]
    codec: str
    bit_rate: int
    options: dict[str, str] = field(default_factory=dict)
    pixels: str = "yuv420p"
    files: int = 1


def _x264(extra: str = "") -> dict[str, str]:
    return {"preset": "superfast", "x264-params": FIXED_GOP + extra}


HD = (1920, 1080)
_X265 = {"preset": "ultrafast", "x265-params": f"{FIXED_GOP}:open-gop=0:log-level=error"}
KINDS = {
    "h264": Kind("h264.mp4", HD, "libx264", 12_000_000, _x264()),
    "h264-no-b": Kind("h264-no-b.mp4", HD, "libx264", 16_000_000, _x264(":bframes=0")),
    "small-clips": Kind("small-clips", (640, 360), "libx264", 1_500_000, _x264(), files=60),
    "prores": Kind("prores.mov", HD, "prores", 0, {"profile": "1"}, "yuv422p10le"),
    "hevc": Kind("hevc.mp4", HD, "libx265", 8_000_000, _X265),
    "4k": Kind("4k.mp4", (3840, 2160), "libx264", 40_000_000, _x264()),
}


def joined_frames(data: Path) -> Iterator[av.VideoFrame]:
    """Three to five seconds of each shared clip, one clip of each group, in a seeded order."""
    chance = random.Random(0)
    clips = sorted(data.glob("activities/*/*.mp4")) + sorted(data.glob("workout/*/*_c01.mp4"))
    chance.shuffle(clips)
    for clip in clips:
        with av.open(clip) as source:
            yield from islice(source.decode(video=0), chance.randint(3 * RATE, 5 * RATE))


def write(path: Path, kind: Kind, frames: Iterator[av.VideoFrame]) -> None:
    unfinished = path.with_name(f"unfinished-{path.name}")
    scaler = av.video.reformatter.VideoReformatter()
    with av.open(unfinished, "w") as output:
        stream = output.add_stream(kind.codec, rate=RATE, options=kind.options)
        stream.cctx.width, stream.cctx.height = kind.size
        stream.cctx.pix_fmt = kind.pixels
        stream.cctx.bit_rate = kind.bit_rate
        stream.cctx.thread_type = "AUTO"
        for number, frame in enumerate(frames):
            scaled = scaler.reformat(frame, *kind.size, kind.pixels)
            scaled.pts, scaled.time_base = number, Fraction(1, RATE)
            # The source's own frame types would put keyframes on the cuts.
            scaled.pict_type = av.video.frame.PictureType.NONE
            output.mux(stream.encode(scaled))
        output.mux(stream.encode())
    unfinished.rename(path)


def ensure(folder: Path, name: str) -> Path:
    """The file or folder of this kind, written if it is not there yet."""
    kind = KINDS[name]
    target = folder / kind.name
    paths = [target / f"{n:03}.mp4" for n in range(kind.files)] if kind.files > 1 else [target]
    if not paths[-1].exists():
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        frames = joined_frames(Path(os.environ["SHOTSEEK_DATA"]))
        for path in paths:
            write(path, kind, islice(frames, SECONDS * RATE // kind.files))
    return target


if __name__ == "__main__":
    for wanted in sys.argv[2:] or KINDS:
        print(ensure(Path(sys.argv[1]), wanted), flush=True)
