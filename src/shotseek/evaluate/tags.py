"""The frame relevance paper's experiment, on any labelled footage."""

from collections.abc import Iterator, Sequence

import numpy as np

from shotseek.errors import ShotseekError
from shotseek.evaluate.comparison import LABELLED_SHARES, Experiment, Row, compare, partial_labels
from shotseek.evaluate.labelled_footage import Footage, joined
from shotseek.learn.bags import Bags, Indices
from shotseek.learn.folds import FOLDS, deal_folds

BAGS_PER_VIDEO = 5
CLIPS_PER_BAG = 4


def evaluate_tags(footage: Footage, methods: Sequence[str], *, seed: int = 0) -> Iterator[Row]:
    """Table 1 for each channel: five bags to a video, labelled from 80% and 50% of their frames.

    Clips whose labels hold throughout leave no doubt about which frames earn them. They are first
    joined into longer videos, each from one fold.
    """
    if len(np.unique(footage.groups)) < FOLDS or len(footage.classes) < 2:
        raise ShotseekError(
            f"The experiment needs {FOLDS} videos or groups, and two labels. Label more footage."
        )
    rng = np.random.default_rng(seed)
    frames, folds = footage.frames, deal_folds(footage.labels, footage.groups, rng)
    rows, sizes = np.arange(len(frames.instances)), frames.sizes
    if (frames.min(frames.instances) == footage.labels).all():
        rows, sizes, folds = joined(frames, folds, BAGS_PER_VIDEO * CLIPS_PER_BAG, rng)
    parts, videos = consecutive_bags(sizes)
    frames, folds = Bags.of_sizes(frames.instances[rows], parts), folds[videos]
    truth = frames.max(frames.instances)
    conditions = {share: partial_labels(frames, share, rng) for share in LABELLED_SHARES}
    for channel, vectors in footage.channels.items():
        for share, given in conditions.items():
            bags = frames.holding(vectors[rows])
            yield from compare(
                Experiment(channel, share, bags, given, truth, folds, folds), methods
            )


def consecutive_bags(sizes: Indices) -> tuple[Indices, Indices]:
    """The size and the video of each bag. A video of under five frames gives fewer bags."""
    parts = np.diff(sizes[:, None] * np.arange(BAGS_PER_VIDEO + 1) // BAGS_PER_VIDEO)
    return parts[parts > 0], np.nonzero(parts)[0]
