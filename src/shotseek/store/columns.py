"""Arrays that only grow: one flat file each, mapped for reading."""

import ast
import os
import secrets
import sqlite3
import zlib
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

PICTURES = "pictures"
SIGNATURES = "signatures"
PICTURE_ROW = np.dtype(
    [
        ("id", "<i8"),
        ("start", "<f8"),
        ("end", "<f8"),
        ("time", "<f8"),
        ("video", "<i4"),
        ("shot", "<i4"),
        ("box", "<f4", 4),
        ("role", "<i4"),
        ("rank", "<i4"),
    ]
)


@dataclass(frozen=True)
class Column:
    """The committed part of an array file."""

    name: str
    path: Path
    recipe: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    rows: int = 0
    checksum: int = 0
    modified: int = 0

    @classmethod
    def like(cls, folder: Path, name: str, recipe: str, sample: Array) -> Self:
        """An empty column under a file name that no reader has mapped."""
        path = folder / f"{name}.{secrets.token_hex(4)}"
        return cls(name, path, recipe, sample.dtype, sample.shape[1:])

    @property
    def row_bytes(self) -> int:
        return self.dtype.itemsize * prod(self.shape)

    @property
    def size(self) -> int:
        return self.rows * self.row_bytes

    def extended(self, rows: Array) -> Self:
        """Write `rows` after the committed ones, over whatever a killed run left there."""
        if rows.shape[1:] != self.shape or rows.dtype != self.dtype:
            raise ValueError(f"{self.name} holds {self.dtype} {self.shape}, not {rows.dtype}")
        data = rows.tobytes()
        with self.path.open("r+b" if self.path.exists() else "wb") as file:
            file.seek(self.size)
            file.write(data)
        return replace(self, rows=self.rows + len(rows), checksum=zlib.crc32(data, self.checksum))

    def flushed(self) -> Self:
        with self.path.open("r+b") as file:
            os.fsync(file.fileno())
        return replace(self, modified=self.path.stat().st_mtime_ns)

    def mapped(self) -> Array:
        if not self.rows:
            return np.empty((0, *self.shape), self.dtype)
        return np.asarray(np.memmap(self.path, self.dtype, "r", shape=(self.rows, *self.shape)))

    def is_untouched(self) -> bool:
        """A quick look: the file is as the last commit left it."""
        if not self.path.exists():
            return False
        stat = self.path.stat()
        return stat.st_size >= self.size and stat.st_mtime_ns == self.modified

    def matches(self, mapped: Array | None) -> bool:
        """A full read against the checksum."""
        return (
            mapped is not None and zlib.crc32(mapped.reshape(-1).view("u1").data) == self.checksum
        )


def read_columns(db: sqlite3.Connection, folder: Path) -> dict[str, Column]:
    return {
        name: Column(
            name,
            folder / file,
            recipe,
            descr_to_dtype(ast.literal_eval(dtype)),
            tuple(int(side) for side in shape.split()),
            *counts,
        )
        for name, file, recipe, dtype, shape, *counts in db.execute("SELECT * FROM columns")
    }


def save_column(db: sqlite3.Connection, column: Column) -> None:
    db.execute(
        "INSERT OR REPLACE INTO columns VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            column.name,
            column.path.name,
            column.recipe,
            repr(dtype_to_descr(column.dtype)),
            " ".join(map(str, column.shape)),
            column.rows,
            column.checksum,
            column.modified,
        ),
    )
