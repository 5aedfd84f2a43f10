"""A photo, as a video of one moment."""

import hashlib
import os
from fractions import Fraction
from pathlib import Path

from shotseek.media.geometry import STORED_SIDE
from shotseek.media.small import shrink_picture
from shotseek.media.stills import pack, read_still, read_still_header
from shotseek.media.table import Tick, no_tick
from shotseek.values.pictures import WHOLE, Picture, Role
from shotseek.values.videos import Moment, ScannedSpan, VideoInfo
from shotseek.vision.signature import signatures


def scan_photo(
    path: str | os.PathLike[str], *, tick: Tick = no_tick
) -> tuple[str, VideoInfo, ScannedSpan]:
    """Its content id, which is a hash of its pixels and so outlives a metadata edit."""
    (width, height), codec, taken = read_still_header(Path(path))
    tick()
    pixels = read_still(path, longest=STORED_SIDE)
    digest = hashlib.blake2b(f"{width}x{height}".encode() + pixels.tobytes(), digest_size=8)
    moment = Moment(0.0, 0.0, True, (Picture(Role.KEYFRAME, 0.0, WHOLE, pack(pixels)),))
    return (
        digest.hexdigest(),
        VideoInfo(width, height, 0.0, Fraction(0), codec, recorded=taken),
        ScannedSpan((moment,), (0.0,), signatures(shrink_picture(pixels)[None]).tobytes()),
    )
