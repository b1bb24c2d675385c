"""An app may write a period as one span, as each day's flow, or as both."""

from collections.abc import Iterator

from devices.events import Daily
from devices.metrics import PERIOD
from devices.reading.database import Database
from devices.reading.entries import BadEntry
from devices.reading.periods import period_between
from devices.reading.source import Context
from devices.sources.health_connect.records import CYCLE, entries


def period_days(database: Database, context: Context) -> Iterator[Daily]:
    for start, end, *_ in entries(database, context, "menstruation_period_record_table", CYCLE):
        try:
            yield from period_between(start, end)
        except BadEntry as fault:
            context.report.skip(str(fault), f"{start:%Y-%m-%d}")
    for flow in entries(database, context, "menstruation_flow_record_table", CYCLE, span=False):
        yield Daily(flow.start.date(), {PERIOD: 1})
