"""Dates such as 'Feb 28', in a table that runs day by day."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta

from devices.reading import dates
from devices.reading.cells import Cells, plain
from devices.reading.report import Ambiguous

NEAR = timedelta(days=62)  # downloads that come together and are this close are of one year
YEARS_OFFERED = 5
LEAP_YEAR = 2024


def lacks_years(cells: Cells) -> bool:
    texts = cells.filled.values()
    return not any(map(dates.readings, texts)) and any(_in_year(text, LEAP_YEAR) for text in texts)


def with_years(cells: Cells, known: Collection[date]) -> list[date | None]:
    """The years come from an answer, or else from `known` dates nearby. Raises Ambiguous with neither."""
    today, origin = date.today(), cells.origin
    latest = max(filter(None, _chained(cells, LEAP_YEAR)))
    text = f"{latest:%d %b}"
    candidates = [day for year in range(today.year, 1999, -1) if (day := _in_year(text, year))]
    near = {day.year for day in candidates if any(abs(day - other) <= NEAR for other in known)}
    answer = origin.context.answers.about("year", origin.name)
    if not answer and len(near) != 1:
        past = [day for day in candidates if day <= today + timedelta(days=1)][:YEARS_OFFERED]
        raise Ambiguous(
            f"{origin.name} gives no year. Its latest date is {latest.day} {latest:%B}. Which year was that?",
            question="year",
            options={str(day.year): f"{day:%A} {day.day} {day:%B %Y}" for day in past},
            subject=origin.name,
        )
    found = list(_chained(cells, int(answer or near.pop()) - (latest.year - LEAP_YEAR)))
    for index, day in enumerate(found):
        if not day:
            origin.skip(index, f"“{cells.name}” is not a date", cells.texts[index])
    return found


def _chained(cells: Cells, year: int) -> Iterator[date | None]:
    """The first row is in `year`, and each other is in the year that puts it nearest to the row above."""
    last = None
    for text in map(plain, cells.texts):
        years = (last.year - 1, last.year, last.year + 1) if last else (year,)
        gaps = {day: abs(day - (last or day)) for each in years if (day := _in_year(text, each))}
        found = min((day for day in gaps if gaps[day].days < 183), key=gaps.__getitem__, default=None)
        last = found or last
        yield found


def _in_year(text: str, year: int) -> date | None:
    found = dates.readings(f"{text.lower()} {year}").get("")
    return found.date() if found else None
