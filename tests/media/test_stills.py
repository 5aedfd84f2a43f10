import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from shotseek.errors import Damaged, Unreadable, Unsupported
from shotseek.media import stills
from videos import scene


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_picture_shot_sideways_is_read_upright(kind):
    upright = scene(1)
    exif = Image.Exif()
    exif[0x112] = 6
    data = saved(Image.fromarray(np.rot90(upright)), kind, exif=exif)
    assert np.abs(stills.read_still(data) - upright.astype(int)).mean() < 8
    assert stills.read_still_header(data)[0] == (160, 120)


def test_heic_is_read():
    file = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(scene(1))).save(file, quality=90)
    assert np.abs(stills.read_still(file.getvalue()) - scene(1).astype(int)).mean() < 8


@pytest.mark.parametrize(
    ("image", "kind", "shown"),
    [
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "TIFF", (255, 0, 0)),
        (Image.new("I;16", (8, 8), 0x8000), "PNG", (128, 128, 128)),
        (Image.new("RGBA", (8, 8), (0, 0, 255, 0)), "PNG", (255, 255, 255)),
        (Image.new("L", (8, 8), 40), "PNG", (40, 40, 40)),
    ],
)
def test_every_kind_of_pixel_becomes_rgb(image, kind, shown):
    assert tuple(stills.read_still(saved(image, kind))[0, 0]) == shown


def test_stored_pictures_are_small_and_never_enlarged():
    noise = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
    assert len(stills.pack(noise)) <= stills.STORED_BYTES
    assert stills.unpack(stills.pack(noise)).shape == (216, 384, 3)
    assert stills.unpack(stills.pack(scene(1))).shape == (120, 160, 3)


def test_bad_pictures_are_refused_by_cause(tmp_path, monkeypatch):
    png = saved(Image.fromarray(scene(1)), "PNG")
    for source, error in (
        (b"text", Unsupported),
        (png[:300], Damaged),
        (tmp_path / "no.png", Unreadable),
    ):
        with pytest.raises(error):
            stills.read_still(source)
    monkeypatch.setattr(stills, "MAX_PIXELS", 1000)
    with pytest.raises(Unsupported, match="pixels"):
        stills.read_still(png)
