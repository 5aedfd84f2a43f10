"""Query times on a synthetic library of 10,000 moments.

    python benchmarks/search.py REAL_LIBRARY [--moments N] [--queries N]

REAL_LIBRARY gives the vectors that are mixed. SHOTSEEK_DATA gives the captions and pictures.
No query is asked twice, so none is answered from a cache that a user would not have.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from shotseek import Library
from synthetic import build, real_queries


def report(name: str, target: int | None, calls) -> None:
    times = []
    for call in calls:
        begun = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - begun))
    median, slow = np.percentile(times[1:], [50, 95])
    print(f"{name:34} median {median:6.1f} ms, 95th {slow:6.1f} ms, target {target or 'none'}")


def judging(library: Library, **query):
    """The searches that follow from marking ten hits, one at a time."""
    ids = [hit.id for hit in library.search(**query, limit=10)]
    for count in range(1, len(ids) + 1):
        yield partial(library.search, **query, yes=ids[:count:2], no=ids[1:count:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("--moments", type=int, default=10_000)
    parser.add_argument("--queries", type=int, default=30)
    options = parser.parse_args()
    captions, pictures = real_queries(options.queries)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        build(Path(folder), options.real, options.moments)
        with Library(folder) as library:
            search = library.search
            report("By words", 150, (partial(search, words) for words in captions))
            ids = [search(words)[0].id for words in captions]
            report("By a hit", 20, (partial(search, like=hit) for hit in ids))
            report("By a new picture", None, (partial(search, like=path) for path, _ in pictures))
            boxed = (partial(search, like=path, box=box) for path, box in pictures)
            report("By a new picture with a box", 300, boxed)
            report("A yes or no, after words", 20, judging(library, words=captions[0]))
            report("A yes or no, after a hit", 20, judging(library, like=ids[0]))
            path, box = pictures[0]
            report("A yes or no, after a box", 100, judging(library, like=path, box=box))
        command = [sys.executable, "-m", "shotseek", "search", "--library", folder]
        run = partial(subprocess.run, check=True, capture_output=True)
        report("shotseek search WORDS", 1500, (partial(run, [*command, w]) for w in captions[:6]))


if __name__ == "__main__":
    main()
