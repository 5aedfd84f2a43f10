import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np
import pytest
from PIL import Image

from shotseek import Library
from shotseek.errors import ShotseekError, UsageError
from shotseek.media.frames import frame_at
from shotseek.values.hits import Filters, Query, VideoFrame
from videos import scene, write_frames, write_shots


def place(hit):
    """The file, and which of its two-second shots."""
    return hit.path.name, int(hit.time // 2)


@pytest.fixture
def still(tmp_path, footage):
    path = tmp_path / "still@1.png"
    Image.fromarray(frame_at(footage / "beach.mp4", 3)).save(path)
    return path


def test_a_still_a_frame_and_bytes_all_find_their_shot(library, footage, still):
    for like in (still, str(still), still.read_bytes(), f"{footage / 'beach.mp4'}@0:03"):
        hit = library.search(like=like)[0]
        assert (hit.path, hit.start, hit.end, hit.weak) == (footage / "beach.mp4", 2, 4, False)


def test_a_video_with_no_time_is_searched_by_its_middle(library, footage):
    assert place(library.search(like=footage / "day2/market.mp4")[0]) == ("market.mp4", 1)


def test_a_hit_finds_the_other_showing_of_its_scene_and_not_itself(library, footage):
    first = library.search(like=f"{footage / 'beach.mp4'}@1", folder=footage / "day2")[0]
    assert place(first) == ("harbour.mp4", 1)
    found = [place(hit) for hit in library.search(like=first.id)]
    assert found[0] == ("beach.mp4", 0)
    assert place(first) not in found


def test_a_file_that_changed_is_not_answered_from_memory(library, footage, still):
    library.search(like=still)
    Image.fromarray(frame_at(footage / "forest.mp4", 3)).save(still)
    assert place(library.search(like=still)[0]) == ("forest.mp4", 1)


@pytest.mark.parametrize("channels", [None, "color,texture"])
def test_a_box_on_a_hit_is_found_with_the_sources_gone(empty_library, footage, tmp_path, channels):
    drive = shutil.copytree(footage, tmp_path / "drive")
    empty_library.index(drive, channels=channels)
    hit = empty_library.search(like=f"{drive / 'forest.mp4'}@3")[0]
    shutil.rmtree(drive)
    for like in (hit.id, VideoFrame(hit.video, 3.1)):
        hits = empty_library.search(like=like, box=(20, 10, 100, 90))
        for x, y, w, h in (hit.box for hit in hits):
            assert 0 <= x < x + w <= 160
            assert 0 <= y < y + h <= 120
    assert place(hits[0]) == ("forest.mp4", 1)


def test_black_frames_match_only_a_black_picture(empty_library, tmp_path):
    black = np.zeros((120, 160, 3), np.uint8)
    clip = write_frames(tmp_path / "clip.mp4", [black] * 50 + [scene(1)] * 50)
    empty_library.index(clip)
    assert [hit.start for hit in empty_library.search("anything")] == [2]
    assert [hit.start for hit in empty_library.search(like=f"{clip}@3")] == [2]
    assert empty_library.search(like=f"{clip}@1")[0].start == 0


def test_a_picture_is_searched_by_its_regions_when_the_model_is_gone(library, still, caplog):
    with Library(library.folder, model=library.folder / "no-model") as bare:
        assert place(bare.search(like=still)[0]) == ("beach.mp4", 1)
    assert "colour, texture and layout alone" in caplog.text


def test_every_kind_of_still_is_a_query_that_finds_itself(empty_library, data):
    stills = sorted(path for path in (data / "stills").iterdir() if path.suffix != ".csv")
    empty_library.index(data / "stills", photos=True, channels="layout")
    for path in stills:
        assert empty_library.search(like=path)[0].score > 0.98, path


def test_threads_get_the_answer_that_one_gets(library, still):
    def ask(number):
        return library.search(f"scene {number % 3}", like=still)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(12))) == [ask(number) for number in range(12)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"like": None}, "nothing to search for"),
        ({"like": None, "words": "  "}, "nothing to search for"),
        ({"like": None, "box": (0, 0, 5, 5)}, "needs a picture"),
        ({"box": (150, 0, 100, 50)}, "outside the picture, or mostly so. The picture is 160x120"),
        ({"box": (0, 0, 0, 5)}, "not a box"),
        ({"box": (0, 0, 5)}, "not a box"),
        ({"limit": 0}, "out of range"),
        ({"words": "dog " * 1000}, "characters"),
    ],
)
def test_a_wrong_call_is_explained(library, still, options, message):
    with pytest.raises(UsageError, match=message):
        library.search(**{"like": still} | options)


def test_a_picture_that_cannot_be_had_is_explained(library, footage, tmp_path):
    (tmp_path / "notes.txt").write_text("no picture")
    for like, message in [
        (tmp_path / "absent.jpg", "absent.jpg is not a file"),
        (tmp_path, "is not a file"),
        (tmp_path / "notes.txt", "notes.txt"),
        (b"no picture", "not a JPEG"),
        (f"{footage / 'beach.mp4'}@99", "ends before 99"),
        ("0123456789abcdef@1.000", "No moment in this library"),
    ]:
        with pytest.raises(ShotseekError, match=message):
            library.search(like=like)


def test_a_string_in_a_query_is_never_opened_as_a_file(library, still):
    with pytest.raises(ShotseekError, match="No moment in this library"):
        library.find(Query(like=str(still)))


def test_an_empty_library_says_so(empty_library):
    with pytest.raises(ShotseekError, match="is empty"):
        empty_library.search("a dog")
    assert empty_library.find(Query()) == []


def test_a_saved_search_outlives_its_picture_and_finds_new_footage(library, still, tmp_path):
    wrong = library.search(like=still)[1]
    before = library.search(like=still, no=[wrong.id], save="dunes")
    still.unlink()
    assert library.search(saved="dunes") == before
    library.index(write_shots(tmp_path / "new.mp4", [9, 2]))
    again = [place(hit) for hit in library.search(saved="dunes")]
    assert set(again[:2]) == {("beach.mp4", 1), ("new.mp4", 1)}
    assert place(wrong) not in again


def test_a_saved_search_comes_back_as_it_was_and_can_be_deleted(library, footage):
    filters = Filters(footage, "tag", date(2020, 1, 2), date(2021, 1, 2), 1.5, 9.0, 100, 200)
    for like in (None, "id@1", b"bytes", VideoFrame("id", 2.5)):
        query = Query("wörds", like, like and (1, 2, 3, 4), ("a@1",), ("b@2",), filters, True)
        saved = library.save_search("it's; mine", query)
        assert library.saved_searches() == [saved]
        assert saved.query == query
    library.delete_search("it's; mine")
    with pytest.raises(ShotseekError, match="No search is saved"):
        library.saved_search("it's; mine")


def test_a_later_judgement_overrules_a_saved_one(library, still):
    hit = library.search(like=still)[0]
    library.search(like=still, no=[hit.id], save="dunes")
    assert library.search(saved="dunes", yes=[hit.id], save="dunes")[0].id == hit.id
    assert library.saved_search("dunes").query.no == ()


def test_judgements_become_labels_for_whole_videos(library, still):
    hits = library.search(like=still, limit=100)
    beach, other_beach = [hit.id for hit in hits if hit.path.name == "beach.mp4"][:2]
    forest = next(hit.id for hit in hits if hit.path.name == "forest.mp4")
    query = Query(like=still.read_bytes(), yes=(beach,), no=(other_beach, forest))
    assert library.label_from_search(query, "sand") == 2
    assert {hit.path.name for hit in library.search(like=still, tag="sand")} == {"beach.mp4"}


def test_each_activity_is_found_by_its_name_and_absent_things_are_weak(real_library, data):
    folders = [path for path in (data / "activities").iterdir() if path.is_dir()]
    firsts = {path: real_library.search(path.name.replace("_", " "))[0] for path in folders}
    assert sum(hit.path.parent == folder for folder, hit in firsts.items()) >= 9
    assert sum(hit.weak for hit in firsts.values()) <= 1
    for words in ("a volcano erupting", "a herd of elephants", "an astronaut on the moon"):
        assert all(hit.weak for hit in real_library.search(words))


def test_a_hit_stands_for_its_id_and_an_array_is_refused(library, footage):
    first, second = library.search(like=footage / "beach.mp4", limit=2)
    assert library.search(like=first, no=second) == library.search(like=first.id, no=[second.id])
    with pytest.raises(UsageError, match="cannot be a list"):
        library.search(like=[[0, 0], [0, 0]])
