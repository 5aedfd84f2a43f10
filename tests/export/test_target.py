import errno
import os

import pytest

from counted_frames import numbers_in, write_counted
from shotseek import ShotseekError
from shotseek.errors import UsageError
from shotseek.export import SUFFIXES, export
from shotseek.values.selects import Select


@pytest.fixture
def source(tmp_path):
    return write_counted(tmp_path / "source.mp4", 25, 10, sound=False)


def test_only_an_earlier_reel_is_replaced_and_only_if_it_is_no_source(source, tmp_path):
    other = write_counted(tmp_path / "other.mp4", 25, 3, sound=False)
    reel = tmp_path / "reel.mp4"
    export([Select(source, 0, 0.2)], reel)
    export([Select(source, 0.2, 0.32)], reel)
    os.link(source, tmp_path / "link.csv")
    for taken, target in [(source, source), (source, other), (source, "link.csv"), (reel, reel)]:
        with pytest.raises(ShotseekError, match="is a source"):
            export([Select(taken, 0, 0.04)], tmp_path / target)
    assert [len(numbers_in(path)) for path in (source, other)] == [10, 3]
    assert numbers_in(reel) == [5, 6, 7]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_leaves_the_earlier_export_and_no_litter(source, tmp_path, suffix, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / f"out{suffix}"
    export([Select(source, 0, 0.2)], target)
    before = target.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ShotseekError, match="No space left"):
        export([Select(source, 0.2, 0.4)], target)
    assert target.read_bytes() == before
    assert set(tmp_path.iterdir()) == {source, target}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_results_make_an_empty_file_or_a_remark(tmp_path, suffix):
    warnings = export([], tmp_path / f"out{suffix}")
    assert (tmp_path / f"out{suffix}").exists() or "was not written" in warnings[0]


def test_wrong_calls_are_refused_in_words(source, tmp_path):
    with pytest.raises(UsageError, match=r"\.otio"):
        export([], tmp_path / "out.docx")
    with pytest.raises(ShotseekError, match="no folder"):
        export([], tmp_path / "missing/out.csv")
    with pytest.raises(UsageError, match="handles"):
        export([], tmp_path / "out.edl", handles=float("nan"))
    for start, end in [(0.2, 0.1), (5, 6), (float("nan"), 1), (-1, 1)]:
        with pytest.raises(UsageError, match="not a stretch"):
            export([Select(source, start, end)], tmp_path / "out.otio")
