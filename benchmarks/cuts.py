"""Accuracy of `shots` beside PySceneDetect's adaptive detector, on real and on generated edits.

Usage: python benchmarks/cuts.py FOLDER   (the generated edits are written there; see edits.py)
"""

import json
import os
import sys
from pathlib import Path

import edits
from processes import PEER_PYTHON, timed
from shotseek.evaluate.cuts import CutScore, evaluate_cuts, read_truths, score_cuts

FIND_CUTS = (PEER_PYTHON, Path(__file__).with_name("peers") / "find_cuts.py", "opencv", 0)
UNSEEN_SEED = 1


def summary(score: CutScore) -> str:
    return (
        f"F1 {score.f1:.3f} ({score.found} of {score.transitions} found, {score.false} false; "
        f"{score.graduals_found} of {score.graduals} gradual)"
    )


def compare(name: str, folder: Path) -> None:
    truths = read_truths(folder)
    reported = json.loads(timed(*FIND_CUTS, *truths).output)
    theirs = score_cuts(truths, dict(zip(truths, reported, strict=True)))[-1]
    ours = evaluate_cuts(folder)[-1]
    print(
        f"{name}\n  shotseek       {summary(ours)}\n  PySceneDetect  {summary(theirs)}\n"
        f"  F1 error {(1 - ours.f1) / (1 - theirs.f1):.2f} of theirs; target 0.50\n"
        f"  gradual transitions found {ours.graduals_found / ours.graduals:.0%}; target 70%",
        flush=True,
    )


if __name__ == "__main__":
    compare("cuts", Path(os.environ["SHOTSEEK_DATA"], "cuts"))
    compare("generated edits", edits.ensure(Path(sys.argv[1]), UNSEEN_SEED))
