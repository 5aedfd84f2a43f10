"""The product's tagger, as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.errors import UsageError
from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.estimator import BagEstimator
from shotseek.learn.tagger.fitting import fit_tagger
from shotseek.learn.tagger.model import logit, sigmoid
from shotseek.learn.tagger.problem import pose


class BagClassifier(BagEstimator):
    """Tags bags with calibrated probabilities, and says which instances earn each tag.

    P-C2B relevance seeds a classifier of instances. Its scores, those of several classifiers of
    whole bags and those of the tags' names are blended on five inner folds.

    Args:
        channels: The `(start, stop)` column ranges of separate descriptions of an instance.
            By default all columns are one channel.
        recall: Set each tag's threshold to find this share of its bags, not for the best F1.

    Attributes:
        tagger_: The fitted model. It goes to and from plain arrays, and needs only NumPy.
        held_out_: (bags, tags) probabilities from read-outs that had not seen the bag's fold.
        thresholds_: The probability from which each tag of a label matrix is predicted. With one
            label for each bag, or one column and no `recall`, the likelier answer is predicted.
    """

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
        """Learn from bags whose instances are in order of time, if they have one.

        Args:
            y: A label for each bag, or a matrix of 1 (yes), 0 (no) and NaN (unknown). A column
                with no 0 is learned from its positives, against the unknown bags.
            groups: A label for each bag. The inner folds never part the bags of a group.
            names: (tags, features), a vector for each tag's name in the instances' own space.
        """
        if self.recall is not None and not 0 < self.recall <= 1:
            raise UsageError(f"recall is {self.recall}. Make it above 0 and at most 1, as in 0.95.")
        packed, labels = self._training(bags, y, unknowns=True)
        if len(packed) < 2:
            raise UsageError("One bag is too few to learn from. Add bags with and without the tag.")
        channels = self._checked_channels()
        problem = pose(labels, groups, np.random.default_rng(self.random_state))
        self.tagger_, self.held_out_ = fit_tagger(packed, problem, channels, names, self.recall)
        self.thresholds_ = self.tagger_.thresholds
        return self

    def predict_proba(self, bags: BagsLike) -> Floats:
        """Shape (bags, classes). Rows sum to 1 where each bag has one label."""
        unseen = self._unseen(bags)
        probabilities = sigmoid(self.tagger_.score(unseen).logits)
        return probabilities if self.multilabel_ else probabilities / probabilities.sum(1)[:, None]

    def relevance(self, bags: BagsLike) -> list[Floats]:
        """For each bag, (instances, classes) weights whose columns sum to 1."""
        unseen = self._unseen(bags)
        return unseen.split(self.tagger_.score(unseen).relevance)

    def _scores(self, bags: Bags) -> Floats:
        logits = self.tagger_.score(bags).logits
        if not self.multilabel_ or (len(self.classes_) == 1 and self.recall is None):
            return logits
        return logits - logit(self.thresholds_)

    def _checked_channels(self) -> list[tuple[int, int]]:
        width = self.n_features_in_
        ranges = np.array([(0, width)] if self.channels is None else self.channels, dtype=object)
        if ranges.shape[1:] != (2,) or not all(0 <= a < b <= width for a, b in ranges):
            raise UsageError(
                f"channels is {self.channels!r}. Give (start, stop) ranges within 0 to {width}."
            )
        return [(int(start), int(stop)) for start, stop in ranges]
