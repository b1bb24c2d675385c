"""How a goal's level is read from days: as an average, a total of training, or the trend of weight."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import dropwhile
from operator import attrgetter
from statistics import fmean, median_low

import numpy as np

from coaching.goals.levels import is_weekly, level_text, near
from devices.metrics import Unit, metric
from devices.selectors import DayRow, table_of
from devices.units import Units
from insights.methods.weight import WEIGHT, trend, without_strays

WEEK, FOUR_WEEKS = timedelta(7), timedelta(28)
RUN_UP = 2 * FOUR_WEEKS  # before a goal is set. Older days say nothing of its start
FEWEST_FOR_A_RATE = 4  # days. One workout in one known day is not seven a week.


@dataclass(frozen=True)
class Level:
    value: float  # a day's, in the stored unit
    text: str
    until: date | None = None  # the last day that went into it, if it was read from days
    days: int = 0
    sources: frozenset[str] = frozenset()
    left_out: int = 0  # days of exercise that a total of training knows nothing of


class Average:
    """Over a week, or over four where one would be luck: for a yes or no, and what swings with a cycle."""

    def __init__(
        self, name: str, rows: Sequence[DayRow], units: Units, *, target: float, set_on: date, by_cycle: bool
    ) -> None:
        self.name, self.units, self.target, self.set_on = name, units, target, set_on
        self.span = FOUR_WEEKS if by_cycle or metric(name).unit is Unit.YES_NO else WEEK
        self.rows = rows
        self.known = [row for row in self._with_a_value() if row.date >= set_on - RUN_UP]

    def given(self, value: float) -> Level:
        return Level(near(self.name, value, self.target), level_text(self.name, value, self.units))

    def start(self) -> Level | None:
        """The days before the goal was set or, for someone new, their first."""
        if not self.known:
            return None
        earliest = max(self._last_before(self.set_on), self.known[0].date + self.span - timedelta(1))
        ends = (earliest, *(row.date for row in self.known if row.date > earliest))
        return next(filter(None, map(self.level, ends)), None)

    def now(self, ending: date | None) -> Level | None:
        """`ending` is the last day of the week that is asked about, if one is."""
        return self.level(self._last_before(date.max)) if self.known else None

    def level(self, until: date) -> Level | None:
        days = self._days(until)
        if len(days) < (FEWEST_FOR_A_RATE if is_weekly(self.name) else 1):
            return None
        values = [row.values[self.name] for row in days]
        if metric(self.name).unit is Unit.CLOCK:
            return self._level_of(median_low(near(self.name, each, self.target) for each in values), days)
        return self._level_of(fmean(values), days)

    def _with_a_value(self) -> list[DayRow]:
        return [row for row in self.rows if self.name in row.values]

    def _days(self, until: date) -> Sequence[DayRow]:
        return _ending(self.known, until, self.span)

    def _last_before(self, day: date) -> date:
        return max((row.date for row in self.known if row.date < day), default=date.min)

    def _level_of(self, value: float, days: Sequence[DayRow]) -> Level:
        sources = frozenset(row.sources[self.name] for row in days if self.name in row.sources)
        return Level(value, level_text(self.name, value, self.units), days[-1].date, len(days), sources)


class TrainingTotal(Average):
    """A week's total, in which a day with no workout is rest."""

    def now(self, ending: date | None) -> Level | None:
        """Seven days back from a week's last workout would count some of the week before."""
        if not ending:
            return super().now(None)
        return (level := self.level(ending)) and replace(level, until=ending)

    def level(self, until: date) -> Level | None:
        if not (days := self._days(until)):
            return None
        week = [row.values for row in _ending(self.rows, until, WEEK)]
        until = min(until, self.rows[-1].date)
        if (covered := min((until - self.rows[0].date).days + 1, WEEK.days)) < FEWEST_FOR_A_RATE:
            return None
        level = self._level_of(sum(row.values[self.name] for row in days) / WEEK.days, days)
        left_out = sum(self.name not in day and bool(day.get("exercise_minutes")) for day in week)
        if left_out and not level.value:
            return None
        return replace(level, until=until, days=covered, left_out=left_out)

    def _with_a_value(self) -> list[DayRow]:
        """From the first, a day that is known to have had no exercise is one of none."""
        rows = dropwhile(lambda row: self.name not in row.values, self.rows)
        return [
            row if self.name in row.values else row._replace(values={self.name: 0})
            for row in rows
            if self.name in row.values or row.values.get("exercise_minutes") == 0
        ]

    def _last_before(self, day: date) -> date:
        """With the days of rest just after the last workout."""
        last = super()._last_before(day)
        return max((row.date for row in self.rows if last < row.date < min(day, last + WEEK)), default=last)


class WeightTrendLevel(Average):
    """The trend on the day of a weighing, which is the one figure that every page gives."""

    def start(self) -> Level | None:
        """On the goal's day, or else the first weighing."""
        if not self.known:
            return None
        return self.level(max(self._last_before(self.set_on + timedelta(1)), self.known[0].date))

    def level(self, until: date) -> Level | None:
        days = self._days(until)
        return self._level_of(days[-1].values[WEIGHT], days) if days else None

    def _with_a_value(self) -> list[DayRow]:
        return as_trend(self.rows)


def as_trend(rows: Sequence[DayRow]) -> list[DayRow]:
    """The days with a weighing, in each of which it gives way to the trend."""
    if not (weighed := [row for row in rows if WEIGHT in row.values]):
        return []
    levels = trend(without_strays(table_of(weighed).columns[WEIGHT]))
    pairs = ((row, levels[(row.date - weighed[0].date).days]) for row in weighed)
    return [row._replace(values={WEIGHT: float(level)}) for row, level in pairs if not np.isnan(level)]


def _ending(rows: Sequence[DayRow], until: date, span: timedelta) -> Sequence[DayRow]:
    """By bisection, since a goal's chart asks for each of its weeks."""
    first, last = (bisect_right(rows, day, key=attrgetter("date")) for day in (until - span, until))
    return rows[first:last]
