"""When each row happened: on one of Cairn's dates, or at a moment."""

from datetime import date, datetime, time, tzinfo

from devices.metrics import Combine, metric
from devices.reading.cells import Cells
from devices.reading.coded import Coded, coded
from devices.reading.dates import clock, readings

When = date | datetime


def describes_a_night(name: str) -> bool:
    """Such a value has a date and no moment. A room's temperature or an HRV sample has both."""
    entry = metric(name)
    return entry.night and entry.combine is not Combine.NIGHT_MEAN and name != "resting_hr"


def on_the_members_clock(at: datetime, zone: tzinfo) -> datetime:
    """A time in UTC says nothing of where the member was. Any other offset does."""
    if at.tzinfo is None:
        return at.replace(tzinfo=zone)
    return at if at.utcoffset() else at.astimezone(zone)


def happens_twice(at: datetime) -> bool:
    """Whether it is in the hour that is repeated when the clocks go back."""
    return at.replace(fold=1).timestamp() > at.timestamp()


def full_times(cells: Cells) -> Cells | None:
    """The column with only those cells that hold both a date and a time of day, if there are any."""
    full = {text: text for text, cleaned in cells.filled.items() if ":" in cleaned and readings(cleaned)}
    return Cells(cells.name, cells.texts.map(lambda text: full.get(text, "")), cells.origin) if full else None


def row_times(
    dates: Cells | None, times: Cells | None, members: Coded[str], has_nights: bool
) -> Coded[date | datetime | None]:
    """Dates for a table of days. For one of readings, datetimes: naive, unless they have an offset."""
    if dates and (has_nights or not times or not times.filled):
        stamps = dates.moments(None)
        return stamps if not has_nights and _several_a_day(stamps, members) else stamps.map(_date_of)
    assert times
    if dates and any(map(clock, times.filled.values())):
        return _joined(dates, times)
    stamps = times.moments(None)
    if has_nights:
        zone = times.origin.context.timezone
        days = stamps.map(lambda at: at and on_the_members_clock(at, zone).date())
        if len(days) <= 2 * len(set(zip(members, days, strict=True))):  # a form that is filled in daily
            return days
    at_midnight = all(stamp.time() == time() for stamp in stamps.distinct if stamp)
    return stamps.map(_date_of) if at_midnight and not any(":" in text for text in times.filled) else stamps


def _date_of(stamp: datetime | None) -> date | None:
    return stamp.date() if stamp else None


def _several_a_day(stamps: Coded[datetime | None], members: Coded[str]) -> bool:
    if len({stamp.time() for stamp in stamps.distinct if stamp}) < 2:
        return False
    of_each = (set(stamps.pick(rows)) for rows in members.groups().values())
    return any(len(set(map(_date_of, moments))) < len(moments) for moments in of_each)


def _joined(dates: Cells, times: Cells) -> Coded[date | datetime | None]:
    """From a date in one column and a time of day in another. A row with no time is about the whole day."""
    clocks = {text: clock(cleaned) for text, cleaned in times.filled.items()}

    def join(pair: tuple[date | None, str]) -> date | datetime | None:
        day, text = pair
        if not day or text not in clocks:
            return day
        return None if (at := clocks[text]) is None else datetime.combine(day, at)

    pairs = coded(zip(dates.dates(), times.texts, strict=True))
    for index in pairs.where(lambda pair: pair[0] and not join(pair)):
        times.origin.skip(index, f"“{times.name}” is not a time of day", times.texts[index])
    return pairs.map(join)
