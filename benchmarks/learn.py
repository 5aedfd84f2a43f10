"""`learn` and `tag` as whole processes, on synthetic clips of five moments and 20 tags.

    python benchmarks/learn.py REAL_LIBRARY FOLDER [--only learn|apply] [--scale SHARE]

REAL_LIBRARY gives the vectors that are mixed. The libraries are built in FOLDER once and kept;
the largest takes 5 GB.
"""

import argparse
import csv
from fractions import Fraction
from pathlib import Path

import numpy as np

from processes import SHOTSEEK, timed, watched
from shotseek.arrays import unit
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.store.stamps import Stamp
from shotseek.values.videos import ScannedSpan, VideoInfo
from synthetic import MIXED, MOMENT_SECONDS, Mixer, moment

TAGS, MOMENTS, SITES, BATCH = 20, 5, 25, 2000
INFO = VideoInfo(1920, 1080, MOMENTS * MOMENT_SECONDS, Fraction(25), "h264")


def kinds_of(vectors: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A tag is the likeness of one real picture. Half the likenesses are no tag."""
    centred = unit(vectors - vectors.mean(axis=0))
    return (centred @ chance.choice(centred, 2 * TAGS, replace=False).T).argmax(axis=1)


def build(folder: Path, source: Path, clips: int) -> list[list[str]]:
    """The label table's rows: path, tags, site."""
    chance, rows = np.random.default_rng(0), []
    with Store(source).snapshot() as real, Store(folder).writer() as writer:
        count = min(map(real.covered, MIXED))
        columns = {name: real.column(name)[:count] for name in MIXED}
        kinds = kinds_of(columns["meaning"], chance)
        parents = chance.integers(0, count, (2, clips, MOMENTS))
        for number, shown in enumerate(kinds[parents[0]].tolist()):
            tags = ";".join(f"tag {kind}" for kind in set(shown) if kind < TAGS)
            rows.append([f"{number % SITES}/{number}.mp4", tags or "none", str(number % SITES)])
        if writer.rows("pictures"):
            return rows
        mixers = {name: Mixer(column, chance) for name, column in columns.items()}
        span = ScannedSpan(tuple(moment(place, True) for place in range(MOMENTS)))
        with writer.transaction():
            records = Records(writer)
            for path, *_ in rows:
                name = chance.bytes(8).hex()
                key = records.add_video(name, name, INFO, recipe="synthetic", spans=1).key
                FileRecords(writer).link(
                    folder / "absent" / path, Stamp(1, 0, 0, "", name.encode()), key
                )
                records.add_span(key, span)
            for first in range(0, clips, BATCH):
                pairs = parents[:, first : first + BATCH].reshape(2, -1)
                shares = chance.uniform(0.6, 1, (pairs.shape[1], 1)).astype(np.float32)
                for name, mixer in mixers.items():
                    mixed = mixer.mix(pairs, shares, np.arange(len(shares)), chance)
                    writer.append(real.recipe(name), {name: mixed.astype(columns[name].dtype)})
    return rows


def labelled(folder: Path, source: Path, clips: int, labels: int) -> tuple[Path, Path]:
    library, table = folder / f"clips-{clips}", folder / f"clips-{clips}.csv"
    with table.open("w", newline="") as file:
        rows = build(library, source, clips)[:labels]
        csv.writer(file).writerows([["path", "tags", "site"], *rows])
    return library, table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["learn", "apply"])
    parser.add_argument("--scale", type=float, default=1, help="Shrinks the two large libraries.")
    options = parser.parse_args()
    folder, source = options.folder.resolve(), options.source
    folder.mkdir(parents=True, exist_ok=True)
    if options.only != "apply":
        for clips, target in ((500, "10 s"), (round(20_000 * options.scale), "300 s, 4 GB")):
            library, table = labelled(folder, source, clips, clips)
            seconds, sizes = watched(*SHOTSEEK, "learn", table, "--library", library)
            print(f"learn, {clips:,} clips: {seconds:.1f} s, {max(sizes):.1f} GB (target {target})")
    if options.only != "learn":
        clips = round(200_000 * options.scale)
        library, table = labelled(folder, source, clips, 2000)
        timed(*SHOTSEEK, "learn", table, "--library", library)
        seconds, sizes = watched(*SHOTSEEK, "tag", "--json", "--library", library)
        print(
            f"tag, {clips * MOMENTS:,} moments: {seconds:.1f} s, {max(sizes):.1f} GB (target 60 s)"
        )


if __name__ == "__main__":
    main()
