"""Bedtime estimates for a member. Every bedtime in a Day counts as confirmed, and no estimate is in a Day."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read
from devices.clocks import ONE_DAY, clock_of, minutes_of
from devices.daytable import Floats
from devices.events import MEAL
from devices.models import Day
from devices.selectors import DayRow, counted_days, entries_between
from devices.selectors.minutes import steps_on
from devices.selectors.schedule import Schedule, shifts_of
from insights.methods.bedtime import HISTORY, Confirmed, Estimate, Night, estimate
from insights.methods.bedtime.nights import WINDOW, night_of
from insights.methods.bedtime.stillness import NIGHTS
from insights.models.bedtime import BedtimeEstimate

DONE_WHILE_UP = ("caffeine_mg", "alcohol_drinks", "exercise_minutes", MEAL)
JOURNEY = timedelta(minutes=30)  # from the end of a shift to bed, at the least
SHORT_NIGHT = 180  # minutes: an entry any nearer to waking was more likely made on a trip from bed


def estimate_bedtime(member: Member, day: date, wake_minutes: float) -> Estimate:
    """The night after `day`, from earlier nights only. Its steps and log are for the member alone."""
    earlier = [DayRow(on, values, {}) for on, values in reversed(_confirmed_before(member, day))]
    longest = _since_last_entry(member, day, wake_minutes)
    found = Nights(member, with_steps=True).estimate(day, wake_minutes, earlier, longest)
    woke = datetime.combine(day + ONE_DAY, clock_of(wake_minutes))
    home = max((shift.end + JOURNEY for shift in shifts_of(member) if shift.date == day), default=woke)
    if (at_home := (woke - home) // timedelta(minutes=1)) < SHORT_NIGHT:  # no shift, or one not worked
        return found
    clocks = (found.bedtime, found.low, found.high)
    return Estimate(*(round(wake_minutes - min((wake_minutes - m) % 1440, at_home)) % 1440 for m in clocks))


def stored_estimates(member: Member) -> dict[date, float]:
    """What mining last found, in minutes after midnight, for the nights that still have no bedtime."""
    rows = BedtimeEstimate.objects.filter(member=member, date__in=open_days(member).values("date"))
    return dict(rows.values_list("date", "bedtime"))


def _since_last_entry(member: Member, day: date, wake_minutes: float) -> int:
    """Minutes from the day's last drink, meal or workout to waking. Bed came after it."""
    woke = datetime.combine(day + ONE_DAY, clock_of(wake_minutes), member.zone)
    logged = (entry.at for entry in entries_between(member, day, day) if entry.metric in DONE_WHILE_UP)
    gaps = ((woke - at.astimezone(member.zone)) // timedelta(minutes=1) for at in logged)
    return min((gap for gap in gaps if gap >= SHORT_NIGHT), default=WINDOW)


def confirmed_days(member: Member) -> QuerySet[Day]:
    return counted_days(member).filter(values__has_key="bedtime")


@read
def _confirmed_before(member: Member, day: date) -> QuerySet[Day, Any]:
    return (
        confirmed_days(member).filter(date__lt=day).order_by("-date").values_list("date", "values")[:HISTORY]
    )


def open_days(member: Member) -> QuerySet[Day]:
    return counted_days(member).filter(values__has_key="wake_time").exclude(values__has_key="bedtime")


class Nights:
    """Reads each date's steps once, and only if an estimate needs them."""

    def __init__(self, member: Member, *, with_steps: bool) -> None:
        self._member, self._with_steps = member, with_steps
        self._steps: dict[date, Floats | None] = {}

    def estimate(self, day: date, wake: float, earlier: Sequence[DayRow], longest: int = WINDOW) -> Estimate:
        schedule = Schedule(self._member, before=day)
        self._read_steps([day])
        tonight = replace(self._night(day, wake, schedule), longest=longest)
        if tonight.steps is not None:
            self._read_steps([row.date for row in earlier[-NIGHTS:]])
        history = [
            Confirmed(
                self._night(row.date, row.values["wake_time"], schedule)
                if "wake_time" in row.values
                # A bedtime alone still says when they usually go to bed.
                else Night(row.date, wake, roster=_rostered(row.date, schedule)),
                row.values["bedtime"],
            )
            for row in earlier
        ]
        return estimate(tonight, history)

    def _night(self, day: date, wake: float, schedule: Schedule) -> Night:
        evening, morning = self._steps.get(day), self._steps.get(day + ONE_DAY)
        return night_of(day, wake, evening, morning, _rostered(day, schedule))

    def _read_steps(self, days: Sequence[date]) -> None:
        unread = {day + timedelta(later) for day in days for later in (0, 1)} - self._steps.keys()
        if unread and self._with_steps:
            self._steps |= dict.fromkeys(unread) | steps_on(self._member, unread)


def _rostered(day: date, schedule: Schedule) -> tuple[float, float] | None:
    sleep = schedule.rostered(day)
    return (minutes_of(sleep[0].time()), minutes_of(sleep[1].time())) if sleep else None
