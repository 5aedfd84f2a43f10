import numpy as np
import pytest

from planted_library import SIZE, at_cosines, directions, hit_id, plant
from shotseek.errors import ShotseekError, UsageError
from shotseek.values.hits import Query

AXES = np.eye(SIZE, dtype=np.float32)
EXAMPLE = hit_id("example")


def leaning(axis, amount=1.0):
    vector = AXES[0] + amount * AXES[axis]
    return {"meaning": (vector / np.linalg.norm(vector))[None]}


def names(hits):
    return [hit.path.name for hit in hits]


@pytest.fixture
def library(empty_library):
    """The example is a little nearer to two cats than to two dogs."""
    plant(empty_library, "example", {"meaning": AXES[:1]})
    for name, axis, amount in [
        ("cat1", 1, 0.8),
        ("cat2", 1, 0.9),
        ("dog1", 2, 1),
        ("dog2", 2, 1.1),
    ]:
        plant(empty_library, name, leaning(axis, amount))
    return empty_library


def test_a_yes_lifts_what_is_like_it(library):
    assert names(library.search(like=EXAMPLE)) == ["cat1", "cat2", "dog1", "dog2"]
    assert names(library.search(like=EXAMPLE, yes=hit_id("dog1")))[:2] == ["dog1", "dog2"]


def test_a_no_leaves_the_list_and_lowers_what_is_like_it(library):
    assert names(library.search(like=EXAMPLE, no=[hit_id("cat1")])) == ["dog1", "dog2", "cat2"]


def test_yeses_alone_are_a_query(library):
    assert names(library.search(yes=[hit_id("dog2")]))[:2] == ["dog2", "dog1"]


def test_a_no_does_not_come_back_as_the_next_moment_of_its_shot(library):
    plant(library, "take", {"meaning": at_cosines(AXES[0], [0.999] * 4)}, shots=[0] * 4)
    first = library.search(like=EXAMPLE)[0]
    assert first.path.name == "take"
    assert "take" not in names(library.search(like=EXAMPLE, no=[first.id]))


def test_a_judged_hit_keeps_its_id(library):
    plant(library, "take", {"meaning": at_cosines(AXES[0], [0.999, 0.98])}, shots=[0, 0])
    assert library.search(like=EXAMPLE, yes=[hit_id("take", 1)])[0].id == hit_id("take", 1)


def test_weight_moves_to_the_channel_that_explains_the_marks(empty_library):
    """The right hits share a colour. In meaning, which starts far heavier, they are random."""
    chance, count = np.random.default_rng(0), 200
    right = np.arange(count) % 10 == 0
    columns = {
        "meaning": at_cosines(AXES[0], chance.uniform(0, 0.9, count), seed=1),
        "color": np.where(right[:, None], at_cosines(AXES[0], [0.9] * count), directions(count, 2)),
    }
    plant(empty_library, "example", {"meaning": AXES[:1], "color": AXES[:1]})
    plant(empty_library, "clip", columns)
    yes = [hit_id("clip", moment) for moment in range(0, 50, 10)]
    no = [hit_id("clip", moment) for moment in range(1, 6)]

    def found(**marks):
        hits = empty_library.search(like=EXAMPLE, limit=count, **marks)
        return sum([right[int(hit.start)] for hit in hits if hit.start >= 50][:15])

    assert found() <= 6
    assert found(yes=yes, no=no) >= 12


def test_a_mistyped_id_is_refused_but_one_from_a_forgotten_video_is_passed_over(library):
    with pytest.raises(ShotseekError, match="No moment in this library has the id"):
        library.search(like=EXAMPLE, yes=[hit_id("absent")])
    assert library.find(Query(like=EXAMPLE, yes=(hit_id("absent"),))) == library.search(
        like=EXAMPLE
    )


def test_a_hit_cannot_be_both_right_and_wrong(library):
    with pytest.raises(UsageError, match="both yes and no"):
        library.search(like=EXAMPLE, yes=[hit_id("cat1")], no=[hit_id("cat1")])
