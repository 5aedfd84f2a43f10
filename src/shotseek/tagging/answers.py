"""Everything that people have said, settled into one answer for each video and tag."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

import numpy as np
from numpy.typing import NDArray

from shotseek.store import labels

YES, NO, UNKNOWN = 1, 0, -1


@dataclass(frozen=True)
class Answers:
    """Among tables the latest word wins, and a correction beats them all."""

    tags: list[str]
    rows: dict[str, int]
    """Each video's row in `matrix`."""
    matrix: NDArray[np.int8]
    """A last row of UNKNOWN serves the videos that have none."""
    sites: dict[str, str]
    paths: dict[str, bytes]
    """Where each video was when it was labelled."""
    surveyed: NDArray[np.bool_]
    """For each tag, whether a table says no to it anywhere."""

    @classmethod
    def read(cls, db: Connection) -> Self:
        tags = labels.all_tags(db)
        columns = {tag: column for column, tag in enumerate(tags)}
        spoken = {
            source: {tag: columns[tag] for tag in names}
            for source, names in labels.source_tags(db).items()
        }
        every = {source: np.fromiter(own.values(), np.intp) for source, own in spoken.items()}
        stated, corrected = list(labels.label_rows(db)), list(labels.corrections(db))
        paths = {row.video: row.path for _, row in stated}
        paths |= {video: path for _, video, path, _ in corrected}
        rows = {video: row for row, video in enumerate(paths)}
        matrix = np.full((len(rows) + 1, len(tags)), UNKNOWN, np.int8)
        for source, row in stated:
            answers, own = matrix[rows[row.video]], spoken[source]
            if row.complete:
                answers[every[source]] = NO
            for answer, names in ((NO, row.no), (YES, row.yes)):
                for tag in own.keys() & names:
                    answers[own[tag]] = answer
        surveyed = (matrix == NO).any(axis=0)
        for tag, video, _, present in corrected:
            matrix[rows[video], columns[tag]] = present
        sites = {row.video: row.site for _, row in stated if row.site}
        return cls(tags, rows, matrix, sites, paths, surveyed)

    def of(self, videos: Sequence[str], tags: Sequence[str]) -> NDArray[np.int8]:
        """Shape (videos, tags)."""
        rows = np.array([self.rows.get(video, -1) for video in videos], np.intp)
        return self.matrix[np.ix_(rows, np.array([self.tags.index(t) for t in tags], np.intp))]
