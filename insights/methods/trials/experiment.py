"""An N-of-1 experiment: blocks of two periods, one on each arm, in random order.

Each block gives one difference, so neither drift nor runs of like nights can make a false verdict.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import stdtrit

from devices.daytable import Flags, Floats
from insights.methods.trials.effect import Effect, count, without_wild

# These values were chosen by judgement, with the experiments' benchmarks in view (docs/figures.md).
LONGEST = 84  # days
HISTORY = 112  # days to size from
FEWEST_BLOCKS, FEWEST_TO_JUDGE = 6, 4
FEWEST_NIGHTS = 21  # of history, to size from
ADHERENCE = 0.8
# Few blocks, skewed nights and a short history each bend the arithmetic a little. Working to these
# keeps the promises, which are intervals that hold 95% of the time and an 80% chance of detection.
WORKING_LEVEL, WORKING_POWER = 0.975, 0.89


@dataclass(frozen=True)
class Layout:
    period: int  # days in a row on one arm
    washout: int  # nights at the start of each period that do not count

    @classmethod
    def with_washout(cls, washout: int) -> "Layout":
        return cls(2 + 2 * washout, washout)

    @property
    def block(self) -> int:
        return 2 * self.period

    def lengths(self) -> list[int]:
        """In days: as many whole blocks as fit in 4, 6, 8, 10 and 12 weeks."""
        blocks = {days // self.block for days in range(28, LONGEST + 1, 14)}
        return [each * self.block for each in sorted(blocks) if each >= FEWEST_BLOCKS]

    def counted(self, days: int) -> Flags:
        return np.arange(days) % self.period >= self.washout


def randomise(layout: Layout, days: int, random: np.random.Generator) -> Flags:
    """For each day, whether it is one of the change. Half of the blocks open with it."""
    blocks = days // layout.block
    opens = random.permutation((np.arange(blocks) + random.integers(2)) % 2 == 0)
    return np.column_stack([opens, ~opens]).repeat(layout.period)


def weekend_shift(history: Floats, weekend: Flags) -> float:
    """Taken from the nights before the experiment, so that it cannot depend on the assignment."""
    sides = history[weekend], history[~weekend]
    if min(map(count, sides)) < 4:
        return 0
    history = without_wild(history)
    return float(np.nanmean(history[weekend]) - np.nanmean(history[~weekend]))


def detectable(history: Floats, weekend: Flags, layout: Layout, days: int) -> float | None:
    """The smallest effect of the change, when it is kept to, that this length would detect.

    The blocks are laid over the member's own past in every position, missed nights included.
    """
    if count(history) < FEWEST_NIGHTS:
        return None
    nights = without_wild(history) - weekend_shift(history, weekend) * weekend
    known = np.flatnonzero(np.isfinite(nights))
    windows = sliding_window_view(nights[known[0] : known[-1] + 1], layout.block)
    differences, weights = _blocks(windows, layout)
    blocks = days // layout.block * len(weights) / len(windows)
    if blocks < FEWEST_TO_JUDGE + 1 or not differences.any():
        return None
    share = weights**2 / weights.mean() ** 2
    noise = (share * differences**2).mean() * (1 + 8 / len(known))  # a short history may have been a calm one
    lapses = (share * ADHERENCE * (1 - ADHERENCE) / (2 * weights)).mean()  # for an effect of 1
    reach = stdtrit(blocks - 1, (1 + WORKING_LEVEL) / 2) + stdtrit(blocks - 1, WORKING_POWER)
    room = blocks * (ADHERENCE / reach) ** 2 - lapses
    return float(np.sqrt(noise / room)) if room > 0 else None


def analyse(nights: Floats, arms: Flags, layout: Layout) -> Effect | None:
    """The change less life as usual, by assignment. None if too few blocks have a night on each arm."""
    if not count(nights):
        return None
    blocks = without_wild(nights).reshape(-1, layout.block)
    change_first = np.where(arms[:: layout.block, None], blocks, np.roll(blocks, layout.period, axis=1))
    differences, weights = _blocks(change_first, layout)
    if (number := len(weights)) < FEWEST_TO_JUDGE:
        return None
    weights = weights / weights.sum()
    size = weights @ differences
    variance = (weights**2 * (differences - size) ** 2 / (1 - weights)).sum()
    margin = stdtrit(number - 1, (1 + WORKING_LEVEL) / 2) * np.sqrt(variance)
    return Effect(float(size), float(margin) + 1e-9)


def _blocks(blocks: Floats, layout: Layout) -> tuple[Floats, Floats]:
    """For each block with a night in both periods: the first less the second, and how much it tells."""
    periods = blocks.reshape(-1, 2, layout.period)[:, :, layout.washout :]
    counts = np.isfinite(periods).sum(axis=2)
    whole = counts.all(axis=1)
    means = np.nansum(periods[whole], axis=2) / counts[whole]
    return means[:, 0] - means[:, 1], 1 / (1 / counts[whole]).sum(axis=1)
