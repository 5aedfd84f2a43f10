import numpy as np
import pytest

from planted_library import at_cosines, directions, hit_id, plant
from shotseek.describe.meaning import Meaning
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ModelMissing, ShotseekError
from shotseek.search.asking import PICTURE_WEIGHTS
from shotseek.search.words import words_vector
from shotseek.values.hits import Query

TARGET = directions(1, seed=99)[0]
EXAMPLE = hit_id("example")


def colors(cosines, seed=0):
    return {"color": at_cosines(TARGET, cosines, seed).astype(np.float16)}


def names(hits):
    return [hit.path.name for hit in hits]


@pytest.fixture
def library(empty_library):
    plant(empty_library, "example", colors([1]))
    plant(empty_library, "filler", colors([0] * 100, seed=1))
    return empty_library


@pytest.fixture
def plant_for_words(empty_library, tiny_model):
    encoder = Encoder.load(tiny_model)

    def add(name, cosines, words="a dog", hubness=0.0, more=None, **options):
        columns = {
            "meaning": at_cosines(words_vector(encoder, words), cosines),
            "meaning.hubness": np.full(len(cosines), hubness, np.float32),
        }
        options = {"recipe": Meaning(encoder).recipe} | options
        plant(empty_library, name, columns | (more or {}), **options)

    return add


def test_the_score_is_the_weighted_mean_of_the_channels_cosines(empty_library):
    columns = {
        "meaning": directions(30, 1),
        "color": (5 * directions(30, 2)).astype(np.float16),
        "layout": (0.1 * directions(30, 3)).astype(np.float16),
    }
    plant(empty_library, "clip", columns)
    expected = np.zeros(30)
    for channel, rows in columns.items():
        rows = rows / np.linalg.norm(rows.astype(float), axis=1, keepdims=True)
        expected += PICTURE_WEIGHTS[channel] * rows @ rows[0]
    expected /= sum(PICTURE_WEIGHTS[channel] for channel in columns)
    hits = empty_library.search(like=hit_id("clip"), limit=100)
    assert [hit.start for hit in hits] == np.argsort(-expected)[1:].tolist()
    assert [hit.score for hit in hits] == pytest.approx(np.sort(expected)[::-1][1:], abs=1e-5)


def test_hits_bound_the_matching_moments_of_a_long_take(library):
    plant(library, "take", colors([0, 0, 0.85, 0.9, 0.85, 0, 0, 0, 0.8, 0]), shots=[0] * 10)
    hits = library.search(like=EXAMPLE, limit=2)
    assert [(hit.start, hit.end, hit.time) for hit in hits] == [(2, 5, 3.5), (8, 9, 8.5)]
    assert [hit.id for hit in hits] == [hit_id("take", 3), hit_id("take", 8)]
    assert names(library.search(like=EXAMPLE, per_video=True)) == ["take", "filler"]


def test_a_run_carries_on_across_spans_that_other_videos_lie_between(library):
    plant(library, "take", colors([0, 0.9]), shots=[0, 0])
    plant(library, "between", colors([0.5]))
    plant(library, "take", colors([0.9, 0]), shots=[0, 0])
    hit = library.search(like=EXAMPLE)[0]
    assert (hit.path.name, hit.start, hit.end) == ("take", 1, 3)


def test_pages_join_up_to_the_whole_list(library):
    plant(library, "take", colors(np.random.default_rng(0).random(90)), shots=np.arange(90) // 9)
    pages = [library.search(like=EXAMPLE, limit=7, offset=start) for start in range(0, 42, 7)]
    assert [hit for page in pages for hit in page] == library.search(like=EXAMPLE, limit=42)
    assert library.search(like=EXAMPLE, offset=5000) == []


def test_the_nearest_thing_is_marked_weak_when_it_is_not_a_match(library):
    plant(library, "same", colors([0.97]))
    plant(library, "nearest", colors([0.3]))
    hits = library.search(like=EXAMPLE, limit=2)
    assert [(hit.path.name, hit.weak) for hit in hits] == [("same", False), ("nearest", True)]


def test_rows_added_since_the_last_query_are_found(library):
    library.search(like=EXAMPLE)
    plant(library, "late", colors([0.9]))
    assert names(library.search(like=EXAMPLE, limit=1)) == ["late"]


def test_a_forgotten_video_is_not_found(library):
    plant(library, "gone", colors([0.9]))
    library.search(like=EXAMPLE)
    library.forget(library.folder.parent / "gone")
    assert "gone" not in names(library.search(like=EXAMPLE))


def test_a_channel_that_lags_behind_does_not_hide_the_rows_it_has_not_reached(empty_library):
    plant(empty_library, "example", colors([1]) | {"meaning": TARGET[None]})
    plant(empty_library, "filler", colors([0] * 50) | {"meaning": at_cosines(TARGET, [0.5] * 50)})
    plant(empty_library, "half-described", colors([0.9]))
    plant(empty_library, "only-scanned", {"": [None]})
    found = names(empty_library.search(like=EXAMPLE, limit=100))
    assert found[0] == "half-described"
    assert "only-scanned" not in found


def test_words_find_blank_frames_only_when_they_ask_for_them(empty_library, plant_for_words):
    plant_for_words("leader", [0.9], more={"blank": np.ones(1, np.uint8)})
    plant_for_words("dog", [0.2], more={"blank": np.zeros(1, np.uint8)})
    assert names(empty_library.search("a dog")) == ["dog"]
    assert names(empty_library.search("a dog on a black screen saver")) == ["dog"]
    assert "leader" in names(empty_library.search("a black screen"))


def test_a_picture_that_is_near_all_words_ranks_lower(empty_library, plant_for_words):
    plant_for_words("hub", [0.15], hubness=0.05)
    plant_for_words("dog", [0.13])
    assert names(empty_library.search("a dog")) == ["dog", "hub"]


@pytest.mark.parametrize(
    ("words", "best"), [("a dog", "glimpse"), ("a dog fetches a stick", "scene")]
)
def test_only_a_sentence_prefers_a_moment_whose_surroundings_match_too(
    empty_library, plant_for_words, words, best
):
    plant_for_words("glimpse", [0, 0, 0.16, 0, 0], words)
    plant_for_words("scene", [0.1, 0.1, 0.15, 0.1, 0.1], words)
    assert empty_library.search(words)[0].id == hit_id(best, 2)


def test_words_and_a_picture_together_find_what_fits_both(empty_library, plant_for_words):
    plant_for_words("example", [0], more=colors([1]))
    plant_for_words("words", [0.2], more=colors([0]))
    plant_for_words("picture", [0], more=colors([0.9]))
    plant_for_words("both", [0.19], more=colors([0.85]))
    assert names(empty_library.search("a dog"))[0] == "words"
    assert names(empty_library.search(like=EXAMPLE))[0] == "picture"
    assert names(empty_library.search("a dog", like=EXAMPLE))[0] == "both"


def test_vectors_of_another_model_are_never_compared_with_words(empty_library, plant_for_words):
    plant_for_words("dog", [0.2], recipe="siglip other weights")
    with pytest.raises(ModelMissing, match="another model"):
        empty_library.search("a dog")


def test_words_say_what_a_library_without_meaning_lacks(library):
    with pytest.raises(ShotseekError, match="meaning channel"):
        library.search("a dog")


def test_the_relevance_curve_has_every_moment_of_a_video(library):
    plant(library, "take", colors([0.1, 0.9, 0.4]), shots=[0, 0, 0])
    query = Query(like=EXAMPLE)
    curve = library.query_relevance(query, library.find(query)[0].video)
    assert [point.start for point in curve] == [0, 1, 2]
    assert [point.score for point in curve] == pytest.approx([0.1, 0.9, 0.4], abs=1e-3)
