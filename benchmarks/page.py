"""The page's timed targets, in Chromium against `shotseek serve`.

    python benchmarks/page.py first            from `serve` to the first searchable shots
    python benchmarks/page.py rerank LIBRARY   from a yes or no to the new order, 10,000 moments
    python benchmarks/page.py play FOLDER      from a click to moving pictures
    python benchmarks/page.py busy LIBRARY     a search by words during indexing
    python benchmarks/page.py crowd LIBRARY    20 clients for a minute during indexing

LIBRARY is a real library, which is only read. FOLDER keeps the hour-long files between runs.
SHOTSEEK_DATA gives the footage and the captions.
"""

import argparse
import itertools
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import httpx
import psutil
from playwright.sync_api import sync_playwright

import hour_long
from processes import SHOTSEEK
from shotseek import Library
from shotseek.store.format import CATALOGUE
from synthetic import DATA, build, real_queries

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsing import launch, moving_pictures

# From the key's own timestamp to the end of the first frame that is drawn with another order.
RERANK = """() => { window.reranked = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
        const drawn = () => requestAnimationFrame(() => setTimeout(
            () => resolve(performance.now() - timeStamp)));
        const tally = document.querySelector(".tally p");
        new MutationObserver(drawn).observe(tally, { childList: true });
    }, { once: true, capture: true });
}); }"""


@contextmanager
def served(library: Path, *paths: Path):
    command = [*SHOTSEEK, "serve", *paths, "--library", library, "--port", "0", "--no-browser"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            origin, token = address.split("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=f"{origin}/api", headers=headers, timeout=120, trust_env=False
            ) as api:
                yield address, api, process
        finally:
            process.terminate()


@contextmanager
def browser_page():
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser.new_page(viewport={"width": 1440, "height": 900})


def state(api: httpx.Client) -> str:
    return api.get("status").json()["indexing"]["state"]


def search_seconds(api: httpx.Client, words: str) -> float:
    begun = time.perf_counter()
    api.post("search", json={"query": {"words": words}}).raise_for_status()
    return time.perf_counter() - begun


def start_indexing(api: httpx.Client, library: Path) -> None:
    """Adds the shared sets that the library lacks, and waits until the encoder is at work."""
    for name in ("activities", "workout", "captions"):
        api.post("folders", json={"path": str(DATA / name)}).raise_for_status()
    while True:
        indexing = api.get("status").json()["indexing"]
        assert indexing["state"] == "running", f"{library} already holds all the footage."
        if (progress := indexing["progress"]) and progress["moments"] and progress["fraction"]:
            return
        time.sleep(0.2)


def first(scratch: Path, _: Path | None) -> None:
    begun = time.perf_counter()
    with served(scratch / "library", DATA / "activities") as (_, api, _):
        asked = {"query": {"words": "a person outdoors"}}
        while not ((found := api.post("search", json=asked)).is_success and found.json()):
            time.sleep(0.25)
        print(f"From serve to a hit by words: {time.perf_counter() - begun:.1f} s, target 15 s")


def rerank(scratch: Path, real: Path) -> None:
    build(scratch, real, 10_000)
    with Library(real) as library:
        keyframe = library.keyframe(library.search("a person")[0].id)
    with closing(sqlite3.connect(scratch / CATALOGUE)) as db, db:
        db.execute("UPDATE pictures SET data = ?", (keyframe,))
    times = []
    with served(scratch) as (address, api, _), browser_page() as page:
        api.post("indexing/pause")
        page.goto(address)
        for words in real_queries(3)[0]:
            page.get_by_role("searchbox").fill(words)
            page.keyboard.press("Enter")
            page.get_by_text("Best first").wait_for()
            page.keyboard.press("ArrowDown")
            for key in "yn" * 5:
                page.keyboard.press("ArrowRight")
                page.wait_for_timeout(500)
                page.evaluate(RERANK)
                page.keyboard.press(key)
                times.append(page.evaluate("reranked"))
    print(f"Yes or no: median {median(times):.0f} ms, slowest {max(times):.0f} ms, target 100 ms")


def play(scratch: Path, folder: Path) -> None:
    with Library(scratch) as library:
        library.index(DATA / "formats", channels="layout")
        for kind in ("prores", "hevc"):
            hour_long.add(scratch, hour_long.ensure(folder, kind))
    times = {}
    with served(scratch) as (address, api, _), browser_page() as page:
        api.post("indexing/pause")
        page.goto(address)
        hits = {hit["video"]: hit for hit in api.post("search", json={"query": {}}).json()}
        for file in api.get("files", params={"state": "ready"}).json()["files"]:
            hit = hits.get(file["id"])
            name = Path((hit or file)["path"]).name
            # A video that is blank throughout has no hit, so it is opened from the list of files.
            page.keyboard.press("1" if hit else "5")
            target = (
                page.locator(f'[data-id="{hit["id"]}"] .card-face')
                if hit
                else page.get_by_role("button", name=name)
            )
            target.hover()
            begun = time.perf_counter()
            target.click()
            started = moving_pictures(page)
            times[name] = time.perf_counter() - begun
            print(f"{times[name]:5.2f} s  {name} at {started:.1f} s")
            page.keyboard.press("Escape")
            page.locator(".player").wait_for(state="detached")
    print(f"Median {median(times.values()):.2f} s, slowest {max(times.values()):.2f} s, target 2 s")


def busy(scratch: Path, real: Path) -> None:
    captions = real_queries(82)[0]
    with served(shutil.copytree(real, scratch / "library")) as (_, api, _):

        def paced(queries: list[str]) -> float:
            return median(time.sleep(0.25) or search_seconds(api, words) for words in queries)

        while state(api) == "running":
            time.sleep(0.2)
        paced(captions[:2])
        idle = paced(captions[2:42])
        start_indexing(api, real)
        during = paced(captions[42:])
        assert state(api) == "running"
    print(f"Idle {idle:.3f} s, indexing {during:.3f} s: {during / idle:.1f}x, target 3x")


def crowd(scratch: Path, real: Path, seconds: int = 60) -> None:
    captions = real_queries(200)[0]
    with served(shutil.copytree(real, scratch / "library")) as (_, api, process):
        start_indexing(api, real)
        end = time.monotonic() + seconds

        def client(number: int) -> list[bool]:
            queries = itertools.cycle(captions[number::20])
            outcomes = []
            while time.monotonic() < end:
                found = api.post("search", json={"query": {"words": next(queries)}})
                outcomes.append(found.is_success and bool(found.json()))
            return outcomes

        sizes = []
        with ThreadPoolExecutor(20) as pool:
            clients = pool.map(client, range(20))
            for _ in range(6):
                time.sleep(seconds / 6)
                sizes.append(f"{process.memory_info().rss / 1e6:.0f}")
            outcomes = [outcome for each in clients for outcome in each]
        assert state(api) == "running"
    print(f"{len(outcomes)} searches, {outcomes.count(False)} errors, target none")
    print(f"The server's memory, in sixths of the run: {', '.join(sizes)} MB, target flat")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (first, rerank, play, busy, crowd)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path, nargs="?")
    options = parser.parse_args()
    if options.folder is None and options.measure != "first":
        parser.error(f"{options.measure} needs a folder.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        measures[options.measure](Path(temporary), options.folder)
