import errno
import os

import av
import numpy as np
import pytest

from scenes import moments_of, shots_of, take
from shotseek.errors import Damaged, ShotseekError, Unreadable, Unsupported
from shotseek.media import opening
from shotseek.scan.source import probe
from shotseek.scan.span import scan_span
from videos import write_frames

FASTSTART = {"movflags": "+faststart"}


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    """Three shots of two seconds, in each container."""
    folder = tmp_path_factory.mktemp("whole")
    frames = np.concatenate([take(seed, 50) for seed in (1, 2, 3)])
    whole = {"mp4": write_frames(folder / "whole.mp4", frames, container=FASTSTART)}
    whole["avi"] = write_frames(folder / "whole.avi", frames, codec="mpeg4")
    return whole | {
        kind: remux(whole["mp4"], folder / f"whole.{kind}") for kind in ("mkv", "ts", "flv")
    }


def remux(source, target, title="", sound_seconds=0):
    with av.open(source) as old, av.open(target, "w") as new:
        new.metadata["title"] = title
        stream = new.add_stream_from_template(old.streams.video[0])
        sound = new.add_stream("pcm_s16le", 8000, layout="mono") if sound_seconds else None
        for packet in old.demux(video=0):
            if packet.size:
                packet.stream = stream
                new.mux(packet)
        for second in range(sound_seconds):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
            silence.rate, silence.pts = 8000, 8000 * second
            new.mux(sound.encode(silence))
    return target


def test_the_id_outlives_a_metadata_edit_but_not_other_content(tmp_path, videos):
    retitled = remux(videos["mp4"], tmp_path / "retitled.mov", title="A new title")
    assert probe(retitled).id == probe(videos["mp4"]).id != probe(videos["avi"]).id


@pytest.mark.parametrize("kind", ["mp4", "mkv", "avi", "flv"])
def test_a_truncated_file_says_so_and_is_scanned_as_far_as_it_goes(tmp_path, videos, kind):
    data = videos[kind].read_bytes()
    path = tmp_path / f"half.{kind}"
    path.write_bytes(data[: len(data) * 13 // 20])
    half = probe(path)
    assert "cut short" in half.damage
    assert 2 < half.info.duration < 5
    assert shots_of(path)[1].first_frame == 50
    whole = probe(videos[kind], half.prefix)
    assert (whole.extends, whole.damage) == (True, None)


def test_other_content_does_not_extend_a_prefix(videos):
    assert not probe(videos["avi"], probe(videos["mp4"]).prefix).extends


def test_sound_that_outlasts_the_pictures_is_not_truncation(tmp_path, videos):
    source = probe(remux(videos["mp4"], tmp_path / "song.mkv", sound_seconds=9))
    assert (source.damage, source.info.duration, source.info.audio_channels) == (None, 6, 1)


def test_a_damaged_packet_does_not_end_the_file(tmp_path, videos):
    data = bytearray(videos["mp4"].read_bytes())
    packet = probe(videos["mp4"]).spans[0].table.packets[25]
    data[packet["position"] : packet["position"] + packet["size"]] = b"\xff" * packet["size"]
    path = tmp_path / "hit.mp4"
    path.write_bytes(data)
    scanned = scan_span(path, probe(path).spans[0])
    assert scanned.damage == "the picture is damaged at 1.0 s"
    assert [moment.start for moment in scanned.moments if moment.begins_shot][-1] == 4
    assert scanned.moments[-1].end == 6


def test_joined_transport_streams_keep_time_and_may_change_size(tmp_path, videos):
    small = write_frames(tmp_path / "small.ts", take(4, 50)[:, ::2, ::2].copy())
    path = tmp_path / "joined.ts"
    path.write_bytes(videos["ts"].read_bytes() + small.read_bytes())
    shots = shots_of(path)
    assert [shot.start for shot in shots] == pytest.approx([0, 2, 4, 6], abs=0.01)
    assert moments_of(path)[-1].end == pytest.approx(8, abs=0.01)


@pytest.mark.parametrize("seed", range(40))
def test_corruption_gives_a_result_or_a_named_error(tmp_path, videos, seed):
    chance = np.random.default_rng(seed)
    whole = list(videos.values())[seed % len(videos)]
    data = np.fromfile(whole, np.uint8)
    places = (chance.random(chance.integers(1, 60)) ** 3 * len(data)).astype(int)
    data[places] = chance.integers(0, 256, len(places))
    path = tmp_path / whole.name
    data[: chance.integers(len(data) * 2)].tofile(path)
    try:
        moments = moments_of(path)
    except (Damaged, Unsupported) as error:
        message = str(error)
    else:
        message = f"{path}: "
        assert all(moment.start <= moment.pictures[0].time <= moment.end for moment in moments)
    assert message.startswith(f"{path}: ")


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile real.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nreal.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_script_named_like_a_video_opens_no_other_file(tmp_path, videos, script):
    (tmp_path / "real.ts").write_bytes(videos["ts"].read_bytes())
    (tmp_path / "list.mp4").write_text(script)
    with pytest.raises(ShotseekError, match=r"list\.mp4"):
        probe(tmp_path / "list.mp4")


def test_awkward_names_are_only_names(tmp_path, videos, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["-i %03d [é].mp4"] + ["concat:a|b\n.mp4"] * (os.name == "posix")
    for name in names:
        (tmp_path / name).write_bytes(videos["mp4"].read_bytes())
        assert probe(name).id == probe(videos["mp4"]).id


def test_each_kind_of_failure_has_its_own_error(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "noise.mp4").write_bytes(np.random.default_rng(0).bytes(5000))
    with av.open(tmp_path / "voice.mov", "w") as voice:
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), layout="mono")
        silence.rate = 8000
        voice.mux(voice.add_stream("pcm_s16le", 8000, layout="mono").encode(silence))
    expected = {
        "gone.mp4": Unreadable,
        "empty.mp4": Damaged,
        "noise.mp4": Damaged,
        "voice.mov": Unsupported,
    }
    for name, error in expected.items():
        with pytest.raises(error, match=name):
            probe(tmp_path / name)


def test_a_read_error_is_damage_only_if_the_file_reads_plainly(tmp_path, videos):
    error = av.error.OSError(errno.EIO, "Input/output error")
    opening.raise_if_unreadable(videos["mp4"], error)
    with pytest.raises(Unreadable):
        opening.raise_if_unreadable(tmp_path / "pulled.mp4", error)


def test_a_file_replaced_during_its_scan_is_tried_again_later(tmp_path, videos):
    path = tmp_path / "card.mp4"
    path.write_bytes(videos["mp4"].read_bytes())
    [span] = probe(path).spans
    write_frames(path, take(9, 30))
    with pytest.raises(Unreadable, match="changed"):
        scan_span(path, span)


def test_a_missing_hardware_decoder_is_not_blamed_on_the_file(videos, monkeypatch):
    monkeypatch.setenv("SHOTSEEK_DECODER", "abacus")
    with pytest.raises(Unreadable, match="SHOTSEEK_DECODER"):
        shots_of(videos["mp4"])
