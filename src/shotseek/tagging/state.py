"""The answers, the model and its thresholds, as they stood at one instant."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

import numpy as np

from shotseek.errors import UsageError
from shotseek.store import labels, tag_models
from shotseek.store.memo import Memo
from shotseek.tagging.answers import NO, UNKNOWN, YES, Answers
from shotseek.tagging.clips import Clips
from shotseek.tagging.model import TagModel
from shotseek.tagging.names import find_tag
from shotseek.values.tags import Accuracy, LearnedTag


@dataclass(frozen=True)
class TagState:
    answers: Answers
    model: TagModel | None
    stamp: str | None
    thresholds: dict[str, float]
    """An entry for each tag that the model speaks for."""

    @classmethod
    def read(cls, db: Connection, memo: Memo) -> Self:
        answers = memo.get("answers", labels.revision(db), lambda: Answers.read(db))
        stamp, model, thresholds = tag_models.model_stamp(db), None, {}
        if stamp:
            model = memo.get(
                "model", stamp, lambda: TagModel.from_bytes(tag_models.model_bytes(db))
            )
        if model:
            learned = dict(zip(model.lesson.tags, model.tagger.thresholds.tolist(), strict=True))
            thresholds = {
                tag: learned[tag] if chosen is None else chosen
                for tag, chosen in tag_models.chosen_thresholds(db).items()
                if tag in answers.tags
            }
        return cls(answers, model, stamp, thresholds)

    def find(self, tag: str) -> str:
        return find_tag(tag, self.answers.tags)

    def find_learned(self, tag: str) -> str:
        if (name := self.find(tag)) not in self.thresholds:
            raise UsageError(f'The tag "{name}" has not been learned yet. Learn it first.')
        return name

    def summaries(self, clips: Clips) -> list[LearnedTag]:
        videos = [video for video in self.answers.rows if video in clips.numbers]
        said = self.answers.of(videos, self.answers.tags)
        taught = self.model.lesson.videos if self.model else []
        places = {video: at for at, video in enumerate(taught)}
        rows = np.array([places.get(video, -1) for video in videos], np.intp)
        summaries = []
        for tag, now in zip(self.answers.tags, said.T, strict=True):
            yes, no = int((now == YES).sum()), int((now == NO).sum())
            if self.model is None or tag not in self.thresholds:
                note = "It has not been learned." if yes else "No clip has it."
                summaries.append(LearnedTag(tag, yes, no, None, new_answers=yes + no, note=note))
                continue
            lesson, threshold = self.model.lesson, self.thresholds[tag]
            then = np.append(self.model.answers[:, lesson.tags.index(tag)], UNKNOWN)[rows]
            accuracy = self.model.test(tag).accuracy(threshold)
            known: Accuracy | None = None
            if tag in lesson.sited:
                known = self.model.test(tag, known_sites=True).accuracy(threshold)
            summaries.append(
                LearnedTag(
                    tag,
                    yes,
                    no,
                    threshold,
                    **vars(accuracy),
                    known_sites=known,
                    new_answers=int((now != then).sum()),
                    note=lesson.notes.get(tag),
                )
            )
        return summaries
