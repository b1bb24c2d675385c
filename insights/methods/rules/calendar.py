"""What moves habits and nights together though neither moves the other: the week, drift and device."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Floats
from insights.methods.rules.streams import or_zero, scores

# These values were chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
SHORTEST_STRETCH = 10  # values that a device must have given before they can be ranked among themselves
SHIFT_BAR = 3.8  # standard errors
TWO_IN_A_ROW = 6.0  # the head start, in chi-square, of a weekend that is two days in a row
_FREE_DAYS = np.array([days for days in product((0.0, 1.0), repeat=7) if 1 <= sum(days) <= 3]).T
_USUAL = (_FREE_DAYS.sum(axis=0) == 2) & (_FREE_DAYS * np.roll(_FREE_DAYS, 1, axis=0)).any(axis=0)


def weekend(streams: Floats, weekdays: Floats) -> Floats:
    """The member's own weekend: the days of the week on which the streams, together, differ most."""
    counts = weekdays.sum(axis=0)
    centred = _FREE_DAYS - counts @ _FREE_DAYS / len(weekdays)
    contrast = ((centred.T @ (weekdays.T @ or_zero(streams))) ** 2).sum(axis=1) / (counts @ centred**2)
    free: Floats = weekdays @ _FREE_DAYS[:, (contrast + TWO_IN_A_ROW * _USUAL).argmax()]
    return free


@lru_cache(maxsize=32)
def drift(days: int) -> tuple[Floats, Floats]:
    """Slow waves, down to a period of about 24 days, and a penalty for each that grows with its speed."""
    halves = np.arange(1, days // 12 + 1)
    waves = np.cos(np.pi * np.outer(np.arange(days) + 0.5, halves) / days) * np.sqrt(2 / days)
    return waves, (1 + (200 * halves / (2 * days)) ** 2) / 15


def stretches(stream: Floats, sources: NDArray[np.int64] | None) -> NDArray[np.int64]:
    """Number the days by the device that measured them: by the source, and by a jump in level within one."""
    numbers = np.zeros(len(stream), np.int64) if sources is None else np.maximum(sources, 0)
    known = ~np.isnan(stream)
    waiting = [np.flatnonzero(known & (numbers == number)) for number in range(numbers.max() + 1)]
    while waiting:
        rows = waiting.pop()
        if at := _jump(stream[rows]):
            numbers[rows[at:]] = numbers.max() + 1
            waiting += [rows[:at], rows[at:]]
    return numbers


def scores_within(stream: Floats, numbers: NDArray[np.int64]) -> Floats:
    """Normal scores inside each stretch, since two devices agree on neither level nor scale."""
    if not numbers.any():
        return scores(stream)
    result = np.full(len(stream), np.nan)
    for number in range(numbers.max() + 1):
        rows = (numbers == number) & ~np.isnan(stream)
        if rows.sum() >= SHORTEST_STRETCH:
            result[rows] = scores(stream[rows])
    return result


def _jump(values: Floats) -> int:
    """Where the level changes by more than days that resemble their neighbours would explain, or 0."""
    count = len(values)
    if count < 3 * SHORTEST_STRETCH:
        return 0
    normal = scores(values)
    before = np.arange(SHORTEST_STRETCH, count - SHORTEST_STRETCH + 1)
    gaps = np.abs(normal.cumsum()[before - 1]) * np.sqrt(count / (before * (count - before)))
    if gaps.max() < SHIFT_BAR:
        return 0
    at = int(before[gaps.argmax()])
    rest = np.concatenate([normal[:at] - normal[:at].mean(), normal[at:] - normal[at:].mean()])
    spread = rest @ rest + 1e-9
    echo = min(max(rest[1:] @ rest[:-1] / spread, 0), 0.9)
    return at if gaps.max() > SHIFT_BAR * np.sqrt(spread / count * (1 + echo) / (1 - echo)) else 0
