"""Finding the very frame that a picture was taken from."""

from collections import defaultdict

import numpy as np

from shotseek.trace.candidates import Candidate, candidates
from shotseek.trace.pictures import Luma
from shotseek.trace.sighting import Inspector, Sighting
from shotseek.trace.sources import Sources
from shotseek.values.traces import Match

_ROUNDS = (2, 8, 24, 64)
_PIXELS_READ = 40e6
"""Candidates are read until their frames' sizes sum to this: twenty in full HD."""
_OTHER_VIDEOS = 6
_SAME_SCENE = 0.9


def trace_still(sources: Sources, luma: Luma) -> list[Match]:
    """One match for each video that holds the picture, best first."""
    matches: dict[str, Match] = {}
    for seen in sightings(sources, luma):
        if seen.is_source:
            match = seen.source.match(
                (0, 0), (seen.start, seen.end), 1 - seen.mismatch, seen.window
            )
            matches.setdefault(match.video, match)
    return list(matches.values())


def sightings(sources: Sources, luma: Luma) -> list[Sighting]:
    """The best frame of each likely video, best first. Those that are offline come last."""
    found = candidates(sources.signatures, luma)
    found = [one for one in found if one.error < 4 * found[0].error + 0.03]
    close = [one for one in found if one.error < 1.3 * found[0].error + 0.01]
    inspector = Inspector(luma)
    read = _read(inspector, sources, found, close)
    # A take that was read and rejected outranks an offline one that is less like the query.
    offline = [one for one in close if not sources[one.video].is_readable]
    if offline and offline[0].error > 1.1 * found[0].error:
        return read
    return read + [inspector.unread(sources[one.video], one) for one in offline[:_OTHER_VIDEOS]]


def _read(
    inspector: Inspector, sources: Sources, found: list[Candidate], close: list[Candidate]
) -> list[Sighting]:
    """Decode around more and more candidates, until one frame leaves no doubt."""
    # Several videos may hold the picture, so each close one is read in the first round.
    firsts: dict[int, int] = {}
    for candidate in close:
        firsts.setdefault(candidate.video, candidate.row)
    leading = list(firsts.values())[:_OTHER_VIDEOS]
    queue = sorted(found, key=lambda one: one.row not in leading)
    queue = [one for one in queue if sources[one.video].is_readable]
    sizes = (sources[one.video].video.info for one in queue)
    affordable = np.cumsum([size.width * size.height for size in sizes]) <= _PIXELS_READ
    queue = queue[: max(int(affordable.sum()), _ROUNDS[1])]

    best: dict[int, Sighting] = {}
    done = 0
    for count in _ROUNDS:
        by_video = defaultdict(list)
        for candidate in queue[done : count + len(leading) - 1]:
            by_video[candidate.video].append(candidate)
        done = count + len(leading) - 1
        for key, group in by_video.items():
            seen = inspector.read(sources[key], group)
            if seen and (key not in best or seen.mismatch < best[key].mismatch):
                best[key] = seen
        if any(seen.stands_out and seen.is_source for seen in best.values()):
            break
        if count >= _ROUNDS[1] and all(seen.mismatch > _SAME_SCENE for seen in best.values()):
            break
    read = (seen for seen in best.values() if seen.source.is_readable)
    return sorted(read, key=lambda seen: seen.mismatch)
