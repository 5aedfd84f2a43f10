"""Term counts by the retrieval paper's own recipe, with each choice that it leaves open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.describe.regions import SCALES, segmented, share_inside
from shotseek.learn.dictionary import VisualDictionary
from shotseek.values.pictures import RGB, Area
from shotseek.vision.colour import HSV, HUE_SATURATION, colour_histograms
from shotseek.vision.gabor import gabor_energies

Features = Literal["color", "texture", "both", "joined"]
ALL_SCALES = tuple(range(len(SCALES)))
_TRAINING_REGIONS = 20_000


@dataclass(frozen=True)
class PaperSettings:
    features: Features = "both"
    """"both" has a dictionary for each feature; "joined" has one for the two together (2.2)."""
    histogram: Literal["hsv", "hs"] = "hsv"
    """64 bins (2.2), or 32 of hue and saturation alone (5.1)."""
    soft: bool = True
    """Share a region among its nearest terms (2.3)."""
    raw: bool = True
    """Use counts as they are, and not their roots times inverse document frequency."""


@dataclass(frozen=True, eq=False)
class PaperRegions:
    """A picture's regions, one to a row."""

    features: Mapping[str, Floats]
    scales: NDArray[np.intp]
    selected: NDArray[np.bool_]
    """For each of the picture's boxes, the regions that a user would pick: (boxes, regions)."""


def paper_regions(
    picture: RGB, settings: PaperSettings, areas: Sequence[Area] = ()
) -> PaperRegions:
    working, labels = segmented(picture)
    features = {}
    if settings.features != "texture":
        bins = HSV if settings.histogram == "hsv" else HUE_SATURATION
        features["color"] = colour_histograms(working, labels, bins, interpolate=False)
    if settings.features != "color":
        # As amplitudes: a few strong edges' squares would take nearly all of the terms.
        features["texture"] = np.sqrt(gabor_energies(working, labels))
    if settings.features == "joined":
        # This brings the texture of ordinary footage to about the spread of a histogram.
        features = {"joined": np.hstack([features["color"], features["texture"] / 16])}
    ends = labels.max(axis=(1, 2)) + 1
    scales = np.searchsorted(ends, np.arange(ends[-1]), side="right")
    selected = np.array([share_inside(labels, area) > 0.5 for area in areas], bool)
    return PaperRegions(features, scales, selected.reshape(len(areas), len(scales)))


def fit_dictionaries(
    pictures: Sequence[PaperRegions], scales: Sequence[int], size: int
) -> dict[str, VisualDictionary]:
    dictionaries = {}
    for name in pictures[0].features:
        features = np.vstack([p.features[name][np.isin(p.scales, scales)] for p in pictures])
        drawn = np.random.default_rng(0).permutation(len(features))[:_TRAINING_REGIONS]
        dictionaries[name] = VisualDictionary.fit(features[drawn], size)
    return dictionaries


def term_counts(
    regions: PaperRegions,
    dictionaries: Mapping[str, VisualDictionary],
    scales: Sequence[int],
    settings: PaperSettings,
) -> dict[str, Floats]:
    """Counts over `scales` (4.1): a row for the whole picture, then one for each box."""
    used = np.isin(regions.scales, scales)
    members = np.vstack([used, regions.selected])[:, used].astype(np.float32)
    return {
        name: members @ dictionary.memberships(regions.features[name][used], soft=settings.soft)
        for name, dictionary in dictionaries.items()
    }
