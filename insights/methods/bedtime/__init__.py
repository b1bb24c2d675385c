"""When someone went to bed, from when they woke, their earlier nights and their steps.

After Marco Altini, "What time did you go to bed?" (HRV4Training blog). His prior and likelihood are normal.
But steps are either nearly exact or hours out, so here each minute before waking gets its own probability.

Clock times are minutes after local midnight, and lengths are minutes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from devices.daytable import Floats
from insights.methods.bedtime.habit import habit
from insights.methods.bedtime.nights import DAY, LENGTHS, WINDOW, Confirmed, Night
from insights.methods.bedtime.stillness import RISING, likelihood

__all__ = ["HISTORY", "Confirmed", "Estimate", "Night", "estimate"]

# These values were chosen by judgement, with the bedtime benchmarks in view (docs/figures.md).
HISTORY = 90  # confirmed nights; older ones have faded to nothing
MISLEADING = 0.02  # the chance that a night's steps say nothing of it
# The chance that the steps stop before bed because the device did: on any night, and with none around waking.
TAKEN_OFF, MISSING = 0.05, 0.5
SETTLING = 60  # minutes after the last step within which someone who carries their device is in bed


@dataclass(frozen=True)
class Estimate:
    """Minutes after local midnight. `low` to `high` holds 80%, and may run across midnight."""

    bedtime: int
    low: int
    high: int


def estimate(night: Night, history: Sequence[Confirmed]) -> Estimate:
    """`history` is the confirmed nights before this one, oldest first. The answer is the posterior median."""
    history = [past for past in history[-HISTORY:] if 0 < past.length <= WINDOW]
    prior = habit(night, history)
    chances = _chances(prior)
    if night.steps is not None:
        seen = _chances(prior + likelihood(night.steps, history))
        last_step = int(np.flatnonzero(night.steps[:-RISING]).max(initial=0))
        seen = _or_cut_short(seen, chances, last_step, TAKEN_OFF if night.carried else MISSING)
        chances = seen + MISLEADING * (chances - seen)
    chances = np.where(night.longest >= LENGTHS, chances, 0)
    bedtime, low, high = (round(night.wake - LENGTHS[at]) % DAY for at in _median_and_bounds(chances))
    return Estimate(bedtime, low, high)


def _or_cut_short(seen: Floats, prior: Floats, last_step: int, chance: float) -> Floats:
    """Steps that stop long before the usual bedtime more likely mean a watch on its charger than a bed.

    A record may be cut short at any minute while they are up, and then says only that bed came later.
    """
    later = np.where(np.arange(WINDOW) >= last_step, prior, 0)
    cut_short = chance * later.sum() / (WINDOW / 2)
    whole = (1 - chance) * later[last_step : last_step + SETTLING].sum() / SETTLING
    return np.asarray((whole * seen + cut_short * later / later.sum()) / (whole + cut_short))


def _chances(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max())
    return np.asarray(weights / weights.sum())


def _median_and_bounds(chances: Floats) -> tuple[int, int, int]:
    """A minute at the edge is in the interval if most of it is, or narrow ones would hold well over 80%."""
    chances = chances / chances.sum()
    median = int(np.searchsorted(chances.cumsum(), 0.5))
    low, beyond = np.searchsorted(chances.cumsum() - chances / 2, [0.1, 0.9])
    return median, min(int(low), median), max(int(beyond) - 1, median)
