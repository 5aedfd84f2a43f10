"""The cells of a CSV, TSV or XLSX file."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from shotseek.errors import ShotseekError

MAX_ROWS = 500_000
MAX_BYTES = 200 * 10**6

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 200
_WORKBOOK = b"PK\x03\x04"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"^'(?=[=+\-@])")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]
    """Without the empty cells at the end."""

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise ShotseekError(f"{file} cannot be read: {error.strerror}. Check the path.") from error


def read_sheets(name: str, data: bytes) -> dict[str, list[Row]]:
    """The rows that hold anything, by sheet. A text file is one sheet with no title."""
    if len(data) > MAX_BYTES:
        raise _too_large(name)
    if data.startswith(_OLD_WORKBOOK):
        raise ShotseekError(f"{name} is an old or locked Excel file. Save it as XLSX or CSV.")
    if data.startswith(_WORKBOOK):
        sheets = _workbook(name, data)
    else:
        sheets = {"": _filled(name, _text_rows(name, data))}
    if not any(sheets.values()):
        raise ShotseekError(f"{name} is empty. Give it a row for each clip, with its tags.")
    return {title: rows for title, rows in sheets.items() if rows}


def _too_large(name: str) -> ShotseekError:
    return ShotseekError(
        f"{name} has over {MAX_ROWS:,} rows or {MAX_BYTES // 10**6} MB. "
        "Split it, and learn from each part."
    )


def _filled(name: str, lines: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    rows = []
    for line, values in lines:
        cells = [_GUARD.sub("", value.strip()) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, tuple(cells)))
        if len(rows) > MAX_ROWS + 1:
            raise _too_large(name)
    return rows


def _text_rows(name: str, data: bytes) -> Iterator[tuple[int, list[str]]]:
    try:
        text = data.decode("utf-8-sig").replace("\0", "")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ShotseekError(
            f'{name}, line {line}: this is not UTF-8 text. Save the table as "CSV UTF-8" or XLSX.'
        ) from error
    sample = list(islice(io.StringIO(text[:1_000_000], newline=None), _SAMPLE_ROWS))
    line = 1
    try:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(sample, candidate))
        lines = io.StringIO(text + "\n\0", newline=None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        for cells in reader:
            # The NUL marks the end. Inside a cell, it shows that a quote swallowed the rest.
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                raise csv.Error("a quotation mark is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ShotseekError(f"{name}, line {line}: {error}. Check its quotation marks.") from error


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int, int]:
    """Tags in a cell are parted by the same marks as cells, which misleads `csv.Sniffer`."""
    rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if row[1:]]
    widths = Counter(len(row) for row in rows)
    return len(rows), max(widths.values(), default=0), -sum(len(row[0]) for row in rows)


def _workbook(name: str, data: bytes) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _too_large(name)
        with warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True):
                # Some writers state a size of one cell.
                sheet.reset_dimensions()
                values = (map(_cell_text, row) for row in sheet.iter_rows(values_only=True))
                sheets[sheet.title] = _filled(name, enumerate(values, 1))
            return sheets
    except ShotseekError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise ShotseekError(f"{name} is not a sound XLSX file. Save it as XLSX or CSV.") from error


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
