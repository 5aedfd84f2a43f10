import pytest

from shotseek.encoder.siglip import Encoder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache folder."""
    monkeypatch.setenv("SHOTSEEK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "models"


@pytest.fixture(scope="session")
def encoder(tmp_path_factory, tiny_model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOTSEEK_CACHE", str(tmp_path_factory.mktemp("cache")))
        return Encoder.load(tiny_model)
