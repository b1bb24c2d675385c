"""How the nights since advice compare with what was to be expected without it.

Nights are a level, a weekend term, a step at the advice, and noise. Advice tends to follow a bad stretch,
which may have been drift, and would have lasted, or a spell that would have passed by itself. A few months
of nights settle neither that nor the kind of noise, so the step is averaged over both, by their chances.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax, stdtrit

from devices.daytable import Flags, Floats
from insights.methods.trials.effect import Effect, count, without_wild
from insights.methods.trials.noise import PRIOR, cross_products
from insights.methods.trials.shared_days import followed_part

# Tuned in the simulated worlds of docs/figures.md, on other seeds, and with its real cohorts in view.
HISTORY = 364  # days
FORTNIGHT = 14
FEWEST_SINCE, FEWEST_EARLIER = 14, 7  # nights since the advice, and before a spell
LEVEL = 0.90
SPELLS = {0: 0.35, FORTNIGHT: 0.25, 2 * FORTNIGHT: 0.4}  # by length in days, the prior chance
DEPTH = 1  # of a spell, a priori, in deviations
DEPTH_VARIANCE = 1.5  # as a multiple of the nights' own
# The posterior is too wide where there was no spell, and too narrow where one hides in noisy nights. These
# scale it. They are set by simulation so that useless advice passes at most 5% of the time in either case.
SURE, DOUBT = 0.79, 2.4
MURKY = 0.5  # deviations of error, at which doubt is at its full


def has_history(before: Floats, spell: int = FORTNIGHT) -> bool:
    return count(before[: -spell or None]) >= FEWEST_EARLIER


def compare(
    before: Floats,
    after: Floats,
    weekend: Flags,
    outcomes: int = 1,
    dates: Floats | None = None,
) -> Effect | None:
    """None if there are too few nights. The chance of error is shared among `outcomes`.

    `dates` are the `date_effects` of all of the nights.
    """
    if not has_history(before) or count(after) < FEWEST_SINCE:
        return None
    nights = without_wild(np.concatenate([before, after]))
    if dates is not None:
        nights = nights - followed_part(before, weekend, dates[: len(nights)])
    known = np.flatnonzero(np.isfinite(nights))
    deviation = nights[known].std() + 1e-9
    scores = (nights[known] - nights[known].mean()) / deviation
    spells = [length for length in SPELLS if has_history(before, length)]
    days = known - len(before)
    steps, variances, chances = _fits(scores, days, weekend[known], spells)
    step = np.vdot(chances, steps)
    error = np.sqrt(np.vdot(chances, variances + (steps - step) ** 2))
    sure = SURE ** min(1, 2 * FORTNIGHT / len(after))  # set for four weeks, so it fades over longer
    scale = sure + DOUBT * chances[1:].sum() * min(1, error / MURKY) ** 3
    margin = stdtrit(len(known) - 3, 1 - (1 - LEVEL) / 2 / outcomes) * scale * error
    return Effect(float(step * deviation), float(margin * deviation))


def _fits(
    scores: Floats, days: NDArray[np.intp], weekend: Flags, spells: list[int]
) -> tuple[Floats, Floats, Floats]:
    """By spell and kind of noise: the step, its variance and chance. Day 0 is the advice."""
    during = [(-length <= days) & (days < 0) for length in spells]
    rows = np.array([scores, days >= 0, np.ones(len(days)), weekend, *during])
    products, log_noise = cross_products(rows, days)
    # Each fit takes the first four rows and its own spell, whose prior counts as one more observation.
    taken = [[0, 1, 2, 3, 4 + n] for n in range(len(spells))]
    depth = np.array([-DEPTH, 0, 0, 0, 1]) / np.sqrt(DEPTH_VARIANCE)
    products = np.array([products[:, some][:, :, some] for some in taken]) + np.outer(depth, depth)
    precision = products[..., 1:, 1:] + 1e-9 * np.eye(4)  # there may be no weekend night
    covariance, moments = np.linalg.inv(precision), products[..., 0, 1:]
    slopes = np.matvec(covariance, moments)
    squares, freedom = products[..., 0, 0] - np.vecdot(slopes, moments) + 1e-6, len(days) - 3
    evidence = -(log_noise + np.linalg.slogdet(precision)[1] + freedom * np.log(squares)) / 2
    priors = np.outer([SPELLS[length] for length in spells], PRIOR)
    return slopes[..., 0], squares / freedom * covariance[..., 0, 0], softmax(evidence + np.log(priors))
