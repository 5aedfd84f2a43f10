"""Pictures as files, at a size to look at or to search with."""

import io

from PIL import Image

from shotseek.values.pictures import RGB

SIDE = 1280
"""Enough for a box of a fifth of the picture to fill the encoder."""


def to_jpeg(picture: RGB) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=90)
    return file.getvalue()


def to_png(picture: RGB) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG", compress_level=1)
    return file.getvalue()
