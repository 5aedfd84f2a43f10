"""What each column of a label table is for."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from shotseek.errors import ShotseekError, UsageError
from shotseek.media.suffixes import PHOTO_SUFFIXES, VIDEO_SUFFIXES
from shotseek.tagging.names import folded, listed, tidy
from shotseek.tagging.reading.cells import PLAIN_ANSWERS, is_tick, says_nothing, words
from shotseek.tagging.reading.matching import Files
from shotseek.tagging.reading.sheets import Row
from shotseek.values.tags import BY_FOLDER, TAG_PREFIX, LabelOptions

_PATH = words("path filepath fullpath videopath file filename videofile video clip clipname name")
_FOLDER = words("relativepath folder subfolder directory dir")
_TAG = words("tag tags label labels")
_KIND = words(
    "class classes classname category categories keyword keywords species commonname animal "
    "animals behaviour behavior activity action"
)
_ANSWER = words("present answer")
_GROUP = words(
    "group site siteid sitename station deployment deploymentid location camera cameraid"
)
_ASIDE = words(
    "note notes comment comments date time datetime duration id videoid index unnamed split "
    "fold count observer checked reviewed verified deleteflag"
)
_SAMPLE_ROWS = 2000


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


def clip_cells(rows: Sequence[Row], files: Files) -> dict[int, int]:
    """For each column that seems to name clips, the weight of the evidence."""
    weights: dict[int, int] = {}
    for row in rows[:_SAMPLE_ROWS]:
        for column, cell in enumerate(row.cells):
            if weight := files.has_name(cell) + 2 * _has_media_suffix(cell):
                weights[column] = weights.get(column, 0) + weight
    return weights


def find_columns(
    name: str, rows: Sequence[Row], files: Files, options: LabelOptions
) -> tuple[Columns, Sequence[Row]]:
    """The roles, and the rows below the header."""
    weights = clip_cells(rows, files)
    header, body = _split_at_header(rows, files, weights, options.path_column)
    if not body:
        raise ShotseekError(f"{name} has a header and no rows. Add a row for each clip.")
    width = len(header.cells) or max(len(row.cells) for row in body)
    table = _Table(name, tuple(tidy(header[at]) or f"column {at + 1}" for at in range(width)), body)
    path = table.named(options.path_column) if options.path_column else table.paths(weights)
    group = table.first(_GROUP, but=[path])
    if options.group_column:
        by_folder = options.group_column == BY_FOLDER and table.first([BY_FOLDER]) is None
        group = None if by_folder else table.named(options.group_column)
    bare = not any(re.search(r"[\\/]", row[path]) for row in body[:_SAMPLE_ROWS])
    folder = table.first(_FOLDER, but=[path]) if bare else None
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
        answer=table.first(_ANSWER, but=ticks) if lists else None,
        group=None if group in lists and not options.group_column else group,
    )
    return columns, [row for row in body if row.cells != header.cells]


def _has_media_suffix(cell: str) -> bool:
    suffix = os.path.splitext(cell.strip('"'))[1].lower()
    return suffix in VIDEO_SUFFIXES or suffix in PHOTO_SUFFIXES


def _word(header: str) -> str:
    """A header's letters alone, so that "File name" and "tag_2" are known words."""
    return "".join(filter(str.isalpha, folded(header)))


def _split_at_header(
    rows: Sequence[Row], files: Files, weights: dict[int, int], path_column: str | None
) -> tuple[Row, Sequence[Row]]:
    """Titles and export details may lie above the header, and there may be no header."""
    if not weights:
        at = max(range(min(len(rows), 20)), key=lambda at: len(rows[at].cells))
        return rows[at], rows[at + 1 :]
    column = max(weights, key=weights.__getitem__)
    usual = {*_PATH, *_TAG, *_KIND, *([_word(path_column)] if path_column else [])} - {""}
    first = next(
        at
        for at, row in enumerate(rows)
        if _has_media_suffix(row[column])
        or (files.has_name(row[column]) and folded(row[column]) not in usual)
        or at == len(rows) - 1
    )
    above = [at for at in range(first) if rows[at].cells[1:] and rows[at][column]]
    known = [at for at in above if usual.intersection(map(_word, rows[at].cells))]
    widest = max((len(rows[at].cells) for at in known or above), default=0)
    for at in reversed(known or above):
        if len(rows[at].cells) == widest:
            return rows[at], rows[at + 1 :]
    if first and rows[first - 1].cells[1:]:
        return rows[first - 1], rows[first:]
    return Row(0, ()), rows[first:]


@dataclass(frozen=True)
class _Table:
    name: str
    names: tuple[str, ...]
    body: Sequence[Row]

    def every(self, usual: Sequence[str], but: Sequence[int | None] = ()) -> list[int]:
        headers = [_word(name) for name in self.names]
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
        known = self.every(_PATH)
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
        if known := self.every(_TAG, but) or self.every(_KIND, but):
            lists, ticks = self.sorted_by_kind(known)
            if lists:
                return lists, ticks
        aside = {*but, *self.every(_ASIDE + _PATH + _FOLDER + _GROUP)}
        rest = [at for at in range(len(self.names)) if at not in aside and self.values(at)]
        if headed:
            rest = [at for at in rest if self.names[at] != f"column {at + 1}"] or rest
        ticks = [at for at in rest if headed and self.is_ticked(at)]
        # One such column beside a column of names may be a count, or a mark for "checked".
        if ticks[1:] or (ticks and not any(self.has_names(at) for at in rest if at not in ticks)):
            if counts := [self.names[at] for at in rest if at not in ticks and self.counts(at)]:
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
            if _word(self.names[at]) in _TAG + _KIND:
                ticked = bool(values) and values <= PLAIN_ANSWERS
            else:
                ticked = self.counts(at) or self.is_ticked(at)
            (ticks if ticked else lists).append(at)
        return lists, ticks

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.body if not says_nothing(row[column])]

    def is_ticked(self, column: int) -> bool:
        values = self.values(column)[:_SAMPLE_ROWS]
        return bool(values) and 2 * sum(map(is_tick, values)) > len(values)

    def counts(self, column: int) -> bool:
        """Whole numbers with zeros among them, which are not the rows' own numbers."""
        values = self.values(column)
        numbered = values == list(map(str, range(len(values))))
        return "0" in values and all(map(str.isdecimal, values)) and not numbered

    def has_names(self, column: int) -> bool:
        return any(value[0].isalpha() for value in self.values(column))

    def share_values(self, columns: list[int]) -> bool:
        first = set(self.values(columns[0]))
        return all(first.intersection(self.values(at)) for at in columns[1:])
