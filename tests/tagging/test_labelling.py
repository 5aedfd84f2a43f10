import shutil

import pytest

from shotseek import Library, ShotseekError
from shotseek.values.tags import LabelOptions
from sightings import add_clips, clip, write_table


@pytest.fixture
def ids(empty_library, tmp_path):
    return add_clips(empty_library, tmp_path, {f"{name}.mp4": clip(name) for name in "abc"})


def said(library):
    return {(tag.path.stem, tag.tag): tag.present for tag in library.tag(all=True)}


def yeses(library):
    return {pair for pair, present in said(library).items() if present}


def test_reading_again_replaces_the_table_and_keeps_corrections(empty_library, ids, tmp_path):
    table = write_table(tmp_path / "t.csv", [("a", "deer"), ("b", "deer"), ("c", "boar")])
    empty_library.read_labels(table)
    empty_library.answer(ids["a.mp4"], "Deer", False)
    empty_library.read_labels(write_table(table, [("a", "deer"), ("b", "fox")]))
    assert said(empty_library) == {
        ("a", "deer"): False,
        ("a", "fox"): False,
        ("b", "deer"): False,
        ("b", "fox"): True,
    }
    empty_library.answer([ids["a.mp4"] + "@1.500"], "deer", None)
    assert said(empty_library)["a", "deer"]


def test_an_unchanged_row_does_not_undo_a_later_table(empty_library, ids, tmp_path):
    first = write_table(tmp_path / "first.csv", [("a", "deer"), ("b", "deer"), ("c", "fox")])
    empty_library.read_labels(first)
    empty_library.read_labels(write_table(tmp_path / "later.csv", [("a", "fox"), ("c", "deer")]))
    empty_library.read_labels(write_table(first, [("a", "deer"), ("b", "deer"), ("c", "boar")]))
    assert yeses(empty_library) == {("a", "fox"), ("b", "deer"), ("c", "boar")}


def test_a_preview_stores_nothing(empty_library, ids):
    upload = b"path,tags\na.mp4,deer\n"
    assert empty_library.read_labels("up.csv", data=upload, keep=False).clips == 1
    assert empty_library.tags() == []
    empty_library.read_labels("up.csv", data=upload)
    assert [(tag.tag, tag.clips, tag.threshold) for tag in empty_library.tags()] == [
        ("deer", 1, None)
    ]


def test_a_table_that_matches_nothing_erases_nothing(empty_library, ids, tmp_path):
    table = write_table(tmp_path / "t.csv", [("a.mp4", "deer")])
    empty_library.read_labels(table)
    with pytest.raises(ShotseekError, match=r'line 2: "z\.mp4" matches no'):
        empty_library.learn(write_table(table, [("z.mp4", "deer")]))
    assert yeses(empty_library) == {("a", "deer")}


def test_folders_name_tags_and_a_copy_has_both(empty_library, tmp_path):
    names = {"deer/a.mp4": "a", "deer/north/b.mp4": "b", "fox/b.mp4": "b", "none/c.mp4": "c"}
    add_clips(empty_library, tmp_path / "sorted", {name: clip(of) for name, of in names.items()})
    (tmp_path / "sorted/fox/._b.mp4").touch()
    (tmp_path / "sorted/fox/late.mp4").write_bytes(b"not indexed")
    report = empty_library.read_labels(tmp_path / "sorted")
    assert yeses(empty_library) == {("a", "deer"), ("b", "deer"), ("b", "fox")}
    assert len(said(empty_library)) == 6
    assert ["late.mp4" in problem for problem in report.problems] == [True]


def test_a_reused_name_does_not_inherit_labels(empty_library, ids, tmp_path):
    table = write_table(tmp_path / "t.csv", [("a.mp4", "deer"), ("b.mp4", "fox")])
    empty_library.read_labels(table)
    new = add_clips(empty_library, tmp_path, {"a.mp4": clip("next card")})["a.mp4"]
    empty_library.read_labels(table)
    assert {tag.video for tag in empty_library.tag(only="deer")} == {ids["a.mp4"]}
    empty_library.read_labels(write_table(tmp_path / "next.csv", [("a.mp4", "boar")]))
    assert {tag.video for tag in empty_library.tag(only="boar")} == {new}


def test_a_forgotten_video_keeps_its_labels(empty_library, ids, tmp_path):
    table = write_table(tmp_path / "t.csv", [("a.mp4", "boar"), ("b.mp4", "deer")])
    empty_library.read_labels(table)
    empty_library.forget(tmp_path / "a.mp4")
    empty_library.read_labels(table)
    add_clips(empty_library, tmp_path, {"a.mp4": clip("a")})
    assert yeses(empty_library) == {("a", "boar"), ("b", "deer")}


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_labels_written_out_read_back_the_same(empty_library, ids, tmp_path, name):
    twin = shutil.copytree(empty_library.folder, tmp_path / "twin")
    rows = [("a.mp4", "path", "=north"), ("b.mp4", "=1+1", "south")]
    table = write_table(tmp_path / "t.csv", rows, "file,label,site")
    empty_library.read_labels(table, LabelOptions(partial=True))
    empty_library.answer(ids["c.mp4"], "bär, brown", True)
    empty_library.answer(ids["c.mp4"], "path", False)
    assert empty_library.write_labels(tmp_path / name) == 3
    with Library(twin) as other:
        report = other.read_labels(tmp_path / name)
        assert said(other) == said(empty_library)
    assert (report.groups, report.problems) == (2, ())
    with pytest.raises(ShotseekError, match="is a source"):
        empty_library.write_labels(table)


def test_a_deleted_tag_leaves_no_answers_and_no_model(learned):
    learned.library.delete_tag("FOX")
    assert {tag.tag for tag in learned.library.tag(all=True)} == {"deer"}
    learned.library.answer(learned.ids["clip000.mp4"], "fox", True)
    assert [tag.path.name for tag in learned.library.tag(only="fox")] == ["clip000.mp4"]


def test_an_unknown_clip_or_tag_is_named(empty_library, ids):
    with pytest.raises(ShotseekError, match="'nope'"):
        empty_library.answer("nope", "deer", True)
    with pytest.raises(ShotseekError, match="needs a name"):
        empty_library.answer(ids["a.mp4"], " ", True)
    with pytest.raises(ShotseekError, match='no tag "deer"'):
        empty_library.delete_tag("deer")


def test_a_row_keeps_its_video_when_that_is_renamed(library, footage, tmp_path):
    drive = shutil.copytree(footage, tmp_path / "drive")
    library.forget(footage)
    library.index(drive)
    table = write_table(tmp_path / "t.csv", [("beach.mp4", "sand"), ("forest.mp4", "trees")])
    library.read_labels(table)
    (drive / "beach.mp4").rename(drive / "coast.mp4")
    library.index(drive)
    for _ in range(2):
        assert library.read_labels(table).problems == ()
        assert yeses(library) == {("coast", "sand"), ("forest", "trees")}


def test_rows_that_python_leaves_out_are_logged(library, tmp_path, caplog):
    rows = [("beach.mp4", "sand"), ("forest.mp4", "trees"), ("absent.mp4", "sand")]
    library.learn(write_table(tmp_path / "t.csv", rows))
    assert "absent.mp4" in caplog.text
