"""One member's rows from all of an upload's sheets, with one value for each metric and time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from devices.clocks import ONE_DAY, clock_of, minutes_between
from devices.events import Daily, Event, Reading
from devices.reading.table import by_row
from devices.sources.spreadsheet.same_day import LAST, combined
from devices.sources.spreadsheet.sheets import Sheet
from devices.sources.spreadsheet.timing import When, describes_a_night, happens_twice, on_the_members_clock

ReportSkip = Callable[[str, str], None]  # reports the row, given the reason and the value
REPLACED = "A later row gives another value for the same date, and was used instead"
REPEATED = "A later row gives a reading for the same time, and was used instead"
NO_DATE = "A night's value needs a date column, not a time"
DIARY = {"bedtime", "wake_time", "sleep_latency_minutes", "awake_minutes"}


def events_of(handle: str, sheets: Iterable[Sheet], zone: ZoneInfo) -> Iterator[Event]:
    days: dict[date, dict[str, float]] = {}
    readings: dict[tuple[str, float], Reading] = {}
    for sheet in sheets:
        for index, when, found in _rows(sheet, handle):
            if isinstance(when, datetime):
                _add_readings(
                    readings, on_the_members_clock(when, zone), found, partial(sheet.origin.skip, index)
                )
            elif when and found and (earlier := days.setdefault(when, found)) is not found:
                _add_to_day(earlier, when, found, partial(sheet.origin.skip, index))
    yield from (Daily(day, _with_time_asleep(day, values, zone)) for day, values in days.items())
    yield from readings.values()


def _with_time_asleep(day: date, values: dict[str, float], zone: ZoneInfo) -> dict[str, float]:
    """A sleep diary gives it by subtraction, as the check-in does."""
    if "sleep_minutes" in values or not values.keys() >= DIARY:
        return values
    woke = datetime.combine(day + ONE_DAY, clock_of(values["wake_time"]), zone)
    bed = woke - timedelta(minutes=(values["wake_time"] - values["bedtime"]) % 1440)
    until_waking = minutes_between(bed, woke)
    in_bed = values.get("in_bed_minutes", until_waking)  # which may go on after the last waking
    asleep = min(in_bed, until_waking) - values["sleep_latency_minutes"] - values["awake_minutes"]
    return values | {"in_bed_minutes": in_bed, "sleep_minutes": asleep} if asleep >= 0 else values


def _rows(sheet: Sheet, handle: str) -> Iterable[tuple[int, When | None, dict[str, float]]]:
    indices = sheet.rows_of[handle]
    values = by_row(**{name: column.pick(indices) for name, column in sheet.values.items()})
    rows = zip(indices.tolist(), sheet.whens.pick(indices), values, strict=True)
    if sheet.same_day == LAST:
        return rows
    first: dict[When | None, int] = {}
    together: defaultdict[When | None, list[dict[str, float]]] = defaultdict(list)
    for index, when, found in rows:
        first.setdefault(when, index)
        together[when].append(found)
    return ((first[when], when, combined(found, sheet.same_day)) for when, found in together.items())


def _add_to_day(earlier: dict[str, float], day: date, values: dict[str, float], skip: ReportSkip) -> None:
    for name, value in values.items():
        if earlier.get(name, value) != value:
            skip(REPLACED, f"{name} on {day}: {value:g} replaces {earlier[name]:g}")
    earlier.update(values)


def _add_readings(
    readings: dict[tuple[str, float], Reading], at: datetime, values: dict[str, float], skip: ReportSkip
) -> None:
    for name, value in values.items():
        if describes_a_night(name):
            skip(NO_DATE, name)
            continue
        # When the clocks go back, a second row for a time is from the hour that is repeated.
        repeated = (name, at.timestamp()) in readings and at.fold == 0 and happens_twice(at)
        moment = at.replace(fold=1) if repeated else at
        if earlier := readings.get(key := (name, moment.timestamp())):
            skip(REPEATED, f"{name} at {at:%Y-%m-%d %H:%M}: {value:g} replaces {earlier.value:g}")
        readings[key] = Reading(name, moment, value)
