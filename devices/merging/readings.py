"""Drinks, meals, weighings and the room: one source gives a date's readings, so two logs never add up."""

from collections import defaultdict
from datetime import date
from statistics import fmean

from accounts.kinds import Kind
from devices.events import MEAL
from devices.merging.offers import Origin, Priority
from devices.merging.waking import HOUR, WakingDays
from devices.metrics import Combine, is_yes_no, metric
from devices.records import Point, date_at

DAY_STARTS = 4 * HOUR  # where the bedtime is unknown, a drink before this belongs to the evening before
SAME_DRINK = HOUR  # two apps' entries this close are of one drink


def readings_by_day(
    name: str, series: dict[Origin, list[Point]], priority: Priority, waking: WakingDays
) -> dict[date, tuple[list[Point], str]]:
    """Each date's points and their source."""
    kind = Kind.HABITS if name == MEAL else metric(name).kind
    days: dict[date, tuple[list[Point], str]] = {}
    for origin in sorted(series, key=lambda origin: priority.of(kind, origin)):
        found: defaultdict[date, list[Point]] = defaultdict(list)
        for point in series[origin]:
            if day := _date_of(name, point, waking):
                found[day].append(point)
        for day, points in found.items():
            better, source = days.setdefault(day, ([], origin.source))
            # Any log may hold the last meal. One export's apps may each hold some of the drinks.
            if not better or name == MEAL or (source == origin.source and _adds(name)):
                better += [point for point in points if name == MEAL or not _repeats(point, better)]
    return days


def combined(name: str, points: list[Point]) -> float:
    values = [point.value for point in points]
    if is_yes_no(name):
        return max(values)
    if metric(name).combine is Combine.DERIVED:
        return values[-1]
    return sum(values) if _adds(name) else fmean(values)


def _adds(name: str) -> bool:
    return metric(name).combine is Combine.SUM


def _repeats(point: Point, better: list[Point]) -> bool:
    return any(abs(point.at - other.at) <= SAME_DRINK for other in better)


def _date_of(name: str, point: Point, waking: WakingDays) -> date | None:
    if name != MEAL:
        entry = metric(name)
        if entry.combine is Combine.NIGHT_MEAN:
            return waking.night_of(point.at, point.offset)
        if entry.night:
            return date_at(point.at + point.offset - 12 * HOUR)
        if entry.kind is not Kind.HABITS:
            return date_at(point.at + point.offset)
    return waking.date_of(point.at, point.offset, day_starts=DAY_STARTS)
