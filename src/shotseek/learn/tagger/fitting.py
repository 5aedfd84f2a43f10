"""Fitting a tagger: every read-out on inner folds, then the blend of those that help."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.tagger.blend import fit_blend
from shotseek.learn.tagger.model import CHUNK_ROWS, Blend, Tagger, Verdict, sigmoid
from shotseek.learn.tagger.moments import pooled
from shotseek.learn.tagger.naming import fit_names
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.reading import choose_views, fit_reader
from shotseek.learn.tagger.thresholds import thresholds_for
from shotseek.learn.tagger.unlabelled import lacking_negatives, with_hidden_positives

# A read-out of whole bags that moves no tag's log odds by this much is not worth its time.
LEAST_EFFECT = 0.1
# Held-out log loss for each answer that is worth paying, to find tags in videos of many scenes.
DILUTION_ALLOWANCE = 0.01


def fit_tagger(
    bags: Bags,
    problem: Problem,
    channels: Sequence[tuple[int, int]],
    name_vectors: ArrayLike | None,
    recall: float | None,
) -> tuple[Tagger, Floats]:
    """The tagger, and its (bags, tags) probabilities from read-outs that had not seen the bag."""
    labels = problem.labels
    lacking = lacking_negatives(labels)
    assumed = np.where(lacking, labels == 1, labels)
    problem = replace(problem, labels=assumed, presumed=bool(lacking.mean() >= 0.5))
    names = fit_names(name_vectors, bags, problem.labels, channels)
    named = [np.concatenate([part(chunk) for chunk in bags.chunks(CHUNK_ROWS)]) for part in names]
    hints = np.zeros((len(bags.instances), labels.shape[1]), np.float32)
    hints = sum((evidence[..., 0] for evidence in named), hints)
    fits = [
        fit_reader(view, bags, hints, problem) for view in choose_views(bags, channels, problem)
    ]
    peaks = np.dstack([pooled(part, bags) for part in [fit.moments for fit in fits] + named])
    columns = np.dstack([peaks, *(whole for fit in fits for whole in fit.wholes)])

    effects = fit_blend(columns, problem.labels).weights * columns.std(axis=0)
    kept = effects.max(axis=0) >= LEAST_EFFECT
    kept[: peaks.shape[2]] = True
    columns, keeps = columns[..., kept], iter(kept[peaks.shape[2] :])
    readers = tuple(
        replace(fit.reader, wholes=tuple(whole for whole in fit.reader.wholes if next(keeps)))
        for fit in fits
    )
    full, moments = (_calibrated(part, labels, assumed) for part in (columns, peaks))
    verdict = _verdict(full, moments, columns, bags.sizes, labels)
    held_out = sigmoid(verdict(columns, bags.sizes))
    thresholds = thresholds_for(held_out, labels, recall)
    return Tagger(bags.instances.shape[1], readers, names, verdict, thresholds), held_out


def _verdict(
    full: Blend, moments: Blend, columns: Floats, sizes: Indices, labels: Floats
) -> Verdict:
    """Moments speak alone in every bag, in large ones, or only in those beyond any yet seen."""
    plain = full(columns)
    answers = with_hidden_positives(labels, plain)

    def loss(logits: Floats) -> float:
        return float(np.nanmean(np.logaddexp(0, logits) - logits * answers))

    limit = loss(plain) + DILUTION_ALLOWANCE
    verdicts = [
        Verdict(full, moments, float(size)) for size in (0.5, *np.quantile(sizes, [0.9, 1]))
    ]
    return next(verdict for verdict in verdicts if loss(verdict(columns, sizes)) <= limit)


def _calibrated(columns: Floats, labels: Floats, assumed: Floats) -> Blend:
    """`assumed` takes every unknown for a no where a tag has no negatives."""
    blend, lacking = fit_blend(columns, assumed), lacking_negatives(labels)
    if not lacking.any():
        return blend
    # A second step, so that the weights do not learn from their own guesses.
    logits = blend(columns)
    again = fit_blend(logits[..., None], with_hidden_positives(labels, logits))
    slopes = np.where(lacking, again.weights[:, 0], 1)
    return Blend(blend.weights * slopes[:, None], blend.biases * slopes + again.biases * lacking)
