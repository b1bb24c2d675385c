"""Fetches the bedroom's readings, a day at a time, from the first day that is not yet whole."""

import logging
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.leases import LeaseLost
from accounts.sweeps import sweep
from devices.clocks import ONE_DAY
from devices.connections.feed import packed, remarks_on, replace_synced
from devices.connections.home import client_for
from devices.connections.sync import EVERY, TURN_SECONDS, after_backing_off, still_served
from devices.events import SYNCED, Reading
from devices.metrics import metric
from devices.models.connections import Connection
from devices.models.home import Home
from devices.reading.report import Report
from devices.reading.vendors import Unauthorised, VendorError, reading_reply
from devices.sources.home_assistant import SOURCE
from devices.sources.home_assistant.client import Client
from devices.sources.home_assistant.readings import sampled

logger = logging.getLogger(__name__)

KEPT = timedelta(days=9)  # Home Assistant keeps 10 by default, so the tenth day back is partly purged
DEVICE = SYNCED + "room"


def sync_homes() -> None:
    live = still_served(Connection.objects.filter(state=Connection.State.ON, home__isnull=False))
    live = live.select_related("home", "member")
    owed = Connection.claim_each(live.filter(due_at__lte=timezone.now()))
    sweep(owed, lambda each: each.write(**_attempt(each), free_at=timezone.now()), seconds=TURN_SECONDS)


def _attempt(connection: Connection) -> dict[str, object]:
    """Returns what to note on the connection."""
    failure = {"error_at": timezone.now(), "due_at": after_backing_off(connection)}
    try:
        return _sync(connection, connection.home) | {"error": "", "error_at": None, "attempts": 0}
    except Unauthorised as error:
        return failure | {"error": f"{SOURCE.label} {error}", "state": Connection.State.LOST, "due_at": None}
    except VendorError as error:
        return {**failure, "error": f"{SOURCE.label} {error}"}
    except LeaseLost:
        raise
    except Exception:
        logger.exception("The sync of connection %s failed.", connection.pk)
        return {**failure, "error": "Something went wrong in Cairn."}


def _sync(connection: Connection, home: Home) -> dict[str, object]:
    now, client, report = timezone.now(), client_for(home), Report()
    today = now.astimezone(connection.member.zone).date()
    day = min(today, max(home.read_from or date.min, today - KEPT))
    with reading_reply():
        records = packed(SOURCE.name, _readings(client, home, day, now, report), report)
    # What Home Assistant no longer has was purged for its age, and stays here.
    replace_synced(connection, records, device=DEVICE, span=(day, day), whole=False)
    review = day == today and (connection.reviewed_on != today or not home.sensors)
    entities = client.entities() if review else home.entities
    with transaction.atomic():
        connection.write()  # raises if the member has chosen other sensors meanwhile
        Home.objects.filter(pk=home.pk).update(read_from=min(day + ONE_DAY, today), entities=entities)
    if day < today:
        return {}
    return {"synced_at": now, "reviewed_on": today, "remarks": remarks_on(report), "due_at": now + EVERY}


def _readings(client: Client, home: Home, day: date, now: datetime, report: Report) -> Iterator[Reading]:
    zone = home.connection.member.zone
    start, end = (datetime.combine(each, datetime.min.time(), zone) for each in (day, day + ONE_DAY))
    end = min(end, now)
    for name, entity in home.sensors.items():
        readings = list(sampled(name, client.history(entity, start, end), start, end, DEVICE, report))
        if not readings:
            report.note(f"{metric(name).label}: nothing new today. Is the sensor offline, or renamed?")
        yield from readings
