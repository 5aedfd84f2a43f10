"""Keeps compact codes beside the channels of a large library. They can always be rebuilt.

`CHANNEL.codes` has each row's first block, which every query scans, and `CHANNEL.codes.rest` has
the others. Their recipe is the name of the file that they were made from, so codes of an older
space are never used.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from shotseek.arrays import unit
from shotseek.store.columns import Array, Column
from shotseek.store.writer import Writer

if TYPE_CHECKING:
    from shotseek.spaces.codes import CodeSpace

CODED_FROM = 40_000
"""Rows. Below this, scoring every row takes a few milliseconds."""
_BLOCKS = {"meaning": 6, "color": 1, "texture": 1, "layout": 1}
_SAMPLE = 20_000
_REFIT_AT_GROWTH = 4
_CHUNK = 4096


def update(writer: Writer) -> None:
    """Code the rows that are new. The axes are fitted again each time the library quadruples."""
    for channel in _BLOCKS:
        source, name = writer.columns.get(channel), f"{channel}.codes"
        codes = writer.columns.get(name)
        is_current = source is not None and codes is not None and codes.recipe == source.path.name
        if source is not None and is_current:
            _extend(writer, source)
        elif source is not None and source.rows >= CODED_FROM:
            _rebuild(writer, source)
        elif codes is not None:
            writer.drop(name)


def _extend(writer: Writer, source: Column) -> None:
    name = f"{source.name}.codes"
    if writer.rows(name) == source.rows:
        return
    from shotseek.spaces.codes import CodeSpace

    with writer.snapshot() as snapshot:
        arrays = snapshot.space(name)
    if arrays is None or source.rows >= _REFIT_AT_GROWTH * arrays["rows"]:
        _rebuild(writer, source)
        return
    with writer.transaction():
        for chunk in _coded(source, CodeSpace.from_arrays(arrays), writer.rows(name)):
            writer.append(source.path.name, chunk)


def _rebuild(writer: Writer, source: Column) -> None:
    from shotseek.spaces.codes import CodeSpace, compile_kernels

    sample = source.mapped()[:: max(source.rows // _SAMPLE, 1)]
    space = CodeSpace.fit(unit(sample), _BLOCKS[source.name])
    arrays = {**space.arrays(), "rows": np.array(source.rows)}
    writer.replace(source.path.name, _coded(source, space, 0), {f"{source.name}.codes": arrays})
    compile_kernels()


def _coded(source: Column, space: CodeSpace, first: int) -> Iterator[dict[str, Array]]:
    from shotseek.spaces.codes import BLOCK_BYTES

    for start in range(first, source.rows, _CHUNK):
        # A map for each chunk, so that the pages already coded leave our memory.
        codes = space.encode(unit(source.mapped()[start : start + _CHUNK]))
        chunk = {f"{source.name}.codes": codes[:, :BLOCK_BYTES]}
        if codes.shape[1] > BLOCK_BYTES:
            chunk[f"{source.name}.codes.rest"] = codes[:, BLOCK_BYTES:]
        yield chunk
