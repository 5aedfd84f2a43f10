"""A label table or folder, tied to the library's videos, with a report of how it was read."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shotseek.errors import ShotseekError, UsageError
from shotseek.store.labels import LabelRow
from shotseek.store.paths import absolute, decoded
from shotseek.store.snapshot import Snapshot
from shotseek.tagging.names import MAX_TAG_LENGTH, MAX_TAGS, Spellings, folded, listed, tidy
from shotseek.tagging.reading.matching import Files
from shotseek.tagging.reading.sheets import read_bytes
from shotseek.tagging.reading.statements import Statement, Statements, read_folders, read_table
from shotseek.values.tags import BY_FOLDER, LabelOptions, LabelReport, TagCount

_JOINED = re.compile(r" and |[&+/?]")


@dataclass
class _Clip:
    """The sum of the rows that name one video."""

    path: Path
    yes: set[str] = field(default_factory=set)
    no: set[str] = field(default_factory=set)
    complete: bool = False
    site: str = ""


def indexed_files(snapshot: Snapshot) -> Files:
    held: dict[Path, list[str]] = defaultdict(list)
    for video in reversed(snapshot.videos()):
        for path in video.paths:
            held[path].append(video.id)
    for path, videos in held.items():
        if videos[1:] and (key := snapshot.key_at(path)) is not None:
            videos.sort(key=snapshot.video(key).id.__ne__)
    return Files(dict(held))


def understand(
    source: Path,
    data: bytes | None,
    files: Files,
    options: LabelOptions,
    known_tags: Sequence[str],
    before: Mapping[str, LabelRow],
) -> tuple[LabelReport, list[LabelRow]]:
    """`before` is what the same source said last time. With `data`, `source` is only a name."""
    if options.root and not options.root.is_dir():
        raise UsageError(f"{options.root} is not a folder. Give --root the clips' folder.")
    base = absolute(options.root) if options.root else None
    if data is None and source.is_dir():
        found, base = read_folders(source, files), source
    else:
        base = base or (source.parent if data is None else None)
        found = read_table(
            source.name, read_bytes(source) if data is None else data, files, options
        )
    written = Counter(tag for row in found.rows for tag in (*row.yes, *row.no))
    spelling = Spellings([*known_tags, *(tag for tag, _ in written.most_common())])
    clips = _gather(found, files, base, options, spelling, before)
    tags = sorted({tag for clip in clips.values() for tag in clip.yes | clip.no})
    if len({*tags, *known_tags}) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
        raise ShotseekError(
            f"{source.name}: a library holds up to {MAX_TAGS:,} tags of {MAX_TAG_LENGTH} "
            f"characters each. Is this the right reading: {found.layout}? Else give --tag-column."
        )
    found.notes += [f'Read "{text}" as "{tag}".' for text, tag in spelling.merged.items()]
    found.problems += _doubtful_tags(source.name, tags)
    rows = [_row(video, clip, len(tags)) for video, clip in clips.items()]
    report = LabelReport(
        name=source.name,
        layout=found.layout,
        rows=len(found.rows),
        clips=len(rows),
        groups=len({row.site for row in rows} - {""}),
        tags=_counts(tags, rows),
        problems=tuple(found.problems),
        notes=tuple(found.notes),
        columns=found.columns,
    )
    return report, rows


def _gather(
    found: Statements,
    files: Files,
    base: Path | None,
    options: LabelOptions,
    spelling: Spellings,
    before: Mapping[str, LabelRow],
) -> dict[str, _Clip]:
    said = [row for row in found.rows if row.yes or row.no or row.complete]
    if silent := len(found.rows) - len(said):
        found.notes.append(
            f'Rows left unlabelled, as they give no answer: {silent:,}. Write "none" for a clip '
            "that has no tag."
        )
    located = {video: path for path, videos in files.videos.items() for video in videos}
    matches = files.match((row.clip for row in said if row.video not in located), base)
    unmatched = any(isinstance(match, str) for match in matches.values())
    former = _former_matches(matches, base, before, located) if unmatched else {}
    by_folder = options.group_column == BY_FOLDER and not any(row.group for row in said)
    yes_at: dict[str, set[str]] = defaultdict(set)
    for row in said:
        yes_at[row.clip].update(map(spelling, row.yes))
    site = Spellings()
    clips: dict[str, _Clip] = {}
    for row in said:
        path = located.get(row.video) or matches[row.clip]
        video = row.video
        if isinstance(path, str):
            if row.clip not in former:
                found.problems.append(f'{row.place}: "{tidy(row.clip)}" {path}')
                continue
            # The old path is stored again, so that the next reading finds it too.
            path, video = former[row.clip]
            found.notes.append(f"{row.place}: kept for the video that is now {located[video]}.")
        if video not in located:
            video = _meant(files.videos[path], yes_at[row.clip], before)
            if video != files.videos[path][0]:
                found.notes.append(f"{row.place}: kept for the video that {path} held before.")
        clip = clips.setdefault(video, _Clip(path))
        group = str(path.parent) if by_folder else row.group
        clip.site = clip.site or (site(group) if folded(group) else "")
        clip.complete |= row.complete and not options.partial
        _add_answers(clip, row, spelling, found.problems)
    return clips


def _former_matches(
    names: Iterable[str], base: Path | None, before: Mapping[str, LabelRow], indexed: Container[str]
) -> dict[str, tuple[Path, str]]:
    """The path and the video that each name meant when the source was last read."""
    once = Files({decoded(row.path): [video] for video, row in before.items() if video in indexed})
    matches = once.match(names, base).items()
    return {name: (path, once.videos[path][0]) for name, path in matches if isinstance(path, Path)}


def _doubtful_tags(name: str, tags: Sequence[str]) -> Iterator[str]:
    """Such as "deer and fox" or "fox?", whose clips would count as a no for deer and for fox."""
    known = set(map(folded, tags))
    for tag in tags:
        parts = {part.strip() for part in _JOINED.split(folded(tag))} - {""}
        if parts and parts != {folded(tag)} and parts <= known:
            yield (
                f'{name}: "{tag}" was read as a tag of its own. Part tags with ";", and leave a '
                "doubtful clip's cell blank."
            )


def _meant(videos: Sequence[str], yes: set[str], before: Mapping[str, LabelRow]) -> str:
    """A card may reuse a name. An unchanged row still speaks of the video that it first named."""
    unchanged = (video for video in videos if video in before and yes == set(before[video].yes))
    return next(unchanged, videos[0])


def _add_answers(clip: _Clip, row: Statement, spelling: Spellings, problems: list[str]) -> None:
    clip.yes.update(map(spelling, row.yes))
    clip.no.update(map(spelling, row.no))
    if both := clip.yes & clip.no:
        clip.no -= both
        problems.append(
            f'{row.place}: "{tidy(row.clip)}" has both a yes and a no for {listed(sorted(both))}. '
            "The yes counts. Remove one."
        )


def _row(video: str, clip: _Clip, tags: int) -> LabelRow:
    complete = clip.complete or len(clip.yes) + len(clip.no) == tags
    no = () if complete else tuple(sorted(clip.no))
    return LabelRow(video, os.fsencode(clip.path), tuple(sorted(clip.yes)), no, complete, clip.site)


def _counts(tags: Sequence[str], rows: Sequence[LabelRow]) -> tuple[TagCount, ...]:
    yes = Counter(tag for row in rows for tag in row.yes)
    no = Counter(tag for row in rows for tag in row.no)
    no.subtract(tag for row in rows if row.complete for tag in row.yes)
    complete = sum(row.complete for row in rows)
    return tuple(TagCount(tag, yes[tag], no[tag] + complete) for tag in tags)
