"""Pictures, boxes, and the pictures that a moment stores."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RGB: TypeAlias = "NDArray[np.uint8]"
"""An upright sRGB picture with square pixels, of shape (height, width, 3)."""

Box: TypeAlias = tuple[int, int, int, int]
"""x, y, width and height, in pixels of the picture as displayed."""

Area: TypeAlias = tuple[float, float, float, float]
"""x, y, width and height, as fractions of the picture."""

WHOLE: Area = (0.0, 0.0, 1.0, 1.0)


class Role(IntEnum):
    KEYFRAME = 0
    MOTION = 1
    """A crop of what moved before a fixed camera."""
    NEIGHBOUR = 2
    """A frame half a second from the keyframe (Souvannavong et al. 2004, section 4.2)."""


@dataclass(frozen=True)
class Picture:
    role: Role
    time: float
    area: Area
    data: bytes
