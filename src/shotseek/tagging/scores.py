"""Every clip's probabilities, kept in a file so that a search by tag scores only new videos."""

import os
import secrets
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from shotseek.learn.bags import Floats
from shotseek.tagging.clips import Clips
from shotseek.tagging.model import TagModel

FILE_NAME = "tag-scores.npz"


def library_scores(folder: Path, model: TagModel, stamp: str, clips: Clips) -> Floats:
    """Shape (clips, the model's tags), with NaN for clips that are not described yet."""
    file = folder / FILE_NAME
    ids = np.array(clips.ids, np.bytes_)
    # A video that has grown or been scanned again ends in another picture.
    endings = clips.pictures["id"][clips.last_rows]
    scores = np.full((len(clips), len(model.lesson.tags)), np.nan)
    unusable = OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile
    with suppress(*unusable), file.open("rb") as opened, np.load(opened) as kept:
        if kept["stamp"] == stamp:
            _, now, then = np.intersect1d(ids, kept["ids"], True, return_indices=True)
            same = endings[now] == kept["endings"][then]
            scores[now[same]] = kept["scores"][then[same]]
    missing = np.flatnonzero(np.isnan(scores[:, 0]) & clips.described(model.channels))
    for run, scored in clips.in_runs(
        missing, lambda run: model.tagger.score(clips.bags(*clips.rows(run), model.channels))
    ):
        scores[run] = scored.probabilities
    if len(missing):
        draft = file.with_name(f"{secrets.token_hex(4)}.{FILE_NAME}")
        # The file only saves time, so a full disk or a reader on Windows may refuse it.
        with suppress(OSError):
            np.savez(draft, stamp=stamp, ids=ids, endings=endings, scores=scores)
            os.replace(draft, file)
        draft.unlink(missing_ok=True)
    return scores
