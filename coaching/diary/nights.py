"""Which night a check-in is about. Every sleep ends on the calendar date after its own."""

from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read_dates, read_standing
from coaching.diary.models import CheckIn
from devices.clocks import ONE_DAY
from devices.metrics import PERIOD
from devices.selectors import days_between
from devices.selectors.schedule import Schedule

SHORT_SLEEP = timedelta(hours=3)  # this long after their bedtime, whoever opens Cairn has probably slept
NEARLY_UP = timedelta(hours=1)
OFFERED_BACK = timedelta(days=6)  # any earlier night is hard to recall, and shares its weekday with a newer


@read_dates
def check_ins_between(member: Member, first: date, last: date) -> QuerySet[CheckIn]:
    return member.check_ins.filter(date__range=(first, last))


def check_in_on(member: Member, day: date) -> CheckIn | None:
    return check_ins_between.first(member, day, day)


@read_standing
def first_check_in(member: Member) -> QuerySet[CheckIn, date]:
    return member.check_ins.order_by("date").values_list("date", flat=True)[:1]


@read_standing
def _first_entry(member: Member) -> QuerySet[Any, Any]:
    logged = member.entries.filter(date__isnull=False).exclude(metric=PERIOD)  # those are added long after
    return logged.order_by("date").values_list("date", flat=True)[:1]


def latest_night(member: Member, now: datetime) -> date:
    """The latest from which they can have woken, though after midnight they may not be in bed yet."""
    return now.astimezone(member.zone).date() - ONE_DAY


def has_slept(member: Member, night: date, now: datetime) -> bool:
    schedule = Schedule(member)
    bed, wake = schedule.sleep(night)
    if schedule.set_by_coach(night) and not schedule.rostered(night):
        return now >= wake - NEARLY_UP  # lying awake at 03:00 is no time to be asked how the night was
    return now >= min(bed + SHORT_SLEEP, schedule.day_starts(night + ONE_DAY)) or any(
        "wake_time" in row.values for row in days_between(member, night, night, with_excluded=True)
    )


def is_at_work(member: Member, now: datetime) -> bool:
    clock = now.astimezone(member.zone).replace(tzinfo=None)
    return any(shift.start <= clock < shift.end for shift in Schedule(member).all_shifts)


def day_under_way(member: Member, now: datetime) -> date:
    """A check-in starts the new day, however early it is."""
    night = latest_night(member, now)
    return night + ONE_DAY if check_in_on(member, night) else Schedule(member).waking_date(now)


def missed_nights(member: Member, before: date) -> list[date]:
    """Newest first, and none from before they began to check in or to log."""
    first = max(min([*first_check_in(member), *_first_entry(member)], default=before), before - OFFERED_BACK)
    done = {told.date for told in check_ins_between(member, first, before)}
    nights = (before - timedelta(back) for back in range(1, (before - first).days + 1))
    return [night for night in nights if night not in done]
