"""How the nights since advice compare with what was to be expected without it.

Nights are a level, a weekend term, a step at the advice, and noise. Advice tends to follow a bad stretch,
which may have been drift, and would have lasted, or a spell that would have passed by itself. A few months
of nights settle neither that nor the kind of noise, so the step is averaged over both, by their chances.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax, stdtrit

from devices.daytable import Flags, Floats
from insights.methods.trials.effect import Effect, count, without_wild
from insights.methods.trials.noise import PRIOR, cross_products

HISTORY = 364  # days
FORTNIGHT = 14
FEWEST_SINCE, FEWEST_EARLIER = 14, 7  # nights since the advice, and before a spell
LEVEL = 0.90
SPELLS = {0: 0.25, FORTNIGHT: 0.55, 2 * FORTNIGHT: 0.2}  # by length in days, the prior chance
DEPTH = 1  # of a spell, a priori, in deviations
DEPTH_VARIANCE = 1.5  # as a multiple of the nights' own
# The posterior is too wide where there was no spell, and too narrow where one hides in noisy nights. These
# scale it. They are set by simulation so that useless advice passes at most 5% of the time in either case.
SURE, DOUBT = 0.75, 1.35
MURKY = 0.5  # deviations of error, at which doubt is at its full


@dataclass(frozen=True)
class Comparison:
    effect: Effect
    plain: float  # the nights since, less the fortnight before: NaN if none of that was recorded


def has_history(before: Floats, spell: int = FORTNIGHT) -> bool:
    return count(before[: -spell or None]) >= FEWEST_EARLIER


def compare(before: Floats, after: Floats, weekend: Flags, outcomes: int = 1) -> Comparison | None:
    """None if there are too few nights. The chance of error is shared among `outcomes`."""
    if not has_history(before) or count(after) < FEWEST_SINCE:
        return None
    nights = without_wild(np.concatenate([before, after]))
    known = np.flatnonzero(np.isfinite(nights))
    deviation = nights[known].std() + 1e-9
    scores = (nights[known] - nights[known].mean()) / deviation
    spells = [length for length in SPELLS if has_history(before, length)]
    steps, variances, chances = _fits(scores, known - len(before), weekend[known], spells)
    step = np.vdot(chances, steps)
    error = np.sqrt(np.vdot(chances, variances + (steps - step) ** 2))
    scale = SURE + DOUBT * chances[1:].sum() * min(1, error / MURKY) ** 2
    margin = stdtrit(len(known) - 3, 1 - (1 - LEVEL) / 2 / outcomes) * scale * error
    lead_up = before[-FORTNIGHT:]
    plain = np.nanmean(after) - np.nanmean(lead_up) if count(lead_up) else np.nan
    return Comparison(Effect(float(step * deviation), float(margin * deviation)), float(plain))


def _fits(
    scores: Floats, days: NDArray[np.intp], weekend: Flags, spells: list[int]
) -> tuple[Floats, Floats, Floats]:
    """By spell and kind of noise: the step, its variance, and the posterior chance. Day 0 is the advice."""
    during = [(-length <= days) & (days < 0) for length in spells]
    rows = np.array([scores, days >= 0, np.ones(len(days)), weekend, *during])
    products, log_noise = cross_products(rows, days)
    # Each fit takes the first four rows and its own spell, whose prior counts as one more observation.
    taken = [[0, 1, 2, 3, 4 + n] for n in range(len(spells))]
    prior = np.array([-DEPTH, 0, 0, 0, 1]) / np.sqrt(DEPTH_VARIANCE)
    products = np.array([products[:, some][:, :, some] for some in taken]) + np.outer(prior, prior)
    precision = products[..., 1:, 1:] + 1e-9 * np.eye(4)  # there may be no weekend night
    covariance, moments = np.linalg.inv(precision), products[..., 0, 1:]
    slopes = np.matvec(covariance, moments)
    squares, freedom = products[..., 0, 0] - np.vecdot(slopes, moments) + 1e-6, len(days) - 3
    evidence = -(log_noise + np.linalg.slogdet(precision)[1] + freedom * np.log(squares)) / 2
    chances = softmax(evidence + np.log(np.outer([SPELLS[length] for length in spells], PRIOR)))
    return slopes[..., 0], squares / freedom * covariance[..., 0, 0], chances
