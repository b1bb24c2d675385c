"""An app may write a period as one span, as each day's flow, or as both."""

from collections.abc import Iterator
from datetime import timedelta

from devices.events import Daily
from devices.metrics import PERIOD
from devices.reading.database import Database
from devices.reading.source import Context
from devices.sources.health_connect.records import CYCLE, entries

LONGEST_DAYS = 31  # Health Connect's own limit


def period_days(database: Database, context: Context) -> Iterator[Daily]:
    for start, end, seconds, _, _ in entries(database, context, "menstruation_period_record_table", CYCLE):
        last = (end - timedelta(seconds=min(seconds, 1))).date()  # midnight is the end of the day before
        if (days := (last - start.date()).days) > LONGEST_DAYS:
            context.report.skip(f"A period lasts over {LONGEST_DAYS} days", f"{start:%Y-%m-%d}")
            continue
        yield from (Daily(start.date() + timedelta(n), {PERIOD: 1}) for n in range(days + 1))
    for flow in entries(database, context, "menstruation_flow_record_table", CYCLE, span=False):
        yield Daily(flow.start.date(), {PERIOD: 1})
