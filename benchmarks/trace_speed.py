"""What signatures cost in time, and how long a still takes against many hours of them.

Usage: python benchmarks/trace_speed.py FOLDER [--hours N]
"""

import argparse
import os
import random
import shutil
import time
from fractions import Fraction
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

from shotseek import Library
from shotseek.media.frames import frames_between
from shotseek.media.stills import resize
from shotseek.scan.source import probe
from shotseek.scan.span import scan_span
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.store.stamps import Stamp
from shotseek.trace.pictures import grey
from shotseek.values.videos import ScannedSpan, VideoInfo
from shotseek.vision.signature import PER_SECOND, signatures
from trace_queries import write_still

ROWS_AN_HOUR = 3600 * PER_SECOND


def share_of_scanning(clips: list[Path]) -> float:
    """Scanning is only part of indexing, so this is an upper bound."""
    spent = []

    def timed(luma: np.ndarray) -> np.ndarray:
        began = time.process_time()
        codes = signatures(luma)
        spent.append(time.process_time() - began)
        return codes

    scan_span(clips[0], probe(clips[0]).spans[0])
    began = time.process_time()
    with patch("shotseek.scan.span.signatures", timed):
        for clip in clips:
            for span in probe(clip).spans:
                scan_span(clip, span)
    return sum(spent) / (time.process_time() - began)


def filler(clips: list[Path]) -> np.ndarray:
    """Signatures of other real footage, as it is and turned on its side and head."""
    pictures = [picture for clip in clips for _, picture in frames_between(clip, 0, 30, 96)]
    luma = np.array([grey(resize(picture, (64, 64))) for picture in pictures])
    return np.concatenate([signatures(np.rot90(luma, turns, (1, 2))) for turns in range(4)])


def add_hours(folder: Path, codes: np.ndarray, hours: int) -> None:
    """As videos of an hour each, on a drive that is unplugged."""
    info = VideoInfo(1920, 1080, 3600.0, Fraction(25), "h264")
    times = tuple(np.arange(ROWS_AN_HOUR) / PER_SECOND)
    with Store(folder).writer() as writer, writer.transaction():
        records = Records(writer)
        for hour in range(hours):
            rows = codes.take(hour * ROWS_AN_HOUR + np.arange(ROWS_AN_HOUR), axis=0, mode="wrap")
            entry = records.add_video(f"hour-{hour}", f"hour-{hour}", info, recipe="", spans=1)
            FileRecords(writer).link(folder / f"{hour}.mp4", Stamp(0, 0, 0, "", b""), entry.key)
            records.add_span(entry.key, ScannedSpan((), times, rows.tobytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hours", type=int, default=100)
    options = parser.parse_args()
    data, chance = Path(os.environ["SHOTSEEK_DATA"]), random.Random(100)
    clips = chance.sample(sorted(data.glob("workout/*/*.mp4")), 40) + sorted(
        data.glob("cuts/*.mp4")
    )
    print(f"Signatures' share of scanning  {share_of_scanning(clips):.1%}  target 10% of indexing")

    folder, still = options.folder / "trace-speed", options.folder / "still.png"
    shutil.rmtree(folder, ignore_errors=True)
    with Library(folder) as library:
        library.index(clips, channels=["layout"])
        add_hours(folder, filler(sorted(data.glob("captions/**/*.mp4"))), options.hours)
        seconds, right = [], 0
        for path in chance.choices(clips, k=31):
            truth = write_still(path, chance, still)
            began = time.perf_counter()
            best = library.trace(still)[:1]
            seconds.append(time.perf_counter() - began)
            right += any(match.path == path and abs(match.start - truth) <= 0.5 for match in best)
    warm = seconds[1:]
    print(
        f"A still against {options.hours} hours  median {median(warm):.2f} s, "
        f"slowest {max(warm):.2f} s  target 1 s  ({right} of {len(seconds)} right)"
    )
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
