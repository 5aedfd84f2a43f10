import pytest

from planted_library import directions, plant
from shotseek.indexing import codes
from shotseek.store.folder import Store


@pytest.fixture
def grow(empty_library, monkeypatch):
    monkeypatch.setattr(codes, "CODED_FROM", 100)

    def add(count):
        plant(empty_library, "clip", {"meaning": directions(count, count)})
        with Store(empty_library.folder).writer() as writer:
            codes.update(writer)
            return writer.columns.get("meaning.codes")

    return add


def test_a_small_library_has_no_codes(grow):
    assert grow(99) is None


def test_new_rows_are_appended_and_the_old_codes_stay(grow):
    first = grow(100)
    second = grow(50)
    assert (second.path, second.rows) == (first.path, 150)


def test_the_axes_are_fitted_again_when_the_library_has_quadrupled(grow):
    first = grow(100)
    second = grow(300)
    assert second.path != first.path
    assert second.rows == 400


def test_codes_are_rebuilt_from_the_record_when_they_are_lost(grow, empty_library):
    before = grow(100).mapped().copy()
    with Store(empty_library.folder).writer() as writer:
        writer.drop("meaning.codes")
        codes.update(writer)
        assert (writer.columns["meaning.codes"].mapped() == before).all()
