import shutil

import numpy as np
import pytest

import takes
from shotseek import ShotseekError
from shotseek.errors import Unreadable
from shotseek.media.frames import frame_at
from takes import backdrop, save, shot
from videos import write_frames


def everything(picture):
    changed = takes.graded(takes.mirrored(takes.cropped(picture)))
    return takes.subtitled(takes.branded(takes.letterboxed(changed)))


def subtitled_at_the_top(picture):
    return takes.subtitled(picture, line=0.15)


CHANGES = [
    takes.cropped,
    takes.mirrored,
    takes.graded,
    takes.scaled,
    takes.letterboxed,
    takes.pillarboxed,
    takes.branded,
    takes.subtitled,
    subtitled_at_the_top,
    everything,
]


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_still_is_traced_to_its_very_frame(traced, rushes, tmp_path, change):
    frame = frame_at(rushes / "one.mp4", 103 / 25)
    query = save(change(frame), tmp_path / "still.jpg", quality=70)
    (match,) = traced.trace(query)
    assert match.path == rushes / "one.mp4"
    assert (match.start, match.end) == pytest.approx((103 / 25, 104 / 25))
    assert (match.query_start, match.query_end) == (0, 0)
    assert match.mirrored == (change in (takes.mirrored, everything))
    assert match.verified


@pytest.mark.parametrize("number", [0, 119])
def test_the_first_and_last_frames_are_found(traced, rushes, tmp_path, number):
    frame = frame_at(rushes / "two.mp4", number / 30)
    (match,) = traced.trace(save(frame, tmp_path / "still.png"))
    assert (match.start, match.end) == pytest.approx((number / 30, (number + 1) / 30), abs=1e-4)


def test_a_still_from_the_master_of_a_letterboxed_proxy_is_found(traced, rushes, tmp_path):
    (match,) = traced.trace(save(shot(3, 1.2), tmp_path / "still.png"))
    assert (match.path, match.start) == (rushes / "barred.mp4", pytest.approx(1.2))


def test_a_source_that_breaks_while_it_is_read_counts_as_offline(traced, tmp_path, monkeypatch):
    def unplugged(*_):
        raise Unreadable("The drive is gone.")

    monkeypatch.setattr("shotseek.trace.sources.frames_between", unplugged)
    (match,) = traced.trace(save(shot(1, 4.0), tmp_path / "still.png"))
    assert (match.start, match.verified) == (pytest.approx(4, abs=0.3), False)


def test_a_photo_can_be_the_source(traced, rushes, tmp_path):
    (match,) = traced.trace(save(takes.cropped(backdrop(5)), tmp_path / "still.jpg"))
    assert (match.path, match.start, match.end) == (rushes / "photo.png", 0, 0)


@pytest.mark.parametrize(
    "picture",
    [
        shot(1, 4.0, take=1),
        backdrop(1),
        shot(9, 1.0),
        np.zeros((192, 256, 3), np.uint8),
        takes.subtitled(np.zeros((192, 256, 3), np.uint8)),
        np.full((192, 256, 3), 200, np.uint8),
    ],
    ids=["another take", "the empty scene", "another scene", "black", "a caption", "grey"],
)
def test_what_the_library_lacks_is_not_found(traced, tmp_path, picture):
    assert traced.trace(save(picture, tmp_path / "still.png")) == []


def test_a_still_is_known_by_its_content(traced, tmp_path):
    nameless = save(shot(2, 1.0), tmp_path / "upload", format="PNG")
    one_frame = write_frames(tmp_path / "frame.mp4", [shot(2, 1.0)])
    for query in (nameless, one_frame):
        (match,) = traced.trace(query)
        assert (match.query_end, match.start) == (0, pytest.approx(1.0, abs=0.04))


def test_each_video_that_holds_a_still_is_listed_until_it_is_forgotten(moved, tmp_path):
    library, folder = moved
    write_frames(folder / "reuse.mp4", (shot(1, 3 + number / 25) for number in range(50)))
    library.index(folder, channels="layout", workers=1)
    query = save(shot(1, 4.0), tmp_path / "still.png")
    found = {match.path.name: match.start for match in library.trace(query)}
    assert found == pytest.approx({"one.mp4": 4.0, "reuse.mp4": 1.0})
    library.forget(folder / "one.mp4")
    assert [match.path.name for match in library.trace(query)] == ["reuse.mp4"]


def test_an_offline_source_is_found_by_its_signatures(moved, tmp_path):
    library, folder = moved
    shutil.move(folder, tmp_path / "unplugged")
    (match,) = library.trace(save(everything(shot(1, 4.12)), tmp_path / "still.png"))
    assert (match.path, match.mirrored, match.verified) == (folder / "one.mp4", True, False)
    assert match.start == pytest.approx(4.12, abs=0.3)
    assert library.trace(save(backdrop(5), tmp_path / "photo.png"))[0].path.name == "photo.png"
    assert library.trace(save(shot(9, 1.0), tmp_path / "absent.png")) == []

    edit = write_frames(tmp_path / "edit.mp4", (shot(1, 2 + n / 25) for n in range(75)))
    (piece,) = library.trace(edit)
    assert (piece.start, piece.end) == pytest.approx((2, 5), abs=0.25)
    assert not piece.verified


def test_a_query_that_cannot_be_traced_is_refused_by_name(traced, tmp_path):
    (tmp_path / "text.mp4").write_text("no video")
    (tmp_path / "empty.jpg").touch()
    save(np.zeros((2, 2, 3), np.uint8), tmp_path / "dot.png")
    for name in ("text.mp4", "empty.jpg", "dot.png", "missing.png", ""):
        with pytest.raises(ShotseekError, match=(tmp_path / name).name):
            traced.trace(tmp_path / name)


def test_an_empty_library_says_to_index_first(empty_library, tmp_path):
    with pytest.raises(ShotseekError, match="shotseek index"):
        empty_library.trace(save(backdrop(1), tmp_path / "still.png"))
