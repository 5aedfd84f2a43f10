"""The bag classifiers on the multi-instance benchmarks, and their speed at full size.

    python benchmarks/bags.py classic|ranking|instances FOLDER [--repeats N]
    python benchmarks/bags.py paper|tagger [--scale S]

FOLDER holds musk1.npz and the others. `paper` and `tagger` make their own vectors.
"""

import argparse
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.model_selection import KFold, RepeatedStratifiedKFold, cross_val_score

from shotseek.evaluate.bag_files import read_bags
from shotseek.learn import BagClassifier, ClassToBag
from shotseek.learn.bags import Bags


def classic(arguments):
    """Ten times ten folds, with the default settings."""
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=arguments.repeats, random_state=0)
    means = []
    for name in ("musk1", "musk2", "elephant", "fox", "tiger"):
        data = read_bags(arguments.folder / f"{name}.npz")
        bags = data.bags.split(data.bags.instances)
        scores = cross_val_score(BagClassifier(), bags, data.labels[:, 0], cv=folds)
        repeats = 100 * scores.reshape(-1, 10).mean(axis=1)
        means.append(repeats.mean())
        print(f"{name:10}{repeats.mean():.1f} ± {repeats.std():.1f}", flush=True)
    print(f"{'mean':10}{np.mean(means):.1f}  target 84.0")


def ranking(arguments):
    """Label-ranking average precision, on the published folds or else on ten random ones."""
    for name, target in (("scene", 0.80), ("reuters", 0.97)):
        data = read_bags(arguments.folder / f"{name}.npz")
        splits = [held for _, held in KFold(10, shuffle=True, random_state=0).split(data.labels)]
        if data.folds is not None:
            splits = [np.flatnonzero(data.folds == fold) for fold in np.unique(data.folds)]
        scores = []
        for held in splits:
            rest = np.setdiff1d(np.arange(len(data.bags)), held)
            model = BagClassifier().fit(data.bags.take(rest), data.labels[rest])
            predicted = model.predict_proba(data.bags.take(held))
            scores.append(label_ranking_average_precision_score(data.labels[held], predicted))
        print(f"{name:10}{np.mean(scores):.3f} ± {np.std(scores):.3f}  target {target}", flush=True)


def instances(arguments):
    """How often a label's most relevant instance carries it, in bags that have the label."""
    for name in ("hja", "msrcv2"):
        data = read_bags(arguments.folder / f"{name}.npz")
        bags, labels = data.bags, data.labels
        carries = data.instance_labels[:, None] == np.arange(labels.shape[1])
        standard = bags.holding(bags.instances / bags.instances.std(axis=0))
        unseen = np.zeros(carries.shape)
        for rest, held in KFold(5, shuffle=True, random_state=0).split(labels):
            model = BagClassifier().fit(bags.take(rest), labels[rest])
            unseen[bags.rows(held)] = np.concatenate(model.relevance(bags.take(held)))
        for method, relevance in (
            ("a random instance", np.ones(carries.shape)),
            ("ClassToBag, training bags", np.vstack(ClassToBag().fit(standard, labels).relevance_)),
            ("BagClassifier, unseen bags", unseen),
        ):
            best = 1.0 * (relevance == bags.max(relevance)[bags.owners])
            right = bags.sum(best * carries) / bags.sum(best)
            print(f"{name:10}{method:30}{right[labels == 1].mean():.3f}", flush=True)


def planted(sizes, features, tags, rng):
    """Bags in which each instance lies near the centre of one tag, which the bag then has."""
    centres = np.random.default_rng(0).standard_normal((tags, features), np.float32) / 3
    shown = rng.zipf(1.3, sizes.sum()) % tags
    vectors = rng.standard_normal((len(shown), features), np.float32)
    for tag, centre in enumerate(centres):
        vectors[shown == tag] += centre
    bags = Bags.of_sizes(vectors, sizes)
    labels = bags.max(shown[:, None] == np.arange(tags))
    return bags, labels & (rng.random(labels.shape) < 0.9)


@contextmanager
def measured():
    """Yields a dictionary that gets the seconds taken, and the process's peak memory in GB."""
    result, done = {"memory": 0}, threading.Event()

    def watch():
        while not done.wait(0.02):
            result["memory"] = max(result["memory"], psutil.Process().memory_info().rss / 1e9)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    yield result
    result["seconds"] = time.perf_counter() - start
    done.set()


def paper(arguments):
    """`ClassToBag.fit` at the size of TRECVID 2005, against one product of all instances."""
    rng = np.random.default_rng(0)
    count, rows = round(1385 * arguments.scale), round(61901 * arguments.scale)
    bags, labels = planted(1 + rng.multinomial(rows - count, np.ones(count) / count), 384, 39, rng)
    listed = bags.split(bags.instances)
    with measured() as fit:
        ClassToBag().fit(listed, labels)
    with measured() as product:
        block = np.empty((1024, rows), np.float32)
        for start in range(0, rows, len(block)):
            part = bags.instances[start : start + len(block)]
            np.matmul(part, bags.instances.T, out=block[: len(part)])
    print(
        f"fit {fit['seconds']:.1f} s, product {product['seconds']:.1f} s: ratio "
        f"{fit['seconds'] / product['seconds']:.2f}, target under 1. "
        f"Peak {fit['memory']:.2f} GB, target under 1.5."
    )


def tagger(arguments):
    """The estimator's share of `shotseek learn` and `shotseek tag`: 20 tags, 768 features."""
    rng = np.random.default_rng(0)
    for clips, target in ((500, "10 s"), (20_000, "300 s and 4 GB")):
        bags, labels = planted(np.full(round(clips * arguments.scale), 5), 768, 20, rng)
        with measured() as fit:
            model = BagClassifier().fit(bags, labels)
        print(
            f"learn {len(bags):,} clips: {fit['seconds']:.1f} s, {fit['memory']:.2f} GB "
            f"(all of `learn`: {target})"
        )
    with measured() as applied:
        model.tagger_.score(bags)
    print(f"tag a million moments: {applied['seconds'] * 1e6 / len(bags.instances):.0f} s (60 s)")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    for run in (classic, ranking, instances, paper, tagger):
        command = commands.add_parser(run.__name__, help=run.__doc__)
        command.set_defaults(run=run)
        if run in (paper, tagger):
            command.add_argument(
                "--scale", type=float, default=1.0, help="a share of the full size"
            )
        else:
            command.add_argument("folder", type=Path)
        if run is classic:
            command.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
