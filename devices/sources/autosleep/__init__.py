"""AutoSleep, an Apple Watch app. One row for each day, in local time, in an older or a newer layout."""

import re
from collections.abc import Iterator

from devices.clocks import minutes_between
from devices.events import Sleep
from devices.reading.cells import plain
from devices.reading.delimited import Row
from devices.reading.header import any_of, column_key, having
from devices.reading.layouts import Layouts
from devices.reading.row_events import spans
from devices.reading.source import Context, Source
from devices.reading.table import Table, by_row
from devices.reading.tags import tags_by_row

HEADER = any_of(
    having("bedtime", "waketime", "inBed", "asleep", ("ISO8601", "fromDate", "asleepAvg7")),
    having("In bed at", "Until", "Duration", "Asleep"),
)
LENGTHS = {
    "in_bed_minutes": ("inBed", "Duration"),
    "sleep_minutes": ("asleep",),
    "awake_minutes": ("awake", "Time awake in bed"),
    "sleep_latency_minutes": ("Fell asleep in",),
    "deep_minutes": ("deep", "Deep sleep"),
}
SEVERAL = "The lengths add up several sleeps, so the night's own are unknown"
ROUNDING = 2  # minutes
MAIN_SLEEP = 0.6  # the share of a day's time in bed that shows which sleep was its night
LONGEST_TAG = 3  # words; a note with a longer phrase is private text


def _read(table: Table, context: Context) -> Iterator[Sleep]:
    starts = table.column("bedtime", "In bed at").moments(context.timezone)
    ends = table.column("waketime", "Until").moments(context.timezone)
    lengths = {
        name: table.column(*names).values(name, "min", zero_is_missing=name != "awake_minutes")
        for name, names in LENGTHS.items()
    }
    rows = list(by_row(**lengths, hrv_ms=table.column("sleepHRV").values("hrv_ms", zero_is_missing=True)))
    tags = tags_by_row(starts, map(_words, table.column("tags").texts, table.column("notes").texts), context)
    sessions = table.column("sessions").numbers(high=1000)
    for index, start, end in spans(table, starts, ends):
        values, span = rows[index], minutes_between(start, end)
        total = values.get("in_bed_minutes") or values.get("sleep_minutes")
        if not total:
            table.skip(index, "No sleep was recorded in the session", f"{start:%Y-%m-%d %H:%M}")
            continue
        if total > span + ROUNDING and sessions[index] != 1:
            table.skip(index, SEVERAL, f"{start:%Y-%m-%d %H:%M}")
            if span < MAIN_SLEEP * total:
                continue
            values = {name: value for name, value in values.items() if name not in LENGTHS}
        yield Sleep(start, end, values | tags[index])


def _words(tags: str, note: str) -> list[str]:
    """Its tags, which may be emoji, and a note's #words, or all of a note that is a list of short phrases."""
    pieces = [piece for piece in re.split(r"[,;|#]", tags) if plain(piece)]
    words = [word for piece in pieces for word in ([piece] if re.search(r"\w", piece) else piece.split())]
    phrases = [piece for piece in re.split(r"[,;|\n]", note) if plain(piece)]
    is_list = all(len(phrase.split()) <= LONGEST_TAG for phrase in phrases)
    return words + (re.findall(r"#(\w+)", note) or (phrases if is_list else []))


def _with_its_last_cell(header: Row, row: Row) -> Row:
    """Some older files leave a cell out. Unless the heart rate is in its place, it may be any length."""
    if len(row) != len(header) - 1 or [column_key(name) for name in header[8:9]] != ["heartrate"]:
        return row
    kept = row if "".join(row[8:9])[:1].isdigit() else row[:4]
    return kept + ("",) * (len(header) - len(kept))


_LAYOUTS = Layouts({HEADER: _read}, mend=_with_its_last_cell)

SOURCE = Source(
    name="autosleep",
    label="AutoSleep",
    how_to="In the app, open Settings, then Export. Choose the dates, and upload the CSV file.",
    rank=48,  # a row adds up a day's sleeps, where its copy in Apple Health keeps them apart
    metrics=frozenset({*LENGTHS, "bedtime", "wake_time", "sleep_efficiency_pct", "nap_minutes", "hrv_ms"}),
    claims=_LAYOUTS.claims,
    read=_LAYOUTS.read,
)
