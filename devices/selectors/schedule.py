"""When a member sleeps: as their roster has it, else as their coach set it, else at their usual times.

The sleep of a date is the one that follows that waking day. Every moment is in the member's zone.
"""

from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from statistics import median
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read, read_standing, remembered
from accounts.zones import on_one_clock
from devices.clocks import ONE_DAY
from devices.daytable import unwrap_clock
from devices.models.roster import Shift, next_at
from devices.models.sleep_schedules import OPEN, SHORTEST, SleepSchedule
from devices.selectors import Span, counted_days

Interval = tuple[datetime, datetime]

DEFAULT_BEDTIME, DEFAULT_WAKE_TIME = 23 * 60, 7 * 60
USUAL_NIGHTS = 28  # how many of the latest nights say what is usual
MARGIN = timedelta(minutes=90)  # between work and sleep, for the journey and a meal
ENOUGH_SLEEP = timedelta(hours=7, minutes=30)  # a roster leaves room for this, however little is usual
ROUND = timedelta(minutes=5)  # nobody plans to get up at 15:33
DAY_STARTS = time(4)


class Schedule:
    """Reads the roster and the usual times once, for questions about many dates."""

    def __init__(self, member: Member, *, before: date = date.max) -> None:
        """Only the nights `before` that date say what is usual."""
        self._member, self._before = member, before

    def sleep(self, day: date) -> Interval:
        return self.rostered(day) or self._in_zone(self._usual_sleep(day))

    def set_by_coach(self, day: date) -> SleepSchedule | None:
        """Like all advice, it rests in a pause for illness or travel. A shift can still move the sleep."""
        found = next((each for each in self.all_schedules if each.covers(day)), None)
        if found and any(first <= day <= (last or date.max) for first, last in self._pauses):
            return None
        return found

    def rostered(self, day: date) -> Interval | None:
        """None where the roster leaves the usual sleep alone."""
        worked, following = self._last_shifts.get(day), self._first_shifts.get(day + ONE_DAY)
        if not (worked or following):
            return None
        if worked and worked.bedtime is not None and worked.wake_time is not None:
            bed = next_at(worked.bedtime, worked.end)
            return self._in_zone((bed, next_at(worked.wake_time, bed)))
        bed, wake = usual = self._usual_sleep(day)
        length = ROUND * round(max(wake - bed, ENOUGH_SLEEP) / ROUND)
        home = worked.end + MARGIN if worked else datetime.min
        if home > bed:
            bed, wake = home, home + length
        if following and following.start - MARGIN < wake:
            wake = following.start - MARGIN
            bed = min(max(home, wake - length), wake)
        return None if (bed, wake) == usual else self._in_zone((bed, wake))

    def day_starts(self, day: date) -> datetime:
        """Somewhere in the sleep before it, so that neither a late night nor an early start crosses it."""
        bed, wake = self.sleep(day - ONE_DAY)
        small_hours = datetime.combine(day, DAY_STARTS, self._member.zone)
        return max(bed + (wake - bed) / 2, min(small_hours, wake - timedelta(hours=1)))

    def waking_date(self, now: datetime) -> date:
        day = now.astimezone(self._member.zone).date() + ONE_DAY
        while now < self.day_starts(day):
            day -= ONE_DAY
        return day

    def moment_on(self, day: date, clock: time) -> datetime:
        """When the clock shows this during that waking day. 01:00 is usually on the next calendar date."""
        return next_at(clock, self.day_starts(day))

    def next_sleep(self, now: datetime) -> Interval:
        day = self.waking_date(now)
        last = self.sleep(day - ONE_DAY)
        return last if now < last[1] else self.sleep(day)

    @cached_property
    def all_shifts(self) -> list[Shift]:
        """In order. A waking day can hold two, such as a day shift and one from midnight."""
        return _shifts_in_order(self._member)

    @cached_property
    def all_schedules(self) -> list[SleepSchedule]:
        return schedules_of(self._member)

    @cached_property
    def _pauses(self) -> list[tuple[date, date | None]]:
        return paused_spans(self._member)

    @cached_property
    def at_night(self) -> dict[date, bool]:
        """For each day of work, whether it has a night shift."""
        nights = {shift.date for shift in self.all_shifts if shift.is_night}
        return {day: day in nights for day in self._last_shifts}

    @cached_property
    def _first_shifts(self) -> dict[date, Shift]:
        return {shift.date: shift for shift in reversed(self.all_shifts)}

    @cached_property
    def _last_shifts(self) -> dict[date, Shift]:
        return {shift.date: shift for shift in self.all_shifts}

    @cached_property
    def _usual(self) -> tuple[timedelta, timedelta]:
        """The median bedtime, after the date's midnight, and the time from then to the median waking."""
        newest, left_out = self.all_schedules[-1] if self.all_schedules else None, []
        if newest and (newest.drowsy_at or newest.state != SleepSchedule.State.ENDED):
            # Or else a schedule that was paused or stopped would live on as their usual times.
            left_out = [(each.first, each.last or date.max) for each in self.all_schedules]
        at_work = frozenset(day for day, at_night in self.at_night.items() if at_night)
        return _usual_times(self._member, self._before, at_work, tuple(left_out))

    def _usual_sleep(self, day: date) -> Interval:
        if given := self.set_by_coach(day):
            zone = self._member.zone
            bed, wake = night_on(day, given.bedtime, given.rise_time, zone)
            # The night on which the clocks go forward keeps to the floor too.
            floor = (wake.astimezone(UTC) - timedelta(minutes=SHORTEST)).astimezone(bed.tzinfo)
            return min(bed, floor).replace(tzinfo=None), wake.replace(tzinfo=None)
        bed = datetime.combine(day, time()) + self._usual[0]
        return bed, bed + self._usual[1]

    def _in_zone(self, stretch: Interval) -> Interval:
        zone = self._member.zone
        return on_one_clock(stretch[0].replace(tzinfo=zone), stretch[1].replace(tzinfo=zone))


@remembered
def _usual_times(
    member: Member, before: date, at_work: frozenset[date], left_out: tuple[Span, ...]
) -> tuple[timedelta, timedelta]:
    latest = _clock_times(member, before, [list(span) for span in left_out], (USUAL_NIGHTS + len(at_work),))
    clock_times = [(bed, wake) for day, bed, wake in latest if day not in at_work][:USUAL_NIGHTS]
    times = np.array(clock_times or [(DEFAULT_BEDTIME, DEFAULT_WAKE_TIME)], dtype=float)
    bed, wake = (round(median(unwrap_clock(clocks).tolist())) for clocks in times.T)
    bed, length = (bed - 720) % 1440 + 720, (wake - bed) % 1440
    # A sleep that is over before midnight follows a night at work, so it is on the next calendar day.
    if bed + length < 1440:
        bed += 1440
    return timedelta(minutes=bed), timedelta(minutes=length)


@read
def _clock_times(
    member: Member, before: date, left_out: list[list[date]], most: tuple[int]
) -> QuerySet[Any, Any]:
    nights = counted_days(member).filter(date__lt=before, values__has_keys=["bedtime", "wake_time"])
    for span in left_out:
        nights = nights.exclude(date__range=span)
    return nights.order_by("-date").values_list("date", "values__bedtime", "values__wake_time")[: most[0]]


@read_standing
def shifts_of(member: Member) -> QuerySet[Shift]:
    return Shift.objects.filter(member=member)


@remembered
def _shifts_in_order(member: Member) -> list[Shift]:
    return sorted(shifts_of(member), key=lambda shift: shift.start)


@read_standing
def schedules_of(member: Member) -> QuerySet[SleepSchedule]:
    return SleepSchedule.objects.filter(member=member)


@read_standing
def paused_spans(member: Member) -> QuerySet[Any, tuple[date, date | None]]:
    return member.pauses.values_list("first", "last")


def open_schedule(member: Member) -> SleepSchedule | None:
    """Running, or paused for drowsy driving."""
    return next((each for each in schedules_of(member) if each.state in OPEN), None)


def next_sleep(member: Member, now: datetime) -> Interval:
    """The sleep that is under way or comes next: it ends after `now`, and may have begun before."""
    return Schedule(member).next_sleep(now)


def waking_date(member: Member, now: datetime) -> date:
    return Schedule(member).waking_date(now)


def night_on(day: date, bedtime: time, wake_time: time, zone: ZoneInfo) -> Interval:
    """Place two clock times as the sleep that follows this waking day."""
    bed = next_at(bedtime, datetime.combine(day, time(12), zone))
    wake = next_at(wake_time, bed)
    if wake.date() == day:
        bed, wake = bed + ONE_DAY, wake + ONE_DAY
    return on_one_clock(bed, wake)
