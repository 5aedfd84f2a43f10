"""Concept detection by nearest neighbours (Souvannavong et al. 2004, section 5.2)."""

from collections.abc import Sequence
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from shotseek.arrays import Floats, unit
from shotseek.errors import UsageError
from shotseek.learn.labels import as_labels
from shotseek.learn.projection import mean_precision

Variant = Literal["sum", "normalised", "signed"]

_BLOCK = 256  # Shots at a time, so that memory follows the training set and not its square.
_JUDGED = 2000  # The most training shots on which weights are compared.


class NeighbourConcepts(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Scores each concept by the similarities of the nearest shots that have it (eq. 6).

    A row of `X` is a shot's channels side by side, `channel_sizes` wide; one channel by default.
    Similarity is their cosines times `weights` (eq. 4), all 1 by default. With "learn", each
    concept takes the weights that best rank the training shots, each held out with its group.

    The variant "normalised" divides by the neighbours' summed similarity, and "signed" counts
    those without the concept against it. Labels are one for each shot, or a 0/1 matrix.
    """

    def __init__(
        self,
        neighbours: int = 20,
        *,
        variant: Variant = "sum",
        channel_sizes: Sequence[int] | None = None,
        weights: Sequence[float] | Literal["learn"] | None = None,
    ) -> None:
        self.neighbours = neighbours
        self.variant = variant
        self.channel_sizes = channel_sizes
        self.weights = weights

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Shots of one source share a value in `groups`, which matters only to "learn"."""
        shots = validate_data(self, X, dtype=np.float32)
        self.sizes_ = np.array(
            [shots.shape[1]] if self.channel_sizes is None else self.channel_sizes
        )
        self._check_settings()
        labels = as_labels(y, len(shots))
        self.classes_, self.multilabel_ = labels.classes, labels.multilabel
        self.shots_, self.labels_ = self._unit_channels(shots), labels.matrix
        if isinstance(self.weights, str):
            self.weights_ = self._learn_weights(np.arange(len(shots)) if groups is None else groups)
        else:
            given = np.ones(len(self.sizes_)) if self.weights is None else self.weights
            self.weights_ = np.tile(np.asarray(given, np.float32), (len(self.classes_), 1))
        return self

    def class_scores(self, X: ArrayLike) -> Floats:
        """The detection scores, of shape (shots, concepts)."""
        scores, _ = self._detect(X)
        return scores

    def decision_function(self, X: ArrayLike) -> Floats:
        """`class_scores`, but with two classes one number, which is positive for the second."""
        scores = self.class_scores(X)
        binary = not self.multilabel_ and len(self.classes_) == 2
        return scores[:, 1] - scores[:, 0] if binary else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The best class, or each concept that holds most of the neighbours' similarity."""
        scores, margins = self._detect(X)
        return (margins > 0).astype(int) if self.multilabel_ else self.classes_[scores.argmax(1)]

    def _check_settings(self) -> None:
        if self.neighbours < 1 or self.variant not in get_args(Variant):
            raise UsageError(
                f"Cannot use {self.neighbours} neighbours with the variant {self.variant!r}. "
                f"Give 1 or more, and one of {get_args(Variant)}."
            )
        if self.sizes_.sum() != self.n_features_in_ or self.sizes_.min() < 1:
            raise UsageError(
                f"X has {self.n_features_in_} columns, which channel_sizes {self.channel_sizes} "
                "do not divide up. Give each channel's width."
            )
        named = self.weights is None or (isinstance(self.weights, str) and self.weights == "learn")
        if not named and np.asarray(self.weights).shape != self.sizes_.shape:
            raise UsageError(
                f"The weights are {self.weights!r}. Give one for each of the "
                f'{len(self.sizes_)} channels, or "learn".'
            )

    def _unit_channels(self, shots: Floats) -> Floats:
        return np.hstack([unit(part) for part in np.hsplit(shots, np.cumsum(self.sizes_)[:-1])])

    def _detect(self, X: ArrayLike) -> tuple[Floats, Floats]:
        check_is_fitted(self)
        shots = self._unit_channels(validate_data(self, X, dtype=np.float32, reset=False))
        found = np.empty((2, len(shots), len(self.classes_)), np.float32)
        for weights in np.unique(self.weights_, axis=0):
            concepts = (self.weights_ == weights).all(axis=1)
            found[..., concepts] = self._vote(shots, weights)[..., concepts]
        return found[0], found[1]

    def _vote(
        self, shots: Floats, weights: Floats, groups: tuple[NDArray[Any], ...] | None = None
    ) -> Floats:
        """The variant's scores, then signed ones. `groups` label `shots` and the training set."""
        count = min(self.neighbours, len(self.shots_))
        votes = np.empty((2, len(shots), len(self.classes_)), np.float32)
        for start in range(0, len(shots), _BLOCK):
            block = slice(start, start + _BLOCK)
            similar = (shots[block] * np.repeat(weights, self.sizes_)) @ self.shots_.T
            if groups:
                similar[groups[0][block, None] == groups[1]] = -np.inf
            nearest = np.argpartition(similar, -count, axis=1)[:, -count:]
            near = np.nan_to_num(np.take_along_axis(similar, nearest, axis=1), neginf=0)
            summed = np.einsum("sn,snc->sc", near, self.labels_[nearest])
            total = near.sum(axis=1, keepdims=True)
            votes[1, block] = 2 * summed - total
            votes[0, block] = {
                "sum": summed,
                "normalised": summed / np.where(total == 0, 1, total),
                "signed": votes[1, block],
            }[self.variant]
        return votes

    def _learn_weights(self, groups: ArrayLike) -> Floats:
        sources = np.asarray(groups)
        if sources.shape != (len(self.shots_),):
            raise UsageError(f"There are {len(self.shots_)} shots. Give a group for each.")
        each = np.eye(len(self.sizes_), dtype=np.float32)
        # Equal weights come first, so that they win ties.
        candidates = np.vstack([each.sum(axis=0), 1 + each, 1 + 4 * each, each])
        candidates *= len(each) / candidates.sum(axis=1, keepdims=True)
        judged = np.random.default_rng(0).permutation(len(sources))[:_JUDGED]
        quality = [
            mean_precision(
                self._vote(self.shots_[judged], weights, (sources[judged], sources))[0].T,
                self.labels_[judged].T,
            )
            for weights in candidates
        ]
        return np.asarray(candidates[np.argmax(quality, axis=0)])
