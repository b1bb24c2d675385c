"""A clock that was ahead leaves times in the future. Once it is put right, they must not hold work up."""

from datetime import timedelta
from typing import Any

from celery import shared_task
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from accounts.leases import Leased
from coaching.bedroom.models import Command
from coaching.notices.models import Delivery, Notice
from devices.models import Ledger
from devices.models.connections import Connection, VendorKeys

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
# By a right clock these never wait longer, for a back-off, a vendor's limit, quiet hours or the morning.
LONGEST_WAITS = {Connection: DAY + HOUR, Delivery: DAY + HOUR, Command: 2 * DAY}
LONGEST_RETRY = HOUR + Leased.LEASE  # for every other kind of work
LONGEST_CACHED = 2 * DAY


def put_off_by_a_wrong_clock() -> list[tuple[QuerySet[Any], str]]:
    """Rows, with the field whose time cannot be right."""
    now = timezone.now()
    # Advice may be timed for any later day.
    timed = Notice.objects.filter(due_at__gt=now).exclude(recommendation=None)
    found: list[tuple[QuerySet[Any], str]] = [
        (Notice.objects.filter(recommendation=None, due_at__gt=now + 2 * DAY), "due_at"),
        (Connection.objects.filter(due_at__gt=now + LONGEST_WAITS[Connection]), "due_at"),
        (VendorKeys.objects.filter(paused_until__gt=now + LONGEST_WAITS[Connection]), "paused_until"),
    ]
    for model in apps.get_models():
        if issubclass(model, Leased):
            latest = now + LONGEST_WAITS.get(model, LONGEST_RETRY)
            rows: QuerySet[Any] = model._default_manager.filter(free_at__gt=latest)
            found.append((rows.exclude(notice__in=timed) if model is Delivery else rows, "free_at"))
    return found


@shared_task
def mend_times() -> None:
    """Each write follows a read, so that a right clock costs no write."""
    now = timezone.now()
    for rows, field in put_off_by_a_wrong_clock():
        if rows.exists():
            rows.update(**{field: now})
    if (unfinished := Ledger.objects.filter(finished_until__gt=now.date() + DAY)).exists():
        unfinished.update(finished_until=now.date() - 3 * DAY)  # `finish_days` takes it from there
    # Rate limits. What is kept for good expires in the year 9999.
    ahead = f"FROM {settings.CACHES['default']['LOCATION']} WHERE expires > %s AND expires < %s"
    span = [connection.ops.adapt_datetimefield_value(at) for at in (now + LONGEST_CACHED, now.replace(8000))]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 {ahead}", span)
        if cursor.fetchone():
            cursor.execute(f"DELETE {ahead}", span)
