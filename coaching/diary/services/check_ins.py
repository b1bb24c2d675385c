from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.diary.models import CheckIn
from coaching.diary.nights import has_slept, latest_night
from coaching.diary.services.log import OLDEST
from coaching.diary.services.own_events import write_events
from devices.clocks import ONE_DAY, minutes_between, minutes_of
from devices.selectors import units_of
from devices.selectors.schedule import night_on

SHORTEST, LONGEST = 10, 18 * 60  # minutes in bed
UNUSUALLY_SHORT, UNUSUALLY_LONG = 2 * 60, 13 * 60  # most often AM in place of PM, or the reverse
STILL_IN_BED = timedelta(minutes=30)  # some check in before they get up
TIMES = ("bedtime", "wake_time")


class Doubted(Refused):
    """Possible, but more likely a slip. Its words are a question, and `sure` answers yes."""


def refuse_unless_over(member: Member, day: date) -> None:
    night = latest_night(member, timezone.now())
    if not night - OLDEST < day <= night:
        raise Refused("A check-in is for a day that is over, and at most a year ago.")


@transaction.atomic
def check_in(
    *,
    member: Member,
    day: date,
    bedtime: time,
    wake_time: time,
    rating: int | None,
    measured: Mapping[str, float],
    diary: Mapping[str, float],
    habits: Mapping[str, float],
    complete: bool = False,
    measures: Mapping[str, float] | None = None,
    note: str = "",
    as_last_night_at: datetime | None = None,
    sure: bool = False,
) -> None:
    """`measured` is what they were shown of a device's night. Only a time that they changed overrules it.

    `as_last_night_at` is when they answered, on a page that offered this night as the latest.
    """
    bed, woke = night_on(day, bedtime, wake_time, member.zone)
    in_bed = minutes_between(bed, woke)
    if not SHORTEST <= in_bed <= LONGEST:
        raise Refused("Please check the two times: a night lasts between 10 minutes and 18 hours.")
    if woke > timezone.now() + STILL_IN_BED:
        raise Refused("That wake time has not come yet.")
    if diary.get("sleep_latency_minutes", 0) + diary.get("awake_minutes", 0) > in_bed:
        raise Refused("That is more time awake than you spent in bed.")
    lock_member(member.pk)
    times = dict(zip(TIMES, (bedtime, wake_time), strict=True))
    doubts = [_stale_page(member, day, as_last_night_at), _odd_length(member, day, times, measured, in_bed)]
    if any(doubts) and not sure:
        raise Doubted(" ".join(filter(None, doubts)))
    answers = times | {
        "rating": rating,
        "recalled": not {*TIMES, "sleep_minutes"} <= measured.keys(),
        "corrected": [
            name for name in TIMES if name in measured and measured[name] != minutes_of(times[name])
        ],
        "diary": dict(diary),
        "habits": dict(habits),
        "complete": complete,
        "measures": dict(measures or {}),
        "note": note,
    }
    CheckIn.objects.update_or_create(member=member, date=day, defaults=answers)
    # After a very late night or a very early start, the log took some entries for the wrong day.
    member.entries.filter(date=day + ONE_DAY, at__lt=bed).update(date=day)
    member.entries.filter(date=day, at__gte=woke).update(date=day + ONE_DAY)
    write_events(member, day)
    write_events(member, day + ONE_DAY)


@transaction.atomic
def delete_check_in(*, member: Member, day: date) -> None:
    lock_member(member.pk)
    member.check_ins.filter(date=day).delete()
    write_events(member, day)
    write_events(member, day + ONE_DAY)


def _stale_page(member: Member, day: date, answered: datetime | None) -> str:
    if not answered:
        return ""
    answered = min(answered, timezone.now())
    night = latest_night(member, answered)
    if night <= day or (night == day + ONE_DAY and not has_slept(member, night, answered)):
        return ""
    return f"This page has been open a while, and is about {day:%A} night. For a later night, reload it."


def _odd_length(
    member: Member, day: date, times: dict[str, time], measured: Mapping[str, float], in_bed: float
) -> str:
    """Times that a device gave, or that they have stood by before, are not asked about."""
    if (
        UNUSUALLY_SHORT <= in_bed <= UNUSUALLY_LONG
        or all(measured.get(name) == minutes_of(clock) for name, clock in times.items())
        or member.check_ins.filter(date=day, **times).exists()
    ):
        return ""
    units = units_of(member)
    bed, woke = (units.amount(name, minutes_of(clock)) for name, clock in times.items())
    length = units.amount("in_bed_minutes", in_bed)
    return f"From {bed} to {woke} is {length} in bed. Is that right, or is one time 12 hours out?"
