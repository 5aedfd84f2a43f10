"""The fitted space of a region channel, and the form in which its term counts are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats, unit
from shotseek.learn.dictionary import VisualDictionary
from shotseek.learn.lsa import LatentSpace

Terms = NDArray[np.uint8]

CHANNELS = ("color", "texture")
TERMS = 1024
FACTORS = 128
_STEPS = np.float32(16)
_CONTEXT = 0.35


def terms_column(channel: str) -> str:
    return f"{channel}.terms"


def space_name(channel: str) -> str:
    return f"{channel}.space"


def count_terms(dictionary: VisualDictionary, features: Floats, weights: Floats) -> Terms:
    """The square root of each term's count, in sixteenths, for regions that count `weights`.

    About a third of the terms occur in a picture, so a byte for each is as small as a sparse list.
    """
    terms = np.zeros(TERMS, np.uint8)
    counts = weights @ dictionary.memberships(features)
    terms[: len(counts)] = np.minimum(np.rint(np.sqrt(counts) * _STEPS), 255)
    return terms


def counts_of(terms: Terms) -> Floats:
    return np.asarray(np.square(terms / _STEPS))


@dataclass(frozen=True, eq=False)
class RegionSpace:
    dictionary: VisualDictionary
    latent: LatentSpace

    @classmethod
    def fit(cls, dictionary: VisualDictionary, terms: Terms) -> Self:
        return cls(dictionary, LatentSpace.fit(counts_of(terms), FACTORS))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        latent = LatentSpace(arrays["vectors"], arrays["values"], arrays["idf"])
        return cls(VisualDictionary(arrays["terms"]), latent)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "terms": self.dictionary.terms,
            "vectors": self.latent.vectors,
            "values": self.latent.values,
            "idf": np.asarray(self.latent.idf),
        }

    def project(self, terms: Terms) -> NDArray[np.float16]:
        """Stored vectors, (pictures, FACTORS). A small library leaves the last factors at zero."""
        latent = self.latent.project(counts_of(terms))
        return np.pad(latent, ((0, 0), (0, FACTORS - latent.shape[1]))).astype(np.float16)

    def query(self, terms: Terms) -> Floats:
        """The vector of a picture from outside the library."""
        vector: Floats = self.project(terms[None])[0].astype(np.float32)
        factors = self.latent.vectors.shape[1]
        if factors < FACTORS:
            # The space of a few pictures is their span, in which any query would resemble them.
            # What it leaves out goes to a spare factor, where it lowers every cosine.
            weighed = self.latent.weigh(counts_of(terms))
            vector[factors] = np.sqrt(np.maximum(weighed @ weighed - vector @ vector, 0))
        return vector

    def box_query(self, box: Terms, picture: Terms) -> Floats:
        """The vector of a box in a picture from outside the library.

        The strongest factors tell scenes apart, and bury an object that stands on a new
        background, so they are damped. A share of the whole picture then restores the lead of
        shots that have both the object and its surroundings.
        """
        vectors = unit([self.query(box), self.query(picture)])
        spanned = vectors[:, : len(self.latent.values)]
        lengths = np.linalg.norm(spanned, axis=1, keepdims=True)
        spanned[:] = lengths * unit(spanned / np.sqrt(self.latent.values))
        return np.asarray(vectors[0] + _CONTEXT * vectors[1])
