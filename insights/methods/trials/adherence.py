"""Whether a member kept to a target: from their data and, where that cannot tell, from their word."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import NIGHT_SHIFT, YES_NO_OF
from insights.catalogue.experiments import WINDING_DOWN
from insights.catalogue.levers import HabitReading, Lever
from insights.methods.rules.streams import delayed, lever_stream, or_zero
from insights.methods.time_in_bed import shift_nights
from insights.methods.trials.effect import count

# These values were chosen by judgement.
FEWEST_DAYS = 7
RISE = 0.1  # in the share of days on target
_TAGS = YES_NO_OF | {"late_caffeine_mg": "tag:late_caffeine"}
_TWINS = _TAGS | {tag: amount for amount, tag in _TAGS.items()}  # one habit, as an amount and as yes or no
_PART_OF = {
    "late_caffeine_mg": ("caffeine_mg", "tag:caffeine"),
    "tag:late_caffeine": ("caffeine_mg", "tag:caffeine"),
    "late_exercise_minutes": ("exercise_minutes",),
}


@dataclass(frozen=True)
class Adherence:
    kept: int
    known: int  # days
    mean: float | None  # of the habit, where it was recorded
    doubtful: int = 0  # other days, which had some of the habit, but nobody knows how much or when

    @property
    def share(self) -> float | None:
        """None with many doubtful days too: the known ones are then just the good ones."""
        enough = self.known >= FEWEST_DAYS and self.doubtful <= RISE * self.known
        return self.kept / self.known if enough else None


def levels(table: DayTable, lever: Lever) -> Floats:
    if lever.habit not in table.columns:
        return np.full(len(table), np.nan)
    if lever.reading is HabitReading.WEEK_BEFORE:
        return _week_before(table.columns[lever.habit])
    if lever.reading is HabitReading.OFF_USUAL and NIGHT_SHIFT in table.columns:
        # A sleep after a night shift neither breaks their usual time nor moves it.
        usual = np.where(table.columns[NIGHT_SHIFT] > 0, np.nan, table.columns[lever.habit])
        table = replace(table, columns={lever.habit: usual})
    return lever_stream(table, lever)


def _week_before(habit: Floats) -> Floats:
    """What was recorded in all. A log is silent on rest, so its days are not scaled up to seven."""
    total = 7 * delayed(or_zero(habit), 1, 7)
    return np.where((total > 0) | np.isfinite(delayed(habit, 1, 7)), total, np.nan)


def applies(table: DayTable, lever: Lever, target: float) -> Flags:
    """The days on which the target asks for anything. No other is counted, or asked about."""
    if lever.spaces_out:
        return delayed(levels(table, lever), 1, 1) > target
    if lever.reading is HabitReading.OFF_USUAL and NIGHT_SHIFT in table.columns:
        return np.asarray(table.columns[NIGHT_SHIFT] != 1)
    return ~shift_nights(table) if lever.adds_time_in_bed else np.full(len(table), True)


def on_target(table: DayTable, lever: Lever, target: float, answers: Mapping[date, bool]) -> Floats:
    """For each day 1 or 0, or NaN where nobody knows."""
    level = levels(table, lever)
    kept = np.where(np.isnan(level), np.nan, lever.healthy * (level - target) >= -1e-6)
    if lever.key in WINDING_DOWN:
        kept[:] = np.nan
    if not target and (twin := _TWINS.get(lever.habit)) in table.columns:
        kept[np.isnan(kept) & (table.columns[twin] > 0)] = 0
    kept[np.isnan(kept) & (_related(table, lever) == 0).any(axis=0)] = 1
    said = np.array([answers.get(day, np.nan) for day in table.dates.tolist()], float)
    return np.where(applies(table, lever, target), np.where(np.isnan(kept), said, kept), np.nan)


def adherence(table: DayTable, lever: Lever, kept: Floats, days: Flags) -> Adherence:
    level = levels(table, lever)[days]
    doubtful = days & np.isnan(kept) & (_related(table, lever) > 0).any(axis=0)
    mean = float(np.nanmean(level)) if count(level) else None
    return Adherence(int(np.nansum(kept[days])), count(kept[days]), mean, int(doubtful.sum()))


def _related(table: DayTable, lever: Lever) -> Floats:
    """A row for each other metric whose zero means none of the habit."""
    names = table.columns.keys() & {_TWINS.get(lever.habit), *_PART_OF.get(lever.habit, ())}
    return np.array([table.columns[name] for name in names]).reshape(len(names), len(table))


def habit_changed(before: Adherence, after: Adherence, lever: Lever, target: float) -> bool | None:
    """More days on target, or half of the way there on average. None where too few days are known."""
    if after.share is None:
        return None
    if before.share is None:
        return after.share >= 0.5
    if after.share - before.share >= RISE:
        return True
    if before.mean is None or after.mean is None or lever.spaces_out:
        return False
    return 0 < lever.healthy * (target - before.mean) <= 2 * lever.healthy * (after.mean - before.mean)
