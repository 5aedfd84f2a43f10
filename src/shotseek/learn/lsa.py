"""Latent semantic analysis of term counts (Souvannavong et al. 2004, section 3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.arrays import Floats, unit
from shotseek.errors import UsageError

# Smaller eigenvalues, as a share of the largest, are the rounding of float32 sums.
_NOISE = 1e-6


@dataclass(frozen=True, eq=False)
class LatentSpace:
    """The leading left singular vectors `U_L`, of shape (terms, factors), and their values.

    With `idf`, a count is replaced by its square root times the term's inverse document
    frequency. Without, counts are used raw, as in the paper.
    """

    vectors: Floats
    values: Floats
    idf: Floats | None = None

    @classmethod
    def fit(cls, counts: ArrayLike, factors: int, *, raw: bool = False) -> Self:
        """Decompose (documents, terms) counts. There are no more factors than their rank."""
        documents = np.asarray(counts, np.float32)
        usable = documents.ndim == 2 and documents.size and 0 <= documents.min() <= documents.max()
        if factors < 1 or not usable or np.isinf(documents.max()):
            raise UsageError(
                "A latent space needs 1 or more factors, and finite counts of 0 or more, of shape "
                f"(documents, terms). It was given {factors} and shape {documents.shape}."
            )
        if raw:
            return cls(*_decompose(documents, factors))
        # A soft count below 1 is that fraction of an occurrence.
        frequency = np.minimum(documents, 1).sum(axis=0)
        idf = np.log((len(documents) + 1) / (frequency + 0.5))
        return cls(*_decompose(unit(np.sqrt(documents) * idf), factors), idf)

    def weigh(self, counts: ArrayLike) -> Floats:
        """The vector `q` that counts stand for."""
        values = np.asarray(counts, np.float32)
        return values if self.idf is None else np.sqrt(values) * self.idf

    def project(self, counts: ArrayLike) -> Floats:
        """`p = U_Lᵀ q` (eq. 3). Its first k values are the projection of size k."""
        return self.weigh(counts) @ self.vectors


def _decompose(documents: Floats, factors: int) -> tuple[Floats, Floats]:
    """By way of the smaller Gram matrix, which is several times faster than a direct SVD."""
    few = len(documents) < documents.shape[1]
    values, vectors = np.linalg.eigh(documents @ documents.T if few else documents.T @ documents)
    kept = np.flatnonzero(values > _NOISE * values[-1])[::-1][:factors]
    leading = documents.T @ vectors[:, kept] / np.sqrt(values[kept]) if few else vectors[:, kept]
    return np.ascontiguousarray(leading, np.float32), np.sqrt(values[kept])
