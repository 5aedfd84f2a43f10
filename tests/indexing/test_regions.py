import pickle

import numpy as np
import pytest

from mosaics import add_video, fit, mosaic
from shotseek.indexing import regions
from shotseek.indexing.regions import current_describer
from shotseek.learn.projection import cosines
from shotseek.media.stills import unpack
from shotseek.store.folder import Store
from shotseek.store.records import Records

COLUMNS = ("color", "texture", "color.terms", "texture.terms")


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "library")
    yield store
    store.close()


def add_scenes(store, scenes, takes=1):
    return [
        add_video(store, f"scene{scene}", *([mosaic(scene, take)] for take in range(takes)))
        for scene in scenes
    ]


def describe_the_rest(store):
    with store.writer() as writer, store.snapshot() as snapshot:
        describer = pickle.loads(pickle.dumps(current_describer(snapshot)))
        rows = range(snapshot.covered("color"), len(snapshot.pictures))
        writer.append(describer.recipe, describer([unpack(snapshot.picture(row)) for row in rows]))


def columns(store):
    with store.snapshot() as snapshot:
        return {name: np.array(snapshot.column(name)) for name in COLUMNS}


def test_an_empty_library_has_nothing_to_fit(store):
    assert fit(store) == []
    with store.snapshot() as snapshot:
        assert current_describer(snapshot) is None


@pytest.mark.parametrize("picture", [mosaic(1), np.zeros((1, 1, 3), np.uint8)])
def test_a_library_of_one_picture_gets_a_space(store, picture):
    add_video(store, "only", [picture])
    fit(store)
    for column in columns(store).values():
        assert len(column) == 1
        assert np.isfinite(column).all()
        assert column.any()


def test_takes_of_one_scene_are_nearest_in_both_channels(store):
    add_scenes(store, range(5), takes=2)
    fit(store)
    for channel in ("color", "texture"):
        vectors = columns(store)[channel]
        nearest = (cosines(vectors, vectors) - 2 * np.eye(10)).argmax(axis=1)
        assert nearest.tolist() == [1, 0, 3, 2, 5, 4, 7, 6, 9, 8]


def test_each_picture_is_segmented_once_and_a_second_run_does_nothing(store, monkeypatch):
    monkeypatch.setattr(regions, "_DICTIONARY_PICTURES", 4)
    add_scenes(store, range(9))
    assert sorted(fit(store)) == list(range(9))
    with store.snapshot() as snapshot:
        version = snapshot.version
    assert fit(store) == []
    with store.snapshot() as snapshot:
        assert snapshot.version == version


def test_the_describer_gives_what_the_fit_stored(store, monkeypatch):
    monkeypatch.setattr(regions, "_DICTIONARY_PICTURES", 2)
    add_scenes(store, range(5))
    fit(store)
    with store.snapshot() as snapshot:
        again = current_describer(snapshot)([unpack(snapshot.picture(row)) for row in range(5)])
    for name, column in columns(store).items():
        np.testing.assert_allclose(again[name], column, atol=0.01)


def test_the_order_of_videos_does_not_change_their_vectors(store, tmp_path, monkeypatch):
    monkeypatch.setattr(regions, "_DICTIONARY_PICTURES", 3)
    other = Store(tmp_path / "other")
    add_scenes(store, range(7))
    add_scenes(other, reversed(range(7)))
    fit(store)
    fit(other)
    for name, column in columns(store).items():
        np.testing.assert_allclose(columns(other)[name][::-1], column, atol=0.01)
    other.close()


def test_a_little_growth_refits_the_latent_space_from_stored_counts(store):
    add_scenes(store, range(3))
    fit(store)
    add_scenes(store, [3, 4])
    describe_the_rest(store)
    before = columns(store)
    assert fit(store) == []
    after = columns(store)
    np.testing.assert_array_equal(after["color.terms"], before["color.terms"])
    assert [c["color"].any(axis=0).sum() for c in (before, after)] == [3, 5]


def test_the_dictionary_is_refitted_at_each_tripling_and_then_freezes(store, monkeypatch):
    monkeypatch.setattr(regions, "FROZEN_AT", 5)
    refitted_at = []
    for scene in range(16):
        add_scenes(store, [scene])
        if scene:
            describe_the_rest(store)
        if fit(store):
            refitted_at.append(scene + 1)
    assert refitted_at == [1, 3, 5]


def test_footage_that_replaces_the_forgotten_gets_its_own_dictionary(store):
    keys = add_scenes(store, range(2))
    fit(store)
    with store.writer() as writer, writer.transaction():
        for key in keys:
            Records(writer).remove_video(key)
    add_scenes(store, [2])
    assert 2 in fit(store)


@pytest.mark.parametrize("lost", ["texture", "color.terms", "color.space"])
def test_a_lost_column_or_space_is_made_again(store, lost):
    add_scenes(store, range(2))
    fit(store)
    before = columns(store)
    with store.writer() as writer:
        writer.drop(lost)
    with store.snapshot() as snapshot:
        assert current_describer(snapshot) is None
    fit(store)
    for name, column in columns(store).items():
        np.testing.assert_array_equal(column, before[name])


def test_a_stale_recipe_is_described_again(store, monkeypatch):
    add_scenes(store, range(2))
    fit(store)
    monkeypatch.setattr(regions, "RECIPE", "newer")
    assert sorted(fit(store)) == [0, 1]


def test_neighbour_frames_count_towards_their_moment_across_chunks(store, monkeypatch):
    monkeypatch.setattr(regions, "_CHUNK_ROWS", 4)
    add_scenes(store, range(3))
    add_video(store, "joined", [mosaic(0), mosaic(1), mosaic(2)])
    fit(store)
    color = columns(store)["color"].astype(np.float32)
    np.testing.assert_allclose(color[3], color[:3].sum(axis=0), atol=0.05)
