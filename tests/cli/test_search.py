import pytest


def test_json_lines_are_the_hits_best_first(command, library, footage):
    like = f"{footage / 'beach.mp4'}@3"
    outcome = command("search", "--like", like, "--limit", 3, "--json", library=library.folder)
    assert outcome.status == 0
    assert [line["id"] for line in outcome.lines] == [h.id for h in library.search(like=like)][:3]
    first = outcome.lines[0]
    assert (first["path"], first["start"], first["end"]) == (str(footage / "beach.mp4"), 2, 4)


def test_a_search_is_saved_judged_exported_and_turned_into_labels(command, library, tmp_path):
    def run(*arguments):
        outcome = command(*arguments, library=library.folder)
        assert outcome.status == 0, outcome.err
        return outcome

    hit = library.search("a red kite")[0]
    assert hit.id in run("search", "a", "red", "kite", "--save", "kites").out
    export = tmp_path / "hits.csv"
    run("search", "--saved", "kites", "--yes", hit.id, "--save", "kites", "--export", export)
    assert hit.path.name in export.read_text("utf-8-sig")
    (listed,) = run("searches", "--json").lines
    assert (listed["name"], listed["words"], listed["yes"]) == ("kites", "a red kite", 1)
    assert "Labelled 1 video" in run("searches", "kites", "--label", "kite", "--delete").err
    assert library.saved_searches() == []


def test_no_result_is_no_error(command, library):
    outcome = command("search", "kite", "--min-duration", 999, "--json", library=library.folder)
    assert (outcome.status, outcome.out) == (0, "")
    assert "Nothing was found" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "nothing to search for"),
        (["--like", "absent.jpg"], 1, "is not a file"),
        (["--like", "absent.jpg", "--box", "1,2,3"], 2, "not a box"),
        (["kite", "--yes", "nonsense"], 1, "No moment"),
    ],
)
def test_a_mistake_gets_one_message(command, library, arguments, status, message):
    outcome = command("search", *arguments, library=library.folder)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err
