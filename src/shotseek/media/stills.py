"""Still pictures: reading people's files, and the small ones that a library stores."""

import io
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from shotseek.errors import Damaged, Unsupported, cannot_read
from shotseek.media.geometry import STORED_SIDE, fit
from shotseek.values.pictures import RGB

MAX_PIXELS = 250_000_000
STORED_BYTES = 14_000
_QUALITIES = (80, 65, 50, 35, 20)
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
_BACKDROP = (255, 255, 255, 255)

# Pillow's own limit is below what a 200-megapixel phone writes.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS


def read_still(source: str | os.PathLike[str] | bytes, *, longest: int | None = None) -> RGB:
    """The picture as a viewer shows it: upright, in sRGB, with white behind transparency."""
    with _opened(source) as image:
        if longest:
            image.draft(None, fit(image.size, 2 * longest))
        ImageOps.exif_transpose(image, in_place=True)
        shown = _to_srgb(image)
        return np.array(shown.resize(fit(shown.size, longest), Image.Resampling.BICUBIC))


def read_still_header(source: Path | bytes) -> tuple[tuple[int, int], str, datetime | None]:
    """The size as displayed, the format's name, and when the picture was taken."""
    with _opened(source) as image:
        exif = image.getexif()
        turned = exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # Pillow has already turned the size of a TIFF.
        size = image.size[::-1] if turned and image.format != "TIFF" else image.size
        stamp = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
        taken = None
        with suppress(ValueError):
            taken = datetime.strptime(str(stamp), "%Y:%m:%d %H:%M:%S")
        return size, str(image.format).lower(), taken


def pack(picture: RGB) -> bytes:
    """A JPEG of at most STORED_SIDE pixels a side. Busy pictures give up quality to stay small."""
    image = Image.fromarray(picture)
    image = image.resize(fit(image.size, STORED_SIDE), Image.Resampling.BICUBIC)
    for quality in _QUALITIES:
        packed = io.BytesIO()
        image.save(packed, "JPEG", quality=quality, optimize=True)
        if packed.tell() <= STORED_BYTES:
            break
    return packed.getvalue()


def unpack(data: bytes) -> RGB:
    """The picture that `pack` stored."""
    try:
        with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
            return np.array(image)
    except OSError as error:
        raise Damaged("A stored picture is damaged. Run `shotseek status --check`.") from error


def resize(picture: RGB, size: tuple[int, int]) -> RGB:
    """Stretch to (width, height), bicubic and antialiased."""
    return np.array(Image.fromarray(picture).resize(size, Image.Resampling.BICUBIC))


@contextmanager
def _opened(source: str | os.PathLike[str] | bytes) -> Iterator[Image.Image]:
    name = "The picture" if isinstance(source, bytes) else os.fspath(source)
    too_large = f"{name}: it has over {MAX_PIXELS // 10**6} million pixels. Use a smaller copy."
    try:
        with warnings.catch_warnings(action="ignore"), _identify(source) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Unsupported(too_large)
            yield image
    except Image.DecompressionBombError as error:
        raise Unsupported(too_large) from error
    except UnidentifiedImageError as error:
        raise Unsupported(
            f"{name}: not a JPEG, PNG, WebP, TIFF, HEIC, AVIF, BMP or GIF. Convert it to one."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error) as error:
        if isinstance(error, OSError) and error.errno:
            raise cannot_read(name, error) from error
        raise Damaged(f"{name}: damaged ({error}). Use another copy.") from error


def _identify(source: str | os.PathLike[str] | bytes) -> Image.Image:
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    with suppress(UnidentifiedImageError):
        return Image.open(file, formats=_FORMATS)
    from pillow_heif import register_heif_opener  # Slow to import, and seldom needed.

    register_heif_opener()
    return Image.open(file, formats=["HEIF"])


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Pillow clips deep greys where it should scale them.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    elif image.mode == "F":
        image = Image.fromarray(
            (np.nan_to_num(np.asarray(image)).clip(0, 1) * 255).astype(np.uint8)
        )
    if image.has_transparency_data:
        backdrop = Image.new("RGBA", image.size, _BACKDROP)
        image = Image.alpha_composite(backdrop, image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        # A broken profile is no reason to refuse the picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            managed = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
            image = managed or image
    return image if image.mode == "RGB" else image.convert("RGB")
