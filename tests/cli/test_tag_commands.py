import pytest

from sightings import add_clips, survey, write_table


@pytest.fixture
def table(empty_library, tmp_path):
    clips, truth = survey(30)
    add_clips(empty_library, tmp_path / "clips", clips)
    rows = [(name, animal or "none") for name, (animal, _) in list(truth.items())[:21]]
    return write_table(tmp_path / "labels.csv", [*rows, ("lost.mp4", "deer")])


def test_learning_tagging_and_writing_labels_out(command, empty_library, table, tmp_path):
    library = empty_library.folder
    learned = command("learn", table, "--json", library=library)
    assert learned.status == 3
    assert 'line 23: "lost.mp4" matches no indexed video' in learned.err
    assert [(line["tag"], line["clips"]) for line in learned.lines] == [("deer", 7), ("fox", 7)]
    assert all(line["average_precision"] > 0.9 for line in learned.lines)

    clip = tmp_path / "clips/clip028.mp4"
    tagged = command(
        "tag", clip, "--all", "--json", "--export", tmp_path / "t.csv", library=library
    )
    fox, deer = tagged.lines
    assert (tagged.status, fox["path"], fox["tag"]) == (0, str(clip), "fox")
    assert (fox["present"], deer["present"], fox["moments"][0]["start"]) == (True, False, 1)
    assert (tmp_path / "t.csv").read_text("utf-8").count("\n") == 3
    assert "0:01.0 to 0:02.0" in command("tag", clip, library=library).out

    listed = command("labels", tmp_path / "out.csv", "--delete", "fox", library=library)
    assert "deer" in listed.out
    assert "fox" not in listed.out
    assert "tag: fox" in (tmp_path / "out.csv").read_text("utf-8")


def test_checking_a_table_stores_nothing(command, empty_library, table):
    checked = command("learn", table, "--check", "--json", library=empty_library.folder)
    assert checked.lines[0] == {"tag": "deer", "yes": 7, "no": 14}
    assert empty_library.tags() == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["learn", "missing.csv"], 1, "cannot be read"),
        (["learn"], 2, "no labels yet"),
        (["tag"], 1, "no tags yet"),
        (["tag", "--export", "tags.doc"], 2, "names no format"),
    ],
)
def test_mistakes_get_one_message(command, empty_library, arguments, status, cause):
    outcome = command(*arguments, library=empty_library.folder)
    assert (outcome.status, outcome.out) == (status, "")
    assert cause in outcome.err
