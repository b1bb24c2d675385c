from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.reads import read_ahead
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.diary.four_times import FourTimes
from coaching.diary.models import CheckIn
from coaching.diary.nights import has_slept, latest_night
from coaching.diary.services.log import OLDEST
from coaching.diary.services.notes import warn_of_note
from coaching.diary.services.own_events import reads_of_events, write_events
from coaching.intake.services import report_drowsy_driving
from devices import bulk
from devices.clocks import ONE_DAY, minutes_between, minutes_of
from devices.selectors import entries_between, units_of
from devices.selectors.schedule import Interval, night_on

SHORTEST, LONGEST = 10, 18 * 60  # minutes in bed
UNUSUALLY_SHORT, UNUSUALLY_LONG = 2 * 60, 13 * 60  # most often AM in place of PM, or the reverse
STILL_IN_BED = timedelta(minutes=30)  # some check in before they get up


class Doubted(Refused):
    """Possible, but more likely a slip. Its words are a question, and `sure` answers yes."""


def refuse_unless_over(member: Member, day: date) -> None:
    night = latest_night(member, timezone.now())
    if not night - OLDEST < day <= night:
        raise Refused("A check-in is for a day that is over, and at most a year ago.")


@contextmanager
def hearing_drowsiness(member: Member, day: date, *, reported: bool) -> Iterator[None]:
    """A report of drowsy driving does not wait for a slip elsewhere in the check-in to be put right."""
    try:
        yield
    except Refused:
        if reported and not member.check_ins.filter(date=day, drowsy_driving=True).exists():
            report_drowsy_driving(member=member)
        raise


@transaction.atomic
def check_in(
    *,
    member: Member,
    day: date,
    bedtime: time | None,
    wake_time: time | None,
    rating: int | None,
    measured: Mapping[str, float],
    diary: Mapping[str, float],
    habits: Mapping[str, float],
    complete: bool = False,
    measures: Mapping[str, float] | None = None,
    note: str = "",
    as_last_night_at: datetime | None = None,
    sure: bool = False,
    fell_asleep: time | None = None,
    got_up: time | None = None,
    drowsy_driving: bool = False,
) -> str:
    """`measured` is what they were shown of a device's night. Only a time that they changed overrules it.

    With no times, it says nothing of the night.
    `as_last_night_at` is when they answered, on a page that offered this night as the latest.
    Returns what to tell them after a new report of drowsy driving, or else nothing.
    """
    lock_member(member.pk)
    doubts = [_stale_page(member, day, as_last_night_at)]
    if bedtime and wake_time:
        times = {"bedtime": bedtime, "wake_time": wake_time}
        if fell_asleep or got_up:
            if not (fell_asleep and got_up):
                raise Refused("Please give both the time that you fell asleep and the time that you got up.")
            told = FourTimes.on(day, bedtime, fell_asleep, wake_time, got_up, member.zone)
            measured, diary = {}, _beside_four_times(told, diary)
        night = night_on(day, bedtime, got_up or wake_time, member.zone)
        _refuse_impossible(night, diary)
        ends = {"bedtime": bedtime, "got_up": got_up} if got_up else times
        doubts.append(_odd_length(member, day, ends, measured, minutes_between(*night)))
    elif bedtime or wake_time or fell_asleep or got_up or diary:
        raise Refused("Please give the times that you went to bed and woke, or leave the whole night blank.")
    else:
        times, night = {}, None
    if any(doubts) and not sure:
        raise Doubted(" ".join(filter(None, doubts)))
    answers = {
        "bedtime": bedtime,
        "wake_time": wake_time,
        "rating": rating,
        "recalled": bool(night) and not {*times, "sleep_minutes"} <= measured.keys(),
        "corrected": [
            name for name in times if name in measured and measured[name] != minutes_of(times[name])
        ],
        "diary": dict(diary),
        "habits": dict(habits),
        "complete": complete,
        "measures": dict(measures or {}),
        "note": note,
        "fell_asleep": fell_asleep,
        "got_up": got_up,
        "drowsy_driving": drowsy_driving,
        "saved_at": timezone.now(),
    }
    reported = drowsy_driving and member.check_ins.filter(date=day, drowsy_driving=True).exists()
    bulk.put(CheckIn, {"member_id": member.pk, "date": day}, answers, replace=True)
    read_ahead(*reads_of_events(member, day, day + ONE_DAY))
    if night:
        _redate_entries(member, day, *night)
    write_events(member, day, day + ONE_DAY)
    warn_of_note(member, day, note)
    return report_drowsy_driving(member=member) if drowsy_driving and not reported else ""


@transaction.atomic
def delete_check_in(*, member: Member, day: date) -> None:
    lock_member(member.pk)
    member.check_ins.filter(date=day).delete()
    write_events(member, day, day + ONE_DAY)


def _refuse_impossible(night: Interval, diary: Mapping[str, float]) -> None:
    in_bed = minutes_between(*night)
    if not SHORTEST <= in_bed <= LONGEST:
        raise Refused("Please check the two times: a night lasts between 10 minutes and 18 hours.")
    if night[1] > timezone.now() + STILL_IN_BED:
        raise Refused("That wake time has not come yet.")
    if diary.get("sleep_latency_minutes", 0) + diary.get("awake_minutes", 0) > in_bed:
        raise Refused("That is more time awake than you spent in bed.")


def _redate_entries(member: Member, day: date, bed: datetime, woke: datetime) -> None:
    """After a very late night or a very early start, the log took some entries for the wrong day."""
    if late := [each.pk for each in entries_between(member, day + ONE_DAY, day + ONE_DAY) if each.at < bed]:
        member.entries.filter(pk__in=late).update(date=day)
    if early := [each.pk for each in entries_between(member, day, day) if each.at >= woke]:
        member.entries.filter(pk__in=early).update(date=day + ONE_DAY)


def _beside_four_times(night: FourTimes, diary: Mapping[str, float]) -> dict[str, float]:
    """The times themselves say how long it took to fall asleep."""
    if not night.in_order:
        raise Refused("Please check the order of the times: into bed, asleep, last waking, and then up.")
    if "awake_minutes" not in diary and night.first_to_last_sleep:
        raise Refused("Please say how many minutes you were awake in the night, or 0.")
    if diary.get("awake_minutes", 0) > night.first_to_last_sleep:
        raise Refused("That is more time awake than there is between falling asleep and last waking.")
    return {"awake_minutes": 0} | {name: n for name, n in diary.items() if name != "sleep_latency_minutes"}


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
    bed, woke = (units.amount("bedtime", minutes_of(clock)) for clock in times.values())
    length = units.amount("in_bed_minutes", in_bed)
    return f"From {bed} to {woke} is {length} in bed. Is that right, or is one time 12 hours out?"
