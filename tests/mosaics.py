"""Pictures of patterned tiles, and libraries that hold them, for the region channels' tests."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from shotseek.indexing.regions import refit
from shotseek.media.stills import pack, unpack
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.values.pictures import RGB, WHOLE, Picture, Role
from shotseek.values.videos import Moment, ScannedSpan, VideoInfo

WIDTH, HEIGHT = 256, 144


def mosaic(scene: int, take: int = 0) -> RGB:
    """Takes of one scene share three colours and a stripe, and lay them out differently."""
    style, layout = np.random.default_rng(scene), np.random.default_rng([scene, take])
    palette = style.integers(40, 216, (3, 3))
    across, down = style.uniform(-1.2, 1.2, 2)
    tiles = palette[layout.integers(3, size=(HEIGHT // 16, WIDTH // 16))]
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    stripes = 8 * np.sin(across * x + down * y)[..., None]
    return (tiles.repeat(16, axis=0).repeat(16, axis=1) + stripes).astype(np.uint8)


def add_video(store: Store, name: str, *moments: Sequence[RGB]) -> int:
    """Each moment is a keyframe, then any neighbour frames."""
    made = tuple(
        Moment(
            second,
            second + 1,
            True,
            tuple(
                Picture(Role.NEIGHBOUR if rank else Role.KEYFRAME, second, WHOLE, pack(picture))
                for rank, picture in enumerate(pictures)
            ),
        )
        for second, pictures in enumerate(moments)
    )
    info = VideoInfo(WIDTH, HEIGHT, len(made), Fraction(25), "h264")
    with store.writer() as writer, writer.transaction():
        records = Records(writer)
        key = records.add_video(name, name, info, recipe="test", spans=1).key
        records.add_span(key, ScannedSpan(made))
    return key


def fit(store: Store) -> list[int]:
    """Refit, and return the rows that were segmented."""
    asked = []

    def spread(function: Callable[[Sequence[RGB]], Any], rows: np.ndarray) -> Iterator[Any]:
        asked.extend(rows.tolist())
        with store.snapshot() as snapshot:
            for start in range(0, len(rows), 3):
                yield function(
                    [
                        unpack(snapshot.picture(row)) if snapshot.live[row] else mosaic(0) * 0
                        for row in rows[start : start + 3]
                    ]
                )

    with store.writer() as writer:
        refit(writer, spread)
    return asked
