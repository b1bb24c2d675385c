"""The phase of the menstrual cycle, from period days alone. It is only ever used to read other data.

The luteal phase varies far less in length than the rest (Bull 2019, 10.1038/s41746-019-0152-7), so it is
counted back from the next period. Until that has come, it is a chance, from the member's own cycles.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

LUTEAL_DAYS = 13  # Bull's mean is 12.4
USUAL_LENGTH = 29  # Bull's mean is 29.3
# These values were chosen by judgement.
SHORTEST, LONGEST = 18, 45  # of a cycle. A longer gap may hide a period that was not logged
LONGEST_PAUSE = 2  # days without bleeding inside one period
USUAL_SPREAD = 4.0  # days by which a member's cycles differ, until their own show it
OVERDUE = 2.5  # spreads past the usual length, after which nothing is assumed
FOLLICULAR_DAYS = 7  # either end of an unknown gap: after a period, and before a luteal phase


@dataclass(frozen=True)
class Phases:
    """A value for each date, and NaN where no phase is given."""

    luteal: NDArray[np.float64]  # 1 or 0, or the chance in a cycle that has not ended
    since: NDArray[np.float64]  # days since the period began
    until: NDArray[np.float64]  # days until the next one, expected in a cycle that has not ended


@dataclass(frozen=True)
class CycleRecord:
    """All that a member has recorded of their cycle."""

    period_days: list[date]
    contraception: Mapping[date, bool]  # hormonal; from every source
    own_contraception: Mapping[date, bool]  # their own word, which an app's default "none" cannot overrule

    def is_hormonal(self, days: NDArray[np.int64]) -> NDArray[np.bool_]:
        """For these ordinals."""
        return _carried(self.contraception, days) | _carried(self.own_contraception, days)

    def phases(self, first: date, count: int) -> Phases | None:
        """For so many dates from `first`. None if none of them has a phase."""
        days = first.toordinal() + np.arange(count)
        found = Phases(*np.full((3, count), np.nan))
        starts = [start.toordinal() for start, _ in periods(self.period_days)]
        lengths = []
        for start, end in pairwise([None, *starts, None]):
            if start and end and end - start <= LONGEST:
                if self._is_natural(start, end):
                    lengths.append(end - start)
                    _fill_to(found, days, start, end)
                    _fill_from(found, days, start, end)
                continue
            if start and end and self._is_natural(start, start + FOLLICULAR_DAYS):
                found.luteal[_fill_from(found, days, start, start + FOLLICULAR_DAYS)] = 0
            if end and self._is_natural(end - LUTEAL_DAYS - FOLLICULAR_DAYS, end):
                _fill_to(found, days, end - LUTEAL_DAYS - FOLLICULAR_DAYS, end)
            if start and not end and self._is_natural(start, start + LONGEST):
                _fill_open(found, days, start, lengths[-12:])
        return found if np.isfinite(found.luteal).any() else None

    def _is_natural(self, start: int, end: int) -> bool:
        return not self.is_hormonal(np.arange(start, end)).any()


def periods(days: Iterable[date]) -> list[tuple[date, date]]:
    """The first and last day of each. Of two bleeds too close to be a cycle apart, the longer counts."""
    bleeds: list[tuple[date, date]] = []
    for day in sorted(days):
        if bleeds and (day - bleeds[-1][1]).days <= LONGEST_PAUSE + 1:
            bleeds[-1] = bleeds[-1][0], day
        else:
            bleeds.append((day, day))
    kept: list[tuple[date, date]] = []
    for first, last in bleeds:
        if not kept or (first - kept[-1][0]).days >= SHORTEST:
            kept.append((first, last))
        elif last - first > kept[-1][1] - kept[-1][0]:
            kept[-1] = first, last
    return kept


def _carried(answers: Mapping[date, bool], days: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Each answer holds until the next. The first also holds for the time before it."""
    if not answers:
        return np.zeros(len(days), bool)
    dates = sorted(answers)
    latest = np.searchsorted([day.toordinal() for day in dates], days, "right") - 1
    held: NDArray[np.bool_] = np.array([answers[day] for day in dates], bool)[np.maximum(latest, 0)]
    return held


def _fill_from(found: Phases, days: NDArray[np.int64], start: int, end: int) -> NDArray[np.bool_]:
    rows = (days >= start) & (days < end)
    found.since[rows] = days[rows] - start
    return rows


def _fill_to(found: Phases, days: NDArray[np.int64], start: int, end: int) -> None:
    rows = (days >= start) & (days < end)
    found.until[rows] = end - days[rows]
    found.luteal[rows] = found.until[rows] <= LUTEAL_DAYS


def _fill_open(found: Phases, days: NDArray[np.int64], start: int, past: list[int]) -> None:
    usual = float(np.median(past)) if past else USUAL_LENGTH
    spread = np.sqrt((2 * USUAL_SPREAD**2 + np.sum((np.array(past) - usual) ** 2)) / (1 + max(len(past), 1)))
    rows = _fill_from(found, days, start, start + min(round(usual + OVERDUE * spread), LONGEST))
    lengths = np.arange(SHORTEST, LONGEST + 1)
    left = lengths - found.since[rows, None]
    # Each day knows only that the period had not come by then, since people log one late.
    weights = np.exp(-(((lengths - usual) / spread) ** 2) / 2) * (left > 0)
    weights /= weights.sum(axis=1, keepdims=True)
    found.luteal[rows] = np.vecdot(weights, left <= LUTEAL_DAYS).round(3)
    found.until[rows] = np.vecdot(weights, left)
