"""A connection keeps one version of each record, so its rows grow with its data and not with its pushes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.forgotten import Revoked, note_revoked
from accounts.models import Member
from accounts.services.members import lock_member
from devices import bulk
from devices.connections.resent import folded
from devices.events import Event as Happening
from devices.events import none_recorded
from devices.models import Event, Import
from devices.models.connections import Connection
from devices.reading.guard import Guard
from devices.reading.packing import Packer
from devices.reading.report import Report
from devices.records import DAILY, SERIES, SLEEP, WORKOUT, Record, sleep_of, to_record
from devices.selectors import Span
from devices.services.days import note_change, rebuild_days, rebuild_span, widened
from devices.services.imports import insert_events
from devices.sources import source_label

MOST_REMARKS = 5
SHORT = timedelta(days=45)
REST_DAY = "rest day"  # the device of the zeros that say that there was no workout

WantedRecords = Callable[[dict[str, Record]], Iterable[Record]]  # given what is stored, by key


def connection_to(member: Member, source: str) -> Connection:
    if found := member.connections.filter(source=source).first():
        return found
    with transaction.atomic():
        lock_member(member.pk)  # two first pushes make one connection
        return member.connections.filter(source=source).first() or member.connections.create(
            source=source,
            batch=member.imports.create(name=source_label(source), state=Import.State.DONE, listed=False),
        )


def packed(source: str, events: Iterable[Happening], report: Report) -> list[Record]:
    guard, packer = Guard(report, source_label(source)), Packer(source)
    for event in events:
        if checked := guard.checked(event):
            packer.add(checked)
    # A phone names its own devices, and PostgreSQL's text cannot hold this character.
    return [record._replace(key=record.key.replace("\0", "")) for record in packer.records()]


def remarks_on(report: Report) -> list[str]:
    skips = [f"{reason} ({entry.places[0]})." for reason, entry in report.skipped.items()]
    return [*skips, *report.notes][:MOST_REMARKS]


def add_pushed(connection: Connection, records: Sequence[Record]) -> int:
    """Fold the records into those stored. Returns how many changed, once their Days are rebuilt."""
    if not records:
        return 0
    dates = [record.date for record in records]
    # A sleep's date moves with the phone's clock, while its key does not.
    near = Q(date__range=widened((min(dates), max(dates)), 1))
    return _change(connection, near, lambda stored: folded(stored.values(), records))


def replace_synced(
    connection: Connection, records: Sequence[Record], *, device: str, span: Span, whole: bool
) -> None:
    """If the records are the vendor's `whole` account of these dates, any others were deleted there.

    Those from before the member last connected may be another account's, and only give way to a new version.
    """

    def is_deleted(old: Record) -> bool:
        if not (whole and span[0] <= old.date <= span[1]):
            return False
        return old.date > (connection.kept_until or date.min) or any(_same_sleep(old, new) for new in records)

    def with_new(stored: dict[str, Record]) -> Iterable[Record]:
        connection.write()  # raises if the member has disconnected meanwhile
        kept = {key: old for key, old in stored.items() if not is_deleted(old)}
        return (kept | {record.key: record for record in records}).values()

    _change(connection, Q(date__range=widened(span, 1), key__endswith=f"|{device}"), with_new)


def delete_data(connection: Connection) -> None:
    note_revoked(connection, Revoked.DATA)
    connection.stretches.all().delete()
    _change(connection, Q(), lambda stored: ())


def _same_sleep(old: Record, new: Record) -> bool:
    if not old.key.startswith(SLEEP) or not new.key.startswith(SLEEP) or abs(old.date - new.date).days > 1:
        return False
    first, second = sleep_of(old), sleep_of(new)
    return first.start < second.end and second.start < first.end


def _change(connection: Connection, among: Q, wanted: WantedRecords) -> int:
    rebuild: Callable[[], None] = partial(rebuild_days, connection.member)  # if an earlier process died
    with transaction.atomic():
        lock_member(connection.member_id)
        if changed := _rewrite(connection, among, wanted):
            zeros = _mark_rest_days(connection, (min(changed.values()), max(changed.values())))
            dates, ledger = (changed | zeros).values(), note_change(connection.member)
            Import.objects.filter(pk=connection.batch_id).update(
                position=ledger.events_version, created_at=timezone.now()
            )
            rebuild = partial(rebuild_span, ledger, (min(dates), max(dates)))
            # A phone sends metrics and workouts at once. If the second found the Days behind, it would
            # rebuild them all, so a short rebuild is done under the lock.
            if ledger.is_one_behind and max(dates) - min(dates) <= SHORT:
                rebuild()
                return len(changed)
    rebuild()
    return len(changed)


def _rewrite(connection: Connection, among: Q, wanted: WantedRecords) -> dict[str, date]:
    """Make these rows hold what is wanted. Returns the keys and dates of those that had to change."""
    found = _events(connection).filter(among).values_list("pk", "source", "key", "date", "data")
    ids = {Record(source, key, day, data): pk for pk, source, key, day, data in found}
    records = set(wanted({record.key: record for record in ids}))
    gone, new = ids.keys() - records, records - ids.keys()
    bulk.delete(Event, "id", [ids[record] for record in gone])
    insert_events(connection.member_id, connection.batch_id, sorted(new))
    return {record.key: record.date for record in gone | new}


def _mark_rest_days(connection: Connection, changed: Span) -> dict[str, date]:
    """As for a file: a day with steps and no workout, between the first workout and the last, had none."""
    events = _events(connection)
    trained = events.filter(key__startswith=WORKOUT).order_by("date").values_list("date", flat=True)
    # A change bears on no date beyond the nearest workout on each side of it.
    before, after = trained.filter(date__lt=changed[0]).last(), trained.filter(date__gt=changed[1]).first()
    near = Q(date__range=(before or date.min, after or date.max))
    counted = Q(key__startswith=f"{SERIES}|steps ") | Q(key__startswith=DAILY, data__contains='"steps"')
    worn = events.filter(near, counted).values_list("date", flat=True)
    zeros = none_recorded("exercise_minutes", worn, trained.filter(near))
    records = [to_record(connection.source, replace(zero, device=REST_DAY)) for zero in zeros]
    return _rewrite(connection, near & Q(key__endswith=f"|{REST_DAY}"), lambda _: records)


def _events(connection: Connection) -> QuerySet[Event]:
    return Event.objects.filter(member=connection.member_id, batch=connection.batch_id)
