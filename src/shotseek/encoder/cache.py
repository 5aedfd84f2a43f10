"""Keeps one conversion of each checkpoint in the user's cache folder."""

import hashlib
import os
import shutil
from pathlib import Path

from platformdirs import user_cache_path

from shotseek.encoder import weights
from shotseek.encoder.converted import FORMAT, Converted
from shotseek.errors import ModelMissing

# Tells backup tools, and our own walk, to pass the folder by.
CACHE_TAG = b"Signature: 8a477f597d28d172789f06886806bc55\n"


def converted(source: Path | None, progress: weights.Progress, *, download: bool) -> Converted:
    """The conversion of the checkpoint in `source`, or of the default model, made if need be."""
    root = Path(os.environ.get("SHOTSEEK_CACHE") or user_cache_path("shotseek")).absolute()
    name = weights.MODEL.rpartition("/")[2] if source is None else _fingerprint(source)
    target = root / "models" / f"{name}-{FORMAT}"
    if not target.is_dir():
        source = source or weights.from_hub(progress, download=download)
        try:
            _convert_once(source, target, progress)
        except OSError as error:
            raise ModelMissing(
                f"The model could not be converted into {root} ({error}). "
                "Set SHOTSEEK_CACHE to a folder that you can write to, with 300 MB free."
            ) from error
    return Converted.read(target)


def _fingerprint(source: Path) -> str:
    """Changes when the files do, and costs no read of them."""
    paths = [weights.checked(source).resolve() / name for name in weights.FILES]
    marks = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(ascii(marks).encode()).hexdigest()[:16]


def _convert_once(source: Path, target: Path, progress: weights.Progress) -> None:
    from filelock import FileLock

    from shotseek.encoder.convert import convert

    target.parent.mkdir(parents=True, exist_ok=True)
    (target.parent / "CACHEDIR.TAG").write_bytes(CACHE_TAG)
    with FileLock(target.with_name(f"{target.name}.lock")):
        if target.is_dir():
            return
        progress("Preparing the model for this machine (once)")
        draft = target.with_name(f"{target.name}.draft")
        draft.mkdir(exist_ok=True)
        try:
            convert(source, draft, eight_bit=True)
            for path in draft.iterdir():
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
            draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
