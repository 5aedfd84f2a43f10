"""Learning tags from labels, and applying them."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.errors import ModelMissing, ShotseekError, UsageError
from shotseek.library.base import AnyPath, Base, listed
from shotseek.values.tags import (
    ClipTag,
    LabelOptions,
    LabelReport,
    LearnedTag,
    OperatingPoint,
    TagMoment,
)

if TYPE_CHECKING:
    from shotseek.learn.bags import Floats
    from shotseek.tagging.tags import Tags


class Tagging(Base):
    def learn(
        self,
        labels: AnyPath | None = None,
        *,
        path_column: str | None = None,
        tag_column: str | None = None,
        group_column: str | None = None,
        root: AnyPath | None = None,
        partial: bool = False,
        recall: float | None = None,
        on_read: Callable[[LabelReport], None] | None = None,
    ) -> list[LearnedTag]:
        """Read a label table or folder, if one is given, and learn from every stored answer.

        `on_read` hears how the labels were understood, and which rows were left out; without it
        those are logged as warnings. `recall` sets each threshold so as to find that share of the
        tag's clips. Learning again without a table keeps the last `recall`.
        """
        if recall is not None and not 0 < recall <= 1:
            raise UsageError(f"{recall} is not a recall. Give a share up to 1, such as 0.95.")
        state, keep_thresholds = self._tags.state(), recall is None
        if labels is not None:
            folder = None if root is None else Path(root).expanduser()
            options = LabelOptions(path_column, tag_column, group_column, folder, partial)
            report = self.read_labels(labels, options)
            if on_read:
                on_read(report)
            elif report.tags:
                for problem in report.problems:
                    logging.getLogger("shotseek").warning("%s", problem)
            if not report.tags:
                first = f" {report.problems[0]}" if report.problems and not on_read else ""
                raise ShotseekError(
                    f"{report.name} gives no tag to any indexed video. Check its names and tags, "
                    f"and run `shotseek index` on its clips first.{first}"
                )
        elif not state.answers.tags:
            raise UsageError("This library has no labels yet. Name a label table or folder.")
        elif recall is None and state.model:
            recall = state.model.lesson.recall
        self._tags.learn(recall, keep_thresholds=keep_thresholds)
        return self.tags()

    def read_labels(
        self,
        labels: AnyPath,
        options: LabelOptions | None = None,
        *,
        data: bytes | None = None,
        keep: bool = True,
    ) -> LabelReport:
        """Store a table's answers in place of what it said before, without learning.

        With `data`, those bytes are the table, and `labels` is only its name. With `keep` off,
        nothing is stored, and the report is a preview.
        """
        from shotseek.tagging.labelling import read_labels

        return read_labels(self._store, Path(labels), data, options or LabelOptions(), keep)

    def answer(self, clips: str | Iterable[str], tag: str, present: bool | None) -> None:
        """Say that clips, named by video ids or hit ids, have a tag or lack it.

        None takes the answer back. A new name makes a new tag.
        """
        from shotseek.tagging.labelling import answer

        answer(self._store, [clips] if isinstance(clips, str) else clips, tag, present)

    def tag(
        self,
        paths: AnyPath | Iterable[AnyPath] = (),
        *,
        all: bool = False,
        only: str | None = None,
        moments: int | None = 3,
        on_undescribed: Callable[[Path], None] | None = None,
    ) -> list[ClipTag]:
        """The tags of the videos in `paths`, or of the whole library, by path and best first.

        `all` adds the tags judged absent, and `only` names one tag. Each has up to `moments`
        moments, or every one with None. `on_undescribed` hears of each video that the model
        cannot judge until indexing has described it.
        """
        if moments is not None and moments < 1:
            raise UsageError(f"{moments} moments is too few. Ask for 1 or more.")
        return self._tags.apply(listed(paths), only, all, moments, on_undescribed)

    def tags(self) -> list[LearnedTag]:
        """Every tag, with its held-out figures at its present threshold."""
        return self._tags.summaries()

    def operating_points(self, tag: str) -> list[OperatingPoint]:
        """Held-out precision and recall by rising threshold. Empty with too few clips."""
        return self._tags.operating_points(tag)

    def set_threshold(self, tag: str, threshold: float | None) -> LearnedTag:
        """Move a tag's threshold. None returns to the learned one."""
        return self._tags.set_threshold(tag, threshold)

    def uncertain(self, tag: str, limit: int = 50) -> list[ClipTag]:
        """The clips that nobody has answered for, nearest the threshold first."""
        return self._tags.uncertain(tag, limit)

    def tag_relevance(self, video: str) -> dict[str, tuple[TagMoment, ...]]:
        """Each tag's relevance for every moment of one video, in order of time."""
        return self._tags.relevance(video)

    def delete_tag(self, tag: str) -> None:
        """Remove a tag with its answers."""
        from shotseek.tagging.labelling import delete_tag

        delete_tag(self._store, tag)

    def _keys_with_tag(self, tag: str) -> list[int]:
        return self._tags.keys_with(tag)

    @cached_property
    def _tags(self) -> Tags:
        from shotseek.tagging.tags import Tags

        return Tags(self._store, self._phrase_vectors)

    def _phrase_vectors(self, phrases: Sequence[str], recipe: str) -> Floats | None:
        try:
            encoder = self._encoder()
            return encoder.texts(list(phrases)) if encoder.digest in recipe.split() else None
        except ModelMissing:
            return None
