import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from shotseek.encoder.siglip import Encoder
from shotseek.errors import ModelMissing
from tiny_model import write_checkpoint


def test_threads_that_load_together_convert_once(cache, tiny_model):
    steps = []
    with ThreadPoolExecutor(3) as pool:
        encoders = set(pool.map(lambda _: Encoder.load(tiny_model, steps.append), range(3)))
    assert len(steps) == len(encoders) == 1


def test_a_copy_of_the_weights_shares_their_conversion(cache, tiny_model, tmp_path):
    copy = shutil.copytree(tiny_model, tmp_path / "copy")
    assert Encoder.load(copy) == Encoder.load(tiny_model)


def test_other_weights_in_the_same_folder_get_another_digest(cache, tmp_path):
    first = Encoder.load(write_checkpoint(tmp_path / "model", seed=1)).digest
    assert Encoder.load(write_checkpoint(tmp_path / "model", seed=2)).digest != first


def test_a_conversion_that_lost_a_file_is_made_again(cache, tiny_model):
    folder = Encoder.load(tiny_model).model.folder
    (folder / "text.weights").write_bytes(b"cut short")
    assert Encoder.load(tiny_model).texts(["a dog"]).shape == (1, 64)


def test_a_later_load_imports_none_of_the_converter(encoder, tiny_model):
    script = (
        "import sys; from shotseek.encoder.siglip import Encoder;"
        "Encoder.load(sys.argv[1]).texts(['a dog']); print(*sys.modules)"
    )
    environment = os.environ | {"SHOTSEEK_CACHE": str(encoder.model.folder.parents[1])}
    output = subprocess.check_output([sys.executable, "-c", script, tiny_model], env=environment)
    imported = set(output.decode().split())
    assert "onnxruntime" in imported
    assert not imported & {"onnx", "huggingface_hub", "safetensors", "torch"}


def test_a_missing_file_is_named(cache, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "spiece.model").unlink()
    with pytest.raises(ModelMissing, match=r"has no spiece\.model"):
        Encoder.load(folder)


@pytest.mark.parametrize("name", ["config.json", "spiece.model", "model.safetensors"])
@pytest.mark.parametrize("content", [b"", b"{}", b"<html>Not found</html>"])
def test_a_damaged_checkpoint_leaves_no_conversion(cache, tiny_model, tmp_path, name, content):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / name).write_bytes(content)
    with pytest.raises(ModelMissing, match="no SigLIP checkpoint"):
        Encoder.load(folder)
    assert not [path for path in cache.iterdir() if path.is_dir()]


def test_a_cache_that_cannot_be_written_names_the_setting(tiny_model, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SHOTSEEK_CACHE", str(tmp_path / "file"))
    with pytest.raises(ModelMissing, match="SHOTSEEK_CACHE"):
        Encoder.load(tiny_model)
