"""SVM and transductive SVM, on frames that are given their clip's labels."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.arrays import Mask
from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.baselines.machines import Machine, fit_machine, held_out_scores
from shotseek.learn.baselines.tuning import Trial, checked_grid, sample_trial, thinned, trial_of
from shotseek.learn.distances import gaussian, squared_distances
from shotseek.learn.estimator import BagEstimator

PAPER_GRID = tuple(10.0**power for power in range(-5, 6))
CHUNK_ROWS = 2048
SWAP_ROUNDS = 5


class FrameSVM(BagEstimator):
    """A Gaussian-kernel SVM for each class. A bag takes the score of its best frame.

    One β from `betas` and one C from `costs` serve all classes. They are chosen on five inner
    folds of about `tuning_frames` frames, for average precision plus `accuracy_weight` times
    accuracy. The machines learn from about `max_frames`.
    """

    def __init__(
        self,
        betas: Sequence[float] = PAPER_GRID,
        costs: Sequence[float] = PAPER_GRID,
        *,
        tuning_frames: int = 500,
        max_frames: int = 5000,
        accuracy_weight: float = 1.0,
    ) -> None:
        self.betas = betas
        self.costs = costs
        self.tuning_frames = tuning_frames
        self.max_frames = max_frames
        self.accuracy_weight = accuracy_weight

    def fit(self, bags: BagsLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        packed, labels = self._training(bags, y)
        self.centre_ = packed.instances.mean(axis=0, dtype=np.float64)
        packed = thinned(packed, self.max_frames)
        packed = packed.holding(packed.instances - self.centre_)
        trial = sample_trial(trial_of(packed, labels, groups), self.tuning_frames)
        self.beta_, self.cost_ = self._tuned(trial)
        self.frames_, self.positive_ = packed.instances, labels[packed.owners] == 1
        kernel, costs = self._kernel(self.frames_), np.full(len(self.frames_), self.cost_)
        self.machines_ = [fit_machine(kernel, column, costs) for column in self.positive_.T]
        return self

    def _tuned(self, trial: Trial) -> tuple[float, float]:
        betas, costs = checked_grid("betas", self.betas), checked_grid("costs", self.costs)
        if len(betas) == len(costs) == 1:
            return betas[0], costs[0]
        bags = trial.bags
        squares = squared_distances(bags.instances, bags.instances)
        labels, folds = trial.labels[bags.owners], [held[bags.owners] for held in trial.held]
        merits = {}
        previous: Floats = np.empty(0)
        for beta in betas:
            kernel = gaussian(squares, beta)
            # From here on each frame resembles only itself, whatever β is.
            if previous.size and previous.mean() < 0.5 and np.allclose(kernel, previous, atol=1e-4):
                break
            previous = kernel
            path = held_out_scores(kernel, labels, folds, costs, balanced=False)
            for cost, scores in zip(costs, path, strict=True):
                merits[beta, cost] = trial.merit(bags.max(scores), self.accuracy_weight)
        return max(merits, key=merits.__getitem__)

    def _kernel(self, frames: Floats, others: Floats | None = None) -> Floats:
        others = self.frames_ if others is None else others
        return gaussian(squared_distances(frames, others), self.beta_)

    def _scores(self, bags: Bags) -> Floats:
        return self._best_frames(bags, self.frames_, self.machines_)

    def _best_frames(self, bags: Bags, frames: Floats, machines: list[Machine]) -> Floats:
        parts = []
        for chunk in bags.chunks(CHUNK_ROWS):
            kernel = self._kernel(chunk.instances - self.centre_, frames)
            parts.append(chunk.max(np.column_stack([machine(kernel) for machine in machines])))
        return np.concatenate(parts)


class TransductiveSVM(FrameSVM):
    """Joachims 1999: the frames to be classified also place the margin.

    So a bag's score depends on the bags that it is scored with. β and C are those of `FrameSVM`.
    """

    def _scores(self, bags: Bags) -> Floats:
        unlabelled = thinned(bags, self.max_frames // 4).instances - self.centre_
        frames = np.concatenate([self.frames_, unlabelled])
        kernel = self._kernel(frames, frames)
        machines = [
            _transduce(kernel, column, machine, self.cost_)
            for column, machine in zip(self.positive_.T, self.machines_, strict=True)
        ]
        return self._best_frames(bags, frames, machines)


def _transduce(kernel: Floats, positive: Mask, inductive: Machine, cost: float) -> Machine:
    """The kernel's first rows are the labelled frames. The rest keep their share of positives."""
    known = len(positive)
    scores = inductive(kernel[known:, :known])
    guessed = np.zeros(len(scores), bool)
    guessed[np.argsort(-scores)[: round(positive.mean() * len(scores))]] = True
    # At first, all the unlabelled frames together weigh less than one labelled frame.
    doublings = int(np.log2(len(guessed) * max(cost, 1))) + 1
    for unlabelled_cost in cost * 2.0 ** np.arange(-doublings, 1):
        costs = np.repeat([cost, unlabelled_cost], [known, len(guessed)])
        for _ in range(SWAP_ROUNDS):
            machine = fit_machine(kernel, np.concatenate([positive, guessed]), costs)
            swapped = _swaps(machine(kernel[known:]), guessed)
            if not swapped.any():
                break
            guessed ^= swapped
    return machine


def _swaps(scores: Floats, guessed: Mask) -> Mask:
    """Opposite pairs whose slacks are positive and sum to more than 2: a swap lowers the loss."""
    slacks = 1 - np.where(guessed, scores, -scores)
    worst = np.argsort(-slacks)
    worst = worst[slacks[worst] > 0]
    ups, downs = worst[guessed[worst]], worst[~guessed[worst]]
    pairs = np.array([ups[: len(downs)], downs[: len(ups)]])
    # The solver's own tolerance must not count as a gain.
    return np.isin(np.arange(len(scores)), pairs[:, slacks[pairs].sum(axis=0) > 2.001])
