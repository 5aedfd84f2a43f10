"""A video's sound as stereo samples, timed like its frames, with silence where it has none."""

import os
from collections.abc import Generator
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

from shotseek.errors import Damaged
from shotseek.media.opening import open_video
from shotseek.media.packets import first_frame

SAMPLE_RATE = 48_000
Samples: TypeAlias = NDArray[np.float32]
"""Shape (2, samples)."""

# Seeks in MPEG-TS land late, and a decoder needs a few packets to settle.
_LEAD_SECONDS = 1.0
# Timestamps are rounded, so only a larger step than this is a real gap.
_JITTER = SAMPLE_RATE // 20


class Soundtrack:
    """Reads on from `start`, in seconds from the first displayed frame."""

    def __init__(self, path: str | os.PathLike[str], start: float) -> None:
        self._runs = _runs(path, start)
        self._run = next(self._runs, None)
        self._position = 0

    def take(self, count: int) -> Samples:
        taken = np.zeros((2, count), np.float32)
        first, end = self._position, self._position + count
        while self._run is not None and self._run[0] < end:
            position, samples = self._run
            low, high = max(position, first), min(position + samples.shape[1], end)
            if low < high:
                taken[:, low - first : high - first] = samples[:, low - position : high - position]
            if position + samples.shape[1] > end:
                break
            self._run = next(self._runs, None)
        self._position = end
        return taken

    def close(self) -> None:
        self._runs.close()


def sound_frame(samples: Samples, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), position
    return frame


def _runs(path: str | os.PathLike[str], start: float) -> Generator[tuple[int, Samples]]:
    """Decoded samples, each run with its position relative to `start`."""
    with open_video(path) as (container, video):
        origin = float((first_frame(container, video).pts or 0) * (video.time_base or 0))
    # Sound that breaks off, or changes its format midway, is no reason to lose the pictures.
    with suppress(Damaged, ValueError), open_video(path) as (container, video):
        track = next((track for track in container.streams.audio if track.cctx), None)
        if track is None:
            return
        if start > _LEAD_SECONDS and video.time_base:
            target = (origin + start - _LEAD_SECONDS) / float(video.time_base)
            container.seek(int(target), stream=video)
        resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        position = None
        for packet in container.demux(track):
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    if frame.time is not None:
                        stated = round((frame.time - origin - start) * SAMPLE_RATE)
                        if position is None or abs(stated - position) > _JITTER:
                            position = stated
                    for run in resampler.resample(frame):
                        position = position or 0
                        yield position, np.nan_to_num(run.to_ndarray()).astype(np.float32)
                        position += run.samples
