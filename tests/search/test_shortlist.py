import shutil

import numpy as np
import pytest

from planted_library import at_cosines, directions, hit_id, plant
from shotseek import Library
from shotseek.indexing import codes
from shotseek.search import shortlist
from shotseek.store.folder import Store

ROWS = 3000


def update_codes(library):
    with Store(library.folder).writer() as writer:
        codes.update(writer)


def clustered(count, size, seed):
    spectrum = 1 / np.sqrt(np.arange(1, size + 1, dtype=np.float32))
    centres = directions(40, 0, size)[np.random.default_rng(seed).integers(0, 40, count)]
    vectors = (centres + directions(count, seed, size)) * spectrum
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def columns(count, seed):
    return {"meaning": clustered(count, 300, seed), "color": clustered(count, 64, seed + 1)}


@pytest.fixture
def libraries(tmp_path, monkeypatch):
    """The same footage twice: with codes, and without."""
    monkeypatch.setattr(codes, "CODED_FROM", 1000)
    monkeypatch.setattr(shortlist, "_SECOND_LOOK", 600)
    monkeypatch.setattr(shortlist, "_SECOND_LOOK_EACH", 2)
    with Library(tmp_path / "exact") as exact:
        for number in range(10):
            plant(exact, f"clip{number}", columns(ROWS // 10, 2 * number + 1), width=100 + number)
    with Library(shutil.copytree(exact.folder, tmp_path / "coded")) as coded:
        update_codes(coded)
        with Library(exact.folder) as exact:
            yield coded, exact


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_resolution": 104},
        {"max_resolution": 100},
        {"yes": [hit_id("clip3", 7), hit_id("clip4", 1)], "no": [hit_id("clip5", 2)]},
    ],
)
def test_codes_find_what_scoring_every_row_finds(libraries, options):
    coded, exact = libraries
    shared = 0
    for moment in range(10):
        got, wanted = (
            {hit.id: hit.score for hit in library.search(like=hit_id("clip0", moment), **options)}
            for library in (coded, exact)
        )
        shared += len(got.keys() & wanted.keys())
        assert all(got[hit] == pytest.approx(wanted[hit], abs=1e-5) for hit in got.keys() & wanted)
    assert shared >= 198


def test_only_a_shortlist_is_read(libraries, monkeypatch):
    from shotseek.search.view import View

    read, products = [], View.products

    def counting(view, channel, rows, query):
        read.append(len(rows) * (channel == "meaning"))
        return products(view, channel, rows, query)

    monkeypatch.setattr(View, "products", counting)
    libraries[0].search(like=hit_id("clip0"))
    assert 0 < sum(read) < ROWS / 4


def test_rows_past_the_codes_are_found(libraries):
    coded, _ = libraries
    plant(coded, "copy", {name: rows[:1] for name, rows in columns(ROWS // 10, 1).items()})
    assert coded.search(like=hit_id("clip0"))[0].id == hit_id("copy")


def test_a_take_longer_than_the_shortlist_is_one_hit_and_others_follow(libraries):
    coded, exact = libraries
    still = {name: at_cosines(rows[0], [0.99] * 300) for name, rows in columns(300, 1).items()}
    for library in libraries:
        plant(library, "still", still, shots=[0] * 300)
    update_codes(coded)
    hits = coded.search(like=hit_id("clip0"), limit=5)
    assert (hits[0].path.name, hits[0].start, hits[0].end) == ("still", 0, 300)
    assert [hit.id for hit in hits] == [h.id for h in exact.search(like=hit_id("clip0"), limit=5)]


def test_codes_of_a_space_that_was_refitted_are_not_used(libraries):
    for library in libraries:
        with Store(library.folder).writer() as writer:
            writer.replace("planted", [columns(ROWS, 50)])
    got, wanted = ([hit.id for hit in each.search(like=hit_id("clip0"))] for each in libraries)
    assert got == wanted
