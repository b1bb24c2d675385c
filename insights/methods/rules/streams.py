"""A member's days as streams: the delay operator, a lever's value for each night, and normal scores."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import metric
from insights.catalogue.levers import HabitReading, Lever
from insights.catalogue.outcomes import OUTCOMES
from insights.methods.time_in_bed import evening_minutes

# Chosen by judgement.
FEWEST_ATTACKS, SELDOM = 8, 0.2  # of which no more than this share last a second day


def delayed(stream: Floats, begin: int, end: int) -> Floats:
    """Δ[begin, end]: for each day, the stream's mean from `begin` to `end` days before it.

    Unknown where less than half of that stretch is known.
    """
    known = ~np.isnan(stream)
    window = np.zeros(end + 1)
    window[begin:] = 1
    total = np.convolve(np.where(known, stream, 0), window)[: len(stream)]
    count = np.convolve(known, window)[: len(stream)]
    return np.where(2 * count >= window.sum(), total / np.maximum(count, 1), np.nan)


def lever_stream(table: DayTable, lever: Lever) -> Floats:
    """The lever's value for each night."""
    stream = table.columns[lever.habit]
    if lever.reading is HabitReading.WEEK_BEFORE:
        return 7 * delayed(stream, 1, 7)
    if lever.reading is HabitReading.OFF_USUAL:
        return np.abs(stream - delayed(stream, 1, 14))
    return evening_minutes(stream) if lever.is_a_time else stream


def later(stream: Floats, days: int) -> Floats:
    """For each day, the value of so many days after it."""
    return np.concatenate([stream[days:], np.full(min(days, len(stream)), np.nan)])


def outcome_stream(table: DayTable, outcome: str, *, every_day: bool = False) -> Floats:
    """The outcome on the row of the day that led to it. So a feeling is the next date's.

    An attack lasts, and changes the habits of its days, which would then seem to bring on its next day. So
    unless `every_day`, only the days that are free of one count, and an attack counts once.
    """
    stream = table.columns.get(outcome, np.full(len(table), np.nan))
    if (own := metric(outcome).own) and own.is_attack and not every_day:
        return np.where(_free_days(stream), later(stream, 1), np.nan)
    return later(stream, 1) if OUTCOMES[outcome].next_day else stream


def _free_days(attacks: Floats) -> Flags:
    """Where a member's attacks seldom last, an unanswered day is unlikely to hide one that goes on."""
    after = later(attacks, 1)[attacks == 1]
    after = after[~np.isnan(after)]
    seldom_last = len(after) >= FEWEST_ATTACKS and after.mean() <= SELDOM
    free: Flags = attacks != 1 if seldom_last else attacks == 0
    return free


def within_limit(stream: Floats, lever: Lever) -> Floats:
    """What lies beyond the lever's safe range counts as the end of the range."""
    if lever.limit is None:
        return stream
    return np.minimum(stream, lever.limit) if lever.healthy > 0 else np.maximum(stream, lever.limit)


def scores(stream: Floats) -> Floats:
    """Ranks as normal scores with softened tails, mean 0 and deviation 1. Ties share a score.

    The softening costs about 1% of the information in normal noise, and gains more in heavy tails.
    """
    known = ~np.isnan(stream)
    result, values = stream.copy(), stream[known]
    if len(values):
        order = values.argsort()
        ordered = values[order]
        ranks = ordered.searchsorted(ordered, "left") + ordered.searchsorted(ordered, "right")
        values[order] = _by_rank(len(values))[ranks - 1]
        result[known] = _unit(values)
    return result


@lru_cache(maxsize=512)
def _by_rank(count: int) -> Floats:
    """The score of each half rank."""
    return np.tanh(0.42 * ndtri(np.arange(1, 2 * count) / (2 * count)))


def winsorize(values: Floats) -> Floats:
    """Pull in the few wildest values at each end, so that a typo or one odd night does not set a slope."""
    ordered, wild = np.sort(values), min(1 + len(values) // 100, 4)
    low, high = ordered[wild], ordered[-1 - wild]
    return values.clip(low, high) if low < high else values  # a rare tag is nothing but its wild values


def standardised(stream: Floats) -> Floats:
    """The winsorized stream with mean 0 and deviation 1."""
    known = ~np.isnan(stream)
    result = np.full(len(stream), np.nan)
    result[known] = _unit(winsorize(stream[known]))
    return result


def _unit(values: Floats) -> Floats:
    centred = values - values.sum() / len(values)
    unit: Floats = centred / np.sqrt(centred @ centred / len(values) + 1e-12)
    return unit


def cuts(values: Floats, tail: float = 0.25) -> Floats:
    """The thresholds that leave nearest to a half, the `tail` and all but the `tail` above them."""
    ordered = np.sort(values)
    lasts = (ordered[1:] > ordered[:-1]).nonzero()[0]  # of each value but the highest
    levels, above = ordered[lasts], 1 - (lasts + 1) / len(values)
    nearest: Floats = levels[np.abs(above - np.array([[0.5], [tail], [1 - tail]])).argmin(axis=1)]
    if levels[0] == 0 and 0.25 <= above[0] <= 0.75:
        nearest[0] = 0  # some against none is the plainer story
    return nearest


def or_zero(stream: Floats) -> Floats:
    return np.where(np.isnan(stream), 0, stream)


def yesterday(streams: Floats, days: int = 1) -> Floats:
    """Δ[days, days] of centred streams, with the usual level where there is no such day."""
    moved = np.zeros_like(streams)
    moved[days:] = or_zero(streams[:-days])
    return moved
