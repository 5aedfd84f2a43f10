"""Throws away what is damaged and can be recomputed, so that the run which follows redoes it."""

import zlib

import numpy as np

from shotseek.store.check import DAMAGE_FOUND, Fault, check
from shotseek.store.columns import PICTURE_ROW, PICTURES, SIGNATURES
from shotseek.store.folder import Store
from shotseek.store.records import ROW_RECIPE, Records
from shotseek.store.writer import Writer


def repair(store: Store, writer: Writer) -> list[str]:
    """Returns a line for each fault. Only arrays that look disturbed are read, unless asked."""
    asked = store.folder / DAMAGE_FOUND
    faults = check(store) if asked.exists() else _disturbed_columns(store, writer)
    for fault in faults:
        with writer.transaction():
            _mend(writer, fault)
    if damaged := [fault.video for fault in faults if fault.video is not None]:
        with writer.transaction():
            _blank_altered_pictures(writer, damaged)
    asked.unlink(missing_ok=True)
    return [
        fault.message + (" It is made again." if fault.column or fault.video else "")
        for fault in faults
    ]


def _disturbed_columns(store: Store, writer: Writer) -> list[Fault]:
    suspects = [column for column in writer.columns.values() if not column.is_untouched()]
    if not suspects:
        return []
    store.close()
    with store.snapshot() as snapshot:
        broken = [c.name for c in suspects if not c.matches(snapshot.mapped[c.name])]
    for column in suspects:
        if column.name not in broken:
            # Appending nothing records the file's date, so that it is not read again next time.
            writer.append(column.recipe, {column.name: column.mapped()[:0]})
    return [Fault(f"The array {name} is missing or altered.", column=name) for name in broken]


def _mend(writer: Writer, fault: Fault) -> None:
    if fault.video is not None:
        Records(writer).rescan(fault.video)
    elif fault.column == SIGNATURES:
        writer.drop(SIGNATURES)
        Records(writer).rescan()
    elif fault.column == PICTURES:
        _list_pictures_again(writer)
    elif fault.column:
        channel = fault.column.split(".")[0]
        # Both region channels come from one segmentation, and grow together.
        for name in ("color", "texture") if channel in ("color", "texture") else (channel,):
            writer.drop(name)


def _list_pictures_again(writer: Writer) -> None:
    """Rows are numbered anew, so every channel is described again."""
    for name in {name.split(".")[0] for name in writer.columns} - {SIGNATURES}:
        writer.drop(name)
    found = writer.db.execute(
        "SELECT id, start, end, time, video, shot, x, y, w, h, role, rank FROM pictures ORDER BY id"
    )
    rows = np.fromiter(((*row[:6], row[6:10], *row[10:]) for row in found), PICTURE_ROW)
    writer.append(ROW_RECIPE, {PICTURES: rows})


def _blank_altered_pictures(writer: Writer, keys: list[int]) -> None:
    """An offline video cannot be scanned again yet. Until then its bad pictures show as black."""
    from shotseek.media.stills import pack

    black = pack(np.zeros((32, 32, 3), np.uint8))
    writer.db.create_function("crc32", 1, zlib.crc32)
    writer.db.executemany(
        "UPDATE pictures SET data = ?, checksum = ? WHERE video = ? AND crc32(data) != checksum",
        [(black, zlib.crc32(black), key) for key in keys],
    )
