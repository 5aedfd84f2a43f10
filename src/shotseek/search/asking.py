"""From words, a picture and a box to cues."""

import logging
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from shotseek.describe.blank import is_blank
from shotseek.describe.meaning import Meaning, picture_vector
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ModelMissing, ShotseekError
from shotseek.learn.projection import unit
from shotseek.search.cues import WORDS_SCALE, Cue, Look, Thing, Words
from shotseek.search.objects import describe_object
from shotseek.search.recent import Recent
from shotseek.search.view import Floats, Rows, View
from shotseek.search.words import words_vector
from shotseek.store.snapshot import Snapshot
from shotseek.values.hits import Example
from shotseek.values.pictures import RGB, Area, Box

PICTURE_WEIGHTS = {"meaning": 1.0, "color": 0.06, "texture": 0.04, "layout": 0.02}
# The terms of a box are counted against those of whole pictures, background and all.
_BOX_WEIGHTS = {"meaning": 1.0, "color": 0.03, "texture": 0.01}
_SENTENCE_WORDS = 5

_log = logging.getLogger("shotseek")


class RegionLocator:
    """Finds a box in the stored pictures of hits, and remembers it for the next yes or no."""

    def __init__(self, picture: RGB, area: Area) -> None:
        self._picture, self._area = picture, area
        self._found: dict[int, Area] = {}

    def areas(self, snapshot: Snapshot, rows: Rows) -> list[Area]:
        from shotseek.search.regions import locate

        ids = snapshot.pictures["id"][rows].tolist()
        if new := {id_: row for id_, row in zip(ids, rows, strict=True) if id_ not in self._found}:
            areas = locate(snapshot, self._picture, self._area, new.values())
            self._found.update(zip(new, areas, strict=True))
        return [self._found[id_] for id_ in ids]


@dataclass(frozen=True)
class Seen:
    """A query's picture, described."""

    cues: tuple[Cue, ...]
    is_blank: bool
    locator: RegionLocator | None = None
    """For a box, when there is no model to say where it is found."""


class Asker:
    """Remembers its last answers, since each yes or no asks the same question again."""

    def __init__(self, encoder: Callable[[], Encoder]) -> None:
        self._encoder = encoder
        self._words: Recent[Words] = Recent(64)
        self._seen: Recent[Seen] = Recent(16)

    def words(self, view: View, text: str) -> Words:
        def encode() -> Words:
            vector = WORDS_SCALE * words_vector(self._own_encoder(view), text)
            return Words("meaning", 1.0, vector, len(text.split()) >= _SENTENCE_WORDS)

        return self._words.get((text, view.snapshot.recipe("meaning")), encode)

    def picture(self, view: View, like: Example, box: Box | None) -> Seen:
        snapshot = view.snapshot
        channels = [channel for channel in PICTURE_WEIGHTS if snapshot.covered(channel)]
        if isinstance(like, str) and box is None and channels:
            row = np.array([snapshot.resolve(like)])
            if all(len(view.within(channel, row)) for channel in channels):
                vectors = {channel: view.vectors(channel, row)[0] for channel in channels}
                return Seen(_balanced(_looks(vectors, PICTURE_WEIGHTS)), view.any_blank(row))
        from shotseek.search import examples

        # A column's file changes when its space is refitted.
        spaces = tuple(snapshot.columns[channel].path for channel in channels)
        key: Hashable = (examples.identity(snapshot, like), box, spaces)
        return self._seen.get(key, lambda: self._describe(view, like, box, channels))

    def _describe(self, view: View, like: Example, box: Box | None, channels: list[str]) -> Seen:
        from shotseek.media.stills import pack, unpack
        from shotseek.search import examples

        shown = examples.load(view.snapshot, like)
        picture, area = shown.picture, shown.area(box) if box else None
        # A query that has been through what the keyframes went through matches them best.
        stored = picture if isinstance(like, str) else unpack(pack(picture))
        cues: list[Cue] = []
        if set(channels) - {"meaning"}:
            from shotseek.search.regions import region_vectors

            vectors = region_vectors(view.snapshot, picture, area)
            cues += _looks(vectors, _BOX_WEIGHTS if area else PICTURE_WEIGHTS)
        encoder = self._encoder_if_usable(view, needed=not cues) if "meaning" in channels else None
        if encoder is None:
            return Seen(_balanced(cues), is_blank(stored), area and RegionLocator(picture, area))
        if area:
            query = describe_object(encoder, picture, area)
            cues.append(Thing("meaning", _BOX_WEIGHTS["meaning"], query.vector, query))
        else:
            cues += _looks({"meaning": picture_vector(encoder, stored)}, PICTURE_WEIGHTS)
        return Seen(_balanced(cues), is_blank(stored))

    def _encoder_if_usable(self, view: View, *, needed: bool) -> Encoder | None:
        try:
            return self._own_encoder(view)
        except ModelMissing as error:
            if needed:
                raise
            _log.warning("Searching by colour, texture and layout alone. %s", error)
            return None

    def _own_encoder(self, view: View) -> Encoder:
        """The encoder, if it is the one that described the library."""
        encoder = self._encoder()
        recipe = view.snapshot.recipe("meaning")
        if recipe is None:
            raise ShotseekError(
                "A search by words needs the meaning channel, which this library lacks. "
                "Run `shotseek index --channels meaning` to add it, or search with --like."
            )
        if recipe != Meaning(encoder).recipe:
            raise ModelMissing(
                "This library was described by another model, and their vectors do not mix. "
                "Name that model with --model, or run `shotseek index` to describe it anew."
            )
        return encoder


def _looks(vectors: Mapping[str, Floats], weights: Mapping[str, float]) -> list[Cue]:
    units = {channel: unit(vectors[channel]) for channel in weights if channel in vectors}
    return [Look(name, weights[name], vector, vector[None]) for name, vector in units.items()]


def _balanced(cues: list[Cue]) -> tuple[Cue, ...]:
    """A picture weighs as much as words do, whichever channels describe it."""
    total = sum(cue.weight for cue in cues)
    return tuple(replace(cue, weight=cue.weight / total) for cue in cues)
