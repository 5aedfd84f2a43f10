from itertools import pairwise

import numpy as np
import pytest

from scenes import HEIGHT, WIDTH, landscape, mix, moments_of, shots_of, take
from shotseek.media.reader import open_reader
from shotseek.scan import source
from shotseek.scan.sampling import sample
from videos import write_frames

ENCODINGS = {
    "b-frames.mp4": {},
    "no-b-frames.mp4": {"options": {"bf": "0"}},
    "open-gop.mp4": {"options": {"x264-params": "open-gop=1"}},
    "intra-refresh.mp4": {"options": {"x264-params": "intra-refresh=1:bframes=0"}},
    "long-gop.mkv": {"gop": 250},
    "h264.avi": {},
    "h264.ts": {},
    "raw.h264": {},
    "hevc.mp4": {
        "codec": "libx265",
        "options": {"preset": "ultrafast", "x265-params": "log-level=none:scenecut=0"},
    },
    "mpeg2.mpg": {"codec": "mpeg2video", "options": {"bf": "2", "b": "2M"}},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2", "b": "2M"}},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"deadline": "realtime", "cpu-used": "8"}},
    "intra.mov": {"codec": "mpeg4", "gop": 1, "options": {"qmax": "4"}},
}


def beginnings(tmp_path, *parts, **options):
    path = write_frames(tmp_path / "edit.mp4", np.concatenate(parts), **options)
    return [(shot.first_frame, shot.transition) for shot in shots_of(path)[1:]]


@pytest.mark.parametrize("name", ENCODINGS)
def test_cuts_are_found_to_the_frame_across_spans(tmp_path, monkeypatch, name):
    monkeypatch.setattr(source, "SPAN_SECONDS", 2.0)
    lengths = [38, 25, 5, 45, 37, 13, 50]
    frames = np.concatenate([take(seed, length) for seed, length in enumerate(lengths)])
    path = write_frames(tmp_path / name, frames, **ENCODINGS[name])
    shots = shots_of(path)
    firsts = np.cumsum([0, *lengths])
    assert [(shot.first_frame, shot.last_frame + 1) for shot in shots] == list(pairwise(firsts))
    assert [shot.start for shot in shots] == pytest.approx(firsts[:-1] / 25, abs=2e-3)
    assert [shot.transition for shot in shots] == ["start"] + ["cut"] * 6
    begun = [moment.start for moment in moments_of(path) if moment.begins_shot]
    assert begun == [shot.start for shot in shots]


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_are_recovered(tmp_path, seed):
    chance = np.random.default_rng(seed)
    lengths = chance.integers(4, 60, 6)
    parts = [take(100 * seed + n, length, chance.uniform(0, 3)) for n, length in enumerate(lengths)]
    found = beginnings(tmp_path, *parts, gop=int(chance.integers(8, 60)))
    assert found == [(first, "cut") for first in np.cumsum(lengths)[:-1]]


def test_an_insert_inside_one_gop_is_found_though_the_scene_returns(tmp_path):
    scene = take(1, 100)
    found = beginnings(tmp_path, scene[:58], take(2, 5), scene[63:])
    assert found == [(58, "cut"), (63, "cut")]


def test_bars_and_a_logo_do_not_hide_a_cut(tmp_path):
    frames = np.concatenate([take(1, 40), take(2, 40)]) // 3 + 20
    frames[:, :30] = frames[:, -30:] = 0
    frames[:, 36:60, 190:250] = (255 * (np.arange(60) // 5 % 2))[:, None]
    assert beginnings(tmp_path, frames) == [(40, "cut")]


def test_plain_cards_that_differ_only_in_colour_are_shots(tmp_path):
    cards = [
        np.full((30, HEIGHT, WIDTH, 3), rgb, np.uint8)
        for rgb in ((200, 0, 0), (0, 100, 0), (0, 0, 220))
    ]
    assert beginnings(tmp_path, *cards) == [(30, "cut"), (60, "cut")]


@pytest.mark.parametrize("length", [4, 16, 40])
@pytest.mark.parametrize("kind", ["dissolve", "fade", "wipe"])
def test_a_gradual_transition_is_one_and_holds_no_keyframe(tmp_path, kind, length):
    old, new = take(1, 45 + length, 0.1), take(2, 45 + length, 0.1)
    shares = np.linspace(0, 1, length + 2)[1:-1]
    if kind == "fade":
        shown = np.concatenate([old[45 : 45 + length // 2], new[length // 2 : length]])
        middle = mix(0, shown, np.abs(2 * shares - 1))
    elif kind == "wipe":
        middle = mix(old[45:], new[:length], np.linspace(0, 1, WIDTH) < shares[:, None, None])
    else:
        middle = mix(old[45:], new[:length], shares)
    [(first, transition)] = beginnings(tmp_path, old[:45], middle, new[length:])
    assert transition == "gradual"
    assert 45 <= first <= 45 + length
    keyframes = [25 * moment.pictures[0].time for moment in moments_of(tmp_path / "edit.mp4")]
    assert not [frame for frame in keyframes if 45 + length / 8 < frame < 45 + 7 * length / 8]


def flash(frames):
    frames[40:42] = 255 - (255 - frames[40:42]) // 12


def exposure(frames):
    frames[40:] = np.minimum(frames[40:] * 1.9, 255)


def shake(frames):
    for frame, shift in zip(
        frames[20:], np.random.default_rng(0).integers(-12, 13, (40, 2)), strict=False
    ):
        frame[:] = np.roll(frame, shift, (0, 1))


def whip_pan(frames):
    wide = landscape(3, 3 * WIDTH)
    for frame, left in zip(frames, np.interp(range(80), [30, 46], [0, 2 * WIDTH]), strict=True):
        frame[:] = wide[:, int(left) : int(left) + WIDTH]


def crossing(frames):
    for step, frame in enumerate(frames[35:47]):
        frame[:, max(0, 50 * step - 300) : 50 * step] = (30, 25, 40)


@pytest.mark.parametrize("disturb", [flash, exposure, shake, whip_pan, crossing])
def test_a_disturbance_is_no_transition(tmp_path, disturb):
    frames = take(3, 80)
    disturb(frames)
    assert beginnings(tmp_path, frames, take(4, 20)) == [(80, "cut")]


def test_held_poses_in_animation_are_no_cuts(tmp_path):
    assert beginnings(tmp_path, np.repeat(take(5, 25, speed=14), 3, axis=0)) == []


def test_calm_gops_are_not_decoded(tmp_path):
    frames = np.concatenate([take(1, 160), take(2, 140)])
    path = write_frames(tmp_path / "calm.mp4", frames, options={"bf": "0"})
    [span] = source.probe(path).spans
    with open_reader(path, span.table, rough=True) as reader:
        timeline = sample(reader, span.table, watched=range(0))
    assert {159, 160} <= set(timeline.frames)
    assert reader.decoded < len(frames) / 2


@pytest.mark.parametrize("watched", [range(0), range(150)])
@pytest.mark.parametrize("cut", [59, 62, 73])
def test_a_cut_is_placed_without_decoding_its_gop_again(tmp_path, monkeypatch, watched, cut):
    monkeypatch.setattr("shotseek.scan.sampling.hinted_frames", lambda _: [])
    frames = np.concatenate([take(1, cut), take(2, 150 - cut)])
    options = {"x264-params": "keyint=25:scenecut=0:bframes=3:b-adapt=0"}
    path = write_frames(tmp_path / "cut.mp4", frames, options=options)
    [span] = source.probe(path).spans
    decoded = []
    with open_reader(path, span.table, rough=True) as reader:
        read = reader.read
        reader.read = lambda wanted: (decoded.append(n) or (n, f) for n, f in read(wanted))
        timeline = sample(reader, span.table, watched)
    assert {cut - 1, cut} <= set(timeline.frames)
    assert len(decoded) == len(set(decoded))


@pytest.mark.parametrize("watched", [range(0), range(150)])
@pytest.mark.parametrize("gop", [1, 2, 3])
def test_most_frames_are_passed_over_where_nearly_all_are_keyframes(tmp_path, gop, watched):
    frames = np.concatenate([take(1, 80), take(2, 70)])
    path = write_frames(
        tmp_path / "intra.mov", frames, codec="mpeg4", gop=gop, options={"qmax": "4"}
    )
    [span] = source.probe(path).spans
    with open_reader(path, span.table, rough=True) as reader:
        timeline = sample(reader, span.table, watched)
    assert {79, 80} <= set(timeline.frames)
    assert reader.decoded < len(frames) / 3
