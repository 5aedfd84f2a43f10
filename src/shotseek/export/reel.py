"""The pieces, one after another, as one video."""

import math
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
        raise ShotseekError(
            f"{offline.path} is offline, and a video needs its frames. Connect its drive, or "
            "export a timeline."
        )
    infos = {piece.source.info for piece in pieces}
    rates = {editing_rate(info.rate) for info in infos if not info.is_photo}
    fastest = max(rates, default=_DEFAULT_RATE)
    rate = fastest / math.ceil(fastest / _FASTEST)
    largest = max(infos, key=lambda info: (not info.is_photo, info.width * info.height, info.width))
    size = fit((largest.width, largest.height), _LONGEST_SIDE)
    cuts = [
        Cut(piece.source.path, piece.start, piece.end, piece.source.info.is_photo, piece.place)
        for piece in pieces
    ]
    write_reel(file, cuts, size, rate, title)
    if rates - {rate}:
        return [
            f"The video runs at {rate_name(rate)}, so clips of other rates repeat or skip frames."
        ]
    return []
