"""Events that Cairn writes on the member's behalf, from their log, check-ins and roster.

They hang on one import that is not listed. Each part of it is replaced whole, so an edit leaves no trace.
"""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read_standing
from devices.models import Event, Import
from devices.records import Record
from devices.selectors import Span, events_between
from devices.services.days import note_change, rebuild_span


def events_of(member: Member) -> QuerySet[Event]:
    return Event.objects.filter(member=member, batch__listed=False, batch__connection=None)


@read_standing
def _journal(member: Member) -> QuerySet[Import, int]:
    return member.imports.filter(listed=False, connection=None).values_list("pk", flat=True)


def others_records(member: Member, span: Span) -> list[Record]:
    """What their devices and files gave, oldest import first."""
    own = _journal(member)
    return [Record(*record) for _, *record, batch in events_between(member, *span) if batch not in own]


@transaction.atomic
def rewrite(*, member: Member, device: str, records: Sequence[Record]) -> None:
    """Make these the only records of that `device`, which each of them names in its key."""
    part = events_of(member).filter(key__endswith=f"|{device}")
    stored = {Record(event.source, event.key, event.date, event.data): event.pk for event in part}
    if not (changed := stored.keys() ^ set(records)):
        return
    ledger = note_change(member)
    journal, _ = member.imports.get_or_create(
        listed=False,
        connection__isnull=True,
        defaults={"name": "Log and check-ins", "state": Import.State.DONE},
    )
    Event.objects.filter(pk__in=[stored[record] for record in changed & stored.keys()]).delete()
    Event.objects.bulk_create(
        Event(member=member, batch=journal, **record._asdict()) for record in changed - stored.keys()
    )
    dates = [record.date for record in changed]
    rebuild_span(ledger, (min(dates), max(dates)))
