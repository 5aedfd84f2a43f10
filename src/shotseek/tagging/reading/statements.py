"""What each row of a table, or each file in a folder of folders, says."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.media.suffixes import VIDEO_SUFFIXES
from shotseek.tagging.names import folded, listed, tidy
from shotseek.tagging.reading.cells import answer_in, means_no_tag, says_nothing, tags_in
from shotseek.tagging.reading.columns import Columns, find_columns
from shotseek.tagging.reading.header import clip_cells
from shotseek.tagging.reading.matching import Files
from shotseek.tagging.reading.sheets import Row, read_sheets
from shotseek.values.tags import TAG_PREFIX, LabelOptions


@dataclass(slots=True)
class Statement:
    place: str
    """Where it stands, for messages."""
    clip: str
    yes: Sequence[str] = ()
    no: Sequence[str] = ()
    complete: bool = False
    """Whether the clip lacks every other tag of the table."""
    group: str = ""
    video: str = ""


@dataclass
class Statements:
    layout: str
    rows: list[Statement]
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    columns: tuple[str, ...] = ()


def read_table(name: str, data: bytes, files: Files, options: LabelOptions) -> Statements:
    sheets = read_sheets(name, data)
    title = max(sheets, key=lambda title: sum(clip_cells(sheets[title], files).values()))
    columns, body = find_columns(name, sheets[title], files, options)
    found = Statements(_layout(columns), [], columns=columns.names)
    if len(sheets) > 1:
        others = listed(other for other in sheets if other != title)
        found.notes.append(
            f'Read the sheet "{title}", and not {others}. To add one, save it as its own file.'
        )
    if columns.unused:
        unused = columns.quoted(*columns.unused)
        found.notes.append(f"Columns not used: {unused}. If one holds tags, give --tag-column.")
    reader = _RowReader(columns, body, found.problems)
    for row in body:
        place = f"{name}, {'row' if title else 'line'} {row.line}"
        if row[columns.path] and row[columns.path] != "```":
            found.rows.append(reader.statement(row, place))
        elif row.cells[1:]:
            found.problems.append(f"{place}: the row names no clip. Fill in its file name.")
    return found


def _layout(columns: Columns) -> str:
    parts = [f"clips in {columns.quoted(columns.folder, columns.path)}"]
    if columns.lists:
        parts.append(f"tags in {columns.quoted(*columns.lists)}")
    if columns.answer is not None:
        parts.append(f"yes or no in {columns.quoted(columns.answer)}")
    if columns.ticks:
        parts.append(f"a tag a column in {columns.quoted(*columns.ticks)}")
    if columns.group is not None:
        parts.append(f"groups in {columns.quoted(columns.group)}")
    return "; ".join(parts)


class _RowReader:
    def __init__(self, columns: Columns, body: Sequence[Row], problems: list[str]) -> None:
        self._columns, self._problems = columns, problems
        self._ticks = {at: tidy(columns.names[at].removeprefix(TAG_PREFIX)) for at in columns.ticks}
        # Whoever never writes "no" means it by a blank.
        self._blank_is_no = not any(
            answer_in(row[at]) is False for row in body for at in columns.ticks
        )
        self._counts = [at for at in columns.unused if folded(columns.names[at]) == "count"]
        # Commas typed between the tags of a last column make cells beyond the header.
        self._spills = len(columns.names) - 1 in columns.lists

    def statement(self, row: Row, place: str) -> Statement:
        columns = self._columns
        cells = [row[at] for at in columns.lists]
        if self._spills:
            cells += row.cells[len(columns.names) :]
        named = [tag for cell in cells for tag in tags_in(cell)]
        answers: dict[str, bool | None] = dict.fromkeys(named, True)
        complete = not all(map(says_nothing, cells))
        if named and any(row[at] == "0" for at in self._counts):
            self._problems.append(
                f"{place}: {listed(named)} has a count of 0, and was read as present. "
                'If it is absent, write "none".'
            )
        if columns.answer is not None:
            answers = dict.fromkeys(named, self._answer(row, columns.answer, place))
            complete = False
        answers |= {tag: self._answer(row, at, place) for at, tag in self._ticks.items()}
        no = [tag for tag, answer in answers.items() if answer is False]
        if self._blank_is_no and any(answers.values()):
            blanks = [tag for at, tag in self._ticks.items() if not row[at]]
            unsure = len(blanks) + sum(bool(answers[tag]) for tag in self._ticks.values())
            if unsure == len(self._ticks):
                complete = complete or bool(self._ticks)
            else:
                no += blanks
        return Statement(
            place=place,
            clip="/".join(filter(None, (row[columns.folder], row[columns.path]))),
            yes=[tag for tag, answer in answers.items() if answer],
            no=no,
            complete=complete,
            group=row[columns.group],
            video=row[columns.video],
        )

    def _answer(self, row: Row, column: int, place: str) -> bool | None:
        answer = answer_in(row[column])
        if answer is None and not says_nothing(row[column]):
            self._problems.append(
                f'{place}: "{tidy(row[column])}" under {self._columns.quoted(column)} is neither '
                "yes nor no, so it counts as unknown. Write 1 or 0."
            )
        return answer


def read_folders(root: Path, files: Files) -> Statements:
    """Each folder in `root` names a tag. Folders below those name groups."""
    rows = []
    for folder in _children(root):
        if folder.is_dir():
            tags = [] if means_no_tag(folder.name) else [folder.name]
            rows += [
                Statement(
                    place=str(root),
                    clip=str(file.relative_to(root)),
                    yes=tags,
                    complete=True,
                    group="/".join(file.relative_to(folder).parts[:-1]),
                )
                for file in _clips_in(folder, files)
            ]
    if not rows:
        raise ShotseekError(
            f"{root} holds no folder with videos. Put each clip in a folder named for its tag, "
            "or name a label table."
        )
    return Statements("a folder for each tag", rows)


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise ShotseekError(f"{folder} cannot be read: {error.strerror}. Check it.") from error


def _clips_in(folder: Path, files: Files) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(parent, name)
            is_video = file.suffix.lower() in VIDEO_SUFFIXES and not name.startswith(".")
            if is_video or file in files.videos:
                yield file
