"""A rotating roster that nobody tagged: a cycle, other than the week, that moves a habit and a night alike.

It is looked for in two ways. Waves find any pattern of shifts, but blur the days on which shifts begin and
end, and those are the very days that fake an effect. A block of days on and days off keeps them sharp.
"""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Floats
from insights.methods.rules.streams import or_zero, yesterday

# These values were chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
PERIODS = [period for period in range(3, 43) if period != 7]
BLOCK_PERIODS = [
    period for period in PERIODS if period <= 16 or period in (18, 20, 21, 24, 25, 28, 30, 35, 42)
]
# Each bar is low enough for a moderate roster in 90 days. A false alarm only costs a little power.
BLOCK_BAR = 13  # chi-square, as the geometric mean of a habit's and an outcome's
WAVE_BAR = 4  # a log Bayes factor
HARMONICS, BEYOND_DOUBT = 4, 12  # past this log Bayes factor, all of a cycle's harmonics are taken
GAIN = 6  # the power that a roster is expected to have at a harmonic, over that of noise


class Roster(NamedTuple):
    period: int  # in days, or 0 where none was found
    columns: Floats  # a row for each day


def find_roster(habits: Floats, outcomes: Floats, weekdays: Floats) -> Roster:
    days = len(habits)
    streams = np.hstack([habits, outcomes])
    streams = or_zero(streams - weekdays @ (weekdays.T @ or_zero(streams)) * (7 / days))
    turns = (-1.0) ** np.arange(days)  # every other day is how people train, and is no roster
    streams -= np.outer(turns, turns @ streams / days)
    count = habits.shape[1]
    found = [_block(streams, count), _waves(streams, count)]
    if found[0].period:  # a cycle may hold a second run of shifts
        first = found[0].columns
        found.append(_block(streams - first @ np.linalg.lstsq(first, streams)[0], count))
    return Roster(found[0].period or found[1].period, np.hstack([roster.columns for roster in found]))


def _without_echo(streams: Floats) -> tuple[Floats, Floats]:
    """Each stream at length 1, less most of its echo of yesterday: part of that is the roster itself."""
    before = yesterday(streams)
    echo = 0.85 * np.maximum((streams * before).sum(axis=0) / ((streams**2).sum(axis=0) + 1e-9), 0)
    fresh = streams - echo * before
    return fresh / (np.linalg.norm(fresh, axis=0) + 1e-9), echo


def _block(streams: Floats, habits: int) -> Roster:
    """Of all runs of days in all cycles, the one on which a habit and an outcome stand out most."""
    days, (fresh, echo) = len(streams), _without_echo(streams)
    period, start, length, place = _blocks()
    # Summed over a block, these are its generalised least squares scores under AR(1) noise.
    weighted = fresh - echo * yesterday(fresh[::-1])[::-1]
    padded = np.zeros((days + max(BLOCK_PERIODS), len(echo)), np.float32)
    padded[:days] = weighted - weighted.mean(axis=0)
    folded = [
        np.einsum("cps->ps", padded[: -(-days // p) * p].reshape(-1, p, len(echo))) for p in BLOCK_PERIODS
    ]
    running = np.vstack([part for part in folded for _ in range(2)]).cumsum(axis=0).T.copy()
    sums = running.take(place + length, axis=1) - running.take(place, axis=1)
    on = length / period
    variances = np.array([(1 - echo) ** 2, echo], np.float32).T @ np.array(
        [on * (1 - on), 2 / period], np.float32
    )
    squares = np.square(sums, out=sums) / variances
    both = squares[:habits].max(axis=0) * squares[habits:].max(axis=0) * (2 * period <= days)
    best = both.argmax()
    if both[best] < BLOCK_BAR**2:
        return Roster(0, np.empty((days, 0)))
    # Yesterday's shift too, since the regression holds last night.
    shifts = (np.arange(days)[:, None] - start[best] - np.arange(2)) % period[best] < length[best]
    return Roster(int(period[best]), shifts - shifts.mean(axis=0))


@cache
def _blocks() -> NDArray[np.int64]:
    """Each block's period, first day and length, and the row before it once each cycle is listed twice."""
    blocks, row = [], 0
    for period in BLOCK_PERIODS:
        for before, length in product(range(period), range(2, period // 2 + 1)):
            blocks.append((period, before + 1, length, row + before))
        row += 2 * period
    return np.array(blocks).T.copy()


def _waves(streams: Floats, habits: int) -> Roster:
    days, (fresh, _) = len(streams), _without_echo(streams)
    waves, belongs, share = _harmonics(days)
    power = ((waves @ fresh) ** 2).reshape(2, len(share), -1).sum(axis=0)  # exponential, if there is no cycle
    evidence = belongs @ np.log(1 - share + share / GAIN * np.exp((1 - 1 / GAIN) * power.clip(max=150)))
    habit, outcome = (np.log(part.mean(axis=1)) for part in np.hsplit(np.exp(evidence), [habits]))
    both = (habit + outcome) * (2.5 * np.array(PERIODS) <= days) * (np.minimum(habit, outcome) > 0)
    period = PERIODS[both.argmax()]
    if both.max() < WAVE_BAR:
        return Roster(0, np.empty((days, 0)))
    orders = np.arange(1, period // 2 + 1)[: None if both.max() > BEYOND_DOUBT else HARMONICS]
    angles = 2 * np.pi * np.outer(np.arange(days), orders / period)
    return Roster(period, np.hstack([np.cos(angles), np.sin(angles[:, 2 * orders < period])]))


@lru_cache(maxsize=8)
def _harmonics(days: int) -> tuple[Floats, Floats, Floats]:
    frequencies, belongs, share = _frequencies()
    angles = 2 * np.pi * np.outer(frequencies, np.arange(days))
    return np.vstack([np.cos(angles), np.sin(angles)]), belongs, share


@cache
def _frequencies() -> tuple[Floats, Floats, Floats]:
    """Each period's first harmonics, the period that each belongs to, and the chance that a roster has it."""
    period, order = np.array([(p, k) for p in PERIODS for k in (1, 2, 3) if 2 * k < p and 7 * k % p], float).T
    belongs = np.equal.outer(PERIODS, period).astype(float)
    return order / period, belongs, np.where(order == 1, 0.8, 0.3)[:, None]
