"""Taking in what people say, and writing it out again."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from shotseek.errors import UsageError
from shotseek.store import labels, tag_models
from shotseek.store.folder import Store
from shotseek.store.paths import absolute
from shotseek.tagging.answers import NO, UNKNOWN, YES, Answers
from shotseek.tagging.names import MAX_TAGS, Spellings, checked_tag, find_tag
from shotseek.values.tags import TAG_PREFIX, LabelOptions, LabelReport

_CELLS: dict[int, int | str] = {YES: 1, NO: 0, UNKNOWN: "?"}


def read_labels(
    store: Store, source: Path, data: bytes | None, options: LabelOptions, keep: bool
) -> LabelReport:
    """A source that labels no indexed video changes nothing, whatever it said before."""
    from shotseek.tagging.reading.labels import indexed_files, understand

    source = absolute(source) if data is None else Path(source.name)
    name = os.fsencode(source)
    with store.decisions(write=False) as db:
        # A table may respell the tags that are its alone.
        known = labels.all_tags(db, but=name)
        before = {row.video: row for _, row in labels.label_rows(db, name)}
    with store.snapshot() as snapshot:
        files = indexed_files(snapshot)
    report, rows = understand(source, data, files, options, known, before)
    if keep and report.tags:
        indexed = {video for videos in files.videos.values() for video in videos}
        # A forgotten video's row cannot match, and its labels must wait for its return.
        waiting = [row for video, row in before.items() if video not in indexed]
        tags = {count.tag for count in report.tags}
        with store.decisions() as db:
            undeleted = set(labels.source_tags(db).get(name, ()))
            tags |= undeleted.intersection(tag for row in waiting for tag in row.yes)
            labels.replace_source(db, name, sorted(tags), rows + waiting)
    return report


def answer(store: Store, clips: Iterable[str], tag: str, present: bool | None) -> None:
    paths = {}
    with store.snapshot() as snapshot:
        for clip in clips:
            video = snapshot.known_video(clip.partition("@")[0].strip())
            paths[video.id] = video.paths[0]
    with store.decisions() as db:
        known = labels.all_tags(db)
        name = Spellings(known)(checked_tag(tag))
        if name not in known and len(known) >= MAX_TAGS:
            raise UsageError(f"A library holds up to {MAX_TAGS:,} tags. Delete one first.")
        labels.correct(db, name, paths, present)


def delete_tag(store: Store, tag: str) -> None:
    with store.decisions() as db:
        name = find_tag(tag, labels.all_tags(db))
        labels.delete_answers(db, name)
        tag_models.unlearn(db, name)


def label_table(store: Store) -> Iterator[list[object]]:
    """A header, then a row for each labelled video, forgotten ones included."""
    with store.decisions(write=False) as db:
        answers = Answers.read(db)
    with store.snapshot() as snapshot:
        now = {video.id: video.paths[0] for video in snapshot.videos() if video.paths}
    paths = {video: now.get(video) or Path(os.fsdecode(at)) for video, at in answers.paths.items()}
    yield ["path", "video id", "group", *(f"{TAG_PREFIX} {tag}" for tag in answers.tags)]
    for video in sorted(paths, key=lambda video: str(paths[video])):
        said = answers.matrix[answers.rows[video]].tolist()
        if any(answer != UNKNOWN for answer in said):
            yield [paths[video], video, answers.sites.get(video), *map(_CELLS.get, said)]
