import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import shotseek
from shotseek.cli.output import clock, plain


def test_help_loads_nothing_heavy():
    code = "import sys, shotseek.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "av", "numba", "onnxruntime", "fastapi", "sklearn", "PIL"}


def test_one_bad_file_is_listed_and_does_not_stop_the_rest(command, footage, tmp_path):
    drive = shutil.copytree(footage, tmp_path / "drive")
    (drive / "broken.mp4").write_text("not a video")
    (drive / "raw.braw").write_bytes(bytes(100))
    library = tmp_path / "library"
    done = command("index", drive, "--json", library=library)
    assert (done.status, done.lines[0]["added"]) == (3, 4)
    assert "broken.mp4" in done.err
    lines = command("status", "--videos", "--json", library=library).lines
    states = {line["path"]: line["state"] for line in lines}
    assert states[str(drive / "broken.mp4")] == "failed"
    assert states[str(drive / "raw.braw")] == "skipped"
    beach = next(line for line in lines if line["path"] == str(drive / "beach.mp4"))
    assert [beach[key] for key in ("duration", "width", "height", "shots")] == [6, 160, 120, 3]
    assert command("status", "--check", library=library).status == 0
    assert command("forget", drive, "--json", library=library).lines == [{"forgotten": 4}]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["index", "no/such/folder"], 1, "does not exist"),
        (["index", __file__], 1, "test_library_commands.py"),
        (["index"], 2, "Name a folder"),
        (["index", ".", "--channels", "smell"], 2, "Choose from"),
        (["shots", "no-such-file.mp4"], 1, "no-such-file.mp4"),
        (["forget", "elsewhere"], 1, "holds nothing"),
        (["search", "a dog"], 1, "empty"),
    ],
)
def test_a_mistake_gets_one_message(command, tmp_path, arguments, status, message):
    done = command(*arguments, "--json", library=tmp_path / "library")
    assert done.status == status
    assert message in done.err
    assert len(done.err.splitlines()) == 1


def test_shots_are_printed_to_the_frame(command, footage):
    lines = command("shots", footage / "beach.mp4", "--json").lines
    keys = ("start", "end", "first_frame", "last_frame", "transition")
    assert [[line[key] for key in keys] for line in lines] == [
        [0, 2, 0, 49, "start"],
        [2, 4, 50, 99, "cut"],
        [4, 6, 100, 149, "cut"],
    ]


def test_the_shots_of_a_folder_are_those_of_its_videos(command, footage):
    lines = command("shots", footage / "day2", "--json").lines
    assert [Path(line["path"]).stem for line in lines] == ["harbour"] * 2 + ["market"] * 3


def test_shots_name_a_folder_that_cannot_be_read(footage, monkeypatch):
    def scandir(path, real=os.scandir):
        if os.fsdecode(path).endswith("day2"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(shotseek.ShotseekError, match=r"day2: cannot be read \(Permission denied"):
        shotseek.shots(footage)


def test_the_demo_finds_and_tags_what_it_made(command, tmp_path):
    done = command("demo", tmp_path, "--json", SHOTSEEK_MODEL="")
    assert done.status == 0
    tagged = {
        (line["path"][-6:-4], line["tag"]): line["moments"][0]["time"] // 2
        for line in done.lines
        if "present" in line
    }
    assert tagged == {("10", "cat"): 1, ("11", "coffee"): 0, ("11", "rocket"): 2}


def test_names_cannot_drive_the_terminal():
    assert plain("a\x1b[2J\nb\udcff é") == r"a\x1b[2J\nb\udcff é"


def test_a_clock_never_shows_sixty_seconds():
    assert [clock(s) for s in (7.44, 59.97, 3723)] == ["0:07.4", "1:00.0", "1:02:03.0"]
