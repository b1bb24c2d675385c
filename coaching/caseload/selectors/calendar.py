"""A member's latest nights, as the weeks of a calendar."""

from bisect import bisect
from dataclasses import dataclass
from datetime import date, timedelta
from math import isnan, nan

from accounts.kinds import Kind
from accounts.models import Member
from coaching.good_nights.selectors import judge_nights
from devices.daytable import day_table
from devices.selectors import days_between, latest_with

WEEKS = 6
LENGTHS = ("sleep_minutes", "in_bed_minutes")  # the second stands in where a night lacks the first
SHADES = (360, 420, 480)  # minutes at which a night is drawn a step darker


@dataclass(frozen=True)
class CalendarNight:
    date: date
    minutes: int | None
    only_in_bed: bool
    poor: bool  # judged, and not a good night

    @property
    def shade(self) -> int:
        return bisect(SHADES, self.minutes or 0)

    @property
    def length(self) -> str:
        return "{} h {:02d}".format(*divmod(self.minutes or 0, 60))


def weeks_of_nights(member: Member, kinds: Kind) -> list[list[CalendarNight]]:
    """Whole weeks from Monday, from the first with a night up to the one with the member's latest."""
    last = latest_with.first(member, LENGTHS)
    if not last or Kind.SLEEP not in kinds:
        return []
    end = last + timedelta(7 - last.weekday())
    rows = days_between(member, end - timedelta(weeks=WEEKS), last, kinds)
    known = {row.date: row.values for row in rows if row.values.keys() & LENGTHS}
    start = min(known) - timedelta(min(known).weekday())
    dates = [start + timedelta(number) for number in range((end - start).days)]
    values = [known.get(day, {}) for day in dates]
    days = list(map(_night, dates, values, judge_nights(member, day_table(dates, values))))
    return [days[at : at + 7] for at in range(0, len(days), 7)]


def _night(day: date, values: dict[str, float], good: float) -> CalendarNight:
    asleep, in_bed = (values.get(name, nan) for name in LENGTHS)
    length = in_bed if isnan(asleep) else asleep
    return CalendarNight(day, None if isnan(length) else round(length), isnan(asleep), good == 0)
