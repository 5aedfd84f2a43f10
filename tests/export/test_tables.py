import csv
import json
from datetime import UTC, datetime
from pathlib import Path

import openpyxl

from shotseek.export import export
from shotseek.values.selects import Select
from shotseek.values.tags import ClipTag, TagMoment
from shotseek.values.videos import VideoStatus

NOTES = ["=1+1", "@SUM(A1)", "-2", " +3", 'bär, "brown"\nand wet', "#N/A"]
SELECTS = [Select(Path("/clips/é.mov"), 1.5, 2, note) for note in NOTES]


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_a_csv_opens_in_excel_with_its_accents_and_runs_no_formula(tmp_path):
    export(SELECTS, tmp_path / "a.CSV")
    assert (tmp_path / "a.CSV").read_bytes().startswith(b"\xef\xbb\xbfpath,start,end,note")
    notes = [row["note"] for row in rows_of(tmp_path / "a.CSV")]
    assert notes == [f"'{note}" for note in NOTES[:4]] + NOTES[4:]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    export([*SELECTS, Select(Path("bad\udcff\x07.mov"), 0, 1, "x")], tmp_path / "a.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows(min_row=2))
    assert {(row[1].data_type, row[3].data_type) for row in rows} == {("n", "s")}
    assert [row[3].value for row in rows[:4]] == NOTES[:4]
    assert rows[-1][0].value == "bad\ufffd\ufffd.mov"


def test_json_keeps_every_value_as_it_is(tmp_path):
    export(SELECTS, tmp_path / "a.json")
    assert [row["note"] for row in json.loads((tmp_path / "a.json").read_bytes())] == NOTES
    export([], tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes()) == []


def test_a_table_of_tags_has_a_row_for_every_clip(tmp_path):
    folder, when = Path("/north"), datetime(2024, 5, 1, 6, 30, tzinfo=UTC)
    clips = [
        VideoStatus(folder / "a.mp4", "ready", id="a", recorded=when),
        VideoStatus(folder / "b.mp4", "offline", id="b"),
        VideoStatus(folder / "c.mp4", "failed", "It is empty."),
    ]
    best = (TagMoment(2, 4, 3, 0.8, "a@3"), TagMoment(0, 2, 1, 0.2, "a@1"))
    tags = [
        ClipTag(folder / "a.mp4", "deer", 1.0, True, best, "person", 0.4, "a"),
        ClipTag(folder / "a.mp4", "fox", 0.75, True, best[1:], "model", 0.75, "a"),
    ]
    export(tags, tmp_path / "tags.csv", clips=clips)
    rows = rows_of(tmp_path / "tags.csv")
    wanted = "file", "state", "tag", "probability", "source", "start"
    assert [[row[name] for name in wanted] for row in rows] == [
        ["a.mp4", "ready", "deer", "1.0", "person", "2"],
        ["a.mp4", "ready", "fox", "0.75", "model", "0"],
        ["b.mp4", "offline", "", "", "", ""],
        ["c.mp4", "failed", "", "", "", ""],
    ]
    assert (rows[0]["folder"], rows[0]["recorded"]) == (str(folder), "2024-05-01 06:30:00+00:00")
