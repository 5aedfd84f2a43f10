"""Segmentation and region features beside scikit-image and SciPy doing the same work.

    python benchmarks/regions.py [--rounds N]

Both sides get the same photographs, at the size at which shotseek describes keyframes, on one
thread. They take turns, and each round gives one ratio.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy import fft, sparse
from skimage import data
from skimage.color import rgb2gray, rgb2hsv
from skimage.filters import gabor_kernel
from skimage.segmentation import felzenszwalb
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from shotseek.describe.regions import MIN_SIZES, SCALES, describe_regions, segmented
from shotseek.media.stills import pack, unpack
from shotseek.vision.gabor import FREQUENCIES, ORIENTATIONS
from shotseek.vision.segmentation import segment

PHOTOS = (data.astronaut, data.chelsea, data.coffee, data.rocket, data.immunohistochemistry)
KERNELS = [
    gabor_kernel(frequency, turn * np.pi / ORIENTATIONS, dtype=np.complex64)
    for frequency in FREQUENCIES
    for turn in range(ORIENTATIONS)
]
MARGIN = max(max(kernel.shape) for kernel in KERNELS) // 2


def our_segments(picture):
    return segment(picture, SCALES, MIN_SIZES)


def our_features(picture):
    return describe_regions(picture, our_segments(picture))


def peer_segments(picture):
    return [felzenszwalb(picture, k, 0.8, size) for k, size in zip(SCALES, MIN_SIZES, strict=True)]


@cache
def kernel_spectra(shape):
    """The peer at its best: one forward transform a picture, and the kernels' kept."""
    spectra = []
    for kernel in KERNELS:
        padded = np.pad(kernel, [(0, n - k) for n, k in zip(shape, kernel.shape, strict=True)])
        spectra.append(fft.fft2(np.roll(padded, [-(k // 2) for k in kernel.shape], (0, 1))))
    return np.stack(spectra)


def peer_features(picture):
    height, width = picture.shape[:2]
    grey = rgb2gray(picture).astype(np.float32)
    grey = np.pad(grey - grey.mean(), MARGIN, "symmetric")
    shape = tuple(map(fft.next_fast_len, grey.shape))
    responses = fft.ifft2(fft.fft2(grey, shape) * kernel_spectra(shape))
    energies = np.abs(responses[:, MARGIN : MARGIN + height, MARGIN : MARGIN + width]) ** 2
    energies = np.ascontiguousarray(energies.reshape(len(KERNELS), -1).T)
    # Plain bins, which are less work than our interpolated ones.
    bins = np.minimum(rgb2hsv(picture) * 4, 3).astype(int).reshape(-1, 3) @ (16, 4, 1)
    features = []
    for labels in map(np.ravel, peer_segments(picture)):
        sizes = np.bincount(labels)[:, None]
        colours = np.bincount(labels * 64 + bins, minlength=64 * len(sizes)).reshape(-1, 64)
        members = sparse.csr_array((np.ones(len(labels), "f"), (labels, np.arange(len(labels)))))
        features.append((colours / sizes, members @ energies / sizes))
    return features


def seconds(function: Callable, pictures: Sequence[np.ndarray]) -> float:
    start = time.perf_counter()
    for picture in pictures:
        function(picture)
    return (time.perf_counter() - start) / len(pictures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    pictures = [segmented(unpack(pack(photo())))[0] for photo in PHOTOS]
    agreement = [
        adjusted_rand_score(theirs.ravel(), ours.ravel())
        for picture in pictures
        for theirs, ours in zip(peer_segments(picture), our_segments(picture), strict=True)
    ]
    print(f"Adjusted Rand index: least {min(agreement):.4f} of {len(agreement)} (target 0.99)")
    for name, *sides in (
        ("Three-scale segmentation", our_segments, peer_segments),
        ("Segmentation, histograms and Gabor energies", our_features, peer_features),
    ):
        with threadpool_limits(1):
            # The first round loads kernels and builds filters.
            times = np.array([[seconds(f, pictures) for f in sides] for _ in range(rounds + 1)])[1:]
        ratios, (ours, theirs) = times[:, 1] / times[:, 0], np.median(times, axis=0) * 1000
        print(
            f"{name}: {np.median(ratios):.1f}x faster ({ratios.min():.1f} to {ratios.max():.1f}; "
            f"target 10x), {ours:.1f} ms a picture against {theirs:.0f}"
        )


if __name__ == "__main__":
    main()
