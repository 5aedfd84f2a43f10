from fractions import Fraction

import av
import numpy as np
import pytest

from shotseek.errors import UsageError
from shotseek.media.frames import frame_at, frames_between
from shotseek.media.reader import open_reader
from shotseek.media.small import Shrinker
from shotseek.media.table import read_table
from shotseek.media.tone import HLG, PQ, tone_map
from shotseek.media.writing import write_video
from videos import pan, scene, write_frames

BITS = 1 << np.arange(8)


def numbered(number):
    """A picture that shows its number in eight bars."""
    bars = np.where(number & BITS, 220, 30).astype(np.uint8)
    return np.broadcast_to(np.repeat(bars, 16)[None, :, None], (64, 128, 3)).copy()


def number_in(picture):
    return int(BITS[picture[32, 8::16, 0] > 125].sum())


@pytest.fixture(scope="module", params=["mp4", "mkv", "ts", "avi", "flv", "h264"])
def counter(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("counter") / f"counter.{request.param}"
    return write_frames(path, map(numbered, range(200)), options={"b_strategy": "0"})


def test_a_time_gives_the_frame_then_on_screen(counter):
    times = [0, 0.04, 0.99, 1.0, 3.5, 7.96]
    assert [number_in(frame_at(counter, time)) for time in times] == [0, 1, 24, 25, 87, 199]
    stretch = [(time, number_in(rgb)) for time, rgb in frames_between(counter, 4.02, 4.12)]
    assert stretch == [(pytest.approx(number / 25), number) for number in (100, 101, 102)]
    with pytest.raises(UsageError, match="ends before"):
        frame_at(counter, 9)


def test_any_frames_of_any_part_are_read_by_number(counter):
    table = read_table(counter)[0]
    chance = np.random.default_rng(0)
    for first in chance.integers(0, 140, 4).tolist():
        with open_reader(counter, table.part(first, first + 60)) as reader:
            for wanted in chance.integers(0, 60, (3, 3)).tolist():
                read = {n: number_in(reader.painter.paint(f)) for n, f in reader.read(wanted)}
                assert read.keys() >= set(wanted)
                assert all(shown == first + number for number, shown in read.items())


@pytest.mark.parametrize("suffix", ["mp4", "ts"])
@pytest.mark.parametrize("params", ["bframes=0", "b-pyramid=none", "open-gop=1", "interlaced=1"])
def test_frames_added_during_a_read_come_out_right_without_going_back(tmp_path, suffix, params):
    options = {"x264-params": f"keyint=24:scenecut=0:bframes=3:b-adapt=0:{params}"}
    path = write_frames(tmp_path / f"c.{suffix}", map(numbered, range(96)), options=options)
    table = read_table(path)[0]
    with open_reader(path, table, rough=True) as reader:
        read, added = [], set()
        for number, frame in reader.read([0, 48]):
            assert number_in(reader.painter.paint(frame)) == number
            read.append(number)
            if number % 4 == 0:
                added |= reader.add([number - 1, number + 4] if number % 24 < 12 else [number - 1])
    behind = set() if params == "bframes=0" else {3, 7, 11, 51, 55, 59}
    assert added >= {4, 8, 12, 52, 56, 60} | behind
    assert set(read) >= added
    assert len(read) == len(set(read))
    assert not reader.damaged


@pytest.mark.parametrize("b_frames", [0, 3])
def test_an_intra_refresh_is_never_begun_from(tmp_path, b_frames):
    options = {"x264-params": f"intra-refresh=1:keyint=20:bframes={b_frames}:b-adapt=0"}
    path = write_frames(tmp_path / "refresh.mp4", pan(1, 100), options=options)
    table = read_table(path)[0]
    for wanted in range(24, 100, 5):
        with open_reader(path, table, rough=True) as reader:
            read = [number for number, _ in reader.read([wanted])]
        assert (read[0], wanted in read) == (0, True)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_a_turned_video_is_shown_upright(tmp_path, turns, mirrored):
    with av.open(tmp_path / "turned.mp4", "w") as output:
        stream = output.add_stream("libx264", 25, width=160, height=120)
        stream.set_display_rotation(90 * turns, hflip=mirrored)
        output.mux(stream.encode(av.VideoFrame.from_ndarray(scene(1))) + stream.encode())
    shown = np.rot90(scene(1), turns)[:, :: -1 if mirrored else 1]
    assert np.abs(frame_at(tmp_path / "turned.mp4", 0) - shown.astype(int)).mean() < 10


def test_an_interlaced_frame_shows_one_field(tmp_path):
    combed = np.zeros((96, 128, 3), np.uint8)
    combed[::2] = 200
    options = {"flags": "+ildct+ilme", "qmax": "2"}
    path = write_frames(tmp_path / "combed.mov", [combed] * 3, codec="mpeg2video", options=options)
    assert np.abs(frame_at(path, 0) - 200.0).max() < 12


def test_written_colours_are_read_back(tmp_path):
    write_video(
        tmp_path / "red.mp4", [np.full((51, 71, 3), (200, 30, 60), np.uint8)] * 3, Fraction(24)
    )
    assert np.abs(frame_at(tmp_path / "red.mp4", 0.1) - np.array([200, 30, 60])).max() <= 3


@pytest.mark.parametrize("curve", [PQ, HLG])
def test_an_hdr_grey_card_is_mid_grey_and_highlights_are_kept(curve):
    # BT.2408 puts 18% grey at 38% of both signals, and at 26 nits beside a white of 203.
    codes = np.repeat(np.array([[0], [0.38], [0.6], [0.75]]) * 65535, 3, axis=1)
    black, grey, bright, brighter = tone_map(codes.astype(np.uint16), curve)[:, 1].tolist()
    assert (black, grey) == (0, pytest.approx(255 * (26 / 203) ** (1 / 2.4), abs=2))
    assert grey < bright < brighter < 255


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj422p", "yuv422p10le", "nv12", "gray", "bgra"])
def test_small_frames_agree_whatever_the_pixel_format(pixels):
    picture = scene(1, (640, 384))
    limited = pixels.startswith(("yuv4", "nv"))
    frame = av.VideoFrame.from_ndarray(picture).reformat(
        format=pixels, dst_color_range="MPEG" if limited else "JPEG"
    )
    expected = (picture @ [0.299, 0.587, 0.114]).reshape(96, 4, 160, 4).mean(axis=(1, 3))
    assert np.abs(Shrinker().shrink(frame)[0] - expected).max() < 3
