"""High dynamic range (ITU-R BT.2100) brought down to an ordinary screen."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.values.pictures import RGB

PQ, HLG = 16, 18
HDR_CURVES = (PQ, HLG)
"""FFmpeg's numbers for the two transfer curves."""

_LEVELS = 4096
_WHITE_NITS = 203.0  # BT.2408's diffuse white.
_KNEE = 0.5
_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def tone_map(pixels: NDArray[Any], curve: int) -> RGB:
    """16-bit BT.2020 code values to 8-bit ones. Highlights roll off, and keep their hue."""
    light = np.maximum(_light(curve)[pixels >> 4] @ _TO_BT709.T, 0)
    peak = np.maximum(np.maximum(light[..., 0], light[..., 1]), np.maximum(light[..., 2], _KNEE))
    excess = peak - _KNEE
    rolled = _KNEE + (1 - _KNEE) * excess / (excess + 1 - _KNEE)
    light *= (rolled / peak * (_LEVELS - 1))[..., None]
    shown: RGB = _gamma()[light.astype(np.uint16)]
    return shown


@cache
def _light(curve: int) -> NDArray[np.float32]:
    """Displayed light for each code value, where 1 is diffuse white."""
    code = np.linspace(0, 1, _LEVELS)
    if curve == PQ:
        root = code ** (32 / 2523)
        ratio = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
        nits = 10_000 * ratio ** (8192 / 1305)
    else:
        upper = (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(code <= 0.5, code**2 / 3, upper) ** 1.2
    return np.asarray(nits / _WHITE_NITS, np.float32)


@cache
def _gamma() -> NDArray[np.uint8]:
    """The inverse of BT.1886, which is how ordinary video is encoded."""
    return np.asarray(np.rint(255 * np.linspace(0, 1, _LEVELS) ** (1 / 2.4)), np.uint8)
