"""A row for each night, in minutes. Times are UTC and no zone is given, so the member's is used."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, tzinfo

from devices.clocks import minutes_between
from devices.events import Event, Sleep, none_recorded
from devices.reading.coded import coded
from devices.reading.delimited import Row
from devices.reading.header import column_key, having
from devices.reading.row_events import sleeps
from devices.reading.source import Context
from devices.reading.stamps import stamp
from devices.reading.table import Table, by_row

SLEEP = having("deepSleepTime", "shallowSleepTime", "start", "stop")
_NAP_EDGE = re.compile(r"(start|end|stop)\W{1,9}(\d[\d :+.TZ-]*)")


def with_naps_in_one_cell(header: Row, row: Row) -> Row:
    """`naps` is JSON whose quotes are escaped with backslashes, so its commas split it."""
    last = len(header) - 1
    is_split = len(row) > len(header) and column_key(header[last]) == "naps" and "[" in row[last]
    return (*row[:last], ",".join(row[last:])) if is_split else row


def read_sleep(table: Table, context: Context) -> Iterator[Event]:
    naps = []
    for index, text in enumerate(table.column("naps").texts):
        if (found := _naps(text, context.timezone)) is None:
            table.skip(index, "The naps cannot be read", text)
        naps += found or []
    # A night without the band starts and stops at one midnight.
    edges = zip(table.column("start").texts, table.column("stop").texts, strict=True)
    table = table.only(coded(start != stop for start, stop in edges).where(bool))
    starts, ends = (table.column(name).utc_moments() for name in ("start", "stop"))
    rows = by_row(
        deep_minutes=table.column("deepSleepTime").values("deep_minutes", "min"),
        light=table.column("shallowSleepTime").values("sleep_minutes", "min"),
        rem_minutes=table.column("REMTime").values("rem_minutes", "min", zero_is_missing=True),
        awake_minutes=table.column("wakeTime").values("awake_minutes", "min"),
    )
    nights = list(sleeps(table, starts, ends, map(_with_time_asleep, rows)))
    yield from nights + naps
    worn = (night.end.date() for night in nights)
    yield from none_recorded("nap_minutes", worn, {nap.start.date() for nap in naps})


def _with_time_asleep(values: dict[str, float]) -> dict[str, float]:
    if (light := values.pop("light", None)) is not None and "deep_minutes" in values:
        values["sleep_minutes"] = light + values["deep_minutes"] + values.get("rem_minutes", 0)
    return values


def _naps(text: str, zone: tzinfo) -> list[Sleep] | None:
    """Such as [{"start":"2023-05-01 12:10:00+0000", "end":"2023-05-01 12:40:00+0000"}]."""
    with suppress(ValueError):
        edges = [(name, stamp(at, UTC).astimezone(zone)) for name, at in _NAP_EDGE.findall(text)]
        starts, ends = ([at for name, at in edges if (name == "start") is first] for first in (True, False))
        if naps := [*zip(starts, ends, strict=True)]:
            return [Sleep(*nap, {"sleep_minutes": minutes_between(*nap)}, "naps") for nap in naps]
    return None if re.search(r"\d", text) else []
