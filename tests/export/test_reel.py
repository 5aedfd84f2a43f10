import av
import numpy as np
import pytest

from counted_frames import BEEP_FRAME, SAMPLE_RATE, numbers_in, write_counted
from shotseek.export import export
from shotseek.media.frames import frame_at
from shotseek.values.selects import Select
from shotseek.values.traces import Match


@pytest.mark.parametrize("rate", [25, 30000 / 1001])
def test_a_reel_is_cut_to_the_frame_and_its_sound_stays_in_step(tmp_path, rate):
    exact = "25" if rate == 25 else "30000/1001"
    loud = write_counted(tmp_path / "loud.mov", exact)
    quiet = write_counted(tmp_path / "quiet.mkv", exact, sound=False, first=100, size=(64, 36))
    cuts = [(quiet, 7, 20), (loud, 15, 31), (quiet, 55, 60)]
    selects = [Select(path, first / rate, stop / rate) for path, first, stop in cuts]
    assert export(selects, tmp_path / "reel.mp4") == []
    assert numbers_in(tmp_path / "reel.mp4") == [*range(107, 120), *range(15, 31), *range(155, 160)]
    with av.open(str(tmp_path / "reel.mp4")) as reel:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in reel.decode(audio=0)])
    beep = np.flatnonzero(np.abs(sound) > 0.2)[[0, -1]] / SAMPLE_RATE * rate
    assert beep == pytest.approx(np.array([0, 1]) + 13 + BEEP_FRAME - 15, abs=0.1)


def test_a_slower_clip_keeps_its_length_and_a_gap_is_black(tmp_path):
    slow = write_counted(tmp_path / "slow.mov", 25, first=100)
    fast = write_counted(tmp_path / "fast.mov", 50, first=200)
    matches = [
        Match(0, 0.08, slow, 0.4, 0.48, 1, False, "slow", True),
        Match(0.12, 0.16, fast, 1, 1.04, 1, False, "fast", True),
    ]
    (warning,) = export(matches, tmp_path / "reel.mp4")
    assert numbers_in(tmp_path / "reel.mp4") == [110, 110, 111, 111, 0, 0, 250, 251]
    assert "runs at 50" in warning


def test_a_clip_of_another_shape_gets_bars_and_is_not_stretched(tmp_path):
    wide = write_counted(tmp_path / "wide.mov", 25, sound=False)
    tall = write_counted(
        tmp_path / "tall.mov", 25, sound=False, first=4095, frames=1, size=(108, 216)
    )
    export([Select(tall, 0, 0.04), Select(wide, 0, 1)], tmp_path / "reel.mp4")
    picture = frame_at(tmp_path / "reel.mp4", 0)
    assert picture.shape == (54, 96, 3)
    assert np.flatnonzero(picture[27, :, 1] > 128)[[0, -1]] == pytest.approx([34.5, 60.5], abs=1)
