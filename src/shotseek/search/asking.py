"""From words, a picture and a box to cues."""

import logging
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from shotseek.arrays import Floats, unit
from shotseek.blas import one_blas_thread
from shotseek.describe.blank import is_blank
from shotseek.describe.meaning import Meaning, picture_vector
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ModelMissing, ShotseekError
from shotseek.search.cues import WORDS_SCALE, Cue, Look, Thing, Words
from shotseek.search.objects import ObjectQuery, describe_object, expand
from shotseek.search.ranking import part_candidates
from shotseek.search.recent import Recent
from shotseek.search.view import View
from shotseek.search.words import words_vector
from shotseek.values.hits import Example
from shotseek.values.pictures import RGB, Box

if TYPE_CHECKING:
    from shotseek.search.plain_box import PlainBox

PICTURE_WEIGHTS = {"meaning": 1.0, "color": 0.06, "texture": 0.04, "layout": 0.02}
# Only without the model: these match a box against whole pictures, background and all.
_BOX_WEIGHTS = {"color": 3.0, "texture": 1.0}
_SCENE_WEIGHTS = {"color": 0.6, "texture": 0.4}
_SCENE_REGIONS, _LEAST_WEIGHT = 0.7, 0.05
_SENTENCE_WORDS = 5

_log = logging.getLogger("shotseek")


@dataclass(frozen=True)
class Seen:
    """A query's picture, described."""

    cues: tuple[Cue, ...]
    is_blank: bool
    plain_box: "PlainBox | None" = None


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
                return Seen(_looks(vectors, PICTURE_WEIGHTS), view.any_blank(row))
        from shotseek.search import examples

        # A column's file changes when its space is refitted.
        spaces = tuple(snapshot.columns[channel].path for channel in channels)
        # A box learns from its matches, so it is asked again once the library has doubled.
        growth = box and snapshot.covered("meaning").bit_length()
        key: Hashable = (examples.identity(snapshot, like), box, spaces, growth)
        return self._seen.get(key, lambda: self._describe(view, like, box, channels))

    @one_blas_thread()
    def _describe(self, view: View, like: Example, box: Box | None, channels: list[str]) -> Seen:
        from shotseek.media.stills import pack, unpack
        from shotseek.search import examples

        shown = examples.load(view.snapshot, like)
        picture, area = shown.picture, shown.area(box) if box else None
        # A query that has been through what the keyframes went through matches them best.
        stored = picture if isinstance(like, str) else unpack(pack(picture))
        has_regions = bool(set(channels) - {"meaning"})
        encoder = self._usable(view, needed=not has_regions) if "meaning" in channels else None
        if encoder and area:
            thing = _thing(view, describe_object(view.snapshot, encoder, picture, area))
            return Seen((thing, *_scene_looks(view, picture, thing)), is_blank(stored))
        vectors = {"meaning": picture_vector(encoder, stored)} if encoder else {}
        if has_regions:
            from shotseek.search.regions import region_vectors

            vectors |= region_vectors(view.snapshot, picture, area)
        cues = _looks(vectors, _BOX_WEIGHTS if area else PICTURE_WEIGHTS)
        if not area:
            return Seen(cues, is_blank(stored))
        from shotseek.search.plain_box import PlainBox

        return Seen(cues, is_blank(stored), PlainBox(picture, area))

    def _usable(self, view: View, *, needed: bool) -> Encoder | None:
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


def _thing(view: View, query: ObjectQuery) -> Thing:
    """The object as the box shows it, and as its best matches in the library do."""
    thing = Thing("meaning", 1.0, query.vector, query)
    rows = view.within(thing.column, part_candidates(view, thing, view.searchable(blank=False)))
    return replace(thing, query=expand(view.snapshot, query, rows)) if len(rows) else thing


def _scene_looks(view: View, picture: RGB, thing: Thing) -> tuple[Cue, ...]:
    """Where the scene counts, its regions tell that very place from others of its kind."""
    if (weight := _SCENE_REGIONS * thing.query.scene_weight) < _LEAST_WEIGHT:
        return ()
    from shotseek.search.regions import region_vectors

    looks = _looks(region_vectors(view.snapshot, picture), _SCENE_WEIGHTS)
    return tuple(replace(look, weight=weight * look.weight) for look in looks)


def _looks(vectors: Mapping[str, Floats], weights: Mapping[str, float]) -> tuple[Cue, ...]:
    """A picture weighs as much as words do, whichever channels describe it."""
    units = {channel: unit(vectors[channel]) for channel in weights if channel in vectors}
    total = sum(weights[channel] for channel in units)
    return tuple(Look(name, weights[name] / total, row, row[None]) for name, row in units.items())
