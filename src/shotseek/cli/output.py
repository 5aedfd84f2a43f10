"""Printing. Results go to standard output, all else to standard error, and text stays text."""

import dataclasses
import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

# Control characters could drive the terminal; surrogates stand for bytes that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(message: str) -> None:
    """A warning or remark, on standard error."""
    print(*map(plain, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


def print_json(values: Iterable[object]) -> None:
    """One line for each dataclass or dictionary."""
    for value in values:
        print(json.dumps(value, default=_as_json))


def _as_json(value: Any) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, datetime):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], *, right: Collection[str] = ()
) -> None:
    """Aligned columns. No cell is cut or wrapped, so that ids and paths can be copied.

    Put the widest column last. `right` names the columns to align right.
    """
    from rich.cells import cell_len

    lines = [list(headers)]
    lines += [["" if cell is None else plain(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    bold = sys.stdout.isatty() and "NO_COLOR" not in os.environ
    for line in lines:
        cells = []
        for header, cell, width in zip(headers, line, widths, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if header in right else cell + padding)
        text = "  ".join(cells).rstrip()
        print(f"\x1b[1m{text}\x1b[0m" if bold and line is lines[0] else text)


def clock(seconds: float) -> str:
    """Such as 0:07.4 or 1:02:03.0."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    lead = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{lead}:{tenths / 10:04.1f}"


def short(path: Path) -> Path:
    """Relative to the current folder when it lies inside it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
