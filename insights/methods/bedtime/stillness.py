"""The likelihood: a night's steps as a change from how this member moves when up to how they move in bed.

Each minute has steps or not, with a chance that depends on how long they have been still. So a trip to the
bathroom looks like the night, and an evening on the sofa like the evening.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Flags, Floats
from insights.methods.bedtime.nights import WINDOW, Confirmed

Bands = NDArray[np.intp]

# These values were chosen by judgement, with the bedtime benchmarks in view (docs/figures.md).
NIGHTS = 28  # the latest confirmed nights that it learns from: a new phone or a new home shows in a month
STILL = np.array([0, 1, 2, 4, 8, 16, 32, 64, 128])  # minutes without steps at which each band starts

# Guesses, each worth a few events, that the member's own nights soon outweigh.
STIR = 1 / 200  # the chance of a step in a minute of sleep: about twice a night
UP = STIR + 0.5 / (1 + STILL)  # the longer someone has sat, the likelier they are to stay
IN_BED = np.maximum(0.3 / (1 + STILL) ** 2, STIR)  # a trip from bed is short
GUESS_STEPS = 3
LYING_DOWN = np.where((STILL >= 1) & (STILL < 32), 2.0, 0.4)  # people walk to bed, and then settle
GUESS_BEDTIMES = 1

EVENING, RISING = 300, 10  # minutes before bed that teach `up`; before waking that do not teach `in bed`
NEAR = 120  # minutes around a bedtime in which they might have lain down instead
# Evenings differ more than the model allows, so its evidence is discounted, and more while it is a guess.
FIRST_TRUST, TRUST = 0.5, 0.9


def likelihood(steps: Floats, history: Sequence[Confirmed]) -> Floats:
    """The log likelihood of going to bed in each minute of the window, up to a constant."""
    taught = [past for past in history[-NIGHTS:] if past.night.steps is not None]
    earlier = _Minutes.of(np.array([past.night.steps for past in taught]).reshape(-1, WINDOW))
    since_bed = np.arange(WINDOW) - np.array([WINDOW - past.length for past in taught]).reshape(-1, 1)
    up = _chance(UP, earlier, (since_bed < 0) & (since_bed >= -EVENING))
    in_bed = _chance(IN_BED, earlier, (since_bed >= 0) & (np.arange(WINDOW) < WINDOW - RISING))
    trust = TRUST - (TRUST - FIRST_TRUST) / (1 + len(taught) / 4)
    odds = trust * np.log([(1 - up) / (1 - in_bed), up / in_bed])
    lying_down = _lying_down(earlier.bands, _still_up(odds, earlier), since_bed)
    tonight = _Minutes.of(steps)
    return np.asarray(_still_up(odds, tonight) + np.log(lying_down)[tonight.bands])


class _Minutes(NamedTuple):
    """Of one night, or of a row of them."""

    moved: Flags
    bands: Bands  # how long they had been still when the minute began
    telling: Flags  # a count spread over an hour is one piece of evidence, not sixty

    @classmethod
    def of(cls, steps: Floats) -> "_Minutes":
        minutes, moved = np.arange(WINDOW), steps > 0
        last_step = np.maximum.accumulate(np.where(moved, minutes, -WINDOW), axis=-1)
        still = np.roll(minutes - last_step, 1, axis=-1)
        still[..., 0] = WINDOW
        repeats = moved & (np.diff(steps, axis=-1, prepend=0) == 0)
        return cls(moved, np.digitize(still, STILL) - 1, ~repeats)


def _chance(guess: Floats, minutes: _Minutes, when: Flags) -> Floats:
    """Of a step in each band: the mean of a beta posterior."""
    seen = np.bincount(minutes.bands[when & minutes.telling], minlength=len(STILL))
    with_steps = np.bincount(minutes.bands[when & minutes.telling & minutes.moved], minlength=len(STILL))
    return (with_steps + GUESS_STEPS) / (seen + GUESS_STEPS / guess)


def _still_up(odds: Floats, minutes: _Minutes) -> Floats:
    """The evidence that all before each minute was spent up, and not in bed."""
    each = odds[minutes.moved.astype(int), minutes.bands] * minutes.telling
    return np.asarray(each.cumsum(axis=-1) - each)


def _lying_down(bands: Bands, evidence: Floats, since_bed: NDArray[np.int64]) -> Floats:
    """How much likelier bedtime is in each band than the steps alone say, by iterative scaling.

    A watch sees the walk to bed. A phone may be put down an hour before.
    """
    chosen = np.bincount(bands[since_bed == 0], minlength=len(STILL))
    near = np.where(abs(since_bed) <= NEAR, evidence, -np.inf)
    cells = bands + len(STILL) * np.arange(len(bands))[:, None]
    weights = np.exp(near - near.max(axis=1, keepdims=True))
    offered = np.bincount(cells.ravel(), weights.ravel(), len(bands) * len(STILL)).reshape(-1, len(STILL))
    lift = LYING_DOWN
    for _ in range(10):
        expected = (offered / (offered @ lift)[:, None]).sum(axis=0)
        lift = (chosen + GUESS_BEDTIMES) / (expected + GUESS_BEDTIMES / LYING_DOWN)
    return lift
