"""Sample clips: pans and zooms over photographs that scikit-image ships.

Its documentation credits each one: all are CC0, public domain or free of known restrictions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from shotseek.errors import ShotseekError
from shotseek.media.stills import read_still, resize
from shotseek.media.writing import write_video
from shotseek.values.pictures import RGB

_RATE, _SHOT_FRAMES = 24, 48
_SIZE = (640, 360)
# Each photograph, and where its subject lies as fractions of width and height.
_PHOTOS = {
    "cat": ("chelsea.png", 0.5, 0.5),
    "coffee": ("coffee.png", 0.5, 0.45),
    "rocket": ("rocket.jpg", 0.5, 0.6),
    "astronaut": ("astronaut.png", 0.45, 0.3),
    "coins": ("coins.png", 0.5, 0.5),
    "galaxies": ("hubble_deep_field.jpg", 0.5, 0.5),
    "photographer": ("camera.png", 0.5, 0.35),
    "grass": ("grass.png", 0.5, 0.5),
}
TAGS = ("cat", "coffee", "rocket")
_LABELLED = (
    "cat coins rocket",
    "astronaut coffee cat",
    "galaxies rocket photographer",
    "coffee grass coins",
    "photographer cat galaxies",
    "rocket astronaut coffee",
    "grass cat astronaut",
    "galaxies photographer coffee",
    "coins grass rocket",
)
_UNLABELLED = ("astronaut cat coins", "coffee galaxies rocket", "photographer coins grass")


@dataclass(frozen=True)
class DemoFootage:
    folder: Path
    labels: Path
    """Says which tags some clips have, and not when."""
    unlabelled: tuple[Path, ...]


def make_demo_footage(folder: Path) -> DemoFootage:
    """Clips that are already in `folder` are kept."""
    package = find_spec("skimage")
    if package is None or package.origin is None:
        raise ShotseekError(
            "The demo's photographs come with scikit-image. "
            "Install shotseek with its `demo` extra, or run: pip install scikit-image"
        )
    photos = Path(package.origin).parent / "data"
    folder.mkdir(parents=True, exist_ok=True)
    clips = {}
    for number, subjects in enumerate((*_LABELLED, *_UNLABELLED), 1):
        clip = clips[subjects] = folder / f"clip-{number:02}.mp4"
        if not clip.exists():
            chance = np.random.default_rng(number)
            frames = (frame for name in subjects.split() for frame in _shot(photos, name, chance))
            write_video(clip.with_suffix(".unfinished"), frames, _RATE)
            clip.with_suffix(".unfinished").replace(clip)
    rows = [
        f"{clips[subjects].name},{';'.join(name for name in subjects.split() if name in TAGS)}\n"
        for subjects in _LABELLED
    ]
    labels = folder / "demo-labels.csv"
    labels.write_text("path,tags\n" + "".join(rows), "utf-8")
    return DemoFootage(folder, labels, tuple(clips[subjects] for subjects in _UNLABELLED))


def _shot(photos: Path, subject: str, chance: np.random.Generator) -> Iterator[RGB]:
    name, *focus = _PHOTOS[subject]
    photo = read_still(photos / name)
    # Enlarged, so that a window on whole pixels moves smoothly.
    extent = np.array([1280, round(1280 * photo.shape[0] / photo.shape[1])])
    photo = resize(photo, (int(extent[0]), int(extent[1])))
    widest = np.array(_SIZE) * (extent / _SIZE).min()
    zooms = chance.uniform(0.65, 1, 2)
    centres = (focus + chance.uniform(-0.08, 0.08, (2, 2))) * extent
    halves = zooms[:, None] * widest / 2
    centres = centres.clip(halves, extent - halves)
    first, last = np.hstack([centres - halves, centres + halves])
    for left, top, right, bottom in np.linspace(first, last, _SHOT_FRAMES).round().astype(int):
        yield resize(photo[top:bottom, left:right], _SIZE)
