import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname
from xml.etree import ElementTree

import opentimelineio as otio
import pytest

from counted_frames import number_in, numbers_in, write_counted
from shotseek import ShotseekError
from shotseek.export import export
from shotseek.export.pieces import Source
from shotseek.media.frames import frames_between
from shotseek.values.selects import Select
from shotseek.values.tags import ClipTag, TagMoment
from shotseek.values.traces import Match
from shotseek.values.videos import VideoInfo

FORMATS = [".otio", ".edl", ".xml"]
SOURCES = {
    "film.mov": ("24000/1001", "01:00:00:00"),
    "drop.mov": ("30000/1001", "00:00:59;10"),
    "non-drop.mov": ("30000/1001", "09:59:59:00"),
    "pal.mxf": ("25", "10:00:00:00"),
    "fifty.mov": ("50", "12:34:56:40"),
    "sixty drop.mov": ("60000/1001", "03:08:59;40"),
    "a&b #1 é.mkv": ("30000/1001", None),
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    for name, (rate, timecode) in SOURCES.items():
        write_counted(folder / name, rate, timecode=timecode)
    return folder


def read_back(file, rate):
    return otio.adapters.read_from_file(
        str(file), **({"rate": rate} if file.suffix == ".edl" else {})
    )


def shown(clip):
    """The file that a clip links to, and the numbers drawn on its first and last frames."""
    url = clip.media_reference.target_url
    path = Path(url2pathname(urlparse(url).path) if url.startswith("file:") else url)
    rate, timecode = SOURCES[path.name]
    rate = float(Fraction(rate))
    origin = otio.opentime.from_timecode(timecode or "00:00:00:00", rate)
    first = round((clip.source_range.start_time - origin).value_rescaled_to(rate))
    numbers = numbers_in(path)[first : first + round(clip.duration().value_rescaled_to(rate))]
    return path, numbers[0], numbers[-1]


def random_selects(path, chance, count):
    """Selects at the times that the decoder gives, with the numbers on their ends."""
    frames = [(time, number_in(picture)) for time, picture in frames_between(path, 0, 9)]
    for _ in range(count):
        first, stop = sorted(chance.sample(range(len(frames)), 2))
        yield (
            Select(path, frames[first][0], frames[stop][0]),
            (path, frames[first][1], frames[stop - 1][1]),
        )


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("name", SOURCES)
def test_every_in_and_out_point_reads_back_on_its_frame(sources, tmp_path, name, suffix):
    selects, wanted = zip(*random_selects(sources / name, random.Random(name), 8), strict=True)
    export(selects, tmp_path / f"cut{suffix}")
    timeline = read_back(tmp_path / f"cut{suffix}", Fraction(SOURCES[name][0]))
    assert timeline.audio_tracks()
    for track in timeline.tracks:
        assert tuple(map(shown, track)) == wanted


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
def test_mixed_rates_keep_each_clip_on_its_own_frames(sources, tmp_path, suffix):
    chance = random.Random(0)
    pairs = [pair for name in SOURCES for pair in random_selects(sources / name, chance, 3)]
    chance.shuffle(pairs)
    assert not export([select for select, _ in pairs], tmp_path / f"cut{suffix}")
    track = read_back(tmp_path / f"cut{suffix}", None).video_tracks()[0]
    assert [shown(clip) for clip in track] == [wanted for _, wanted in pairs]


def test_an_edl_holds_both_counting_modes_of_one_rate(sources, tmp_path):
    selects = [Select(sources / name, 1.001, 1.5015) for name in ("drop.mov", "non-drop.mov")]
    export(selects, tmp_path / "cut.edl")
    track = read_back(tmp_path / "cut.edl", Fraction(30000, 1001)).video_tracks()[0]
    assert [shown(clip)[1:] for clip in track] == [(30, 44), (30, 44)]
    assert "FCM: DROP FRAME\n001 " in (tmp_path / "cut.edl").read_text()


def unplugged(**facts):
    info = replace(VideoInfo(64, 48, 10, Fraction(25), "h264"), **facts)
    source = Source(Path("/gone/a.mov").absolute(), info, online=False)
    return [Select(source.path, 1, 5)], lambda _: source


def test_an_edl_refuses_what_it_would_get_wrong(sources, tmp_path):
    with pytest.raises(ShotseekError, match=r"23\.976, 50\. Export \.xml"):
        export([Select(sources / n, 0, 1) for n in ("film.mov", "fifty.mov")], tmp_path / "a.edl")
    for cause, facts in {"midnight": {"timecode": "23:59:57:00"}, "15": {"rate": 15}}.items():
        selects, find = unplugged(**facts)
        with pytest.raises(ShotseekError, match=cause):
            export(selects, tmp_path / "a.edl", find=find)
    assert not list(tmp_path.iterdir())


def test_a_varying_rate_a_misfit_timecode_and_an_unplugged_drive_are_reported(tmp_path):
    selects, find = unplugged(rate=Fraction(283, 10), timecode="01:00:00:45")
    rate, timecode, offline = export(selects, tmp_path / "cut.xml", find=find)
    assert "29.97" in rate
    assert "count from zero" in timecode
    assert "Offline" in offline


@pytest.mark.parametrize("suffix", FORMATS)
def test_handles_stop_at_the_ends_of_the_file(sources, tmp_path, suffix):
    selects = [Select(sources / "pal.mxf", at / 25, (at + 5) / 25) for at in (2, 30, 52)]
    export(selects, tmp_path / f"cut{suffix}", handles=0.4)
    track = read_back(tmp_path / f"cut{suffix}", 25).video_tracks()[0]
    assert [shown(clip)[1:] for clip in track] == [(0, 16), (20, 44), (42, 59)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_traced_edit_keeps_its_gaps(sources, tmp_path, suffix):
    path = sources / "pal.mxf"
    matches = [Match(at, at + 1, path, 0.4, 1.4, 0.9, at > 2, "id", True) for at in (0, 3)]
    warnings = export(matches, tmp_path / f"cut{suffix}", handles=1)
    first, gap, second = read_back(tmp_path / f"cut{suffix}", 25).video_tracks()[0]
    assert gap.duration().to_seconds() == 2
    assert shown(first) == shown(second) == (path, 10, 34)
    assert [marker.name for marker in second.markers] == ["mirrored"]
    assert "Handles were left out" in warnings[1]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_change_of_speed_is_marked_and_moves_no_other_piece(sources, tmp_path, suffix):
    path, file = sources / "pal.mxf", tmp_path / f"edit{suffix}"
    spans = [(0, 0.6, 0, 1.2), (0.6, 1.6, 1, 1.4), (1.6, 2, 0.4, 0.8)]
    matches = [Match(a, b, path, start, end, 0.9, False, "id", True) for a, b, start, end in spans]
    assert any("speed" in warning for warning in export(matches, file))
    timeline = read_back(file, 25)
    clips = list(timeline.video_tracks()[0].find_clips())
    assert [clip.range_in_parent().start_time.value for clip in clips] == [0, 15, 40]
    assert [shown(clip)[1:] for clip in clips] == [(0, 14), (25, 34), (10, 19)]
    assert [[mark.name for mark in clip.markers] for clip in clips] == [
        ["speed 200%"],
        ["speed 40%"],
        [],
    ]


def test_a_video_whose_name_was_reused_is_not_linked_to_the_newcomer(sources, tmp_path):
    path, file = sources / "pal.mxf", tmp_path / "old.otio"
    old = Source(path, VideoInfo(64, 48, 2.0, Fraction(25), "h264"), online=False)
    assert "Another video" in export([Select(path, 0, 1)], file, find=lambda _: old)[0]
    (clip,) = read_back(file, 25).find_clips()
    assert not Path(url2pathname(urlparse(clip.media_reference.target_url).path)).exists()


@pytest.mark.parametrize("suffix", FORMATS)
def test_tags_become_markers_on_the_whole_clip(sources, tmp_path, suffix):
    path, best = sources / "pal.mxf", (TagMoment(0.8, 1.2, 1, 0.9, "id@1"),)
    tags = [
        ClipTag(path, name, 0.9, present, best, "model", 0.9, "id")
        for name, present in (("<deer>\n002 & co", True), ("fox", False))
    ]
    export(tags, tmp_path / f"cut{suffix}")
    (clip,) = read_back(tmp_path / f"cut{suffix}", 25).video_tracks()[0]
    (marker,) = clip.markers
    assert shown(clip) == (path, 0, 59)
    assert marker.name == "<deer>\ufffd002 & co"
    assert marker.marked_range.start_time.value == 20 + 25 * 36_000 * (suffix == ".otio")


def test_xml_links_each_channel_of_sound_to_its_picture(sources, tmp_path):
    silent = write_counted(tmp_path / "silent.mov", 25, sound=False)
    export([Select(silent, 0, 1), Select(sources / "pal.mxf", 0, 1)], tmp_path / "cut.xml")
    media = ElementTree.parse(tmp_path / "cut.xml").find("sequence/media")
    quiet, loud = media.findall("video/track/clipitem")
    assert not quiet.findall("link")
    assert len(loud.findall("link")) == 3
    for link in loud.findall("link"):
        kind, track, clip = (link.findtext(n) for n in ("mediatype", "trackindex", "clipindex"))
        item = media.find(f"{kind}/track[{track}]/clipitem[{clip}]")
        assert (item.get("id"), item.findtext("start")) == (link.findtext("linkclipref"), "25")
