"""From a score for each instance to a score for each bag."""

import numpy as np

from shotseek.learn.bags import Bags, Floats

REACH = 3
# Squared distances up to which neighbours show the same picture, and the same scene. In a view,
# two unrelated instances are 1 apart.
SAME_PICTURE = 0.35
SAME_SCENE = 0.65
# The scores are least-squares estimates of a 0/1 label, so these are shares of that step.
RIVALRY_WIDTH = 0.15
SUPPORT_WIDTH = 0.1
# Without a limit, a long video would earn a tag by its length.
MOST_SUPPORT = 6.0


def neighbour_gaps(bags: Bags) -> Floats:
    """Column `c` is the squared distance to the instance `c + 1` later in the bag, or huge."""
    squares = np.full((len(bags.instances), REACH), 1e3, np.float32)
    for step, column in enumerate(squares.T, 1):
        gaps = bags.instances[step:] - bags.instances[:-step]
        together = bags.owners[step:] == bags.owners[:-step]
        np.minimum(np.einsum("ij,ij->i", gaps, gaps), 1e3, out=column[:-step], where=together)
    return squares


def smoothed(scores: Floats, gaps: Floats, width: float = SAME_PICTURE) -> Floats:
    """Each score averaged with those of its neighbours within about `width`."""
    links = 1 / (1 + np.square(np.square(gaps / width)))
    sums, weights = scores.copy(), np.ones((len(scores), 1), np.float32)
    for step, column in enumerate(links.T, 1):
        link = column[:-step, None]
        sums[:-step] += link * scores[step:]
        sums[step:] += link * scores[:-step]
        weights[:-step] += link
        weights[step:] += link
    return sums / weights


def contested(scores: Floats) -> Floats:
    """Each tag's lead over the other tags that claim the instance, and over no tag at all."""
    scaled = scores.astype(np.float64) / RIVALRY_WIDTH
    top = np.maximum(scaled.max(axis=1, keepdims=True), 0)
    claims = np.exp(scaled - top)
    rivals = claims.sum(axis=1, keepdims=True) - claims + np.exp(-top) + 1e-12
    leads: Floats = (scaled - top - np.log(rivals)) * RIVALRY_WIDTH
    return leads.astype(np.float32)


def evidence(scores: Floats, gaps: Floats) -> Floats:
    """Shape (instances, tags, 3): for tags that share instances, are exclusive, or last a scene."""
    steady = smoothed(scores, gaps)
    return np.dstack([steady, contested(steady), contested(smoothed(scores, gaps, SAME_SCENE))])


def pooled(evidence: Floats, bags: Bags) -> Floats:
    """Each bag's best evidence. A lasting tag also gains from each instance nearly as good."""
    peaks = bags.max(evidence)
    support = bags.sum(_below_peak(evidence[..., -1] / SUPPORT_WIDTH, bags))
    peaks[..., -1] += SUPPORT_WIDTH * np.log(np.minimum(support, MOST_SUPPORT))
    return peaks


def shares(logits: Floats, bags: Bags) -> Floats:
    """A softmax over the instances of each bag."""
    weights = _below_peak(logits, bags)
    return weights / bags.sum(weights)[bags.owners]


def _below_peak(logits: Floats, bags: Bags) -> Floats:
    odds: Floats = np.exp(np.maximum(logits - bags.max(logits)[bags.owners], -30))
    return odds
