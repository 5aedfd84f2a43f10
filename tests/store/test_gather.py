import numpy as np
import pytest

from shotseek.store import gather as gathering
from shotseek.store.folder import Store


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.uint8])
def test_rows_read_from_the_file_are_the_rows_of_the_column(tmp_path, monkeypatch, dtype):
    monkeypatch.setattr(gathering, "_MAPPED_UP_TO_BYTES", 0)
    chance = np.random.default_rng(0)
    column = chance.integers(0, 255, (50, 3, 5)).astype(dtype)
    store = Store(tmp_path)
    with store.writer() as writer:
        writer.append("1", {"values": column})
        with store.snapshot() as snapshot:
            for count in (0, 1, 30, 200):
                for rows in (mixed := chance.integers(0, 50, count), np.unique(mixed)):
                    assert np.array_equal(gathering.gather(snapshot, "values", rows), column[rows])
            writer.replace("2", [{"values": column[::-1]}])
            assert np.array_equal(gathering.gather(snapshot, "values", rows), column[rows])
