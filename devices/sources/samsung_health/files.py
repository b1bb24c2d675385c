"""Line 1 of each file names its kind of data. Times are UTC and do not say so."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo

from devices.reading.cells import Cells, plain
from devices.reading.dates import utc_offset
from devices.reading.header import column_key
from devices.reading.report import Unreadable
from devices.reading.source import Context, File
from devices.reading.table import Table, has_table, read_tables, top_rows

_USED: tuple[str, ...] = (
    "starttime",
    "endtime",
    "daytime",
    "timeoffset",
    "datauuid",
    "sleepid",
    "stage",
    "sleepscore",
)
_USED += ("efficiency", "duration", "count", "type", "weight")
_KIND = re.compile(r"com\.samsung\.s?health\.([\w.]+)")


def kind_of(file: File) -> str:
    """Such as 'sleep_stage'. Empty for a file that is not Samsung's."""
    lines = (row for row, keys in top_rows(file) if len(keys) > 1 and keys[1][:1].isdigit())
    return next((match[1] for row in lines if (match := _KIND.fullmatch(row[0]))), "")


def tables(files: Sequence[File], context: Context) -> Iterator[Table]:
    for file in files:
        if not has_table(file, _is_header):
            raise Unreadable(f"{file.name} has no column of times under its first line.")
        yield from read_tables(file, context, _is_header, only=lambda key: key.endswith(_USED), in_parts=True)


def _is_header(keys: Sequence[str]) -> bool:
    return any(key.endswith(("starttime", "daytime")) for key in keys)


def column(table: Table, name: str) -> Cells:
    """Some versions put the kind before a name, as in `com.samsung.health.sleep.start_time`."""
    prefixed = re.compile(rf"comsamsungs?health(?:sleep|sleepstage|exercise|weight){column_key(name)}")
    return table.column(name, *filter(prefixed.fullmatch, table.keys))


def local_times(table: Table, name: str) -> list[datetime | None]:
    zone = table.origin.context.timezone
    offsets = column(table, "time_offset").texts.map(lambda text: utc_offset(plain(text)))
    moments = column(table, name).moments(UTC)
    return [at and at.astimezone(offset or zone) for at, offset in zip(moments, offsets, strict=True)]


def across_a_clock_change(start: datetime, end: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    """A row has one offset for both ends. The member's zone knows the other, if they were at home."""
    at_home = start.astimezone(zone), end.astimezone(zone)
    return at_home if start.utcoffset() in [at.utcoffset() for at in at_home] else (start, end)
