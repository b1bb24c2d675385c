"""Turns one member's events from one source into records with unique keys."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from devices.clocks import after, minutes_between
from devices.events import TOTAL_SECONDS, Daily, Event, Reading, Sleep, Workout
from devices.metrics import COUNTED, METRICS, Combine, is_yes_no, metric
from devices.own_measures import is_own
from devices.records import (
    DAY,
    Point,
    Record,
    date_at,
    midnight,
    offset_of,
    series_record,
    sleep_of,
    to_record,
    values_of,
)


class Packer:
    def __init__(self, source: str) -> None:
        self._source = source
        self._records: dict[str, Record] = {}
        self._workouts: defaultdict[str, list[Workout]] = defaultdict(list)  # by key
        # Flat arrays of Points' fields: years of minute steps would not fit as objects.
        self._series: defaultdict[tuple[str, str, date], array[float]] = defaultdict(lambda: array("d"))

    def add(self, event: Event) -> None:
        if isinstance(event, Reading):
            self._add_reading(event)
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
        while self._series:
            (name, device, day), flat = self._series.popitem()
            yield series_record(self._source, name, device, day, _distinct(name, flat))

    def _add_reading(self, reading: Reading) -> None:
        at, offset, day = int(reading.at.timestamp()), offset_of(reading.at), reading.at.date()
        seconds, value = reading.seconds, reading.value
        late = at + offset + seconds - midnight(day) - DAY
        if late > 0 and reading.metric in COUNTED:
            if seconds >= TOTAL_SECONDS:
                day = date_at(at + offset + seconds // 2)
            else:  # a walk across midnight is shared between the two days
                share = value * late / seconds
                seconds, value = seconds - late, value - share
                tomorrow = self._series[reading.metric, reading.device, day + timedelta(days=1)]
                tomorrow.extend((at + seconds, late, share, offset))
        self._series[reading.metric, reading.device, day].extend((at, seconds, value, offset))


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


def _distinct(name: str, flat: "array[float]") -> list[Point]:
    """One point for each moment. An exact repeat never counts, but two different drinks at one time do."""
    is_amount = (name in METRICS or is_own(name)) and not is_yes_no(name)
    adds = is_amount and name not in COUNTED and metric(name).combine is Combine.SUM
    points: dict[float, Point] = {}
    for at, seconds, value, offset in sorted(set(zip(*[iter(flat)] * 4, strict=True))):
        before = points[at].value if adds and at in points else 0
        points[at] = Point(int(at), int(seconds), before + value, int(offset))
    return list(points.values())
