import csv

import av
import opentimelineio as otio
import pytest

from shotseek import ShotseekError
from shotseek.media.stills import pack
from shotseek.values.selects import Select
from videos import scene, write_shots


def test_hits_export_to_every_kind_of_file(library, footage, tmp_path):
    hits = library.search(like=f"{footage / 'beach.mp4'}@1", limit=3)
    for name in ("hits.otio", "hits.xlsx", "hits.html", "hits.mp4"):
        assert library.export(hits, tmp_path / name) == []
    seconds = sum(hit.end - hit.start for hit in hits)
    timeline = otio.adapters.read_from_file(str(tmp_path / "hits.otio"))
    assert timeline.duration().to_seconds() == pytest.approx(seconds)
    assert (tmp_path / "hits.html").read_text("utf-8").count("<img") == 3
    with av.open(str(tmp_path / "hits.mp4")) as reel:
        assert reel.streams.video[0].frames == round(seconds * 25)


def test_photos_and_unplugged_videos_export_from_what_the_library_holds(empty_library, tmp_path):
    library, video = empty_library, write_shots(tmp_path / "drive/a.mp4", [1], seconds=1)
    (photo := tmp_path / "drive/b.jpg").write_bytes(pack(scene(2)))
    library.index(tmp_path / "drive", photos=True, channels="layout", workers=1)
    selects = [Select(video, 0.2, 0.6), Select(photo, 0, 0)]
    library.export(selects, tmp_path / "both.mp4")
    with av.open(str(tmp_path / "both.mp4")) as reel:
        assert reel.streams.video[0].frames == 10 + 75
    video.unlink()
    assert "Offline" in library.export(selects, tmp_path / "cut.xml")[0]
    library.export(selects, tmp_path / "sheet.html")
    assert (tmp_path / "sheet.html").read_text("utf-8").count("<img") == 2
    with pytest.raises(ShotseekError, match="is offline"):
        library.export(selects, tmp_path / "reel.mp4")
    library.index(tmp_path / "both.mp4", channels="layout", workers=1)
    with pytest.raises(ShotseekError, match="is a source"):
        library.export(selects[1:], tmp_path / "both.mp4")


def test_a_table_of_tags_lists_untagged_and_failed_clips(library, footage, tmp_path):
    (tmp_path / "broken.mp4").write_bytes(b"\0" * 100)
    library.index(tmp_path / "broken.mp4", workers=1)
    beach = next(video for video in library.videos() if video.path.name == "beach.mp4")
    library.answer(beach.id, "sand", True)

    def exported(tags, **scope):
        library.export(tags, tmp_path / "tags.csv", **scope)
        with (tmp_path / "tags.csv").open(encoding="utf-8-sig") as table:
            return {row["file"]: (row["state"], row["tag"]) for row in csv.DictReader(table)}

    rows = exported(library.tag())
    assert (len(rows), rows["beach.mp4"], rows["forest.mp4"]) == (
        5,
        ("ready", "sand"),
        ("ready", ""),
    )
    assert rows["broken.mp4"][0] in ("failed", "skipped")
    assert set(exported([], tagged=footage / "day2")) == {"harbour.mp4", "market.mp4"}
