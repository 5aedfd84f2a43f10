from datetime import date, datetime

import pytest

from planted_library import directions, hit_id, plant
from shotseek.errors import ShotseekError, UsageError
from shotseek.values.hits import Filters, Query

VIDEOS = {
    "example": {"duration": 1},
    "day/wide": {"width": 1920, "height": 1080, "duration": 60},
    "day/upright": {"width": 1080, "height": 1920, "duration": 5},
    "day2/june": {"duration": 10, "recorded": datetime(2024, 6, 30, 23, 59)},
    "day2/july": {"duration": 10, "recorded": datetime(2024, 7, 1)},
}


@pytest.fixture
def library(empty_library):
    for seed, (name, facts) in enumerate(VIDEOS.items()):
        plant(empty_library, name, {"color": directions(1, seed)}, **facts)
    return empty_library


def found(library, **filters):
    return {hit.path.name for hit in library.search(like=hit_id("example"), **filters)}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"min_resolution": 1080}, {"wide", "upright"}),
        ({"max_resolution": 720}, {"june", "july"}),
        ({"min_duration": 10, "max_duration": 10}, {"june", "july"}),
        ({"until": date(2024, 6, 30)}, {"june"}),
        ({"since": datetime(2024, 7, 1, 12)}, {"july"}),
        ({"min_resolution": 1080, "max_duration": 30}, {"upright"}),
        ({"min_duration": 100}, set()),
    ],
)
def test_only_videos_that_pass_every_filter_are_found(library, filters, expected):
    assert found(library, **filters) == expected


def test_a_folder_is_not_confused_with_one_whose_name_it_begins(library):
    assert found(library, folder=library.folder.parent / "day") == {"wide", "upright"}


def test_a_mistyped_folder_is_named(library):
    with pytest.raises(ShotseekError, match="dya does not exist"):
        found(library, folder=library.folder.parent / "dya")


def test_a_tag_filter_follows_the_labels(library):
    library.answer(hit_id("day/wide"), "keep", True)
    assert found(library, tag="keep") == {"wide"}
    library.answer(hit_id("day2/june"), "keep", True)
    assert found(library, tag="keep") == {"wide", "june"}


@pytest.mark.parametrize(
    "filters",
    [
        {"min_duration": 5, "max_duration": 1},
        {"min_duration": float("nan")},
        {"max_resolution": 10**30},
        {"since": "soon"},
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(library, filters):
    with pytest.raises(UsageError):
        found(library, **filters)


def test_filters_alone_list_videos_newest_first(library):
    hits = library.find(Query(filters=Filters(min_duration=10)), limit=2, offset=1)
    assert [hit.path.name for hit in hits] == ["june", "wide"]
