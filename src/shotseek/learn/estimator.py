"""What every bag classifier has in common."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from shotseek.learn.bags import Bags, BagsLike, Floats, as_bags
from shotseek.learn.labels import as_labels


class BagEstimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier whose samples are (instances, features) arrays.

    Labels are one for each bag, or a 0/1 matrix with a column for each class.
    """

    def class_scores(self, bags: BagsLike) -> Floats:
        """Shape (bags, classes), even for two classes. Above zero means present."""
        return self._scores(self._unseen(bags))

    def decision_function(self, bags: BagsLike) -> Floats:
        """`class_scores`, but with two classes one number, which is positive for the second."""
        scores = self.class_scores(bags)
        binary = not self.multilabel_ and len(self.classes_) == 2
        return scores[:, 1] - scores[:, 0] if binary else scores

    def predict(self, bags: BagsLike) -> NDArray[Any]:
        """Labels in the form that `fit` was given."""
        scores = self.class_scores(bags)
        return (scores > 0).astype(int) if self.multilabel_ else self.classes_[scores.argmax(1)]

    def _scores(self, bags: Bags) -> Floats:
        raise NotImplementedError

    def _training(
        self, bags: BagsLike, labels: ArrayLike, *, unknowns: bool = False
    ) -> tuple[Bags, Floats]:
        packed = as_bags(bags)
        checked = as_labels(labels, len(packed), unknowns=unknowns)
        self.classes_: NDArray[Any] = np.array(checked.classes)
        self.multilabel_ = checked.multilabel
        self.n_features_in_: int = packed.instances.shape[1]
        return packed, checked.matrix

    def _unseen(self, bags: BagsLike) -> Bags:
        check_is_fitted(self)
        return as_bags(bags, self.n_features_in_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.input_tags.two_d_array = False
        return tags
