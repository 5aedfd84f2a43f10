from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from scenes import landscape, moments_of, take
from shotseek.media.frames import frame_at
from shotseek.media.reader import Reader
from shotseek.media.stills import pack, unpack
from shotseek.scan.photo import scan_photo
from shotseek.scan.source import probe
from shotseek.scan.span import scan_span
from shotseek.values.pictures import Role
from shotseek.vision.signature import CODE_BYTES
from videos import scene, write_frames

RED = (255, 20, 20)


def fixed_camera(count, draw=None, size=(512, 288)):
    """Sensor noise, drifting light and a branch that sways, with whatever `draw` adds."""
    chance = np.random.default_rng(0)
    view = landscape(7, *size) * 0.6 + 20
    noises = chance.normal(0, 3, (4, *view.shape[:2], 1))
    lit = [
        (view * gain + noises[n % 4]).astype(np.uint8)
        for n, gain in enumerate(np.linspace(1, 1.1, 16))
    ]
    for number in range(count):
        frame = lit[number * 16 // count].copy()
        left = 40 + int(10 * np.sin(number / 2))
        frame[:60, left : left + 8] = 0
        if draw:
            draw(number, frame)
        yield frame


def test_a_small_brief_visitor_gets_a_moment_and_a_crop(tmp_path):
    def bird(number, frame):
        if 70 <= number < 75:
            frame[200:214, 4 * number : 4 * number + 14] = 255

    moments = moments_of(write_frames(tmp_path / "trap.mp4", fixed_camera(150, bird), rate=15))
    [visit] = [moment for moment in moments if len(moment.pictures) > 1]
    keyframe, crop = visit.pictures
    assert 70 <= round(keyframe.time * 15) < 75
    assert visit.end - visit.start < 1
    assert crop.role == Role.MOTION
    x, y, width, height = np.multiply(crop.area, (512, 288, 512, 288))
    assert x < 60 * keyframe.time + 7 < x + width
    assert y < 207 < y + height
    pixels = unpack(crop.data)
    assert pixels.shape[:2] == (round(height), round(width))
    assert 150 < (pixels.min(axis=2) > 220).sum() < 250


def test_a_visitor_as_bright_as_its_background_is_seen_by_its_colour(tmp_path):
    def fox(number, frame):
        frame[180:240, 260:360] = 115
        if 70 <= number < 80:
            frame[200:222, 290:320] = (205, 85, 30)

    moments = moments_of(write_frames(tmp_path / "fox.mp4", fixed_camera(150, fox), rate=15))
    [crop] = [picture for moment in moments for picture in moment.pictures[1:]]
    assert 70 <= round(crop.time * 15) < 80


def test_a_large_brief_visitor_is_in_a_keyframe(tmp_path):
    def walker(number, frame):
        if 15 <= number < 24:
            frame[40:, 200:350] = RED

    moments = moments_of(write_frames(tmp_path / "door.mp4", fixed_camera(150, walker), rate=15))
    assert any(15 <= round(moment.pictures[0].time * 15) < 24 for moment in moments)


def test_an_empty_fixed_view_is_one_moment(tmp_path):
    [moment] = moments_of(write_frames(tmp_path / "empty.mp4", fixed_camera(150), rate=15))
    assert (moment.start, moment.end, len(moment.pictures)) == (0, 10, 1)


def test_moments_follow_the_picture_and_tile_the_video(tmp_path):
    frames = np.concatenate([take(1, 250, speed=0), take(2, 250, speed=3)])
    moments = moments_of(write_frames(tmp_path / "both.mp4", frames))
    assert [(moment.start, moment.end) for moment in moments[:1]] == [(0, 10)]
    assert 3 <= len(moments[1:]) <= 5
    assert all(one.end == other.start for one, other in pairwise(moments))
    assert moments[-1].end == 20
    assert all(moment.start <= moment.pictures[0].time < moment.end for moment in moments)


def test_the_keyframe_is_the_sharp_frame_at_its_stated_time(tmp_path):
    sharp = take(1, 50, speed=2)
    frames = np.mean([np.roll(sharp, shift, 2) for shift in range(-3, 4)], axis=0).astype(np.uint8)
    frames[30:42] = sharp[30:42]
    path = write_frames(tmp_path / "focus.mp4", np.concatenate([frames, take(2, 200, speed=0)]))
    keyframe = moments_of(path)[0].pictures[0]
    assert 30 <= round(keyframe.time * 25) < 42
    assert keyframe.data == pack(frame_at(path, keyframe.time))


def test_neighbours_lie_half_a_second_away_inside_the_moment(tmp_path):
    [moment] = moments_of(write_frames(tmp_path / "still.mp4", take(1, 75, 0)), neighbours=True)
    keyframe, *neighbours = moment.pictures
    assert [picture.role for picture in neighbours] == [Role.NEIGHBOUR] * 2
    assert [picture.time - keyframe.time for picture in neighbours] == pytest.approx(
        [-0.5, 0.5], abs=0.03
    )


def test_signatures_come_four_a_second_and_in_every_shot(tmp_path):
    path = write_frames(
        tmp_path / "edit.mp4", np.concatenate([take(1, 52), take(2, 3), take(3, 70)])
    )
    scanned = scan_span(path, probe(path).spans[0])
    frames = np.rint(np.multiply(scanned.signature_times, 25))
    assert 20 <= len(frames) <= 21
    assert ((frames >= 52) & (frames < 55)).any()
    assert len(scanned.signatures) == len(frames) * CODE_BYTES


def test_one_frame_is_one_moment(tmp_path):
    [moment] = moments_of(write_frames(tmp_path / "one.mp4", take(1, 1)))
    assert (moment.start, moment.end, moment.begins_shot) == (0, 0.04, True)


def test_three_hours_without_a_cut_are_one_shot_in_small_spans(tmp_path):
    still = landscape(1, 64, 48)
    path = write_frames(tmp_path / "night.mp4", [still] * 2700, rate="1/4", gop=50)
    spans = probe(path).spans
    assert spans[-1].end == 3 * 3600
    assert max(len(span.table.packets) for span in spans) < 120
    moments = [
        moment for span in spans[:3] + spans[-1:] for moment in scan_span(path, span).moments
    ]
    assert [moment.begins_shot for moment in moments] == [True, False, False, False]


def test_a_photo_is_known_by_its_pixels(tmp_path):

    note = PngImagePlugin.PngInfo()
    note.add_text("Title", "edited")
    Image.fromarray(landscape(1)).save(tmp_path / "a.png")
    Image.fromarray(landscape(1)).save(tmp_path / "b.png", pnginfo=note)
    Image.fromarray(landscape(2)).save(tmp_path / "c.png")
    (first, info, scanned), (same, *_), (other, *_) = (
        scan_photo(tmp_path / f"{n}.png") for n in "abc"
    )
    assert first == same != other
    assert (info.width, info.height, info.is_photo) == (256, 144, True)
    assert len(scanned.moments) == len(scanned.signature_times) == 1


def test_a_large_keyframe_is_stored_well_without_being_decoded_again(tmp_path, monkeypatch):
    still = scene(1, (1280, 720))
    path = write_frames(tmp_path / "large.mp4", [still] * 30, options={"crf": "30"})
    [span] = probe(path).spans
    asked, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda self, f: asked.append(set(f)) or read(self, f))
    [moment] = scan_span(path, span).moments
    assert asked[-1] == set()
    monkeypatch.setattr("shotseek.media.reader._KEPT_PIXELS", 0)
    [again] = scan_span(path, span).moments
    assert asked[-1]
    kept, deblocked = (unpack(one.pictures[0].data).astype(int) for one in (moment, again))
    assert np.abs(kept - deblocked).mean() < 1
