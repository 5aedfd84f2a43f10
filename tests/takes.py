"""Takes of made-up scenes in which every frame is different, and copies of their frames."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZE = (256, 192)


@cache
def backdrop(seed, size=SIZE):
    """Blotches at several scales, as in a photograph."""
    chance = np.random.default_rng(seed)
    layers = [
        Image.fromarray(chance.integers(0, 256, (cells, cells, 3), np.uint8))
        for cells in (4, 9, 20, 48)
    ]
    mean = np.mean([layer.resize(size, Image.Resampling.BICUBIC) for layer in layers], axis=0)
    return ((mean - 128) * 2 + 128).clip(30, 230).astype(np.uint8)


def shot(scene, seconds, take=0):
    """A fixed camera, and a ball that never retraces its path. Each take has another path."""
    picture = Image.fromarray(backdrop(scene))
    x = 60 + 17 * seconds
    y = 60 + 55 * take + 14 * np.sin(3 * seconds)
    mask = Image.new("L", (4 * SIZE[0], 4 * SIZE[1]))
    ImageDraw.Draw(mask).circle((4 * x, 4 * y), 4 * 16, fill=255)
    picture.paste("white", mask=mask.reduce(4))
    return np.array(picture)


def cropped(picture, left=0.15, top=0.02, right=0.05, bottom=0.18):
    height, width = picture.shape[:2]
    rows = slice(round(top * height), round((1 - bottom) * height))
    return picture[rows, round(left * width) : round((1 - right) * width)]


def mirrored(picture):
    return np.ascontiguousarray(picture[:, ::-1])


def graded(picture):
    return (20 + 220 * (picture / 255) ** 1.5 * (1.05, 1, 0.8)).clip(0, 255).astype(np.uint8)


def scaled(picture, size=(150, 112)):
    return np.array(Image.fromarray(picture).resize(size, Image.Resampling.LANCZOS))


def letterboxed(picture):
    return np.pad(picture, ((40, 40), (0, 0), (0, 0)))


def pillarboxed(picture):
    return np.pad(picture, ((0, 0), (60, 60), (0, 0)))


def branded(picture):
    picture = picture.copy()
    height, width = picture.shape[:2]
    picture[height // 25 : height // 6, -width // 5 : -width // 25] = (255, 255, 0)
    return picture


def subtitled(picture, line=0.92):
    image = Image.fromarray(picture)
    font = ImageFont.load_default(image.height * 0.07)
    place = image.width / 2, image.height * line
    outline = {"stroke_width": 1, "stroke_fill": "black"}
    ImageDraw.Draw(image).text(place, "Where did this come from?", "white", font, "ms", **outline)
    return np.array(image)


def save(picture, file, **options):
    Image.fromarray(picture).save(file, **options)
    return file
