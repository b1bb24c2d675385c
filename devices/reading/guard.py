"""The last check on what a reader yields. Readers that know a row's number report it themselves."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import numpy as np

from accounts.zones import on_one_clock
from devices.events import MEAL, WORKOUT_FACTS, Daily, Event, Reading, Readings, Sleep, Workout
from devices.metrics import metric
from devices.reading.report import Report
from devices.records import DAY, date_at, midnight

EARLIEST = date(1990, 1, 1)  # a device with an unset clock says 1970 or 1989
LONGEST_SLEEP_SECONDS = 24 * 3600


class Guard:
    def __init__(self, report: Report, label: str) -> None:
        self._report, self._label = report, label
        self._latest = date.today() + timedelta(days=1)  # it is tomorrow somewhere

    def checked(self, event: Event) -> Event | None:
        """The event without its impossible values, or None if nothing of it can be right."""
        if isinstance(event, Sleep | Workout):
            start, end = on_one_clock(event.start, event.end)
            event = event if start is event.start else replace(event, start=start, end=end)
        match event:
            case Readings():
                return self._possible_readings(event)
            case Reading():
                day = event.at.date()
                right = self._allows(event.metric, event.value, day)
            case Workout():
                day = event.start.date()
                right = self._allows("exercise_minutes", event.minutes, day) and event.minutes > 0
                event = self._with_possible_facts(event)
            case Sleep():
                day = event.start.date()
                right = 0 < event.end.timestamp() - event.start.timestamp() <= LONGEST_SLEEP_SECONDS
                if not right:
                    self._skip("A sleep has no length, or lasts more than a day", day)
                event = replace(event, values=self._possible(event.values, day))
            case Daily():
                day = event.date
                if (possible := self._possible(event.values, day)) is not event.values:
                    event = Daily(day, possible, event.device)
                right = bool(event.values)
        return event if self._is_in_time(day) and right else None

    def _is_in_time(self, day: date) -> bool:
        if EARLIEST <= day <= self._latest:
            return True
        self._skip("The date is in the future" if day > self._latest else "The date is before 1990", day)
        return False

    def _possible_readings(self, readings: Readings) -> Readings | None:
        at, _, values, offsets = readings.points.T
        clocks, name = at + offsets, readings.metric
        right = (midnight(EARLIEST) <= clocks) & (clocks < midnight(self._latest) + DAY)
        if name != MEAL:
            right &= (metric(name).low <= values) & (values <= metric(name).high)
        for row in np.flatnonzero(~right):  # to say why
            day = date_at(int(clocks[row]))
            self._allows(name, values[row], day)
            self._is_in_time(day)
        return replace(readings, points=readings.points[right]) if right.any() else None

    def _with_possible_facts(self, workout: Workout) -> Workout:
        unknown: dict[str, Any] = {}
        for name, value in workout.facts.items():
            low, high = WORKOUT_FACTS[name]
            if not low <= value <= high:
                unknown[name] = None
                what = "distance" if name == "metres" else name.replace("_", " ")
                self._report.note(f"Where a workout's {what} is impossible, the workout is kept without it.")
        return replace(workout, **unknown) if unknown else workout

    def _possible(self, values: dict[str, float], day: date) -> dict[str, float]:
        for name, value in values.items():
            entry = metric(name)
            if not entry.low <= value <= entry.high:  # seldom, so most values are not copied
                return {name: value for name, value in values.items() if self._allows(name, value, day)}
        return values

    def _allows(self, name: str, value: float, day: date) -> bool:
        if name == MEAL:
            return True
        entry = metric(name)
        if entry.low <= value <= entry.high:
            return True
        self._skip(f"{entry.label} has an impossible value", f"{day} ({value:g})")
        return False

    def _skip(self, reason: str, place: object) -> None:
        self._report.skip(reason, f"{self._label}, {place}")
