"""Weight without its daily swings. An array has one entry a day: kg, or NaN with no weighing."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from devices.daytable import Floats

WEIGHT = "weight_kg"
FADE_DAYS = 7  # as in Libra: trend += (weight - trend) * (1 - e^(-days since the last weighing / 7))
STRAY = 0.06  # this far from the weighings around it, one is a typo or of someone else
RATE_DAYS, FEWEST, SHORTEST = 28, 4, 14  # a rate needs 4 weighings over 14 days, of the latest 28


@dataclass(frozen=True)
class Rate:
    """In kg a week, with its 90% interval."""

    weekly: float
    low: float
    high: float


def without_strays(weights: Floats) -> Floats:
    kept, days = weights.copy(), np.flatnonzero(~np.isnan(weights))
    beside = np.arange(len(days))[:, None] + np.arange(-3, 4)
    around = days[beside.clip(0, max(len(days) - 1, 0))]
    counts = (beside >= 0) & (beside < len(days)) & (abs(around - days[:, None]) <= RATE_DAYS)
    usual = np.nanmedian(np.where(counts, weights[around], np.nan), axis=1)
    kept[days[(counts.sum(1) >= 3) & (abs(weights[days] / usual - 1) > STRAY)]] = np.nan
    return kept


def trend(weights: Floats) -> Floats:
    """Known on the days that have a weighing."""
    levels, days = weights.copy(), np.flatnonzero(~np.isnan(weights))
    for before, day in pairwise(days):
        levels[day] += (levels[before] - weights[day]) * np.exp((before - day) / FADE_DAYS)
    return levels


def weekly_rate(weights: Floats) -> Rate | None:
    """Up to the latest weighing: the median of the slopes between all pairs (Theil and Sen)."""
    days = np.flatnonzero(~np.isnan(weights))
    days = days[days > days.max(initial=0) - RATE_DAYS]
    if len(days) < FEWEST or days[-1] - days[0] < SHORTEST:
        return None
    # As `scipy.stats.theilslopes` with alpha=0.9, whose import would add 38 MB to each web process.
    first, second = np.triu_indices(n := len(days), 1)
    slopes = np.sort((weights[days[second]] - weights[days[first]]) / (days[second] - days[first]) * 7)
    ties = np.unique(weights[days], return_counts=True)[1]
    variance = (n * (n - 1) * (2 * n + 5) - (ties * (ties - 1) * (2 * ties + 5)).sum()) / 18
    reach = NormalDist().inv_cdf(0.95) * np.sqrt(variance)
    low, high = round((len(slopes) - reach) / 2) - 1, round((len(slopes) + reach) / 2)
    return Rate(
        float(np.median(slopes)), float(slopes[max(low, 0)]), float(slopes[min(high, len(slopes) - 1)])
    )


def fall_from_peak(weights: Floats) -> tuple[int, int]:
    """The day on which the trend was highest, and the latest. A first weighing alone is too rough a peak."""
    levels, days = trend(weights), np.flatnonzero(~np.isnan(weights))
    settled = days[days >= days[0] + FADE_DAYS] if len(days) > 2 * FEWEST else days
    settled = settled if len(settled) else days[-1:]
    return int(settled[np.argmax(levels[settled])]), int(days[-1])
