import os
import sqlite3
from contextlib import closing

import pytest

from shotseek import Library, ShotseekError
from shotseek.store import format as library_format


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no mode bits")
def test_a_library_is_private(tmp_path):
    assert Library(tmp_path / "new").folder.stat().st_mode & 0o777 == 0o700


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "arrays").mkdir()
    (tmp_path / "arrays/mine.txt").write_text("mine")
    before, mode = contents(tmp_path), tmp_path.stat().st_mode
    with Library(tmp_path) as library:
        library.index()
    assert library.folder == Library(tmp_path).folder == tmp_path / "shotseek-library"
    assert contents(tmp_path).items() >= before.items()
    assert tmp_path.stat().st_mode == mode


def test_a_newer_library_is_refused_untouched(library):
    library.close()
    (library.folder / library_format.MARKER).write_text("99\n")
    before = contents(library.folder)
    with pytest.raises(ShotseekError, match="Upgrade shotseek"):
        Library(library.folder)
    assert contents(library.folder) == before


def test_a_migration_backs_up_first_and_survives_being_cut_short(library, monkeypatch):
    videos = library.videos()
    library.close()
    version = library_format.current_format()

    def step(db, fail):
        db.execute("CREATE TABLE decisions.added (x)")
        db.execute("UPDATE videos SET width = width + 1")
        if fail:
            db.commit()
            raise KeyboardInterrupt

    released = library_format.MIGRATIONS
    monkeypatch.setattr(library_format, "MIGRATIONS", [*released, lambda db: step(db, True)])
    with pytest.raises(KeyboardInterrupt):
        Library(library.folder)
    monkeypatch.setattr(library_format, "MIGRATIONS", [*released, lambda db: step(db, False)])
    assert [v.width for v in Library(library.folder).videos()] == [v.width + 1 for v in videos]
    backup = library.folder / f"backup-format-{version}" / "catalogue.db"
    with closing(sqlite3.connect(backup)) as db:
        assert set(db.execute("SELECT width FROM videos")) == {(videos[0].width,)}


def test_a_damaged_catalogue_gets_a_remedy(library):
    library.close()
    (library.folder / "catalogue.db").write_bytes(b"not a database" * 100)
    with pytest.raises(ShotseekError, match="Move it aside"):
        Library(library.folder)
