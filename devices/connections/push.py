"""A push is read, stored and merged into the Days before it is answered."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

from django.core.cache import cache
from django.utils import timezone

from accounts.models import Member
from devices.connections.feed import add_pushed, connection_to, packed, remarks_on
from devices.connections.stretches import with_earlier
from devices.models.connections import Connection
from devices.reading.archive import MB
from devices.reading.pushes import PhoneApp
from devices.reading.report import Unreadable
from devices.reading.source import Context
from devices.sources import hc_webhook, health_auto_export

APPS = {app.source: app for app in (health_auto_export.APP, hc_webhook.APP)}
# A member's allowance: 2,000 ordinary pushes an hour, or 8 of the largest.
BYTES_AN_HOUR, LEAST_COST = 512 * MB, 512 * MB // 2000


class PushReceipt(NamedTuple):
    records: int
    changed: int
    remarks: list[str]


def seconds_to_wait(member: Member, size: int) -> int:
    """Charge a push to this hour's allowance. 0 if it may be read now."""
    hour, past = divmod(int(timezone.now().timestamp()), 3600)
    key = f"pushed:{member.pk}:{hour}"
    if (spent := cache.get(key, 0) + max(size, LEAST_COST)) > BYTES_AN_HOUR:
        return 3600 - past
    cache.set(key, spent, 3600)
    return 0


def receive_push(
    *, member: Member, app: PhoneApp, body: IO[bytes], headers: Mapping[str, str]
) -> PushReceipt:
    """Raises Unreadable, and stores nothing, if the push has faults and nothing good."""
    for (header, value), why in app.refused_headers.items():
        if headers.get(header, "").lower().startswith(value):
            raise Unreadable(why)
    context, connection = Context(member.zone), connection_to(member, app.source)
    if app is health_auto_export.APP:
        app = replace(app, read=partial(health_auto_export.read, complete=partial(with_earlier, connection)))
    records = packed(app.source, app.read_push(body, context), context.report)
    remarks = remarks_on(context.report)
    if context.report.skipped and not records:
        raise Unreadable(" ".join(remarks))
    changed = add_pushed(connection, records)
    Connection.objects.filter(pk=connection.pk).update(
        synced_at=timezone.now(), error="", error_at=None, remarks=remarks
    )
    return PushReceipt(len(records), changed, remarks)


def note_refusal(*, member: Member, app: PhoneApp, why: str) -> None:
    """The phone may not show the answer, so the connections page does."""
    Connection.objects.filter(pk=connection_to(member, app.source).pk).update(
        error=why, error_at=timezone.now()
    )
