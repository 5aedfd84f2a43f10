"""A library's tags: learning them, and asking about them."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shotseek.errors import ShotseekError, UsageError
from shotseek.learn.bags import Floats
from shotseek.learn.tagger.model import logit
from shotseek.store import tag_models
from shotseek.store.folder import Store
from shotseek.store.memo import Memo
from shotseek.store.snapshot import Snapshot
from shotseek.tagging.answers import UNKNOWN
from shotseek.tagging.applying import tag_clips, verdicts
from shotseek.tagging.clips import Clips
from shotseek.tagging.scores import library_scores
from shotseek.tagging.state import TagState
from shotseek.values.tags import ClipTag, LearnedTag, OperatingPoint, TagMoment

if TYPE_CHECKING:
    from shotseek.tagging.learning import Reader


class Tags:
    """Safe to share among threads."""

    def __init__(self, store: Store, read: "Reader") -> None:
        self._store, self._read = store, read
        self._memo = Memo()
        self._learning = threading.RLock()

    def state(self) -> TagState:
        with self._store.decisions(write=False) as db:
            return TagState.read(db, self._memo)

    def learn(self, recall: float | None, *, keep_thresholds: bool) -> None:
        with self._store.snapshot() as snapshot:
            clips = Clips.of(snapshot)
        self._learn(clips, recall, keep_thresholds)

    def summaries(self) -> list[LearnedTag]:
        with self._store.snapshot() as snapshot:
            return self.state().summaries(Clips.of(snapshot))

    def operating_points(self, tag: str) -> list[OperatingPoint]:
        state = self.state()
        name = state.find(tag)
        return state.model.test(name).points() if state.model and name in state.thresholds else []

    def set_threshold(self, tag: str, threshold: float | None) -> LearnedTag:
        if threshold is not None and not 0 <= threshold <= 1:
            raise UsageError(f"{threshold} is not a threshold. Give a number from 0 to 1.")
        name = self.state().find_learned(tag)
        with self._store.decisions() as db:
            tag_models.choose_threshold(db, name, threshold)
        return next(summary for summary in self.summaries() if summary.tag == name)

    def apply(
        self,
        places: Sequence[Path],
        only: str | None,
        absent_too: bool,
        moments: int | None,
        on_undescribed: Callable[[Path], None] | None,
    ) -> list[ClipTag]:
        with self._store.snapshot() as snapshot:
            clips = Clips.of(snapshot)
            paths = _clips_under(snapshot, clips, places)
        state = self._suiting(clips)
        if not state.answers.tags:
            raise ShotseekError("This library has no tags yet. Run `shotseek learn LABELS` first.")
        if on_undescribed and state.model:
            described = clips.described(state.model.channels)
            for number, path in paths.items():
                if not described[number]:
                    on_undescribed(path)
        tags = state.answers.tags if only is None else [state.find(only)]
        return list(tag_clips(state, clips, paths, tags, absent_too=absent_too, moments=moments))

    def relevance(self, video_id: str) -> dict[str, tuple[TagMoment, ...]]:
        with self._store.snapshot() as snapshot:
            clips = Clips.of(snapshot)
            snapshot.known_video(video_id)
        state = self._suiting(clips)
        paths = {clips.numbers[video_id]: Path()} if video_id in clips.numbers else {}
        found = tag_clips(
            state, clips, paths, list(state.thresholds), absent_too=True, moments=None
        )
        return {
            clip.tag: tuple(sorted(clip.moments, key=lambda moment: moment.start))
            for clip in found
            if clip.moments
        }

    def uncertain(self, tag: str, limit: int) -> list[ClipTag]:
        with self._store.snapshot() as snapshot:
            clips = Clips.of(snapshot)
            state = self._suiting(clips)
            name = state.find(tag)
            scores = self._scores(state, clips, name)
            doubt = np.abs(logit(scores) - logit(np.array(state.thresholds.get(name, 0.5))))
            open_ = np.flatnonzero(
                (state.answers.of(clips.ids, [name])[:, 0] == UNKNOWN) & (doubt >= 0)
            )
            chosen = open_[np.argsort(doubt[open_], kind="stable")[: max(limit, 0)]].tolist()
            paths = {number: snapshot.video(clips.keys[number]).paths[0] for number in chosen}
        return list(tag_clips(state, clips, paths, [name], absent_too=True, moments=3))

    def keys_with(self, tag: str) -> list[int]:
        with self._store.snapshot() as snapshot:
            clips = Clips.of(snapshot)
        state = self._suiting(clips)
        name = state.find(tag)
        said = state.answers.of(clips.ids, [name])
        present = verdicts(state, [name], said, self._scores(state, clips, name)[:, None])
        keys: list[int] = clips.keys[present[:, 0]].tolist()
        return keys

    def _scores(self, state: TagState, clips: Clips, tag: str) -> Floats:
        model, stamp = state.model, state.stamp
        if model is None or stamp is None or tag not in state.thresholds:
            return np.full(len(clips), np.nan)
        scores = self._memo.get(
            "scores",
            (stamp, clips),
            lambda: library_scores(self._store.folder, model, stamp, clips),
        )
        return scores[:, model.lesson.tags.index(tag)]

    def _suiting(self, clips: Clips) -> TagState:
        """The state, learned again from the stored answers if its model cannot read `clips`."""
        state = self.state()
        if _is_usable(state, clips):
            return state
        with self._learning:
            state = self.state()
            if not _is_usable(state, clips):
                state = self._learn(clips, state.model.lesson.recall if state.model else None, True)
            return state

    def _learn(self, clips: Clips, recall: float | None, keep_thresholds: bool) -> TagState:
        from shotseek.tagging.learning import fit_model

        with self._learning:
            model = fit_model(clips, self.state().answers, self._read, recall)
            arrays = model.to_bytes()
            with self._store.decisions() as db:
                tag_models.save_model(db, arrays, model.lesson.tags, keep_thresholds)
                return TagState.read(db, self._memo)


def _is_usable(state: TagState, clips: Clips) -> bool:
    if state.model is None:
        return state.stamp is None or not state.answers.tags
    return not state.thresholds or not len(clips) or state.model.suits(clips)


def _clips_under(snapshot: Snapshot, clips: Clips, places: Sequence[Path]) -> dict[int, Path]:
    """Clip numbers with their paths, in the order of the paths."""
    paths: dict[int, Path] = {}
    if not places:
        paths = {video.key: video.paths[0] for video in snapshot.videos() if video.paths}
    for place in places:
        held = snapshot.key_at(place)
        keys = snapshot.keys_under(place) if held is None else [held]
        if not keys:
            cause = "holds no indexed video" if place.exists() else "does not exist"
            raise ShotseekError(f"{place} {cause}. Check the path, or run `shotseek index` on it.")
        for key in keys:
            paths[key] = next(p for p in snapshot.video(key).paths if p.is_relative_to(place))
    numbers = clips.with_keys(list(paths))
    found = zip(numbers.tolist(), map(paths.__getitem__, clips.keys[numbers].tolist()), strict=True)
    return dict(sorted(found, key=lambda clip: str(clip[1])))
