"""The distance from an instance to a bag: Wang et al. 2011, eq. 1."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_info

from shotseek.blas import one_blas_thread
from shotseek.learn.bags import Bags, Floats
from shotseek.learn.distances import squared_distances

# A block of this many rows and columns is reduced while it is still in cache.
BLOCK = 1024


def nearest_in_bags(instances: Floats, bags: Bags) -> Floats:
    """Shape (instances, bags): how far each instance is from its nearest neighbour in each bag."""
    blocks = [
        bags.min(squared_distances(bags.instances, instances[start : start + BLOCK]))
        for start in range(0, len(instances), BLOCK)
    ]
    return np.sqrt(np.hstack(blocks).T)


def nearest_among(bags: Bags) -> Floats:
    """`nearest_in_bags` for the bags' own instances. Symmetry saves half of the products."""
    chunks = list(bags.chunks(BLOCK))
    firsts = np.cumsum([0] + [len(chunk) for chunk in chunks])
    rows = bags.offsets[firsts]
    squares = np.full((len(bags.instances), len(bags)), np.inf, bags.instances.dtype)
    # With these two extra columns the product is itself the squared distance.
    lengths = np.einsum("ij,ij->i", bags.instances, bags.instances)
    extended = np.column_stack([bags.instances, lengths, np.ones_like(lengths)])

    def fill_strip(left: int) -> None:
        """Pairs one chunk with itself and all later ones. No two strips write to the same cell."""
        start = rows[left]
        for piece in chunks[left].runs(BLOCK).chunks(BLOCK):
            here = slice(start, start := start + len(piece.instances))
            partner = np.column_stack([-2 * piece.instances, extended[here, :-3:-1]])
            for right in range(left, len(chunks)):
                there = slice(rows[right], rows[right + 1])
                block = partner @ extended[there].T
                squares[here, firsts[right] : firsts[right + 1]] = np.minimum.reduceat(
                    block, chunks[right].offsets[:-1], axis=1
                )
                back = squares[there, firsts[left] : firsts[left + 1]]
                np.minimum(back, piece.min(block).T, out=back)

    # Threads of our own, because those of BLAS would idle during the minima.
    threads = max((library["num_threads"] for library in threadpool_info()), default=1)
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill_strip, range(len(chunks))))
    squares[np.arange(len(squares)), bags.owners] = 0
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
