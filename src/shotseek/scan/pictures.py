"""The second pass: only the chosen frames, at full quality, as the pictures that are stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from shotseek.media.geometry import STORED_SIDE
from shotseek.media.reader import Frame, open_reader
from shotseek.media.stills import pack
from shotseek.media.table import Table, Tick
from shotseek.scan.moments import Plan
from shotseek.values.pictures import RGB, WHOLE, Area, Picture, Role

_NEIGHBOUR_SECONDS = 0.5
_CONTEXT = 1.5
_SMALLEST_CROP, _SMALLEST_CROP_PIXELS = 0.16, 64


def take_pictures(
    path: Path,
    table: Table,
    plans: Sequence[Plan],
    kept: Mapping[int, Frame],
    *,
    neighbours: bool,
    tick: Tick,
) -> list[tuple[Picture, ...]]:
    """Each plan's pictures, keyframe first, or none if its keyframe does not decode.

    The frames that the first pass `kept` are not decoded again.
    """
    orders: dict[int, list[tuple[int, Role]]] = defaultdict(list)
    for index, plan in enumerate(plans):
        orders[plan.keyframe].append((index, Role.KEYFRAME))
        if plan.moving:
            orders[plan.keyframe].append((index, Role.MOTION))
        for frame in _neighbours(table, plan) if neighbours else ():
            orders[frame].append((index, Role.NEIGHBOUR))
    # A crop is shown at full size, and so needs its deblocking.
    cropped = {plan.keyframe for plan in plans if plan.moving}
    kept = {number: frame for number, frame in kept.items() if number not in cropped}
    taken: list[list[Picture]] = [[] for _ in plans]
    with open_reader(path, table, tick=tick) as reader:
        for number, decoded in chain(kept.items(), reader.read(orders.keys() - kept.keys())):
            for index, role in orders.pop(number, ()):
                moving = plans[index].moving
                if role == Role.MOTION and moving:
                    pixels, area = _crop(reader.painter.paint(decoded), moving)
                else:
                    pixels, area = reader.painter.paint(decoded, STORED_SIDE), WHOLE
                taken[index].append(Picture(role, float(table.times[number]), area, pack(pixels)))
    ordered = (tuple(sorted(found, key=lambda p: (p.role, p.time))) for found in taken)
    return [found if found and found[0].role == Role.KEYFRAME else () for found in ordered]


def _neighbours(table: Table, plan: Plan) -> set[int]:
    """The frames half a second before and after the keyframe, kept inside the moment."""
    times = table.times[plan.keyframe] + np.array([-_NEIGHBOUR_SECONDS, _NEIGHBOUR_SECONDS])
    frames = np.searchsorted(table.times, times - 1e-4).clip(plan.frames[0], plan.frames[-1])
    return set(frames.tolist()) - {plan.keyframe}


def _crop(picture: RGB, moving: Area) -> tuple[RGB, Area]:
    """A square round what moved, with some of its surroundings."""
    height, width = picture.shape[:2]
    x, y, wide, tall = np.multiply(moving, (width, height, width, height)).tolist()
    least = max(_SMALLEST_CROP * min(width, height), _SMALLEST_CROP_PIXELS)
    side = round(max(_CONTEXT * max(wide, tall), least))
    across, down = min(side, width), min(side, height)
    left = min(max(round(x + (wide - across) / 2), 0), width - across)
    top = min(max(round(y + (tall - down) / 2), 0), height - down)
    area = left / width, top / height, across / width, down / height
    return picture[top : top + down, left : left + across], area
