"""Pictures at a size to look at."""

import io

from PIL import Image

from shotseek.values.pictures import RGB

SIDE = 1280


def to_jpeg(picture: RGB) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=90)
    return file.getvalue()
