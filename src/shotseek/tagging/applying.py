"""Each clip's tags, and the moments that earn them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Mask
from shotseek.learn.bags import Floats, Indices
from shotseek.tagging.answers import UNKNOWN, YES
from shotseek.tagging.clips import Clips
from shotseek.tagging.state import TagState
from shotseek.values.tags import ClipTag, TagMoment


def verdicts(state: TagState, tags: Sequence[str], said: NDArray[np.int8], scores: Floats) -> Mask:
    """A person's answer, or else the model's. A score of NaN is no."""
    thresholds = np.array([state.thresholds.get(tag, np.inf) for tag in tags])
    return np.where(said == UNKNOWN, scores >= thresholds, said == YES)


def tag_clips(
    state: TagState,
    clips: Clips,
    paths: Mapping[int, Path],
    tags: Sequence[str],
    *,
    absent_too: bool,
    moments: int | None,
) -> Iterator[ClipTag]:
    """`paths` holds the clips' numbers, in the order wanted. Each clip's best tag comes first."""
    described = clips.described(state.model.channels if state.model else [])
    for chunk, scored in clips.in_runs(
        np.fromiter(paths, np.intp), lambda run: _Scored(state, clips, run, described[run], tags)
    ):
        videos = [clips.ids[number] for number in chunk]
        said = state.answers.of(videos, tags)
        present = verdicts(state, tags, said, scored.probabilities)
        scores = np.where(said == UNKNOWN, scored.probabilities, said)
        at, columns = np.nonzero(~np.isnan(scores) if absent_too else present)
        order = np.lexsort((-scores[at, columns], at))
        picked = at[order], columns[order]
        fields = (*picked, chunk[at], scores[picked], present[picked], said[picked] != UNKNOWN)
        for clip, column, number, score, has, answered, predicted in zip(
            *(field.tolist() for field in (*fields, scored.probabilities[picked])), strict=True
        ):
            known = not math.isnan(predicted)
            yield ClipTag(
                path=paths[number],
                tag=tags[column],
                score=score,
                present=has,
                moments=scored.best(clip, column, videos[clip], moments) if known else (),
                source="person" if answered else "model",
                predicted=predicted if known else None,
                video=videos[clip],
            )


class _Scored:
    """A run of clips through the model. Probabilities are NaN where it has nothing to say."""

    def __init__(
        self, state: TagState, clips: Clips, chunk: Indices, described: Mask, tags: Sequence[str]
    ) -> None:
        self.probabilities = np.full((len(chunk), len(tags)), np.nan)
        learned = [at for at, tag in enumerate(tags) if tag in state.thresholds]
        if state.model is None or not learned or not described.any():
            return
        columns = [state.model.lesson.tags.index(tags[at]) for at in learned]
        rows, sizes = clips.rows(chunk[described])
        bags = clips.bags(rows, sizes, state.model.channels)
        scores = state.model.tagger.score(bags)
        self.probabilities[np.ix_(np.flatnonzero(described), np.array(learned))] = (
            scores.probabilities[:, columns]
        )
        # What moved in a moment is part of that moment.
        pictures = clips.pictures[rows]
        keyframes = np.flatnonzero(pictures["rank"] == 0)
        self._relevance = np.zeros((len(tags), len(keyframes)))
        self._relevance[learned] = np.add.reduceat(scores.relevance[:, columns], keyframes).T
        np.minimum(self._relevance, 1, out=self._relevance)
        self._times = pictures[keyframes][["start", "end", "time"]].tolist()
        edges = np.searchsorted(keyframes, bags.offsets)
        self._firsts = np.append(0, edges[np.cumsum(described)]).tolist()

    def best(self, clip: int, column: int, video: str, most: int | None) -> tuple[TagMoment, ...]:
        first, stop = self._firsts[clip : clip + 2]
        relevance = self._relevance[column, first:stop].tolist()
        ranked = sorted(range(stop - first), key=relevance.__getitem__, reverse=True)[:most]
        return tuple(
            TagMoment(start, end, time, relevance[at], f"{video}@{time:.3f}")
            for at in ranked
            for start, end, time in [self._times[first + at]]
        )
