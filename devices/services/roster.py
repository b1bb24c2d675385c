from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from datetime import date, time, timedelta

from django.db import transaction
from django.utils.formats import date_format

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from accounts.sweeps import sweep
from devices.events import Daily
from devices.metrics import NIGHT_SHIFT
from devices.models.roster import Shift, days_into_the_night
from devices.records import Record, to_record
from devices.selectors import days_between, stored_records
from devices.selectors.schedule import Schedule
from devices.services import journal
from devices.sources import OWN

DEVICE = "roster"
LONGEST_BREAK = timedelta(days=21)  # with more between two shifts, the roster was probably not kept up


@transaction.atomic
def add_shifts(
    *,
    member: Member,
    dates: Iterable[date],
    starts: time,
    ends: time,
    bedtime: time | None = None,
    wake_time: time | None = None,
    replace: bool = False,
) -> None:
    """A shift that starts on each of these calendar dates. Adding one again only sets its sleep times."""
    lock_member(member.pk)
    times = {"starts": starts, "ends": ends, "bedtime": bedtime, "wake_time": wake_time}
    new = [Shift(member=member, date=day - days_into_the_night(starts), **times) for day in dates]
    overlapped = [old for old in Schedule(member).all_shifts if any(map(old.overlaps, new))]
    spans = {(shift.start, shift.end) for shift in new}
    if (lost := [old for old in overlapped if (old.start, old.end) not in spans]) and not replace:
        more = f", and {len(lost) - 1} more" if len(lost) > 1 else ""
        raise Refused(f"That overlaps your shift of {date_format(lost[0].start, 'l j F')}{more}.")
    member.shifts.filter(pk__in=[old.pk for old in overlapped]).delete()
    Shift.objects.bulk_create(new)
    tag_shifts(member)


@transaction.atomic
def remove_shift(shift: Shift) -> None:
    lock_member(shift.member_id)
    shift.delete()
    tag_shifts(shift.member)


@transaction.atomic
def remove_shifts_from(*, member: Member, first: date) -> None:
    lock_member(member.pk)
    member.shifts.filter(date__gte=first).delete()
    tag_shifts(member)


@transaction.atomic
def tag_shifts(member: Member) -> None:
    """Tag only the dates that have other data: a roster alone must not pass for a recorded day."""
    lock_member(member.pk)
    tag_shifts_of_locked(member)


def tag_shifts_of_locked(member: Member) -> None:
    at_night = Schedule(member).at_night
    rows = days_between(member, min(at_night), max(at_night), with_excluded=True) if at_night else []
    recorded = [day for day, values, _ in rows if values.keys() - {NIGHT_SHIFT}]
    journal.rewrite_locked(member=member, devices=[DEVICE], records=_tags(at_night, recorded))


def missing_tags(member: Member, dates: Collection[date]) -> list[Record]:
    """For dates that are about to have data. Stored along with it, they need no rebuild of their own."""
    if not (tags := _tags(Schedule(member).at_night, dates)):
        return []
    stored = {record.key for record in stored_records(member, (min(dates), max(dates))).values()}
    return [tag for tag in tags if tag.key not in stored]


def _tags(at_night: Mapping[date, bool], dates: Iterable[date]) -> list[Record]:
    worked = sorted(at_night)

    def is_known(day: date) -> bool:
        at = bisect_left(worked, day)
        return day in at_night or (0 < at < len(worked) and worked[at] - worked[at - 1] <= LONGEST_BREAK)

    tags = (Daily(day, {NIGHT_SHIFT: int(at_night.get(day, 0))}, DEVICE) for day in dates if is_known(day))
    return [to_record(OWN, tag) for tag in tags]


def tag_all_shifts() -> None:
    """Catch up with the days that devices have brought."""
    sweep(Member.objects.filter(pk__in=Shift.objects.values("member")), tag_shifts)
