"""The state of each video and file of a library."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from shotseek.store.paths import UNDER, decoded, under
from shotseek.store.snapshot import Snapshot
from shotseek.store.stamps import Stamp
from shotseek.values.reports import CHANNELS, Summary
from shotseek.values.videos import State, Video, VideoStatus

_UNFINISHED = "Indexing has not finished. The next `index` carries on."
_OFFLINE = "The file is not there now. Connect its drive, or index the place it has moved to."


def statuses(snapshot: Snapshot) -> list[VideoStatus]:
    """One for each video, however many copies it has, and one for each file that gave none."""
    online = defaultdict(list)
    faults = {}
    found = []
    for name, *stamp, key, state, reason, _ in snapshot.db.execute("SELECT * FROM files"):
        if key is None:
            if os.path.lexists(name):
                found.append(_without_video(name, state, reason))
        elif Stamp(*stamp).is_at(name):
            online[key].append(decoded(name))
        if key is not None and reason:
            faults[key] = reason
    shortfalls = _shortfalls(snapshot)
    for video in snapshot.videos():
        reason = shortfalls.get(video.key) and faults.get(video.key, shortfalls[video.key])
        found.append(_of_video(video, online[video.key], reason))
    return sorted(found, key=lambda status: os.fspath(status.path))


def problems_under(snapshot: Snapshot, roots: Sequence[Path]) -> list[VideoStatus]:
    """Files at or under these paths that are there, but not wholly indexed."""
    query = f"""
        SELECT path, video, state, reason FROM files WHERE {UNDER} AND (reason IS NOT NULL
        OR video IN (SELECT key FROM videos WHERE damage IS NOT NULL OR spans_done < spans))
    """
    shortfalls = _shortfalls(snapshot)
    found = {}
    for root in roots:
        for name, key, state, reason in snapshot.db.execute(query, under(root)):
            if not os.path.lexists(name):
                continue
            if key in shortfalls:
                video = snapshot.video(key)
                found[name] = _of_video(video, [decoded(name)], reason or shortfalls[key])
            else:
                found[name] = _without_video(name, state or "failed", reason)
    return [found[name] for name in sorted(found)]


def summary(snapshot: Snapshot, folder: Path) -> Summary:
    videos = snapshot.videos()
    pictures = len(snapshot.pictures)
    files = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    return Summary(
        library=folder,
        videos=sum(video.moments > 0 for video in videos),
        states=dict(Counter(status.state for status in statuses(snapshot))),
        duration=sum(video.info.duration for video in videos),
        shots=sum(video.shots for video in videos),
        moments=sum(video.moments for video in videos),
        channels={name: snapshot.covered(name) / (pictures or 1) for name in CHANNELS},
        bytes=sum(map(_size, files)),
    )


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except FileNotFoundError:
        return 0


def _shortfalls(snapshot: Snapshot) -> dict[int, str]:
    found = snapshot.db.execute(
        "SELECT key, iif(spans_done < spans, ?, damage) FROM videos "
        "WHERE damage IS NOT NULL OR spans_done < spans",
        (_UNFINISHED,),
    )
    return dict(found.fetchall())


def _without_video(name: bytes, state: State, reason: str) -> VideoStatus:
    return VideoStatus(decoded(name), state, reason, paths=(decoded(name),))


def _of_video(video: Video, online: Sequence[Path], reason: str | None) -> VideoStatus:
    state: State = "ready"
    if not online:
        state, reason = "offline", _OFFLINE
    elif reason:
        state = "partial" if video.moments or reason == _UNFINISHED else "failed"
    info = video.info
    return VideoStatus(
        path=(online or video.paths)[0],
        state=state,
        reason=reason,
        duration=info.duration,
        width=info.width,
        height=info.height,
        timecode=info.timecode,
        shots=video.shots,
        moments=video.moments,
        id=video.id,
        recorded=info.recorded,
        paths=video.paths,
    )
