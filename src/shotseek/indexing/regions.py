"""Fitting the region channels' spaces, and fitting them again as a library grows."""

import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise, repeat
from typing import Any, TypeAlias

import numpy as np

from shotseek.arrays import Rows
from shotseek.describe.regions import RECIPE, RegionChannels, Regions, find_regions, find_terms
from shotseek.learn.dictionary import VisualDictionary
from shotseek.spaces.regions import CHANNELS, TERMS, RegionSpace, Terms, space_name, terms_column
from shotseek.store.columns import Array
from shotseek.store.snapshot import Snapshot
from shotseek.store.writer import Writer
from shotseek.values.pictures import RGB, Role

Spread: TypeAlias = Callable[[Callable[[Sequence[RGB]], Any], Rows], Iterator[Any]]
"""Runs a function on the pictures of some rows, in batches, and yields its results in order."""

FROZEN_AT = 10_000
"""Moments. A new dictionary means segmenting every picture again, so from here on it stays."""
_DICTIONARY_GROWTH = 3
_LATENT_GROWTH = 1.25
_ALWAYS_REFITTED = 500  # Moments. So few do not span what the next ones may show.
_DICTIONARY_PICTURES = 256
_DICTIONARY_REGIONS = 16 * TERMS
_REGIONS_A_TERM = 4
_LATENT_PICTURES = 4096
_CHUNK_ROWS = 1024
_COLUMNS = (*CHANNELS, *map(terms_column, CHANNELS))
_HISTORY = "color.history"
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def current_describer(snapshot: Snapshot) -> RegionChannels | None:
    """None until a space is fitted, and when it or one of its columns must be made again."""
    states = {(snapshot.recipe(name), snapshot.covered(name)) for name in _COLUMNS}
    if states != {(RECIPE, snapshot.covered(CHANNELS[0]))}:
        return None
    spaces = {}
    for channel in CHANNELS:
        if (arrays := snapshot.space(space_name(channel))) is None:
            return None
        spaces[channel] = RegionSpace.from_arrays(arrays)
    return RegionChannels(spaces)


def fold_neighbours(columns: Mapping[str, Array], pictures: Array) -> dict[str, Array]:
    """Add each neighbour frame's terms to its keyframe's (Souvannavong et al. 2004, section 4.2).

    `columns` describe `pictures`, which are whole moments. Projection is linear, so the sum is
    taken in the latent space. Other channels' columns pass through.
    """
    neighbours = np.flatnonzero(pictures["role"] == Role.NEIGHBOUR)
    keyframes = neighbours - pictures["rank"][neighbours]
    folded = dict(columns)
    for channel in folded.keys() & set(CHANNELS):
        folded[channel] = columns[channel].copy()
        np.add.at(folded[channel], keyframes, columns[channel][neighbours])
    return folded


def refit(writer: Writer, spread: Spread) -> None:
    """Fit whatever the library has outgrown, and swap it in. Usually that is nothing."""
    with writer.snapshot() as snapshot:
        pictures = snapshot.pictures
        moments = np.flatnonzero(snapshot.live & (pictures["rank"] == 0))
        if not len(moments):
            return
        current, history = current_describer(snapshot), snapshot.space(_HISTORY)
        if not current or not history or _dictionary_is_due(pictures["id"][moments], history):
            drawn = _in_drawn_order(snapshot, moments)
        else:
            _refit_latent(writer, snapshot, current, history, moments)
            return
    # The snapshot is closed by now, as a long read would keep SQLite from trimming its log.
    _refit_all(writer, spread, pictures, drawn)


def _dictionary_is_due(ids: Array, history: Mapping[str, Array]) -> bool:
    newest, seen = history["dictionary"]
    remaining = np.count_nonzero(ids <= newest)
    outgrown = remaining < FROZEN_AT and len(ids) >= _DICTIONARY_GROWTH * remaining
    return bool(outgrown or seen < FROZEN_AT <= len(ids))


def _refit_all(writer: Writer, spread: Spread, pictures: Array, drawn: Rows) -> None:
    sample = drawn[:_DICTIONARY_PICTURES]
    regions: list[Regions] = list(chain.from_iterable(spread(find_regions, sample)))
    with ThreadPoolExecutor() as pool:
        fitted = pool.map(partial(_fit_dictionary, regions), CHANNELS)
        dictionaries = dict(zip(CHANNELS, fitted, strict=True))
    with tempfile.TemporaryFile(dir=writer.folder) as file:
        # Written out first: a full disk met through the map would kill the process.
        file.writelines(repeat(bytes(len(CHANNELS) * TERMS), len(pictures)))
        file.flush()
        scratch = np.memmap(file, np.uint8, "r+", shape=(len(CHANNELS), len(pictures), TERMS))
        terms = dict(zip(CHANNELS, scratch, strict=True))
        for row in sample[::-1]:
            for channel, counted in regions.pop().terms(dictionaries).items():
                terms[channel][row] = counted
        rest = np.delete(np.arange(len(pictures)), sample)
        for batch in spread(partial(find_terms, dictionaries), rest):
            rows, rest = np.split(rest, [len(batch[CHANNELS[0]])])
            for channel in CHANNELS:
                terms[channel][rows] = batch[channel]
        spaces = _fit_spaces(dictionaries, terms, drawn)
        stored = {terms_column(channel): terms[channel] for channel in CHANNELS}
        fit = _record(pictures, drawn)
        writer.replace(
            RECIPE,
            _chunks(pictures, spaces, terms, stored),
            _as_arrays(spaces, {"dictionary": fit, "latent": fit}),
        )


def _refit_latent(
    writer: Writer,
    snapshot: Snapshot,
    current: RegionChannels,
    history: Mapping[str, Array],
    moments: Rows,
) -> None:
    """New weights and singular vectors, if due. The stored counts are all that they need."""
    pictures = snapshot.pictures[: snapshot.covered(CHANNELS[0])]
    moments = moments[moments < len(pictures)]
    remaining = np.count_nonzero(pictures["id"][moments] <= history["latent"][0])
    growth = 1 if len(moments) <= _ALWAYS_REFITTED else _LATENT_GROWTH
    if len(moments) <= growth * remaining:
        return
    terms = {channel: np.asarray(snapshot.column(terms_column(channel))) for channel in CHANNELS}
    dictionaries = {channel: space.dictionary for channel, space in current.spaces.items()}
    spaces = _fit_spaces(dictionaries, terms, _in_drawn_order(snapshot, moments))
    writer.replace(
        RECIPE,
        _chunks(pictures, spaces, terms, {}),
        _as_arrays(spaces, {**history, "latent": _record(pictures, moments)}),
    )


def _in_drawn_order(snapshot: Snapshot, rows: Rows) -> Rows:
    """Shuffled by video id and time, and so alike whatever order the videos came in."""
    videos = snapshot.videos()
    keys = np.array([video.key for video in videos])
    names = np.array([zlib.crc32(video.id.encode()) for video in videos], np.uint64)
    owners = np.searchsorted(keys, snapshot.pictures["video"][rows])
    draws = (names[owners] << 32) + (snapshot.pictures["time"][rows] * 1000).astype(np.uint64)
    for _ in range(2):
        draws = (draws ^ (draws >> 31)) * _GOLDEN_RATIO
    return rows[np.argsort(draws, kind="stable")]


def _fit_dictionary(regions: Sequence[Regions], channel: str) -> VisualDictionary:
    step = -(-sum(len(found.weights) for found in regions) // _DICTIONARY_REGIONS)
    features = np.vstack([found.features[channel][::step] for found in regions])
    return VisualDictionary.fit(features, min(TERMS, 1 + len(features) // _REGIONS_A_TERM))


def _fit_spaces(
    dictionaries: Mapping[str, VisualDictionary], terms: Mapping[str, Terms], drawn: Rows
) -> dict[str, RegionSpace]:
    sample = drawn[:_LATENT_PICTURES]
    return {name: RegionSpace.fit(dictionaries[name], terms[name][sample]) for name in CHANNELS}


def _chunks(
    pictures: Array,
    spaces: Mapping[str, RegionSpace],
    terms: Mapping[str, Terms],
    copied: Mapping[str, Array],
) -> Iterator[dict[str, Array]]:
    """The latent columns and the `copied` ones, in runs of whole moments."""
    starts = np.arange(0, len(pictures), _CHUNK_ROWS)
    for start, end in pairwise([*(starts - pictures["rank"][starts]), len(pictures)]):
        chunk = {name: space.project(terms[name][start:end]) for name, space in spaces.items()}
        yield fold_neighbours(chunk, pictures[start:end]) | {
            name: column[start:end] for name, column in copied.items()
        }


def _record(pictures: Array, moments: Rows) -> Array:
    """What a fit saw: the id of its newest picture, and how many moments."""
    return np.array([pictures["id"][moments.max()], len(moments)])


def _as_arrays(
    spaces: Mapping[str, RegionSpace], history: Mapping[str, Array]
) -> dict[str, Mapping[str, Array]]:
    return {_HISTORY: history, **{space_name(name): spaces[name].arrays() for name in spaces}}
