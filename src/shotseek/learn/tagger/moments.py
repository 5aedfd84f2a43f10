"""From a score for each instance to a score for each bag."""

import numpy as np

from shotseek.learn.bags import Bags, Floats

REACH = 3
# In a view, two unrelated instances are a squared distance of 1 apart.
LIKENESS_WIDTH = 0.35
# The scores are least-squares estimates of a 0/1 label, so this is a share of that step.
RIVALRY_WIDTH = 0.15


def neighbour_links(bags: Bags) -> Floats:
    """Row `r` says how alike each instance and the one `r + 1` later in its bag are, in 0..1."""
    links = np.zeros((REACH, len(bags.instances)), np.float32)
    for step, row in enumerate(links, 1):
        gaps = bags.instances[step:] - bags.instances[:-step]
        squares = np.einsum("ij,ij->i", gaps, gaps)
        together = bags.owners[step:] == bags.owners[:-step]
        row[:-step] = together / (1 + np.minimum(squares / LIKENESS_WIDTH, 1e3) ** 4)
    return links


def smoothed(scores: Floats, links: Floats) -> Floats:
    """Each score averaged with those of its like neighbours, which show the same thing."""
    sums, weights = scores.copy(), np.ones((len(scores), 1), np.float32)
    for step, row in enumerate(links, 1):
        link = row[:-step, None]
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


def evidence(scores: Floats, links: Floats) -> Floats:
    """Shape (instances, tags, 2): for tags that may share an instance, and for exclusive ones."""
    steady = smoothed(scores, links)
    return np.stack([steady, contested(steady)], axis=-1)


def shares(logits: Floats, bags: Bags) -> Floats:
    """A softmax over the instances of each bag."""
    weights = np.exp(np.maximum(logits - bags.max(logits)[bags.owners], -30))
    result: Floats = weights / bags.sum(weights)[bags.owners]
    return result
