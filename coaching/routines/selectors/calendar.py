"""A member's kinds of day, laid out as a calendar."""

from calendar import Calendar, day_name
from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from accounts.models import Member
from insights.catalogue.day_kinds import DAY_KINDS, DayKind
from insights.models.routines import Routine
from insights.telling.routines import change_text

MONTHS = 6


class CalendarDay(NamedTuple):
    date: date
    key: str  # empty where the day has no kind
    label: str


class Month(NamedTuple):
    first: date
    weeks: list[list[CalendarDay | None]]  # None pads the first and last week


@dataclass(frozen=True)
class RoutineCalendar:
    months: list[Month]  # the latest first
    legend: list[tuple[str, DayKind, int]]  # with each kind's number of days, the commonest first
    change: str
    weekdays = tuple(day_name)


def routine_calendar(member: Member) -> RoutineCalendar | None:
    """The caller checks that the viewer may see the member's activity."""
    routine = Routine.objects.filter(member=member).first()
    if not routine or not routine.day_kinds:
        return None
    kinds = {date.fromisoformat(day): key for day, key in routine.day_kinds.items()}
    firsts = sorted({day.replace(day=1) for day in kinds}, reverse=True)[:MONTHS]
    counts = Counter(key for day, key in kinds.items() if day >= firsts[-1])
    return RoutineCalendar(
        [_month(first, kinds) for first in firsts],
        [(key, DAY_KINDS[key], count) for key, count in counts.most_common()],
        change_text(routine.changed_since, routine.differences) if routine.changed_since else "",
    )


def _month(first: date, kinds: dict[date, str]) -> Month:
    def cell(day: date) -> CalendarDay:
        key = kinds.get(day, "")
        return CalendarDay(day, key, DAY_KINDS[key].label if key else "Unknown")

    weeks = [week for week in Calendar().monthdatescalendar(first.year, first.month) if week[0] <= max(kinds)]
    return Month(first, [[cell(day) if day.month == first.month else None for day in week] for week in weeks])
