"""How often stills and edits are traced to their sources, and how often absent ones are.

Usage: python benchmarks/trace.py FOLDER [--seed N] [--stills N] [--edits N] [--offline]
The settings were chosen with seeds 1 to 9. FOLDER keeps the library and queries between runs.
"""

import argparse
import os
import random
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from shotseek import Library
from shotseek.store.folder import Store
from shotseek.store.snapshot import Snapshot
from shotseek.values.traces import Match
from trace_queries import Cut, Footage, write_edit, write_still

PIECES = 20
FOREIGN_PIECES = 4


def report(measure: str, count: int, total: int, target: str = "") -> None:
    print(f"{measure:<52}{count:>5} of {total:<5}{count / max(total, 1):>7.1%}  {target}")


def stills(library: Library, footage: Footage, chance: random.Random, count: int) -> None:
    file = library.folder.with_name("still.png")
    right, found = 0, Counter[str]()
    for path in chance.choices(footage.indexed, k=count):
        time = write_still(path, chance, file)
        right += any(
            match.path == path and abs(match.start - time) <= 0.5
            for match in library.trace(file)[:1]
        )
    report("Stills: the right video first, within 0.5 s", right, count, "target 97%")
    for kind, paths in (("unrelated", footage.unrelated), ("other takes", footage.other_takes)):
        for path in chance.choices(paths, k=count // 2):
            write_still(path, chance, file)
            found[kind] += bool(library.trace(file))
        report(f"  absent, {kind}: reported as found", found[kind], count // 2)
    report("Absent stills reported as found", found.total(), count // 2 * 2, "target 1% at most")


def judge(cut: Cut, matches: list[Match]) -> tuple[Match | None, int]:
    """The match that covers most of a piece, and how many of its two ends are within 2 frames."""
    for match in matches:
        shared = min(match.query_end, cut.query_end) - max(match.query_start, cut.query_start)
        if shared > (cut.query_end - cut.query_start) / 2:
            errors = abs(match.start - cut.start), abs(match.end - cut.end)
            # Two frames of a source at 3 a second would be no test.
            tolerance = 2.01 * min(cut.period, 1 / 24) if cut.period < 0.1 else 1.01 * cut.period
            return match, sum(error <= tolerance for error in errors)
    return None, 0


def edits(library: Library, footage: Footage, chance: random.Random, count: int) -> None:
    file = library.folder.with_name("edit.mp4")
    right = exact = filled = 0
    for _ in range(count):
        paths = chance.sample(footage.indexed, PIECES)
        for absent in (footage.unrelated, footage.other_takes):
            paths += chance.sample(absent, FOREIGN_PIECES // 2)
        chance.shuffle(paths)
        cuts = write_edit(paths, chance, file)
        matches = library.trace(file)
        for cut in cuts:
            match, ends = judge(cut, matches)
            if cut.path not in footage.indexed:
                filled += match is not None
            elif match and match.path == cut.path:
                right += 1
                exact += ends == 2
    report("Edit pieces: the right source", right, count * PIECES, "target 95%")
    report("Edit pieces: both in and out within 2 frames", exact, count * PIECES, "target 90%")
    report("Absent pieces not left as gaps", filled, count * FOREIGN_PIECES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--stills", type=int, default=300)
    parser.add_argument("--edits", type=int, default=4)
    parser.add_argument("--offline", action="store_true", help="as if no source were connected")
    options = parser.parse_args()
    footage = Footage.split(Path(os.environ["SHOTSEEK_DATA"]), random.Random(options.seed))
    with Library(options.folder / f"trace-{options.seed}") as library:
        library.index(footage.indexed, channels=["layout"])
        with Store(library.folder).snapshot() as snapshot:
            hours = sum(video.info.duration for video in snapshot.videos()) / 3600
            size = snapshot.column("signatures").nbytes / hours / 1e6
        print(f"Signatures: {size:.2f} MB an hour  target 3")
        locate = (lambda *_: None) if options.offline else Snapshot.locate
        with patch.object(Snapshot, "locate", locate):
            stills(library, footage, random.Random(f"stills {options.seed}"), options.stills)
            edits(library, footage, random.Random(f"edits {options.seed}"), options.edits)


if __name__ == "__main__":
    main()
