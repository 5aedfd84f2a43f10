"""Search by words: how often a caption finds the clip that it was written for."""

from dataclasses import dataclass
from pathlib import Path

from shotseek.evaluate.truth import read_truth, video_ids
from shotseek.library import Library


@dataclass(frozen=True)
class Caption:
    path: Path
    text: str


@dataclass(frozen=True)
class CaptionRecall:
    """Shares of the captions whose clip is among the first 1, 5 and 10 videos."""

    captions: int
    recall_at_1: float
    recall_at_5: float
    recall_at_10: float


def read_captions(folder: Path) -> list[Caption]:
    lines = read_truth(folder / "captions.csv", ["caption"])
    return [Caption(path, text) for _, path, (text,) in lines]


def evaluate_captions(library: Library, folder: Path) -> CaptionRecall:
    """Each caption is one ordinary search of `folder`, which the library has indexed."""
    captions = read_captions(folder)
    clips = video_ids(library, [caption.path for caption in captions])
    found = [
        [hit.video for hit in library.search(caption.text, per_video=True, limit=10, folder=folder)]
        for caption in captions
    ]
    recalls = (
        sum(clip in videos[:depth] for clip, videos in zip(clips, found, strict=True)) / len(clips)
        for depth in (1, 5, 10)
    )
    return CaptionRecall(len(captions), *recalls)
