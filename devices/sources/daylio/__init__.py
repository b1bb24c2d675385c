"""Daylio, a mood diary. One row for each entry, in local time. Its notes are private, and are never read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from statistics import fmean

from devices.clocks import ONE_DAY
from devices.events import Daily
from devices.reading import dates
from devices.reading.cells import plain
from devices.reading.coded import coded
from devices.reading.header import any_of, having
from devices.reading.layouts import Layouts
from devices.reading.source import Context, Source
from devices.reading.table import Table
from devices.reading.tags import tags_by_row
from devices.sources.daylio.moods import levels_of

DAY_STARTS = 4 * 60


def _read(table: Table, context: Context) -> Iterator[Daily]:
    days = _waking_days(_dates(table), table.column("time").values("bedtime"), context)
    moods = table.column("mood").texts.map(plain)
    levels = levels_of(moods, context)
    felt: defaultdict[date, list[int]] = defaultdict(list)
    done: defaultdict[date, list[str]] = defaultdict(list)
    for day, mood, activities in zip(days, moods, table.column("activities").texts, strict=True):
        if day:
            felt[day] += [levels[mood]] if mood in levels else []
            done[day] += filter(plain, activities.split("|"))
    tags = tags_by_row([datetime.combine(day, time()) for day in done], done.values(), context)
    for day, values in zip(done, tags, strict=True):
        yield Daily(day, values | ({"mood": fmean(felt[day])} if felt[day] else {}))


def _dates(table: Table) -> Sequence[date | None]:
    if table.has("full_date"):
        return table.column("full_date").dates()
    cells = table.column("date")
    pairs = zip(cells.texts, table.column("year").texts, strict=True)
    return replace(cells, texts=coded(_in_year(*pair) for pair in pairs)).dates()


def _in_year(text: str, year: str) -> str:
    """The older layout has '18 May'. A spreadsheet program makes a date of that, in its own year."""
    whole = dates.readings(plain(text)).get("")
    return f"{whole.day} {whole:%b} {year}" if whole else f"{text} {year}"


def _waking_days(
    days: Sequence[date | None], clocks: Sequence[float | None], context: Context
) -> Iterator[date | None]:
    """An entry in the small hours is about the day before, unless the member seems to have dated it back."""
    entries = [
        (day, clock is not None and clock < DAY_STARTS) for day, clock in zip(days, clocks, strict=True)
    ]
    by_daylight = {day for day, late in entries if not late}
    for day, late in entries:
        if day and late and (day in by_daylight or day - ONE_DAY not in by_daylight):
            context.report.note(
                "Entries made between midnight and 04:00 were taken to be about the day before."
            )
            day -= ONE_DAY
        yield day


HEADER = any_of(
    having("mood", "activities", "full_date"), having("mood", "activities", "year", "date", "weekday")
)
_LAYOUTS = Layouts({HEADER: _read})

SOURCE = Source(
    name="daylio",
    label="Daylio",
    how_to="In the app, open More, then Export Entries, and choose CSV. Upload that file, not a backup.",
    rank=58,
    metrics=frozenset({"mood"}),
    claims=_LAYOUTS.claims,
    read=_LAYOUTS.read,
)
