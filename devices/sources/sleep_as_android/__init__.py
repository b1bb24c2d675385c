"""Sleep as Android. Each sleep has a header of its own, a row, and often a row of noise levels."""

import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from zoneinfo import ZoneInfo

from devices.clocks import minutes_between
from devices.events import Sleep
from devices.reading.cells import plain
from devices.reading.dates import utc_offset
from devices.reading.delimited import Row
from devices.reading.header import column_key, having
from devices.reading.row_events import spans
from devices.reading.source import Context, File, Source
from devices.reading.table import Table, has_table, read_tables
from devices.reading.tags import tags_by_row

HEADER = having("Id", "Tz", "From", "To", "Sched")
USED = ("tz", "from", "to", "rating", "comment", "lenadjust")  # most other columns are readings of movement
_TAG = re.compile(r"#(\w+?)(?:_\d+x)?\b")  # the second coffee makes it #caffeine_2x
_ADDED_BY_THE_APP = re.compile(r"home|fullmoon|newmoon|watch|geo\d*|cloud|sonar|snore|talk|laugh")


class _OwnHeaders:
    """Reads each row by the header just above it, and lays it out under the file's first."""

    def __init__(self) -> None:
        self._places: dict[str, int] = {}

    def mend(self, first_header: Row, row: Row) -> Row:
        if {"tz", "from", "to"} <= set(map(str.lower, row)):
            self._places = _places_in(row)
            return ()
        places = self._places or _places_in(first_header)
        cells = {key: row[place] for key, place in places.items() if place < len(row)}
        if len(cells) < len(places):
            return row[:1] if row[0] else ()  # so short that it is reported, unless it is noise levels
        if not (cells["tz"] or cells["from"] or cells["to"]):  # noise levels
            return ()
        return tuple(cells.get(column_key(name), "") for name in first_header)


def _places_in(header: Row) -> dict[str, int]:
    """Older versions have fewer columns."""
    return {key: place for place, key in enumerate(map(column_key, header)) if key in USED}


def read(files: Sequence[File], context: Context) -> Iterator[Sleep]:
    for file in files:
        for table in read_tables(file, context, HEADER, mend=_OwnHeaders().mend):
            yield from _read(table, context)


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


SOURCE = Source(
    name="sleep_as_android",
    label="Sleep as Android",
    how_to="In the app, open the menu, then Backup, and Export data. Upload the zip, or sleep-export.csv.",
    rank=55,
    metrics=frozenset(
        {"bedtime", "wake_time", "sleep_minutes", "in_bed_minutes", "sleep_efficiency_pct"}
        | {"nap_minutes", "night_rating"}
    ),
    claims=lambda file: has_table(file, HEADER),
    read=read,
)
