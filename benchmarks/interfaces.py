"""Every command, `Library` method and HTTP route, on a tiny library and on two larger ones.

    python benchmarks/interfaces.py REAL_LIBRARY FOLDER   (prints the table of interfaces.md)

Each library holds the demo's clips; the larger two also hold synthetic moments mixed from
REAL_LIBRARY's vectors. Each call runs once, in order, so it pays for whatever it is first to load.
"""

import json
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import shotseek
from page import served, state
from processes import SHOTSEEK, timed
from shotseek.evaluate.demo_footage import DemoFootage, make_demo_footage
from shotseek.media.frames import frame_at
from shotseek.media.stills import pack
from shotseek.values.hits import Query
from synthetic import build
from videos import write_shots

SIZES = (0, 10_000, 100_000)
table: dict[str, list[float]] = defaultdict(list)


def measure(name: str, call: Callable[[], Any]) -> Any:
    began = time.perf_counter()
    result = call()
    table[name].append(time.perf_counter() - began)
    return result


def commands(folder: Path, demo: DemoFootage, still: Path, extra: Path) -> None:
    def run(name: str, *arguments: object) -> str:
        command = (*SHOTSEEK, *name.partition(",")[0].split(), *arguments, "--library", folder)
        return measure(f"`shotseek` {name}", partial(timed, *command)).output

    run("index, one new clip", extra)
    run("index, nothing new", demo.folder)
    hit = json.loads(run("search, words", "a cat", "--json").splitlines()[0])
    run("search, picture", "--like", still)
    run("search, box", "--like", still, "--box", "100,50,200,150")
    run("search, feedback", "a cat", "--yes", hit["id"], "--save", "cats")
    run("searches")
    run("learn", demo.labels)
    run("tag")
    run("labels")
    run("trace, still", still)
    run("shots, one clip", extra)
    run("status")
    run("status --videos")
    run("status --check")
    run("forget", extra)


def methods(folder: Path, demo: DemoFootage, still: Path, extra: Path) -> None:
    library = measure("`Library()`", partial(shotseek.Library, folder))

    def call(name: str, *arguments: object, **options: object) -> Any:
        method = getattr(library, name.partition(",")[0])
        return measure(f"`Library` {name}", partial(method, *arguments, **options))

    call("index, one new clip", extra)
    call("index, nothing new", demo.folder)
    hit = call("search, first words", "a rocket", folder=demo.folder)[0]
    call("search, words", "a cup of coffee")
    call("search, first picture", like=still)
    call("search, hit", like=hit.id)
    call("search, box", like=hit.id, box=(100, 50, 200, 150))
    query = Query("a rocket", yes=(hit.id,))
    call("find, feedback", query)
    call("query_relevance", query, hit.video)
    call("save_search", "rockets", query)
    call("saved_searches")
    call("delete_search", "rockets")
    call("label_from_search", query, "rocket")
    call("read_labels", demo.labels)
    call("answer", hit.video, "rocket", True)
    call("learn")
    tags = call("tag")
    call("tags")
    call("operating_points", "cat")
    call("set_threshold", "cat", 0.4)
    call("uncertain", "cat")
    call("tag_relevance", hit.video)
    call("export, tags as CSV", tags, folder.with_suffix(".csv"))
    call("export, a hit as OTIO", [hit], folder.with_suffix(".otio"))
    call("write_labels", folder.with_suffix(".xlsx"))
    call("trace, still", still)
    call("trace, clip", demo.unlabelled[0])
    for name in ("status", "videos", "folders", "check"):
        call(name)
    call("delete_tag", "coffee")
    call("forget", extra)
    library.close()


def routes(folder: Path, demo: DemoFootage, still: Path, extra: Path) -> None:
    with shotseek.Library(folder) as library:
        hit = library.search("a cat", folder=demo.folder)[0]
    # Nothing is left to index, or the server would refit the region channels.
    with shotseek.Library(folder)._store.writer() as writer, writer.transaction():
        writer.db.execute("DELETE FROM folders")
    with served(folder) as (_, api, _):

        def ask(
            name: str, /, body: object = None, data: bytes | None = None, **values: object
        ) -> Any:
            method, route = name.partition(",")[0].split()
            named = {key: value for key, value in values.items() if f"{{{key}}}" not in route}
            url = route.format(**values)
            request = partial(api.request, method, url, json=body, content=data, params=named)
            response = measure(f"HTTP {name}", request).raise_for_status()
            is_json = response.headers.get("content-type") == "application/json"
            return response.json() if is_json and response.content else None

        ask("POST indexing/pause")
        while state(api) == "running":
            time.sleep(0.1)
        asked = {"words": "a tabby cat", "yes": [hit.id]}
        ask("POST search, first words", {"query": {"words": "a rocket"}})
        ask("POST search, words", {"query": {"words": "a tabby cat"}})
        ask("POST search, feedback", {"query": asked})
        picture = ask("POST pictures", data=still.read_bytes())["id"]
        ask("GET pictures/{picture}", picture=picture)
        ask("POST search, first box", {"query": {"picture": picture, "area": "0.2,0.2,0.5,0.5"}})
        ask("PUT judgements", {"subject": {"words": "a cat"}, "changes": {hit.id: True}})
        ask("GET judgements", words="a cat")
        ask("PUT searches", {"name": "tabby", "query": asked})
        ask("POST searches/open", {"name": "tabby"})
        ask("DELETE searches", {"name": "tabby"})
        ask("GET moments/{hit}/keyframe", hit=hit.id)
        ask("GET media/{media}", media=hit.video)
        ask("GET media/{media}/file", media=hit.video)
        ask("GET media/{media}/piece", media=hit.video, start=0, end=4)
        ask("GET media/{media}/frame", media=hit.video, time=3)
        labels = {"table": ask("POST tables", data=demo.labels.read_bytes(), name="a.csv")["id"]}
        ask("POST tags/preview", labels)
        ask("POST tags/labels", labels)
        ask("PUT tags/answer", {"tag": "cat", "clip": hit.video, "present": True})
        ask("POST tags/from-search", {"tag": "cat", "query": asked})
        ask("POST tags/learn")
        ask("PUT tags/threshold", {"tag": "cat", "threshold": 0.5})
        for route in ("points", "clips", "uncertain"):
            ask(f"GET tags/{route}", tag="cat")
        ask("POST curves", {"video": hit.video, "query": asked})
        traced = ask("POST traces", data=still.read_bytes(), name=still.name)
        ask("GET traces/{upload}", upload=traced["id"])
        select = ask("POST selects", {"video": hit.video, "start": 0, "end": 2})["id"]
        ask("PUT selects/{select}", {"start": 0, "end": 3}, select=select)
        ask("PUT selects/order", [select])
        export = ask("POST exports, selects as MP4", {"format": "mp4", "selects": True})["id"]
        ask("GET exports/{export}", export=export)
        for route in ("selects", "searches", "filters", "tags", "status", "files", "disk"):
            ask(f"GET {route}")
        ask("DELETE selects", [select])
        ask("DELETE tags", {"tag": "rocket"})
        ask("DELETE folders", {"path": str(demo.unlabelled[1])})
        ask("POST folders", {"path": str(extra)})
        ask("POST indexing/resume")


def main(real: Path, scratch: Path) -> None:
    demo = make_demo_footage(scratch / "footage")
    still = scratch / "still.jpg"
    still.write_bytes(pack(frame_at(demo.unlabelled[0], 2.7)))
    extra = write_shots(scratch / "extra.mp4", [1, 2], size=(640, 360))
    for size in SIZES:
        folder = scratch / str(size)
        shutil.rmtree(folder, ignore_errors=True)
        if size:
            build(folder, real, size)
        with shotseek.Library(folder) as library:
            library.index(demo.folder)
        for interface in (commands, methods, routes):
            interface(folder, demo, still, extra)
    print("| Milliseconds | 12 clips | 10,000 moments | 100,000 moments |\n|---|--:|--:|--:|")
    for name, seconds in table.items():
        print(f"| {name} |", " | ".join(f"{1000 * each:,.0f}" for each in seconds), "|")


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
