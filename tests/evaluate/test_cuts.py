from pathlib import Path

import pytest

from shotseek.errors import ShotseekError
from shotseek.evaluate.cuts import evaluate_cuts, read_truths, score_cuts
from shotseek.values.transitions import Transition
from videos import write_shots

HEADER = "first_frame,last_frame,kind\n"


def test_each_report_matches_one_truth_within_two_frames():
    video = Path("a.mp4")
    truths = [Transition(10, 10), Transition(13, 13), Transition(40, 60, True), Transition(90, 90)]
    total = score_cuts({video: truths}, {video: [12, 38, 50, 93, 200]})[-1]
    assert (total.found, total.false, total.graduals_found) == (2, 3, 1)
    assert total.f1 == pytest.approx(2 * 2 / (4 + 5))


def test_a_folder_is_scored_video_by_video_and_in_all(tmp_path):
    video = write_shots(tmp_path / "edit.mp4", (1, 2, 3))
    (tmp_path / "edit.cuts.csv").write_text(HEADER + "50,50,cut\n75,75,cut\n100,100,cut\n")
    scores = evaluate_cuts(tmp_path, workers=1)
    assert [(score.path, score.found, score.false) for score in scores] == [
        (video, 2, 0),
        (None, 2, 0),
    ]


@pytest.mark.parametrize("line", ["9,3,gradual", "1,1,wipe", "x,1,cut", "4"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "edit.mp4").touch()
    (tmp_path / "edit.cuts.csv").write_text(HEADER + line)
    with pytest.raises(ShotseekError, match=r"edit\.cuts\.csv, line 2"):
        read_truths(tmp_path)
