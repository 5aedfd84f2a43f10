"""Kernel ridge regression on landmarks, in closed form, for all tags at once."""

import numpy as np
from scipy.linalg import cholesky, get_lapack_funcs
from scipy.sparse import csr_array

from shotseek.learn.bags import Bags, Floats
from shotseek.learn.distances import squared_distances
from shotseek.learn.tagger.readouts import likeness

RANK = 384
# Bags are left out in runs of at most this many instances: the cost is cubic in it.
LONGEST_RUN = 48


def kernel_basis(landmarks: Floats, gamma: float = 1.0) -> Floats:
    """Takes kernel values against the landmarks to features whose products are the kernel.

    This is Nyström's method. Past `RANK` landmarks it keeps only about their leading components,
    since the penalty would suppress the others.
    """
    exact = landmarks.astype(np.float64)
    kernel = likeness(squared_distances(exact, exact), gamma)
    kernel[np.diag_indices_from(kernel)] += 1e-3 * gamma
    if len(kernel) <= RANK:
        return whitener(kernel).astype(np.float32)
    span = kernel @ np.random.default_rng(0).standard_normal((len(kernel), RANK))
    overlaps = span.T @ span
    span = span @ whitener(overlaps + 1e-12 * np.trace(overlaps) * np.eye(RANK))
    return (span @ whitener(span.T @ kernel @ span)).astype(np.float32)


def whitener(gram: Floats) -> Floats:
    """`W` such that `W @ W.T` is the inverse of `gram`."""
    upper = cholesky(gram, check_finite=False)
    inverse: Floats = get_lapack_funcs("trtri", (upper,))(upper)[0]
    return inverse


def gram_of(features: Floats) -> Floats:
    return (features.T @ features).astype(np.float64)


def penalised(gram: Floats, penalty: float) -> Floats:
    """The whitener of a ridge problem."""
    # The floor covers the rounding of a single-precision Gram matrix of very many rows.
    floor = 1e-6 * float(np.trace(gram))
    return whitener(gram + (penalty + floor) * np.eye(len(gram))).astype(np.float32)


def leave_out_operator(bags: Bags) -> csr_array:
    """Takes a fit's residuals to those that each bag would have had, were it left out.

    That is `(I - H)⁻¹` for each bag's own block `H` of the hat matrix. The instances are
    whitened features, whose products make that matrix.
    """
    values, lefts, rights = [], [], []
    for _, rows in bags.runs(LONGEST_RUN).by_size:
        blocks = bags.instances[rows]
        inverses = np.linalg.inv(np.eye(rows.shape[1], dtype=np.float32) - blocks @ blocks.mT)
        values.append(inverses.ravel())
        lefts.append(np.broadcast_to(rows[:, :, None], inverses.shape).ravel())
        rights.append(np.broadcast_to(rows[:, None, :], inverses.shape).ravel())
    return csr_array((np.concatenate(values), (np.concatenate(lefts), np.concatenate(rights))))
