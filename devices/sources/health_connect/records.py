"""The rows of the database as records. Times are milliseconds since 1970, and offsets are seconds."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import islice
from math import nan
from typing import Any, NamedTuple

from devices.events import Event
from devices.reading.database import Database
from devices.reading.entries import MISSHAPEN, BadEntry
from devices.reading.report import Unreadable
from devices.reading.source import Context
from devices.sources.hc_webhook.lists import LONGEST_SECONDS

# Android's HealthDataCategory, for each of which the member can put their apps in order.
ACTIVITY, BODY, CYCLE, NUTRITION, SLEEP, VITALS = range(1, 7)
MOST_APPS = 1000
# Each kind's category, the column of its value, and whether it is a span or a moment.
KINDS = {
    "steps": (ACTIVITY, "count", True),
    "exercise_session": (ACTIVITY, "start_time", True),
    "sleep_session": (SLEEP, "row_id", True),
    "nutrition": (NUTRITION, "energy", True),
    "menstruation_period": (CYCLE, "start_time", True),
    "menstruation_flow": (CYCLE, "time", False),
    "resting_heart_rate": (VITALS, "beats_per_minute", False),
    "heart_rate_variability_rmssd": (VITALS, "heart_rate_variability_millis", False),
    "weight": (BODY, "weight", False),
}
_SPAN = ("start_time", "start_zone_offset", "end_time", "end_zone_offset")
_MOMENT = ("time", "zone_offset") * 2
_OPTIONAL = ("app_info_id", "start_zone_offset", "end_zone_offset", "zone_offset", "energy")
_BAD = "A record has a time or a number that cannot be read"


class SpanRow(NamedTuple):
    start: datetime
    end: datetime
    seconds: int
    app: str
    value: float  # NaN where it may be left out, and is


RowReader = Callable[[SpanRow], Iterable[Event]]


def events(database: Database, context: Context, kind: str, read: RowReader) -> Iterator[Event]:
    (category, column, is_span), table = KINDS[kind], f"{kind}_record_table"
    apps, columns = _apps(database, category), (*(_SPAN if is_span else _MOMENT), "app_info_id", column)
    for number, row in enumerate(database.rows(table, *columns, optional=_OPTIONAL), 1):
        try:
            first, last = int(row[0]) // 1000, int(row[2]) // 1000
            if last < first or (last - first > LONGEST_SECONDS and category != CYCLE):
                raise BadEntry("A record ends before it starts, or more than a day after")
            start = datetime.fromtimestamp(first, _offset(row[1]) or context.timezone)
            end = datetime.fromtimestamp(last, _offset(row[3]) or start.tzinfo)
            value = nan if row[5] is None and column in _OPTIONAL else float(row[5])
            app = apps.get(str(row[4])) or f"unknown {row[4]}"
            yield from read(SpanRow(start, end, last - first, app, value))
        except (BadEntry, *MISSHAPEN, OSError) as fault:
            context.report.skip(str(fault) if isinstance(fault, BadEntry) else _BAD, f"{table}, row {number}")


@lru_cache(maxsize=256)
def _offset(seconds: Any) -> tzinfo | None:
    return None if seconds is None else timezone(timedelta(seconds=int(seconds)))


def _apps(database: Database, category: int) -> dict[str, str]:
    """Each app as a device, named so that they sort in the member's own order."""
    places: dict[str, int] = {}
    with suppress(Unreadable):  # the records are still worth having
        columns = ("health_data_category", "app_id_priority_order")
        for kind, order in database.rows("health_data_category_priority_table", *columns):
            if str(kind) == str(category):
                places = {app.strip(): place for place, app in enumerate(str(order).split(","))}
    apps = islice(database.rows("application_info_table", "row_id", "package_name"), MOST_APPS)
    return {str(app): f"{places.get(str(app), 99):02} {name}"[:100] for app, name in apps}
