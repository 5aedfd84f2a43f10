"""Finding a label table's header, and the words that people usually put in one."""

import os
from collections.abc import Sequence

from shotseek.media.suffixes import PHOTO_SUFFIXES, VIDEO_SUFFIXES
from shotseek.tagging.names import folded
from shotseek.tagging.reading.cells import words
from shotseek.tagging.reading.matching import Files
from shotseek.tagging.reading.sheets import Row

PATH = words("path filepath fullpath videopath file filename videofile video clip clipname name")
FOLDER = words("relativepath folder subfolder directory dir")
TAG = words("tag tags label labels")
KIND = words(
    "class classes classname category categories keyword keywords species commonname animal "
    "animals behaviour behavior activity action"
)
ANSWER = words("present answer")
GROUP = words("group site siteid sitename station deployment deploymentid location camera cameraid")
ASIDE = words(
    "note notes comment comments date time datetime duration id videoid index unnamed split "
    "fold count observer checked reviewed verified deleteflag"
)
SAMPLE_ROWS = 2000


def clip_cells(rows: Sequence[Row], files: Files) -> dict[int, int]:
    """For each column that seems to name clips, the weight of the evidence."""
    weights: dict[int, int] = {}
    for row in rows[:SAMPLE_ROWS]:
        for column, cell in enumerate(row.cells):
            if weight := files.has_name(cell) + 2 * _has_media_suffix(cell):
                weights[column] = weights.get(column, 0) + weight
    return weights


def _has_media_suffix(cell: str) -> bool:
    suffix = os.path.splitext(cell.strip('"'))[1].lower()
    return suffix in VIDEO_SUFFIXES or suffix in PHOTO_SUFFIXES


def header_word(header: str) -> str:
    """A header's letters alone, so that "File name" and "tag_2" are known words."""
    return "".join(filter(str.isalpha, folded(header)))


def split_at_header(
    rows: Sequence[Row], files: Files, weights: dict[int, int], path_column: str | None
) -> tuple[Row, Sequence[Row]]:
    """Titles and export details may lie above the header, and there may be no header."""
    if not weights:
        at = max(range(min(len(rows), 20)), key=lambda at: len(rows[at].cells))
        return rows[at], rows[at + 1 :]
    column = max(weights, key=weights.__getitem__)
    usual = {*PATH, *TAG, *KIND, *([header_word(path_column)] if path_column else [])} - {""}
    first = next(
        at
        for at, row in enumerate(rows)
        if _has_media_suffix(row[column])
        or (files.has_name(row[column]) and folded(row[column]) not in usual)
        or at == len(rows) - 1
    )
    above = [at for at in range(first) if rows[at].cells[1:] and rows[at][column]]
    known = [at for at in above if usual.intersection(map(header_word, rows[at].cells))]
    widest = max((len(rows[at].cells) for at in known or above), default=0)
    for at in reversed(known or above):
        if len(rows[at].cells) == widest:
            return rows[at], rows[at + 1 :]
    if first and rows[first - 1].cells[1:]:
        return rows[first - 1], rows[first:]
    return Row(0, ()), rows[first:]
