"""Garmin Connect's Sleep.csv: a row for each night, or one night as a list. Its date is the morning's."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime

import numpy as np

from devices.clocks import ONE_DAY, clock_of
from devices.events import Daily, Event, Sleep
from devices.reading.dates import clock
from devices.reading.header import any_of, column_key, having
from devices.reading.lengths import minutes_in
from devices.reading.report import Ambiguous, Unreadable
from devices.reading.source import Context, File
from devices.reading.table import Table, by_row, has_table, read_tables
from devices.reading.yearless import lacks_years, with_years
from devices.sources.spreadsheet.names import METRIC_KEYS

DEVICE = "list"  # so that the account export, which has the same nights in full, comes first
ENGLISH = any_of(
    having("Body Battery", "Duration", "Bedtime", "Wake Time"),
    having("Score", "Quality", "Duration", "Sleep Need", "Bedtime", "Wake Time"),
)
FIRST_ROWS = ("Date", "Sleep Duration", "Sleep Score")
LISTED = {
    "Sleep Duration": "sleep_minutes",
    "Sleep Score": "sleep_quality_pct",
    "Deep Sleep Duration": "deep_minutes",
    "REM Duration": "rem_minutes",
    "Awake Time": "awake_minutes",
    "Resting Heart Rate": "resting_hr",
}


def _is_date(key: str) -> bool:
    """Such as 'Sleep Score 4 Weeks', or 'Sleep 7 Days' from a watch that gives no score."""
    return key == "date" or bool(re.fullmatch(r"sleep(score)?\d+(days|weeks)", key))


def _is_nights(keys: Sequence[str]) -> bool:
    """Body Battery keeps its place in a translation, and mostly its name."""
    headed = len(keys) > 3 and keys[0] != "date" and _is_date(keys[0])
    is_translated = 8 < len(keys) < 16 and keys[3] in ("bodybattery", "身体电量")
    is_garmins = is_translated and (re.match(r"sleepscore\d", keys[0]) or METRIC_KEYS.keys().isdisjoint(keys))
    return bool(ENGLISH(keys) or (headed and "duration" in keys) or is_garmins)


def _is_one_night(keys: Sequence[str]) -> bool:
    return bool(re.fullmatch(r"sleepscore1(day|tag|dag|jour|dia|giorno)", "".join(keys)))


def claims(file: File) -> bool:
    return has_table(file, any_of(_is_nights, _is_one_night))


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    known: set[date] = set()
    tables: list[Table] = []
    for file in files:
        if has_table(file, _is_one_night):
            for table in read_tables(file, context, _is_one_night):
                yield from _one_night(table, known)
        else:
            tables += read_tables(file, context, _is_nights)
    for table, mornings in _dated(tables, known):
        yield from _nights(table, mornings, context)


def _dated(tables: list[Table], known: set[date]) -> Iterator[tuple[Table, Sequence[date | None]]]:
    """Some downloads give no year. Each that is settled may settle the next."""
    while tables:
        doubts = []
        for table in list(tables):
            cells = table.at(next((i for i, key in enumerate(table.keys) if _is_date(key)), 0))
            try:
                mornings = with_years(cells, known) if lacks_years(cells) else cells.dates()
            except Ambiguous as doubt:
                doubts.append(doubt)
                continue
            tables = [other for other in tables if other is not table]
            known.update(filter(None, mornings))
            yield table, mornings
            break
        else:
            raise doubts[0]


def _nights(table: Table, mornings: Sequence[date | None], context: Context) -> Iterator[Event]:
    names = ("Score", "Resting Heart Rate", "Duration", "Bedtime", "Wake Time")
    score, rate, length, beds, wakes = (
        map(table.column, names) if table.has("Duration") else map(table.at, _by_place(table))
    )
    values = by_row(
        sleep_quality_pct=score.values("sleep_quality_pct", zero_is_missing=True),
        resting_hr=rate.values("resting_hr", zero_is_missing=True),
        sleep_minutes=length.values("sleep_minutes", zero_is_missing=True),
    )
    rows = zip(mornings, beds.values("bedtime"), wakes.values("wake_time"), values, strict=True)
    for morning, bed, wake, found in rows:
        if not morning:
            continue
        if bed is not None and wake is not None and bed != wake and found:
            bed_date = morning - ONE_DAY if bed > wake else morning
            start = datetime.combine(bed_date, clock_of(bed), context.timezone)
            yield Sleep(start, datetime.combine(morning, clock_of(wake), context.timezone), found, DEVICE)
        elif found:
            yield Daily(morning - ONE_DAY, found, DEVICE)


def _by_place(table: Table) -> list[int]:
    """A translation keeps the order of the columns: the first length is the sleep, and the clocks end it."""
    filled = [table.at(index).filled.values() for index in range(len(table.header))]
    lengths = [index for index, texts in enumerate(filled[:-2]) if any(map(minutes_in, texts))]
    if not lengths or not all(any(map(clock, texts)) for texts in filled[-2:]):
        raise Unreadable(
            f"{table.origin.name} looks like Garmin's sleep in a language that Cairn cannot read. "
            "Set Garmin Connect to English and export it again."
        )
    return [1, 2, lengths[0], len(filled) - 2, len(filled) - 1]


def _one_night(table: Table, known: set[date]) -> Iterator[Daily]:
    def rows_named(name: str) -> Table:
        """A translation keeps the first rows in their places."""
        rows = table.at(0).texts.where(lambda text: column_key(text) == column_key(name))
        if not len(rows) and name in FIRST_ROWS and "sleepscore1day" not in table.keys:
            rows = np.arange(len(table))[FIRST_ROWS.index(name) :]
        return table.only(rows[:1])

    if len(table.header) < 2 or not (morning := next(iter(rows_named("Date").at(1).dates()), None)):
        raise Unreadable(f"{table.origin.name} gives no date for its night.")
    known.add(morning)
    values = {
        name: value
        for label, name in LISTED.items()
        for value in rows_named(label).at(1).values(name, zero_is_missing=name != "awake_minutes")
        if value is not None
    }
    yield Daily(morning - ONE_DAY, values, DEVICE)
