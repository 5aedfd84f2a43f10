import shutil

import numpy as np
import pytest

from shotseek import Library
from takes import SIZE, backdrop, letterboxed, save, shot
from videos import write_frames


def seconds(count, rate=25):
    return np.arange(count * rate) / rate


@pytest.fixture(scope="session")
def rushes(tmp_path_factory):
    """Scenes 1 to 4 in videos, scene 5 in a photo. Scene 1 has a second take, which is not here."""
    folder = tmp_path_factory.mktemp("rushes")
    black = [np.zeros((*SIZE[::-1], 3), np.uint8)] * 25
    write_frames(folder / "one.mp4", (shot(1, time) for time in seconds(8)))
    write_frames(folder / "two.mp4", (shot(2, time) for time in seconds(4, 30)), rate=30)
    write_frames(folder / "barred.mp4", (letterboxed(shot(3, time)) for time in seconds(2)))
    write_frames(folder / "leader.mp4", black + [shot(4, time) for time in seconds(2)])
    save(backdrop(5), folder / "photo.png")
    return folder


@pytest.fixture(scope="session")
def traced(tmp_path_factory, rushes):
    """A library over the rushes, which tests only read."""
    with Library(tmp_path_factory.mktemp("traced")) as library:
        assert not library.index(rushes, photos=True, channels="layout", workers=1).problems
        yield library


@pytest.fixture
def moved(tmp_path, rushes):
    """A library over a copy of the rushes, and that copy, for tests that change either."""
    folder = shutil.copytree(rushes, tmp_path / "drive")
    with Library(tmp_path / "library") as library:
        library.index(folder, photos=True, channels="layout", workers=1)
        yield library, folder
