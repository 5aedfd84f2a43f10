"""What each column of a label table is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from shotseek.errors import ShotseekError, UsageError
from shotseek.tagging.names import folded, listed, tidy
from shotseek.tagging.reading.cells import PLAIN_ANSWERS, is_tick, says_nothing
from shotseek.tagging.reading.header import (
    ANSWER,
    ASIDE,
    FOLDER,
    GROUP,
    KIND,
    PATH,
    SAMPLE_ROWS,
    TAG,
    clip_cells,
    header_word,
    split_at_header,
)
from shotseek.tagging.reading.matching import Files
from shotseek.tagging.reading.sheets import Row
from shotseek.values.tags import BY_FOLDER, TAG_PREFIX, LabelOptions


@dataclass(frozen=True)
class Columns:
    """Roles, as positions in `names`."""

    names: tuple[str, ...]
    path: int
    folder: int | None
    """It goes before a bare file name."""
    video: int | None
    """Content ids, as shotseek writes them."""
    lists: tuple[int, ...]
    """Their cells name tags."""
    ticks: tuple[int, ...]
    """Each is named for a tag, and its cells say yes or no."""
    answer: int | None
    """It says yes or no to the tags that its row names."""
    group: int | None

    def quoted(self, *columns: int | None) -> str:
        return listed(self.names[column] for column in columns if column is not None)

    @property
    def unused(self) -> list[int]:
        roles = self.path, self.folder, self.video, self.answer, self.group
        used = {*roles, *self.lists, *self.ticks}
        return [column for column in range(len(self.names)) if column not in used]


def find_columns(
    name: str, rows: Sequence[Row], files: Files, options: LabelOptions
) -> tuple[Columns, Sequence[Row]]:
    """The roles, and the rows below the header."""
    weights = clip_cells(rows, files)
    header, body = split_at_header(rows, files, weights, options.path_column)
    if not body:
        raise ShotseekError(f"{name} has a header and no rows. Add a row for each clip.")
    width = len(header.cells) or max(len(row.cells) for row in body)
    table = _Table(name, tuple(tidy(header[at]) or f"column {at + 1}" for at in range(width)), body)
    path = table.named(options.path_column) if options.path_column else table.paths(weights)
    group = table.first(GROUP, but=[path])
    if options.group_column:
        by_folder = options.group_column == BY_FOLDER and table.first([BY_FOLDER]) is None
        group = None if by_folder else table.named(options.group_column)
    bare = not any(re.search(r"[\\/]", row[path]) for row in body[:SAMPLE_ROWS])
    folder = table.first(FOLDER, but=[path]) if bare else None
    if options.tag_column:
        lists, ticks = table.sorted_by_kind(table.each_named(options.tag_column))
    else:
        lists, ticks = table.tags(but=[path, group, folder], headed=bool(header.cells))
    columns = Columns(
        names=table.names,
        path=path,
        folder=None if folder in lists else folder,
        video=table.first(["videoid"], but=[path]),
        lists=tuple(lists),
        ticks=tuple(ticks),
        answer=table.first(ANSWER, but=ticks) if lists else None,
        group=None if group in lists and not options.group_column else group,
    )
    return columns, [row for row in body if row.cells != header.cells]


@dataclass(frozen=True)
class _Table:
    name: str
    names: tuple[str, ...]
    body: Sequence[Row]

    def every(self, usual: Sequence[str], but: Sequence[int | None] = ()) -> list[int]:
        headers = [header_word(name) for name in self.names]
        found = (at for word in usual for at, header in enumerate(headers) if header == word)
        return [at for at in found if at not in but]

    def first(self, usual: Sequence[str], but: Sequence[int | None] = ()) -> int | None:
        return next(iter(self.every(usual, but)), None)

    def named(self, wanted: str) -> int:
        for at, name in enumerate(self.names):
            if folded(wanted) == folded(name):
                return at
        if wanted.isdecimal() and 0 < int(wanted) <= len(self.names):
            return int(wanted) - 1
        raise UsageError(f'{self.name} has no column "{wanted}". Choose from {listed(self.names)}.')

    def each_named(self, wanted: str) -> list[int]:
        whole = folded(wanted) in map(folded, self.names)
        return [self.named(part) for part in ([wanted] if whole else wanted.split(","))]

    def paths(self, weights: dict[int, int]) -> int:
        known = self.every(PATH)
        best = max(weights.values(), default=0)
        # A full path and a bare name match equally often, and the full path says more.
        tied = [at for at, weight in weights.items() if weight == best and at < len(self.names)]
        if tied:
            return max(tied, key=lambda at: (at in known, len(self.body[0][at])))
        if known:
            return known[0]
        raise ShotseekError(
            f"{self.name}: no column names indexed videos. Index them first, or give "
            f"--path-column, one of {listed(self.names)}."
        )

    def tags(self, but: Sequence[int | None], headed: bool) -> tuple[list[int], list[int]]:
        """The columns that list tags, and those that are named for one."""
        if marked := [at for at, name in enumerate(self.names) if name.startswith(TAG_PREFIX)]:
            return [], marked
        if known := self.every(TAG, but) or self.every(KIND, but):
            lists, ticks = self.sorted_by_kind(known)
            if lists:
                return lists, ticks
        aside = {*but, *self.every(ASIDE + PATH + FOLDER + GROUP)}
        rest = [at for at in range(len(self.names)) if at not in aside and self.values(at)]
        if headed:
            rest = [at for at in rest if self.names[at] != f"column {at + 1}"] or rest
        ticks = [at for at in rest if headed and self.is_ticked(at)]
        # One such column beside a column of names may be a count, or a mark for "checked".
        if ticks[1:] or (ticks and not any(self.has_names(at) for at in rest if at not in ticks)):
            others = [at for at in rest if at not in ticks and not self.numbers_rows(at)]
            if counts := [self.names[at] for at in others if self.counts(at)]:
                raise ShotseekError(
                    f"{self.name}: it is not clear whether the numbers under {listed(counts)} "
                    "count a tag. Name every column of tags with --tag-column A,B."
                )
            return [], ticks
        if len(rest) == 1 or (rest and not headed and self.share_values(rest)):
            return rest, []
        raise ShotseekError(
            f"{self.name}: it is not clear which column holds the tags. Add one headed "
            f'"tags", or give --tag-column, one of {listed(self.names)}.'
        )

    def sorted_by_kind(self, columns: list[int]) -> tuple[list[int], list[int]]:
        lists: list[int] = []
        ticks: list[int] = []
        for at in columns:
            values = {folded(value) for value in set(self.values(at))}
            if header_word(self.names[at]) in TAG + KIND:
                ticked = bool(values) and values <= PLAIN_ANSWERS
            else:
                ticked = self.counts(at) or self.is_ticked(at)
            (ticks if ticked else lists).append(at)
        return lists, ticks

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.body if not says_nothing(row[column])]

    def is_ticked(self, column: int) -> bool:
        values = self.values(column)[:SAMPLE_ROWS]
        return bool(values) and 2 * sum(map(is_tick, values)) > len(values)

    def counts(self, column: int) -> bool:
        """Whole numbers with zeros among them."""
        values = self.values(column)
        return "0" in values and all(map(str.isdecimal, values))

    def numbers_rows(self, column: int) -> bool:
        values = self.values(column)
        return values == list(map(str, range(len(values))))

    def has_names(self, column: int) -> bool:
        return any(value[0].isalpha() for value in self.values(column))

    def share_values(self, columns: list[int]) -> bool:
        first = set(self.values(columns[0]))
        return all(first.intersection(self.values(at)) for at in columns[1:])
