"""Generated footage with texture, and the things that happen to it between cuts."""

import numpy as np

from shotseek.scan.shots import join_shots, span_transitions
from shotseek.scan.source import probe
from shotseek.scan.span import scan_span
from videos import scene

WIDTH, HEIGHT = 256, 144


def landscape(seed, width=WIDTH, height=HEIGHT):
    """Rectangles of two sizes, so that the picture has detail as well as layout."""
    fine = [
        [scene((seed, x, y), (64, 48)) for x in range(width // 64 + 1)]
        for y in range(height // 48 + 1)
    ]
    texture = np.vstack([np.hstack(row) for row in fine])[:height, :width]
    return (0.7 * scene(seed, (width, height)) + 0.3 * texture).astype(np.uint8)


def take(seed, frames, speed=0.4):
    """A pan of `speed` pixels a frame, as an array of frames."""
    wide = landscape(seed, WIDTH + 64 + int(speed * frames))
    return np.array([wide[:, (left := int(speed * n)) : left + WIDTH] for n in range(frames)])


def mix(old, new, shares):
    """Shares hold a number, or a picture of numbers, for each frame."""
    shares = np.reshape(shares, (*np.shape(shares), 1, 1, 1)[:4])
    return (old * (1 - shares) + new * shares).astype(np.uint8)


def shots_of(path):
    source = probe(path)
    return join_shots(path, source, [span_transitions(path, span) for span in source.spans])


def moments_of(path, neighbours=False):
    spans = probe(path).spans
    return [moment for span in spans for moment in scan_span(path, span, neighbours).moments]
