"""Ranked runs as the hits that people see."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from shotseek.arrays import Mask, Rows
from shotseek.search.ranking import Ranking
from shotseek.store.snapshot import Snapshot
from shotseek.values.hits import Hit
from shotseek.values.pictures import Area, Box
from shotseek.values.videos import Video


def as_hits(
    snapshot: Snapshot,
    ranking: Ranking,
    yes: Rows,
    locate: Callable[[Snapshot, Rows], list[Area]] | None,
    folder: Path | None,
) -> list[Hit]:
    moments = ranking.moments
    scores = ranking.scores.at(moments.places[[run.peak for run in ranking.runs]])
    rows, weak = scores.rows, ranking.scorer.are_weak(scores)
    areas = {n: tuple(area) for n, area in enumerate(scores.areas) if not np.isnan(area[0])}
    if locate:
        areas = dict(enumerate(locate(snapshot, rows)))
    hits = []
    for number, run in enumerate(ranking.runs):
        keyframe, area = int(moments.keyframes[run.peak]), areas.get(number)
        video = snapshot.video(moments.timeline.videos[run.peak])
        hits.append(
            Hit(
                id=snapshot.hit_id(keyframe),
                path=_path(snapshot, video, folder),
                start=float(moments.pictures["start"][run.start]),
                end=float(moments.pictures["end"][run.stop - 1]),
                time=float(moments.pictures["time"][run.peak]),
                score=run.score,
                video=video.id,
                width=video.info.width,
                height=video.info.height,
                box=area and _box(area, snapshot.pictures["box"][rows[number]].tolist(), video),
                weak=bool(weak[number]) and keyframe not in yes,
            )
        )
    return hits


def newest_videos(snapshot: Snapshot, allowed: Mask, page: slice, folder: Path | None) -> list[Hit]:
    """The middle moment of each video, the last indexed first."""
    table = snapshot.pictures
    hits = []
    for key in np.flatnonzero(np.bincount(table["video"][allowed]))[::-1][page].tolist():
        rows = snapshot.rows_of(key)
        rows = rows[allowed[rows]]
        row = int(rows[len(rows) // 2])
        video, moment = snapshot.video(key), table[row - table["rank"][row]]
        start, end, time = (float(moment[name]) for name in ("start", "end", "time"))
        path, size = _path(snapshot, video, folder), (video.info.width, video.info.height)
        hits.append(Hit(snapshot.hit_id(row), path, start, end, time, 0.0, video.id, *size))
    return hits


def _path(snapshot: Snapshot, video: Video, folder: Path | None) -> Path:
    """Of several copies, one in the folder that was asked for, else one that is plugged in."""
    if len(video.paths) == 1:
        return video.paths[0]
    inside = (path for path in video.paths if folder and path.is_relative_to(folder))
    return next(inside, None) or snapshot.locate(video.key) or video.paths[0]


def _box(area: Area, crop: Area, video: Video) -> Box:
    """`area` is a part of a stored picture, which is the part `crop` of the frame."""
    (x, y, w, h), (crop_x, crop_y, crop_w, crop_h) = map(float, area), crop
    width, height = video.info.width, video.info.height
    left, right = (round((crop_x + side * crop_w) * width) for side in (x, x + w))
    top, bottom = (round((crop_y + side * crop_h) * height) for side in (y, y + h))
    left, top = min(left, width - 1), min(top, height - 1)
    return left, top, max(min(right, width) - left, 1), max(min(bottom, height) - top, 1)
