"""Calories, caffeine, alcohol and meal times, from a row for each food or for each day."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, tzinfo
from itertools import product

from devices.events import MEAL, Daily, Event, Reading
from devices.metrics import EATEN
from devices.reading.header import any_of, having
from devices.reading.source import Context, File
from devices.reading.spool import MONTH, Spool
from devices.reading.table import Table, by_row, has_table, read_tables
from devices.sources.apple_health.samples import MEAL_KCAL

SERVINGS = having("Day", "Food Name", "Amount")
SUMMARY = any_of(
    having("Date", "Energy (kcal)", "Completed"), having("Date", "Energy (kcal)", "B1 (Thiamine) (mg)")
)
GRAMS_IN_A_DRINK = 14
TRACE = 2 / GRAMS_IN_A_DRINK  # of alcohol in a day: bread, juice and sauces hold that much
# The other columns are other nutrients.
READ = {"day", "date", "time", "group", "energykcal", "alcoholg", "caffeinemg"}
TOTAL = "total"
ROUNDING = 2  # by which a summary can differ from the sum of its servings
Serving = tuple[time | None, dict[str, float]]  # its amounts by metric, with MEAL for its kilocalories


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    """A day's servings add up to its summary, and downloads overlap, so one table gives each day."""
    months: Spool[int, tuple[date, tuple[int, str], str, Serving]] = Spool()
    for number, (header, file) in enumerate(product((SERVINGS, SUMMARY), files)):
        if has_table(file, header):
            for table in read_tables(file, context, header, only=READ.__contains__, in_parts=True):
                for day, group, serving in _summaries(table) if header is SUMMARY else _servings(table):
                    months.add(day.toordinal() // MONTH, (day, (number, table.origin.name), group, serving))
    for month in months:
        days: defaultdict[date, dict[object, dict[object, Serving]]] = defaultdict(dict)
        for place, (day, sheet, group, serving) in enumerate(months[month]):
            days[day].setdefault(sheet, {})[group or place] = serving
        for day, sheets in days.items():
            accounts = [[rows[TOTAL]] if TOTAL in rows else list(rows.values()) for rows in sheets.values()]
            yield from _events(day, _fullest(accounts), context.timezone)


def _fullest(accounts: list[list[Serving]]) -> list[Serving]:
    """A download made at noon lacks the rest of that day. Servings come first, and so beat their summary."""

    def total(servings: list[Serving]) -> float:
        return sum(sum(amounts.values()) for _, amounts in servings)

    best = accounts[0]
    for servings in accounts[1:]:
        if total(servings) > total(best) + ROUNDING:
            best = servings
    return best


def _servings(table: Table) -> Iterator[tuple[date, str, Serving]]:
    rows = zip(table.column("Day").dates(), table.column("Time").clocks(), _amounts(table), strict=True)
    return ((day, "", (at, amounts)) for day, at, amounts in rows if day)


def _summaries(table: Table) -> Iterator[tuple[date, str, Serving]]:
    """With a Group column, a date has a row for each meal and then a row of their total."""
    rows = zip(table.column("Date").dates(), table.column("Group").texts, _amounts(table), strict=True)
    logged = (row for row in rows if any(row[2].values()))
    return ((day, group.casefold() or "day", (None, amounts)) for day, group, amounts in logged if day)


def _amounts(table: Table) -> Iterator[dict[str, float]]:
    grams = table.column("Alcohol (g)").numbers(high=1000)
    return by_row(
        caffeine_mg=table.column("Caffeine (mg)").values("caffeine_mg"),
        alcohol_drinks=grams.map(lambda amount: amount and amount / GRAMS_IN_A_DRINK),
        **{MEAL: table.column("Energy (kcal)").numbers(high=50_000)},
    )


def _events(day: date, servings: list[Serving], zone: tzinfo) -> Iterator[Event]:
    """Times count only if all that matters has one: an untimed dinner would make lunch the last meal."""
    totals = {}
    for name in ("caffeine_mg", "alcohol_drinks", MEAL):
        by_time: defaultdict[time | None, float] = defaultdict(float)
        for at, amounts in servings:
            if name in amounts:
                by_time[at] += amounts[name]
        if name == "alcohol_drinks" and sum(by_time.values()) < TRACE:
            by_time = defaultdict(float, dict.fromkeys(by_time, 0.0))
        timed = {datetime.combine(day, at, zone): amount for at, amount in by_time.items() if at is not None}
        if name == MEAL:
            if (eaten := sum(by_time.values())) >= 1:  # a day of water alone was not logged
                totals[EATEN] = eaten
            if by_time[None] < MEAL_KCAL:
                yield from (Reading(MEAL, at, 1) for at, kcal in timed.items() if kcal >= MEAL_KCAL)
        elif timed and not by_time[None]:
            yield from (Reading(name, at, amount) for at, amount in timed.items())
        elif by_time:
            totals[name] = sum(by_time.values())
    if totals:
        yield Daily(day, totals)
