"""Files that move, are copied, vanish, grow and take each other's names."""

import os
import shutil
import sys

import pytest

import misbehaving
from shotseek import ShotseekError
from shotseek.indexing import intake
from shotseek.indexing.runner import LocalRunner
from videos import write_shots


@pytest.fixture
def drive(tmp_path, footage):
    return shutil.copytree(footage, tmp_path / "drive")


@pytest.fixture
def indexed(empty_library, drive):
    empty_library.index(drive)
    return empty_library


def by_name(library):
    return {video.path.name: video for video in library.videos()}


def test_shots_are_counted_and_a_second_run_does_nothing(indexed, drive, monkeypatch):
    shots = {name: video.shots for name, video in by_name(indexed).items()}
    assert shots == {"beach.mp4": 3, "forest.mp4": 2, "harbour.mp4": 2, "market.mp4": 3}
    monkeypatch.setattr(LocalRunner, "submit", None)
    report = indexed.index(drive)
    assert (report.added, report.unchanged) == (0, 4)


def test_a_moved_folder_keeps_its_ids_without_decoding(indexed, drive, monkeypatch):
    before = {name: video.id for name, video in by_name(indexed).items()}
    moved = drive.rename(drive.with_name("moved"))
    monkeypatch.setattr(LocalRunner, "submit", None)
    assert indexed.index(moved).recognised == 4
    assert {name: video.id for name, video in by_name(indexed).items()} == before
    assert all(video.paths[0].is_relative_to(moved) for video in indexed.videos())
    assert all(len(video.paths) == 1 for video in indexed.videos())


def test_a_copy_is_stored_once_and_shows_both_paths(empty_library, drive):
    shutil.copy(drive / "beach.mp4", drive / "beach copy.mp4")
    empty_library.index(drive)
    assert len(empty_library.videos()) == 4
    assert {path.name for path in empty_library.videos()[0].paths} == {
        "beach.mp4",
        "beach copy.mp4",
    }


def test_an_unplugged_drive_is_offline_and_searchable(indexed, drive, footage):
    away = drive.rename(drive.with_name("away"))
    drive.mkdir()
    indexed.index(drive)
    assert {video.state for video in indexed.videos()} == {"offline"}
    assert indexed.search(like=f"{footage / 'beach.mp4'}@3")[0].path == drive / "beach.mp4"
    drive.rmdir()
    away.rename(drive)
    assert {video.state for video in indexed.videos()} == {"ready"}


def test_a_reused_name_is_a_new_video_and_the_old_one_goes_offline(indexed, drive):
    old = by_name(indexed)["beach.mp4"]
    write_shots(drive / "beach.mp4", [20, 21])
    indexed.index(drive)
    named = {v.state: v for v in indexed.videos() if v.path.name == "beach.mp4"}
    assert (named["offline"].id, named["offline"].moments) == (old.id, old.moments)
    assert named["ready"].id != old.id


def test_two_files_that_swap_names_are_both_found(indexed, drive):
    before = by_name(indexed)
    (drive / "beach.mp4").rename(drive / "spare")
    (drive / "forest.mp4").rename(drive / "beach.mp4")
    (drive / "spare").rename(drive / "forest.mp4")
    assert indexed.index(drive).added == 0
    after = by_name(indexed)
    assert after["beach.mp4"].id == before["forest.mp4"].id
    assert after["forest.mp4"].id == before["beach.mp4"].id
    assert all(len(video.paths) == 1 for video in after.values())


@pytest.mark.parametrize(
    ("name", "container", "filled_in"),
    [
        ("a.ts", None, False),
        ("a.mp4", None, False),
        ("a.mp4", {"movflags": "+faststart"}, False),
        ("a.mp4", {"movflags": "+faststart"}, True),
    ],
)
def test_a_file_being_copied_leaves_no_ghost(empty_library, tmp_path, name, container, filled_in):
    path = write_shots(tmp_path / "card" / name, range(8), container=container)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3].ljust(len(whole) * filled_in, b"\0"))
    empty_library.index(path.parent)
    (early,) = empty_library.videos()
    path.write_bytes(whole)
    assert not empty_library.index(path.parent).problems
    (video,) = empty_library.videos()
    assert (video.state, video.shots) == ("ready", 8)
    assert early.id in (None, video.id)


def test_a_forgotten_path_stays_out_until_it_is_named(indexed, drive):
    before = by_name(indexed)
    assert indexed.forget(drive / "day2") == 2
    indexed.index(drive)
    assert set(by_name(indexed)) == {"beach.mp4", "forest.mp4"}
    assert {hit.path.parent for hit in indexed.search("anything")} == {drive}
    assert indexed.check() == []
    indexed.index(drive / "day2")
    assert by_name(indexed) == before


def test_forgetting_gives_space_back(indexed, drive):
    arrays = indexed.folder / "arrays"
    indexed.forget(drive)
    assert sum(path.stat().st_size for path in arrays.iterdir()) == 0
    assert indexed.index(drive).added == 4
    assert set(indexed.status().channels.values()) == {1}


def test_forgetting_an_unknown_path_forgets_nothing(indexed, drive):
    with pytest.raises(ShotseekError, match="holds nothing"):
        indexed.forget(drive / "day2", drive / "day")
    assert len(indexed.videos()) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows all these names")
def test_odd_names_links_and_litter_do_no_harm(empty_library, tmp_path):
    folder = tmp_path / "odd"
    names = ["a b %d [1].mp4", "-q'\"\n.MP4", "日本語.mp4", os.fsdecode(b"\xff.mp4"), "a:b.mp4"]
    for seed, name in enumerate(names):
        write_shots(folder / "plain.mp4", [seed], seconds=1).rename(folder / name)
    for litter in ("._a.mp4", ".DS_Store", "Thumbs.db", "a.xmp"):
        (folder / litter).write_bytes(b"litter")
    (folder / "loop").symlink_to(folder)
    (folder / "up").symlink_to(tmp_path)
    (folder / "itself").symlink_to(folder / "itself")
    os.mkfifo(folder / "pipe.mp4")
    write_shots(tmp_path / "outside.mp4", [9], seconds=1)
    assert not empty_library.index(folder).problems
    assert {v.path.name: v.state for v in empty_library.videos()} == dict.fromkeys(names, "ready")


def test_an_unreadable_folder_is_listed(empty_library, drive, monkeypatch):
    def scandir(path, real=os.scandir):
        if os.fsdecode(path).endswith("day2"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    report = empty_library.index(drive)
    assert (report.added, [problem.path.name for problem in report.problems]) == (2, ["day2"])


def test_a_crash_costs_one_file_which_is_tried_again(empty_library, drive, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(intake, "probe", misbehaving.probe_but_crash_on_forest)
        (problem,) = empty_library.index(drive).problems
    assert (problem.path.name, problem.state) == ("forest.mp4", "failed")
    assert empty_library.index(drive).added == 1
    assert {video.state for video in empty_library.videos()} == {"ready"}


def test_a_drive_pulled_in_mid_file_is_not_damage(empty_library, tmp_path):
    path = write_shots(tmp_path / "usb/long.mp4", range(20), seconds=10, rate=5)

    def pull(progress):
        if progress.moments and path.exists():
            path.parent.rename(tmp_path / "pulled")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shotseek.indexing.progress._REPORT_SECONDS", 0)
        empty_library.index(path.parent, workers=1, progress=pull)
    assert 0 < empty_library.videos()[0].shots < 20
    (tmp_path / "pulled").rename(path.parent)
    assert not empty_library.index(path.parent).problems
    assert [(v.state, v.shots) for v in empty_library.videos()] == [("ready", 20)]
