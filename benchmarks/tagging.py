"""How well `learn` and `tag` do from end to end, with tag names that mean nothing.

    python benchmarks/tagging.py FOLDER activities|traps

FOLDER keeps the library and the videos that are made. SHOTSEEK_DATA gives the footage.
"""

import argparse
import csv
import os
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, f1_score

from camera_traps import ANIMALS, VISIT_SECONDS, write_traps
from shotseek import Library
from shotseek.values.selects import Select

DATA = Path(os.environ["SHOTSEEK_DATA"]).resolve()
SPLITS, JOINED, SITES = 5, 5, 12


def learn(library: Library, folder: Path, rows: list[tuple[Path, str]]) -> list:
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("path", "tags"), *rows])
    return library.learn(folder / "labels.csv")


def activities(library: Library, folder: Path) -> None:
    library.index(DATA / "activities")
    kinds = defaultdict(list)
    with (DATA / "activities/labels.csv").open(encoding="utf-8") as file:
        for line in csv.DictReader(file):
            kinds[line["label"]].append(DATA / "activities" / line["path"])
    names = {path: f"t{at}" for at, paths in enumerate(kinds.values()) for path in paths}
    shares = []
    for seed in reversed(range(SPLITS)):
        chance = random.Random(seed)
        halves = enumerate(kinds.values())
        seen = [
            path
            for at, paths in halves
            for path in chance.sample(paths, (len(paths) + at % 2) // 2)
        ]
        learn(library, folder, [(path, names[path]) for path in seen])
        unseen = [path for path in names if path not in seen]
        top = {tag.path: tag.tag for tag in reversed(library.tag(unseen, all=True))}
        shares.append(np.mean([top[path] == names[path] for path in unseen]))
    spread = f"{min(shares):.1%} to {max(shares):.1%}"
    print(f"Top tag right, {SPLITS} random halves: {np.mean(shares):.1%}, {spread} (target 80%)")
    joined(library, folder, {path: names[path] for path in unseen}, chance)


def joined(library: Library, folder: Path, names: dict[Path, str], chance: random.Random) -> None:
    lengths = {video.path: video.duration for video in library.videos()}
    top = found = extra = placed = 0
    for number in range(JOINED):
        tags = chance.sample(sorted(set(names.values())), 4)
        parts = [chance.choice([path for path in names if names[path] == tag]) for tag in tags]
        video = folder / f"joined{number}.mp4"
        if not video.exists():
            library.export([Select(path, 0, lengths[path]) for path in parts], video)
        library.index(video)
        judged = library.tag(video, all=True)
        present = {tag.tag for tag in judged if tag.present}
        top += len({tag.tag for tag in judged[:4]} & set(tags))
        found, extra = found + len(present & set(tags)), extra + len(present - set(tags))
        ends = np.cumsum([lengths[path] for path in parts])
        best = {tag.tag: tag.moments[0].time for tag in judged}
        placed += sum(
            np.searchsorted(ends, best[tag], "right") == at for at, tag in enumerate(tags)
        )
    print(
        f"Of {4 * JOINED} tags in videos of four unseen clips: {top} in the top four, {found} "
        f"present (with {extra} wrong ones), {placed} with the best moment in the right part"
    )


def traps(library: Library, folder: Path) -> None:
    """Each half of the sites is tagged by a model that learned from the other half."""
    clips = {trap.path: trap for trap in write_traps(DATA, folder / "traps", SITES)}
    library.index(folder / "traps")
    names = {animal: f"t{number}" for number, animal in enumerate(ANIMALS)}
    judged, printed = [], []
    for half in (0, 1):
        seen = [trap for trap in clips.values() if trap.site % 2 == half]
        rows = [(trap.path, f"t;{names[trap.animal]}" if trap.animal else "none") for trap in seen]
        printed += [tag.average_precision for tag in learn(library, folder, rows)]
        judged += [tag for tag in library.tag(folder / "traps", all=True) if tag.source == "model"]
    for title, tags in (("Any animal", {"t"}), ("Which animal", set(names.values()))):
        own = [tag for tag in judged if tag.tag in tags]
        truth = [bool(a := clips[tag.path].animal) and tag.tag in ("t", names[a]) for tag in own]
        stays = [
            0 <= tag.moments[0].time - clips[tag.path].arrives < VISIT_SECONDS
            for tag, has in zip(own, truth, strict=True)
            if has
        ]
        print(
            f"{title}, new sites: average precision "
            f"{average_precision_score(truth, [tag.score for tag in own]):.2f} "
            f"(chance {np.mean(truth):.2f}), F1 {f1_score(truth, [t.present for t in own]):.2f}, "
            f"best moment shows it in {np.mean(stays):.0%}"
        )
    print(f"Mean of the average precisions that learn printed: {np.mean(printed):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("check", choices=["activities", "traps"])
    options = parser.parse_args()
    folder = options.folder.resolve()
    with Library(folder / options.check / "library") as library:
        {"activities": activities, "traps": traps}[options.check](library, folder / options.check)


if __name__ == "__main__":
    main()
