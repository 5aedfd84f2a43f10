"""The pieces, one after another, as one video."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.export.pieces import Piece
from shotseek.export.timecode import editing_rate, rate_name
from shotseek.media.geometry import fit
from shotseek.media.reel import Cut, write_reel

_LONGEST_SIDE = 1920
_FASTEST = 60
_DEFAULT_RATE = Fraction(25)


def write(pieces: Sequence[Piece], title: str, file: Path) -> list[str]:
    if offline := next((piece.source for piece in pieces if not piece.source.online), None):
        state = "now holds another video" if offline.lost_its_name else "is offline"
        raise ShotseekError(
            f"{offline.path} {state}, and a video needs the original frames. Connect its drive, "
            "index its new place, or export a timeline."
        )
    infos = {piece.source.info for piece in pieces}
    rates = {editing_rate(info.rate) for info in infos if not info.is_photo}
    fastest = max(rates, default=_DEFAULT_RATE)
    rate = fastest / math.ceil(fastest / _FASTEST)
    size = _size(pieces)
    write_reel(file, [_cut(piece, size) for piece in pieces], size, rate, title)
    if rates - {rate}:
        return [
            f"The video runs at {rate_name(rate)} frames a second, so clips of other rates repeat "
            "or skip frames."
        ]
    return []


def _size(pieces: Sequence[Piece]) -> tuple[int, int]:
    """The largest of the sources whose shape is on screen the longest."""
    seconds: dict[float, float] = defaultdict(float)
    sizes = defaultdict(list)
    for piece in pieces:
        info = piece.source.info
        shape = round(info.width / info.height, 1)
        seconds[shape] += piece.end - piece.start
        sizes[shape].append((info.width, info.height))
    return fit(max(sizes[max(seconds, key=seconds.__getitem__)]), _LONGEST_SIDE)


def _cut(piece: Piece, size: tuple[int, int]) -> Cut:
    info = piece.source.info
    scale = min(size[0] / info.width, size[1] / info.height)
    longest = round(scale * max(info.width, info.height))
    return Cut(piece.source.path, piece.start, piece.end, info.is_photo, longest, piece.place)
