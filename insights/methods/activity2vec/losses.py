"""The five terms of the loss. Each returns its value, then its gradient for each array that is learnt."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_softmax

from insights.methods.activity2vec.symbols import Ints

Array = NDArray[np.floating[Any]]
# Chosen by judgement: the slides' text gives no value.
NEGATIVES = 5  # noise samples for each real one. Their expectation is used, so nothing is drawn.


def content(vectors: Array, values: Array, seen: Array, expected: Array) -> tuple[float, Array, Array]:
    """Ls: a segment's vector tells the symbols `seen` in it from those `expected` of any segment."""
    loss, slope = _negative_sampling(vectors @ values.T, seen, expected)
    return loss, slope @ values, slope.T @ vectors


def ordinal(values: Array, axis: Array, gaps: Array, rank: Ints) -> tuple[float, Array, Array, Array]:
    """Lo: cumulative-logit regression of each symbol's magnitude on its embedding.

    The thresholds are running sums of exp(`gaps`) about zero, which keeps them in order.
    """
    ranked, widths = rank >= 0, np.exp(gaps)
    level, score = rank[ranked], values[ranked] @ axis
    cuts = np.concatenate([[-np.inf], np.cumsum(widths) - widths.sum() / 2, [np.inf]])
    upper, lower = expit(cuts[level + 1] - score), expit(cuts[level] - score)
    chance = np.maximum(upper - lower, 1e-12)
    d_upper, d_lower = -upper * (1 - upper) / chance / len(level), lower * (1 - lower) / chance / len(level)
    d_score = -(d_upper + d_lower)
    d_cuts = (np.bincount(level + 1, d_upper, len(cuts)) + np.bincount(level, d_lower, len(cuts)))[1:-1]
    d_values = np.zeros_like(values)
    d_values[ranked] = np.outer(d_score, axis)
    d_gaps = widths * (np.cumsum(d_cuts[::-1])[::-1] - d_cuts.sum() / 2)
    return float(-np.log(chance).mean()), d_values, d_score @ values[ranked], d_gaps


def neighbour(vectors: Array, context: Array, near: Array) -> tuple[float, Array, Array]:
    """Lnc: a vector tells its neighbours from the batch's other segments. Rows of `near` sum to 1 or 0."""
    others = (near == 0) & ~np.eye(len(near), dtype=bool)
    noise = (others / np.maximum(others.sum(1, keepdims=True), 1)).astype(near.dtype)
    targets = vectors @ context
    loss, slope = _negative_sampling(vectors @ targets.T, near, noise * near.sum(1, keepdims=True))
    d_targets = slope.T @ vectors
    return loss, slope @ targets + d_targets @ context.T, vectors.T @ d_targets


def smoothing(vectors: Array, near: Array) -> tuple[float, Array]:
    """Lr: the mean squared distance to the neighbours, per dimension."""
    both = near + near.T
    pull = (both.sum(1, keepdims=True) * vectors - both @ vectors) / vectors.size
    return float((vectors * pull).sum()), 2 * pull


def identification(vectors: Array, subjects: Array, who: Ints) -> tuple[float, Array, Array]:
    """The discriminator's loss, -log p(subject | vector). La is its negative."""
    log_chance, rows = log_softmax(vectors @ subjects.T, axis=1), np.arange(len(who))
    slope = np.exp(log_chance)
    slope[rows, who] -= 1
    slope /= len(who)
    return float(-log_chance[rows, who].mean()), slope @ subjects, slope.T @ vectors


def _negative_sampling(scores: Array, real: Array, noise: Array) -> tuple[float, Array]:
    """The mean over rows. Scores are offset so that zero means "as common as in the noise"."""
    logits = scores - float(np.log(NEGATIVES))
    either = real + NEGATIVES * noise
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    loss = (either * softplus - real * logits).sum() / len(scores)
    return float(loss), (either * np.exp(logits - softplus) - real) / len(scores)
