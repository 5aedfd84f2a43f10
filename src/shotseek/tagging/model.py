"""What `learn` leaves behind: a tagger, the vectors that it reads, and how it did."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from shotseek.learn.bags import Floats
from shotseek.learn.tagger.model import Tagger
from shotseek.tagging.accuracy import HeldOut
from shotseek.tagging.answers import UNKNOWN, YES
from shotseek.tagging.clips import MEANING, Clips


@dataclass(frozen=True)
class Lesson:
    """How a model was learned."""

    tags: list[str]
    videos: list[str]
    recipes: dict[str, str]
    """Of the channels that the tagger reads, in its order."""
    had_meaning: bool
    recall: float | None
    notes: dict[str, str]
    stood_in: list[str]
    """The tags that were learned against unlabelled clips."""
    sited: list[str]
    """The tags that were tested on new sites."""


@dataclass(frozen=True)
class TagModel:
    lesson: Lesson
    tagger: Tagger
    answers: NDArray[np.int8]
    """Shape (videos, tags), like the two below."""
    held_out: Floats
    known_sites: Floats

    @property
    def channels(self) -> list[str]:
        return list(self.lesson.recipes)

    def suits(self, clips: Clips) -> bool:
        """False after other weights or a refit changed its vectors, or once meaning has come."""
        if not self.lesson.had_meaning and clips.described([MEANING]).all():
            return False
        return self.lesson.recipes.items() <= clips.recipes.items()

    def test(self, tag: str, *, known_sites: bool = False) -> HeldOut:
        """Unlabelled clips that stood in for a no count as one."""
        column = self.lesson.tags.index(tag)
        answers = self.answers[:, column]
        counted = slice(None) if tag in self.lesson.stood_in else answers != UNKNOWN
        probabilities = self.known_sites if known_sites else self.held_out
        return HeldOut(probabilities[counted, column], answers[counted] == YES)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez(
            file,
            allow_pickle=False,
            lesson=np.frombuffer(json.dumps(asdict(self.lesson)).encode(), np.uint8),
            answers=self.answers,
            held_out=self.held_out,
            known_sites=self.known_sites,
            **self.tagger.to_arrays(),
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self | None:
        """None for arrays that are damaged, or that another release laid out."""
        try:
            arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
            lesson = Lesson(**json.loads(arrays["lesson"].tobytes()))
            results = arrays["answers"], arrays["held_out"], arrays["known_sites"]
            return cls(lesson, Tagger.from_arrays(arrays), *results)
        except (KeyError, TypeError, ValueError, zipfile.BadZipFile):
            return None
