"""Test videos whose shots are known."""

from fractions import Fraction

import av
import numpy as np

RATE = 25
SIZE = (160, 120)


def scene(seed, size=SIZE):
    """Coloured rectangles on a colour of its own. Each seed looks like no other."""
    chance = np.random.default_rng(seed)
    width, height = size
    picture = np.empty((height, width, 3), np.uint8)
    picture[:] = chance.integers(30, 226, 3)
    for _ in range(30):
        x, y = chance.integers(0, width), chance.integers(0, height)
        w, h = chance.integers(width // 16, width // 3), chance.integers(height // 16, height // 3)
        picture[y : y + h, x : x + w] = chance.integers(0, 256, 3)
    return picture


def pan(seed, frames, size=SIZE):
    """A slow pan over one scene."""
    width, height = size
    wide = scene(seed, (width + width // 8, height))
    for left in np.linspace(0, width // 8, frames).astype(int):
        yield np.ascontiguousarray(wide[:, left : left + width])


def write_frames(path, frames, rate=RATE, codec="libx264", gop=RATE, options=None, container=None):
    """`container` holds the muxer's options. Keyframes come at a fixed step, as from a camera."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if codec == "libx264":
        options = {"preset": "veryfast", "sc_threshold": "0", "threads": "1", **(options or {})}
    with av.open(str(path), "w", options=container or {}) as output:
        stream = output.add_stream(codec, rate=Fraction(rate), options=options)
        stream.cctx.gop_size = gop
        for number, picture in enumerate(frames):
            if not number:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(picture)
            frame.pts = number
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def write_shots(path, seeds, seconds=2, size=SIZE, rate=RATE, **options):
    """One shot for each seed, each `seconds` long."""
    frames = (frame for seed in seeds for frame in pan(seed, round(seconds * rate), size))
    return write_frames(path, frames, rate, **options)
