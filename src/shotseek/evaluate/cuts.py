"""Found transitions scored against truth files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.evaluate.truth import read_lines
from shotseek.indexing.shots import find_shots
from shotseek.media.suffixes import VIDEO_SUFFIXES
from shotseek.store.paths import absolute
from shotseek.values.transitions import Transition

TOLERANCE_FRAMES = 2

_TRUTH = ".cuts.csv"


@dataclass(frozen=True)
class CutScore:
    path: Path | None
    """None for the sum over all videos."""
    transitions: int
    found: int
    false: int
    graduals: int
    graduals_found: int
    precision: float
    recall: float
    f1: float


def evaluate_cuts(folder: Path, workers: int | None = None) -> list[CutScore]:
    """A score for each video that has a truth file, and then one for them all."""
    truths = read_truths(folder)
    reported = {}
    for file in find_shots(truths, workers):
        if file.error:
            raise file.error
        reported[file.path] = [shot.first_frame for shot in file.shots[1:]]
    return score_cuts(truths, reported)


def read_truths(folder: Path) -> dict[Path, list[Transition]]:
    """For each NAME.cuts.csv, the video NAME beside it and its transitions."""
    truths = {}
    for table in sorted(absolute(folder).rglob(f"*{_TRUTH}")):
        name = table.name.removesuffix(_TRUTH)
        videos = [path for path in table.parent.iterdir() if path.stem == name]
        videos = [path for path in videos if path.suffix.lower() in VIDEO_SUFFIXES]
        if len(videos) != 1:
            raise ShotseekError(
                f"{table} has {len(videos)} videos named {name} beside it. It needs exactly one."
            )
        truths[videos[0]] = sorted(_read_table(table), key=lambda truth: truth.last)
    if not truths:
        raise ShotseekError(f"{folder} has no truth files. Put a NAME{_TRUTH} beside each video.")
    return truths


def score_cuts(
    truths: Mapping[Path, Sequence[Transition]], reported: Mapping[Path, Iterable[int]]
) -> list[CutScore]:
    """`reported` holds the first frame of each shot but the first. Each may match one truth."""
    scores, every_match, every_false = [], [], 0
    for path, truth in truths.items():
        unmatched = sorted(reported[path])
        matches = [(transition, _take_match(transition, unmatched)) for transition in truth]
        scores.append(_score(path, matches, len(unmatched)))
        every_match += matches
        every_false += len(unmatched)
    return [*scores, _score(None, every_match, every_false)]


def _take_match(truth: Transition, frames: list[int]) -> bool:
    for frame in frames:
        if truth.first - TOLERANCE_FRAMES <= frame <= truth.last + TOLERANCE_FRAMES:
            frames.remove(frame)
            return True
    return False


def _score(path: Path | None, matches: Sequence[tuple[Transition, bool]], false: int) -> CutScore:
    found = sum(matched for _, matched in matches)
    graduals = [matched for truth, matched in matches if truth.gradual]
    # Where there is nothing to find, finding nothing is right.
    precision = found / (found + false) if found + false else 1.0
    recall = found / len(matches) if matches else 1.0
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return CutScore(
        path, len(matches), found, false, len(graduals), sum(graduals), precision, recall, f1
    )


def _read_table(table: Path) -> Iterator[Transition]:
    for place, (first, last, kind) in read_lines(table, ["first_frame", "last_frame", "kind"]):
        frames = all(text.isdecimal() and len(text) < 12 for text in (first, last))
        if not frames or int(first) > int(last) or kind.lower() not in ("cut", "gradual"):
            raise ShotseekError(
                f"{place} is not a transition. Give two frames in order, and cut or gradual."
            )
        yield Transition(int(first), int(last), kind.lower() == "gradual")
