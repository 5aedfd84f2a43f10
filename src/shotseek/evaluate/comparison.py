"""Table 1 of Wang et al. 2011: every method, on five folds, by five measures."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from shotseek.errors import ShotseekError, UsageError
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.baselines.frames import FrameSVM, TransductiveSVM
from shotseek.learn.baselines.manifold import SmlStandIn
from shotseek.learn.baselines.sets import MiGraph, MimlSvmPlus
from shotseek.learn.class_to_bag import ClassToBag
from shotseek.learn.distances import inverse_deviations, spread
from shotseek.learn.estimator import BagEstimator
from shotseek.learn.metrics import Measures, measure
from shotseek.learn.tagger.classifier import BagClassifier

METHODS: dict[str, type[BagEstimator]] = {
    "SVM": FrameSVM,
    "TSVM": TransductiveSVM,
    "SML-stand-in": SmlStandIn,
    "miGraph": MiGraph,
    "MIMLSVM+": MimlSvmPlus,
    "P-C2B": ClassToBag,
    "BagClassifier": BagClassifier,
}
LABELLED_SHARES = (0.8, 0.5)


@dataclass(frozen=True)
class Experiment:
    """Methods learn from `given` and are judged by `truth`. Both are (bags, classes).

    `labelled` is the share of each bag's frames that `given` comes from.
    """

    features: str
    labelled: float
    bags: Bags
    given: Floats
    truth: Floats
    folds: Indices
    groups: Indices | None = None
    standardise: bool = False


@dataclass(frozen=True)
class Row:
    """Each measure's mean and standard deviation over the folds."""

    features: str
    labelled: float
    method: str
    mean: Measures
    deviation: Measures


def chosen_methods(names: str | None) -> list[str]:
    """From a list with commas, in any case. None means all."""
    if names is None:
        return list(METHODS)
    wanted = {name.strip().lower() for name in names.split(",")}
    if unknown := sorted(wanted - {name.lower() for name in METHODS}):
        raise UsageError(f"No method is called {unknown[0]!r}. Choose from {', '.join(METHODS)}.")
    return [name for name in METHODS if name.lower() in wanted]


def partial_labels(frames: Bags, share: float, rng: np.random.Generator) -> Floats:
    """Each bag's labels, from a random share of its frames. `frames` holds each frame's labels."""
    owners = frames.owners
    shuffled = np.lexsort((rng.random(len(owners)), owners))
    places = np.arange(len(owners)) - frames.offsets[owners]
    seen = places < np.maximum(np.round(share * frames.sizes), 1)[owners]
    return frames.max(frames.instances[shuffled] * seen[:, None])


def compare(experiment: Experiment, methods: Sequence[str]) -> Iterator[Row]:
    """A row for each method, as soon as it is known."""
    folds = np.unique(experiment.folds)
    tuned: dict[int, FrameSVM] = {}
    for method in methods:
        results = []
        for fold in folds.tolist():
            estimator = METHODS[method]()
            # The two share one search of the paper's grid, which takes most of the time.
            if isinstance(estimator, FrameSVM) and fold in tuned:
                estimator.set_params(betas=[tuned[fold].beta_], costs=[tuned[fold].cost_])
            results += _measures(estimator, experiment, fold)
            if isinstance(estimator, FrameSVM):
                tuned[fold] = estimator
        values = np.array([astuple(result) for result in results])
        mean, deviation = (Measures(*part.tolist()) for part in (values.mean(0), values.std(0)))
        yield Row(experiment.features, experiment.labelled, method, mean, deviation)


def _measures(estimator: BagEstimator, experiment: Experiment, fold: int) -> list[Measures]:
    """None for a fold in which no bag has a label to rank."""
    held = experiment.folds == fold
    bags, given, truth = experiment.bags, experiment.given[~held], experiment.truth[held]
    if not isinstance(estimator, BagClassifier):
        bags = _scaled(bags, bags.take(~held).instances, experiment.standardise)
    grouped = experiment.groups is not None and has_fit_parameter(estimator, "groups")
    extras = {"groups": np.asarray(experiment.groups)[~held]} if grouped else {}
    # A class that every training bag has cannot be learned, and is always predicted.
    learnable = ~given.all(axis=0)
    if not given[:, learnable].any():
        raise ShotseekError(
            "There are too few labelled bags for five folds. Add more of each class."
        )
    estimator.fit(bags.take(~held), given[:, learnable], **extras)
    scores = np.full(truth.shape, np.finfo(np.float32).max, np.float64)
    scores[:, learnable] = estimator.class_scores(bags.take(held))
    if truth.shape[1] == 1:
        truth, scores = np.hstack([1 - truth, truth]), np.hstack([-scores, scores])
    return [measure(truth, scores, scores > 0)] if truth.any() else []


def _scaled(bags: Bags, training: Floats, standardise: bool) -> Bags:
    """To a mean squared distance of 1, which is the middle of the paper's grid for β."""
    factor = inverse_deviations(training) if standardise else np.ones_like(training[0])
    return bags.holding(bags.instances * (factor / spread(training * factor) ** 0.5))
