"""The `color` and `texture` channels (Souvannavong et al. 2004, sections 2 to 4.1)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.learn.dictionary import VisualDictionary
from shotseek.media.stills import resize
from shotseek.spaces.regions import RegionSpace, Terms, count_terms, terms_column
from shotseek.values.pictures import RGB, Area

# The kernels are imported where they are used, so that a run with nothing new loads no Numba.
if TYPE_CHECKING:
    from shotseek.vision.segmentation import Labels

RECIPE = "regions-2"
SCALES = (30.0, 100.0, 300.0)
MIN_SIZES = (20, 40, 80)
WORKING_PIXELS = 256 * 144
_SIDE_STEP = 16  # Few distinct sides, so that the Gabor filters of each are built once.
_MOST_OBLONG = 8


@dataclass(frozen=True, eq=False)
class Regions:
    """A picture's regions at every scale, one to a row."""

    features: Mapping[str, Floats]
    weights: Floats
    """How much each region counts."""

    def terms(self, dictionaries: Mapping[str, VisualDictionary]) -> dict[str, Terms]:
        return {
            channel: count_terms(dictionary, self.features[channel], self.weights)
            for channel, dictionary in dictionaries.items()
        }

    def within(self, labels: Labels, area: Area) -> Regions:
        """Those that an area touches. One that mostly lies outside it counts for little."""
        share = share_inside(labels, area)
        touched = share > 0
        features = {channel: rows[touched] for channel, rows in self.features.items()}
        return Regions(features, (self.weights * share**2)[touched])


def segmented(picture: RGB) -> tuple[RGB, Labels]:
    """The picture at the one area at which all are described, and its regions at each scale."""
    from shotseek.vision.segmentation import segment

    height, width = picture.shape[:2]
    aspect = min(max(width / height, 1 / _MOST_OBLONG), _MOST_OBLONG)
    across, down = (
        _SIDE_STEP * round((WORKING_PIXELS * ratio) ** 0.5 / _SIDE_STEP)
        for ratio in (aspect, 1 / aspect)
    )
    working = resize(picture, (across, down))
    return working, segment(working, SCALES, MIN_SIZES)


def describe_regions(working: RGB, labels: Labels) -> Regions:
    from shotseek.vision.colour import colour_histograms
    from shotseek.vision.gabor import gabor_energies

    # Roots keep the fullest bin and the strongest edge from deciding every distance, and the
    # largest region from deciding every count.
    features = {
        "color": np.sqrt(colour_histograms(working, labels)),
        "texture": np.sqrt(np.sqrt(gabor_energies(working, labels))),
    }
    return Regions(features, ((np.bincount(labels.ravel()) / 100) ** 0.4).astype(np.float32))


def share_inside(labels: Labels, area: Area) -> Floats:
    """The share of each region's pixels that lie in an area, which is at least one pixel."""
    x, y, width, height = area
    rows, columns = _extent(y, height, labels.shape[1]), _extent(x, width, labels.shape[2])
    sizes = np.bincount(labels.ravel())
    inside = np.bincount(labels[:, rows, columns].ravel(), minlength=len(sizes))
    return (inside / sizes).astype(np.float32)


def _extent(start: float, length: float, pixels: int) -> slice:
    first = min(max(round(start * pixels), 0), pixels - 1)
    return slice(first, max(round((start + length) * pixels), first + 1))


def find_regions(pictures: Sequence[RGB]) -> list[Regions]:
    return [describe_regions(*segmented(picture)) for picture in pictures]


def find_terms(
    dictionaries: Mapping[str, VisualDictionary], pictures: Sequence[RGB]
) -> dict[str, Terms]:
    """Each channel's stored term counts, a row for each picture."""
    found = [regions.terms(dictionaries) for regions in find_regions(pictures)]
    return {channel: np.stack([terms[channel] for terms in found]) for channel in dictionaries}


@dataclass(frozen=True, eq=False)
class RegionChannels:
    """Describes pictures in spaces that are already fitted."""

    spaces: Mapping[str, RegionSpace]
    recipe = RECIPE

    def __call__(self, pictures: Sequence[RGB]) -> dict[str, NDArray[Any]]:
        dictionaries = {channel: space.dictionary for channel, space in self.spaces.items()}
        columns: dict[str, NDArray[Any]] = {}
        for channel, terms in find_terms(dictionaries, pictures).items():
            columns[channel] = self.spaces[channel].project(terms)
            columns[terms_column(channel)] = terms
        return columns
