"""Choosing a baseline's settings on five inner folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shotseek.arrays import Mask
from shotseek.errors import UsageError
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.folds import deal_folds


@dataclass(frozen=True)
class Trial:
    """Labelled bags, and those that each inner fold holds out."""

    bags: Bags
    labels: Floats
    held: list[Mask]

    def merit(self, scores: Floats, accuracy_weight: float = 1.0) -> float:
        """Of held-out (bags, classes) scores. Table 1 judges both their order and their sign."""
        precision = np.mean([_precision(self.labels[held], scores[held]) for held in self.held])
        return float(precision + accuracy_weight * ((scores > 0) == self.labels).mean())


def trial_of(bags: Bags, labels: Floats, groups: ArrayLike | None) -> Trial:
    folds = deal_folds(labels, groups, np.random.default_rng(0))
    return Trial(bags, labels, [folds == fold for fold in np.unique(folds)])


def sample_trial(trial: Trial, instances: int) -> Trial:
    """About as many whole bags as hold that many instances, from every fold alike."""
    share = instances / len(trial.bags.instances)
    if share >= 1:
        return trial
    rng = np.random.default_rng(0)
    drawn = [rng.permutation(np.flatnonzero(held)) for held in trial.held]
    chosen = np.concatenate([bags[: max(round(share * len(bags)), 4)] for bags in drawn])
    bags = thinned(trial.bags.take(chosen), instances)
    return Trial(bags, trial.labels[chosen], [held[chosen] for held in trial.held])


def thinned(bags: Bags, instances: int) -> Bags:
    """Every bag, with evenly spaced instances dropped until about that many are left in all."""
    counts: Indices = np.clip(
        np.round(bags.sizes * instances / len(bags.instances)).astype(np.intp), 1, bags.sizes
    )
    return Bags.of_sizes(bags.instances[bags.spaced_rows(np.arange(len(bags)), counts)], counts)


def checked_grid(name: str, values: Sequence[float]) -> list[float]:
    grid = np.atleast_1d(values)
    if grid.dtype.kind not in "if" or not grid.size or not (np.isfinite(grid) & (grid > 0)).all():
        raise UsageError(f"{name} is {values!r}. Give one or more positive numbers.")
    return sorted(grid.tolist())


def _precision(labels: Floats, scores: Floats) -> float:
    """Macro average precision. A search needs thousands, and scikit-learn checks each at length."""
    # Among equal scores the negatives come first, so a constant score earns nothing.
    ranked = np.take_along_axis(labels, np.lexsort((labels, -scores), axis=0), axis=0)
    precisions = np.cumsum(ranked, axis=0) / np.arange(1, len(ranked) + 1)[:, None]
    return float(((precisions * ranked).sum(axis=0) / np.maximum(ranked.sum(axis=0), 1)).mean())
