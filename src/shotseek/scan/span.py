"""One span of a video, as moments with their stored pictures and as signatures."""

import math
import os
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path

import numpy as np

from shotseek.media.reader import Reader, open_reader
from shotseek.media.table import Tick, no_tick
from shotseek.scan.hints import regular_frames
from shotseek.scan.moments import Plan, plan_moments
from shotseek.scan.pictures import take_pictures
from shotseek.scan.sampling import sample
from shotseek.scan.source import Span
from shotseek.values.videos import Moment, ScannedSpan
from shotseek.vision.signature import PER_SECOND, signatures
from shotseek.vision.timeline import Timeline
from shotseek.vision.transitions import find_transitions

_SIGNATURE_BATCH = 256
_EARLY_SECONDS = 0.12


def scan_span(
    path: str | os.PathLike[str], span: Span, neighbours: bool = False, *, tick: Tick = no_tick
) -> ScannedSpan:
    """A span in which nothing decodes has no moments, and says so in `damage`."""
    table = span.table
    with open_reader(Path(path), table, rough=True, keeps=True, tick=tick) as reader:
        timeline = sample(reader, table, watched=span.own)
    regular = regular_frames(table)
    cheap = set(table.keyframes.tolist())
    plans = plan_moments(timeline, set(regular), span.own, find_transitions(timeline), cheap)
    pictures = take_pictures(
        Path(path), table, plans, reader.kept, neighbours=neighbours, tick=tick
    )
    times = timeline.times
    moments = tuple(
        Moment(times[plan.frames.start], times[plan.frames.stop], plan.begins_shot, taken)
        for plan, taken in zip(plans, pictures, strict=True)
        if taken
    )
    if moments and not span.offset + span.own.start:
        moments = (replace(moments[0], begins_shot=True), *moments[1:])
    signed = _signed_frames(timeline, regular, span.own, plans)
    batches = (signed[at : at + _SIGNATURE_BATCH] for at in range(0, len(signed), _SIGNATURE_BATCH))
    codes = (signatures(np.array([timeline.looks[f].luma for f in batch])) for batch in batches)
    return ScannedSpan(
        moments=moments,
        signature_times=tuple(times[frame] for frame in signed),
        signatures=b"".join(batch.tobytes() for batch in codes),
        damage=_damage(reader, span, regular),
    )


def _signed_frames(
    timeline: Timeline, regular: list[int], own: range, plans: list[Plan]
) -> list[int]:
    """Frames at about the signatures' rate, and one in any moment that falls between two."""
    signed, due = [], -math.inf
    for frame in regular:
        if frame in own and frame in timeline.looks and (time := timeline.times[frame]) >= due:
            signed.append(frame)
            due = max(due, time - _EARLY_SECONDS) + 1 / PER_SECOND
    missed = [
        plan.keyframe
        for plan in plans
        if bisect_left(signed, plan.frames.start) == bisect_left(signed, plan.frames.stop)
    ]
    return sorted(signed + missed)


def _damage(reader: Reader, span: Span, regular: list[int]) -> str | None:
    lost = reader.lost.intersection(regular)
    watched = [frame for frame in regular if frame in span.own]
    # A lone packet that shows nothing is normal in some codecs. Several in a row are not.
    runs = {
        a for a, b, c in zip(watched, watched[1:], watched[2:], strict=False) if {a, b, c} <= lost
    }
    damaged = [frame for frame in reader.damaged | runs if frame in span.own]
    if not damaged and not lost.issuperset(watched):
        return None
    return f"the picture is damaged at {span.table.times[min(damaged or span.own)]:.1f} s"
