import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from shotseek import Library
from sightings import add_clips, survey, write_table


@dataclass
class Survey:
    """Ninety clips, of which a table labels the first forty-five."""

    folder: Path
    table: Path
    truth: dict
    ids: dict
    library: Library | None = None

    @property
    def unlabelled(self):
        return list(self.truth)[45:]


@pytest.fixture(scope="session")
def _learned_survey(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    clips, truth = survey(90)
    rows = [(name, truth[name][0] or "none") for name in list(truth)[:45]]
    table = write_table(folder / "labels.csv", rows)
    with Library(folder / "library") as library:
        ids = add_clips(library, folder / "clips", clips)
        library.learn(table)
    return folder, table, truth, ids


@pytest.fixture
def learned(_learned_survey, tmp_path):
    folder, table, truth, ids = _learned_survey
    with Library(shutil.copytree(folder / "library", tmp_path / "learned")) as library:
        yield Survey(folder / "clips", table, truth, ids, library)
