"""The tagger's accuracy on long and single clips, beside two baselines on the same vectors.

    python benchmarks/tags.py DATA... [--libraries DIR]

Each DATA is a folder with labels.csv (path, label, group), such as `activities` or `workout`. It is
indexed into DIR/<its name>, unless it is there already. A long clip is the moments of four random
clips of one fold, and each clip is used in `PASSES` of them. Folds follow `group`, inner folds
too. Error is one minus macro average precision, averaged over the five test folds.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import average_precision_score, f1_score, precision_recall_curve

from shotseek import Library
from shotseek.encoder.siglip import Encoder
from shotseek.evaluate.labelled_footage import joined, labelled_footage, read_marks
from shotseek.learn import BagClassifier, FrameSVM, MeanFrameLogistic
from shotseek.learn.bags import Bags
from shotseek.learn.folds import deal_folds
from shotseek.tagging.learning import _phrases

PASSES = 3
NONSENSE = ["qx7", "tag b", "zorp", "k12", "class 4", "blick", "m3", "item f", "wug", "t09"]


@dataclass
class Task:
    bags: Bags
    frame_labels: np.ndarray
    folds: np.ndarray
    groups: np.ndarray

    @property
    def labels(self):
        return self.bags.max(self.frame_labels)


def load(data, library_folder):
    """The single clips, and vectors for the real names and for meaningless ones."""
    marks = read_marks(data)
    with Library(library_folder) as library:
        if not library.videos():
            library.index(data, channels="meaning")
        footage = labelled_footage(library, marks, ["meaning"])
    folds = deal_folds(footage.labels, footage.groups, np.random.default_rng(0))
    bags = footage.frames.holding(footage.channels["meaning"])
    encoder = Encoder.load(None)
    nonsense = np.resize(NONSENSE, len(footage.classes)).tolist()
    names = encoder.texts(_phrases(footage.classes)), encoder.texts(nonsense)
    return Task(bags, footage.frames.instances, folds, footage.groups), *names


def long_clips(clips, rng):
    draws = [joined(clips.bags, clips.folds, 4, rng) for _ in range(PASSES)]
    rows, sizes, folds = map(np.concatenate, zip(*draws, strict=True))
    bags = Bags.of_sizes(clips.bags.instances[rows], sizes)
    return Task(bags, clips.frame_labels[rows], folds, folds)


def precision(labels, scores):
    present = labels.any(axis=0)
    return average_precision_score(labels[:, present], scores[:, present])


def fitted(estimator, task, given, **extras):
    """For each test fold: its bags, and the estimator after learning from the others."""
    for fold in np.unique(task.folds):
        held = task.folds == fold
        estimator.fit(task.bags.take(~held), given[~held], groups=task.groups[~held], **extras)
        yield held, estimator


def error(estimator, task, given, **extras):
    return 1 - np.mean(
        [
            precision(task.labels[held], model.class_scores(task.bags.take(held)))
            for held, model in fitted(estimator, task, given, **extras)
        ]
    )


def frame_svm():
    # The vectors have unit length, so the rest of the paper's grid is degenerate.
    return FrameSVM((0.1, 1, 10), (0.1, 1, 10, 100), tuning_frames=1200, accuracy_weight=0)


def name_error(task, names):
    scores = task.bags.max(task.bags.instances @ names.T)
    folds = [task.folds == fold for fold in np.unique(task.folds)]
    return 1 - np.mean([precision(task.labels[held], scores[held]) for held in folds])


def best_f1(labels, scores):
    precisions, recalls, _ = precision_recall_curve(labels, scores)
    return np.max(2 * precisions * recalls / np.maximum(precisions + recalls, 1e-12))


def audit(task, names):
    """The error, and how well the tagger locates tags, foretells its precision and cuts."""
    found = defaultdict(list)
    probabilities, present = np.zeros((2, *task.labels.shape))
    for held, model in fitted(BagClassifier(), task, task.labels, names=names):
        bags, labels = task.bags.take(held), task.labels[held]
        scores = model.tagger_.score(bags)
        probabilities[held] = scores.probabilities
        present[held] = scores.probabilities >= model.thresholds_
        found["error"].append(1 - precision(labels, scores.probabilities))
        found["printed"].append(precision(task.labels[~held], model.held_out_))
        best = scores.relevance == bags.max(scores.relevance)[bags.owners]
        right = bags.sum(best * task.frame_labels[task.bags.rows(held)]) / bags.sum(best * 1.0)
        found["located"] += right[labels == 1].tolist()
    pairs = zip(task.labels.T, probabilities.T, strict=True)
    hindsight = np.mean([best_f1(labels, scores) for labels, scores in pairs])
    shortfall = hindsight - f1_score(task.labels, present, average="macro")
    return {name: np.mean(values) for name, values in found.items()} | {"shortfall": shortfall}


def show(measure, value, limit, detail="", *, least=False):
    met = value >= limit if least else value <= limit
    target = f"{'at least' if least else 'at most'} {limit:.3f}"
    print(f"  {measure:46}{value:.3f}  {target:15} {'met' if met else 'MISSED':7}{detail}")


def report(clips, real, nonsense):
    rng = np.random.default_rng(0)
    long = long_clips(clips, rng)
    halved = long.labels * (rng.random(long.labels.shape) < 0.5)
    own = audit(long, nonsense)
    sparse = error(BagClassifier(), long, halved, names=nonsense)
    for measure, ours, given, share in (
        ("Long clips, meaningless names: error", own["error"], long.labels, 0.5),
        ("The same, half the labels missing", sparse, halved, 0.6),
    ):
        svm, mean = (
            error(baseline, long, given) for baseline in (frame_svm(), MeanFrameLogistic())
        )
        show(measure, ours, share * min(svm, mean), f"frame SVM {svm:.3f}, mean frame {mean:.3f}")
    alone = name_error(long, real), error(BagClassifier(), long, long.labels)
    named = error(BagClassifier(), long, long.labels, names=real)
    show("Long clips, real names", named, min(alone), "name {:.3f}, labels {:.3f}".format(*alone))
    mean = error(MeanFrameLogistic(), clips, clips.labels)
    for kind, names in (("meaningless", nonsense), ("real", real)):
        ours = error(BagClassifier(), clips, clips.labels, names=names)
        show(f"Single clips, {kind} names", ours, mean)
    show("Best moment in the right part", own["located"], 0.92, least=True)
    gap = abs(own["printed"] - (1 - own["error"]))
    show("Held-out precision against the test fold's", gap, 0.07, f"held out {own['printed']:.3f}")
    show("F1 below that of the best threshold", own["shortfall"], 0.05)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--libraries", type=Path, help="where the indexes are kept")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for data in arguments.data:
            print(data.name)
            report(*load(data, (arguments.libraries or Path(scratch)) / data.name))


if __name__ == "__main__":
    main()
