"""Store what was read, and take it back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.forgotten import Revoked, note_revoked
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import lock_member
from devices import bulk
from devices.events import Daily
from devices.merging import REACH, MergedDay, merge
from devices.merging.misread import misread
from devices.metrics import NIGHT_METRICS, in_order, metric
from devices.models import Event, Import, Ledger
from devices.records import Record, to_record
from devices.selectors import Span, counted_events, rows_of, stored_records
from devices.services.days import (
    ledger_of,
    note_change,
    rebuild_days,
    rebuild_span,
    source_order,
    widened,
    write_days,
)
from devices.sources import OWN


def begin_import(*, member: Member, name: str, by: User | None = None) -> Import:
    """An import that this process holds from the start."""
    held_until = timezone.now() + Import.LEASE
    return Import.objects.create(member=member, by=by, name=name[:200], free_at=held_until, attempts=1)


def store(batch: Import, records: Sequence[Record], notes: Mapping[str, Any] = {}) -> None:
    """Store the records that are new or changed, finish the import and rebuild the Days near them."""
    member = batch.member
    alone = merge(records, order={})
    outcome = {**notes, **_coverage(alone)}
    while True:  # again, if another import or an undo finishes meanwhile
        ledger = ledger_of(member)
        known = stored_records(member, widened(_span_of(records), 2 * REACH + 1))
        wrong = {pk: known.pop(pk) for pk in _misread_before(batch, known, records)}
        fresh, repeats = _compare(records, _without_connections(member, known))
        outcome |= {"new": len(fresh), "known": len(repeats)}
        _write_events(batch, fresh)
        if not (fresh or wrong):
            if _finish_repeat(batch, ledger, outcome, repeats):
                break
            continue
        changed = _span_of([*fresh, *wrong.values()])
        merged = alone  # with nothing stored near them, they alone make the days
        if known or ledger.source_order:
            first, last = widened(changed, 2 * REACH)
            near = (record for record in known.values() if first <= record.date <= last)
            merged = merge([*near, *fresh], order=source_order(ledger))
        with transaction.atomic():
            lock_member(member.pk)
            as_read = Ledger.objects.filter(pk=ledger.pk, events_version=ledger.events_version)
            ledger.events_version += 1
            if as_read.update(events_version=ledger.events_version):
                done = {"state": Import.State.DONE, "progress": 1, "position": ledger.events_version}
                batch.write(outcome=outcome, repeats=repeats, **done)
                for ids in bulk.batches(list(wrong)):
                    Event.objects.filter(pk__in=ids).update(replaced_by=batch.pk)
                if ledger.is_one_behind:
                    write_days(ledger, merged, widened(changed, REACH))
                break
    rebuild_days(member)  # all of them, if an earlier change was never followed


def correct_day(*, member: Member, day: date, values: dict[str, float]) -> None:
    """The member's own values, which win over every device."""
    if impossible := [metric(name).label for name, value in values.items() if not metric(name).allows(value)]:
        raise Refused(f"That is not a possible value for: {', '.join(impossible)}.")
    with transaction.atomic():
        ledger = note_change(member)
        batch = Import.objects.create(
            member=member,
            by=member.user,
            name=f"Correction of {day.day} {day:%b %Y}",
            state=Import.State.DONE,
            position=ledger.events_version,
            outcome={"correction": day.isoformat(), "metrics": list(values)},
        )
        Event.objects.create(member=member, batch=batch, **to_record(OWN, Daily(day, values))._asdict())
    rebuild_span(ledger, (day, day))


def undo(batch: Import) -> str:
    """Remove what this import brought, except what another brought too. Returns what became of its dates."""
    member = batch.member
    with transaction.atomic():
        note_change(member)
        batch.refresh_from_db()
        if not batch.can_undo:
            raise Refused("This import has nothing to undo.")
        note_revoked(batch, Revoked.DATA)
        held = stored_records(member)
        its_own = set(batch.events.values_list("pk", flat=True))
        ids_held = {*its_own, *batch.repeats}
        brought = merge((record for pk, record in held.items() if pk in ids_held), order={})
        later = member.imports.filter(state=Import.State.DONE, position__gte=batch.position)
        replaced = member.events.filter(replaced_by=batch.pk)
        for heir in later.exclude(pk=batch.pk).order_by("position", "pk"):
            shared = its_own.intersection(heir.repeats)
            if 2 * len(shared) > len(its_own):  # the same export once more, which goes on replacing them
                replaced.update(replaced_by=heir.pk)
            its_own -= shared
            for ids in bulk.batches(list(shared)):
                Event.objects.filter(pk__in=ids).update(batch=heir)
        replaced.update(replaced_by=None)
        batch.events.all().delete()
        Import.objects.filter(pk=batch.pk).update(state=Import.State.UNDONE, outcome={}, repeats=[])
    rebuild_days(member)
    return _what_is_left(member, brought) if "days" in batch.outcome else ""


def _what_is_left(member: Member, brought: Mapping[date, MergedDay]) -> str:
    """Counted from the days as they now are, so that it is true whatever else holds them."""
    now = {row.date: row.values.keys() for row in rows_of(member.days.all())}
    nights = {day: NIGHT_METRICS for day, merged in brought.items() if NIGHT_METRICS & merged.values.keys()}
    noun, had = ("night", nights) if nights else ("day", {d: frozenset(m.values) for d, m in brought.items()})
    kept = sum(not names.isdisjoint(now.get(day, ())) for day, names in had.items())
    gone = len(had) - kept
    removed = f"{gone:,} {noun}{pluralize(gone, ' was,s were')}" if gone else f"No {noun} was"
    stays = f" {kept:,} {noun}{pluralize(kept, ' stays,s stay')}, from another import or source."
    return f"{removed} removed.{stays if kept else ''}"


def insert_events(batch: Import, records: Sequence[Record]) -> None:
    rows = [(batch.member_id, batch.pk, r.source, r.key, r.date.isoformat(), r.data) for r in records]
    bulk.insert(Event, ("member_id", "batch_id", "source", "key", "date", "data"), rows)


def _coverage(days: Mapping[date, MergedDay]) -> dict[str, Any]:
    """What came in, as plain JSON that the page and the command both put into words."""
    return {
        "days": len(days),
        "nights": sum(not NIGHT_METRICS.isdisjoint(day.values) for day in days.values()),
        "naps": sum(bool(day.values.get("nap_minutes")) for day in days.values()),
        "left_out": sum(bool(day.notes) for day in days.values()),
        "first": min(days).isoformat() if days else None,
        "last": max(days).isoformat() if days else None,
        "metrics": in_order(set().union(*(day.values for day in days.values()))),
        "sources": sorted(set().union(*(day.sources.values() for day in days.values()))),
    }


def _span_of(records: Sequence[Record]) -> Span:
    """With a day to spare, since an older version of a sleep may be dated by another clock."""
    dates = [record.date for record in records] or [date.today()]
    return widened((min(dates), max(dates)), 1)


@transaction.atomic
def _finish_repeat(batch: Import, ledger: Ledger, outcome: dict[str, Any], repeats: list[int]) -> bool:
    """It changes no day, but it keeps its data if the earlier import is undone. False if the ledger moved."""
    lock_member(batch.member_id)
    if unmoved := ledger_of(batch.member).events_version == ledger.events_version:
        done = {"state": Import.State.DONE, "progress": 1, "position": ledger.events_version}
        batch.write(outcome=outcome, repeats=repeats, **done)
    return unmoved


def _misread_before(batch: Import, known: Mapping[int, Record], records: Sequence[Record]) -> set[int]:
    """Ids of the events in which an earlier release misread this same export."""
    old = counted_events(batch.member).filter(batch__may_be_misread=True, batch__listed=True)
    by_import: defaultdict[tuple[int, str], dict[int, Record]] = defaultdict(dict)
    for pk, number, name in old.exclude(source=OWN).values_list("pk", "batch", "batch__name"):
        if pk in known:
            by_import[number, name][pk] = known[pk]
    return {
        pk
        for (_, name), stored in by_import.items()
        for pk in misread(stored, records, same_name=name == batch.name)
    }


def _without_connections(member: Member, known: Mapping[int, Record]) -> dict[int, Record]:
    """A connection may change or delete its own events, so a file keeps its own copy of them."""
    if not known:
        return {}
    fed = member.events.filter(batch__connection__isnull=False, date__range=_span_of([*known.values()]))
    ids = set(fed.values_list("pk", flat=True))
    return {pk: record for pk, record in known.items() if pk not in ids}


def _compare(records: Sequence[Record], known: Mapping[int, Record]) -> tuple[list[Record], list[int]]:
    """The records that differ from their newest stored version, and the ids of the versions that do not."""
    newest = {(record.source, record.key): pk for pk, record in known.items()}
    fresh, repeats = [], []
    for record in records:
        pk = newest.get((record.source, record.key))
        if pk is not None and known[pk].data == record.data:
            repeats.append(pk)
        else:
            fresh.append(record)
    return fresh, repeats


def _write_events(batch: Import, records: Sequence[Record]) -> None:
    for number, some in enumerate(bulk.batches(records) if records else [()]):
        with transaction.atomic():
            lock_member(batch.member_id)
            batch.write()
            if not number:
                batch.events.all().delete()  # from an attempt that did not finish
            insert_events(batch, some)
