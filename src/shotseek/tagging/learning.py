"""From people's answers to a model, with held-out figures for known and new sites."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Mask
from shotseek.errors import ShotseekError
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.tagger.classifier import BagClassifier
from shotseek.tagging.answers import NO, UNKNOWN, YES, Answers
from shotseek.tagging.clips import LATENT, MEANING, Clips
from shotseek.tagging.groups import are_sites, confined, joined, near_duplicates, numbered
from shotseek.tagging.model import Lesson, TagModel

Reader = Callable[[Sequence[str], str], Floats | None]
"""Gives the vectors of phrases, or None if it lacks the weights of that `meaning` recipe."""

# A channel that lags further behind the labelled clips is left out, rather than the clips.
_ENOUGH_DESCRIBED = 0.9
_STAND_INS = 2000
_MOST_INSTANCES = 200_000
_FEWEST_PER_CLIP = 10
_STOOD_IN = "Unlabelled clips stood in for a no, so precision is a lower bound."
_ONE_SITE = "It goes with one group, so its figures say nothing of new sites."


def fit_model(clips: Clips, answers: Answers, read: Reader, recall: float | None) -> TagModel:
    said = answers.of(clips.ids, answers.tags)
    channels = _channels(clips, (said != UNKNOWN).any(axis=1))
    if not channels:
        raise ShotseekError(
            "No labelled clip is indexed and described. Run `shotseek index` on the clips, "
            "then give `learn` their labels."
        )
    described = clips.described(channels)
    stood_in = _unsurveyed(said[described], answers.surveyed)
    numbers = _examples(clips, said, described, _STAND_INS if stood_in.any() else 0)
    learnable = (said[numbers] == YES).any(axis=0) & (said[numbers] != YES).any(axis=0)
    if not learnable.any():
        raise ShotseekError(
            "No tag can be learned: each needs a clip that has it, and another clip. "
            "Label or index more clips."
        )
    tags, stood_in = list(compress(answers.tags, learnable)), stood_in[learnable]
    said, videos = said[np.ix_(numbers, learnable)], [clips.ids[at] for at in numbers]
    bags, spans = clips.bags(*_thinned(*clips.rows(numbers)), channels), clips.spans(channels)
    names = None
    if (
        MEANING in channels
        and (vectors := read(_phrases(tags), clips.recipes[MEANING])) is not None
    ):
        names = np.pad(vectors, ((0, 0), (0, spans[-1][1] - vectors.shape[1])))

    def fit(groups: Indices) -> BagClassifier:
        labels = np.where((said == UNKNOWN) | ((said == NO) & stood_in), np.nan, said)
        return BagClassifier(channels=spans, recall=recall).fit(bags, labels, groups, names)

    sites = _sites(videos, answers, said)
    by_clip, by_site = _splits(bags, spans[0], sites, said == YES)
    sited = ~confined(by_site, said == YES) & any(sites)
    on_known = fit(by_clip)
    on_new = fit(by_site) if sited.any() and len({*by_site}) < len({*by_clip}) else on_known
    # Folds by site teach nothing about a tag that only one site shows.
    frequent = (said == YES).sum(axis=0) > 1
    tagger = (on_new if sited[frequent].all() else on_known).tagger_
    used = [name for name, span in zip(channels, spans, strict=True) if span in tagger.channels]
    lesson = Lesson(
        tags=tags,
        videos=videos,
        recipes={name: clips.recipes[name] for name in used},
        had_meaning=MEANING in channels,
        recall=recall,
        notes=_notes(tags, stood_in, ~sited & frequent & any(sites)),
        stood_in=list(compress(tags, stood_in)),
        sited=list(compress(tags, sited)),
    )
    held_out = np.where(sited, on_new.held_out_, on_known.held_out_)
    return TagModel(lesson, tagger.narrowed(), said, held_out, on_known.held_out_)


def _channels(clips: Clips, labelled: Mask) -> list[str]:
    enough = max(_ENOUGH_DESCRIBED * labelled.sum(), 1)
    ready = [name for name in clips.columns if clips.described([name])[labelled].sum() >= enough]
    # Beside meaning the region channels add little, and each refit of theirs outdates the model.
    return [name for name in ready if name not in LATENT or MEANING not in ready]


def _unsurveyed(said: NDArray[np.int8], surveyed: Mask) -> Mask:
    """The tags for which unlabelled clips must stand in for a no.

    A no that was given in review or to a search is a near miss. A few of those say nothing of
    what the rest of the library looks like.
    """
    noes, unknowns = (said == NO).sum(axis=0), (said == UNKNOWN).sum(axis=0)
    lacking = (noes == 0) | (~surveyed & (unknowns > 2 * noes))
    unsurveyed: Mask = lacking & (said == YES).any(axis=0)
    return unsurveyed


def _examples(clips: Clips, said: NDArray[np.int8], described: Mask, stand_ins: int) -> Indices:
    """The labelled clips and some others, in the order of their ids.

    That order is random, and the same in every library.
    """
    ordered = np.argsort(clips.ids)
    ordered = ordered[described[ordered]]
    labelled = (said[ordered] != UNKNOWN).any(axis=1)
    chosen: Indices = ordered[labelled | (np.cumsum(~labelled) <= stand_ins)]
    return chosen


def _thinned(rows: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Evenly spaced instances of the longest clips, so that labelled hours fit in memory."""
    most = int(sizes.max())
    while most > _FEWEST_PER_CLIP and np.minimum(sizes, most).sum() > _MOST_INSTANCES:
        most = most * 9 // 10
    kept = np.minimum(sizes, most)
    return rows[Bags.of_sizes(np.empty(0), sizes).spaced_rows(np.arange(len(sizes)), kept)], kept


def _phrases(tags: Sequence[str]) -> list[str]:
    """ "red_deer" and "RedDeer" as the words that they stand for."""
    return [re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", tag).strip() or tag for tag in tags]


def _sites(videos: Sequence[str], answers: Answers, said: NDArray[np.int8]) -> list[str]:
    """The groups that the labels name, or else folders where they look like sites."""
    sites = [answers.sites.get(video, "") for video in videos]
    if len(set(sites) - {""}) == sum(map(bool, sites)) > 0:
        # A group for each clip holds nothing together.
        return [""] * len(videos)
    if any(sites) or not all(video in answers.paths for video in videos):
        return sites
    folders = [os.path.dirname(os.fsdecode(answers.paths[video])) for video in videos]
    return folders if are_sites(folders, said == YES) else sites


def _splits(
    bags: Bags, span: tuple[int, int], sites: Sequence[str], positives: Mask
) -> tuple[Indices, Indices]:
    """Groups that hold only near-duplicates together, and groups that hold sites too."""
    pairs = near_duplicates(bags.mean(bags.instances[:, slice(*span)]))
    return joined(np.arange(len(bags)), pairs, positives), joined(numbered(sites), pairs, positives)


def _notes(tags: Sequence[str], stood_in: Mask, one_site: Mask) -> dict[str, str]:
    return {
        **dict.fromkeys(compress(tags, one_site), _ONE_SITE),
        **dict.fromkeys(compress(tags, stood_in), _STOOD_IN),
    }
