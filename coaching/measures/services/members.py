"""What a coach does with a measure for one member."""

from datetime import date

from django.db import transaction
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.advice.gate import open_advice
from coaching.diary.models import CheckInSettings
from coaching.measures.selectors import measures_for, tags_to_turn
from devices.events import Daily
from devices.metrics import metric
from devices.models.measures import Asking, Measure
from devices.own_measures import why_closed
from devices.reading.guard import EARLIEST
from devices.records import to_record
from devices.services import journal
from devices.services.days import note_change, rebuild_days
from devices.sources import COACH

MOST_ASKED = 10  # so that the check-in stays short


@transaction.atomic
def ask(*, member: Member, coach: User, name: str, every: int) -> None:
    """Every so many days, or for 0 no longer. A member who has turned the question off is not asked."""
    measure = _open_measure(member, coach, name)
    if not every:
        member.askings.filter(measure=measure).delete()
    elif member.askings.filter(measure__retired_at=None).exclude(measure=measure).count() >= MOST_ASKED:
        raise Refused(f"{member.name} is asked {MOST_ASKED} measures already, which is the most.")
    else:
        Asking.objects.update_or_create(member=member, measure=measure, defaults={"every": every})


@transaction.atomic
def enter(*, member: Member, coach: User, name: str, day: date, value: float | None) -> None:
    """It replaces what a coach entered for that date, and None removes that. The member's own word wins."""
    measure = _open_measure(member, coach, name)
    if not EARLIEST <= day <= timezone.localdate(timezone=member.zone):
        raise Refused(f"The date must lie between {EARLIEST.year} and today.")
    if value is not None and (not metric(name).allows(value) or (measure.yes_no and value % 1)):
        raise Refused(f"“{measure.label}” goes from {measure.low:g} to {measure.high:g}.")
    device = f"{COACH} {name} {day}"
    records = [] if value is None else [to_record(COACH, Daily(day, {name: value}, device))]
    journal.rewrite(member=member, device=device, records=records)


@transaction.atomic
def turn_tag_into(*, member: Member, coach: User, tag: str, name: str) -> None:
    """The tag's days become the measure's, and so do any that arrive under the tag later."""
    measure = _open_measure(member, coach, name)
    ledger = note_change(member)
    if ledger.tag_measures.get(tag) != name:
        if not measure.yes_no or measure.kind != Kind.HABITS:
            raise Refused("A tag can become only a yes/no measure that is shared with habits, as it was.")
        if tag not in tags_to_turn(member, coach):
            raise Refused("That tag cannot become a measure.")
        testing = member.experiments.filter(lever_key=tag, state__in=("proposed", "running"))
        if open_advice(member).filter(habit=tag).exists() or testing.exists():
            raise Refused(f"Advice or an experiment follows “{metric(tag).label}”. End that first.")
        ledger.tag_measures[tag] = name
        ledger.save(update_fields=["tag_measures"])
        member.tag_levers.filter(tag=tag).delete()
        if not member.askings.filter(measure=measure).exists():
            ask(member=member, coach=coach, name=name, every=Asking.Every.DAY)
    rebuild_days(member)
    _move_the_diary(member, tag, name)


def _move_the_diary(member: Member, tag: str, name: str) -> None:
    """Or an earlier day's page would ask both, and an edit there would leave the tag's answer standing."""
    member.entries.filter(metric=tag).update(metric=name)
    for told in member.check_ins.filter(habits__has_key=tag):
        told.measures.setdefault(name, told.habits.pop(tag))
        member.check_ins.filter(pk=told.pk).update(habits=told.habits, measures=told.measures)
    if chosen := CheckInSettings.objects.filter(member=member).first():
        chosen.habits = [each for each in chosen.habits if each != tag]
        chosen.save(update_fields=["habits"])


def _open_measure(member: Member, coach: User, name: str) -> Measure:
    lock_member(member.pk)
    if reason := why_closed(name):
        raise Refused(reason)
    member = Member.objects.get(pk=member.pk)  # their consent, as it is under the lock
    if not (measure := measures_for(member, coach).filter(name=name).first()):
        raise Refused(f"{member.name} does not share that kind of data with you.")
    return measure
