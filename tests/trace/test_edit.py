from types import SimpleNamespace

import numpy as np
import pytest

import takes
from shotseek.trace import edit, follow
from shotseek.trace.pieces import Piece
from shotseek.trace.reel import Reel
from takes import SIZE, backdrop, shot
from videos import write_frames

RATE = 24


def piece(scene, start, seconds, source_rate=25, take=0, speed=1):
    """The source's frames as they fall at the edit's rate."""
    times = start + speed * np.arange(round(seconds * RATE)) / RATE
    return [shot(scene, int(time * source_rate + 1e-6) / source_rate, take) for time in times]


def traced_edit(library, folder, frames, **options):
    matches = library.trace(write_frames(folder / "edit.mp4", frames, RATE), **options)
    times = [(one.query_start, one.query_end, one.start, one.end) for one in matches]
    return [match.path.stem for match in matches], np.array(times), matches


def test_pieces_come_in_order_and_foreign_footage_stays_a_gap(traced, tmp_path):
    frames = [
        *piece(2, 1.5, 1, source_rate=30),
        *piece(9, 0, 1),
        *(takes.scaled(takes.mirrored(takes.cropped(one)), SIZE) for one in piece(1, 5.2, 1.5)),
        *piece(1, 2, 1, take=1),
        *[np.zeros_like(backdrop(1))] * 12,
        *(takes.subtitled(takes.graded(one)) for one in piece(3, 0.4, 1)),
    ]
    shares = []
    names, times, matches = traced_edit(traced, tmp_path, frames, progress=shares.append)
    assert names == ["two", "one", "barred"]
    assert [match.mirrored for match in matches] == [False, True, False]
    assert times[:, :2] == pytest.approx(np.array([(0, 1), (2, 3.5), (5, 6)]), abs=1e-3)
    assert times[:, 2:] == pytest.approx(np.array([(1.5, 2.5), (5.2, 6.7), (0.4, 1.4)]), abs=0.045)
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1


def test_a_jump_cut_within_one_take_makes_two_pieces(traced, tmp_path):
    names, times, _ = traced_edit(traced, tmp_path, piece(1, 1, 1) + piece(1, 2.6, 1))
    assert names == ["one", "one"]
    assert times == pytest.approx(np.array([(0, 1, 1, 2), (1, 2, 2.6, 3.6)]), abs=0.041)


def test_a_flash_does_not_split_a_piece_but_a_cutaway_does(traced, tmp_path):
    frames = piece(1, 1, 4)
    frames[20] = np.full_like(frames[20], 255)
    frames[48:72] = piece(9, 0, 1)
    _, times, _ = traced_edit(traced, tmp_path, frames)
    assert times == pytest.approx(np.array([(0, 2, 1, 3), (3, 4, 4, 5)]), abs=0.041)


def test_a_piece_at_another_speed_keeps_its_own_in_and_out(traced, tmp_path):
    _, times, _ = traced_edit(traced, tmp_path, piece(1, 2, 2, speed=1.25))
    assert times == pytest.approx(np.array([(0, 2, 2, 4.5)]), abs=0.081)


def test_a_piece_longer_than_is_held_at_once_is_one_piece(traced, tmp_path, monkeypatch):
    for module in (edit, follow):
        monkeypatch.setattr(module, "REACH", 1.0)
    _, times, _ = traced_edit(traced, tmp_path, piece(1, 1, 4))
    assert times == pytest.approx(np.array([(0, 4, 1, 5)]), abs=0.041)


def test_a_held_photo_is_one_piece(traced, tmp_path):
    names, times, _ = traced_edit(traced, tmp_path, [backdrop(5)] * 24 + piece(4, 0.6, 1))
    assert names == ["photo", "leader"]
    assert times == pytest.approx(np.array([(0, 1, 0, 0), (1, 2, 1.6, 2.6)]), abs=0.041)


def test_a_reel_decodes_no_further_than_asked_and_lets_old_frames_go():
    frames = iter([(number / 10, np.full((2, 2), number)) for number in range(100)])
    reel = Reel(frames, period=0.1)
    assert reel.after(0, 1.95) == 20
    assert next(frames)[0] == 2.1
    reel.release(before=1.0)
    assert not reel.has(9)
    assert reel[10][0, 0] == 10


def test_a_held_frame_must_fit_clearly_better_than_a_source_at_its_own_speed():
    source = SimpleNamespace(period=1 / RATE, is_readable=True)

    def worth(speed, mismatch):
        times = [(n, int(n * speed) / RATE) for n in range(40)]
        steps = [follow.Step(n, t, t + 1 / RATE, mismatch, t - n / RATE, 1) for n, t in times]
        return Piece(follow.Lead(source, 0, 0, None, None), steps).worth

    assert worth(0, 0.05) < worth(1, 0.09)
    assert worth(0, 0.05) > worth(1, 0.2)
