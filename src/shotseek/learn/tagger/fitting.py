"""Fitting a tagger: every read-out on inner folds, then the blend of those that help."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shotseek.learn.bags import Bags, Floats, Mask
from shotseek.learn.tagger.blend import Blend, fit_blend
from shotseek.learn.tagger.model import CHUNK_ROWS, Tagger, sigmoid
from shotseek.learn.tagger.moments import pooled
from shotseek.learn.tagger.naming import fit_names
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.reading import choose_views, fit_reader
from shotseek.learn.tagger.thresholds import thresholds_for
from shotseek.learn.tagger.unlabelled import lacking_negatives, with_hidden_positives

# A read-out of whole bags that moves no tag's log odds by this much is not worth its time.
LEAST_EFFECT = 0.1
# Instances are ranked even where the blend has no use for their scores.
LEAST_LOCATING = 2.0


def fit_tagger(
    bags: Bags,
    problem: Problem,
    channels: Sequence[tuple[int, int]],
    name_vectors: ArrayLike | None,
    recall: float | None,
) -> tuple[Tagger, Floats]:
    """The tagger, and its (bags, tags) probabilities from read-outs that had not seen the bag."""
    labels = problem.labels
    problem = replace(problem, labels=np.where(lacking_negatives(labels), labels == 1, labels))
    names = fit_names(name_vectors, bags, problem.labels, channels)
    named = [np.concatenate([part(chunk) for chunk in bags.chunks(CHUNK_ROWS)]) for part in names]
    hints = np.zeros((len(bags.instances), labels.shape[1]), np.float32)
    hints = sum((evidence[..., 0] for evidence in named), hints)
    fits = [
        fit_reader(view, bags, hints, problem) for view in choose_views(bags, channels, problem)
    ]
    peaks = np.dstack([pooled(part, bags) for part in [fit.moments for fit in fits] + named])
    columns = np.dstack([peaks, *(whole for fit in fits for whole in fit.wholes)])

    draft = fit_blend(columns, problem.labels)
    kept = _worth_keeping(draft, columns)
    kept[: peaks.shape[2]] = True
    # Calibrated apart from the blend, whose weights must not learn from its own guesses.
    blend = fit_blend(columns[..., kept], problem.labels)
    logits = blend.logits(columns[..., kept])
    if lacking_negatives(labels).any():
        again = fit_blend(logits[..., None], with_hidden_positives(labels, logits))
        blend = blend.followed_by(again, lacking_negatives(labels))
    held_out = sigmoid(blend.logits(columns[..., kept]))

    keeps = iter(kept[peaks.shape[2] :])
    readers = tuple(
        replace(fit.reader, wholes=tuple(whole for whole in fit.reader.wholes if next(keeps)))
        for fit in fits
    )
    locating = blend.weights[:, : peaks.shape[2]].astype(np.float32)
    locating[:, 1] += LEAST_LOCATING
    thresholds = thresholds_for(held_out, labels, recall)
    features = bags.instances.shape[1]
    tagger = Tagger(features, readers, names, blend.weights, blend.biases, locating, thresholds)
    return tagger, held_out


def _worth_keeping(blend: Blend, columns: Floats) -> Mask:
    worthy: Mask = (blend.weights * columns.std(axis=0)).max(axis=0) >= LEAST_EFFECT
    return worthy
