"""Events that Cairn writes on the member's behalf, from their log, check-ins and roster.

They hang on one import that is not listed. Each part of it is replaced whole, so an edit leaves no trace.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Member
from accounts.reads import Wanted, read, read_standing
from accounts.services.members import lock_member
from devices import bulk
from devices.merging import REACH
from devices.models import Event, Import
from devices.records import Record
from devices.selectors import Span, events_between, stored_ledger
from devices.services.days import follow_change, stored_days, widened
from devices.services.imports import insert_events


def events_of(member: Member) -> QuerySet[Event]:
    return Event.objects.filter(member=member, batch__listed=False, batch__connection=None)


@read_standing
def _journal(member: Member) -> QuerySet[Import, int]:
    return member.imports.filter(listed=False, connection=None).values_list("pk", flat=True)


def others_records(member: Member, span: Span) -> list[Record]:
    """What their devices and files gave, oldest import first."""
    own = _journal(member)
    return [Record(*record) for _, *record, batch in events_between(member, *span) if batch not in own]


def reads_of_rewrite(member: Member, near: Span) -> list[Wanted]:
    """For `read_ahead`, before a rewrite of these dates."""
    by_date = (each.of(member, *widened(near, 2 * REACH)) for each in (events_between, stored_days))
    return [_journal.of(member), stored_ledger.of(member), *by_date]


@transaction.atomic
def rewrite(*, member: Member, device: str, records: Sequence[Record]) -> None:
    """Make these the only records of that `device`, which each of them names in its key."""
    rewrite_locked(member=lock_member(member.pk), devices=[device], records=records)


def rewrite_locked(
    *, member: Member, devices: Collection[str], records: Sequence[Record], near: Span | None = None
) -> None:
    """For a caller that holds the member's lock. `near` says which dates the devices are about, if few."""
    own, endings = _journal(member), tuple(f"|{device}" for device in devices)
    rows = events_between(member, *widened(near, 2 * REACH)) if near else _events_ending(member, endings)
    stored = {
        Record(source, key, day, data): pk
        for pk, source, key, day, data, batch in rows
        if batch in own and key.endswith(endings)
    }
    if not (changed := stored.keys() ^ set(records)):
        return
    batch = (
        own[0]
        if own
        else member.imports.create(listed=False, name="Log and check-ins", state=Import.State.DONE).pk
    )
    bulk.delete(Event, "id", [stored[record] for record in changed & stored.keys()])
    insert_events(member.pk, batch, changed - stored.keys())
    follow_change(member, changed)


@read
def _events_ending(member: Member, endings: tuple[str, ...]) -> QuerySet[Event, Any]:
    events = events_of(member).filter(reduce(or_, (Q(key__endswith=ending) for ending in endings)))
    return events.values_list("pk", "source", "key", "date", "data", "batch")
