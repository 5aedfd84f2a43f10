"""The grey pictures that tracing compares, and the details at which it compares them."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.values.pictures import RGB
from shotseek.vision.alignment import Detail
from shotseek.vision.bars import picture_windows
from shotseek.vision.spectrum import Windows, compose, spectrum

Luma: TypeAlias = NDArray[np.uint8]

SIDE = 256
"""Frames are read at this many pixels on their longer side."""

THUMBNAIL = Detail(size=20, blur=0.036)
"""As fine as a signature allows."""
ROUGH = Detail(size=32, blur=0.02)
MEDIUM = Detail(size=64, blur=0.0105)
FINE = Detail(size=96, blur=0.007)

_INSET: Windows = np.array([[0.025, 0.95], [0.025, 0.95]], np.float32)
_LUMA_WEIGHTS = np.array([0.299, 0.587, 0.114], np.float32)


def grey(picture: RGB) -> Luma:
    return (picture @ _LUMA_WEIGHTS + 0.5).astype(np.uint8)


def tints(picture: RGB) -> Floats:
    """The spectra of how red and how blue a picture is."""
    channels = spectrum(np.moveaxis(picture, 2, 0), MEDIUM.terms)
    return channels[::2] - channels[1:2]


@dataclass(frozen=True)
class Framing:
    """The part of a query's frames that is surely picture."""

    picture: Windows

    @classmethod
    def of(cls, luma: Luma) -> "Framing":
        return cls(picture_windows(luma)[-1])

    def view(self, luma: Luma, detail: Detail) -> Floats:
        return detail.view(spectrum(luma, detail.terms, self.picture), _INSET)

    def on_source(self, window: Windows) -> Windows:
        """Where a view lies on the source, given where the query's whole frame does."""
        return compose(compose(window, self.picture), _INSET)
