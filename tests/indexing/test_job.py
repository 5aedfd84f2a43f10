import shutil
import threading

import numpy as np
import pytest

from shotseek import Library, ModelMissing, UsageError
from shotseek.indexing import survey
from tiny_model import write_checkpoint


def described(library):
    """Each moment's id, with its meaning vector."""
    with library._store.snapshot() as snapshot:
        meaning = snapshot.column("meaning")
        return {snapshot.hit_id(r): meaning[r].tolist() for r in np.flatnonzero(snapshot.live)}


def test_a_model_that_arrives_later_needs_no_source(tmp_path, footage, tiny_model, library):
    drive = shutil.copytree(footage, tmp_path / "drive")
    with Library(tmp_path / "late", model=tmp_path / "no-weights") as late:
        (warning,) = late.index(drive).warnings
        assert "without the meaning channel" in warning
        assert late.search(like=f"{drive / 'beach.mp4'}@3")[0].path.name == "beach.mp4"
        with pytest.raises(ModelMissing):
            late.search("a beach")
    shutil.rmtree(drive)
    with Library(tmp_path / "late", model=tiny_model) as late:
        late.index()
        assert described(late) == described(library)


def test_other_weights_replace_every_vector(library, tmp_path):
    before = described(library)
    with Library(library.folder, model=write_checkpoint(tmp_path / "other", seed=1)) as other:
        assert other.index().warnings
        after = described(other)
    assert after.keys() == before.keys()
    assert all(after[moment] != before[moment] for moment in before)


def test_the_number_of_workers_changes_nothing(empty_library, footage, library):
    empty_library.index(footage, workers=5)
    assert described(empty_library) == described(library)


def test_a_stale_scan_is_redone_under_the_same_ids(library, monkeypatch):
    before = described(library)
    monkeypatch.setattr(survey, "RECIPE", "newer")
    assert library.index().added == 4
    assert described(library) == before
    assert library.check() == []


def test_neighbours_are_stored_once_asked_for_and_then_kept(library, footage):
    moments = library.status().moments
    library.index(footage, neighbours=True)
    assert library.index(footage).added == 0
    with library._store.snapshot() as snapshot:
        assert snapshot.live.sum() > 2 * library.status().moments == 2 * moments


def test_a_stopped_run_is_carried_on(empty_library, footage, library, monkeypatch):
    monkeypatch.setattr("shotseek.indexing.progress._REPORT_SECONDS", 0)
    stop = threading.Event()
    first = empty_library.index(footage, progress=lambda p: p.moments and stop.set(), stop=stop)
    assert first.stopped
    assert first.added + empty_library.index().added == 4
    assert described(empty_library) == described(library)


def test_only_the_chosen_channels_are_made(empty_library, footage):
    with pytest.raises(UsageError, match="smell"):
        empty_library.index(footage, channels="color,smell")
    empty_library.index(footage, channels="Colour, texture")
    assert empty_library.status().channels == {"meaning": 0, "color": 1, "texture": 1, "layout": 0}


@pytest.mark.parametrize("harm", ["delete", "truncate", "flip"])
@pytest.mark.parametrize("name", ["pictures", "meaning", "texture", "signatures"])
def test_a_damaged_array_is_found_and_made_again(library, name, harm):
    before = described(library)
    with library._store.snapshot() as snapshot:
        path = snapshot.columns[name].path
    library.close()
    data = path.read_bytes()
    path.unlink()
    if harm != "delete":
        path.write_bytes(data[:40] if harm == "truncate" else bytes([data[0] ^ 1]) + data[1:])
    if harm != "truncate":
        assert name in library.check()[0]
    library.index()
    assert library.check() == []
    assert described(library) == before
    assert set(library.status().channels.values()) == {1}


def test_a_damaged_keyframe_is_found_and_taken_again(library):
    before = described(library)
    with library._store.writer() as writer, writer.transaction():
        writer.db.execute("UPDATE pictures SET data = x'00' WHERE id = 2")
    assert "Stored pictures" in library.check()[0]
    assert library.index().added == 1
    assert library.check() == []
    assert described(library) == before
