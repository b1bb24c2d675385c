"""Which night a row is about. Cairn dates a night by its evening, and most apps by its morning."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple

from devices.clocks import ONE_DAY, minutes_of
from devices.metrics import Combine, metric
from devices.reading.cells import Cells
from devices.reading.coded import Coded, coded
from devices.reading.header import column_key
from devices.reading.report import Ambiguous
from devices.reading.table import Table
from devices.sources.spreadsheet.names import EVENING_KEYS, MORNING_KEYS, Naming
from devices.sources.spreadsheet.timing import When, full_times, on_the_members_clock
from devices.sources.spreadsheet.values import ColumnValues
from devices.units import clock_text, duration_text

EVENING, MORNING, DAY_AFTER = NIGHT_DATES = ("evening", "morning", "day-after")
HOUR, DAY = 60, 24 * 60
MOST = 2 / 3  # of a form's rows; the others were filled in late
DAY_STARTS = 4 * HOUR

Whens = Coded[When | None]


class DatedRows(NamedTuple):
    table: Table
    whens: Whens
    columns: Mapping[str, Cells]  # by metric
    values: Mapping[str, ColumnValues]
    date_column: Cells
    stamps: Cells | None  # when each row was written, if the table says


def dates_by_metric(rows: DatedRows, naming: Naming) -> list[tuple[Whens, list[str]]]:
    """The metrics in groups, each with Cairn's date for every row. Raises Ambiguous rather than guess."""
    filled = [name for name, column in rows.values.items() if set(column.distinct) - {None}]
    nightly = [name for name in filled if metric(name).night]
    if not nightly or all(isinstance(when, datetime) for when in rows.whens.distinct):
        return [(rows.whens, list(rows.values))]
    doings = [name for name in filled if _is_done_by_day(name)]
    nights, is_about_yesterday = _nights(rows, nightly, doings, naming)
    if nights is rows.whens:
        return [(rows.whens, list(rows.values))]
    moved = nightly + doings if is_about_yesterday else nightly
    return [(nights, moved), (rows.whens, [name for name in rows.values if name not in moved])]


def _is_done_by_day(name: str) -> bool:
    """A morning's diary may count yesterday's coffee, but its weight and mood are that morning's."""
    entry = metric(name)
    return not entry.night and (entry.combine is not Combine.MEAN or name == "stress")


def _nights(rows: DatedRows, nightly: list[str], doings: list[str], naming: Naming) -> tuple[Whens, bool]:
    """The date of each row's night, and whether what was done by day goes with it."""
    context, name = rows.table.origin.context, rows.table.origin.name
    answer = context.answers.about("night_date", rows.table.layout)
    if nights := _from_full_times(rows, context.timezone):
        return nights, answer == DAY_AFTER
    heading = column_key(rows.date_column.name)
    if answer == EVENING or (not answer and heading in EVENING_KEYS):
        return rows.whens, False
    if answer or heading in MORNING_KEYS:
        return rows.whens.map(_day_before), answer == DAY_AFTER
    if nights := _from_a_form(rows, naming):
        listed = ", ".join(f"“{rows.columns[each].name}”" for each in doings)
        context.report.note(
            f"{name} was filled in after waking, so each row was read as the night before it"
            + (f", and {listed} as the day before." if doings else ".")
        )
        return nights, True
    if not naming.is_cairns:
        raise _question(rows, nightly, doings)
    if not naming.has_identifiers:
        context.report.note(
            f"{name} has Cairn's column names, so each night was read as starting on the evening of its "
            "date. If the dates are mornings, undo this and call their column “Wake date”."
        )
    return rows.whens, False


def _day_before(when: When | None) -> When | None:
    return when if not when or isinstance(when, datetime) else when - ONE_DAY


def _from_full_times(rows: DatedRows, zone: tzinfo) -> Whens | None:
    """From wake times or bedtimes that have dates of their own. A row with none goes by the others."""
    for name in ("wake_time", "bedtime"):
        if name not in rows.columns or not (moments := full_times(rows.columns[name])):
            continue
        nights = [
            at and _night_of(name, on_the_members_clock(at, zone))
            for at in moments.moments(None, required=False)
        ]
        pairs = list(zip(rows.whens, nights, strict=True))
        # A program that makes moments of bare clock times gives them all one date, which shows nothing.
        gaps = Counter(day - night for day, night in pairs if day and night and type(day) is date)
        near = {gap: count for gap, count in gaps.items() if gap in (timedelta(), ONE_DAY)}
        if sum(near.values()) > MOST * gaps.total():
            usual = max(near, key=near.__getitem__)
            return coded(
                day and (night if night and day - night in near else day - usual) for day, night in pairs
            )
    return None


def _night_of(name: str, at: datetime) -> date:
    """As merging dates a sleep: one that starts before noon, or ends before 20:00, is the day before's."""
    return (at - timedelta(hours=12 if name == "bedtime" else 20)).date()


def _from_a_form(rows: DatedRows, naming: Naming) -> Whens | None:
    """A row that is stamped soon after waking tells of the night that has just ended."""
    if not rows.stamps or (naming.has_identifiers and naming.has_date_column):
        return None
    zone = rows.table.origin.context.timezone
    stamps = rows.stamps.moments(None, required=False)
    clocks = {stamp.time() for stamp in stamps.distinct if stamp}
    if len(clocks) < 2 and not any(clock.minute % 15 or clock.second for clock in clocks):
        return None  # midnight, here or in another zone
    stamps = stamps.map(lambda at: at and on_the_members_clock(at, zone))
    unknown = [None] * len(stamps)
    beds, wakes = (rows.values.get(name, unknown) for name in ("bedtime", "wake_time"))
    stamped = [
        row for row in zip(rows.whens, stamps, beds, wakes, strict=True) if type(row[0]) is date and row[1]
    ]
    prompt = [(day, at) for day, at, bed, wake in stamped if at and _is_soon_after_waking(at, bed, wake)]
    if not prompt or len(prompt) < MOST * len(stamped):
        return None
    gap, count = Counter(at.date() - day for day, at in prompt if day).most_common(1)[0]
    if count < MOST * len(prompt) or gap not in (timedelta(), ONE_DAY):
        return None
    if rows.stamps.name != rows.date_column.name:  # then that says which night a late row is about
        return rows.whens if gap else rows.whens.map(_day_before)
    each = zip(rows.whens, stamps, wakes, strict=True)
    return coded(_last_night(at, wake) if at else _day_before(day) for day, at, wake in each)


def _is_soon_after_waking(at: datetime, bed: float | None, wake: float | None) -> bool:
    clock = minutes_of(at.time())
    if wake is not None:
        return (clock - wake + HOUR / 2) % DAY <= 8 * HOUR
    return DAY_STARTS <= clock < 13 * HOUR and (bed is None or (clock - bed + HOUR) % DAY > 3 * HOUR)


def _last_night(at: datetime, wake: float | None) -> date:
    """A row written after midnight, before sleeping, is still about the night before last."""
    woken = minutes_of(at.time()) >= min(DAY_STARTS, DAY if wake is None else wake - HOUR)
    return at.date() - (1 if woken else 2) * ONE_DAY


def _question(rows: DatedRows, nightly: list[str], doings: list[str]) -> Ambiguous:
    """About their own latest night, which they are likeliest to remember."""
    shown = [name for name in ("bedtime", "wake_time", "sleep_minutes") if name in nightly] or nightly[:1]
    filled = rows.values[shown[0]].where(lambda value: value is not None).tolist()
    index = max(filled, key=lambda row: rows.whens[row].toordinal())
    day = date.fromordinal(rows.whens[index].toordinal())
    facts = ", ".join(
        f"{metric(name).label.lower()} {_in_words(name, value)}"
        for name in shown
        if (value := rows.values[name][index]) is not None
    )
    options = {
        EVENING: f"Evening: the night from {_short(day)} to {_short(day + ONE_DAY)}",
        MORNING: f"Morning: the night from {_short(day - ONE_DAY)} to {_short(day)}",
    }
    if doings:
        example = f"“{rows.columns[doings[0]].name}”" + (" and the like" if doings[1:] else "")
        options[DAY_AFTER] = f"{options[MORNING]}, with {example} from {_short(day - ONE_DAY)}"
        options[MORNING] += f", with {example} from {_short(day)}"
    message = (
        f"{rows.table.origin.place(index)} is dated {day:%A} {day.day} {day:%B %Y}, with {facts}. "
        "Which night was that?"
    )
    return Ambiguous(message, question="night_date", options=options, subject=rows.table.layout)


def _in_words(name: str, value: float) -> str:
    if name in ("bedtime", "wake_time"):
        return clock_text(value)
    return duration_text(value) if name.endswith("_minutes") else f"{round(value, 1):g}"


def _short(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"
