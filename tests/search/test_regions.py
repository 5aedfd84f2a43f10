import numpy as np
import pytest

from mosaics import add_video, fit, mosaic
from shotseek.describe.layout import Layout
from shotseek.evaluate.object_search import evaluate_object_search
from shotseek.learn.projection import cosines
from shotseek.media.stills import unpack
from shotseek.search.regions import locate, region_vectors
from shotseek.store.folder import Store

PATCH = (0.125, 1 / 9, 0.375, 4 / 9)


def with_patch(background, scene, x, y):
    picture = mosaic(background)
    picture[y : y + 64, x : x + 96] = mosaic(scene)[:64, :96]
    return picture


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "library")
    yield store
    store.close()


@pytest.fixture
def snapshot(store):
    pictures = [with_patch(1, 20, 144, 64), mosaic(2), mosaic(3), mosaic(4)]
    add_video(store, "video", *([picture] for picture in pictures))
    fit(store)
    with store.writer() as writer, store.snapshot() as snapshot:
        writer.append(Layout.recipe, Layout()([unpack(snapshot.picture(row)) for row in range(4)]))
    with store.snapshot() as snapshot:
        yield snapshot


def test_a_picture_of_the_library_matches_its_own_row_in_every_channel(snapshot):
    vectors = region_vectors(snapshot, mosaic(3))
    assert vectors.keys() == {"color", "texture", "layout"}
    for channel, vector in vectors.items():
        assert cosines(vector, snapshot.column(channel))[2] > 0.999


def test_a_box_finds_its_content_and_not_its_background(snapshot):
    picture = with_patch(2, 20, 32, 16)
    boxed = region_vectors(snapshot, picture, PATCH)
    assert "layout" not in boxed
    assert cosines(boxed["color"], snapshot.column("color")).argmax() == 0
    whole = region_vectors(snapshot, picture)
    assert cosines(whole["color"], snapshot.column("color")).argmax() == 1


def test_a_box_is_found_where_its_content_lies(snapshot):
    (area,) = locate(snapshot, with_patch(2, 20, 32, 16), PATCH, [0])
    np.testing.assert_allclose(np.multiply(area, (256, 144) * 2), (144, 64, 96, 64), atol=16)


def test_a_stranger_does_not_match_a_library_of_one_picture_perfectly(store):
    add_video(store, "only", [mosaic(1)])
    fit(store)
    with store.snapshot() as snapshot:
        vector = region_vectors(snapshot, mosaic(2))["color"]
        assert cosines(vector, snapshot.column("color"))[0] < 0.7


def test_a_library_without_these_channels_gives_no_vectors(store):
    with store.snapshot() as snapshot:
        assert region_vectors(snapshot, mosaic(1)) == {}


def test_real_objects_are_found_by_the_region_channels_alone(data, empty_library):
    empty_library.index(data / "objects", photos=True, channels="color,texture")
    scores = evaluate_object_search(empty_library, data / "objects", every=11)
    assert scores.mean_average_precision > 0.85
