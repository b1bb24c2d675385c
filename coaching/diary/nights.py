"""Which night a check-in is about. Every sleep ends on the calendar date after its own."""

from datetime import date, datetime, timedelta

from django.db.models import Min

from accounts.models import Member
from devices.clocks import ONE_DAY
from devices.selectors.schedule import Schedule

SHORT_SLEEP = timedelta(hours=3)  # this long after their bedtime, whoever opens Cairn has probably slept
OFFERED_BACK = timedelta(days=6)  # any earlier night is hard to recall, and shares its weekday with a newer


def latest_night(member: Member, now: datetime) -> date:
    """The latest from which they can have woken, though after midnight they may not be in bed yet."""
    return now.astimezone(member.zone).date() - ONE_DAY


def has_slept(member: Member, night: date, now: datetime) -> bool:
    schedule = Schedule(member)
    return (
        now >= min(schedule.sleep(night)[0] + SHORT_SLEEP, schedule.day_starts(night + ONE_DAY))
        or member.days.filter(date=night, values__has_key="wake_time").exists()
    )


def day_under_way(member: Member, now: datetime) -> date:
    """A check-in starts the new day, however early it is."""
    night = latest_night(member, now)
    return (
        night + ONE_DAY if member.check_ins.filter(date=night).exists() else Schedule(member).waking_date(now)
    )


def missed_nights(member: Member, before: date) -> list[date]:
    """Newest first, and none from before they began to check in or to log."""
    firsts = (rows.aggregate(first=Min("date"))["first"] for rows in (member.check_ins, member.entries))
    first = max(min(filter(None, firsts), default=before), before - OFFERED_BACK)
    done = set(member.check_ins.filter(date__gte=first).values_list("date", flat=True))
    nights = (before - timedelta(back) for back in range(1, (before - first).days + 1))
    return [night for night in nights if night not in done]
