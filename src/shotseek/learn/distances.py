"""Distances between instances, and from instances to bags."""

import numpy as np

from shotseek.learn.bags import Floats


def squared_distances(left: Floats, right: Floats) -> Floats:
    """Shape (left, right). Centre the vectors first: far from zero, the sum loses its digits."""
    squares: Floats = left @ right.T
    squares *= -2
    squares += np.einsum("ij,ij->i", left, left)[:, None]
    squares += np.einsum("ij,ij->i", right, right)
    return np.maximum(squares, 0, out=squares)


def gaussian(squares: Floats, gamma: float) -> Floats:
    """The Gaussian kernel of squared distances."""
    # The floor keeps out subnormal numbers, which slow every later product a hundredfold.
    kernel: Floats = np.maximum(squares * -float(gamma), -30)
    return np.exp(kernel, out=kernel)


def spread(vectors: Floats) -> float:
    """The mean squared distance between two of the vectors, or 1 where all are the same."""
    return 2 * float(vectors.var(axis=0, dtype=np.float64).sum()) or 1.0


def inverse_deviations(values: Floats) -> Floats:
    """One over each column's deviation, and 0 for a column that varies only by rounding."""
    deviations = values.std(axis=0)
    varies = deviations > 1e-6 * np.abs(values).max(axis=0) + 1e-20
    return np.where(varies, 1 / np.where(varies, deviations, 1), 0).astype(values.dtype)
