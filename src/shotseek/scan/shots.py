"""A video's shots, from the transitions that each of its spans finds."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from shotseek.media.table import Tick, no_tick
from shotseek.scan.source import Source, Span
from shotseek.values.transitions import Transition
from shotseek.values.videos import Shot


def load_kernels(*, tick: Tick = no_tick) -> None:
    """Takes most of a second, which a worker may as well spend while another probes."""
    import numpy as np

    from shotseek.media.small import shrink_picture

    shrink_picture(np.zeros((16, 16, 3), np.uint8))


def span_transitions(
    path: str | os.PathLike[str], span: Span, *, tick: Tick = no_tick
) -> tuple[Transition, ...]:
    """Those that touch the span, in the file's frame numbers. Decodes as little as it can."""
    # The process that only joins the results has no use for Numba.
    from shotseek.media.reader import open_reader
    from shotseek.scan.sampling import sample
    from shotseek.vision.transitions import find_transitions

    with open_reader(Path(path), span.table, rough=True, tick=tick) as reader:
        timeline = sample(reader, span.table, watched=range(0))
    return tuple(
        replace(found, first=found.first + span.offset, last=found.last + span.offset)
        for found in find_transitions(timeline)
        if found.first < span.own.stop and found.last >= span.own.start
    )


def join_shots(
    path: str | os.PathLike[str], source: Source, transitions: Iterable[Iterable[Transition]]
) -> list[Shot]:
    """A gradual transition is divided at its middle, so the shots cover every frame."""
    joined: list[Transition] = []
    for transition in sorted((t for found in transitions for t in found), key=lambda t: t.first):
        # Both spans report one that crosses their border.
        if joined and transition.first <= joined[-1].last:
            transition = joined.pop().joined(transition)
        joined.append(transition)
    times = [
        time for s in source.spans for time in s.table.times[s.own.start : s.own.stop].tolist()
    ]
    times.append(source.spans[-1].end)
    firsts = [0, *(transition.frame for transition in joined)]
    kinds: list[Literal["start", "cut", "gradual"]] = ["start"]
    kinds.extend("gradual" if transition.gradual else "cut" for transition in joined)
    file = Path(path).absolute()
    return [
        Shot(file, times[first], times[stop], first, stop - 1, kind)
        for first, stop, kind in zip(firsts, [*firsts[1:], len(times) - 1], kinds, strict=True)
    ]
