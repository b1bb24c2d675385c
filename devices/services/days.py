"""Days are rebuilt from events. A change raises the ledger's version, and the rebuild catches up."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

import orjson
from django.db import transaction
from django.db.models import F, Q

from accounts.kinds import Kind
from accounts.models import Member
from accounts.services.members import lock_member, mark_changed
from accounts.sweeps import sweep
from devices import bulk
from devices.merging import REACH, MergedDay, merge
from devices.models import Day, Exclusion, Ledger, Minutes
from devices.reading.source import CarriedChoices
from devices.selectors import Span, rows_of, stored_records


def ledger_of(member: Member) -> Ledger:
    return Ledger.objects.get_or_create(member=member)[0]


def source_order(ledger: Ledger) -> dict[Kind, Sequence[str]]:
    return {Kind[name]: sources for name, sources in ledger.source_order.items()}


def note_change(member: Member) -> Ledger:
    """Call in the transaction that changes events. It also locks the member against other changes."""
    lock_member(member.pk)
    ledger_of(member)
    Ledger.objects.filter(member=member).update(events_version=F("events_version") + 1)
    return ledger_of(member)


def rebuild_days(member: Member) -> None:
    while (ledger := ledger_of(member)).days_version < ledger.events_version:
        write_days(ledger, merge(stored_records(member).values(), order=source_order(ledger)))


def rebuild_span(ledger: Ledger, changed: Span) -> None:
    """Follow one change, which touched only these dates and for which `note_change` gave this ledger."""
    if ledger.is_one_behind:
        records = stored_records(ledger.member, widened(changed, 2 * REACH))
        write_days(ledger, merge(records.values(), order=source_order(ledger)), widened(changed, REACH))
    rebuild_days(ledger.member)  # all of them, if another change came before or since


def write_days(ledger: Ledger, merged: Mapping[date, MergedDay], span: Span | None = None) -> None:
    """Store the days of this version of the ledger, unless it has moved on."""
    member, (first, last) = ledger.member_id, span or (date.min, date.max)
    within = Q(member=member, date__range=(first, last))
    days, minutes = Day.objects.filter(within), Minutes.objects.filter(within)
    wanted = {day: item for day, item in merged.items() if first <= day <= last}
    rows = rows_of(days)
    packed = dict(minutes.values_list("date", "steps")) if rows else {}
    stored = {row.date: MergedDay(row.values, row.sources, bytes(packed.get(row.date, b""))) for row in rows}
    gone = [day for day, item in stored.items() if wanted.get(day) != item]
    new = {day.isoformat(): item for day, item in wanted.items() if stored.get(day) != item}
    new_days = [(member, day, _json(item.values), _json(item.sources)) for day, item in new.items()]
    new_minutes = [(member, day, item.minutes) for day, item in new.items() if item.minutes]
    with transaction.atomic():
        lock_member(member)
        as_read = Ledger.objects.filter(
            pk=ledger.pk, events_version=ledger.events_version, days_version=ledger.days_version
        )
        if as_read.update(days_version=ledger.events_version) and (gone or new):
            for dates in bulk.batches(gone):
                days.filter(date__in=dates).delete()
                minutes.filter(date__in=dates).delete()
            bulk.insert(Day, ("member_id", "date", "values", "sources"), new_days)
            bulk.insert(Minutes, ("member_id", "date", "steps"), new_minutes)
            mark_changed(Member.objects.filter(pk=member))


def catch_up_days() -> None:
    """Finish the rebuilds of processes that died."""
    sweep(Member.objects.filter(ledger__days_version__lt=F("ledger__events_version")), rebuild_days)


def reorder_sources(*, member: Member, kind: Kind, sources: Sequence[str]) -> None:
    with transaction.atomic():
        ledger = note_change(member)
        ledger.source_order[kind.name] = list(sources)
        ledger.save(update_fields=["source_order"])
    rebuild_days(member)


@transaction.atomic
def set_excluded(*, member: Member, day: date, excluded: bool) -> None:
    lock_member(member.pk)
    if excluded:
        Exclusion.objects.get_or_create(member=member, date=day)
    else:
        Exclusion.objects.filter(member=member, date=day).delete()
    mark_changed(Member.objects.filter(pk=member.pk))


def adopt_choices(*, member: Member, choices: CarriedChoices) -> None:
    """Take over what came with a download. An order of sources that they have chosen here stays."""
    for kind, sources in choices.source_order.items():
        if kind not in source_order(ledger_of(member)):
            reorder_sources(member=member, kind=kind, sources=sources)
    for day in choices.excluded:
        set_excluded(member=member, day=day, excluded=True)


def widened(span: Span, days: int) -> Span:
    return span[0] - timedelta(days), span[1] + timedelta(days)


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
