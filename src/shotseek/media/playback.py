"""Any video in a form that browsers play, from any point.

Decoders can hang or crash, so the server runs this module as a process that it can kill:
`python -m shotseek.media.playback PATH START [END]` writes a piece of video to standard output,
or without END one frame as a JPEG.
"""

import math
import sys
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
from av.video.reformatter import VideoReformatter

from shotseek.errors import ShotseekError
from shotseek.media.frames import steady_frames
from shotseek.media.opening import open_video
from shotseek.media.packets import stated_rate
from shotseek.media.sound import SAMPLE_RATE, Soundtrack, sound_frame
from shotseek.media.suffixes import PHOTO_SUFFIXES
from shotseek.media.tone import HDR_CURVES
from shotseek.media.writing import BT709, as_yuv, set_size

_SIDE = 960
# Tone mapping is too slow to keep up at the full size.
_HDR_SIDE = 640
_SLOWEST_RATE, _FASTEST_RATE = 10, 31
_AAC_DELAY = 1024
_FRAGMENTS = {
    "movflags": "empty_moov+default_base_moof",
    "frag_duration": "200000",
    "flush_packets": "1",
}
_QUICK_H264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23", "g": "30", **BT709}


def write_piece(path: Path, start: float, end: float, file: BinaryIO) -> None:
    """Fragmented MP4 whose times begin at zero, written as it is made.

    It always has H.264 and AAC without gaps, since a browser stalls on a missing track.
    """
    with open_video(path) as (_, stream):
        rate = _playing_rate(stated_rate(stream))
        side = _HDR_SIDE if stream.cctx.color_trc in HDR_CURVES else _SIDE
    scaler = VideoReformatter()
    with av.open(file, "w", "mp4", _FRAGMENTS) as output, closing(Soundtrack(path, start)) as sound:
        video = output.add_stream("libx264", rate=rate, options=_QUICK_H264)
        audio = output.add_stream("aac", rate=SAMPLE_RATE, options={"aac_coder": "fast"})
        # The encoder's delay takes the place of the first samples, so that both tracks start at 0.
        position = sound.take(_AAC_DELAY).shape[1]
        for tick, picture in enumerate(steady_frames(path, start, end, rate, side)):
            if not tick:
                set_size(video, *picture.shape[1::-1])
            output.mux(video.encode(as_yuv(scaler, picture, video, tick)))
            due = round((tick + 1) / rate * SAMPLE_RATE)
            output.mux(audio.encode(sound_frame(sound.take(due - position), position)))
            position = due
        output.mux([*video.encode(), *audio.encode()])


def write_frame(path: Path, time: float, file: BinaryIO) -> None:
    from shotseek.media import preview, stills  # A piece need not wait for Pillow.

    if path.suffix.lower() in PHOTO_SUFFIXES:
        picture = stills.read_still(path, longest=preview.SIDE)
    else:
        picture = next(steady_frames(path, time, time, Fraction(1), preview.SIDE))
    file.write(preview.to_jpeg(picture))


def _playing_rate(rate: Fraction) -> Fraction:
    """A whole multiple or part of the file's rate, so that motion stays even."""
    return rate * math.ceil(_SLOWEST_RATE / rate) / math.ceil(rate / _FASTEST_RATE)


if __name__ == "__main__":
    try:
        match sys.argv[1:]:
            case [source, first, last]:
                # Standard output may be a pipe, which the muxer must not try to seek in.
                with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as pipe:
                    write_piece(Path(source), float(first), float(last), pipe)
            case [source, first]:
                write_frame(Path(source), float(first), sys.stdout.buffer)
    except ShotseekError as error:
        sys.exit(str(error))
