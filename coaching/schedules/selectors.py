"""The nights around a sleep schedule, one by one and by week."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from statistics import fmean

from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from coaching.diary.four_times import FourTimes
from coaching.diary.nights import latest_night
from devices.clocks import minutes_of
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors import days_between
from devices.selectors.schedule import Schedule
from devices.sources import BY_PEOPLE

LEEWAY = 15  # minutes, chosen by judgement
BEFORE, LONGEST = timedelta(days=14), timedelta(days=364)
ASLEEP, IN_BED = "sleep_minutes", "in_bed_minutes"
DIARY, WEARABLE = "diary", "wearable"
# A spreadsheet may hold either.
_SOURCES = dict.fromkeys(BY_PEOPLE, DIARY) | {"spreadsheet": "spreadsheet"}


@dataclass(frozen=True)
class ScheduleNight:
    date: date
    schedule: SleepSchedule | None
    asked: bool  # the schedule applied, and no shift or pause set it aside
    values: Mapping[str, float]
    source: str  # as the table names it

    @property
    def from_diary(self) -> bool:
        return self.source == DIARY

    @property
    def kept(self) -> bool | None:
        """Neither into bed early nor up late. Someone who is not yet sleepy may go to bed later."""
        if not (self.schedule and self.asked and {"bedtime", "wake_time"} <= self.values.keys()):
            return None
        early = _later_by(minutes_of(self.schedule.bedtime), self.values["bedtime"])
        late = _later_by(self.values["wake_time"], minutes_of(self.schedule.rise_time))
        return max(early, late) <= LEEWAY

    @property
    def is_whole(self) -> bool:
        return ASLEEP in self.values and bool(self.values.get(IN_BED))


@dataclass(frozen=True)
class ScheduleWeek:
    """Up to seven nights under the same times. Its means are all of the same nights."""

    first: date
    last: date
    schedule: SleepSchedule | None
    nights: int
    source: str
    in_bed: float | None
    asleep: float | None
    kept: int
    judged: int

    @property
    def efficiency(self) -> float | None:
        return 100 * self.asleep / self.in_bed if self.in_bed and self.asleep is not None else None


def nights_of(member: Member) -> list[ScheduleNight]:
    """Oldest first, from two weeks before their first schedule to two after their last, within a year.

    With no schedule yet, the latest two weeks, from which a coach works out the first.
    """
    schedule, last = Schedule(member), latest_night(member, timezone.now())
    rows = schedule.all_schedules
    if rows and not rows[-1].is_open:
        last = min(last, (rows[-1].last or last) + BEFORE)
    first = max((rows[0].first if rows else last + timedelta(1)) - BEFORE, last - LONGEST)
    known = {
        row.date: (
            row.values,
            _SOURCES.get(row.sources.get(ASLEEP, row.sources.get("bedtime", "")), WEARABLE),
        )
        for row in days_between(member, first, last, Kind.SLEEP)
    }
    # Read at first hand, since a night with no sleep at all makes no day.
    told = member.check_ins.filter(date__range=(first, last))
    for each in told.exclude(date__in=member.exclusions.values("date")):
        if (times := FourTimes.of(each, member.zone)) and (
            not rows or rows[-1].diary_first or ASLEEP not in known.get(each.date, ({},))[0]
        ):
            clocks = {"bedtime": minutes_of(times.bed.time()), "wake_time": minutes_of(times.up.time())}
            known[each.date] = times.values(each.diary) | clocks, DIARY
    return [
        ScheduleNight(
            day,
            next((row for row in rows if row.covers(day)), None),
            bool(schedule.set_by_coach(day) and not schedule.rostered(day)),
            *known.get(day, ({}, "")),
        )
        for day in (first + timedelta(n) for n in range((last - first).days + 1))
    ]


def weeks_of(nights: list[ScheduleNight], *, diary_first: bool) -> Iterator[ScheduleWeek]:
    """A change of times starts a new week, so that no row mixes two schedules."""
    for _, same in groupby(nights, key=lambda night: night.schedule):
        run = list(same)
        for start in range(0, len(run), 7):
            week = _week(run[start : start + 7], diary_first)
            if week.schedule or week.nights:
                yield week


def _week(nights: list[ScheduleNight], diary_first: bool) -> ScheduleWeek:
    """A diary and a wearable differ too much to be averaged, so the other stands in only for a whole week."""
    whole = [night for night in nights if night.is_whole]
    used = [night for night in whole if night.from_diary == diary_first] or whole
    judged = [night.kept for night in nights if night.kept is not None]
    return ScheduleWeek(
        first=nights[0].date,
        last=nights[-1].date,
        schedule=nights[0].schedule,
        nights=len(used),
        source=" or ".join(sorted({night.source for night in used})),
        in_bed=fmean(night.values[IN_BED] for night in used) if used else None,
        asleep=fmean(night.values[ASLEEP] for night in used) if used else None,
        kept=sum(judged),
        judged=len(judged),
    )


def _later_by(clock: float, other: float) -> float:
    return (clock - other + 720) % 1440 - 720
