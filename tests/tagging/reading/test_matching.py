from pathlib import Path

from shotseek.tagging.reading.matching import Files

ROOT = Path("/footage").absolute()


def files(*names):
    return Files({ROOT / name: [name] for name in names})


def test_a_name_on_two_cards_is_ambiguous_until_its_folder_is_given():
    cards = files("day1/IMG_1.MOV", "day2/IMG_1.MOV")
    found = cards.match(["IMG_1.MOV", "E:\\day2\\img_1.mov"], None)
    assert 'matches 2 videos ("day1/IMG_1.MOV", "day2/IMG_1.MOV")' in found["IMG_1.MOV"]
    assert found["E:\\day2\\img_1.mov"] == ROOT / "day2/IMG_1.MOV"


def test_a_root_settles_a_bare_name():
    cards = files("day1/IMG_1.MOV", "day2/IMG_1.MOV")
    assert cards.match(["IMG_1.MOV"], ROOT / "day2") == {"IMG_1.MOV": ROOT / "day2/IMG_1.MOV"}


def test_copies_of_one_video_are_not_ambiguous():
    copies = Files({ROOT / "card/a.mp4": ["same"], ROOT / "backup/a.mp4": ["same"]})
    assert copies.match(["a.mp4"], None)["a.mp4"] in copies.videos


def test_a_namesake_from_a_card_that_is_not_indexed_lends_no_label():
    cards = files("day1/IMG_1.MOV", "day1/IMG_2.MOV", "top.mp4")
    for top in ("D:/Survey/", ""):
        names = [f"{top}day1/IMG_1.MOV", f"{top}day3/IMG_2.MOV", f"{top}top.mp4"]
        for base in (None, ROOT):
            indexed, namesake, above = map(cards.match(names, base).get, names)
            assert (indexed, above) == (ROOT / "day1/IMG_1.MOV", ROOT / "top.mp4")
            assert "matches no indexed video" in namesake


def test_two_folders_cannot_claim_one_file():
    found = files("IMG_1.MOV").match(["D:/day1/IMG_1.MOV", "D:/day2/IMG_1.MOV"], None)
    assert all(isinstance(outcome, str) for outcome in found.values())


def test_a_folder_that_was_renamed_still_matches():
    found = files("new/a.mp4", "new/b c.mp4").match(["/old/a.mp4", "file:///old/b%20c.mp4"], None)
    assert list(found.values()) == [ROOT / "new/a.mp4", ROOT / "new/b c.mp4"]


def test_a_file_that_exists_unindexed_is_not_taken_for_its_namesake(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"other content")
    assert "not in the library" in files("a.mp4").match(["a.mp4"], tmp_path)["a.mp4"]
