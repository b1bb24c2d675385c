"""Turns an export's records and workouts into events."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta

from devices.clocks import after
from devices.events import (
    BY_HAND,
    DEVICE_ORDER,
    MEAL,
    TOTAL_SECONDS,
    WATCH,
    Daily,
    Event,
    Reading,
    Workout,
    none_recorded,
)
from devices.metrics import COUNTED, EATEN, METRICS
from devices.reading.entries import BadEntry
from devices.reading.source import Context, File
from devices.reading.stages import Stage, StageRecord, sessions
from devices.reading.workout_facts import metres, number
from devices.sources.apple_health.cycle import CYCLE_TYPES, CycleTracking
from devices.sources.apple_health.fields import MINUTES, UNITS, amount, device_of, own_zone, times_of
from devices.sources.apple_health.scan import WORKOUT, Element, elements

SLEEP = "SleepAnalysis"
METRIC_OF = {
    "StepCount": "steps",
    "FlightsClimbed": "floors",
    "RestingHeartRate": "resting_hr",
    "HeartRateVariabilitySDNN": "hrv_ms",
    "BodyMass": "weight_kg",
    "DietaryCaffeine": "caffeine_mg",
    "NumberOfAlcoholicBeverages": "alcohol_drinks",
    "DietaryEnergyConsumed": MEAL,
}
CONSUMED = ("caffeine_mg", "alcohol_drinks", MEAL)
STAGES = {
    "InBed": Stage.IN_BED,
    "Awake": Stage.AWAKE,
    "Asleep": Stage.ASLEEP,
    "AsleepUnspecified": Stage.ASLEEP,
    "AsleepCore": Stage.CORE,
    "AsleepDeep": Stage.DEEP,
    "AsleepREM": Stage.REM,
}
_KIND_OF_DEVICE = re.compile(f"^({'|'.join(DEVICE_ORDER)})")
MEAL_KCAL = 50  # less than this at one time is a drink or a mint


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    export = _Export(context)
    for file in files:
        for element in elements(file, [*UNITS, SLEEP, *CYCLE_TYPES], context.report):
            try:
                if event := export.take(element):
                    yield event
            except BadEntry as fault:
                when = element.attributes.get("startDate", "no date")[:40]
                context.report.skip(str(fault), f"{file.name}, {element.type} ({when})")
    yield from export.rest()


class _Export:
    """Holds back the records that make sense only together."""

    def __init__(self, context: Context) -> None:
        self._zone = context.timezone
        self._cycle = CycleTracking(context.timezone)
        self._stretches: defaultdict[str, list[StageRecord]] = defaultdict(list)
        # A set, because the records inside a meal's Correlation also stand on their own.
        self._consumed: set[tuple[Reading, str]] = set()
        self._worn: set[date] = set()
        self._exercised: set[date] = set()

    def take(self, element: Element) -> Event | None:
        if element.type in CYCLE_TYPES:
            self._cycle.take(element)
            return None
        attributes, device = element.attributes, device_of(element)
        start, seconds = times_of(element, self._zone)
        if element.type == WORKOUT:
            self._exercised.add(start.date())
            return _workout(element, start, seconds, device)
        if element.type == SLEEP:
            stage = STAGES.get(attributes.get("value", "").removeprefix("HKCategoryValueSleepAnalysis"))
            if stage is None:
                raise BadEntry("A sleep record has a stage that Cairn does not know")
            at = int(start.timestamp())
            self._stretches[device].append(StageRecord(at, at + seconds, stage, own_zone(element)))
            return None
        name = METRIC_OF[element.type]
        value = amount(attributes.get("value", ""), attributes.get("unit", ""), UNITS[element.type])
        if name != MEAL and not METRICS[name].allows(value):
            raise BadEntry(f"{METRICS[name].label} has an impossible value")
        if name == MEAL and not 0 <= value <= METRICS[EATEN].high:
            raise BadEntry("A food has an impossible number of calories")
        if name in CONSUMED:
            self._consumed.add(
                (Reading(name, start, value, device, seconds), attributes.get("creationDate", ""))
            )
            return None
        if name == "resting_hr":  # one record spans a calendar day, whose night Cairn dates the day before
            return Daily(after(start, seconds // 2).date() - timedelta(days=1), {name: value}, device)
        if name == "steps" and device.startswith(WATCH):
            self._worn.add(start.date())
        return Reading(name, start, value, device, seconds if name in COUNTED else 0)

    def rest(self) -> Iterator[Event]:
        yield from self._cycle.events()
        yield from sessions(self._stretches, self._zone)
        yield from none_recorded("exercise_minutes", self._worn, self._exercised)
        timed: defaultdict[tuple[str, datetime, str], float] = defaultdict(float)
        untimed: defaultdict[tuple[str, date, str], float] = defaultdict(float)
        for item, _ in self._consumed:
            # Apps that keep only a day's total stamp it at midnight, or spread it over the day.
            at_midnight = item.at.time() == time() and not item.device.startswith(BY_HAND)
            day = after(item.at, item.seconds // 2).date()
            if item.metric == MEAL:  # by app, which may mark only some of its foods as entered by hand
                untimed[EATEN, day, _KIND_OF_DEVICE.sub("", item.device)] += item.value
            if at_midnight or item.seconds >= TOTAL_SECONDS:
                untimed[item.metric, day, item.device] += item.value
            else:
                timed[item.metric, item.at, item.device] += item.value
        for (name, at, device), value in timed.items():
            if name != MEAL or value >= MEAL_KCAL:
                yield Reading(name, at, 1 if name == MEAL else value, device)
        for (name, day, device), value in untimed.items():
            if name != MEAL and (value or name != EATEN):
                yield Daily(day, {name: value}, device)


def _workout(element: Element, start: datetime, seconds: int, device: str) -> Workout:
    attributes, minutes = element.attributes, seconds / 60
    if "duration" in attributes:
        minutes = amount(attributes["duration"], attributes.get("durationUnit", "min"), MINUTES)
    sport = attributes.get("workoutActivityType", "").removeprefix("HKWorkoutActivityType")
    distance, rate = metres(attributes.get("totalDistance"), attributes.get("totalDistanceUnit")), None
    for entry in element.statistics:
        name = entry.get("type", "").removeprefix("HKQuantityTypeIdentifier")
        if name.startswith("Distance"):
            distance = distance or metres(entry.get("sum"), entry.get("unit"))
        elif name == "HeartRate":
            rate = number(entry.get("average"))
    return Workout(start, after(start, seconds), minutes, sport, device, distance, rate)
