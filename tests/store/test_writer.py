import numpy as np
import pytest

from shotseek import LibraryBusy
from shotseek.store.folder import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "library")


def column(store, name):
    with store.snapshot() as snapshot:
        return snapshot.column(name)


@pytest.mark.parametrize("seed", range(5))
def test_a_column_holds_exactly_what_was_committed(store, seed):
    chance = np.random.default_rng(seed)
    expected = np.empty((0, 3))
    with store.writer() as writer:
        writer.append("r", {"a": expected})
        for action in chance.choice(["append", "abandon", "replace"], 30, p=[0.5, 0.4, 0.1]):
            rows = chance.random((chance.integers(0, 9), 3))
            try:
                with writer.transaction():
                    if action == "replace":
                        writer.replace("r", [{"a": rows[:2]}, {"a": rows[2:]}])
                    else:
                        writer.append("r", {"a": rows})
                    if action == "abandon":
                        raise KeyboardInterrupt
                expected = rows if action == "replace" else np.vstack([expected, rows])
            except KeyboardInterrupt:
                pass
            assert np.array_equal(column(store, "a"), expected)
            assert writer.columns["a"].matches(column(store, "a"))
    assert len(list((store.folder / "arrays").iterdir())) == 1


def test_a_snapshot_outlives_a_refit(store):
    with store.writer() as writer:
        writer.replace("r", [{"a": np.zeros(4)}], {"a.space": {"basis": np.zeros(2)}})
        with store.snapshot() as before:
            writer.replace("r", [{"a": np.ones(6)}], {"a.space": {"basis": np.ones(2)}})
            with store.snapshot() as after:
                assert after.space("a.space")["basis"].tolist() == [1, 1]
                assert before.space("a.space")["basis"].tolist() == [0, 0]
                assert (before.column("a").sum(), after.column("a").sum()) == (0, 6)


def test_vectors_of_two_recipes_never_share_a_column(store):
    with store.writer() as writer:
        writer.append("one", {"a": np.zeros(1)})
        with pytest.raises(ValueError, match="recipe"):
            writer.append("two", {"a": np.zeros(1)})


def test_a_second_writer_is_told_who_holds_the_library(store):
    with store.writer(), pytest.raises(LibraryBusy, match=r"process \d+ on"):
        Store(store.folder).writer().__enter__()
