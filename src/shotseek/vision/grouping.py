"""Grouping vectors by Ward's criterion (Ward 1963)."""

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel

_NEVER = np.float32(1e30)


@fast_kernel
def ward_groups(vectors: Floats, count: int) -> tuple[NDArray[np.int32], Floats]:
    """Each vector's group, from 0 to `count` - 1, and the sum of each group."""
    size = len(vectors)
    costs = np.full((size, size), _NEVER, np.float32)
    for first in range(size):
        for second in range(first):
            total = np.float32(0)
            for axis in range(vectors.shape[1]):
                total += (vectors[first, axis] - vectors[second, axis]) ** 2
            costs[first, second] = costs[second, first] = total
    leaders, members = np.arange(size), np.ones(size, np.float32)
    for _ in range(size - count):
        kept, gone = _cheapest_pair(costs)
        paid = costs[kept, gone]
        # The update of Lance and Williams 1967.
        for other in range(size):
            if members[other] and other != kept and other != gone:
                costs[kept, other] = costs[other, kept] = (
                    (members[kept] + members[other]) * costs[kept, other]
                    + (members[gone] + members[other]) * costs[gone, other]
                    - members[other] * paid
                ) / (members[kept] + members[gone] + members[other])
            costs[gone, other] = costs[other, gone] = _NEVER
            if leaders[other] == gone:
                leaders[other] = kept
        members[kept], members[gone] = members[kept] + members[gone], 0
    groups = (np.cumsum(members > 0) - 1)[leaders].astype(np.int32)
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    for row in range(size):
        for axis in range(vectors.shape[1]):
            sums[groups[row], axis] += vectors[row, axis]
    return groups, sums


@fast_kernel
def _cheapest_pair(costs: Floats) -> tuple[int, int]:
    # Floats that are not negative order as their bits do, and a minimum of integers vectorises.
    bits = costs.view(np.int32)
    least, row = np.int32(np.iinfo(np.int32).max), 0
    for first in range(len(bits)):
        lowest = least
        for second in range(len(bits)):
            lowest = min(lowest, bits[first, second])
        if lowest < least:
            least, row = lowest, first
    return row, int(np.argmin(bits[row]))
