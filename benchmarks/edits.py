"""Write edits with known transitions: shared clips joined, then flashed, shaken and crossed.

Usage: python benchmarks/edits.py FOLDER [SEED]. Seed 0 is the set that defaults were chosen on.
"""

import os
import random
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import numpy as np

WIDTH, HEIGHT, RATE = 320, 180, 30
EDITS, SHOTS = 15, 20
KINDS = (*["cut"] * 6, "brief", "closer", "blend", *["dissolve"] * 3, "fade", "wipe")
GOPS = ("keyint=30:scenecut=0", "keyint=30:scenecut=0:bframes=0", "keyint=250")
GRADES = ("plain", "plain", "barred", "plain", "murky")
Y, X = np.mgrid[0 : 1 : HEIGHT * 1j, 0 : 1 : WIDTH * 1j].astype(np.float32)[..., None]
WIPES = (X, 1 - X, Y, (X + Y) / 2, np.hypot(X - 0.5, Y - 0.5) * 2**0.5)


def takes(data: Path, chance: random.Random) -> Iterator[np.ndarray]:
    """Stretches of clips in which no frame differs far more from the last than is usual."""
    clips = sorted(data.glob("activities/*/*.mp4")) + sorted(data.glob("workout/*/*_c01.mp4"))
    scaler = av.video.reformatter.VideoReformatter()
    while True:
        for clip in chance.sample(clips, len(clips)):
            with av.open(clip) as source:
                frames = islice(source.decode(video=0), chance.randint(70, 150))
                scaled = (scaler.reformat(f, WIDTH, HEIGHT, "rgb24", threads=1) for f in frames)
                take = np.array([frame.to_ndarray() for frame in scaled])
            steps = np.abs(np.diff(take[:, ::6, ::6].astype(np.int16), axis=0)).mean(axis=(1, 2, 3))
            jumps = np.flatnonzero(steps > 2.5 * np.percentile(steps, 80) + 4) + 1
            longest = max(np.split(take, jumps), key=len)
            if len(longest) >= 65:
                yield longest


def shifted(frame: np.ndarray, right: int, down: int) -> np.ndarray:
    def mirrored(count: int, shift: int) -> np.ndarray:
        return count - 1 - np.abs((np.arange(count) + shift) % (2 * count - 2) - count + 1)

    return frame[mirrored(HEIGHT, down)][:, mirrored(WIDTH, right)]


def disturb(take: np.ndarray, chance: random.Random) -> str:
    """Add, in mid-shot, something that is not a transition, and return its name."""
    kind = chance.choice(["flash", "shake", "pan", "exposure", "crossing", *["none"] * 4])
    at = len(take) // 2 - 4
    if kind == "flash":
        gain = chance.uniform(1, 4) * (1.3 - WIPES[-1])
        for step in range(chance.randint(1, 4)):
            take[at + step] = (take[at + step] + (take[at + step] + 40.0) * gain).clip(0, 255)
            gain = gain / 2
    elif kind == "shake":
        for frame in take[at - 6 : at + 14]:
            frame[:] = shifted(frame, chance.randint(-14, 14), chance.randint(-10, 10))
    elif kind == "pan":
        path = chance.uniform(0.5, 1) * WIDTH * (1 - np.cos(np.linspace(0, np.pi, 12))) / 2
        for step, frame in enumerate(take[at:]):
            blur = np.linspace(path[min(max(step - 1, 0), 11)], path[min(step, 11)], 8)[4:]
            frame[:] = np.mean([shifted(frame, int(x), 0) for x in set(blur.round())], axis=0)
    elif kind == "exposure":
        gain, length = chance.choice([0.45, 0.6, 1.5, 2.0]), chance.choice([1, 1, 6, 15])
        for step, frame in enumerate(take[at:]):
            frame[:] = (frame * np.float32(gain ** min(1, (step + 1) / length))).clip(0, 255)
    elif kind == "crossing":
        reach, colour = chance.uniform(0.3, 0.7), np.array([chance.randint(10, 90) for _ in "rgb"])
        for step, middle in enumerate(np.linspace(-reach, 1 + reach, chance.randint(6, 14))):
            cover = ((reach - np.abs(X + 0.2 * Y - 0.1 - middle)) * 12).clip(0, 1)
            take[at + step] = take[at + step] * (1 - cover) + cover * colour * (0.7 + 0.6 * Y)
    return kind


def mixed(kind: str, old: np.ndarray, new: np.ndarray, chance: random.Random) -> np.ndarray:
    share = np.linspace(0, 1, len(old) + 2, dtype=np.float32)[1:-1, None, None, None]
    if kind == "fade":
        blank = np.float32(chance.choice([0, 0, 255]))
        shown = (np.abs(share - 0.5) * 2.2 - 0.1).clip(0, 1)
        return (np.where(share < 0.5, old, new) * shown + blank * (1 - shown)).astype(np.uint8)
    if kind == "wipe":
        share = ((share - chance.choice(WIPES)) * 30 + 0.5).clip(0, 1)
    return (old * (1 - share) + new * share).astype(np.uint8)


def closer(take: np.ndarray) -> np.ndarray:
    """The same scene from a second, tighter camera."""
    rows, columns = (np.arange(side) * 3 // 5 + side // 6 for side in (HEIGHT, WIDTH))
    return take[:, rows][:, :, columns]


def edit(source: Iterator[np.ndarray], chance: random.Random, pace: int) -> tuple[list, list[str]]:
    """The frames, and a line of truth for each transition. No shot is longer than `pace`."""
    frames, truth, spare = list(next(source)), [], 25
    for _ in range(SHOTS):
        kind = chance.choice(KINDS)
        take = next(source)
        if kind == "brief":
            truth.append(f"{len(frames)},{len(frames)},cut,{kind}")
            frames.extend(next(source)[: chance.randint(3, 8)])
        if kind == "closer":
            truth.append(f"{len(frames)},{len(frames)},cut,cut")
            frames.extend(take[:20])
            take = closer(take[30:])
        take = take[:pace]
        if kind in ("cut", "brief", "closer"):
            trouble = disturb(take, chance) if len(take) >= 65 else "none"
            truth.append(f"{len(frames)},{len(frames)},cut,{kind} {trouble}")
            frames.extend(take)
            spare = len(take) // 2 - 12 if trouble != "none" else len(take) - 8
        else:
            longest = min(60, spare, len(take) - 20)
            length = chance.randint(1, 5) if kind == "blend" else chance.randint(6, max(6, longest))
            truth.append(f"{len(frames) - length},{len(frames) - 1},gradual,{kind}")
            frames[-length:] = mixed(kind, np.array(frames[-length:]), take[:length], chance)
            frames.extend(take[length:])
            spare = len(take) - length - 10
    return frames, truth


def write(path: Path, frames: list, gop: str, grade: str) -> None:
    scaler = av.video.reformatter.VideoReformatter()
    with av.open(path, "w", "mp4") as output:
        options = {"preset": "superfast", "crf": "24", "x264-params": gop}
        stream = output.add_stream("libx264", rate=RATE, options=options)
        stream.cctx.width, stream.cctx.height, stream.cctx.thread_count = WIDTH, HEIGHT, 1
        for number, picture in enumerate(frames):
            if grade == "murky":
                picture = (picture * 0.1 + picture[..., 1:2] * 0.25 + 10).astype(np.uint8)
            elif grade == "barred":
                picture[:28] = picture[-28:] = 0
                picture[34:58, 260:310] = 255 * (np.arange(50) // 6 % 2)[:, None]
            frame = scaler.reformat(
                av.VideoFrame.from_ndarray(picture), format="yuv420p", threads=1
            )
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())


def ensure(folder: Path, seed: int) -> Path:
    """The folder of edits and truth files, written if it is not complete yet."""
    if not (folder / f"{EDITS - 1:02}.cuts.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        chance = random.Random(seed)
        source = takes(Path(os.environ["SHOTSEEK_DATA"]), chance)
        for number in range(EDITS):
            frames, truth = edit(source, chance, 40 if number % 4 == 1 else 150)
            write(folder / f"{number:02}.mp4", frames, GOPS[number % 3], GRADES[number % 5])
            lines = ["first_frame,last_frame,kind,note", *truth, ""]
            (folder / f"{number:02}.cuts.csv").write_text("\n".join(lines))
    return folder


if __name__ == "__main__":
    print(ensure(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))
