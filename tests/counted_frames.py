"""Videos with each frame's number drawn in it, and a beep that marks one frame."""

from fractions import Fraction

import av
import numpy as np

BITS = 12
SAMPLE_RATE = 48_000
BEEP_FRAME = 20


def drawn(number, size):
    bits = (number >> np.arange(BITS) & 1) * 200 + 25
    row = bits[np.arange(size[0]) * BITS // size[0]].astype(np.uint8)
    return np.tile(row[None, :, None], (size[1], 1, 3))


def number_in(picture):
    height, width = picture.shape[:2]
    stripes = picture[height // 2, (2 * np.arange(BITS) + 1) * width // (2 * BITS), 1] > 128
    return int(stripes @ (1 << np.arange(BITS)))


def write_counted(path, rate, frames=60, *, timecode=None, sound=True, first=0, size=(96, 54)):
    rate, mxf = Fraction(rate), path.suffix == ".mxf"
    with av.open(str(path), "w") as output:
        if timecode:
            output.metadata["timecode"] = timecode
        options = {"qmax": "3"} if mxf else {"preset": "veryfast", "g": "12", "threads": "1"}
        video = output.add_stream("mpeg2video" if mxf else "libx264", rate=rate, options=options)
        video.cctx.width, video.cctx.height = size
        if sound:
            audio = output.add_stream("pcm_s16le", rate=SAMPLE_RATE, layout="stereo")
        for number in range(frames):
            frame = av.VideoFrame.from_ndarray(drawn(first + number, size))
            frame.pts = number
            output.mux(video.encode(frame))
            if sound:
                output.mux(audio.encode(_sound(number, rate)))
        output.mux(video.encode())
    return path


def _sound(number, rate):
    first, stop = (round(frame * SAMPLE_RATE / rate) for frame in (number, number + 1))
    tone = np.sin(np.arange(first, stop) / 8) * 20_000 * (number == BEEP_FRAME)
    frame = av.AudioFrame.from_ndarray(tone.repeat(2)[None].astype(np.int16), "s16", "stereo")
    frame.sample_rate, frame.pts = SAMPLE_RATE, first
    return frame


def numbers_in(path):
    with av.open(str(path)) as container:
        return [number_in(frame.to_ndarray(format="rgb24")) for frame in container.decode(video=0)]
