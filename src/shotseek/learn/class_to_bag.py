"""The parameterised class-to-bag distance of Wang, Nie, Huang and Yang 2011."""

from collections.abc import Iterator
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.errors import UsageError
from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.distances import inverse_deviations
from shotseek.learn.estimator import BagEstimator
from shotseek.learn.logistic import logistic_rules
from shotseek.learn.nearest import BLOCK, nearest_among, nearest_in_bags
from shotseek.learn.relevance import learn_relevance

# Instances times bags. The paper has 86 million, and this many take 4 GB in single precision.
MOST_DISTANCES = 10**9
# The distances rise and fall together, so the rule needs a weak penalty to use their differences.
RULE_COST = 10.0
NEAREST = 3


class ClassToBag(BagEstimator):
    """P-C2B: eqs. 1 to 8 and Algorithm 1, exactly as written.

    The paper gives no decision rule, and the nearest class is often no better than chance. Eq. 3
    has a term for each training bag of a class. Here each class gets a logistic regression on two
    numbers from every class: the mean of those terms, and the mean of the three smallest. Bags
    with no label count as one more class, evenly weighted. A training bag's own term is left out.

    Attributes:
        relevance_: For each training bag, its (instances, classes) significance coefficients. A
            column sums to 1 where the bag has that class, and is 0 elsewhere.
        objective_: For each class, eq. 5 at the random start and after each step.
        lambda_: Each class's last λ. NaN for a class with no bags.
    """

    def __init__(self, alpha: float = 0.01, *, random_state: int | None = 0) -> None:
        self.alpha = alpha
        self.random_state = random_state

    def fit(self, bags: BagsLike, y: ArrayLike) -> Self:
        alpha: object = self.alpha
        if not (isinstance(alpha, Real) and 0 < float(alpha) < np.inf):
            raise UsageError(f"alpha is {alpha!r}. Make it a positive number, such as 0.01.")
        packed, labels = self._training(bags, y)
        if len(packed.instances) * len(packed) > MOST_DISTANCES:
            raise UsageError(
                f"{len(packed.instances):,} instances in {len(packed):,} bags need more than "
                f"{MOST_DISTANCES:,} distances. Use fewer bags, or BagClassifier, which samples."
            )
        self.centre_ = packed.instances.mean(axis=0, dtype=float).astype(packed.instances.dtype)
        self.bags_ = packed = packed.holding(packed.instances - self.centre_)
        self.labels_ = labels
        nearest = nearest_among(packed)
        self._learn_relevance(nearest)
        self._learn_rule(nearest)
        return self

    def distances(self, bags: BagsLike) -> Floats:
        """Eq. 3, shape (bags, classes): the P-C2B distance from each class to each bag."""
        return self._weighted(self._unseen(bags), np.concatenate(self.relevance_))

    def plain_distances(self, bags: BagsLike) -> Floats:
        """Eq. 2, shape (bags, classes): the C2B distance, in which every instance counts once."""
        return self._weighted(self._unseen(bags), self.labels_[self.bags_.owners])

    def _learn_relevance(self, nearest: Floats) -> None:
        rng = np.random.default_rng(self.random_state)
        sides = np.hstack([self.labels_, 1 - self.labels_]).astype(np.float64)
        sums = [nearest[start : start + BLOCK] @ sides for start in range(0, len(nearest), BLOCK)]
        within, between = np.hsplit(np.concatenate(sums), 2)
        relevance = np.zeros(within.shape)
        self.objective_: list[Floats] = [np.array([np.nan]) for _ in self.classes_]
        for k in np.flatnonzero(self.labels_.any(axis=0)):
            members = self.labels_[:, k] == 1
            rows = self.bags_.rows(members)
            draws = rng.exponential(size=len(rows))
            inside = Bags.of_sizes(draws, self.bags_.sizes[members])
            start = draws / inside.sum(draws)[inside.owners]
            solution = learn_relevance(within[rows, k], between[rows, k], inside, self.alpha, start)
            relevance[rows, k] = solution.weights
            self.objective_[k] = np.array(solution.objective)
        self.relevance_ = self.bags_.split(relevance)
        self.lambda_ = np.array([steps[-1] for steps in self.objective_])

    def _learn_rule(self, nearest: Floats) -> None:
        values = self._rule_inputs(nearest, leave_out=True)
        centre, scale = values.mean(axis=0), inverse_deviations(values)
        coefficients, intercepts = logistic_rules(
            (values - centre) * scale, self.labels_, RULE_COST
        )
        self.coef_ = coefficients * scale[:, None]
        self.intercept_ = intercepts - centre @ self.coef_

    def _rule_inputs(self, nearest: Floats, *, leave_out: bool = False) -> Floats:
        """For each class, the mean of eq. 3's terms and the mean of the smallest few."""
        terms: list[list[Floats]] = [[] for _ in range(len(self.classes_) + 1)]
        for bag, rows in enumerate(self.bags_.split(nearest)):
            if classes := np.flatnonzero(self.labels_[bag]).tolist():
                own = self.relevance_[bag].T[classes].astype(rows.dtype) @ rows
            else:
                classes, own = [-1], rows.mean(axis=0, keepdims=True)
            if leave_out:
                own[:, bag] = np.nan
            for k, term in zip(classes, own, strict=True):
                terms[k].append(term)
        # A class of one bag has no term left once that bag is left out.
        ordered = [np.sort(np.column_stack(found)) for found in terms if len(found) > 1]
        means = [np.nanmean(part[:, :few], axis=1) for part in ordered for few in (None, NEAREST)]
        return np.column_stack(means) if means else np.zeros((nearest.shape[1], 1))

    def _nearest(self, bags: Bags) -> Iterator[Floats]:
        """Eq. 1 from every training instance, for a few of the bags at a time."""
        for chunk in bags.chunks(BLOCK):
            yield nearest_in_bags(
                self.bags_.instances, chunk.holding(chunk.instances - self.centre_)
            )

    def _weighted(self, bags: Bags, weights: Floats) -> Floats:
        return np.concatenate([nearest.T @ weights for nearest in self._nearest(bags)])

    def _scores(self, bags: Bags) -> Floats:
        values = np.concatenate([self._rule_inputs(nearest) for nearest in self._nearest(bags)])
        scores: Floats = values @ self.coef_ + self.intercept_
        return scores
