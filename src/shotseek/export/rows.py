"""Results as the rows of a table, under a header."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields

from shotseek.export.pieces import Result
from shotseek.values.tags import ClipTag
from shotseek.values.videos import VideoStatus

_ABOUT_CLIP = ("path", "folder", "file", "recorded", "state", "reason")
_VERDICT = ("tag", "present", "probability", "source", "start", "end", "time")


def table_of(results: Sequence[Result], clips: Sequence[VideoStatus] | None) -> list[list[object]]:
    tags = [result for result in results if isinstance(result, ClipTag)]
    if tags or clips is not None:
        return [[*_ABOUT_CLIP, *_VERDICT], *_tag_rows(tags, clips or ())]
    kinds = dict.fromkeys(map(type, results))
    own = [field.name for kind in kinds for field in fields(kind)]
    names = list(dict.fromkeys(["path", "start", "end", *own]))
    return [[*names], *([getattr(result, name, None) for name in names] for result in results)]


def _tag_rows(tags: Sequence[ClipTag], clips: Sequence[VideoStatus]) -> Iterator[list[object]]:
    """A row for each clip and tag, and one for each clip that has no tag."""
    by_video = defaultdict(list)
    for tag in tags:
        by_video[tag.video].append(tag)
    for clip in clips:
        found = by_video.pop(clip.id or "", [])
        path = found[0].path if found else clip.path
        about = [path, path.parent, path.name, clip.recorded, clip.state, clip.reason]
        yield from ([*about, *_verdict(tag)] for tag in found)
        if not found:
            yield about + [None] * len(_VERDICT)
    for tag in (tag for found in by_video.values() for tag in found):
        yield [tag.path, tag.path.parent, tag.path.name, None, None, None, *_verdict(tag)]


def _verdict(tag: ClipTag) -> list[object]:
    best = tag.moments[0] if tag.moments else None
    times = [best.start, best.end, best.time] if best else [None] * 3
    return [tag.tag, tag.present, tag.score, tag.source, *times]
