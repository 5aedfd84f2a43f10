"""Blending held-out scores into calibrated probabilities."""

import numpy as np
from scipy.optimize import minimize

from shotseek.learn.bags import Floats
from shotseek.learn.tagger.model import Blend, sigmoid

# Precisions of Gaussian priors, for scores of unit deviation. The more tags there are, the better
# their shared weights are known: these are drawn less towards equal, and a tag's more towards them.
SHARED_PULL = 16.0
OWN_PULL = 5.0
BIAS_PULL = 0.5


def fit_blend(columns: Floats, labels: Floats) -> Blend:
    """Logistic regression on (bags, tags, read-outs), in which tags borrow from each other."""
    _, tags, count = columns.shape
    centres = columns.mean(axis=0, dtype=np.float64)
    scales = np.sqrt(columns.var(axis=0, dtype=np.float64).mean(axis=0)) + 1e-6
    scores = np.ascontiguousarray(((columns - centres) / scales).transpose(1, 0, 2))
    known, yes = ~np.isnan(labels.T), labels.T == 1
    odds = np.log((yes.sum(axis=1) + 0.5) / ((known & ~yes).sum(axis=1) + 0.5))
    shared_pull, own_pull = SHARED_PULL / max(tags, 2), OWN_PULL * min(tags - 1, 8)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, shifts = parameters[:-tags].reshape(tags, count), parameters[-tags:]
        logits = (scores @ weights[:, :, None])[..., 0] + (odds + shifts)[:, None]
        errors = (sigmoid(logits) - yes) * known
        shared = weights.mean(axis=0)
        own, uneven, apart = weights - shared, shared - 0.9 * shared.mean(), shifts - shifts.mean()
        value = ((np.logaddexp(0, logits) - logits * yes) * known).sum() + 0.5 * (
            own_pull * (own**2).sum() + shared_pull * uneven @ shared + BIAS_PULL * apart @ apart
        )
        slopes = (errors[:, None] @ scores)[:, 0] + own_pull * own + shared_pull * uneven / tags
        return float(value), np.append(slopes, errors.sum(axis=1) + BIAS_PULL * apart)

    start = np.append(np.full(tags * count, 1 / count), np.zeros(tags))
    bounds = [(0, None)] * (tags * count) + [(None, None)] * tags
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 60}
    ).x
    weights = found[:-tags].reshape(tags, count) / scales
    return Blend(weights, odds + found[-tags:] - (weights * centres).sum(axis=1))
