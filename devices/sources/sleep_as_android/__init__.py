"""Sleep as Android. Each sleep has a header of its own, a row, and often a row of noise levels."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from zoneinfo import ZoneInfo

from devices.clocks import minutes_between
from devices.events import Sleep
from devices.reading.cells import plain
from devices.reading.dates import utc_offset
from devices.reading.delimited import Row
from devices.reading.header import column_key, having
from devices.reading.layouts import Layouts
from devices.reading.row_events import spans
from devices.reading.source import Context, Source
from devices.reading.table import Table
from devices.reading.tags import tags_by_row

FIXED = 15  # columns; those after them are readings of movement, and events
_TAG = re.compile(r"#(\w+?)(?:_\d+x)?\b")  # the second coffee makes it #caffeine_2x
_ADDED_BY_THE_APP = re.compile(r"home|fullmoon|newmoon|watch|geo\d*|cloud|sonar|snore|talk|laugh")


def _fixed_cells(header: Row, row: Row) -> Row:
    if not any(row[:4]) or column_key(row[0]) == column_key(header[0]) == "id":
        return ()
    fixed = sum(
        name[:1].isalpha() and name != "Event" for name in header[:FIXED]
    )  # older versions have fewer
    return (row[:fixed] + ("",) * len(header))[: len(header)] if len(row) >= fixed - 1 else row


def _read(table: Table, context: Context) -> Iterator[Sleep]:
    """`DeepSleep` is left out: it is the share of the night spent lying still, and no stage."""
    zones = table.column("Tz").texts.map(lambda name: _zone(name, context))
    starts, ends = (
        [
            at and at.replace(tzinfo=zone)
            for at, zone in zip(table.column(name).moments(None), zones, strict=True)
        ]
        for name in ("From", "To")
    )
    awake = table.column("LenAdjust").numbers(low=-1440, high=1440)
    ratings = table.column("Rating").values("night_rating", zero_is_missing=True)
    words = (
        [word for word in _TAG.findall(comment) if not _ADDED_BY_THE_APP.fullmatch(word.lower())]
        for comment in table.column("Comment").texts
    )
    tags = tags_by_row(starts, words, context)
    for index, start, end in spans(table, starts, ends):
        values = {"in_bed_minutes": minutes_between(start, end)} | tags[index]
        if awake[index] is not None:
            values["sleep_minutes"] = values["in_bed_minutes"] + min(0, awake[index])
        if ratings[index]:
            values["night_rating"] = ratings[index]
        yield Sleep(start, end, values)


def _zone(name: str, context: Context) -> tzinfo:
    try:
        return utc_offset(plain(name)) or ZoneInfo(name[:80])
    except (LookupError, ValueError, OSError):
        context.report.note(f"Sleeps in the unknown time zone “{name[:40]}” were read in the member's.")
        return context.timezone


_LAYOUTS = Layouts({having("Id", "Tz", "From", "To", "Sched"): _read}, mend=_fixed_cells)

SOURCE = Source(
    name="sleep_as_android",
    label="Sleep as Android",
    how_to="In the app, open the menu, then Backup, and Export data. Upload the zip, or sleep-export.csv.",
    rank=55,
    metrics=frozenset(
        {"bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "sleep_efficiency_pct"}
        | {"nap_minutes", "night_rating"}
    ),
    claims=_LAYOUTS.claims,
    read=_LAYOUTS.read,
)
