"""Where the published weights come from: a folder, the hub's cache, or the hub."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from shotseek.errors import ModelMissing

MODEL = "google/siglip-base-patch16-224"
CONFIG = "config.json"
VOCABULARY = "spiece.model"
TENSORS = "model.safetensors"
FILES = (CONFIG, VOCABULARY, TENSORS)

REMEDY = (
    f"Copy {', '.join(FILES)} from https://huggingface.co/{MODEL} into a folder, "
    "and name it with --model or SHOTSEEK_MODEL."
)

Progress = Callable[[str], None]


def checked(folder: Path) -> Path:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise ModelMissing(f"The model folder {folder} has no {' or '.join(missing)}. {REMEDY}")
    return folder


def digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for name in (TENSORS, VOCABULARY):
        try:
            with (folder / name).open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise ModelMissing(f"The model could not be read ({error}). {REMEDY}") from error
    return whole.hexdigest()[:16]


def from_hub(progress: Progress, *, download: bool) -> Path:
    """The folder of the default model, downloaded only if the hub's cache lacks it."""
    import huggingface_hub as hub

    cached = [hub.try_to_load_from_cache(MODEL, name) for name in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    if not download:
        raise ModelMissing(
            f"The model {MODEL} is not on this machine. Run `shotseek index` while online, "
            f"or do without a network: {REMEDY}"
        )
    try:
        # A download retries for a long time when offline. This one request does not.
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, CONFIG), timeout=5)
        progress(f"Downloading {MODEL} (813 MB, once)")
        paths = [hub.hf_hub_download(MODEL, name) for name in FILES]
    # The hub's client raises its transport's errors too, and they share no base class.
    except Exception as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelMissing(
            f"The model {MODEL} could not be downloaded ({cause}). Try again while online, "
            f"or do without a network: {REMEDY}"
        ) from error
    return Path(paths[0]).parent
