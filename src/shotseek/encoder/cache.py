"""Keeps one conversion of each checkpoint in the user's cache folder."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from shotseek.encoder import runtime, weights
from shotseek.encoder.converted import FORMAT, Converted
from shotseek.errors import ModelMissing

# Tells backup tools, and our own walk, to pass the folder by.
_CACHE_TAG = b"Signature: 8a477f597d28d172789f06886806bc55\n"


def converted(source: Path | None, progress: weights.Progress, *, download: bool) -> Converted:
    """The conversion of the checkpoint in `source`, or of the default model, made if need be."""
    named = os.environ.get("SHOTSEEK_CACHE")
    root = Path(named or user_cache_path("shotseek", appauthor=False)).absolute() / "models"
    # Remembers the digest, so that a later load reads none of the weights.
    note = root / f"{'default' if source is None else _fingerprint(source)}.digest"
    with suppress(OSError, ValueError):
        if model := Converted.read(_folder(root, note.read_text(encoding="ascii"))):
            return model
    source = source or weights.from_hub(progress, download=download)
    digest = weights.digest(source)
    try:
        model = _convert_once(source, digest, _folder(root, digest), progress)
        note.write_text(digest, encoding="ascii")
    except OSError as error:
        raise ModelMissing(
            f"The model could not be converted into {root} ({error}). "
            "Set SHOTSEEK_CACHE to a folder that you can write to, with 700 MB free."
        ) from error
    return model


def _folder(root: Path, digest: str) -> Path:
    return root / f"{digest}-{FORMAT}{'-gpu' if runtime.gpu_provider() else ''}"


def _fingerprint(source: Path) -> str:
    """Changes when the files do, and costs no read of them."""
    paths = [weights.checked(source).resolve() / name for name in weights.FILES]
    marks = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(ascii(marks).encode()).hexdigest()[:16]


def _convert_once(source: Path, digest: str, target: Path, progress: weights.Progress) -> Converted:
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    (target.parent / "CACHEDIR.TAG").write_bytes(_CACHE_TAG)
    with FileLock(target.with_suffix(".lock")):
        if not Converted.read(target):
            progress("Preparing the model for this machine (once)")
            _replace(source, digest, target)
        model = Converted.read(target)
    assert model is not None, "it has just been written"
    return model


def _replace(source: Path, digest: str, target: Path) -> None:
    from shotseek.encoder.convert import convert

    draft = target.with_suffix(".draft")
    for leftover in (draft, target):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    try:
        convert(source, digest, draft, for_gpu=bool(runtime.gpu_provider()))
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
