"""Store what was read, and take it back."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.forgotten import Revoked, note_revoked
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import lock_member
from accounts.services.spellings import adopt_spellings
from devices import bulk
from devices.events import Daily
from devices.merging import REACH, MergedDay, merge
from devices.merging.misread import misread
from devices.metrics import NIGHT_METRICS, in_order, metric, worth_listing
from devices.models import Event, Import, Ledger
from devices.reading.spool import ByDate
from devices.records import Record, to_record
from devices.selectors import Span, counted_events, rows_of, stored_records
from devices.services.days import (
    RebuiltDays,
    ledger_of,
    note_change,
    rebuild_days,
    rebuild_span,
    source_order,
    span_of,
    widened,
    write_days,
    years_of,
)
from devices.sources import OWN


def begin_import(*, member: Member, name: str, by: User | None = None) -> Import:
    """An import that this process holds from the start."""
    held_until = timezone.now() + Import.LEASE
    return Import.objects.create(member=member, by=by, name=name[:200], free_at=held_until, attempts=1)


def store(
    batch: Import, records: Iterable[Record], notes: Mapping[str, Any] = {}, spellings: Mapping[str, str] = {}
) -> None:
    """Store the records that are new or changed, finish the import and rebuild the Days near them."""
    upload = ByDate(records)
    while not _try_storing(batch, upload, notes, spellings):
        pass  # another import or an undo finished meanwhile
    rebuild_days(batch.member)  # all of them, if an earlier change was never followed


def _try_storing(
    batch: Import, upload: ByDate, notes: Mapping[str, Any], spellings: Mapping[str, str]
) -> bool:
    """The events go in a year at a time, and count only once the last transaction has finished the import."""
    member, ledger = batch.member, ledger_of(batch.member)
    wrong = _misread_before(batch, upload)
    coverage, rebuilt, new, repeats = Coverage(), RebuiltDays(in_memory=1), 0, []
    for number, year in enumerate(years_of(widened(span_of([*upload.ends, *wrong.values()]), REACH))):
        around = widened(year, REACH + 1)  # a night at its edge needs the records on both sides
        records = upload.between(*around)
        alone = merge(records, order={}, span=year)
        coverage.add(alone)
        known = {pk: r for pk, r in stored_records(member, widened(around, 1)).items() if pk not in wrong}
        fresh, same = _compare(records, _without_connections(member, known))
        its_own = [record for record in fresh if _is_in(record.date, year)]
        _write_events(batch, its_own, is_first=not number)
        new += len(its_own)
        repeats += [pk for pk in same if _is_in(known[pk].date, year)]
        changed = [record.date for record in fresh] + [day for day in wrong.values() if _is_in(day, around)]
        if not changed:
            continue
        first, last = widened(span_of(changed), REACH)
        span = max(first, year[0]), min(last, year[1])
        if known or ledger.source_order:
            in_reach = widened(span, REACH + 1)
            near = [record for record in known.values() if _is_in(record.date, in_reach)]
            rebuilt.add(span, merge(near + fresh, order=source_order(ledger), span=span))
        else:  # with nothing stored near them, they alone make the days
            rebuilt.add(span, alone)
    outcome = {**notes, **coverage.outcome(), "new": new, "known": len(repeats)}
    with transaction.atomic():
        lock_member(member.pk)
        as_read = Ledger.objects.filter(pk=ledger.pk, events_version=ledger.events_version)
        # A repeat changes no day, but it keeps its data if the earlier import is undone.
        if new or wrong:
            ledger.events_version += 1
        if not as_read.update(events_version=ledger.events_version):
            return False
        done = {"state": Import.State.DONE, "progress": 1, "position": ledger.events_version}
        batch.write(outcome=outcome, repeats=repeats, **done)
        # A file of several people also spells the tags of the others.
        if theirs := {name: spellings[name] for name in outcome["metrics"] if name in spellings}:
            adopt_spellings(member=member, spellings=theirs)
        for ids in bulk.batches(list(wrong)):
            Event.objects.filter(pk__in=ids).update(replaced_by=batch.pk)
        if (new or wrong) and ledger.is_one_behind:
            write_days(ledger, rebuilt)
    return True


def _is_in(day: date, span: Span) -> bool:
    return span[0] <= day <= span[1]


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


def insert_events(member_id: int, batch_id: int, records: Iterable[Record]) -> None:
    rows = [(member_id, batch_id, r.source, r.key, r.date.isoformat(), r.data) for r in records]
    bulk.insert(Event, ("member_id", "batch_id", "source", "key", "date", "data"), rows)


class Coverage:
    """What came in, as plain JSON that the page and the command both put into words."""

    def __init__(self) -> None:
        self._counts = dict.fromkeys(("days", "nights", "naps", "left_out"), 0)
        self._ends: list[str] = []
        self._metrics: set[str] = set()
        self._sources: set[str] = set()

    def add(self, days: Mapping[date, MergedDay]) -> None:
        self._counts["days"] += len(days)
        self._ends += [min(days).isoformat(), max(days).isoformat()] if days else []
        for day in days.values():
            self._counts["nights"] += not NIGHT_METRICS.isdisjoint(day.values)
            self._counts["naps"] += bool(day.values.get("nap_minutes"))
            self._counts["left_out"] += not day.notes.keys() <= day.values.keys()
            self._metrics.update(worth_listing(day.values))
            self._sources.update(day.sources.values())

    def outcome(self) -> dict[str, Any]:
        ends = {"first": min(self._ends, default=None), "last": max(self._ends, default=None)}
        return {**self._counts, **ends, "metrics": in_order(self._metrics), "sources": sorted(self._sources)}


def _misread_before(batch: Import, upload: ByDate) -> dict[int, date]:
    """The events in which an earlier release misread this same export, by id."""
    span = widened(span_of(upload.ends), 2 * REACH + 1)
    old = counted_events(batch.member).filter(
        batch__may_be_misread=True, batch__listed=True, date__range=span
    )
    by_import: defaultdict[tuple[int, str], dict[int, Record]] = defaultdict(dict)
    fields = ("pk", "batch", "batch__name", "source", "key", "date", "data")
    for pk, number, name, *record in old.exclude(source=OWN).order_by("pk").values_list(*fields):
        by_import[number, name][pk] = Record._make(record)
    records = upload.between(*span) if by_import else []
    return {
        pk: stored[pk].date
        for (_, name), stored in by_import.items()
        for pk in misread(stored, records, same_name=name == batch.name)
    }


def _without_connections(member: Member, known: Mapping[int, Record]) -> dict[int, Record]:
    """A connection may change or delete its own events, so a file keeps its own copy of them."""
    if not known:
        return {}
    span = span_of([record.date for record in known.values()])
    fed = member.events.filter(batch__connection__isnull=False, date__range=span)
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


def _write_events(batch: Import, records: Sequence[Record], *, is_first: bool) -> None:
    for number, some in enumerate(bulk.batches(records) if records else [()]):
        with transaction.atomic():
            lock_member(batch.member_id)
            batch.write()
            if is_first and not number:
                batch.events.all().delete()  # from an attempt that did not finish
            insert_events(batch.member_id, batch.pk, some)
