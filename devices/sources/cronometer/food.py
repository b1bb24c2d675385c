"""Caffeine, alcohol and meal times, from a row for each food or for each day."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from devices.clocks import clock_of
from devices.events import MEAL, Daily, Event, Reading
from devices.reading.header import any_of, having
from devices.reading.table import Table, by_row
from devices.sources.apple_health.samples import MEAL_KCAL

SERVINGS = having("Day", "Food Name", "Amount")
SUMMARY = any_of(
    having("Date", "Energy (kcal)", "Completed"), having("Date", "Energy (kcal)", "B1 (Thiamine) (mg)")
)
GRAMS_IN_A_DRINK = 14
TRACE = 2 / GRAMS_IN_A_DRINK  # of alcohol in a day: bread, juice and sauces hold that much


class Serving(NamedTuple):
    at: time | None
    amounts: dict[str, float]  # by metric, with MEAL for its kilocalories


def is_read(key: str) -> bool:
    """Most of the columns are other nutrients."""
    return key in ("day", "date", "time", "group", "energykcal", "alcoholg", "caffeinemg")


def from_servings(parts: Iterable[Table]) -> dict[date, list[Serving]]:
    """The foods of one time are added up as they come, so that no row is kept."""
    days: dict[date, list[Serving]] = {}
    sheet, sums = "", defaultdict[date, dict[time | None, Serving]](dict)
    for table in parts:
        if table.origin.name != sheet:  # sheets overlap as downloads do
            sheet, sums = table.origin.name, defaultdict(dict)
        times = (None if at is None else clock_of(at) for at in table.column("Time").values("bedtime"))
        for day, at, amounts in zip(table.column("Day").dates(), times, _amounts(table), strict=True):
            if day:
                total = sums[day].setdefault(at, Serving(at, {})).amounts
                total |= {name: total.get(name, 0) + amount for name, amount in amounts.items()}
                days[day] = [*sums[day].values()]
    return days


def from_summary(parts: Iterable[Table]) -> dict[date, list[Serving]]:
    """With a Group column, a date has a row for each meal and then a row of their total."""
    days: defaultdict[date, dict[str, Serving]] = defaultdict(dict)
    for table in parts:
        rows = zip(table.column("Date").dates(), table.column("Group").texts, _amounts(table), strict=True)
        for day, group, amounts in rows:
            if day and any(amounts.values()):  # or nothing was logged
                days[day][group.casefold()] = Serving(None, amounts)
    return {day: [found["total"]] if "total" in found else [*found.values()] for day, found in days.items()}


def _amounts(table: Table) -> Iterator[dict[str, float]]:
    grams = table.column("Alcohol (g)").numbers(high=1000)
    return by_row(
        caffeine_mg=table.column("Caffeine (mg)").values("caffeine_mg"),
        alcohol_drinks=grams.map(lambda amount: amount and amount / GRAMS_IN_A_DRINK),
        **{MEAL: table.column("Energy (kcal)").numbers(high=50_000)},
    )


def day_events(day: date, servings: list[Serving], zone: tzinfo) -> Iterator[Event]:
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
            if by_time[None] < MEAL_KCAL:
                yield from (Reading(MEAL, at, 1) for at, kcal in timed.items() if kcal >= MEAL_KCAL)
        elif timed and not by_time[None]:
            yield from (Reading(name, at, amount) for at, amount in timed.items())
        elif by_time:
            totals[name] = sum(by_time.values())
    if totals:
        yield Daily(day, totals)
