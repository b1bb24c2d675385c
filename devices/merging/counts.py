"""Steps and floors: each minute of a calendar day goes to the best device that counted in it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import chain, pairwise
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accounts.kinds import Kind
from devices.events import TOTAL_SECONDS
from devices.merging.offers import Offers, Origin, Priority
from devices.records import DAY, Point, date_at, new_point

# Hours at which the afternoon and the evening start. The three parts add up to the calendar day.
AFTERNOON, EVENING = 12, 18
MOST_AT_ONCE, MOST_PER_SECOND = 1000, 5  # a lone count above this cannot be of the time that it states


class Counted(NamedTuple):
    """One calendar day."""

    points: list[Point]  # with each minute counted once
    origin: Origin  # the best device that gave points
    totals: dict[Origin, float]  # of the devices that did not say when


def counts_by_day(series: dict[Origin, list[Point]], priority: Priority) -> Iterator[tuple[date, Counted]]:
    days: defaultdict[int, defaultdict[Origin, list[Point]]] = defaultdict(lambda: defaultdict(list))
    for origin in sorted(series, key=lambda origin: priority.of(Kind.ACTIVITY, origin)):
        for point in series[origin]:
            if point.value:  # zeros also come from a device on a shelf
                days[(point.at + point.offset + point.seconds // 2) // DAY][origin].append(point)
    for number, given in days.items():
        devices = {origin: _with_lengths(_without_repeats(points)) for origin, points in given.items()}
        totals = {
            origin: sum(p.value for p in points) for origin, points in devices.items() if _is_total(points)
        }
        timed = {origin: points for origin, points in devices.items() if origin not in totals}
        points = list(_each_minute_once(list(timed.values()))) if timed else []
        yield date_at(number * DAY), Counted(points, next(iter(timed or totals)), totals)


def offer_counts(name: str, series: dict[Origin, list[Point]], offers: Offers) -> None:
    rank = partial(offers.priority.of, Kind.ACTIVITY)
    for day, (points, best, totals) in counts_by_day(series, offers.priority):
        if points:
            counted = sum(point.value for point in points)
            # A watch's app may give only the day's total, beside the timed counts of a phone left at home.
            better = (
                total
                for origin, total in totals.items()
                if origin.source == best.source and rank(origin) < rank(best)
            )
            offers.add(day, name, max(counted, next(better, 0)), best.source)
            offers.outrank_files(day, name, best)
            if name == "steps":
                rows = np.fromiter(chain.from_iterable(points), float).reshape(-1, 4)
                offers.steps[day] = rows
                for part, steps in _by_part_of_day(rows).items():
                    offers.add(day, part, steps, best.source)
        for origin, total in totals.items():
            offers.add(day, name, total, origin.source)


def _without_repeats(points: list[Point]) -> list[Point]:
    """One app may write a phone's and a band's counts of the same walk. They are then two devices."""
    if all(one.at + one.seconds <= following.at for one, following in pairwise(points)):
        return points
    lanes: list[list[Point]] = []
    for point in points:
        for lane in lanes:
            last = lane[-1]
            shortest = min(last.seconds, point.seconds)
            if not shortest or 2 * (last.at + last.seconds - point.at) <= shortest:
                lane.append(point)
                break
        else:
            lanes.append([point])
    if len(lanes) == 1:
        return points
    lanes.sort(key=lambda lane: -sum(point.value for point in lane))
    return sorted(_each_minute_once(lanes))


def _with_lengths(points: list[Point]) -> list[Point]:
    """Counts with no stated length that all fall on the hour, or the quarter, each fill that much time."""
    if len(points) == 1 or any(point.seconds for point in points):
        return points
    seconds = gcd(3600, *(point.at + point.offset for point in points))
    return [new_point((at, seconds, value, offset)) for at, _, value, offset in points]


def _is_total(points: list[Point]) -> bool:
    """Some apps write one count for the whole day, which says nothing of when."""
    if len(points) == 1 and points[0].value > MOST_AT_ONCE + MOST_PER_SECOND * points[0].seconds:
        return True
    long = sum(point.value for point in points if point.seconds >= TOTAL_SECONDS)
    return long > 0 and 2 * long > sum(point.value for point in points)


def _each_minute_once(devices: list[list[Point]]) -> Iterator[Point]:
    """A set of minutes is an integer with a bit for each."""
    if len(devices) == 1:
        yield from devices[0]
        return
    first = min(points[0].at for points in devices) // 60 * 60
    better: list[tuple[int, float]] = []
    taken = 0
    for points in devices:
        counted = []
        for point in points:
            start = point.at - first
            minutes = (2 << (start + max(point.seconds, 1) - 1) // 60) - (1 << start // 60)
            if not minutes & taken:
                counted.append((minutes, point.value))
                yield point
            elif free := minutes & ~taken:
                # Steps are not spread evenly, so also allow no more than what the better devices missed.
                seen = sum(value * _share(minutes, other) for other, value in better if minutes & other)
                value = max(0, min(point.value * _share(free, minutes), point.value - seen))
                counted.append((free, value))
                yield point._replace(value=value)
        better += counted
        for minutes, _ in counted:
            taken |= minutes


def _share(minutes: int, of: int) -> float:
    return (minutes & of).bit_count() / of.bit_count()


def _by_part_of_day(points: NDArray[np.float64]) -> dict[str, float]:
    at, seconds, values, offsets = points.T
    hours = (at + offsets + seconds // 2) % DAY / 3600
    parts = np.bincount(np.digitize(hours, (AFTERNOON, EVENING)), values, 3).tolist()
    return dict(zip(("steps_morning", "steps_afternoon", "steps_evening"), parts, strict=True))
