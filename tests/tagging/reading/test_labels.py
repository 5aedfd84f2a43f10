import csv
import io
import random
from pathlib import Path

import openpyxl
import pytest

from shotseek import ShotseekError
from shotseek.errors import UsageError
from shotseek.tagging.reading import sheets
from shotseek.tagging.reading.labels import understand
from shotseek.tagging.reading.matching import Files
from shotseek.values.tags import LabelOptions

ROOT = Path("/footage").absolute()
NAMES = {"a": "day1/a.mp4", "b": "day1/b.MOV", "c": "day2/c.mp4", "d": "day2/café.mp4"}
FILES = Files({ROOT / name: [video] for video, name in NAMES.items()})
WANTED = {"a": {"deer": 1, "fox": 0}, "b": {"deer": 1, "fox": 1}, "c": {"deer": 0, "fox": 1}}


def read(table, **options):
    """The report, and each video's answers with the unknown ones left out."""
    data = table.encode() if isinstance(table, str) else table
    report, rows = understand(Path("labels.csv"), data, FILES, LabelOptions(**options), [], {})
    tags = [count.tag for count in report.tags]
    return report, {
        row.video: dict.fromkeys(tags if row.complete else row.no, 0) | dict.fromkeys(row.yes, 1)
        for row in rows
    }


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


FORMS = {
    "tags in a cell": "path,tags\na.mp4,deer\nb.MOV,deer; fox\nc.mp4,fox\n",
    "quoted commas": 'path,tags\na.mp4,deer\nb.MOV,"deer, fox"\nc.mp4,fox\n',
    "unquoted commas": "path,tags\na.mp4,deer\nb.MOV,deer,fox\nc.mp4,fox\n",
    "python lists": "path,tags\na.mp4,['deer']\nb.MOV,\"['deer', 'fox']\"\nc.mp4,['fox']\n",
    "a row a tag": "File;Species\na.mp4;deer\nb.MOV;deer\nb.MOV;fox\nc.mp4;fox\n",
    "semicolons round commas": "file;tags\na.mp4;deer,\nb.MOV;deer,fox\nc.mp4;fox,\n",
    "a column a tag": "clip\tdeer\tfox\na.mp4\t1\t0\nb.MOV\t1.0\t1.00E+00\nc.mp4\t0\tTRUE\n",
    "crosses": "clip,deer,fox,seconds\na.mp4,x,,12\nb.MOV,X,x,1\nc.mp4,,✓,40\n",
    "numbered columns": "video,tag 1,tag 2\na.mp4,deer,\nb.MOV,fox,deer\nc.mp4,fox\n",
    "answers": "path,tag,present\na.mp4,deer,yes\na.mp4,fox,no\nb.MOV,deer;fox,1\n"
    "c.mp4,deer,0\nc.mp4,fox,1\n",
    "no header": "a.mp4,deer\nb.MOV,deer|fox\nc.mp4,fox\n",
    "no header, no suffix": "a,deer\nb,deer|fox\nc,fox\n",
    "no suffix": "id,animal\nA,deer\nb,deer|fox\nc,fox\n",
    "other language": "Tier;Datei\ndeer;a.mp4\ndeer, fox;b.mov\nfox;c.mp4\n",
    "titles": "\ufeffSurvey, 2024\r\nBy,us\r\n\r\nPath ,Label\r\na.mp4,deer\r\n,\r\n"
    "b.MOV,deer;fox\r\nc.mp4,fox",
    "windows paths": "path,tags\nD:\\Cams\\day1\\a.mp4,deer\nD:\\Cams\\DAY1\\b.mov,deer;fox\n"
    "D:\\Cams\\day2\\c.mp4,fox\n",
    "folder and file": "File,RelativePath,Species\na.mp4,day1,deer\nb.MOV,day1,deer;fox\n"
    "c.mp4,day2,fox\n",
    "spellings": "path,tags\na.mp4,deer\nb.MOV, Deer. ;\x1b[1mfox\x1b[0m\nc.mp4,FOX\0\n",
    "two tables joined": "path,tags\na.mp4,deer\npath,tags\nb.MOV,deer;fox\nc.mp4,fox\n",
    "workbook": workbook(
        About=[["Notes on the survey"]],
        Clips=[["file", "deer", "fox"], ["a.mp4", 1, 0], ["b.MOV", True, 1.0], ["c.mp4", 0, 1]],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_table_gives_the_same_answers(form):
    report, answers = read(FORMS[form])
    assert answers == WANTED
    assert not report.problems
    assert [(count.tag, count.yes, count.no) for count in report.tags] == [
        ("deer", 2, 1),
        ("fox", 2, 1),
    ]


def test_the_report_names_each_column_and_its_role():
    report, _ = read("notes,File name,Site,Species\nwet,a.mp4,north,deer\n,c.mp4,South,fox\n")
    assert report.layout == 'clips in "File name"; tags in "Species"; groups in "Site"'
    assert report.notes == ('Columns not used: "notes". If one holds tags, give --tag-column.',)
    assert (report.rows, report.clips, report.groups) == (2, 2, 2)


def test_a_blank_row_is_unlabelled_and_none_is_a_no():
    report, answers = read("path,tags\na.mp4,deer\nb.MOV,\nc.mp4,none\ncafe\u0301.mp4,?\n")
    assert answers == {"a": {"deer": 1}, "c": {"deer": 0}}
    assert "no answer: 2" in report.notes[0]


def test_a_blank_among_ones_and_zeros_is_unknown():
    _, answers = read("path,deer,fox\na.mp4,1,\nb.MOV,0,1\nc.mp4,?,0\n")
    assert answers == {"a": {"deer": 1}, "b": {"deer": 0, "fox": 1}, "c": {"fox": 0}}


@pytest.mark.parametrize("form", ["tags in a cell", "crosses"])
def test_partial_labels_imply_no_absence(form):
    _, answers = read(FORMS[form], partial=True)
    assert answers == {"a": {"deer": 1}, "b": {"deer": 1, "fox": 1}, "c": {"fox": 1}}


def test_named_columns_may_hold_counts():
    table = "path,deer,fox\na.mp4,3,0\nb.MOV,12,2\nc.mp4,0,4\n"
    assert read(table, tag_column="deer,fox")[1] == WANTED


def test_counts_that_happen_to_run_like_row_numbers_are_still_counts():
    answers = read("file,deer\na.mp4,0\nb.MOV,1\nc.mp4,2\ncafé.mp4,3\n", tag_column="deer")[1]
    assert [answers[video] for video in "abcd"] == [{"deer": 0}, *[{"deer": 1}] * 3]


def test_the_commonest_spelling_names_the_tag():
    report, _ = read("path,tags\na.mp4,DEER.\nb.MOV,deer\nc.mp4,deer\n")
    assert [count.tag for count in report.tags] == ["deer"]
    assert report.notes == ('Read "DEER." as "deer".',)


def test_numbered_classes_are_tags():
    _, answers = read("path,label\na.mp4,0\nb.MOV,1\nc.mp4,2\n")
    assert answers["a"] == {"0": 1, "1": 0, "2": 0}


def test_each_row_that_is_left_out_is_named():
    report, answers = read("path,tags\na.mp4,deer\n\nz.mp4,fox\n,fox\n")
    assert list(answers) == ["a"]
    assert sorted(problem.split(".", 2)[1] for problem in report.problems) == [
        'csv, line 4: "z',
        "csv, line 5: the row names no clip",
    ]


def test_a_mistyped_answer_is_named_and_counts_as_unknown():
    report, answers = read("path,deer\na.mp4,1\nb.MOV,0\nc.mp4,yse\n")
    assert "c" not in answers
    assert 'line 4: "yse"' in report.problems[0]


def test_unclear_columns_are_refused_until_an_option_settles_them():
    table = "path,first,second\na.mp4,deer,wet\nc.mp4,fox,dry\n"
    for unclear in (table, "Datei,Tier,Anzahl\na.mp4,Reh,1\nc.mp4,Fuchs,1\n"):
        with pytest.raises(ShotseekError, match="--tag-column"):
            read(unclear)
    assert read(table, tag_column="Second")[1]["a"] == {"wet": 1, "dry": 0}
    with pytest.raises(UsageError, match='no column "third"'):
        read(table, tag_column="third")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"path,tags\n", "no rows"),
        ("path,tags\na.mp4,bär\n".encode("cp1252"), "line 2: this is not UTF-8"),
        (b'path,tags\na.mp4,"deer\nc.mp4,fox\n', "line 2: a quotation mark"),
        (b"PK\x03\x04 and no more", "not a sound XLSX"),
        (b"\xd0\xcf\x11\xe0", "old or locked"),
        (b"one,two\nthree,four\n", "--path-column"),
        (b"path,tags\na.mp4," + b"long" * 60, "200 characters"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(ShotseekError, match=cause):
        read(data)


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    assert read("path,tags\n" + "a.mp4,deer\n" * 3)[0].rows == 3
    with pytest.raises(ShotseekError, match="over 3 rows"):
        read("path,tags\n" + "a.mp4,deer\n" * 4)


def test_random_labels_survive_any_dialect_and_column_order():
    chance = random.Random(0)
    for _ in range(200):
        tags = {video: chance.sample(["deer", "red fox", "bär"], 2) for video in NAMES}
        joiner, order = chance.choice([",", "; ", "|", "\n"]), chance.sample(range(3), 3)
        rows = [("path", "tags", "notes")]
        rows += [(NAMES[video], joiner.join(tags[video]), 'a; "b", c') for video in NAMES]
        text = io.StringIO()
        quoting = chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        writer = csv.writer(text, delimiter=chance.choice(",;\t"), quoting=quoting)
        writer.writerows([row[at] for at in order] for row in rows)
        for video, answers in read(text.getvalue())[1].items():
            assert {tag for tag, has in answers.items() if has} == set(tags.pop(video))
        assert not tags


def test_damaged_tables_are_read_or_refused_in_words():
    chance = random.Random(1)
    refused = 0
    for _ in range(500):
        form = chance.choice(list(FORMS.values()))
        data = bytearray(form.encode() if isinstance(form, str) else form)
        for _ in range(chance.randint(0, 6)):
            data[chance.randrange(len(data))] = chance.choice(b'",;\n\r\t\0\xff/\\ .a1')
        try:
            read(bytes(data[: chance.choice([None, chance.randrange(len(data))])]))
        except ShotseekError:
            refused += 1
    assert 0 < refused < 500


@pytest.mark.parametrize("cell", ["deer and fox", "Deer/fox", "fox?"])
def test_a_cell_that_is_nearly_other_tags_is_reported(cell):
    report, _ = read(f"file,species\na.mp4,deer\nb.MOV,fox\nc.mp4,{cell}\n")
    assert [cell in problem for problem in report.problems] == [True]


def test_counts_beside_ticks_are_not_passed_over():
    table = "file,deer,fox\na.mp4,2,0\nb.MOV,3,1\nc.mp4,0,1\n"
    with pytest.raises(ShotseekError, match='under "deer"'):
        read(table)
    assert read(table, tag_column="deer,fox")[1] == WANTED


def test_a_species_with_a_count_of_zero_is_reported():
    report, _ = read("file,species,count\na.mp4,deer,2\nb.MOV,deer,0\n")
    assert ["line 3" in problem for problem in report.problems] == [True]
