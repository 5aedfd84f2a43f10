"""Search on a synthetic library of a million moments: beside faiss, over HTTP, and from cold.

    python benchmarks/scale.py REAL_LIBRARY FOLDER [--moments N] [--queries N]

The library is built in FOLDER once and kept. REAL_LIBRARY gives the vectors that are mixed.
SHOTSEEK_DATA gives the captions and pictures.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import faiss
import httpx
import numpy as np
import psutil
from PIL import Image

from shotseek.encoder.siglip import Encoder
from shotseek.search.cues import WORDS_SCALE, Words
from shotseek.search.ranking import rank
from shotseek.search.scoring import Scorer
from shotseek.search.searcher import Searcher
from shotseek.search.shortlist import SHORTLIST, shortlist
from shotseek.search.words import hubness
from shotseek.store.folder import Store
from shotseek.values.hits import FileFrame, Query
from synthetic import build, real_queries

FIRST = 20


def timed(function, *arguments, **options):
    begun = time.perf_counter()
    result = function(*arguments, **options)
    return result, 1000 * (time.perf_counter() - begun)


def best_of(view, cues, rows):
    return rows[np.argpartition(Scorer(view, cues).score(rows).total, -FIRST)[-FIRST:]]


def our_best(view, plan):
    return best_of(view, plan.cues, shortlist(view, plan.cues, plan.allowed, SHORTLIST))


def beside_faiss(folder: Path, captions, pictures) -> None:
    """Faiss gets `meaning` alone. Ours also weighs hubness, or three more channels."""
    encoder = Encoder.load(None)
    searcher = Searcher(lambda: encoder)
    kinds = {
        "words": [Query(words) for words in captions],
        "pictures": [Query(like=FileFrame(path)) for path, _ in pictures],
    }
    with Store(folder).snapshot() as snapshot:
        view = searcher.view(snapshot)
        peer = faiss.IndexFlatIP(encoder.dimensions)
        peer.add(snapshot.columns["meaning"].mapped())
        for kind, queries in kinds.items():
            plans = [searcher.plan(view, query, None)[0] for query in queries]
            vectors = [cue.vector for p in plans for cue in p.cues if cue.channel == "meaning"]
            theirs = np.median([timed(peer.search, vector[None], FIRST)[1] for vector in vectors])
            time.sleep(0.5)  # Faiss's threads spin for a while after their work.
            found, times = zip(*(timed(our_best, view, plan) for plan in plans), strict=True)
            ours = np.median(times)
            whole = np.median([timed(rank, view, plan, FIRST)[1] for plan in plans])
            recall = np.mean(
                [np.isin(*pair) for pair in zip(found, exact(view, plans), strict=True)]
            )
            print(
                f"Ranking, {kind}: {ours:.1f} ms beside faiss {theirs:.1f} ms, "
                f"{theirs / ours:.1f}x (target 10x); {recall:.1%} of the exact first {FIRST} "
                f"(target 98%); {whole:.1f} ms with runs of moments"
            )


def exact(view, plans):
    """The best rows for each plan, from every row of the record."""
    scores = np.zeros((len(plans), len(plans[0].allowed)), np.float32)
    for first in range(0, scores.shape[1], 20_000):
        rows = np.arange(first, min(first + 20_000, scores.shape[1]))
        for place, cue in enumerate(plans[0].cues):
            queries = np.array(
                [each.cues[place].weight * each.cues[place].vector for each in plans]
            )
            scores[:, rows] += queries @ view.vectors(cue.channel, rows).T
    for plan, products in zip(plans, scores, strict=True):
        if isinstance(plan.cues[0], Words):
            products -= WORDS_SCALE * hubness(view.snapshot, slice(None))
        yield np.argpartition(np.where(plan.allowed, products, -np.inf), -FIRST)[-FIRST:]


def over_http(folder: Path, captions, pictures) -> None:
    command = [sys.executable, "-m", "shotseek", "serve", "--no-browser", "--port", "0"]
    begun = time.perf_counter()
    server = subprocess.Popen([*command, "--library", folder], stdout=subprocess.PIPE, text=True)
    try:
        address, token = server.stdout.readline().strip().split("?token=")
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url=address, headers=headers, timeout=60, trust_env=False) as client:
            memory = []

            def ask(**query):
                hits = client.post("api/search", json={"query": query}).raise_for_status().json()
                memory.append(psutil.Process(server.pid).memory_info().rss)
                return hits

            def ask_with_box(file, area):
                kept = client.post("api/pictures", content=file).raise_for_status().json()
                return ask(picture=kept["id"], area=area)

            ask(words=captions[0])
            print(f"From start to the first answer: {time.perf_counter() - begun:.2f} s (target 3)")
            words = [timed(ask, words=caption)[1] for caption in captions[1:]]
            uploads = [(path.read_bytes(), fractions(path, box)) for path, box in pictures]
            boxes = [timed(ask_with_box, *upload)[1] for upload in uploads][1:]
        print(f"HTTP, words, 95th percentile: {np.percentile(words, 95):.0f} ms (target 300)")
        print(f"HTTP, a box, 95th percentile: {np.percentile(boxes, 95):.0f} ms (target 500)")
        print(f"Resident memory, mapped files included: {max(memory) / 1e9:.2f} GB (target 3)")
    finally:
        server.terminate()
        server.wait()


def fractions(path: Path, box) -> str:
    with Image.open(path) as picture:
        shares = np.divide(box, picture.size * 2).clip(0, 0.9999)
    return ",".join(f"{share:.4f}" for share in shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--moments", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=40)
    options = parser.parse_args()
    _, spent = timed(build, options.folder, options.real, options.moments)
    print(f"Synthetic library of {options.moments:,} moments, ready in {spent / 1000:.0f} s")
    queries = real_queries(options.queries)
    over_http(options.folder, *queries)
    beside_faiss(options.folder, *queries)


if __name__ == "__main__":
    main()
