import io
from fractions import Fraction

import av
import numpy as np
import pytest

from shotseek.media.frames import steady_frames
from shotseek.media.playback import write_piece
from shotseek.media.sound import SAMPLE_RATE, Soundtrack, sound_frame
from videos import write_frames

RATE = 25
BEEP_AT = 3.0


def grey(number):
    return np.full((48, 64, 3), 2 * number, np.uint8)


def number_of(picture):
    return picture.mean() / 2


def write_with_beep(path, video_codec, audio_codec):
    """Four seconds of frames that get brighter, and a tone from BEEP_AT to half a second later."""
    with av.open(str(path), "w") as output:
        video = output.add_stream(video_codec, rate=RATE, width=64, height=48)
        video.cctx.pix_fmt = "yuv422p10le" if video_codec == "prores" else "yuv420p"
        audio = output.add_stream(audio_codec, rate=SAMPLE_RATE)
        step = SAMPLE_RATE // RATE
        for number in range(4 * RATE):
            frame = av.VideoFrame.from_ndarray(grey(number))
            frame.pts = number
            output.mux(video.encode(frame))
            times = (number * step + np.arange(step)) / SAMPLE_RATE
            tone = 0.5 * np.sin(times * 5000) * (times >= BEEP_AT) * (times < BEEP_AT + 0.5)
            samples = np.stack([tone, tone]).astype(np.float32)
            output.mux(audio.encode(sound_frame(samples, number * step)))
        output.mux([*video.encode(), *audio.encode()])
    return path


def piece(path, start, end):
    file = io.BytesIO()
    write_piece(path, start, end, file)
    with av.open(io.BytesIO(file.getvalue())) as container:
        frames = [(one.time, one.to_ndarray(format="rgb24")) for one in container.decode(video=0)]
    with av.open(io.BytesIO(file.getvalue())) as container:
        sound = np.concatenate([one.to_ndarray()[0] for one in container.decode(audio=0)])
    return frames, sound


@pytest.mark.parametrize(
    ("name", "video", "audio"),
    [("a.mov", "prores", "pcm_s16le"), ("a.ts", "mpeg2video", "ac3"), ("a.mp4", "libx264", "aac")],
)
def test_a_piece_starts_on_the_asked_frame_with_its_sound_in_step(tmp_path, name, video, audio):
    frames, sound = piece(write_with_beep(tmp_path / name, video, audio), 2.4, 3.6)
    assert [time for time, _ in frames] == pytest.approx(np.arange(30) / RATE)
    assert [number_of(picture) for _, picture in frames] == pytest.approx(range(60, 90), abs=1.6)
    assert np.argmax(abs(sound) > 0.2) / SAMPLE_RATE == pytest.approx(BEEP_AT - 2.4, abs=0.015)


def test_a_silent_video_that_ends_early_still_fills_both_tracks(tmp_path):
    frames, sound = piece(write_frames(tmp_path / "a.avi", map(grey, range(10))), 0, 1)
    assert len(frames) == RATE
    assert len(sound) >= SAMPLE_RATE
    assert not sound.any()


def test_steady_frames_repeat_or_drop_to_keep_time(tmp_path):
    path = write_frames(tmp_path / "a.mp4", (grey(10 * number) for number in range(10)), rate=5)

    def shown(rate):
        return [round(number_of(one) / 10) for one in steady_frames(path, 0.4, 1.2, Fraction(rate))]

    assert shown(10) == [2, 2, 3, 3, 4, 4, 5, 5]
    assert shown(Fraction(5, 2)) == [2, 4]


def test_sound_is_the_same_however_it_is_cut_up(tmp_path):
    path = write_with_beep(tmp_path / "a.mov", "prores", "pcm_s16le")
    sizes = np.random.default_rng(0).integers(1, 5000, 40)
    track = Soundtrack(path, 2.9)
    pieces = np.concatenate([track.take(size) for size in sizes], axis=1)
    assert pieces.any()
    assert np.array_equal(pieces, Soundtrack(path, 2.9).take(sizes.sum()))
