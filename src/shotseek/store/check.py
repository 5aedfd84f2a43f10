"""Finds damage in a library."""

import zlib
from dataclasses import dataclass

import numpy as np

from shotseek.store.columns import PICTURES
from shotseek.store.folder import Store
from shotseek.store.snapshot import Snapshot

DAMAGE_FOUND = "damage-found"
"""A file that asks the next `index` for a full check and repair."""


@dataclass(frozen=True)
class Fault:
    message: str
    column: str | None = None
    video: int | None = None


def check(store: Store) -> list[Fault]:
    """Reads everything. What it finds, the next `index` repairs if it can be recomputed."""
    store.close()
    faults = []
    with store.decisions(write=False) as db:
        faults += [
            Fault(f"decisions.db is damaged ({finding}). Restore it from a backup.")
            for (finding,) in db.execute("PRAGMA integrity_check(1)")
            if finding != "ok"
        ]
    with store.snapshot() as snapshot:
        faults += [
            Fault(f"catalogue.db is damaged ({finding}). Move it aside and index again.")
            for (finding,) in snapshot.db.execute("PRAGMA integrity_check(1)")
            if finding != "ok"
        ]
        faults += _column_faults(snapshot) + _video_faults(snapshot)
    if faults:
        (store.folder / DAMAGE_FOUND).touch()
    return faults


def _column_faults(snapshot: Snapshot) -> list[Fault]:
    # From the mapped arrays, as a refit under way may have deleted their files.
    faults = [
        Fault(f"The array {name} is missing or altered.", column=name)
        for name, column in snapshot.columns.items()
        if not column.matches(snapshot.mapped[name])
    ]
    if all(fault.column != PICTURES for fault in faults):
        stored = sorted(row[0] for row in snapshot.db.execute("SELECT id FROM pictures"))
        if not np.array_equal(snapshot.pictures["id"][snapshot.live], stored):
            faults.append(Fault("The arrays do not list the stored pictures.", column=PICTURES))
    return faults


def _video_faults(snapshot: Snapshot) -> list[Fault]:
    counted = dict.fromkeys((video.key for video in snapshot.videos()), 0)
    altered = set()
    for key, rank, checksum, data in snapshot.db.execute(
        "SELECT video, rank, checksum, data FROM pictures"
    ):
        counted[key] = counted.get(key, 0) + (rank == 0)
        if zlib.crc32(data) != checksum:
            altered.add(key)
    return [
        Fault(f"Stored pictures of {video.paths[0]} are missing or altered.", video=video.key)
        for video in snapshot.videos()
        if video.key in altered or counted[video.key] != video.moments
    ]
