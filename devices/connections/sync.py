"""Fetches what is owed from vendors: the latest days with an overlap, then history, a window at a time."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from accounts.leases import LeaseLost, enqueue_on_commit
from accounts.selectors import active_members
from accounts.sweeps import sweep
from devices.clocks import ONE_DAY
from devices.connections.calls import plain_errors
from devices.connections.feed import packed, remarks_on, replace_synced
from devices.connections.grants import SYNCER, VendorCaller
from devices.connections.vendors import VENDORS
from devices.events import SYNCED
from devices.models.connections import Connection, VendorKeys
from devices.reading.report import Report, Unreadable
from devices.reading.source import Context
from devices.reading.vendors import Forbidden, GrantLost, RateLimited, Stream, Vendor, VendorError, Withheld
from devices.selectors import Span

logger = logging.getLogger(__name__)

EVERY = timedelta(hours=1)
OVERLAP, DAILY_OVERLAP, HISTORY = timedelta(7), timedelta(44), timedelta(730)
FIRST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=6)
TURN_SECONDS = 10  # then other work gets the worker, and the sweep carries on


def sync_connections() -> None:
    owed = Connection.claim_each(_owed)  # a part of history makes the next one due
    sweep(owed, lambda connection: _attempt(connection, VENDORS[connection.source]), seconds=TURN_SECONDS)


def sync_soon(connection: Connection) -> None:
    """It cuts a back-off short, but not a wait that the vendor asked for."""
    Connection.objects.filter(pk=connection.pk, state=Connection.State.ON).update(
        due_at=Greatest("free_at", Value(timezone.now())), reviewed_on=None
    )
    enqueue_on_commit(SYNCER)


def still_served(connections: QuerySet[Connection]) -> QuerySet[Connection]:
    """Nothing is collected about someone who has left the practice, or cannot sign in to stop it."""
    return connections.filter(member__in=active_members()).exclude(member__user__is_active=False)


def _owed() -> QuerySet[Connection]:
    now = timezone.now()
    ready = VendorKeys.objects.filter(paused_until__lte=now).values("source")
    owed = Connection.objects.filter(state=Connection.State.ON, due_at__lte=now, source__in=ready)
    return still_served(owed).select_related("member", "batch")


def _attempt(connection: Connection, vendor: Vendor) -> None:
    def failed(why: str, **fields: object) -> None:
        now = timezone.now()
        connection.write(**{"error": why, "error_at": now, "free_at": now} | fields)

    try:
        _sync(connection, vendor)
    except GrantLost as loss:
        failed(f"{vendor.label} {loss.advice}", state=Connection.State.LOST, due_at=None)
    except RateLimited as limit:
        until = timezone.now() + min(timedelta(seconds=max(limit.seconds, 1)), ONE_DAY)
        if vendor.shared_limit:
            VendorKeys.objects.filter(source=vendor.source).update(paused_until=until)
        failed(f"{vendor.label} {limit}", due_at=until, free_at=until)
    except VendorError as error:
        failed(f"{vendor.label} {error}", due_at=after_backing_off(connection))
    except LeaseLost:
        raise
    except Exception:
        logger.exception("The sync of connection %s failed.", connection.pk)
        failed("Something went wrong in Cairn.", due_at=after_backing_off(connection))


def after_backing_off(connection: Connection) -> datetime:
    doublings: int = 2 ** min(connection.attempts - 1, 10)
    return timezone.now() + min(FIRST_WAIT * doublings, LONGEST_WAIT)


def _sync(connection: Connection, vendor: Vendor) -> None:
    """Each part is marked as done only once it is stored, so a failure costs no more than that part."""
    now, zone = timezone.now(), connection.member.zone
    today, last = now.astimezone(zone).date(), connection.synced_at
    review = connection.reviewed_on != today
    if review or not last or not connection.history_from or last + EVERY <= now:
        since = min(today - (DAILY_OVERLAP if review else OVERLAP), (last or now).date() - OVERLAP)
        report = Report()
        for span in _windows(max(since, today - HISTORY), today + ONE_DAY, vendor.window_days):
            _fetch(connection, vendor, span, report, deletes=True)
        connection.write(
            synced_at=now,
            reviewed_on=today,
            remarks=remarks_on(report),
            history_from=connection.history_from or since,
        )
    elif connection.history_from > today - HISTORY:
        span = next(_windows(today - HISTORY, connection.history_from - ONE_DAY, vendor.window_days))
        # A member who connects another account at the vendor keeps the history of the first.
        _fetch(connection, vendor, span, Report(), deletes=False)
        connection.write(history_from=span[0])
    assert connection.history_from and connection.synced_at
    due_at = now if connection.history_from > today - HISTORY else connection.synced_at + EVERY
    connection.write(error="", error_at=None, attempts=0, due_at=due_at, free_at=timezone.now())


def _windows(first: date, last: date, days: int) -> Iterator[Span]:
    """The latest first."""
    while first <= last:
        start = max(first, last - timedelta(days))
        yield start, last
        last = start - ONE_DAY


def _fetch(connection: Connection, vendor: Vendor, span: Span, report: Report, *, deletes: bool) -> None:
    refusals = []
    for stream in vendor.streams:
        try:
            _fetch_stream(connection, vendor, stream, span, report, deletes=deletes)
        except Withheld as refusal:
            refusals.append(refusal)
            report.note(f"{vendor.label} did not share your {stream.name}. To allow it, connect again.")
    if len(refusals) == len(vendor.streams):
        raise vendor.all_forbidden() if all(isinstance(r, Forbidden) for r in refusals) else refusals[0]


def _fetch_stream(
    connection: Connection, vendor: Vendor, stream: Stream, span: Span, report: Report, *, deletes: bool
) -> None:
    context, device = Context(connection.member.zone), SYNCED + stream.name
    try:
        with plain_errors():
            events = list(stream.fetch(VendorCaller(vendor, connection), *span, context))
    except Unreadable:
        raise VendorError("sent data that Cairn cannot read.") from None
    records = packed(vendor.source, (replace(event, device=device) for event in events), report)
    within = [record for record in records if span[0] <= record.date <= span[1]]
    # An entry that could not be read was not deleted.
    whole = (deletes or bool(within)) and not context.report.skipped
    replace_synced(connection, within, device=device, span=span, whole=whole)
    report.skipped |= context.report.skipped
