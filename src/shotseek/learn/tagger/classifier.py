"""The product's tagger, as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.estimator import BagEstimator
from shotseek.learn.tagger.blend import fit_blend
from shotseek.learn.tagger.model import CHUNK_ROWS, Tagger, sigmoid
from shotseek.learn.tagger.problem import pose
from shotseek.learn.tagger.reading import choose_views, fit_reader, sample_of
from shotseek.learn.tagger.readouts import Names
from shotseek.learn.tagger.thresholds import best_f1_threshold, recall_threshold
from shotseek.learn.tagger.views import View


class BagClassifier(BagEstimator):
    """Tags bags, and says which of their instances earn each tag."""

    def __init__(
        self,
        *,
        channels: Sequence[tuple[int, int]] | None = None,
        recall: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.channels = channels
        self.recall = recall
        self.random_state = random_state

    def fit(
        self,
        bags: BagsLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        names: ArrayLike | None = None,
    ) -> Self:
        packed, labels = self._training(bags, y, unknowns=True)
        channels = self.channels or [(0, self.n_features_in_)]
        labels = np.where((labels == 0).any(axis=0), labels, labels == 1).astype(np.float32)
        problem = pose(labels, groups, np.random.default_rng(self.random_state))
        named = []
        if names is not None:
            vectors = np.asarray(names, np.float32)
            used = np.flatnonzero(vectors.any(axis=0))
            view = View.fit(sample_of(packed), int(used[0]), int(used[-1]) + 1, "given")
            directions = vectors[:, view.start : view.stop].T
            named = [
                Names(
                    view, 0.25 * directions / ((view(sample_of(packed)) @ directions).std() + 1e-9)
                )
            ]
        hinted = [np.concatenate([part(c) for c in packed.chunks(CHUNK_ROWS)]) for part in named]
        hints = np.zeros((len(packed.instances), labels.shape[1]), np.float32)
        fits = [
            fit_reader(v, packed, hints, problem) for v in choose_views(packed, channels, problem)
        ]
        moments = np.dstack([fit.moments for fit in fits] + hinted)
        columns = np.dstack([packed.max(moments), *(w for fit in fits for w in fit.wholes)])
        blend = fit_blend(columns, labels)
        self.held_out_ = sigmoid(blend.logits(columns))
        self.thresholds_ = np.array(
            [
                best_f1_threshold(p)
                if self.recall is None or not (t == 1).any()
                else recall_threshold(p[t == 1], self.recall)
                for p, t in zip(self.held_out_.T, labels.T, strict=True)
            ]
        )
        locating = blend.weights[:, : moments.shape[2]].copy()
        locating[:, 0] += 2
        self.tagger_ = Tagger(
            self.n_features_in_,
            tuple(fit.reader for fit in fits),
            tuple(named),
            blend.weights,
            blend.biases,
            locating.astype(np.float32),
            self.thresholds_,
        )
        return self

    def predict_proba(self, bags: BagsLike) -> Floats:
        return self.tagger_.score(self._unseen(bags)).probabilities

    def _scores(self, bags: Bags) -> Floats:
        return self.tagger_.score(bags).logits
