"""The small tables that say what a folder of evaluation data holds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.library import Library
from shotseek.store.paths import absolute
from shotseek.tagging.names import folded
from shotseek.tagging.reading.sheets import read_bytes, read_sheets


def read_lines(
    table: Path, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[str, list[str]]]:
    """For each line below the header: its place for messages, and its cells in these columns."""
    remedy = f"It needs the columns {', '.join(columns)}."
    rows = iter(next(iter(read_sheets(str(table), read_bytes(table)).values())))
    headers = ([folded(cell) for cell in row.cells] for row in rows)
    header = next((names for names in headers if set(columns) <= set(names)), None)
    if header is None:
        raise ShotseekError(f"{table} lacks a column. {remedy}")
    places = {
        name: header.index(name) if name in header else None for name in (*columns, *optional)
    }
    for row in rows:
        if missing := [name for name in columns if not row[places[name]]]:
            raise ShotseekError(f"{table}, line {row.line} has no {missing[0]}. {remedy}")
        yield f"{table}, line {row.line}", [row[at] for at in places.values()]


def read_truth(
    table: Path, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[str, Path, list[str]]]:
    """`read_lines`, for a table whose `path` column names a file beside it on each line."""
    lines = list(read_lines(table, ["path", *columns], optional))
    if not lines:
        raise ShotseekError(f"{table} has no lines below its header. Add one for each file.")
    for place, (name, *cells) in lines:
        path = absolute(table.parent / name)
        if not path.is_file():
            raise ShotseekError(f"{place}: {path} does not exist. Paths start at the table.")
        yield place, path, cells


def video_ids(library: Library, paths: Sequence[Path]) -> list[str]:
    known = {path: video.id for video in library.videos() for path in video.paths}
    ids = []
    for path in paths:
        if not (video_id := known.get(path)):
            raise ShotseekError(
                f"{path} is not in the library. `shotseek status --videos` says why."
            )
        ids.append(video_id)
    return ids
