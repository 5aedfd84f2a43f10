"""Concept detection as in Souvannavong et al. 2004, section 5.2, figure 4."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold

from shotseek.arrays import Floats
from shotseek.errors import ShotseekError
from shotseek.evaluate.region_terms import (
    PaperRegions,
    PaperSettings,
    fit_dictionaries,
    paper_regions,
    term_counts,
)
from shotseek.evaluate.truth import read_truth
from shotseek.learn.concepts import NeighbourConcepts
from shotseek.learn.dictionary import VisualDictionary
from shotseek.learn.lsa import LatentSpace
from shotseek.learn.projection import mean_precision
from shotseek.media.frames import frames_between
from shotseek.media.geometry import STORED_SIDE
from shotseek.media.info import read_info

MEAN = "(mean)"
MOST_CLIPS = 5000
_SHOTS_A_CLIP = 3
_NEIGHBOUR_SECONDS = 0.5
_DICTIONARY_SHOTS = 200
_TERMS = 1000
_FACTORS = 100
_DEPTH = 2000
_FOLDS = 5
_ONE_SCALE, _TWO_SCALES = (0,), (0, 1)
# The scales of each approach, and how many of a shot's frames it counts.
_APPROACHES = {
    "keyframe": (_ONE_SCALE, 1),
    "multi-scale": (_TWO_SCALES, 1),
    "multi-frame": (_ONE_SCALE, 3),
    "both": (_TWO_SCALES, 3),
}
_ESTIMATORS: dict[str, dict[str, Any]] = {
    "normalised": {"variant": "normalised"},
    "signed": {"variant": "signed"},
    "learned weights": {"weights": "learn"},
}


@dataclass(frozen=True)
class Detection:
    concept: str
    approach: str
    average_precision: float


@dataclass(frozen=True)
class _Clip:
    path: Path
    label: str
    group: str


@dataclass(frozen=True)
class _Shot:
    clip: _Clip
    frames: Sequence[PaperRegions]
    """The keyframe, then its neighbours."""


def concept_detection(
    folder: Path, settings: PaperSettings, warn: Callable[[str], None]
) -> list[Detection]:
    """Each concept's average precision at 2,000 shots by each approach, and then their means.

    Figures are means over five folds that keep a group on one side. The other estimators are
    given the vectors of "both". `warn` is told of each clip that is left out.
    """
    lines = read_truth(folder / "labels.csv", ["label", "group"])
    clips = [_Clip(path, *cells) for _, path, cells in lines]
    if len(clips) > MOST_CLIPS:
        raise ShotseekError(f"{folder} has over {MOST_CLIPS:,} clips. Evaluate a part of them.")
    _check_groups(folder, clips)
    # The dictionaries come from the first shots read, and see no label.
    shuffled = random.Random(0).sample(clips, len(clips))
    owners, counts = _count(_shots(shuffled, settings, warn), settings)
    _check_groups(folder, owners)
    labels = np.array([clip.label for clip in owners])
    groups = np.array([clip.group for clip in owners])
    concepts = np.unique(labels)
    truth = labels[:, None] == concepts
    folds: dict[str, list[NDArray[np.float64]]] = {}
    for train, test in StratifiedGroupKFold(_FOLDS).split(labels, labels, groups):
        for approach, channels in counts.items():
            vectors = [
                LatentSpace.fit(rows[train], _FACTORS, raw=settings.raw).project(rows)
                for rows in channels.values()
            ]
            sizes, shots = [rows.shape[1] for rows in vectors], np.hstack(vectors)
            for name, options in {
                approach: {},
                **(_ESTIMATORS if approach == "both" else {}),
            }.items():
                model = NeighbourConcepts(channel_sizes=sizes, **options)
                model.fit(shots[train], truth[train], groups[train])
                precision = mean_precision(model.class_scores(shots[test]).T, truth[test].T, _DEPTH)
                folds.setdefault(name, []).append(np.where(truth[test].any(0), precision, np.nan))
    means = {name: np.nanmean(precisions, axis=0) for name, precisions in folds.items()}
    return [
        Detection(str(concept), name, float(precisions[index]))
        for index, concept in enumerate(concepts)
        for name, precisions in means.items()
    ] + [Detection(MEAN, name, float(precisions.mean())) for name, precisions in means.items()]


def _check_groups(folder: Path, clips: Sequence[_Clip]) -> None:
    labels = {clip.label for clip in clips}
    fewest = min((len({c.group for c in clips if c.label == label}) for label in labels), default=0)
    if len(labels) < 2 or fewest < _FOLDS:
        raise ShotseekError(
            f"{folder} needs two labels or more, each on readable clips from {_FOLDS} groups "
            "or more. Add clips, or drop the rare labels."
        )


def _shots(
    clips: Sequence[_Clip], settings: PaperSettings, warn: Callable[[str], None]
) -> Iterator[_Shot]:
    """Evenly spaced shots of each clip, with the frames half a second either side (4.2)."""
    for clip in clips:
        try:
            duration = read_info(clip.path).duration
            for middle in (np.arange(_SHOTS_A_CLIP) + 0.5) * duration / _SHOTS_A_CLIP:
                start, end = max(middle - _NEIGHBOUR_SECONDS, 0), middle + _NEIGHBOUR_SECONDS
                if frames := list(frames_between(clip.path, start, end, STORED_SIDE)):
                    keyframe = frames[np.abs([time - middle for time, _ in frames]).argmin()]
                    chosen = (keyframe, frames[0], frames[-1])
                    yield _Shot(clip, [paper_regions(picture, settings) for _, picture in chosen])
        except ShotseekError as error:
            warn(str(error))


def _count(
    shots: Iterator[_Shot], settings: PaperSettings
) -> tuple[list[_Clip], dict[str, dict[str, Floats]]]:
    """Each shot's clip, and for each approach and feature the shots' term counts."""
    first = list(islice(shots, _DICTIONARY_SHOTS))
    if not first:
        return [], {}
    dictionaries = {
        scales: fit_dictionaries([shot.frames[0] for shot in first], scales, _TERMS)
        for scales in (_ONE_SCALE, _TWO_SCALES)
    }
    owners, rows = [], []
    for shot in chain(first, shots):
        owners.append(shot.clip)
        rows.append(_by_approach(shot, dictionaries, settings))
    return owners, {
        approach: {name: np.stack([row[approach][name] for row in rows]) for name in channels}
        for approach, channels in rows[0].items()
    }


def _by_approach(
    shot: _Shot,
    dictionaries: Mapping[Any, Mapping[str, VisualDictionary]],
    settings: PaperSettings,
) -> dict[str, dict[str, Floats]]:
    counted = {
        scales: [term_counts(frame, fitted, scales, settings) for frame in shot.frames]
        for scales, fitted in dictionaries.items()
    }
    return {
        approach: {
            name: np.sum([counts[name][0] for counts in counted[scales][:frames]], axis=0)
            for name in dictionaries[scales]
        }
        for approach, (scales, frames) in _APPROACHES.items()
    }
