"""A picture, or a box in one, as a query on the `color`, `texture` and `layout` channels."""

from collections.abc import Iterable

import numpy as np

from shotseek.arrays import Floats
from shotseek.describe.layout import Layout
from shotseek.describe.regions import RECIPE, describe_regions, segmented, share_inside
from shotseek.media.stills import pack, resize, unpack
from shotseek.spaces.regions import CHANNELS, RegionSpace, space_name
from shotseek.store.snapshot import Snapshot
from shotseek.values.pictures import RGB, WHOLE, Area
from shotseek.vision.colour import colour_histograms

_CELLS, _SIDE = 16, 64
_CELL_OF = np.arange(_SIDE, dtype=np.int32) * _CELLS // _SIDE
_GRID = (_CELL_OF[:, None] * _CELLS + _CELL_OF)[None]
_FINE_BINS = (12, 6, 6)


def region_vectors(snapshot: Snapshot, picture: RGB, area: Area | None = None) -> dict[str, Floats]:
    """A vector for each of these channels that the library has. A box has no layout."""
    # Compression changes texture, so the query goes through what the keyframes went through.
    stored = unpack(pack(picture))
    area = None if area == WHOLE else area
    vectors = {}
    if spaces := _spaces(snapshot):
        dictionaries = {channel: space.dictionary for channel, space in spaces.items()}
        working, labels = segmented(stored)
        regions = describe_regions(working, labels)
        whole = regions.terms(dictionaries)
        if area:
            box = regions.within(labels, area).terms(dictionaries)
            vectors = {name: spaces[name].box_query(box[name], whole[name]) for name in spaces}
        else:
            vectors = {name: spaces[name].query(whole[name]) for name in spaces}
    if not area and snapshot.recipe("layout") == Layout.recipe:
        vectors["layout"] = Layout()([stored])["layout"][0].astype(np.float32)
    return vectors


def locate(snapshot: Snapshot, picture: RGB, area: Area, rows: Iterable[int]) -> list[Area]:
    """Where the colours of a box gather in each row's stored picture.

    This is histogram back-projection on a grid. Segmenting each picture again would cost ten
    times as much.
    """
    wanted = share_inside(_GRID, area) @ _cell_colours(picture)
    areas = []
    for row in rows:
        cells = _cell_colours(unpack(snapshot.picture(row)))
        # A colour is evidence as far as the box accounts for its amount in this picture.
        evidence = cells @ np.minimum(wanted / (cells.sum(axis=0) + 1e-6), 1)
        areas.append(_best_window(evidence.reshape(_CELLS, _CELLS)))
    return areas


def _cell_colours(picture: RGB) -> Floats:
    return colour_histograms(resize(picture, (_SIDE, _SIDE)), _GRID, _FINE_BINS)


def _spaces(snapshot: Snapshot) -> dict[str, RegionSpace]:
    return {
        channel: RegionSpace.from_arrays(arrays)
        for channel in CHANNELS
        if snapshot.recipe(channel) == RECIPE and (arrays := snapshot.space(space_name(channel)))
    }


def _best_window(evidence: Floats) -> Area:
    """The rectangle whose evidence stands out most from the picture's; all of it if none does."""
    if np.ptp(evidence) < 1e-3:
        return WHOLE
    height, width = evidence.shape
    excess = evidence - (0.75 * evidence.mean() + 0.25 * evidence.max())
    sums = np.pad(excess.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    (tops, bottoms), (lefts, rights) = np.triu_indices(height + 1, 1), np.triu_indices(width + 1, 1)
    bands = sums[bottoms] - sums[tops]
    windows = bands[:, rights] - bands[:, lefts]
    band, run = np.unravel_index(windows.argmax(), windows.shape)
    left, right, top, bottom = map(int, (lefts[run], rights[run], tops[band], bottoms[band]))
    return left / width, top / height, (right - left) / width, (bottom - top) / height
