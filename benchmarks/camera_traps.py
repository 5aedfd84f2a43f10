"""Clips such as a fixed camera makes: mostly empty, and now and then a small, brief visitor.

A site is one frame of the shared footage, with sensor noise, drifting light and a swaying patch.
A visitor is cut from its box in `objects`, and crosses part of the picture.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotseek.media.frames import frame_at
from shotseek.media.stills import read_still, resize
from shotseek.media.writing import write_video

SIZE, RATE, SECONDS = (640, 360), 8, 8
VISIT_SECONDS = 1.5
HEIGHTS = (0.14, 0.22)
ANIMALS = ("blackswan", "camel", "cows")
SITE_CLIPS = (*ANIMALS, *[None] * 5)


@dataclass(frozen=True)
class Trap:
    path: Path
    site: int
    animal: str | None
    arrives: float


def cut_outs(data: Path, animal: str) -> list[np.ndarray]:
    with (data / "objects/boxes.csv").open(encoding="utf-8") as file:
        boxes = [line for line in csv.DictReader(file) if line["object"] == animal]
    return [
        read_still(data / "objects" / box["path"])[y : y + h, x : x + w]
        for box in boxes
        for x, y, w, h in [[int(box[side]) for side in "xywh"]]
    ]


def frames(
    scene: np.ndarray, visitor: np.ndarray | None, arrives: float, chance: np.random.Generator
) -> Iterator[np.ndarray]:
    noises = chance.normal(0, 2, (5, *scene.shape)).astype(np.float32)
    light, drift = chance.uniform(0.75, 1.1), chance.uniform(-0.01, 0.01)
    row, column = chance.integers(0, 280), chance.integers(0, 540)
    if visitor is not None:
        height = round(SIZE[1] * chance.uniform(*HEIGHTS))
        width = round(height * visitor.shape[1] / visitor.shape[0])
        visitor = resize(visitor, (width, height))[:, :: chance.choice([-1, 1])]
        down, across = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        alpha = (5 * (1.05 - (down**4 + across**4) ** 0.25)).clip(0, 1)[..., None]
        top, left = chance.integers(80, SIZE[1] - height), chance.integers(0, SIZE[0] - width - 150)
    for number in range(RATE * SECONDS):
        time, frame = number / RATE, scene.astype(np.float32)
        bush = frame[row : row + 80, column : column + 100]
        bush[:] = np.roll(bush, round(2 * np.sin(4 * time)), axis=1)
        if visitor is not None and 0 <= time - arrives < VISIT_SECONDS:
            at = left + round(100 * (time - arrives))
            under = frame[top : top + height, at : at + width]
            under += alpha * (visitor - under)
        yield (frame * (light + drift * time) + noises[number % 5]).clip(0, 255).astype(np.uint8)


def write_traps(data: Path, folder: Path, sites: int) -> list[Trap]:
    looks = {animal: cut_outs(data, animal) for animal in ANIMALS}
    places = np.random.default_rng(0).permutation(sorted((data / "activities").glob("*/*.mp4")))
    traps = []
    for site in range(sites):
        scene = resize(frame_at(places[site], 1), SIZE)
        for number, animal in enumerate(SITE_CLIPS):
            chance = np.random.default_rng([site, number])
            path = folder / f"site{site:02}" / f"IMG_{number:04}.mp4"
            traps.append(Trap(path, site, animal, chance.uniform(0, SECONDS - VISIT_SECONDS)))
            if not path.exists():
                visitor = animal and looks[animal][site % len(looks[animal])]
                path.parent.mkdir(parents=True, exist_ok=True)
                write_video(path, frames(scene, visitor, traps[-1].arrives, chance), RATE)
    return traps
