"""A picture as a file that loses nothing."""

import io

from PIL import Image

from shotseek.values.pictures import RGB


def to_png(picture: RGB) -> bytes:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG", compress_level=1)
    return file.getvalue()
