"""Seeded random mixes of what happens to footage between its source and a query."""

import io
import random
import string
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps


@dataclass(frozen=True)
class Changes:
    """Each change is drawn with probability one half. None means that it is left out."""

    crop: tuple[float, float, float, float] | None
    """Left, top, right and bottom: up to 20% of the width and up to 20% of the height go."""
    mirror: bool
    grade: tuple[float, float, float, tuple[float, ...]] | None
    """Gamma, contrast, saturation, and a gain for each of red, green and blue."""
    bars: float | None
    """The shape of the frame that the picture is fitted into."""
    logo: int | None
    subtitle: str | None
    scale: float | None
    quality: int | None

    @classmethod
    def draw(cls, chance: random.Random) -> "Changes":
        between = chance.uniform
        across, down = between(0, 0.2), between(0, 0.2)
        left, top = between(0, across), between(0, down)
        gains = tuple(between(0.85, 1.15) for _ in "rgb")
        words = [chance.choices(string.ascii_lowercase, k=chance.randint(2, 7)) for _ in range(6)]
        drawn = {
            "crop": (left, top, 1 - across + left, 1 - down + top),
            "grade": (1.4 ** between(-1, 1), between(0.75, 1.25), between(0.3, 1.5), gains),
            "bars": chance.choice([1.0, 4 / 3, 16 / 9, 2.39]),
            "logo": chance.getrandbits(32),
            "subtitle": " ".join(map("".join, words)),
            "scale": between(0.5, 1.5),
            "quality": chance.randint(30, 80),
        }
        kept = {name: value if chance.random() < 0.5 else None for name, value in drawn.items()}
        return cls(mirror=chance.random() < 0.5, **kept)

    def apply(self, picture: Image.Image) -> Image.Image:
        picture = picture.copy()
        if self.crop:
            picture = picture.crop(tuple(np.multiply(self.crop, picture.size * 2).round()))
        if self.mirror:
            picture = ImageOps.mirror(picture)
        if self.scale:
            picture = ImageOps.scale(picture, self.scale)
        if self.grade:
            picture = _graded(picture, *self.grade)
        if self.bars:
            width, height = picture.size
            frame = max(width, round(height * self.bars)), max(height, round(width / self.bars))
            picture = ImageOps.pad(picture, frame, color="black")
        if self.logo:
            _draw_logo(picture, random.Random(self.logo))
        if self.subtitle:
            _draw_subtitle(picture, self.subtitle)
        if self.quality:
            file = io.BytesIO()
            picture.save(file, "JPEG", quality=self.quality)
            picture = Image.open(file).convert("RGB")
        return picture


def _graded(
    picture: Image.Image, gamma: float, contrast: float, saturation: float, gains: tuple[float, ...]
) -> Image.Image:
    curve = (np.linspace(0, 1, 256) ** gamma - 0.5) * contrast + 0.5
    table = (np.outer(gains, curve).clip(0, 1) * 255).round().astype(int)
    return ImageEnhance.Color(picture).enhance(saturation).point(table.ravel().tolist())


def _draw_logo(picture: Image.Image, chance: random.Random) -> None:
    width, height = picture.size
    across, down = chance.uniform(0.1, 0.2) * width, chance.uniform(0.08, 0.16) * height
    left = chance.choice([0.03 * width, 0.97 * width - across])
    top = chance.choice([0.03 * height, 0.97 * height - down])
    draw = ImageDraw.Draw(picture)
    colour = tuple(chance.randrange(256) for _ in "rgb")
    draw.rounded_rectangle((left, top, left + across, top + down), down / 4, fill=colour)
    font = ImageFont.load_default(down * 0.7)
    draw.text((left + across / 2, top + down / 2), "TV", "white", font, anchor="mm")


def _draw_subtitle(picture: Image.Image, words: str) -> None:
    width, height = picture.size
    ImageDraw.Draw(picture).text(
        (width / 2, height * 0.93),
        words,
        "white",
        ImageFont.load_default(height * 0.06),
        anchor="ms",
        stroke_width=max(1, height // 200),
        stroke_fill="black",
    )
