"""Whom more sleep or an earlier bedtime does not suit, as far as their days show it."""

from functools import lru_cache
from typing import TypeVar

import numpy as np

from devices.daytable import DayTable, Flags, Floats
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.catalogue.tags import is_roster

Clock = TypeVar("Clock", float, Floats)

LONGEST_SLEEP = 540  # minutes: nobody is advised to sleep for longer
LATELY = 28  # days
# These values were chosen by judgement, in minutes.
MOVED = 180  # a bedtime this far from the usual one is taken for a shift's
SCATTERED = 240  # between the earliest and the latest tenth of bedtimes on weekdays
EVENING = (18 * 60, 28 * 60)  # 18:00 to 04:00: whoever usually goes to bed outside these sleeps by day
DAWN = 6 * 60
WAKEFULNESS = (
    "sleep_efficiency_pct",
    "sleep_latency_minutes",
    "awake_minutes",
    "sleep_minutes",
    "in_bed_minutes",
    "bedtime",
    "wake_time",
)


def lies_awake(table: DayTable, *among: Flags) -> bool:
    """Whether any sign of it shows in the latest four weeks, or among any of these sets of days."""
    unknown = np.full(len(table), np.nan)
    signs = (table.columns.get(name, unknown) for name in WAKEFULNESS)
    efficiency, latency, awake, asleep, in_bed, bedtime, wake_time = signs
    in_bed = np.where(np.isnan(in_bed), asleep + awake + np.nan_to_num(latency), in_bed)
    in_bed = np.where(np.isnan(in_bed), (wake_time - bedtime) % 1440, in_bed)
    efficiency = np.where(np.isnan(efficiency), 100 * asleep / np.maximum(in_bed, 1), efficiency)
    restless, known = (efficiency < 85) | (latency > 30), np.isfinite(efficiency) | np.isfinite(latency)
    latest = np.arange(len(table)) > np.flatnonzero(known).max(initial=0) - LATELY
    # Three nights in seven is the usual mark of trouble sleeping.
    return any(7 * (restless & days).sum() >= 3 * (known & days).sum() > 0 for days in (*among, latest))


def evening_minutes(clock: Clock) -> Clock:
    """Clock times from noon to noon, so that 00:30 is 1470, an hour after 23:30."""
    return (clock - 720) % 1440 + 720


def off_usual_bedtime(table: DayTable) -> Floats:
    """Minutes after the usual bedtime, which is in the thickest crowd of them, and never between two."""
    bedtimes = table.columns.get("bedtime", np.full(len(table), np.nan))
    known = bedtimes[~np.isnan(bedtimes)]
    if not len(known):
        return bedtimes
    minutes: Floats = (bedtimes - _usual_bedtime(tuple(known.tolist())) + 720) % 1440 - 720
    return minutes


@lru_cache(maxsize=1)  # a member's mining asks a dozen times
def _usual_bedtime(bedtimes: tuple[float, ...]) -> float:
    known = np.array(bedtimes)
    apart = known - known[:, None]
    apart -= 1440 * np.floor((apart + 720) / 1440)
    near = np.abs(apart) <= MOVED / 2
    middle = near.sum(axis=1).argmax()
    return float(known[middle] + np.median(apart[middle, near[middle]]))


def moved_nights(table: DayTable) -> Floats:
    """By the clock times: 1 for a late shift, -1 for an early one, and 0 for any other night.

    Where most of the late nights are Fridays and Saturdays, those are nights out, and no shifts.
    """
    minutes, weekend = off_usual_bedtime(table), np.isin(table.weekdays, WEEKEND_NIGHTS)
    moved = np.abs(minutes) > MOVED
    if 2 * (moved & weekend).sum() > moved.sum():
        moved &= ~weekend | (np.abs(minutes) > 2 * MOVED)
    return np.where(moved, np.sign(minutes), 0)


def shift_nights(table: DayTable) -> Flags:
    """Nights that a shift or a journey has moved, by their tags or by their clock times."""
    moved: Flags = (moved_nights(table) != 0) | _tagged_as_shifts(table)
    return moved


def _tagged_as_shifts(table: DayTable) -> Flags:
    tagged = np.full(len(table), False)
    for tag in filter(is_roster, table.columns):
        tagged |= table.columns[tag] > 0
    return tagged


def works_shifts(table: DayTable, among: Flags | bool = True) -> bool:
    """By the clock times alone. Late nights on Fridays and Saturdays do not count."""
    minutes = off_usual_bedtime(table)[among & ~np.isin(table.weekdays, WEEKEND_NIGHTS)]
    minutes = minutes[~np.isnan(minutes)]
    return bool(len(minutes) and np.ptp(np.quantile(minutes, [0.1, 0.9])) > SCATTERED)


def often_on_shifts(table: DayTable, *among: Flags) -> bool:
    """Whether over one in seven of any of these sets of nights has a shift's tag, or was slept by day."""
    bedtimes = table.columns.get("bedtime", np.full(len(table), np.nan)) % 1440
    shifts = _tagged_as_shifts(table) | ((bedtimes >= DAWN) & (bedtimes < EVENING[0]))
    return any(7 * (shifts & nights).sum() > nights.sum() for nights in among)


def room_to_sleep(table: DayTable, among: Flags | bool = True) -> float:
    """The minutes that these nights could gain, on average, before they passed 9 hours."""
    for name in ("sleep_minutes", "in_bed_minutes"):
        if name in table.columns and (known := among & np.isfinite(table.columns[name])).any():
            return LONGEST_SLEEP - float(table.columns[name][known].mean())
    return LONGEST_SLEEP


def suits(table: DayTable, habit: str) -> bool:
    """Whether a lever that adds time in bed, by `sleep_minutes` or by `bedtime`, may be advised."""
    if lies_awake(table, np.full(len(table), True)):
        return False
    if habit != "bedtime" or "bedtime" not in table.columns:
        return True
    ordinary = ~np.isnan(table.columns["bedtime"]) & ~shift_nights(table)
    if works_shifts(table) or not ordinary.any():
        return False
    bedtimes = evening_minutes(table.columns["bedtime"])
    usual = np.median(bedtimes[ordinary])
    asleep = table.columns.get("sleep_minutes", table.columns.get("in_bed_minutes", np.zeros(len(table))))
    early = asleep[ordinary & (bedtimes <= usual) & ~np.isnan(asleep)]
    return bool(EVENING[0] <= usual <= EVENING[1] and (not len(early) or early.mean() <= LONGEST_SLEEP))
