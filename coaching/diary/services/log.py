"""The member's log: one entry for each tap."""

from datetime import date, datetime, time, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from accounts.services.spellings import keep_spelling
from coaching.diary.habits import can_confirm
from coaching.diary.models import CheckInSettings
from coaching.diary.nights import check_ins_between
from coaching.diary.own_measures import day_value
from coaching.diary.services.notes import warn_of_tag
from coaching.diary.services.own_events import write_events
from devices.clocks import ONE_DAY
from devices.events import MEAL
from devices.metrics import is_tag
from devices.models.entries import Entry
from devices.models.measures import Measure
from devices.models.roster import next_at
from devices.own_measures import is_own, own_measure, why_closed
from devices.selectors import entries_between
from devices.selectors.schedule import Schedule, night_on, waking_date
from devices.services.days import ledger_of

OLDEST = timedelta(days=365)
CLOCK_SKEW = timedelta(minutes=10)  # a phone's clock may run this far ahead
MOST_IN_A_DAY = 100
NUDGE = timedelta(hours=3)


@transaction.atomic
def add_entry(
    *, member: Member, uid: UUID, metric: str, at: datetime, amount: float, spelling: str = ""
) -> None:
    """An id that has been seen before changes nothing, even if its entry has since been deleted."""
    lock_member(member.pk)
    if member.entries.filter(uid=uid).exists():
        return
    at, day = _placed(member, at)
    if is_tag(metric):
        metric = ledger_of(member).tag_measures.get(metric, metric)
    if is_own(metric):
        _refuse_if_retired(metric, at)
        _refuse_unless_possible(member, metric, day, amount, uid)
    if len(entries_between(member, day, day)) >= MOST_IN_A_DAY:
        raise Refused(f"A day holds at most {MOST_IN_A_DAY} entries.")
    if can_confirm(metric) and metric != MEAL and not member.entries.filter(metric=metric).exists():
        _ask_each_morning(member, metric)
    if spelling and is_tag(metric):
        keep_spelling(member=member, tag=metric, spelling=spelling)
    member.entries.create(uid=uid, metric=metric, amount=amount, at=at, date=day)
    if is_tag(metric):
        warn_of_tag(member, day, metric)
    write_events(member, day)


def moved_to(entry: Entry, clock: time) -> datetime:
    """A small change stays beside the old time, even where that crosses the usual start of the day."""
    assert entry.date
    was = entry.at.astimezone(entry.member.zone).replace(second=0, microsecond=0)
    if clock == was.time():
        return entry.at
    near = next_at(clock, was - NUDGE)
    return near if near <= was + NUDGE else Schedule(entry.member).moment_on(entry.date, clock)


@transaction.atomic
def change_entry(*, entry: Entry, at: datetime, amount: float) -> None:
    lock_member(entry.member_id)
    before, entry.amount = entry.date, amount
    entry.at, entry.date = _placed(entry.member, at)
    if is_own(entry.metric):
        _refuse_unless_possible(entry.member, entry.metric, entry.date, amount, entry.uid)
    entry.save()
    for day in filter(None, {before, entry.date}):
        write_events(entry.member, day)


@transaction.atomic
def delete_entry(entry: Entry) -> None:
    lock_member(entry.member_id)
    Entry.objects.filter(pk=entry.pk).update(date=None, metric="", amount=0, at=timezone.now())
    if entry.date:
        write_events(entry.member, entry.date)


def _refuse_if_retired(name: str, at: datetime) -> None:
    """A tap from before then, which a phone has kept, still counts."""
    if Measure.objects.filter(name=name, retired_at__lte=at).exists():
        raise Refused(why_closed(name))


def _refuse_unless_possible(member: Member, name: str, day: date, amount: float, uid: UUID) -> None:
    own = own_measure(name)
    others = member.entries.filter(date=day, metric=name).exclude(uid=uid).values_list("amount", flat=True)
    if not own.low <= amount <= day_value(name, [*others, amount], amount) <= own.high:
        raise Refused(f"“{own.label}” goes from {own.low:g} to {own.high:g} in a day.")


def _placed(member: Member, at: datetime) -> tuple[datetime, date]:
    now = timezone.now()
    if not now - OLDEST <= at <= now + CLOCK_SKEW:
        raise Refused("That time has not come yet." if at > now else "That is more than a year ago.")
    at = min(at, now)
    day = waking_date(member, at)
    # A check-in knows when the day really ended.
    for told in check_ins_between(member, day - ONE_DAY, day):
        if not (told.bedtime and told.wake_time):
            continue
        bed, woke = night_on(told.date, told.bedtime, told.wake_time, member.zone)
        if told.date < day and at < bed:
            return at, told.date
        if told.date == day and at >= woke:
            return at, day + ONE_DAY
    return at, day


def _ask_each_morning(member: Member, name: str) -> None:
    chosen, _ = CheckInSettings.objects.get_or_create(member=member)
    if name not in chosen.habits:
        chosen.habits.append(name)
        chosen.save()
