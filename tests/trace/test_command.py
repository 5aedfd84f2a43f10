import csv

import pytest

from takes import mirrored, save, shot
from videos import write_frames


def test_a_still_prints_one_json_line_and_exports(command, traced, rushes, tmp_path):
    query = save(mirrored(shot(2, 2.0)), tmp_path / "still.png")
    done = command("trace", query, "--json", "--export", tmp_path / "a.csv", library=traced.folder)
    (line,) = done.lines
    assert done.status == 0
    assert line.keys() >= {"query_start", "query_end", "path", "start", "end", "score", "mirrored"}
    assert (line["path"], line["mirrored"]) == (str(rushes / "two.mp4"), True)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as table:
        assert [float(row["start"]) for row in csv.DictReader(table)] == pytest.approx([2.0])


def test_the_table_of_an_edit_shows_its_gaps(command, traced, tmp_path):
    frames = [shot(scene, 1 + number / 25) for scene in (9, 1) for number in range(25)]
    done = command("trace", write_frames(tmp_path / "edit.mp4", frames), library=traced.folder)
    _, gap, piece = done.out.splitlines()
    assert gap.split() == ["0:00.000", "0:01.000", "(not", "found)"]
    assert piece.split()[:4] == ["0:01.000", "0:02.000", "0:01.000", "0:02.000"]


def test_not_found_is_no_error_and_prints_no_line(command, traced, tmp_path):
    done = command("trace", save(shot(9, 0), tmp_path / "a.png"), "--json", library=traced.folder)
    assert (done.status, done.out) == (0, "")
    assert "Not found" in done.err


def test_the_export_never_replaces_the_query(command, traced, tmp_path):
    query = write_frames(tmp_path / "edit.mp4", [shot(1, 0), shot(1, 0.04)])
    before = query.read_bytes()
    assert command("trace", query, "--export", query, library=traced.folder).status == 1
    assert query.read_bytes() == before
