import numpy as np
import pytest

from shotseek.media.table import Table
from shotseek.scan.hints import regular_frames


def table_of(gops, b_frames, rate):
    """Closed GOPs of these lengths, in decoding order."""
    rows = []
    for key, length in zip(np.cumsum([0, *gops]), gops, strict=False):
        rows.append((key, 1, 1))
        for first in range(key + 1, key + length, b_frames + 1):
            anchor = min(first + b_frames, key + length - 1)
            rows += [(frame, 0, 1) for frame in (anchor, *range(first, anchor))]
    packets = np.array(rows, [(name, np.int64) for name in ("frame", "key", "shown")])
    return Table(packets, np.arange(len(rows) + 1) / rate, ordered=True)


@pytest.mark.parametrize("seed", range(60))
def test_looks_are_close_enough_to_see_a_visitor_and_no_more_than_needed(seed):
    chance = np.random.default_rng(seed)
    longest, rate = chance.choice([1, 2, 5, 15, 90]), chance.choice([24, 25, 30, 60])
    gops = chance.integers(1, longest + 1, 600 // longest)
    table = table_of(gops, int(chance.integers(0, 4)), rate)
    looks = regular_frames(table)
    assert (looks[0], looks[-1]) == (0, table.frames - 1)
    assert 0 < np.diff(looks).min() <= np.diff(looks).max() <= 0.301 * rate
    assert len(looks) < 7 * table.times[-1] + 3
