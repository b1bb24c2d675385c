"""What a member tells Cairn of their cycle, besides a tap in the log."""

from datetime import date, time, timedelta
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.diary.services.log import OLDEST, delete_entry
from coaching.diary.services.own_events import write_events
from devices.clocks import ONE_DAY
from devices.events import Daily
from devices.metrics import CONTRACEPTION, PERIOD
from devices.reading.guard import EARLIEST
from devices.records import Record, to_record, values_of
from devices.selectors.cycle import cycle_record
from devices.selectors.schedule import Schedule
from devices.services import journal
from devices.services.imports import correct_day
from devices.sources import OWN

LONGEST_PERIOD = 14  # days
DEVICE = "contraception"


@transaction.atomic
def add_period(*, member: Member, first: date, last: date) -> None:
    """One entry in the log for each day that has none."""
    lock_member(member.pk)
    today = timezone.localdate(timezone=member.zone)
    if last > today or first < today - OLDEST:
        raise Refused("That day has not come yet." if last > today else "That is more than a year ago.")
    schedule, days = Schedule(member), [first + timedelta(n) for n in range((last - first).days + 1)]
    for day in days:
        if not member.entries.filter(metric=PERIOD, date=day).exists():
            at = min(schedule.moment_on(day, time(12)), timezone.now())
            member.entries.create(uid=uuid4(), metric=PERIOD, amount=1, at=at, date=day)
            write_events(member, day)
    for day in member.days.filter(date__in=days, **{f"values__{PERIOD}": 0}).values_list("date", flat=True):
        correct_day(member=member, day=day, values={PERIOD: 1})  # an earlier correction outranks the log


@transaction.atomic
def remove_period(*, member: Member, first: date, last: date) -> None:
    """Their own entries go. Days from an app are corrected, so that uploading again brings none back."""
    lock_member(member.pk)
    for entry in member.entries.filter(metric=PERIOD, date__range=(first, last)):
        delete_entry(entry)
    for day in cycle_record(member).period_days:
        if first <= day <= last:
            correct_day(member=member, day=day, values={PERIOD: 0})


@transaction.atomic
def answer_contraception(*, member: Member, hormonal: bool, since: date | None) -> None:
    """With no date it holds from today, and a first answer holds for their whole history."""
    lock_member(member.pk)
    today = timezone.localdate(timezone=member.zone)
    if since and not EARLIEST < since <= today:
        raise Refused("That day has not come yet." if since > today else "Give a date after 1990.")
    stored = journal.events_of(member).filter(key__endswith=f"|{DEVICE}", date__lt=since or today)
    answers = {e.date: values_of(Record(e.source, e.key, e.date, e.data))[CONTRACEPTION] for e in stored}
    if since and not answers:
        answers[since - ONE_DAY] = float(not hormonal)
    answers[since or today] = float(hormonal)
    records = [to_record(OWN, Daily(day, {CONTRACEPTION: value}, DEVICE)) for day, value in answers.items()]
    journal.rewrite(member=member, device=DEVICE, records=records)
