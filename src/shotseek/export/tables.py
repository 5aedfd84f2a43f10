"""CSV, XLSX and JSON, in which people's text stays text."""

import csv
import json
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.export.target import drafted
from shotseek.export.text import writable

Rows = Sequence[Sequence[object]]
"""The header comes first."""

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")
_EXCEL_ROWS = 1_048_576
_WIDEST_COLUMN = 60


def export_table(rows: Rows, target: Path) -> None:
    write = {".csv": _csv, ".xlsx": _xlsx, ".json": _json}[target.suffix.lower()]
    with drafted(target) as draft:
        write(rows, draft)


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(value, float):
        return round(value, 6)
    return os.fspath(value) if isinstance(value, Path) else value


def _csv(rows: Rows, file: Path) -> None:
    def cell(value: object) -> object:
        value = _plain(value)
        runs = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_MARKS)
        return f"'{value}" if runs else value

    # Excel takes a CSV for UTF-8 only by its byte-order mark.
    with file.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as opened:
        csv.writer(opened).writerows(map(cell, row) for row in rows)


def _xlsx(rows: Rows, file: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(rows) > _EXCEL_ROWS:
        raise ShotseekError(f"A sheet holds {_EXCEL_ROWS:,} rows, not {len(rows):,}. Export CSV.")

    def cell(value: object) -> object:
        if isinstance(value, datetime):
            # Excel knows no time zones, so the cell shows the clock as the camera wrote it.
            return value.replace(tzinfo=None)
        if not isinstance(value := _plain(value), str):
            return value
        text = WriteOnlyCell(sheet, writable(value))
        text.data_type = "s"
        return text

    with file.open("wb") as opened:
        book = Workbook(write_only=True)
        sheet = book.create_sheet("shotseek")
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(*rows[:100], strict=True), 1):
            width = max(len(str(_plain(value))) for value in column) + 2
            sheet.column_dimensions[get_column_letter(number)].width = min(width, _WIDEST_COLUMN)
        for row in rows:
            sheet.append([cell(value) for value in row])
        book.save(opened)


def _json(rows: Rows, file: Path) -> None:
    def text(value: object) -> str:
        return value.isoformat() if isinstance(value, datetime) else str(value)

    objects = (json.dumps(dict(zip(rows[0], row, strict=True)), default=text) for row in rows[1:])
    file.write_text("[\n" + ",\n".join(objects) + "\n]\n", "utf-8")
