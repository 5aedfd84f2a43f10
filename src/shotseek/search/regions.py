"""A picture, or a box in one, as a query on the `color`, `texture` and `layout` channels."""

from collections.abc import Iterable

import numpy as np

from shotseek.describe.layout import Layout
from shotseek.describe.regions import RECIPE, describe_regions, segmented
from shotseek.learn.dictionary import Floats
from shotseek.media.stills import pack, unpack
from shotseek.spaces.regions import CHANNELS, RegionSpace, space_name
from shotseek.store.snapshot import Snapshot
from shotseek.values.pictures import RGB, WHOLE, Area

_CELL = 8  # Working pixels; boxes are found to this.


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
    """Where the terms of a box gather in each row's stored picture, which is segmented again."""
    spaces = _spaces(snapshot)
    working, labels = segmented(unpack(pack(picture)))
    wanted = describe_regions(working, labels).within(labels, area)
    counts = {
        channel: wanted.weights @ space.dictionary.memberships(wanted.features[channel])
        for channel, space in spaces.items()
    }
    areas = []
    for row in rows:
        working, labels = segmented(unpack(snapshot.picture(row)))
        regions = describe_regions(working, labels)
        evidence = np.zeros(len(regions.weights), np.float32)
        for channel, space in spaces.items():
            shares = space.dictionary.memberships(regions.features[channel])
            # A term is evidence as far as the box accounts for its count in this picture.
            evidence += shares @ np.minimum(counts[channel] / (regions.weights @ shares + 1e-6), 1)
        _, height, width = labels.shape
        cells = evidence[labels].reshape(-1, height // _CELL, _CELL, width // _CELL, _CELL)
        areas.append(_best_window(cells.mean(axis=(0, 2, 4))))
    return areas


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
