"""Folds the versions of each record. The newest wins, but an older export uploaded late shortens nothing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any

from devices.events import TOTAL_SECONDS, Sleep, Workout
from devices.merging.offers import TYPED, Origin, Totals
from devices.metrics import COUNTED
from devices.records import (
    SLEEP,
    WORKOUT,
    Point,
    Record,
    parts_of,
    points_of,
    sleep_of,
    values_of,
    workout_of,
)


@dataclass(frozen=True)
class Timeline:
    sleeps: dict[Origin, list[Sleep]]
    workouts: dict[Origin, list[Workout]]
    series: dict[str, dict[Origin, list[Point]]]  # by metric; each list is in order of time


def dailies(records: Iterable[Record]) -> Totals:
    totals: Totals = {}
    for record in records:
        origin, values = Origin(record.source, parts_of(record.key)[2]), values_of(record)
        of_day = totals.setdefault(record.date, {})
        if older := of_day.get(origin):
            if record.source not in TYPED:
                values |= {
                    name: max(older[name], values[name]) for name in COUNTED & older.keys() & values.keys()
                }
            values = older | values
        of_day[origin] = values
    return totals


def timeline(records: Iterable[Record]) -> Timeline:
    sleeps: defaultdict[Origin, dict[str, Sleep]] = defaultdict(dict)
    workouts: defaultdict[Origin, dict[str, Workout]] = defaultdict(dict)
    series: defaultdict[str, defaultdict[Origin, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        kind, name, device = parts_of(record.key)
        origin = Origin(record.source, device)
        if kind == SLEEP:
            sleep, older = sleep_of(record), sleeps[origin].get(record.key)
            if not older or sleep.end >= older.end or record.source in TYPED:
                sleeps[origin][record.key] = sleep
        elif kind == WORKOUT:
            workout = workout_of(record)
            if earlier := workouts[origin].get(record.key):  # an older export may lack what was added since
                facts: dict[str, Any] = earlier.facts | workout.facts
                workout = replace(workout, **facts)
            workouts[origin][record.key] = workout
        else:
            series[name][origin].append(record)
    return Timeline(
        {origin: list(found.values()) for origin, found in sleeps.items()},
        {origin: list(found.values()) for origin, found in workouts.items()},
        {name: {origin: _points(days) for origin, days in found.items()} for name, found in series.items()},
    )


def _points(records: list[Record]) -> list[Point]:
    days: dict[str, list[Point]] = {}
    versions = [(record.key, points_of(record)) for record in records]
    for key, points in versions:
        days[key] = _laid_over(days[key], points) if key in days else points
    every = sorted(chain.from_iterable(days.values()))
    if len(days) == len(versions) and len(set(map(itemgetter(0), every))) == len(every):
        return every
    # After a change of time zone, one moment can be stored under two dates.
    newest = {point.at: key for key, points in versions for point in points}
    return sorted(point for key, points in days.items() for point in points if newest[point.at] == key)


def _laid_over(older: list[Point], newer: list[Point]) -> list[Point]:
    """The newer points, and the older ones from times that those do not cover."""
    points = {point.at: point for point in sorted(newer)}
    starts = list(points)
    ends = list(accumulate((point.at + max(point.seconds, 1) for point in points.values()), max))
    for point in older:
        following = bisect_right(ends, point.at)
        overlapping = starts[following : bisect_right(starts, point.at + max(point.seconds, 1) - 1)]
        longer = overlapping == [point.at] and point.seconds > points[point.at].seconds
        grown = longer and point.value >= points[point.at].value
        # A day's total only grows, so a lower one is of a part of the day, whatever its times say.
        fuller = (
            overlapping == [point.at]
            and point.seconds >= TOTAL_SECONDS
            and point.value > points[point.at].value
        )
        if grown or fuller or not overlapping:
            points[point.at] = point
    return list(points.values())
