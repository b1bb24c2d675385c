from collections.abc import Mapping
from datetime import date, time, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.diary.models import CheckIn
from coaching.diary.services.log import OLDEST
from coaching.diary.services.own_events import write_events
from devices.clocks import ONE_DAY, minutes_between, minutes_of
from devices.selectors.schedule import night_on, waking_date

SHORTEST, LONGEST = 10, 18 * 60  # minutes in bed
STILL_IN_BED = timedelta(minutes=30)  # some check in before they get up
TIMES = ("bedtime", "wake_time")


def refuse_unless_over(member: Member, day: date) -> None:
    today = waking_date(member, timezone.now())
    if not today - OLDEST <= day < today:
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
) -> None:
    """`measured` is what they were shown of a device's night. Only a time that they changed overrules it."""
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
    answers = times | {
        "rating": rating,
        "recalled": not {*TIMES, "sleep_minutes"} <= measured.keys(),
        "corrected": [
            name for name in TIMES if name in measured and measured[name] != minutes_of(times[name])
        ],
        "diary": dict(diary),
        "habits": dict(habits),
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
