"""The `layout` channel: where the colours lie in a picture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shotseek.values.pictures import RGB

# As they come the moments are all positive, and the means dwarf the variances, so that every
# cosine is near 1. A fixed shift and gain, typical of footage, make the cosine a correlation.
_TYPICAL = np.array([0.42, 0.015], np.float32).reshape(2, 1, 1, 1)
_GAIN = np.array([1.0, 4.0], np.float32).reshape(2, 1, 1, 1)


class Layout:
    """Describes pictures by their 384 grid moments."""

    recipe = "grid-8x8-1"

    def __call__(self, pictures: Sequence[RGB]) -> dict[str, NDArray[np.float16]]:
        from shotseek.vision.grid import grid_moments  # A run with nothing new loads no Numba.

        moments = np.stack([grid_moments(picture) for picture in pictures])
        centred = (moments - _TYPICAL) * _GAIN
        return {"layout": centred.reshape(len(pictures), -1).astype(np.float16)}
