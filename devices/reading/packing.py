"""Turns one member's events from one source into records with unique keys."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from operator import lt

import numpy as np
from numpy.typing import ArrayLike

from devices.clocks import after, minutes_between
from devices.events import TOTAL_SECONDS, Daily, Event, Reading, Readings, Sleep, Workout
from devices.metrics import COUNTED, METRICS, Combine, is_yes_no, metric
from devices.own_measures import is_own
from devices.reading.spool import MONTH, Spool
from devices.records import (
    DAY,
    Record,
    date_at,
    grouped,
    offset_of,
    series_record,
    sleep_of,
    to_record,
    values_of,
)

SeriesKey = tuple[str, str, int]
POINTS_IN_MEMORY = 50_000


class Packer:
    def __init__(self, source: str) -> None:
        self._source = source
        self._records: dict[str, Record] = {}
        self._workouts: defaultdict[str, list[Workout]] = defaultdict(list)  # by key
        # Flat arrays of Points' fields, by metric, device and days since 1970.
        self._series: defaultdict[SeriesKey, array[float]] = defaultdict(lambda: array("d"))
        self._points = 0  # how many those hold
        self._spooled: Spool[int, tuple[SeriesKey, array[float]]] = Spool(MONTH)

    def add(self, event: Event) -> None:
        if isinstance(event, Reading):
            at = event.at
            self._add_point(
                event.metric, event.device, int(at.timestamp()), event.seconds, event.value, offset_of(at)
            )
            return
        if isinstance(event, Readings):
            self._add_readings(event)
            return
        record = to_record(self._source, event)
        if isinstance(event, Workout):
            others = self._workouts[record.key]
            others[:] = [*(other for other in others if not _is_copy(other, event)), event]
            return
        if earlier := self._records.get(record.key):
            if isinstance(event, Daily):
                record = to_record(self._source, _joined(values_of(earlier), event))
            elif isinstance(event, Sleep) and sleep_of(earlier).end > event.end:
                return
        self._records[record.key] = record

    def records(self) -> Iterator[Record]:
        """Hands them over, and is then empty."""
        yield from self._records.values()
        self._records.clear()
        for together in self._workouts.values():
            yield from (to_record(self._source, workout) for workout in _one_after_another(together))
        self._workouts.clear()
        if list(self._spooled):
            self._spool_series()
        yield from self._series_records()
        for month in sorted(self._spooled):
            for key, flat in self._spooled[month]:
                self._series[key] += flat
            yield from self._series_records()
        self._points, self._spooled = 0, Spool(MONTH)

    def _series_records(self) -> Iterator[Record]:
        while self._series:
            (name, device, day), flat = self._series.popitem()
            yield series_record(self._source, name, device, date_at(day * DAY), _distinct(name, flat))

    def _count_points(self, more: int) -> None:
        self._points += more
        if self._points > POINTS_IN_MEMORY:
            self._spool_series()

    def _spool_series(self) -> None:
        for key, flat in self._series.items():
            self._spooled.add(key[2] // MONTH, (key, flat))
        self._series.clear()
        self._points = 0

    def _add_readings(self, readings: Readings) -> None:
        name, points, device = readings.metric, readings.points, readings.device
        at, seconds, _, offsets = points.T
        days, clocks = np.divmod(at + offsets, DAY)
        late = clocks + seconds > DAY
        for point in points[late].tolist():
            self._add_point(name, device, *point)
        for day, rows in grouped(points[~late], days[~late]):
            self._series[name, device, day].frombytes(rows.tobytes())
        self._count_points(len(points))

    def _add_point(self, name: str, device: str, at: int, seconds: int, value: float, offset: int) -> None:
        day, clock = divmod(int(at + offset), DAY)
        late = clock + seconds - DAY
        if late > 0 and name in COUNTED:
            if seconds >= TOTAL_SECONDS:
                day += int(clock + seconds // 2) // DAY
            else:  # a walk across midnight is shared between the two days
                share = value * late / seconds
                seconds, value = seconds - late, value - share
                self._series[name, device, day + 1].extend((at + seconds, late, share, offset))
        self._series[name, device, day].extend((at, seconds, value, offset))
        self._count_points(1)


def _is_copy(workout: Workout, other: Workout) -> bool:
    same_length = workout.end == other.end or abs(workout.minutes - other.minutes) < 1
    return same_length and workout.sport == other.sport


def _one_after_another(together: list[Workout]) -> Iterator[Workout]:
    """Workouts with one start, as in a file that has no seconds. Left to overlap, they would count as one.

    None keeps that start, or an export with only one of them would replace the wrong one.
    """
    if len(together) == 1:
        yield from together
        return
    start = after(together[0].start, 1)
    for workout in sorted(together, key=lambda workout: (-workout.minutes, workout.sport)):
        end = after(start, max(1, 60 * minutes_between(workout.start, workout.end)))
        yield replace(workout, start=start, end=end)
        start = end


def _joined(earlier: dict[str, float], daily: Daily) -> Daily:
    """Files overlap at their edges, where one of them may hold only part of a day."""
    counts = {
        name: max(earlier[name], daily.values[name])
        for name in COUNTED & earlier.keys() & daily.values.keys()
    }
    return Daily(daily.date, earlier | daily.values | counts, daily.device)


def _distinct(name: str, flat: "array[float]") -> ArrayLike:
    """One point for each moment. An exact repeat never counts, but two different drinks at one time do."""
    if all(map(lt, flat[::4], flat[4::4])):  # nearly always, each comes later than the one before
        return flat
    is_amount = (name in METRICS or is_own(name)) and not is_yes_no(name)
    adds = is_amount and name not in COUNTED and metric(name).combine is Combine.SUM
    points: dict[float, tuple[float, ...]] = {}
    for at, seconds, value, offset in sorted(set(zip(*(flat[n::4] for n in range(4)), strict=True))):
        before = points[at][2] if adds and at in points else 0
        points[at] = at, seconds, before + value, offset
    return list(points.values())
